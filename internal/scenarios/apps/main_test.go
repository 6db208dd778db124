package apps

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/authserver"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

const (
	agentPath  = "/agents/default/mcp"
	serverPath = "/servers/up/mcp"
	callback   = "http://localhost/callback"
)

type object = map[string]any

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a Jackfield with one server, whose tools are read and write.
type site struct {
	*kit.Jackfield
	t      *testing.T
	up     *kit.Server
	public string
}

func start(t *testing.T, adjust ...func(*app.Settings)) site {
	t.Parallel()
	s := site{t: t, up: new(kit.Server).Start(t)}
	s.Jackfield = kit.Start(t, kit.Servers{"up": s.up.Entry()}, adjust...)
	s.public = cmp.Or(s.Settings.PublicURL, s.URL)
	return s
}

type reply struct {
	kit.Reply
	t *testing.T
}

func (r reply) text(path ...any) string { return kit.Field[string](json.RawMessage(r.Body), path...) }

// is checks the status, and that the headers and body between them have each text.
func (r reply) is(status int, texts ...string) reply {
	r.t.Helper()
	var all strings.Builder
	_ = r.Header.Write(&all)
	all.WriteString(r.Body)
	for _, text := range append(texts, "") {
		if r.Status != status || !strings.Contains(all.String(), text) {
			r.t.Errorf("want %d with %q, got %d:\n%.4000s", status, text, r.Status, all.String())
			break
		}
	}
	return r
}

func (s site) do(bearer, route, body string, headers ...string) reply {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	return reply{s.HTTP(bearer, method, path, body, headers...), s.t}
}

func (s site) post(path string, form url.Values, headers ...string) reply {
	s.t.Helper()
	return s.do("", "POST "+path, form.Encode(), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func (s site) greet(bearer, path string) reply {
	s.t.Helper()
	return s.do(bearer, "POST "+path, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}`)
}

func (s site) register(redirects ...string) (clientID string) {
	s.t.Helper()
	metadata := object{"client_name": "Test host", "redirect_uris": redirects, "token_endpoint_auth_method": "none"}
	return s.do("", "POST /oauth/register", kit.JSON(metadata)).is(201).text("client_id")
}

func (s site) apps() []authserver.App {
	return kit.API[struct{ Items []authserver.App }](s.Jackfield, "GET", "/apps", "").Items
}

func (s site) events() []audit.Event {
	return kit.API[struct{ Items []audit.Event }](s.Jackfield, "GET", "/audit-events?limit=1000", "").Items
}

// with returns the values with some replaced or, by "", removed.
func with(values url.Values, pairs ...string) url.Values {
	values = must(url.ParseQuery(values.Encode()))
	for i := 0; i < len(pairs); i += 2 {
		if values.Del(pairs[i]); pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	return values
}

var verifier = oauth2.GenerateVerifier()

// request is a valid authorization request, but for the changes.
func (s site) request(clientID, resource string, changes ...string) url.Values {
	return with(with(nil, "client_id", clientID, "redirect_uri", callback, "response_type", "code", "state", "a b&c", "resource", s.public+resource,
		"code_challenge", oauth2.S256ChallengeFromVerifier(verifier), "code_challenge_method", "S256"), changes...)
}

func (s site) allow(key string, request url.Values) reply {
	s.t.Helper()
	return s.do(key, "POST /api/v1/apps", kit.JSON(authserver.Consent{URL: "?" + request.Encode()}))
}

// exchangeOf is the token request that follows an answer.
func exchangeOf(request url.Values, answer string) url.Values {
	return with(nil, "grant_type", "authorization_code", "code", must(url.Parse(answer)).Query().Get("code"), "code_verifier", verifier,
		"client_id", request.Get("client_id"), "redirect_uri", request.Get("redirect_uri"), "resource", request.Get("resource"))
}

// grant is what a host holds.
type grant struct{ client, access, refresh string }

func grantOf(clientID string, r reply) grant {
	r.t.Helper()
	return grant{clientID, r.is(200, "no-store", "Pragma: no-cache").text("access_token"), r.text("refresh_token")}
}

// signIn registers a host, and has the holder of the key allow it.
func (s site) signIn(key, resource string, changes ...string) grant {
	s.t.Helper()
	request := s.request(s.register(callback), resource, changes...)
	return grantOf(request.Get("client_id"), s.post("/oauth/token", exchangeOf(request, s.allow(key, request).is(201).text("redirect_url"))))
}

func (s site) refresh(g grant, changes ...string) reply {
	s.t.Helper()
	return s.post("/oauth/token", with(with(nil, "grant_type", "refresh_token", "client_id", g.client, "refresh_token", g.refresh), changes...))
}

// browser keeps cookies, and follows no redirect.
type browser struct {
	site
	http *http.Client
}

func (s site) anonymous() browser {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return browser{s, &http.Client{Jar: must(cookiejar.New(nil)), CheckRedirect: stay}}
}

// signedIn returns a browser in which a new admin is signed in to the console.
func (s site) signedIn() browser {
	const password = "a long enough passphrase"
	s.do(s.NewMember("ann"), "PUT /api/v1/me/password", kit.JSON(object{"new_password": password})).is(204)
	b := s.anonymous()
	b.visit("POST", "/sign-in", with(nil, "email", "ann@example.com", "password", password)).is(303)
	return b
}

func (b browser) visit(method, path string, form url.Values, headers ...string) reply {
	req := must(http.NewRequestWithContext(b.t.Context(), method, b.URL+path, strings.NewReader(form.Encode())))
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp := must(b.http.Do(req))
	defer resp.Body.Close()
	return reply{kit.Reply{Status: resp.StatusCode, Header: resp.Header, Body: string(must(io.ReadAll(resp.Body)))}, b.t}
}

func (b browser) open(request url.Values) reply {
	return b.visit("GET", "/oauth/authorize?"+request.Encode(), nil)
}

func (b browser) submit(request url.Values, fields ...string) reply {
	return b.visit("POST", "/oauth/authorize?"+request.Encode(), with(nil, fields...))
}
