package authserver

import (
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// APIResource is the REST API, as the thing that a token fits. Every other resource is an MCP endpoint.
const APIResource = "/api/v1"

// defaultResource is for hosts of the 2025-03-26 revision, which name none.
const defaultResource = "/agents/" + identity.DefaultAgent + "/mcp"

// Access is how much an app may do. Write includes read.
type Access string

// The two kinds of access, which are also the scopes.
const (
	Read  Access = "read"
	Write Access = "write"
)

// AllScopes is the scope of write access.
const AllScopes = string(Read + " " + Write)

func accessOf(readOnly bool) Access {
	if readOnly {
		return Read
	}
	return Write
}

func (a Access) scope() string {
	if a == Read {
		return string(Read)
	}
	return AllScopes
}

// askedAccess ignores scopes that are not ours: hosts add offline_access, openid and others unasked.
func askedAccess(scope string) Access {
	names := strings.Fields(scope)
	return accessOf(slices.Contains(names, string(Read)) && !slices.Contains(names, string(Write)))
}

var resourcePath = regexp.MustCompile(`^(.*?)((?:/(?:agents|servers)/[\w~-][\w.~-]{0,199})?/mcp|` + APIResource + `)/?$`)

// SplitResource splits the URL or path of an MCP endpoint, or of the REST API, into
// the public URL and the path below that. For anything else the second is empty.
func SplitResource(address string) (base, resource string) {
	if parts := resourcePath.FindStringSubmatch(address); parts != nil {
		return parts[1], parts[2]
	}
	return address, ""
}

// resourceAt returns the resource whose whole path this is, or "".
func (s *Server) resourceAt(path string) string {
	below, isBelow := strings.CutPrefix(path, s.PublicURL.Path)
	if rest, resource := SplitResource(below); isBelow && rest == "" {
		return resource
	}
	return ""
}

// resourceOf reads the resource parameter; it returns "" if there is none.
func (s *Server) resourceOf(params url.Values) (string, error) {
	values := params["resource"]
	if len(values) > 1 {
		return "", refuse(invalidTarget, "a token fits one resource only")
	} else if params.Get("resource") == "" {
		return "", nil
	}
	if u, err := url.Parse(values[0]); err == nil && u.User == nil && u.Fragment == "" && IsSameServer(u, s.PublicURL) {
		if resource := s.resourceAt(u.Path); resource != "" {
			return resource, nil
		}
	}
	return "", refuse(invalidTarget, "resource must be one of the MCP endpoints below %s, such as %s", s.issuer, s.issuer+defaultResource)
}

// IsSameServer reports whether two URLs have one origin, counting localhost and 127.0.0.1 as one host.
func IsSameServer(a, b *url.URL) bool {
	return egress.SameOrigin(a, b) || isLoopback(a) && isLoopback(b) && a.Scheme == b.Scheme && a.Port() == b.Port()
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return err == nil && ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// publicURLFor spells the public URL as the request does: a host refuses metadata
// that names 127.0.0.1 for a resource that it knows as localhost.
func (s *Server) publicURLFor(r *http.Request) string {
	asked := *s.PublicURL
	if asked.Host = r.Host; isLoopback(&asked) && IsSameServer(&asked, s.PublicURL) {
		return asked.String()
	}
	return s.issuer
}

// BearerChallenge is the WWW-Authenticate value that refuses a request: for its token with 401,
// or for its access with 403. It names no error to a client that has not tried a bearer token (RFC 6750).
func BearerChallenge(authorization string, status int) string {
	challenge := identity.Challenge
	if scheme, _, _ := strings.Cut(authorization, " "); status == http.StatusForbidden {
		challenge += `, error="insufficient_scope"`
	} else if strings.EqualFold(scheme, "Bearer") {
		challenge += `, error="invalid_token"`
	}
	return challenge + `, scope="` + AllScopes + `"`
}

// Challenge is BearerChallenge at an MCP endpoint, which also names its metadata.
func (s *Server) Challenge(r *http.Request, status int) string {
	// This address is below the public URL, which may be all that a proxy forwards.
	metadata := s.publicURLFor(r) + resourceMetadataPath + r.URL.EscapedPath()
	return BearerChallenge(r.Header.Get("Authorization"), status) + `, resource_metadata="` + metadata + `"`
}
