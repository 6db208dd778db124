package runs

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	chatAccept  = `hx-post="([^"]*action=accept[^"]*)"`
	chatDecline = `hx-post="([^"]*action=decline[^"]*)"`
	chatEnded   = " tokens · "
)

func TestChatCardsAnswerEachKindOfWait(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	ada := w.chatOwner()

	chat := ada.begin("use desk_form {}")
	page := ada.sees(chat, "desk has a question")
	platformSays(t, page, "Who &lt;b&gt;travels", "Full name", `name="argument:bags" value="1"`, ">Window<", `type="checkbox" name="argument:meals"`)
	accept := chatFind(t, page, chatAccept)
	platformSays(t, ada.Post(accept, "argument:name", "Ada", "argument:bags", "many").Body, "must be a number")
	platformWants(t, "too many bags", ada.Post(accept, "argument:name", "Ada", "argument:bags", "4").Status, http.StatusBadRequest)
	w.Restart()
	ada.submit(accept, "argument:name", "Ada", "argument:bags", "2", "argument:pet", "false", "argument:seat", `"w"`, "argument:meals", `"soup"`, "argument:meals", `"cake"`)
	ada.sees(chat, chatEnded)
	platformSays(t, w.model.Requests()[1].Results()[0], `{"name":"Ada","bags":2,"pet":false,"seat":"w","meals":["soup","cake"]}`)
	platformWants(t, "a second answer", ada.Post(accept).Status, http.StatusConflict)

	for _, c := range []struct{ message, card, shows, button, outcome string }{
		{"use desk_write {}", ">Deny<", ">Waiting<", `hx-post="([^"]*/deny)"`, ">Denied<"},
		{"use desk_form {}", "desk has a question", "Never give it a password", chatDecline, "decline"},
		{"use desk_page {}", "desk asks you to open a page", `href="https://pay.example.com/1" target="_blank" rel="noopener noreferrer"`, chatAccept, "accept"},
		{"use desk_sample {}", "desk asks to use the model", "user: A word?", chatAccept, "You said: A word?"},
		{"use desk_sample {}", "desk asks to use the model", "Allow", chatDecline, "did not let the server"},
		{`use connect_account {"service":"notion"}`, "Connect Notion", "connect=notion", chatDecline, "skipped connecting Notion"},
	} {
		chat := ada.begin(c.message)
		page := ada.sees(chat, c.card)
		platformSays(t, page, c.shows)
		ada.submit(chatFind(t, page, c.button))
		platformSays(t, ada.sees(chat, chatEnded), c.outcome)
	}
}

func TestChatCardsTellARefusalFromAFailure(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	ada := w.chatOwner()
	id := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.api("PATCH /agents/support", `{"mcp_servers":[{"account":"organization","connection_id":"`+id+`","rules":[{"tool":"write","action":"deny"}]}]}`)
	w.api("POST /agents/support/publish", "")
	page := ada.sees(ada.begin("use desk_write {}"), chatEnded)
	platformSays(t, page, ">Refused<")
	platformOmits(t, page, ">Failed<")
}

func TestChatStreamsOnlyWhatChangedUntilItIsStopped(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	ada := w.chatOwner()
	chat := ada.begin("hang")
	events := chatFind(t, ada.sees(chat, "Working…"), `data-events="([^"]*)"`)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, w.URL+events, nil)
	request.AddCookie(ada.Session)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var heard string
	stream := wire.NewEventReader(response.Body, 1<<20)
	until := func(text string) {
		for !strings.Contains(heard, text) {
			event, err := stream.Next()
			if err != nil {
				t.Fatalf("%v before %s in %s", err, text, heard)
			}
			heard += string(event.Data)
		}
	}
	until("<strong>far</strong>")
	for _, stranger := range []*kit.Visitor{w.chatMember("grace", "admin").Visitor, w.Visitor()} {
		platformWants(t, "a stranger's stream", stranger.Get(events).Body, "event: reload\ndata: {}\n\n")
	}
	ada.submit(chat + "/stop")
	until(`"ended":true`)
	platformWants(t, "how often the person's message was sent", strings.Count(heard, ">hang<"), 1)
	platformSays(t, ada.sees(chat, "Stopped."), "<strong>far</strong>")
}

func TestChatShowsReasonsReasoningAndLongConversations(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	ada := w.chatOwner()
	platformSays(t, ada.sees(ada.begin("fail"), "The model failed."), "no such luck")
	platformSays(t, ada.Post("/chat", "agent", "support", "input", " ").Body, "cannot be empty")
	platformSays(t, ada.Get("/chat/accounts?agent=support").Body, "Notion", "Not connected")

	chat := ada.begin("think")
	platformSays(t, ada.sees(chat, chatEnded), "Reasoning", "Pondering.", "Thought.", "main · 110 tokens · $0.11")
	for i := range 20 { // With their calls, they are more than a page of messages.
		w.api("POST /agents/support/runs", fmt.Sprintf(`{"conversation_id":%q,"input":"use desk_read {\"n\":%d}"}`, path.Base(chat), i))
	}
	page := ada.sees(chat, "Earlier messages")
	platformWants(t, "calls with their results", strings.Count(page, ">Succeeded<"), 20)
	platformOmits(t, page, "Thought.", "data-events")
	earlier := ada.sees(chatFind(t, page, `href="([^"]*cursor[^"]*)"`), "Thought.")
	platformOmits(t, earlier, "desk_read", "Earlier messages")

	ada.submit(chat+"/edit", "title", "<i>Musings</i>")
	ada.sees("/chat/all", "&lt;i&gt;Musings")
	ada.submit(chat + "/delete")
	platformWants(t, "a deleted conversation", ada.Get(chat).Status, http.StatusNotFound)
}

func TestADraftIsTestedOnItsAgentsPage(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	ada := w.chatOwner()
	w.api("PATCH /agents/support", `{"instructions":"Only in the draft."}`)
	ada.sees("/agents/support", "/agents/support/test")
	ada.sees("/agents/support/test", `name="draft"`)
	test := ada.begin("hello", "draft", "")
	platformSays(t, test, "/agents/support/test/cnv_")
	ada.sees(test, "You said: hello")
	platformSays(t, w.model.Requests()[0].System, "Only in the draft.")
	if reply := w.chatMember("grace", "member").Post("/chat", "agent", "support", "input", "hello", "draft", ""); reply.Status != http.StatusForbidden {
		t.Errorf("someone who cannot edit it got %d", reply.Status)
	}
}

func TestProjectScreensShareConversations(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	w.publish("another")
	ada, grace, viewer := w.chatOwner(), w.chatMember("grace", "member"), w.chatMember("alan", "viewer")
	project := ada.submit("/projects", "name", "Launch", "instructions", "Be late.")
	ada.submit(project+"/settings", "name", "Launch", "instructions", "Be brief.", "default_agent", "support")
	ada.sees("/chat?project="+path.Base(project), `name="agent" value="support"`)
	chat := ada.begin("a plan", "project_id", path.Base(project))
	ada.sees(chat, chatEnded)
	platformSays(t, w.model.Requests()[0].System, "Be brief.")
	platformWants(t, "before it is shared", grace.Get(chat).Status, http.StatusNotFound)

	ada.submit(project+"/sharing", "visibility", "everyone")
	grace.sees("/projects", "Launch")
	grace.sees(project, "a plan")
	grace.begin("use desk_write {}", "conversation_id", path.Base(chat))
	grace.sees(chat, "Approve")
	platformOmits(t, ada.sees(chat, "Waiting for grace."), "Approve")
	platformOmits(t, viewer.sees(chat, "but not write in it"), "<textarea")
	grace.submit(chat + "/stop")

	ada.submit(chat+"/edit", "title", "A plan", "shown_project_id", path.Base(project))
	platformWants(t, "once it is taken out", viewer.Get(chat).Status, http.StatusForbidden)
	ada.submit(project + "/delete")
	ada.sees("/projects", "No projects yet")
}

func TestRunAndSpendScreensShowCostsButNotOthersWords(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	ada, grace := w.chatOwner(), w.chatMember("grace", "member")
	grace.sees(grace.begin("a private word"), chatEnded)
	w.api("POST /agents", `{"slug":"free","name":"Free","model":"unpriced"}`)
	w.api("POST /agents/free/runs", `{"input":"hello","draft":true}`)

	list := ada.sees("/runs?agent=support&status=completed", "$0.11")
	platformOmits(t, list, "unpriced")
	run := chatFind(t, list, `href="(/runs/run_[^"]*)"`)
	platformOmits(t, ada.sees(run, "100 in, 10 out"), "private word")
	grace.sees(run, "You said: a private word")

	platformSays(t, ada.sees("/runs/spend", "marks a lower bound"), "≥\u00a0$0.11", "≥\u00a0$0.00", ">grace<", "unpriced")
	platformOmits(t, grace.sees("/runs/spend", "$0.11"), "unpriced", "≥", "Monthly budget")
	ada.sees("/runs/spend?from=2020-01-01&to=2020-01-31", "Nothing was spent")
	platformWants(t, "a member's budget", grace.Post("/runs/budget", "monthly_usd", "9").Status, http.StatusForbidden)
	ada.submit("/runs/budget", "monthly_usd", "0.1")
	ada.sees("/runs/spend", "Used up")
	platformSays(t, grace.sees(grace.begin("more"), "The budget is used up."), "organization&#39;s monthly budget")
}
