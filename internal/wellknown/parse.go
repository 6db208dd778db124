package wellknown

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/plaintext"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	maxServers  = 10
	maxDepth    = 3
	maxURLBytes = 2048
)

// No standard fixes the file's shape. Drafts of the server card, the registry's server.json and
// hosts' configuration files are all in use, and differ in where they put the same few fields.
var (
	holdsOne   = []string{"transport", "server", "mcp"}
	holdsMany  = []string{"remotes", "transports", "servers", "mcpServers", "endpoints"}
	transports = map[string]string{"http": "http", "https": "http", "streamablehttp": "http", "sse": "sse", "httpsse": "sse", "": "unknown"}
	lettersOf  = strings.NewReplacer("-", "", "_", "", "+", "", " ", "")
)

// Parse returns the servers with an address that a file declares, in its order. The error is an Absence.
func Parse(content []byte, file *url.URL) ([]Declared, error) {
	card := wire.Raw(plaintext.Repaired(content))
	if card.Compact() != nil || card.Kind() != '{' {
		return nil, Absence("its file is not a JSON object")
	}
	servers := declaredIn(wire.ObjectOf(card), Declared{}, file, 0)
	if servers == nil {
		return nil, Absence("its file names no server with an address")
	}
	return servers, nil
}

// declaredIn takes from outer what an object does not say itself.
func declaredIn(o wire.Object, outer Declared, file *url.URL, depth int) (servers []Declared) {
	info := o.Object("serverInfo")
	own := Declared{
		Name:        cmp.Or(o.Text("title"), info.Text("title"), o.Text("name"), info.Text("name"), outer.Name),
		Description: cmp.Or(o.Text("description"), info.Text("description"), outer.Description),
		Transport:   cmp.Or(o.Text("transport"), o.Object("transport").Text("type"), outer.Transport),
	}
	if depth > 0 {
		own.Transport = cmp.Or(o.Text("type"), own.Transport)
	}
	for _, inner := range innerObjects(o) {
		if depth == maxDepth || len(servers) >= maxServers {
			break
		}
		for _, server := range declaredIn(inner, own, file, depth+1) {
			if len(servers) < maxServers && !slices.ContainsFunc(servers, func(known Declared) bool { return known.URL == server.URL }) {
				servers = append(servers, server)
			}
		}
	}
	if servers != nil { // A url beside them is often the site's own.
		return servers
	}
	if own, ok := own.at(cmp.Or(o.Text("endpoint"), o.Text("serverUrl"), o.Text("url")), file); ok {
		return []Declared{own}
	}
	return nil
}

func innerObjects(o wire.Object) (inner []wire.Object) {
	for _, name := range slices.Concat(holdsOne, holdsMany) {
		for _, item := range wire.ArrayOf(o.Get(name)) {
			inner = append(inner, wire.ObjectOf(item))
		}
		if slices.Contains(holdsOne, name) {
			inner = append(inner, o.Object(name))
			continue
		}
		for _, m := range o.Object(name) {
			switch key, named := wire.String(m.Name), wire.ObjectOf(m.Value); name {
			case "servers", "mcpServers":
				inner = append(inner, append(wire.Object{{Name: "name", Value: key}}, named...))
			default: // by transport
				inner = append(inner, append(wire.Object{{Name: "type", Value: key}, {Name: "url", Value: m.Value}}, named...))
			}
		}
	}
	return slices.DeleteFunc(inner, func(o wire.Object) bool { return o == nil })
}

// at completes a server with its address, and reports whether it is one that could be connected.
func (d Declared) at(address string, file *url.URL) (Declared, bool) {
	u, err := file.Parse(strings.TrimSpace(address))
	transport, isRemote := transports[lettersOf.Replace(strings.ToLower(d.Transport))]
	if address == "" || len(address) > maxURLBytes || err != nil || !isRemote || u.User != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return d, false
	}
	u.Host, u.Fragment = strings.ToLower(u.Host), ""
	return Declared{
		URL: u.String(), Transport: transport, Name: oneLine(d.Name, 100), Description: oneLine(d.Description, 500),
		Elsewhere: u.Scheme != "https" || !covers(file.Hostname(), u.Hostname()),
	}, true
}

func oneLine(text string, length int) string {
	return fmt.Sprintf("%.*s", length, strings.Join(strings.Fields(text), " "))
}
