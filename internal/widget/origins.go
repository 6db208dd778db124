package widget

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/jackfield-mcp/jackfield/internal/fault"
)

const maxOrigins = 50

var (
	defaultPorts = map[string]uint64{"http": 80, "https": 443}
	// hostNames converts as a browser does, which also takes underscores and hyphens anywhere.
	hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.VerifyDNSLength(true))
)

func parseOrigins(texts []string) (origins []string, err error) {
	if len(texts) == 0 || len(texts) > maxOrigins {
		return nil, fault.Field("origins", "a widget needs between 1 and %d sites that may show it", maxOrigins)
	}
	for _, text := range texts {
		origin, ok := parseOrigin(strings.TrimSpace(text))
		if !ok {
			return nil, fault.Field("origins", "%.100q is not a site's origin: write it like https://www.example.com, without a path or a wildcard", text)
		} else if !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins, nil
}

// parseOrigin returns an origin as a browser's Origin header has it, so that requests need only be compared.
func parseOrigin(text string) (origin string, ok bool) {
	u, err := url.Parse(text)
	if err != nil || defaultPorts[u.Scheme] == 0 || u.User != nil || u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.Fragment != "" {
		return "", false
	}
	host, ok := parseHost(u.Hostname())
	if origin = u.Scheme + "://" + host; !ok || u.Port() == "" {
		return origin, ok
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if port != defaultPorts[u.Scheme] {
		origin += ":" + strconv.FormatUint(port, 10)
	}
	return origin, err == nil
}

func parseHost(name string) (host string, ok bool) {
	if address, err := netip.ParseAddr(name); err == nil && address.Is6() {
		return "[" + address.String() + "]", address.Zone() == ""
	}
	if !utf8.ValidString(name) { // The library would encode a replacement character.
		return "", false
	}
	host, err := hostNames.ToASCII(name)
	return host, err == nil && host != "" && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}
