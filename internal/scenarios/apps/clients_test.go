package apps

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestRegistrationRefusesWhatItCannotHonour(t *testing.T) {
	s := start(t)
	for _, redirect := range []string{
		"http://host.example/cb", "javascript://x/%0aalert(1)", "data:text/html,x", "https://host.example/#f", "https://user@host.example/", "/cb",
		"https://hоst.example/", "https://h%D0%BEst.example/", `http://localhost\@host.example/`, "http://localhost.example/", "https:///cb",
		"web+app://host.example/", "x-safari-https://host.example/",
	} {
		s.do("", "POST /oauth/register", kit.JSON(object{"redirect_uris": []string{redirect}})).is(400, "invalid_redirect_uri")
	}
	for _, field := range []string{
		`"client_name":"a\u202eb"`, `"token_endpoint_auth_method":"private_key_jwt"`, `"grant_types":["client_credentials"]`, `"client_name":1`,
		`"redirect_uris":[]`, `"more":"` + strings.Repeat("a", 64<<10) + `"`,
	} {
		s.do("", "POST /oauth/register", `{"redirect_uris":["`+callback+`"],`+field+`}`).is(400, "invalid_client_metadata")
	}
}

func TestRegistrationIsLimitedByAddress(t *testing.T) {
	s := start(t, func(s *app.Settings) { s.TrustedProxies = []string{"127.0.0.1"} })
	from := func(address string) reply {
		return s.do("", "POST /oauth/register", `{"redirect_uris":["`+callback+`"]}`, "X-Forwarded-For", address)
	}
	for range 30 {
		from("192.0.2.1").is(201)
	}
	kit.Eventually(t, "the limit", func() bool { r := from("192.0.2.1"); return r.Status == 429 && r.Header.Get("Retry-After") != "" })
	from("192.0.2.2").is(201)
}

// publisher serves client ID metadata documents, each path with its own fault.
func publisher(t *testing.T) (server *httptest.Server, fetches *atomic.Int32, trust func(*app.Settings)) {
	fetches = new(atomic.Int32)
	server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		document := object{"client_id": "https://" + r.Host + r.URL.Path, "client_name": "Published host", "redirect_uris": []string{callback}}
		switch r.URL.Path {
		case "/cached":
			w.Header().Set("Cache-Control", "public, max-age=300")
		case "/moved":
			http.Redirect(w, r, "/good", http.StatusFound)
		case "/foreign":
			document["client_id"] = "https://other.example/good"
		case "/secret":
			document["token_endpoint_auth_method"], document["token_endpoint_auth_methods_supported"] = "client_secret_post", []string{"none"}
		case "/either":
			document["token_endpoint_auth_method"], document["token_endpoint_auth_methods_supported"] = "private_key_jwt", []string{"private_key_jwt", "none"}
		case "/nameless":
			delete(document, "client_name")
		case "/huge":
			document["more"] = strings.Repeat("a", 64<<10)
		case "/html":
			_, _ = io.WriteString(w, "<html>")
		}
		_, _ = io.WriteString(w, kit.JSON(document))
	}))
	t.Cleanup(server.Close)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	equal(t, "saving the root", os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600), nil)
	return server, fetches, func(s *app.Settings) { s.CAFile, s.AllowedHosts = roots, []string{server.Listener.Addr().String()} }
}

func TestAClientMayPublishItsMetadata(t *testing.T) {
	server, fetches, trust := publisher(t)
	s := start(t, trust)
	b := s.signedIn()
	s.anonymous().open(s.request(server.URL+"/good", agentPath)).is(303)
	equal(t, "fetches for a stranger", fetches.Load(), 0)
	for _, path := range []string{"/cached", "/cached", "/good", "/good", "/either"} {
		b.open(s.request(server.URL+path, agentPath)).is(200, "Published host", ">"+server.Listener.Addr().String()+"<")
	}
	equal(t, "fetches", fetches.Load(), 4)

	for path, why := range map[string]string{
		"/moved": "HTTP 302", "/foreign": "not its own address", "/secret": "must be none", "/nameless": "no client_name", "/huge": "64 KiB",
		"/html": "not client metadata", "": "must have a path", "/a/../good": "dot segment",
	} {
		b.open(s.request(server.URL+path, agentPath)).is(400, why)
	}
	b.open(s.request(server.URL+"/good", agentPath, "redirect_uri", "https://other.example/")).is(400, "not one that the app declared")

	write(t, b.goHost(kit.New, auth.AuthorizationCodeHandlerConfig{
		ClientIDMetadataDocumentConfig: &auth.ClientIDMetadataDocumentConfig{URL: server.URL + "/good"},
	}, "write"))
	equal(t, "its origin", s.apps()[0].Origin, server.URL)
}

func TestADocumentIsFetchedOnlyThroughTheGuardAndIfTheOperatorAllows(t *testing.T) {
	server, fetches, trust := publisher(t)
	s := start(t, trust, func(s *app.Settings) { s.AllowedHosts = nil })
	s.allow(s.OwnerKey, s.request(server.URL+"/good", agentPath)).is(400, "points at a blocked address")

	trust(&s.Settings)
	s.Settings.ClientDocuments = false
	s.Restart()
	s.do("", "GET /.well-known/oauth-authorization-server", "").is(200, `"client_id_metadata_document_supported":false`)
	s.allow(s.OwnerKey, s.request(server.URL+"/good", agentPath)).is(400, "must register")
	equal(t, "fetches", fetches.Load(), 0)
}
