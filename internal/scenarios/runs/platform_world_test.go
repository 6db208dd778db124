package runs

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// platformWorld is a Jackfield with the server docs and the model main. A message such as
// `use TOOL ARGUMENTS` has the model make that call and repeat its result; any other is echoed.
type platformWorld struct {
	*kit.Jackfield
	t     *testing.T
	model *scripted.Server
	docs  *kit.Server
	owner platformHost
}

func obeyMessages(r scripted.Request) scripted.Reply {
	if reply, isOrder := obeyCalls(r); isOrder {
		return reply
	}
	if r.Last().Role == "tool" {
		return scripted.Say(strings.Join(r.Results(), "\n"))
	}
	if order, isOrder := strings.CutPrefix(r.Last().Text, "use "); isOrder {
		tool, arguments, _ := strings.Cut(order, " ")
		return scripted.Use(tool, arguments)
	}
	return scripted.Say("You said: " + r.Last().Text)
}

func newPlatformWorld(t *testing.T, adjust ...func(*app.Settings)) *platformWorld {
	t.Helper()
	w := &platformWorld{t: t, model: scripted.Func(t, model.Compatible, obeyMessages), docs: new(kit.Server).SetTools(kit.Tool("search", kit.ReadOnly)).Start(t)}
	w.Jackfield = kit.Start(t, kit.Servers{"docs": w.docs.Entry()}, append(adjust, func(s *app.Settings) {
		s.Drivers, s.AllowedHosts, s.ApprovalWait = provider.New, append(s.AllowedHosts, w.model.Host, strings.Split(w.docs.URL(), "/")[2]), 1
	})...)
	main := w.model.Model("main")
	main["prices"] = map[string]any{"input": 1000, "output": 1000}
	w.api("POST /models", kit.JSON(main))
	w.owner = w.platformAs(w.OwnerKey)
	return w
}

// platformJSON is a reply to look into.
type platformJSON json.RawMessage

func (j platformJSON) text(path ...any) string { return kit.Field[string](json.RawMessage(j), path...) }

func (j platformJSON) json(path ...any) string {
	return string(kit.Field[json.RawMessage](json.RawMessage(j), path...))
}

func (w *platformWorld) api(route, body string) platformJSON {
	w.t.Helper()
	return w.apiAs(w.OwnerKey, route, body)
}

func (w *platformWorld) apiAs(key, route, body string) platformJSON {
	w.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	return platformJSON(kit.APIAs[json.RawMessage](w.Jackfield, key, method, path, body))
}

func (w *platformWorld) newKey(fields string) string {
	w.t.Helper()
	return w.api("POST /api-keys", `{"name":"host",`+fields+`}`).text("key")
}

// publish makes an agent with the model, and any further fields.
func (w *platformWorld) publish(slug string, fields ...string) {
	w.t.Helper()
	w.api("POST /agents", `{`+strings.Join(append(fields, `"model":"main","name":"An agent","slug":"`+slug+`"`), ",")+`}`)
	w.api("POST /agents/"+slug+"/publish", "")
}

const bindsPlatform = `"mcp_servers":[{"account":"platform"}]`

// say runs an agent until it ends or waits.
func (w *platformWorld) say(key, slug, input string) platformJSON {
	w.t.Helper()
	return w.apiAs(key, "POST /agents/"+slug+"/runs", kit.JSON(map[string]string{"input": input}))
}

// approve accepts what a run waits for, and returns it when it next rests.
func (w *platformWorld) approve(run platformJSON) platformJSON {
	w.t.Helper()
	if run.text("waits", 0, "kind") != "approval" {
		w.t.Fatalf("the run waits for no approval: %s", run)
	}
	return w.api("POST /runs/"+run.text("id")+"/answer", `{"action":"accept","wait_id":"`+run.text("waits", 0, "id")+`"}`)
}

func (w *platformWorld) hasAgent(slug string) bool {
	return w.HTTP(w.OwnerKey, http.MethodGet, "/api/v1/agents/"+slug, "").Status == http.StatusOK
}

type platformHost struct {
	*kit.Host
	t *testing.T
}

func (w *platformWorld) platformAs(key string) platformHost {
	w.t.Helper()
	return platformHost{kit.Connect(w.t, w.URL+"/mcp", key, kit.New), w.t}
}

func (w *platformWorld) agentAs(key, slug string) platformHost {
	w.t.Helper()
	return platformHost{kit.Connect(w.t, w.URL+"/agents/"+slug+"/mcp", key, kit.New), w.t}
}

// ok returns the text of a call that must work.
func (h platformHost) ok(tool, arguments string) platformJSON {
	h.t.Helper()
	response := h.Call(tool, arguments)
	if response.IsError() || response.Error != nil {
		h.t.Fatalf("%s %.200s: %s", tool, arguments, response.Text())
	}
	return platformJSON(response.Text())
}

// refused wants a tool error with these words.
func (h platformHost) refused(tool, arguments string, words ...string) {
	h.t.Helper()
	response := h.Call(tool, arguments)
	if !response.IsError() {
		h.t.Errorf("%s %.200s is no tool error: %s", tool, arguments, response.Text())
	}
	platformSays(h.t, response.Text(), words...)
}

func (h platformHost) instructions() string { return kit.Field[string](h.Greeting, "instructions") }

func platformSays[T ~string | ~[]byte](t *testing.T, text T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			t.Errorf("missing %q in: %.2000s", part, text)
		}
	}
}

func platformOmits[T ~string | ~[]byte](t *testing.T, text T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(string(text), part) {
			t.Errorf("found %q in: %.2000s", part, text)
		}
	}
}

func platformWants[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
