package oauth

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/jackfield-mcp/jackfield/internal/egress"
)

// maxProviders bounds how many of a server's authorization servers are tried.
const maxProviders = 3

// Provider is an authorization server, by its metadata (RFC 8414).
type Provider struct {
	Issuer        string   `json:"issuer"`
	Authorization string   `json:"authorization_endpoint"`
	Token         string   `json:"token_endpoint"`
	Registration  string   `json:"registration_endpoint"`
	Revocation    string   `json:"revocation_endpoint"`
	Scopes        []string `json:"scopes_supported"`
	GrantTypes    []string `json:"grant_types_supported"`
	AuthMethods   []string `json:"token_endpoint_auth_methods_supported"`
	PKCEMethods   []string `json:"code_challenge_methods_supported"`
	TakesDocument bool     `json:"client_id_metadata_document_supported"`
	SendsIssuer   bool     `json:"authorization_response_iss_parameter_supported"`
}

// Offer is how a server wants to be signed in to.
type Offer struct {
	Provider Provider
	// Listed is the issuer whose address gave the metadata. Clients are kept by it:
	// a confirmed issuer is only a claim, and must not get another's client.
	Listed   string
	Resource string
	Scopes   []string // the least that it asks for
	DPoP     bool
	// Guessed says that nothing is published, and these are the default addresses of revision 2025-03-26.
	Guessed bool
}

// Discover finds a server's provider. confirmed is an issuer that its metadata may claim in place of the listed one.
func (n *Network) Discover(ctx context.Context, c Challenge, confirmed string) (Offer, error) {
	resource, failure := firstOf(n.resourceAddresses(c), func(address string) (oauthex.ProtectedResourceMetadata, error) {
		return n.resourceAt(ctx, address)
	})
	offer := Offer{Resource: resource.Resource, Scopes: c.Scopes, DPoP: c.WantsDPoP || resource.DPOPBoundAccessTokensRequired}
	if len(offer.Scopes) == 0 {
		offer.Scopes = Union(resource.ScopesSupported)
	}
	find := func(listed string) (_ Offer, err error) {
		offer.Listed = listed
		offer.Provider, err = n.provider(ctx, listed, confirmed)
		return offer, err
	}
	if failure == nil {
		return firstOf(resource.AuthorizationServers[:min(len(resource.AuthorizationServers), maxProviders)], find)
	}
	if KindOf(failure) == Mismatch {
		return Offer{}, failure
	}

	// In revision 2025-03-26 a server is its own provider.
	origin := n.origin()
	offer.Resource = n.server.String()
	confirmed = cmp.Or(confirmed, origin+"/") // Nothing listed an issuer, and RFC 8414 puts both spellings' metadata at one address.
	switch _, err := find(origin); {
	case err == nil:
		return offer, nil
	case KindOf(failure) != Absent:
		return Offer{}, failure
	case KindOf(err) != Absent:
		return Offer{}, err
	}
	offer.Guessed, offer.Provider = true, Provider{
		Issuer: origin, Authorization: origin + "/authorize", Token: origin + "/token", Registration: origin + "/register", PKCEMethods: []string{s256},
	}
	return offer, nil
}

// firstOf returns what the first usable candidate gives, or else the first fault that says more than "absent".
func firstOf[T any](candidates []string, try func(string) (T, error)) (none T, failure error) {
	for i, candidate := range candidates {
		if slices.Contains(candidates[:i], candidate) {
			continue
		}
		found, err := try(candidate)
		if err == nil {
			return found, nil
		}
		if failure == nil || KindOf(failure) == Absent {
			failure = err
		}
	}
	return none, failure
}

func (n *Network) origin() string { return n.server.Scheme + "://" + n.server.Host }

func (n *Network) resourceAddresses(c Challenge) []string {
	root, path := n.origin()+"/.well-known/oauth-protected-resource", n.server.EscapedPath()
	addresses := []string{root + strings.TrimSuffix(path, "/"), root}
	if path != "/" {
		addresses = slices.Insert(addresses, 0, root+path)
	}
	if c.Metadata != "" {
		addresses = slices.Insert(addresses, 0, c.Metadata)
	}
	return addresses
}

func (n *Network) resourceAt(ctx context.Context, address string) (none oauthex.ProtectedResourceMetadata, _ error) {
	var resource oauthex.ProtectedResourceMetadata
	switch err := n.document(ctx, FindingResource, address, &resource); {
	case err != nil:
		return none, err
	case resource.Resource == "" && len(resource.AuthorizationServers) == 0:
		return none, absent(FindingResource)
	case !covers(resource.Resource, n.server):
		return none, fail(FindingResource, Mismatch, "it is about another server, whose token this one would get")
	case len(resource.AuthorizationServers) == 0:
		return none, fail(FindingResource, Unusable, "it names no authorization server")
	}
	return resource, nil
}

// covers reports whether a resource identifier is the server's address, or a parent of it.
func covers(resource string, server *url.URL) bool {
	u, err := url.Parse(resource)
	if err != nil || u.User != nil || strings.Contains(resource, "#") || !egress.SameOrigin(u, server) {
		return false
	}
	return strings.HasPrefix(server.EscapedPath()+"/", strings.TrimSuffix(u.EscapedPath(), "/")+"/")
}

// plainIssuer matches an issuer that is fit to show: an address, and no sentence.
var plainIssuer = regexp.MustCompile(`^https?://[A-Za-z0-9._~:/%{}\[\]@+=-]{1,300}$`)

func (n *Network) provider(ctx context.Context, listed, confirmed string) (Provider, error) {
	u, err := n.check(ctx, FindingProvider, listed)
	if err != nil {
		return Provider{}, err
	} else if !plainIssuer.MatchString(listed) {
		return Provider{}, fail(FindingProvider, Malformed, "malformed address for %s: an issuer has no query or fragment", u.Hostname())
	}
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	origin, path := u.Scheme+"://"+u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
	return firstOf([]string{origin + oauth + path, origin + openID + path, origin + path + openID}, func(address string) (p Provider, err error) {
		switch err := n.document(ctx, FindingProvider, address, &p); {
		case err != nil:
			return p, err
		case p.Issuer == "" && p.Token == "":
			return p, absent(FindingProvider)
		case !plainIssuer.MatchString(p.Issuer) || p.Token == "":
			return p, fail(FindingProvider, Unusable, "it lacks an issuer or a token endpoint")
		case p.Issuer != listed && p.Issuer != confirmed:
			e := fail(FindingProvider, OtherIssuer, "the server lists %s, whose metadata says that the issuer is %s; an admin can confirm that issuer for this connection", listed, p.Issuer)
			e.Listed, e.Claimed = listed, p.Issuer
			return p, e
		}
		return p, nil
	})
}
