package runs

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/github"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

// githubWorld has a connection to a GitHub, and a trigger for opened issues.
type githubWorld struct {
	triggerWorld
	github     *kit.GitHub
	connection string
	issues     trigger.Trigger
}

func newGitHubWorld(t *testing.T) githubWorld {
	t.Helper()
	g := kit.StartGitHub(t)
	w := githubWorld{triggerWorld: newTriggerWorld(t, g.Allowed), github: g}
	w.connection = w.api("POST /rest-apis", kit.JSON(g.Connection("github"))).text("id")
	w.issues = w.webhook(triggerFields{"events": []string{"issues.opened"}})
	return w
}

func (w githubWorld) target(repository string) string {
	return kit.JSON(trigger.HookTarget{ConnectionID: w.connection, Repository: repository})
}

func githubRoute(tr trigger.Trigger) string { return "PUT /webhook-triggers/" + tr.ID + "/github" }

// hook returns the one that GitHub has for a trigger.
func (w githubWorld) hook(tr trigger.Trigger) kit.GitHubHook {
	w.t.Helper()
	hooks := w.github.HooksTo(tr.URL)
	if len(hooks) != 1 {
		w.t.Fatalf("GitHub has the hooks %+v", hooks)
	}
	return hooks[0]
}

func (w githubWorld) failing(status int, message string, headers ...string) {
	w.github.Intercept(func(rw http.ResponseWriter, r *http.Request) bool {
		for i := 0; i < len(headers); i += 2 {
			rw.Header().Set(headers[i], headers[i+1])
		}
		return !strings.HasSuffix(r.URL.Path, "/meta") && kit.WriteJSON(rw, status, map[string]string{"message": message})
	})
}

func TestAHookIsRegisteredAndFollowsItsTrigger(t *testing.T) {
	t.Parallel()
	w := newGitHubWorld(t)
	listed := w.api("GET /github-connections", "")
	platformSays(t, listed, w.connection, w.github.API)
	platformOmits(t, listed, "docs")
	var all []github.Repository
	for cursor := new(""); cursor != nil; {
		page := kit.API[db.Page[github.Repository]](w.Jackfield, http.MethodGet, "/github-connections/"+w.connection+"/repositories?cursor="+url.QueryEscape(*cursor), "")
		all, cursor = append(all, page.Items...), page.NextCursor
	}
	if len(all) != 121 || all[119] != (github.Repository{Name: "example/repo-119", IsPrivate: true, MayRegister: true}) || all[120].MayRegister {
		t.Errorf("got %d repositories, the last being %+v", len(all), all[len(all)-1])
	}

	tr := w.issues
	w.api(githubRoute(tr), w.target("example/repo-000"))
	w.api(githubRoute(tr), w.target("example/repo-000"))
	platformWants(t, "a delivery", w.github.Send(w.hook(tr), "issues", `{"action":"opened"}`), http.StatusAccepted)
	platformWants(t, "first", w.deliveries(tr, trigger.Filtered, run.Completed)[0].Subject, "ping")

	rotated := w.trigger("POST /webhook-triggers/"+tr.ID+"/secret", "")
	w.api("PATCH /triggers/"+tr.ID, `{"events":["push","issues.opened","issues.closed"]}`)
	platformWants(t, "the hook", fmt.Sprint(w.hook(tr).Events, w.hook(tr).Config["secret"]), fmt.Sprint([]string{"issues", "push"}, rotated.Secret))
	w.answers(w.OwnerKey, "PATCH /triggers/"+tr.ID, `{"events":[]}`, http.StatusBadRequest, "must name its events")

	w.failing(http.StatusBadGateway, "")
	again := w.trigger("POST /webhook-triggers/"+tr.ID+"/secret", "")
	platformSays(t, again.GitHub.Problem, "HTTP 502")
	platformWants(t, "the old secret", w.github.Send(w.hook(tr), "push", `{}`), http.StatusForbidden)
	w.github.Intercept(nil)
	platformWants(t, "mended", w.trigger(githubRoute(tr), w.target("example/renamed")).GitHub.Problem, "")
	platformWants(t, "moved", [2]string{w.hook(tr).Repository, w.hook(tr).Config["secret"]}, [2]string{"example/repo-001", again.Secret})

	w.api("DELETE /webhook-triggers/"+tr.ID+"/github", "")
	platformWants(t, "after unregistering", len(w.github.HooksTo(tr.URL)), 0)
	w.api(githubRoute(tr), w.target("example/repo-002"))
	w.api("DELETE /triggers/"+tr.ID, "")
	platformWants(t, "after deleting the trigger", len(w.github.HooksTo(tr.URL)), 0)

	tr = w.webhook(triggerFields{"events": []string{"push"}})
	w.api(githubRoute(tr), w.target("example/repo-002"))
	w.api("DELETE /agents/helper", "")
	platformWants(t, "after deleting the agent", [2]int{len(w.github.HooksTo(tr.URL)), w.post(tr, "{}").Status}, [2]int{0, http.StatusNotFound})
}

func TestAHookThatExistsIsTakenOver(t *testing.T) {
	t.Parallel()
	w := newGitHubWorld(t)
	for i := range 105 {
		w.github.Add(kit.GitHubHook{Repository: "example/repo-000", Config: map[string]string{"url": fmt.Sprint(w.URL, "/elsewhere/", i)}})
	}
	w.github.Add(kit.GitHubHook{Repository: "example/repo-000", Events: []string{"push"}, Config: map[string]string{"url": w.issues.URL, "secret": w.issues.Secret}})
	platformWants(t, "a form, as by hand", w.github.Send(w.hook(w.issues), "issues", `{"action":"opened"}`), http.StatusAccepted)
	w.deliveries(w.issues, run.Completed)
	platformWants(t, "its id", w.trigger(githubRoute(w.issues), w.target("example/repo-000")).GitHub.HookID, 106)
	platformWants(t, "its events", fmt.Sprint(w.hook(w.issues).Events), "[issues]")

	raced := w.webhook(triggerFields{"events": []string{"push"}})
	w.github.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost {
			w.github.Add(kit.GitHubHook{Repository: "example/repo-003", Events: []string{"push"}, Config: map[string]string{"url": raced.URL}})
		}
		return false
	})
	w.api(githubRoute(raced), w.target("example/repo-003"))
	platformWants(t, "after a 422", w.hook(raced).Config["secret"], raced.Secret)
}

func TestGitHubsRefusalsAreNamed(t *testing.T) {
	t.Parallel()
	w := newGitHubWorld(t)
	route, repositories := githubRoute(w.issues), "GET /github-connections/"+w.connection+"/repositories"
	w.answers(w.OwnerKey, route, w.target("other/theirs"), http.StatusConflict, "may not manage its webhooks")
	w.answers(w.OwnerKey, route, w.target("example/.."), http.StatusBadRequest, "owner/name")
	w.answers(w.OwnerKey, githubRoute(w.webhook()), w.target("example/repo-000"), http.StatusBadRequest, "must name its events")
	w.answers(w.OwnerKey, githubRoute(w.webhook(triggerFields{"events": []string{"isues"}})), w.target("example/repo-000"), http.StatusConflict, "Invalid event")
	w.failing(http.StatusForbidden, "no "+kit.GitHubToken+" for "+w.issues.Secret)
	w.answers(w.OwnerKey, route, w.target("example/repo-000"), http.StatusConflict, "no [redacted] for [redacted]")
	w.failing(http.StatusUnauthorized, "Bad credentials")
	w.answers(w.OwnerKey, repositories, "", http.StatusConflict, "does not accept the connection's token")

	// The model's and the documents' servers are reachable too, but the token is not theirs.
	w.github.Intercept(func(rw http.ResponseWriter, _ *http.Request) bool {
		rw.Header().Set("Link", "<"+w.docs.URL()+`>; rel="next"`)
		return kit.WriteJSON(rw, http.StatusOK, []any{})
	})
	w.answers(w.OwnerKey, route, w.target("example/repo-000"), http.StatusConflict, "does not answer as GitHub")
	w.github.Intercept(func(rw http.ResponseWriter, _ *http.Request) bool {
		rw.Header().Del("X-GitHub-Enterprise-Version")
		return false
	})
	w.github.Asked()
	w.answers(w.OwnerKey, repositories, "", http.StatusConflict, "does not answer as GitHub")
	platformWants(t, "of another API at /api/v3", fmt.Sprint(w.github.Asked()), "[GET /meta]")
	docs := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.answers(w.OwnerKey, "GET /github-connections/"+docs+"/repositories", "", http.StatusBadRequest, "neither to GitHub's own MCP server")

	reset := time.Now().Add(50 * time.Minute)
	w.failing(http.StatusForbidden, "API rate limit exceeded", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", fmt.Sprint(reset.Unix()))
	w.answers(w.OwnerKey, repositories, "", http.StatusTooManyRequests, reset.Add(time.Second).UTC().Format("15:04:05"))
	w.github.Asked()
	w.answers(w.OwnerKey, route, w.target("example/repo-000"), http.StatusTooManyRequests, "rate limit")
	platformWants(t, "requests while limited", len(w.github.Asked()), 0)
}

func TestAGitHubConnectionNeedsTheRightAndToBeEnabled(t *testing.T) {
	t.Parallel()
	w := newGitHubWorld(t)
	route, repositories := githubRoute(w.issues), "GET /github-connections/"+w.connection+"/repositories"
	w.api(route, w.target("example/repo-000"))
	own := w.github.Connection("mine")
	own["personal"] = true
	theirs := w.apiAs(w.Join("ada", "admin").Key, "POST /rest-apis", kit.JSON(own)).text("id")
	w.github.Asked()

	w.answers(w.OwnerKey, "GET /github-connections/"+theirs+"/repositories", "", http.StatusNotFound, "no such connection")
	key := w.newKey(`"permissions":["channels:manage","agents:run"]`)
	w.answers(key, repositories, "", http.StatusForbidden, "mcp:use")
	w.answers(key, route, w.target("example/repo-001"), http.StatusForbidden, "mcp:use")
	platformSays(t, w.apiAs(key, "POST /webhook-triggers/"+w.issues.ID+"/secret", "").text("github", "problem"), "mcp:use")
	w.answers(key, "DELETE /mcp-connections/"+w.connection, "", http.StatusForbidden, "")

	w.api("PATCH /mcp-connections/"+w.connection, `{"is_enabled":false}`)
	platformWants(t, "offered", w.api("GET /github-connections", "").json("items"), "[]")
	w.answers(w.OwnerKey, repositories, "", http.StatusConflict, "it is disabled")
	w.answers(w.OwnerKey, route, w.target("example/repo-001"), http.StatusConflict, "it is disabled")
	w.api("DELETE /mcp-connections/"+w.connection, "")
	platformWants(t, "requests", fmt.Sprint(w.github.Asked()), "[]")
}

func TestDeletingAConnectionUnregistersItsHooksFirst(t *testing.T) {
	t.Parallel()
	w := newGitHubWorld(t)
	stuck := w.webhook(triggerFields{"events": []string{"issues"}})
	w.api(githubRoute(stuck), w.target("example/repo-000"))
	w.api(githubRoute(w.issues), w.target("example/repo-001"))
	platformSays(t, w.api("POST /organization/plan?prune=true", "connections: []"), "github")
	w.hook(w.issues)

	w.github.Intercept(func(rw http.ResponseWriter, r *http.Request) bool {
		return strings.Contains(r.URL.Path, "repo-000") && kit.WriteJSON(rw, http.StatusInternalServerError, nil)
	})
	w.api("DELETE /mcp-connections/"+w.connection, "")
	platformWants(t, "hooks", [2]int{len(w.github.HooksTo(w.issues.URL)), len(w.github.HooksTo(stuck.URL))}, [2]int{0, 1})
	platformSays(t, w.Logs(), "a hook is left at GitHub")
	for _, tr := range []trigger.Trigger{w.issues, stuck} {
		platformWants(t, "its hook", w.trigger("GET /triggers/"+tr.ID, "").GitHub, nil)
		w.accepts(tr, "queued", `{"action":"opened"}`, "X-GitHub-Event", "issues")
		w.deliveries(tr, trigger.Filtered, run.Completed)
	}

	w.connection = w.api("POST /rest-apis", kit.JSON(w.github.Connection("github"))).text("id")
	w.api(githubRoute(w.issues), w.target("example/repo-001"))
	w.api("POST /organization/apply?prune=true", "connections: []")
	platformWants(t, "hooks after pruning", len(w.github.HooksTo(w.issues.URL)), 0)
}
