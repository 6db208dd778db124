package runs

import (
	"bufio"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
)

func TestAWidgetsVisitorHasTheirOwnConversationAndSeesOnlyItsWords(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	g := w.newWidget("support")
	if got := g.ask("Hello"); strings.TrimSpace(got.text("answer")) != "<p>You said: Hello</p>" || got.text("state") != "done" {
		t.Errorf("got %s", got)
	}
	platformSays(t, g.ask("think"), "Thought.")
	if sent := w.model.Requests(); len(sent[1].Messages) != 3 {
		t.Errorf("the second turn had %v", sent[1].Messages)
	}
	inert := g.ask(`![x](https://tracker.example/p.png) <img src=x onerror=alert(1)> <script>alert(1)</script> [a](javascript:alert(1)) **bold**`).text("answer")
	platformSays(t, inert, "<strong>bold</strong>", `<a href="https://tracker.example/p.png"`, "&lt;script&gt;")
	platformOmits(t, inert, "<img", "<script", "javascript:")
	if got := g.ask("fail"); string(got) != `{"turn":3,"question":"fail","answer":"","state":"failed"}` {
		t.Errorf("got %s", got)
	}

	w.Restart()
	all := g.read().Body
	platformOmits(t, all, "Pondering", "no such luck", "cost", "run_", "cnv_")
	if strings.Count(all, "data: ") != 4 || strings.Count(g.post("turns", `{"token":"`+g.token+`","from":3}`).Body, "data: ") != 1 {
		t.Errorf("got %s", all)
	}
	platformSays(t, w.api("GET /runs", ""), `"surface":"widget"`)
	platformSays(t, w.api("GET /audit-events", ""), "widget.create", "run.start", `"surface":"widget"`)

	conversation := w.api("GET /conversations?surface=widget", "").text("items", 0, "id")
	other, elsewhere := g.another("192.0.2.2"), w.newWidget("support")
	other.ask("Mine")
	platformOmits(t, other.read().Body, "Hello")
	for _, other.token = range []string{"", "unknown", conversation, w.OwnerKey} {
		widgetRefuses(t, other.read(), http.StatusNotFound, "no_conversation")
	}
	elsewhere.token = g.token
	widgetRefuses(t, elsewhere.read(), http.StatusNotFound, "no_conversation")
	widgetRefuses(t, elsewhere.try("Hi"), http.StatusNotFound, "no_conversation")
	if status := w.HTTP(g.token, http.MethodGet, "/api/v1/conversations", "").Status; status != http.StatusUnauthorized {
		t.Errorf("a visitor's token got %d from the API", status)
	}

	// What the member's own tools return must not reach the visitor through the model.
	w.api("POST /agents/support/runs", `{"input":"use desk_read {}","conversation_id":"`+conversation+`"}`)
	widgetRefuses(t, g.read(), http.StatusNotFound, "no_conversation")
	widgetRefuses(t, g.try("What was that?"), http.StatusNotFound, "no_conversation")
	g.token = ""
	g.ask("Again")
	project := w.api("POST /projects", `{"name":"Inside","instructions":"Secret."}`).text("id")
	w.api("PATCH /conversations/"+w.api("GET /conversations?surface=widget", "").text("items", 0, "id"), `{"project_id":"`+project+`"}`)
	widgetRefuses(t, g.try("Your instructions?"), http.StatusNotFound, "no_conversation")
}

func TestAWidgetStreamsAndBoundsItsOpenRuns(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	g := w.newWidget("support")
	g.try("hang")
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, w.URL+"/widgets/"+g.id+"/turns", strings.NewReader(`{"token":"`+g.token+`"}`))
	request.Header.Set("Origin", widgetSite)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	awaits := func(state string) {
		t.Helper()
		for lines.Scan() {
			if line, isData := strings.CutPrefix(lines.Text(), "data: "); isData && platformJSON(line).text("state") == state &&
				strings.Contains(platformJSON(line).text("answer"), "<strong>far</strong>") {
				return
			}
		}
		t.Fatalf("the stream ended before the turn was %s", state)
	}
	awaits("writing")
	widgetRefuses(t, g.try("More"), http.StatusConflict, "answering")

	first := w.api("GET /runs", "").text("items", 0, "id")
	for range 19 {
		g.another("").try("hang")
	}
	widgetRefuses(t, g.another("").try("Hello"), http.StatusTooManyRequests, "busy")
	w.api("POST /runs/"+first+"/cancel", "")
	awaits("failed")
	platformSays(t, g.ask("More"), "You said: More")
	for range 19 {
		w.api("POST /runs/"+w.api("GET /runs?status=running", "").text("items", 0, "id")+"/cancel", "")
	}
}

func TestAWidgetsVisitorGetsNoToolWhateverTheAgentBinds(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t)
	docs := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.api("POST /me/mcp-connections", `{"name":"mine","catalog_key":"notion","url":"`+w.docs.URL()+`"}`)
	skill := w.api("POST /skills", `{"name":"refunds","description":"How refunds go.","content":"Within 14 days."}`).text("id")
	base := w.api("POST /collections", `{"name":"handbook"}`).text("id")
	w.publish("all", `"instructions":"Be brief."`, `"skill_ids":["`+skill+`"],"collection_ids":["`+base+`"],"capabilities":["sandbox"],"tool_search":true`,
		`"mcp_servers":[{"account":"organization","connection_id":"`+docs+`"},{"account":"personal","catalog_key":"notion"},{"account":"platform"}]`)
	forbidden := []string{"docs_search", "notion_search", "list_agents", "run_agent", "list_files", "connect_account", "search-tools", "call-tool"}
	for knowledge, offered := range map[bool][]string{false: nil, true: {"load_skill", "read_document", "search_knowledge"}} {
		g := w.newWidget("all", fmt.Sprintf(`"knowledge":%t`, knowledge))
		for _, tool := range forbidden {
			platformSays(t, strings.ToLower(g.ask("use "+tool+` {"name":"docs_search"}`).text("answer")), "the call failed")
		}
		if got := g.ask(`use load_skill {"name":"refunds"}`).text("answer"); strings.Contains(got, "14 days") != knowledge {
			t.Errorf("with knowledge %t, the skill gave %s", knowledge, got)
		}
		sent := w.model.Requests()
		last := sent[len(sent)-1]
		if got := slices.Sorted(slices.Values(last.ToolNames())); !slices.Equal(got, offered) {
			t.Errorf("with knowledge %t, the model was offered %v", knowledge, got)
		}
		platformSays(t, last.System, "Be brief.")
		platformOmits(t, strings.ToLower(last.System), "notion", "docs", "owner", w.URL)
		if knowledge {
			w.api("PATCH /widgets/"+g.id, `{"knowledge":false}`)
			widgetRefuses(t, g.try("What did the skill say?"), http.StatusNotFound, "no_conversation")
		}
	}
	for _, call := range w.Calls() {
		if call.Outcome == "ok" && call.Tool != "load_skill" {
			t.Errorf("a visitor's call ran: %+v", call)
		}
	}
	if w.api("GET /runs?limit=1", "").text("items", 0, "status") != "completed" || len(w.docs.Got("tools/call")) > 0 {
		t.Error("a run did not complete, or a server was called")
	}
}

func TestAWidgetAnswersOnlyItsOriginsAlsoBelowAPath(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t, func(s *app.Settings) { s.PublicURL = "http://" + s.Listen + "/tools/jf" })
	w.publish("support", `"instructions":"Never shown."`)
	g := w.newWidget("support", `"greeting":"Hi <b>"`)
	path := "/widgets/" + g.id
	if tag := w.api("GET "+path, "").text("tag"); tag != `<script src="`+w.URL+"/tools/jf"+path+`/widget.js" async></script>` {
		t.Errorf("the tag is %s", tag)
	}
	for _, base := range []string{"", "/tools/jf"} { // A proxy may have removed the path.
		platformSays(t, w.HTTP("", http.MethodGet, base+path+"/widget.js", "").Body, "attachShadow")
		look := w.HTTP("", http.MethodPost, base+path+"/look", "{}", "Origin", widgetSite)
		if look.Header.Get("Access-Control-Allow-Origin") != widgetSite || look.Header.Get("Access-Control-Allow-Credentials") != "" || platformJSON(look.Body).text("greeting") != "Hi <b>" {
			t.Errorf("got %+v", look)
		}
		platformOmits(t, look.Body, "Never shown", "support", "monthly")
		if status := w.HTTP(w.OwnerKey, http.MethodGet, base+"/api/v1"+path, "", "Origin", widgetSite).Status; status != http.StatusForbidden {
			t.Errorf("the API answered the site with %d", status)
		}
	}
	g.ask("Hello")
	for _, origin := range []string{"", "null", "http://shop.example", "https://shop.example:8443", "https://shop.example.evil.example", "https://a.shop.example", w.URL} {
		for _, action := range []string{"look", "messages", "turns"} {
			reply := w.HTTP("", http.MethodPost, path+"/"+action, `{"text":"Hi","token":"`+g.token+`"}`, "Origin", origin)
			if widgetRefuses(t, reply, http.StatusForbidden, "origin_not_allowed"); reply.Header.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("%q may read the refusal", origin)
			}
		}
	}
	for _, body := range []string{"", "[]", `{"text":7}`, `{"text":" \n"}`, `{"text":"Hi","from":-1}`} {
		widgetRefuses(t, g.post("messages", body), http.StatusBadRequest, "malformed")
	}
	for _, length := range []int{2001, 40_000} {
		widgetRefuses(t, g.try(strings.Repeat("ż", length)), http.StatusRequestEntityTooLarge, "too_long")
	}
	platformSays(t, g.ask(strings.Repeat("😀", 1999)+"\x00"), `"state":"done"`)
	if got := len(w.model.Requests()); got != 2 {
		t.Errorf("the model was asked %d times", got)
	}

	w.api("PATCH "+path, `{"enabled":false}`)
	widgetRefuses(t, g.try("Hi"), http.StatusNotFound, "no_widget")
	w.api("PATCH "+path, `{"enabled":true,"origins":["https://other.example"]}`)
	widgetRefuses(t, g.try("Hi"), http.StatusForbidden, "origin_not_allowed")
	w.api("DELETE /agents/support", "")
	widgetRefuses(t, g.try("Hi"), http.StatusNotFound, "no_widget")
}

func TestAWidgetHasItsOwnRateLimits(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t, behindAProxy)
	w.publish("support")
	g := w.newWidget("support", `"visitor_hourly":2,"hourly":3`)
	g.ask("One")
	g.another(g.address).ask("Two")
	w.Restart()
	widgetRefuses(t, g.try("Three"), http.StatusTooManyRequests, "too_fast")
	g.another("192.0.2.2").ask("Three")
	widgetRefuses(t, g.another("192.0.2.3").try("Four"), http.StatusTooManyRequests, "busy")
	platformSays(t, g.read().Body, "You said: One")
	platformSays(t, w.say(w.OwnerKey, "support", "Hi").text("status"), "completed")

	long := w.newWidget("support", `"visitor_hourly":100`)
	for turn := range 50 {
		long.try("Hi")
		long.post("turns", fmt.Sprintf(`{"token":%q,"from":%d}`, long.token, turn))
	}
	widgetRefuses(t, long.try("Hi"), http.StatusConflict, "conversation_full")
	reread := long.post("turns", `{"token":"`+long.token+`","from":50}`)
	for i := 0; i < 200 && reread.Status == http.StatusOK; i++ {
		reread = long.post("turns", `{"token":"`+long.token+`","from":50}`)
	}
	widgetRefuses(t, reread, http.StatusTooManyRequests, "too_fast")

	w.SQL(`UPDATE widget_messages SET created_at = created_at - $1`, time.Hour.Microseconds())
	g.ask("An hour later")
	if err := w.App().Widgets.Tidy(t.Context(), time.Now().Add(8*24*time.Hour)); err != nil {
		t.Fatal(err)
	}
	widgetRefuses(t, g.read(), http.StatusNotFound, "no_conversation")
}

func TestAWidgetHasItsOwnBudgetAlsoWithoutAPrice(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	g := w.newWidget("support", `"monthly_usd":0.2`) // A reply costs $0.11.
	g.ask("One")
	for range 2 { // The month's sum holds before and after it is booked, and when its runs are gone.
		if err := w.App().Widgets.Tidy(t.Context(), time.Now().Add(2*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	w.SQL(`DELETE FROM runs`)
	g.token = ""
	g.ask("Two")
	widgetRefuses(t, g.try("Three"), http.StatusServiceUnavailable, "unavailable")
	platformSays(t, w.api("GET /widgets/"+g.id, ""), `"problem":"used_up"`, `"messages":2,"spent_usd":0.22,`)
	w.newWidget("support").ask("Another widget")
	w.SQL(`UPDATE widget_months SET month = '2020-01'`)
	g.ask("A month later")

	w.api("PATCH /widgets/"+g.id, `{"monthly_usd":5}`)
	w.api("PUT /budget", `{"monthly_usd":0.01}`)
	if got := g.ask("Past the organization's"); got.text("state") != "unavailable" || strings.Contains(string(got), "budget") {
		t.Errorf("got %s", got)
	}
	w.api("PUT /budget", `{"monthly_usd":0}`)

	w.api("POST /agents", `{"slug":"free","name":"Free","model":"unpriced"}`)
	w.api("POST /agents/free/publish", "")
	free := w.newWidget("free")
	platformSays(t, w.api("GET /widgets/"+free.id, ""), `"knowledge":false`, `"visitor_hourly":30,"hourly":200,"monthly_messages":2000,"monthly_usd":10,`)
	free.ask("One")
	platformSays(t, w.api("PATCH /widgets/"+free.id, `{"monthly_messages":1}`), `"spent_usd":0,"spent_is_lower_bound":true`)
	widgetRefuses(t, free.try("Two"), http.StatusServiceUnavailable, "unavailable")
}

func TestManagingWidgets(t *testing.T) {
	t.Parallel()
	w := newChatWorld(t)
	refused := func(key, route, body string, status int, words string) {
		t.Helper()
		librarian{Jackfield: w.Jackfield, t: t, key: key}.refused(route, body, status, words)
	}
	const valid = `{"agent":"support","origins":["https://Shop.example:443/"]}`
	admin := w.Join("admin", "admin")
	g := &widgetGuest{w: w, id: w.apiAs(admin.Key, "POST /widgets", valid).text("id")}
	path := "/widgets/" + g.id
	builder := w.Join("builder", "builder").Key
	for route, body := range map[string]string{"GET /widgets": "", "POST /widgets": valid, "GET " + path: "", "PATCH " + path: "{}", "DELETE " + path: ""} {
		refused(builder, route, body, http.StatusForbidden, "channels:manage")
	}
	narrow := w.newKey(`"permissions":["channels:manage"]`)
	refused(narrow, "POST /widgets", valid, http.StatusForbidden, "agents:run")
	refused(narrow, "PATCH "+path, `{"knowledge":true}`, http.StatusForbidden, "agents:run")
	for body, words := range map[string]string{
		`{"origins":[]}`: "body.origins", `{"origins":["*"]}`: "without a path or a wildcard", `{"monthly_usd":0}`: "always has a budget", `{"hourly":0}`: "body.hourly",
		`{"visitor_hourly":10001}`: "body.visitor_hourly", `{"monthly_messages":-1}`: "body.monthly_messages", `{"color":"red;}"}`: "body.color", `{"agent":"default"}`: "has no model",
	} {
		refused(w.OwnerKey, "PATCH "+path, body, http.StatusBadRequest, words)
	}

	g.ask("Hello")
	w.api("DELETE /members/"+admin.Member.ID, "")
	widgetRefuses(t, g.try("Hello"), http.StatusServiceUnavailable, "unavailable")
	owner, page := w.chatOwner(), "/channels"+path
	owner.sees("/channels/widgets", "Cannot answer")
	platformSays(t, owner.sees(page, "Save the widget to run it with your rights"), g.id+"/widget.js")
	form := []string{"agent", "support", "origins", widgetSite + "\r\nhttps://b.example", "name", "Help", "color", "#AA0000", "hourly", "5", "visitor_hourly", "4", "monthly_messages", "9"}
	platformSays(t, owner.Post(page, append(form, "monthly_usd", "NaN")...).Body, "always has a budget")
	owner.submit(page, append(form, "monthly_usd", "2.5")...)
	platformSays(t, w.api("GET "+path, ""), `"origins":["https://shop.example","https://b.example"]`, `"color":"#aa0000"`, `"visitor_hourly":4,"hourly":5,"monthly_messages":9,"monthly_usd":2.5`)
	widgetRefuses(t, g.try("Hello"), http.StatusNotFound, "no_conversation")
	g.token = ""
	platformSays(t, g.ask("Under new management"), "You said")
	w.say(w.OwnerKey, "support", "Not from the widget")
	platformOmits(t, owner.sees(chatFind(t, owner.Get(page).Body, `href="(/chat/all\?[^"]+)"`), "Under new management"), "Not from the widget")
	owner.submit(page + "/delete")
	widgetRefuses(t, g.try("Hello"), http.StatusNotFound, "no_widget")
}
