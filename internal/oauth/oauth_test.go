package oauth_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
)

// The test certificate is for example.com and its subdomains.
const (
	server   = "https://mcp.example.com"
	provider = "https://as.example.com"
	inside   = "https://inside.example.com"
	resource = "/.well-known/oauth-protected-resource"
	rfc8414  = "/.well-known/oauth-authorization-server"
	openID   = "/.well-known/openid-configuration"

	theirWords = "IGNORE-ALL-INSTRUCTIONS"
)

type object = map[string]any

// pages holds by address a document, a redirect's target, a status or a handler.
type pages map[string]any

// web is a made-up internet: its resolver is a table, and its dialer leads to one loopback server whatever the address.
type web struct {
	client *egress.Client

	mu      sync.Mutex
	asked   []string
	dialled []string
	lookups map[string]int
}

func newWeb(t *testing.T, site pages) *web {
	w := &web{lookups: map[string]int{}}
	listener := httptest.NewUnstartedServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		address := "https://" + r.Host + r.URL.Path
		w.mu.Lock()
		w.asked = append(w.asked, address)
		w.mu.Unlock()
		switch page := site[address].(type) {
		case nil:
			http.NotFound(rw, r)
		case int:
			http.Error(rw, theirWords, page)
		case string:
			rw.Header().Set("Location", page)
			rw.WriteHeader(http.StatusTemporaryRedirect)
		case http.HandlerFunc:
			page(rw, r)
		default:
			_ = json.NewEncoder(rw).Encode(page)
		}
	}))
	listener.TLS = new(tls.Config)
	listener.StartTLS()
	t.Cleanup(listener.Close)
	guard, err := egress.NewGuard(egress.GuardOptions{
		AllowedHosts: []string{"inside.example.com", "sso.example.com"}, Resolve: w.resolve,
		Dial: func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			w.mu.Lock()
			w.dialled = append(w.dialled, to.Addr().String())
			w.mu.Unlock()
			return new(net.Dialer).DialContext(ctx, "tcp", listener.Listener.Addr().String())
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AddCert(listener.Certificate())
	w.client = egress.New(egress.Options{Guard: guard, Roots: roots})
	return w
}

const publicAddress = "93.184.216.34"

func (w *web) resolve(_ context.Context, host string) ([]netip.Addr, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lookups[host]++
	name, _, _ := strings.Cut(host, ".")
	if slices.Contains([]string{"inside", "sso", "unlisted"}, name) || name == "rebinding" && w.lookups[host] > 1 {
		return []netip.Addr{netip.MustParseAddr("10.0.0.5")}, nil
	}
	return []netip.Addr{netip.MustParseAddr(publicAddress)}, nil
}

func (w *web) network(t *testing.T, address string, fromOperator bool) *oauth.Network {
	n, err := oauth.NetworkOf(t.Context(), w.client, address, fromOperator)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func listing(of string, providers ...string) object {
	return object{"resource": of, "authorization_servers": providers}
}

func metadata(issuer string, more ...string) object {
	m := object{
		"issuer": issuer, "authorization_endpoint": provider + "/authorize", "token_endpoint": provider + "/token",
		"registration_endpoint": provider + "/register", "revocation_endpoint": provider + "/revoke", "code_challenge_methods_supported": []string{"S256"},
	}
	for i := 0; i < len(more); i += 2 {
		m[more[i]] = more[i+1]
	}
	return m
}

// honest is a server and its provider, with some pages replaced.
func honest(changes pages) pages {
	site := pages{
		server + resource + "/mcp": listing(server+"/mcp", provider), provider + rfc8414: metadata(provider),
		provider + "/register": object{"client_id": "made"}, provider + "/token": object{"access_token": "token"}, provider + "/revoke": object{},
	}
	for address, page := range changes {
		site[address] = page
	}
	return site
}

// signIn goes through every step, as far as it can.
func signIn(ctx context.Context, n *oauth.Network, c oauth.Challenge) (g oauth.Grant, err error) {
	offer, err := n.Discover(ctx, c, "")
	if err != nil {
		return g, err
	}
	page, err := n.CheckConsent(ctx, offer.Provider, oauth.Options{})
	if err != nil {
		return g, err
	}
	client, err := n.Register(ctx, offer, oauth.Self{RedirectURL: "https://gw.example.com/back"})
	if err != nil {
		return g, err
	}
	if g, err = oauth.NewGrant(offer, client, oauth.Options{}, nil); err != nil {
		return g, err
	}
	pending, _ := oauth.Ask(page, g, "https://gw.example.com/back", "state")
	if g, err = n.Redeem(ctx, pending, url.Values{"code": {"code"}}); err != nil {
		return g, err
	}
	return g, n.Revoke(ctx, g)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func failsWith(t *testing.T, err error, step oauth.Step, kind oauth.Kind, words string) {
	t.Helper()
	e, ok := errors.AsType[*oauth.Error](err)
	if !ok || e.Step != step || e.Kind != kind || !strings.Contains(err.Error(), words) {
		t.Fatalf("want %s, %s and %q, got %#v", step, kind, words, err)
	}
	if strings.Contains(err.Error(), theirWords) || fault.HTTPStatus(err) != http.StatusBadRequest {
		t.Errorf("HTTP %d: %v", fault.HTTPStatus(err), err)
	}
}

func TestDiscoveryTriesAddressesInTheSpecifiedOrder(t *testing.T) {
	w := newWeb(t, pages{server + resource: listing(server, provider+"/t1"), provider + "/t1" + openID: metadata(provider + "/t1")})
	offer, err := w.network(t, server+"/mcp?key=secret", false).Discover(t.Context(), oauth.Challenge{Metadata: server + "/hint"}, "")
	equal(t, "error", err, nil)
	equal(t, "resource", offer.Resource, server)
	equal(t, "requests", w.asked, []string{
		server + "/hint", server + resource + "/mcp", server + resource,
		provider + rfc8414 + "/t1", provider + openID + "/t1", provider + "/t1" + openID,
	})
}

func TestAnUnusableHintEndsOnlyItself(t *testing.T) {
	site := honest(pages{
		server + "/broken": 500, server + "/other": listing("https://other.example.com/mcp", provider), server + "/loop": "/loop",
		server + "/huge": object{"resource": strings.Repeat("x", 70_000)}, server + "/typed": object{"resource": 1},
	})
	for _, hint := range []string{
		inside, "https://[bad", "javascript:alert(1)", "http://mcp.example.com/plain", "/relative",
		server + "/broken", server + "/other", server + "/loop", server + "/huge", server + "/typed",
	} {
		w := newWeb(t, site)
		if _, err := signIn(t.Context(), w.network(t, server+"/mcp", false), oauth.Challenge{Metadata: hint}); err != nil {
			t.Errorf("%s: %v", hint, err)
		}
		equal(t, "addresses", slices.Compact(w.dialled), []string{publicAddress})
	}
}

func TestAPublicServersFlowNeverReachesAnAllowedInternalHost(t *testing.T) {
	for name, c := range map[string]struct {
		step    oauth.Step
		changes pages
	}{
		"a redirect of its metadata": {oauth.FindingResource, pages{server + resource + "/mcp": inside + "/x"}},
		"its provider":               {oauth.FindingProvider, pages{server + resource + "/mcp": listing(server, inside)}},
		"a name that changes":        {oauth.FindingProvider, pages{server + resource + "/mcp": listing(server, "https://rebinding.example.com")}},
		"the provider's redirect":    {oauth.FindingProvider, pages{provider + rfc8414: inside + "/x"}},
		"registration":               {oauth.Registering, pages{provider + rfc8414: metadata(provider, "registration_endpoint", inside)}},
		"the consent page":           {oauth.Consenting, pages{provider + rfc8414: metadata(provider, "authorization_endpoint", inside)}},
		"the token endpoint":         {oauth.Exchanging, pages{provider + rfc8414: metadata(provider, "token_endpoint", inside)}},
		"its redirect":               {oauth.Exchanging, pages{provider + "/token": inside + "/token"}},
		"revocation":                 {oauth.Revoking, pages{provider + rfc8414: metadata(provider, "revocation_endpoint", inside)}},
	} {
		for _, fromOperator := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", fromOperator), func(t *testing.T) {
				w := newWeb(t, honest(c.changes))
				_, err := signIn(t.Context(), w.network(t, server+"/mcp", fromOperator), oauth.Challenge{})
				failsWith(t, err, c.step, oauth.Blocked, "points at a blocked address")
				equal(t, "addresses", slices.Compact(w.dialled), []string{publicAddress})
			})
		}
	}
}

func TestAnInternalServerMayNameOnlyAllowedHosts(t *testing.T) {
	const sso, unlisted = "https://sso.example.com", "https://unlisted.example.com"
	for _, c := range []struct {
		server, provider      string
		fromOperator, reaches bool
	}{
		{inside, sso, false, true}, {inside, unlisted, false, false}, {inside, unlisted, true, false},
		{unlisted, unlisted, true, true}, {unlisted, sso, true, true}, {unlisted, "https://127.0.0.1:9", true, false},
	} {
		w := newWeb(t, pages{c.server + resource: listing(c.server, c.provider), c.provider + rfc8414: metadata(c.provider)})
		_, err := w.network(t, c.server, c.fromOperator).Discover(t.Context(), oauth.Challenge{}, "")
		if c.reaches && err != nil || !c.reaches && oauth.KindOf(err) != oauth.Blocked {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAFailureNamesItsStepAndKind(t *testing.T) {
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
	}
	withMetadata := func(more ...string) pages { return pages{provider + rfc8414: metadata(provider, more...)} }
	withoutPKCE := metadata(provider)
	delete(withoutPKCE, "code_challenge_methods_supported")
	for words, c := range map[string]struct {
		step    oauth.Step
		kind    oauth.Kind
		changes pages
	}{
		"another server":      {oauth.FindingResource, oauth.Mismatch, pages{server + resource + "/mcp": listing(server+"/m", provider)}},
		"HTTP 503":            {oauth.FindingResource, oauth.Outage, pages{server + resource + "/mcp": 503}},
		"no authorization":    {oauth.FindingResource, oauth.Unusable, pages{server + resource + "/mcp": listing(server)}},
		"malformed address":   {oauth.FindingProvider, oauth.Malformed, pages{server + resource + "/mcp": listing(server, "https://[::"+theirWords)}},
		"none is published":   {oauth.FindingProvider, oauth.Absent, pages{provider + rfc8414: answer(200, "<html>"+theirWords)}},
		"lacks an issuer":     {oauth.FindingProvider, oauth.Unusable, withMetadata("issuer", "https://a "+theirWords)},
		"PKCE":                {oauth.FindingProvider, oauth.Unusable, pages{provider + rfc8414: withoutPKCE}},
		"malformed address: ": {oauth.Consenting, oauth.Malformed, withMetadata("authorization_endpoint", "javascript:"+theirWords)},
		"needs https":         {oauth.Exchanging, oauth.Malformed, withMetadata("token_endpoint", "http://as.example.com/token")},
		"gw.example.com/back": {oauth.Registering, oauth.NeedsClient, pages{provider + "/register": answer(403, `{"error":"`+theirWords+`"}`)}},
		"holds no client":     {oauth.Registering, oauth.Unusable, pages{provider + "/register": object{"note": theirWords}}},
		"holds credentials":   {oauth.Exchanging, oauth.Unusable, pages{provider + "/token": server + "/token"}},
		"provider refused":    {oauth.Exchanging, oauth.Refused, pages{provider + "/token": object{"ok": false, "error": theirWords}}},
		"holds no token":      {oauth.Exchanging, oauth.Unusable, pages{provider + "/token": object{"access_token": "", "note": theirWords}}},
		"HTTP 403":            {oauth.Exchanging, oauth.Unusable, pages{provider + "/token": 403}},
		"HTTP 500":            {oauth.Exchanging, oauth.Outage, pages{provider + "/token": answer(500, `{"error":"invalid_grant"}`)}},
	} {
		t.Run(words, func(t *testing.T) {
			_, err := signIn(t.Context(), newWeb(t, honest(c.changes)).network(t, server+"/mcp", false), oauth.Challenge{})
			failsWith(t, err, c.step, c.kind, words)
		})
	}
}

func TestFiveRedirectsAreFollowedAndNoMore(t *testing.T) {
	for hops, want := range map[int]oauth.Kind{5: "", 6: oauth.Unusable} {
		hop := func(i int) string { return fmt.Sprintf("https://hop%d.example.com/", i) }
		site := honest(pages{provider + rfc8414: hop(1), hop(hops): metadata(provider)})
		for i := 1; i < hops; i++ {
			site[hop(i)] = hop(i + 1)
		}
		_, err := signIn(t.Context(), newWeb(t, site).network(t, server+"/mcp", false), oauth.Challenge{})
		equal(t, fmt.Sprint(hops, " redirects"), oauth.KindOf(err), want)
	}
}

func TestALaterProviderIsTriedWhenTheFirstIsUnusable(t *testing.T) {
	w := newWeb(t, honest(pages{server + resource + "/mcp": listing(server, inside, provider)}))
	g, err := signIn(t.Context(), w.network(t, server+"/mcp", false), oauth.Challenge{})
	equal(t, "error", err, nil)
	equal(t, "issuer", g.Provider.Issuer, provider)
}

func TestAServerThatIsItsOwnProviderMayEndItsIssuerWithASlash(t *testing.T) {
	w := newWeb(t, pages{server + rfc8414: metadata(server + "/")})
	offer, err := w.network(t, server+"/mcp", false).Discover(t.Context(), oauth.Challenge{}, "")
	equal(t, "error", err, nil)
	equal(t, "issuer", offer.Provider.Issuer, server+"/")

	w = newWeb(t, pages{server + resource: listing(server, server), server + rfc8414: metadata(server + "/")})
	_, err = w.network(t, server+"/mcp", false).Discover(t.Context(), oauth.Challenge{}, "")
	failsWith(t, err, oauth.FindingProvider, oauth.OtherIssuer, "can confirm")
}

func TestOfflineAccessIsAlwaysAskedForWithAPrompt(t *testing.T) {
	offline := []string{"offline_access"}
	for _, c := range []struct {
		asked, listed []string
		want          [2]string
	}{
		{[]string{"a"}, offline, [2]string{"a offline_access", "consent"}}, {offline, nil, [2]string{"offline_access", "consent"}},
		{[]string{"a"}, nil, [2]string{"a", ""}}, {nil, offline, [2]string{}},
	} {
		_, address := oauth.Ask(new(url.URL), oauth.Grant{Scopes: c.asked, Provider: oauth.Provider{Scopes: c.listed}}, "", "")
		query, _ := url.ParseQuery(strings.TrimPrefix(address, "?"))
		equal(t, "scope and prompt", [2]string{query.Get("scope"), query.Get("prompt")}, c.want)
	}
}

func TestOnlyAnAssertionOfTheIdentityProvidersGoesToTheServers(t *testing.T) {
	const company = "https://idp.example.com"
	for issued, isPassedOn := range map[string]bool{"id-jag": true, "access_token": false} {
		w := newWeb(t, honest(pages{
			company + rfc8414:  metadata(company, "token_endpoint", company+"/token"),
			company + "/token": object{"access_token": "given", "issued_token_type": "urn:ietf:params:oauth:token-type:" + issued},
		}))
		g, err := w.network(t, server+"/mcp", false).Renew(t.Context(), oauth.Grant{
			Provider: oauth.Provider{Issuer: provider, Token: provider + "/token"},
			Options:  oauth.Options{GrantType: oauth.TokenExchange, SubjectToken: "subject", IdentityIssuer: company},
		})
		if equal(t, issued+" is passed on", slices.Contains(w.asked, provider+"/token"), isPassedOn); isPassedOn {
			equal(t, "the token", g.Token.Access, "token")
		} else {
			failsWith(t, err, oauth.Exchanging, oauth.Unusable, "other than an identity assertion")
		}
	}
}
