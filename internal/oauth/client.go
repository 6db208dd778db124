package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/jackfield-mcp/jackfield/internal/egress"
)

// Source says where a client's identity came from.
type Source string

// The sources, in order of preference.
const (
	ByHand       Source = "by_hand"
	Document     Source = "document"     // a client ID metadata document
	Registration Source = "registration" // RFC 7591
)

// The ways in which a client authenticates at the token endpoint.
const (
	authNone  = "none"
	authBasic = "client_secret_basic"
	authPost  = "client_secret_post"
)

// Client is Jackfield's identity at one provider.
type Client struct {
	ID         string    `json:"id"`
	Secret     string    `json:"secret,omitempty"`
	PrivateKey string    `json:"private_key,omitempty"`
	AuthMethod string    `json:"auth_method,omitempty"` // as its registration says
	Source     Source    `json:"source,omitempty"`
	Listed     string    `json:"listed,omitempty"` // the provider that it belongs to
	Lender     string    `json:"lender,omitempty"` // the organization whose client it is, if a member's own account uses it
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
}

// Self is how Jackfield presents itself to providers.
type Self struct {
	RedirectURL string
	DocumentURL string // empty if there is none that a provider could fetch
}

func (s Self) metadata(authMethod string) oauthex.ClientRegistrationMetadata {
	m := oauthex.ClientRegistrationMetadata{
		ClientName: "Jackfield", RedirectURIs: []string{s.RedirectURL}, ApplicationType: "web", TokenEndpointAuthMethod: authMethod,
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}
	if u, err := url.Parse(s.RedirectURL); err == nil && u.Scheme == "http" { // A provider refuses a native client at https://localhost.
		if addr, _ := netip.ParseAddr(u.Hostname()); addr.IsLoopback() || u.Hostname() == "localhost" {
			m.ApplicationType = "native"
		}
	}
	return m
}

// Document returns the client ID metadata document.
func (s Self) Document() any {
	return struct {
		ClientID string `json:"client_id"`
		oauthex.ClientRegistrationMetadata
	}{s.DocumentURL, s.metadata(authNone)}
}

// Register has a provider make a client.
func (n *Network) Register(ctx context.Context, offer Offer, self Self) (Client, error) {
	p, method := offer.Provider, authNone
	for _, preferred := range []string{authBasic, authPost, authNone} {
		if slices.Contains(p.AuthMethods, preferred) {
			method = preferred
			break
		}
	}
	asked := self.metadata(method)
	if len(p.GrantTypes) > 0 && !slices.Contains(p.GrantTypes, "refresh_token") {
		asked.GrantTypes = asked.GrantTypes[:1]
	}
	body, _ := json.Marshal(asked) // Strings always encode.
	ctx, cancel := context.WithTimeout(ctx, TokenTimeout)
	defer cancel()
	r, err := n.send(ctx, Registering, p.Registration, http.Header{"Content-Type": {"application/json"}}, body)
	if err = cmp.Or(err, r.outage(Registering)); err != nil {
		return Client{}, err
	}

	var made struct {
		ID         string  `json:"client_id"`
		Secret     string  `json:"client_secret"`
		AuthMethod string  `json:"token_endpoint_auth_method"`
		ExpiresAt  seconds `json:"client_secret_expires_at"`
	}
	switch err := json.Unmarshal(r.body, &made); {
	case offer.Guessed && made.ID == "":
		return Client{}, fail(FindingProvider, Absent, "the server publishes no way to sign in; it may take a token instead")
	case !r.ok():
		return Client{}, fail(Registering, NeedsClient, "the provider refused with HTTP %d; make a client there with the redirect URL %s, and enter its ID", r.status, self.RedirectURL)
	case err != nil || made.ID == "":
		return Client{}, fail(Registering, Unusable, "the answer holds no client")
	}
	client := Client{ID: made.ID, Secret: made.Secret, AuthMethod: cmp.Or(made.AuthMethod, method), Source: Registration, Listed: offer.Listed}
	if made.ExpiresAt > 0 {
		client.ExpiresAt = time.Unix(int64(made.ExpiresAt), 0)
	}
	return client, nil
}

// ErrNeedsClient is the error for a provider that takes only clients that were made by hand.
func ErrNeedsClient(self Self) error {
	return fail(Registering, NeedsClient, "the provider registers no clients; make one there with the redirect URL %s, and enter its ID", self.RedirectURL)
}

// For returns a client that was entered by hand, tied to the provider with which it is first used.
func (c Client) For(offer Offer) (Client, error) {
	if c.Listed != "" && c.Listed != offer.Listed {
		return c, fail(Registering, NeedsClient, "the client that was entered belongs to %s, and the server now lists %s; enter one for that", c.Listed, offer.Listed)
	}
	c.Listed, c.Source = offer.Listed, ByHand
	return c, nil
}

// Forgotten reports whether a provider no longer knows a client that it registered. Its
// consent page would say so only to the person, so the token endpoint is shown a
// made-up refresh token: it then objects either to that or to the client.
func (n *Network) Forgotten(ctx context.Context, offer Offer, c Client) bool {
	if !c.ExpiresAt.IsZero() && time.Until(c.ExpiresAt) < 24*time.Hour {
		return true
	}
	g := Grant{Provider: offer.Provider, Client: c}
	_, err := n.requestToken(ctx, Refreshing, &g, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {rand.Text()}})
	return KindOf(err) == UnknownClient
}

// authenticate adds the client's credentials to a request for one of the provider's endpoints.
func (c Client) authenticate(p Provider, form url.Values, header http.Header) error {
	method := c.AuthMethod
	if method == "" && slices.Contains(p.AuthMethods, authPost) && !slices.Contains(p.AuthMethods, authBasic) {
		method = authPost
	}
	switch {
	case c.ID == "":
		return nil
	case c.PrivateKey != "":
		assertion, err := c.assertion(p.Issuer)
		if err != nil {
			return err
		}
		form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		form.Set("client_assertion", assertion)
	case c.Secret == "" || method == authNone:
	case method == authPost:
		form.Set("client_secret", c.Secret)
	default:
		header.Set("Authorization", egress.BasicAuth(url.UserPassword(url.QueryEscape(c.ID), url.QueryEscape(c.Secret))))
		return nil
	}
	form.Set("client_id", c.ID)
	return nil
}
