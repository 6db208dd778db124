package apps

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestOnlyALoopbackPortIsFree(t *testing.T) {
	s := start(t)
	b := s.signedIn()
	client := s.register(callback, "http://127.0.0.1:33418/", "http://[::1]/cb", "https://host.example/cb?tenant=1", "cursor://app.example/cb")
	for _, redirect := range []string{
		"http://localhost:50123/callback", "http://127.0.0.1:9/", "http://[::1]:9/cb", "https://host.example/cb?tenant=1", "cursor://app.example/cb",
	} {
		request := s.request(client, agentPath, "redirect_uri", redirect)
		b.open(request).is(200, "Test host", must(url.Parse(redirect)).Host, "Not verified")
		answer := b.submit(request, "decision", "allow", "access", "write").is(303, "Location: "+redirect).Header.Get("Location")
		query := must(url.Parse(answer)).Query()
		equal(t, "state and iss", [2]string{query.Get("state"), query.Get("iss")}, [2]string{"a b&c", s.URL})
		s.post("/oauth/token", exchangeOf(request, answer)).is(200)
	}
	for _, redirect := range []string{
		"http://localhost:50123/other", "http://localhost:50123/callback/", "http://localhost:50123/callback?x", "http://127.0.0.1:9/callback",
		"https://host.example:8443/cb?tenant=1", "https://host.example/cb", "http://localhost:80@host.example/callback", "",
	} {
		request := s.request(client, agentPath, "redirect_uri", redirect)
		if page := b.open(request).is(400, "edirect"); strings.Contains(page.Body, "Back to") {
			t.Errorf("%s is offered", redirect)
		}
		b.submit(request, "decision", "allow").is(400)
		b.submit(request, "decision", "deny").is(400)
	}
}

func TestThePersonDecides(t *testing.T) {
	s := start(t)
	b, client := s.signedIn(), s.register(callback)
	request := s.request(client, agentPath)
	s.anonymous().open(request).is(303, "Location: /sign-in?next=%2Foauth%2Fauthorize")
	b.visit("POST", "/oauth/authorize?"+request.Encode(), with(nil, "decision", "allow"), "Sec-Fetch-Site", "cross-site").is(403)
	b.visit("GET", "/oauth/authorize?decision=allow&"+request.Encode(), nil).is(200, "frame-ancestors 'none'")
	b.submit(request, "decision", "deny").is(303, callback+"?error=access_denied", "&iss=http", "&state=a+b%26c")
	b.submit(with(request, "scope", "read"), "decision", "allow", "access", "write").is(400)
	b.open(s.request(client, "/agents/absent/mcp")).is(200, "You cannot use this in")
	equal(t, "apps", len(s.apps()), 0)

	answer := b.submit(request, "decision", "allow", "access", "read").Header.Get("Location")
	s.post("/oauth/token", exchangeOf(request, answer)).is(200, `"scope":"read"`)
	b.open(request).is(200, "Allow") // Consent is never remembered.
	b.open(with(request, "resource", "")).is(200, "The agent “default”")
}

func TestAFaultyRequestIsExplainedBeforeTheAppIsTold(t *testing.T) {
	s := start(t)
	b, client := s.signedIn(), s.register(callback)
	for _, c := range [][4]string{
		{"code_challenge", "", "PKCE", "invalid_request"}, {"code_challenge_method", "plain", "S256", "invalid_request"},
		{"response_type", "token", "must be code", "unsupported_response_type"}, {"response_type", "", "is missing", "invalid_request"},
		{"resource", "https://other.example" + agentPath, "endpoints below", "invalid_target"},
		{"resource", s.URL, "endpoints below", "invalid_target"}, {"resource", s.URL + "/x" + agentPath, "endpoints below", "invalid_target"},
	} {
		request := s.request(client, agentPath, c[0], c[1])
		b.open(request).is(400, c[2], "Back to http://localhost")
		b.submit(request, "decision", "allow").is(400)
		b.submit(request, "decision", "deny").is(303, "error="+c[3])
	}
	repeated := s.request(client, agentPath)
	repeated["unknown"] = []string{"a", "b"}
	b.open(repeated).is(200)
	repeated.Add("redirect_uri", "https://other.example/")
	b.open(repeated).is(400, "repeated")
	b.open(s.request("unknown", agentPath)).is(400, "not registered")
}

// goHost signs the official Go client in through the consent page, where the person gives each access in turn.
func (b browser) goHost(revision string, config auth.AuthorizationCodeHandlerConfig, access ...string) *mcp.ClientSession {
	config.RedirectURL = callback
	config.AuthorizationCodeFetcher = func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		request := must(url.Parse(args.URL)).Query()
		b.open(request).is(200)
		answer := must(url.Parse(b.submit(request, "decision", "allow", "access", access[0]).Header.Get("Location"))).Query()
		access = access[1:]
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	}
	// By another name for loopback than the public URL's.
	endpoint := strings.Replace(b.AgentURL(), "127.0.0.1", "localhost", 1)
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, OAuthHandler: must(auth.NewAuthorizationCodeHandler(&config))}
	host := mcp.NewClient(&mcp.Implementation{Name: "go-host", Version: "1"}, nil)
	session := must(host.Connect(b.t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	b.t.Cleanup(func() { _ = session.Close() })
	return session
}

func write(t *testing.T, session *mcp.ClientSession) {
	t.Helper()
	result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "up_write", Arguments: object{"n": 1}}))
	equal(t, "the result", result.Content[0].(*mcp.TextContent).Text, `{"n":1}`)
}

func TestTheGoClientRegistersSignsInAndStepsUp(t *testing.T) {
	b := start(t).signedIn()
	config := auth.AuthorizationCodeHandlerConfig{DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
		Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go host", RedirectURIs: []string{callback}},
	}}
	write(t, b.goHost(kit.Old, config, "write"))
	session := b.goHost(kit.New, config, "read", "write")
	equal(t, "tools with read access", len(must(session.ListTools(t.Context(), nil)).Tools), 1)
	write(t, session)
	equal(t, "the caller", b.Calls()[0].Member, "ann")
}
