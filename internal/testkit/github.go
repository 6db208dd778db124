package testkit

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
)

// GitHubToken is the one that a GitHub accepts.
const GitHubToken = "token-of-the-github-stand-in"

// GitHub plays the repositories and webhooks of a GitHub Enterprise Server. Its account is an admin of
// example/repo-000 to example/repo-119, and only reads other/theirs. example/renamed has become example/repo-001.
type GitHub struct {
	Host, API string

	t         testing.TB
	mu        sync.Mutex
	hooks     []*GitHubHook
	lastID    int64
	asked     []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

// GitHubHook is a repository's webhook.
type GitHubHook struct {
	ID         int64             `json:"id"`
	Name       string            `json:"name"`
	Events     []string          `json:"events"`
	Config     map[string]string `json:"config"`
	Repository string            `json:"-"`
}

// Sign returns the value of X-Hub-Signature-256.
func Sign(secret, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

// StartGitHub serves one on loopback.
func StartGitHub(t testing.TB) *GitHub {
	g := &GitHub{t: t}
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	g.Host, g.API = server.Listener.Addr().String(), server.URL+"/api/v3"
	return g
}

// Allowed lets Jackfield reach it.
func (g *GitHub) Allowed(s *app.Settings) { s.AllowedHosts = append(s.AllowedHosts, g.Host) }

// Connection returns the body of POST /rest-apis for it.
func (g *GitHub) Connection(name string) map[string]any {
	const document = `{"openapi":"3.1.0","paths":{"/user":{"get":{}}}}`
	return object{"name": name, "url": g.API, "auth_token": GitHubToken, "document": document, "operations": []string{"*"}}
}

// Intercept offers f every request first. It reports whether it has answered.
func (g *GitHub) Intercept(f func(http.ResponseWriter, *http.Request) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.intercept = f
}

// Add gives a repository a hook, as its admin would by hand.
func (g *GitHub) Add(h GitHubHook) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.add(&h)
}

func (g *GitHub) add(h *GitHubHook) {
	g.lastID++
	h.ID, g.hooks = g.lastID, append(g.hooks, h)
}

// HooksTo returns the hooks that post to an address.
func (g *GitHub) HooksTo(address string) (found []GitHubHook) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hooks {
		if h.Config["url"] == address {
			found = append(found, *h)
		}
	}
	return found
}

// Asked returns the method and path of each request that had a credential, and forgets them.
func (g *GitHub) Asked() (asked []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	asked, g.asked = g.asked, nil
	return asked
}

// Send delivers an event as the hook is configured, and returns the status of the answer.
func (g *GitHub) Send(h GitHubHook, event, payload string) int {
	contentType := "application/json"
	if h.Config["content_type"] != "json" {
		contentType, payload = formType, "payload="+url.QueryEscape(payload)
	}
	req := newRequest(g.t.Context(), "", http.MethodPost, h.Config["url"], payload, "X-GitHub-Event", event, "X-GitHub-Delivery", rand.Text())
	if req.Header.Set("Content-Type", contentType); h.Config["secret"] != "" {
		req.Header.Set("X-Hub-Signature-256", Sign(h.Config["secret"], payload))
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func (g *GitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, authorization := strings.TrimPrefix(r.URL.Path, "/api/v3"), r.Header.Get("Authorization")
	g.mu.Lock()
	intercept := g.intercept
	if authorization != "" {
		g.asked = append(g.asked, r.Method+" "+path)
	}
	g.mu.Unlock()
	w.Header().Set("X-GitHub-Enterprise-Version", "3.14.0")
	switch version := r.Header.Get("X-GitHub-Api-Version"); {
	case intercept != nil && intercept(w, r):
	case r.UserAgent() == "" || version != "" && version != "2022-11-28":
		WriteJSON(w, http.StatusBadRequest, object{"message": "Bad request"})
	case authorization != "Bearer "+GitHubToken:
		WriteJSON(w, http.StatusUnauthorized, object{"message": "Bad credentials"})
	case path == "/meta":
		WriteJSON(w, http.StatusOK, object{"installed_version": "3.14.0"})
	case path == "/user/repos":
		var all []any
		for i := range 120 {
			all = append(all, object{"full_name": fmt.Sprintf("example/repo-%03d", i), "private": true, "permissions": object{"admin": true}})
		}
		g.writePage(w, r, append(all, object{"full_name": "other/theirs", "permissions": object{"admin": false}}))
	case strings.HasPrefix(path, "/repos/example/renamed/"):
		status := map[bool]int{true: http.StatusMovedPermanently, false: http.StatusTemporaryRedirect}[r.Method == http.MethodGet]
		http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), "renamed", "repo-001", 1), status)
	case strings.HasPrefix(path, "/repos/example/repo-"):
		repository, id, _ := strings.Cut(strings.TrimPrefix(path, "/repos/"), "/hooks")
		if made := g.serveHooks(w, r, repository, strings.TrimPrefix(id, "/")); made != nil {
			g.Send(*made, "ping", fmt.Sprintf(`{"zen":"Hello.","hook_id":%d}`, made.ID))
		}
	default:
		WriteJSON(w, http.StatusNotFound, object{"message": "Not Found"})
	}
}

func (g *GitHub) writePage(w http.ResponseWriter, r *http.Request, all []any) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(query.Get("per_page"))
	page, _ := strconv.Atoi(query.Get("page"))
	if size, page = min(size, 100), max(page, 1); size <= 0 {
		size = 30
	}
	var links []string
	for relation, number := range map[string]int{"prev": page - 1, "next": page + 1} {
		if query.Set("page", strconv.Itoa(number)); number > 0 && (number-1)*size < len(all) {
			links = append(links, fmt.Sprintf(`<http://%s%s?%s>; rel=%q`, g.Host, r.URL.Path, query.Encode(), relation))
		}
	}
	w.Header().Set("Link", strings.Join(links, ", "))
	WriteJSON(w, http.StatusOK, append([]any{}, all[min((page-1)*size, len(all)):min(page*size, len(all))]...))
}

// serveHooks returns a copy of the hook that it has made, if any.
func (g *GitHub) serveHooks(w http.ResponseWriter, r *http.Request, repository, id string) *GitHubHook {
	given := GitHubHook{Name: "web", Events: []string{"push"}}
	_ = json.NewDecoder(r.Body).Decode(&given)
	refuse := func(message string) {
		WriteJSON(w, http.StatusUnprocessableEntity, object{"message": "Validation Failed", "errors": []object{{"resource": "Hook", "code": "custom", "message": message}}})
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	at := slices.IndexFunc(g.hooks, func(h *GitHubHook) bool { return h.Repository == repository && fmt.Sprint(h.ID) == id })
	overlaps := func(h *GitHubHook) bool {
		return h.Repository == repository && h.Config["url"] == given.Config["url"] && slices.ContainsFunc(h.Events, func(e string) bool { return slices.Contains(given.Events, e) })
	}
	isUnknown := func(event string) bool {
		return !slices.Contains([]string{"push", "issues", "pull_request", "release"}, event)
	}
	switch {
	case id != "" && at < 0:
		WriteJSON(w, http.StatusNotFound, object{"message": "Not Found"})
	case r.Method == http.MethodGet:
		var all []any
		for _, h := range g.hooks {
			if h.Repository == repository {
				all = append(all, object{"id": h.ID, "events": h.Events, "config": object{"url": h.Config["url"], "secret": "********"}})
			}
		}
		g.writePage(w, r, all)
	case r.Method == http.MethodDelete:
		g.hooks = slices.Delete(g.hooks, at, at+1)
		w.WriteHeader(http.StatusNoContent)
	case given.Name != "web" || given.Config["url"] == "" || slices.ContainsFunc(given.Events, isUnknown):
		refuse("Invalid event, name or url")
	case r.Method == http.MethodPatch: // A secret that is not given again is gone.
		g.hooks[at].Events, g.hooks[at].Config = given.Events, given.Config
		WriteJSON(w, http.StatusOK, object{"id": g.hooks[at].ID})
	case slices.ContainsFunc(g.hooks, overlaps):
		refuse("Hook already exists on this repository")
	default:
		given.Repository = repository
		g.add(&given)
		WriteJSON(w, http.StatusCreated, object{"id": given.ID})
		return new(given)
	}
	return nil
}
