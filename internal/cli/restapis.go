package cli

import (
	"fmt"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/plaintext"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// readDocument reads a file that is sent as a JSON string, so it must be text by then.
func readDocument(v *invocation, path string) (any, error) {
	content, err := readFile(v, path)
	if err != nil {
		return nil, err
	}
	return string(plaintext.Unmarked(content.([]byte))), nil
}

func printOperations(v *invocation, preview wire.Object) error {
	lines := []string{oneLine(preview.Text("title") + " " + preview.Text("version"))}
	if address := preview.Text("url"); address != "" {
		lines = append(lines, "Address:    "+oneLine(address))
	}
	for _, scheme := range objectsOf(preview.Get("credentials")) {
		lines = append(lines, oneLine("Credential: "+fmt.Sprintf("%s, in the %s %s", scheme.Text("kind"), scheme.Text("in"), scheme.Text("name"))))
	}
	var rows [][]string
	for _, o := range objectsOf(preview.Get("operations")) {
		name, summary := o.Text("name"), o.Text("summary")
		if o.True("chosen") {
			name = "* " + name
		}
		if problem := o.Text("problem"); problem != "" {
			summary = "Cannot be chosen: " + problem
		}
		var tags []string
		for _, tag := range wire.ArrayOf(o.Get("tags")) {
			tags = append(tags, wire.StringOf(tag))
		}
		rows = append(rows, []string{name, o.Text("method"), o.Text("path"), strings.Join(tags, ","), string(o.Get("tokens")), summary})
	}
	return printText(v.cmd, strings.Join(lines, "\n")+"\n\n"+grid("NAME METHOD PATH TAGS TOKENS SUMMARY", rows))
}

func remarkOperations(v *invocation, c wire.Object) error {
	if waiting := wire.IntOf(c.Get("waiting_changes")); waiting > 0 {
		printNote(v.cmd, "\nNew and changed tools wait for review: jackfield connections changes %s", c.Text("name"))
	}
	return remarkSaved(v, c)
}

func printDiscovery(v *invocation, found wire.Object) error {
	var rows [][]string
	for _, server := range objectsOf(found.Get("servers")) {
		rows = append(rows, []string{server.Text("url"), server.Text("transport"), server.Text("name"), server.Text("description")})
		if server.True("elsewhere") {
			defer printNote(v.cmd, "\n%s is not this domain's own, or not over HTTPS. Connect it by that address only if you trust it.", oneLine(server.Text("url")))
		}
	}
	if rows != nil {
		return printText(v.cmd, grid("URL TRANSPORT NAME DESCRIPTION", rows))
	}
	text := fmt.Sprintf("%s declares no server: %s.", found.Text("domain"), found.Text("problem"))
	for _, entry := range objectsOf(found.Get("catalog")) {
		text += fmt.Sprintf("\nThe catalogue has %s at %s (--catalog-key %s).", oneLine(entry.Text("name")), oneLine(entry.Text("url")), shellWord(entry.Text("key")))
	}
	return printText(v.cmd, text)
}
