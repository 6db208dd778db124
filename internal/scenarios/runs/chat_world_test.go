package runs

import (
	"encoding/json"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// chatQuestions are what the tools of these names ask. Each then returns the answer that it got.
var chatQuestions = map[string]string{
	"form": `{"method":"elicitation/create","params":{"message":"Who <b>travels</b>?\u001b[2J","requestedSchema":{"type":"object","required":["name"],"properties":{
		"name":{"type":"string","title":"Full name"},"bags":{"type":"integer","default":1,"maximum":3},"pet":{"type":"boolean"},
		"seat":{"type":"string","oneOf":[{"const":"w","title":"Window"},{"const":"a","title":"Aisle"}]},
		"meals":{"type":"array","items":{"type":"string","enum":["soup","cake"]}}}}}}`,
	"page":   `{"method":"elicitation/create","params":{"mode":"url","message":"Pay first.","url":"https://pay.example.com/1"}}`,
	"sample": `{"method":"sampling/createMessage","params":{"maxTokens":9,"messages":[{"role":"user","content":{"type":"text","text":"A word?"}}]}}`,
}

func newChatDesk(t *testing.T) *kit.Server {
	t.Helper()
	desk := &kit.Server{Revision: kit.New, Handle: func(r *kit.Request) bool {
		for tool, question := range chatQuestions {
			if answer := kit.Field[json.RawMessage](r.Params, "inputResponses", "q"); r.Calls(tool) && answer != nil {
				return r.Reply(kit.Text(string(answer)))
			} else if r.Calls(tool) {
				return r.Reply(`{"resultType":"input_required","requestState":"s","inputRequests":{"q":` + strings.ReplaceAll(question, "\n", "") + `}}`)
			}
		}
		return false
	}}
	return desk.SetTools(kit.Tool("read", kit.ReadOnly), kit.Tool("write"), kit.Tool("form", kit.ReadOnly), kit.Tool("page", kit.ReadOnly), kit.Tool("sample", kit.ReadOnly)).Start(t)
}

// newChatWorld has the agent support, whose server desk asks those questions and has its tool write wait for approval.
// Its model obeys messages, and also "hang", "fail" and "think".
func newChatWorld(t *testing.T) *platformWorld {
	t.Helper()
	desk := newChatDesk(t)
	w := &platformWorld{t: t, docs: desk, model: scripted.Func(t, model.Compatible, func(r scripted.Request) scripted.Reply {
		switch r.Last().Text {
		case "hang":
			return scripted.Hang("So **far** ")
		case "fail":
			return scripted.Reply{Status: http.StatusBadRequest, Text: "no such luck"}
		case "think":
			return scripted.Reply{Reasoning: "Pondering.", Text: "Thought."}
		}
		return obeyMessages(r)
	})}
	w.Jackfield = kit.Start(t, kit.Servers{"desk": desk.Entry()}, func(s *app.Settings) { s.Drivers, s.AllowedHosts = provider.New, []string{w.model.Host} })
	main := w.model.Model("main")
	main["prices"] = map[string]any{"input": 1000, "output": 1000}
	w.api("POST /models", kit.JSON(main))
	w.api("POST /models", kit.JSON(w.model.Model("unpriced")))
	id := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.publish("support", `"mcp_servers":[{"account":"organization","approval":"writes","connection_id":"`+id+`"},{"account":"personal","catalog_key":"notion"}]`)
	w.api("PUT /agents/support/sharing", `{"visibility":"everyone"}`)
	return w
}

// chatPerson is someone at the console.
type chatPerson struct {
	*kit.Visitor
	t *testing.T
}

func (w *platformWorld) chatOwner() chatPerson { return chatPerson{w.SetUp(), w.t} }

func (w *platformWorld) chatMember(name, role string) chatPerson {
	v := w.Visitor()
	token := w.api("POST /invitations", `{"email":"`+name+`@example.com","role":"`+role+`"}`).text("token")
	v.Post("/join", "token", token, "name", name, "password", kit.Password)
	return chatPerson{v, w.t}
}

// submit returns where a form that must be accepted leads.
func (p chatPerson) submit(path string, fields ...string) string {
	p.t.Helper()
	reply := p.Post(path, fields...)
	if reply.Status != http.StatusSeeOther {
		p.t.Fatalf("POST %s: %d %s", path, reply.Status, chatMain(reply.Body))
	}
	return reply.Header.Get("Location")
}

func (p chatPerson) begin(message string, fields ...string) string {
	p.t.Helper()
	return p.submit("/chat", append(fields, "agent", "support", "input", message)...)
}

func chatMain(page string) string {
	_, main, _ := strings.Cut(page, "<main")
	return main
}

// sees returns the page once it has a text.
func (p chatPerson) sees(path, text string) (page string) {
	p.t.Helper()
	defer func() {
		if !strings.Contains(page, text) {
			p.t.Log(page)
		}
	}()
	kit.Eventually(p.t, text, func() bool {
		page = chatMain(p.Get(path).Body)
		return strings.Contains(page, text)
	})
	return page
}

func chatFind(t *testing.T, text, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("%s is not in %s", pattern, text)
	}
	return html.UnescapeString(match[1])
}
