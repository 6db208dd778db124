package teams

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

const opensPages = `{"elicitation":{"url":{}}}`

func waiting(d time.Duration) func(*app.Settings) {
	return func(s *app.Settings) { s.ApprovalWait = d }
}

// gated is a team with the agent "helper", whose connection "pay" asks before changes, and a host's key for it.
type gated struct {
	team
	connection string
	caller     user
}

func newGated(t *testing.T, up *kit.Server, adjust ...func(*app.Settings)) gated {
	t.Helper()
	g := gated{team: newTeamOn(t, up, nil, append([]func(*app.Settings){waiting(time.Millisecond)}, adjust...)...)}
	g.connection = g.owner.connect("pay", g.up, object{"approval": "writes"})
	g.owner.publish("helper", shared(g.connection))
	g.caller = g.owner.newKey(object{"agent": "helper"})
	return g
}

func (g gated) host(revision string, capabilities ...string) *kit.Host {
	return kit.Connect(g.owner.t, g.URL+"/agents/helper/mcp", g.caller.key, revision, capabilities...)
}

func (g gated) runs() int { return len(g.up.Got("tools/call")) }

// pending waits for the one call that the user can see waiting.
func (u user) pending() (id string) {
	u.t.Helper()
	kit.Eventually(u.t, "one pending approval", func() bool {
		ids := u.ok("GET /approvals?status=pending", nil).each("id")
		id = strings.Join(ids, "")
		return len(ids) == 1
	})
	return id
}

func (u user) status(id string) string { return u.ok("GET /approvals/"+id, nil).text("status") }

func later(call func() kit.Response) <-chan kit.Response {
	response := make(chan kit.Response, 1)
	go func() { response <- call() }()
	return response
}

// fate says what became of a call.
func fate(r kit.Response) string {
	switch {
	case r.Error == nil && !r.IsError():
		return "ran"
	case strings.Contains(r.Text(), "/approvals/apr_"):
		return "held"
	}
	return refused
}

func TestTheStricterLevelWins(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing())
	for _, c := range [][3]string{
		{"", "", "ran ran"}, {"none", "writes", "ran held"}, {"writes", "none", "ran held"}, {"writes", "all", "held held"}, {"all", "", "held held"},
	} {
		g.owner.ok("PATCH /mcp-connections/"+g.connection, object{"approval": c[0]})
		g.owner.rebindHelper(shared(g.connection, object{"approval": c[1]}))
		host := g.host(kit.Old)
		equal(t, c[0]+" and "+c[1], fate(host.Call("pay_read", `{}`))+" "+fate(host.Call("pay_write", `{}`)), c[2])
	}
	g.owner.try("PATCH /mcp-connections/"+g.connection, object{"approval": "always"}).is(400, "body.approval")
}

func TestEveryEntranceIsHeld(t *testing.T) {
	t.Parallel()
	up := echoing()
	tm := newTeamOn(t, echoing(), kit.Servers{"pay": {"url": up.Start(t).URL(), "approval": "all"}}, waiting(time.Millisecond))
	id := tm.owner.ok("GET /mcp-connections", nil).text("items", 0, "id")
	for _, text := range []string{
		tm.Host(kit.Old).Call("pay_read", `{}`).Text(), tm.Host(kit.New).Call("pay_read", `{}`).Text(), tm.owner.serverHost("pay").Call("read", `{}`).Text(),
		tm.owner.ok("POST /agents/default/tools/pay_read/call", `{}`).Body, tm.owner.ok("POST /mcp-connections/"+id+"/tools/read/call", `{}`).Body,
	} {
		contains(t, text, tm.URL+"/approvals/apr_")
	}
	equal(t, "calls that reached the server", len(up.Got("tools/call")), 0)
	are(t, "the log", tm.owner.ok("GET /calls", nil).each("outcome"), "held", "held", "held", "held", "held")
}

func TestWhatWasApprovedRunsOnceAfterARestart(t *testing.T) {
	t.Parallel()
	const approved, reordered = `{"to":"ann","id":9007199254740995}`, `{ "id": 9007199254740995, "to": "ann" }`
	g := newGated(t, echoing())
	g.host(kit.Old).Call("pay_write", approved)
	g.host(kit.New).Call("pay_write", reordered)
	id := g.owner.pending()
	equal(t, "the card's arguments", g.owner.ok("GET /approvals/"+id, nil).json("arguments"), approved)
	g.Restart()
	g.owner.ok("POST /approvals/"+id+"/approve", nil)
	g.owner.try("POST /approvals/"+id+"/approve", nil).is(409)

	host := g.host(kit.New)
	equal(t, "a number that a float would confuse", fate(host.Call("pay_write", `{"to":"ann","id":9007199254740996}`)), "held")
	equal(t, "another key", fate(g.owner.host("helper", kit.New).Call("pay_write", approved)), "held")
	var all sync.WaitGroup
	for range 10 {
		all.Go(func() { host.Call("pay_write", reordered) })
	}
	all.Wait()
	equal(t, "executions", g.runs(), 1)
	contains(t, g.up.Got("tools/call")[0].Body, approved)
	equal(t, "status", g.owner.status(id), "done")
	contains(t, strings.Join(g.owner.ok("GET /audit-events", nil).each("action"), " "), "approval.request", "approval.approve", "approval.use")
}

func TestAWaitingCallHearsOfItsDecision(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing(), waiting(time.Minute))
	host := g.host(kit.Old)
	call := func() kit.Response { return host.Call("pay_write", `{}`, `"_meta":{"progressToken":"p"}`) }

	response := later(call)
	g.owner.ok("POST /approvals/"+g.owner.pending()+"/deny", object{"reason": "Use the other account."})
	contains(t, (<-response).Text(), "denied", "Use the other account.")

	response = later(call)
	id := g.owner.pending()
	kit.Eventually(t, "progress", func() bool { return strings.Contains(kit.JSON(host.Heard("notifications/progress")), id) })
	repeated := later(call)
	contains(t, (<-response).Text(), "it was repeated")
	g.owner.ok("POST /approvals/"+id+"/approve", nil)
	equal(t, "the repetition", fate(<-repeated), "ran")
	equal(t, "executions", g.runs(), 1)

	// Rights are checked again after the wait.
	response = later(call)
	id = g.owner.pending()
	g.owner.rebindHelper(shared(g.connection, object{"allowed_tools": []string{"read"}}))
	g.owner.ok("POST /approvals/"+id+"/approve", nil)
	equal(t, "a tool that was taken away", fate(<-response), refused)
	equal(t, "executions", g.runs(), 1)
}

func TestAnApprovalServesOnlyTheAccountThatItShowed(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing(), waiting(time.Minute))
	work := g.owner.account(g.up, "w", object{"label": "Work", "approval": "all"})
	home := g.owner.account(g.other, "h", object{"label": "Home"})
	g.owner.rebindHelper(personal(service))
	host := g.owner.newKey(object{"agent": "helper", "act_as_me": true}).host("helper", kit.Old)
	call := func() kit.Response { return host.Call("github_write", `{}`) }

	response := later(call)
	id := g.owner.pending()
	g.owner.ok("PATCH /mcp-connections/"+home, object{"is_main": true})
	g.owner.ok("POST /approvals/"+id+"/approve", nil)
	contains(t, (<-response).Text(), "approved for another account")

	g.owner.ok("PATCH /mcp-connections/"+work, object{"is_main": true, "label": "Club", "auth_token": "c"})
	response = later(call)
	g.owner.ok("POST /approvals/"+g.owner.pending()+"/deny", object{})
	contains(t, (<-response).Text(), "denied")
	equal(t, "executions", g.runs()+len(g.other.Got("tools/call")), 0)
}

func TestACallWhoseHostHasLeftWaitsForItsRepetition(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing(), waiting(time.Minute))
	host := g.host(kit.Old)
	ctx, hangUp := context.WithCancel(t.Context())
	go host.DoContext(ctx, "tools/call", `"name":"pay_write","arguments":{}`)
	id := g.owner.pending()
	hangUp()
	kit.Eventually(t, "the end of the wait", func() bool { return len(g.Calls()) == 1 })
	g.owner.ok("POST /approvals/"+id+"/approve", nil)

	g.up.Stop()
	contains(t, host.Call("pay_write", `{}`).Text(), "did not run")
	equal(t, "after a call that reached nobody", g.owner.status(id), "approved")
	g.up.Start(t)
	kit.Eventually(t, "the call", func() bool { return fate(host.Call("pay_write", `{}`)) == "ran" })
	equal(t, "executions", g.runs(), 1)
}

func TestHostsThatOpenPagesAreGivenTheLink(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing(), waiting(time.Minute))
	old := g.host(kit.Old, opensPages)
	old.Answer = func(m kit.Message) string {
		g.owner.ok("POST "+strings.TrimPrefix(kit.Field[string](m.Params, "url"), g.URL)+"/approve", nil)
		return `{"action":"accept"}`
	}
	equal(t, "in a session", fate(old.Call("pay_write", `{}`)), "ran")
	old.Answer = func(kit.Message) string { return `{"action":"decline"}` }
	equal(t, "declined", fate(old.Call("pay_write", `{}`)), "held")

	host := g.host(kit.New, opensPages)
	id := g.owner.pending()
	equal(t, "the page", kit.Field[string](host.Call("pay_write", `{}`).Result, "inputRequests", "jackfield-approval", "params", "url"), g.URL+"/approvals/"+id)
	response := later(func() kit.Response {
		return host.Call("pay_write", `{}`, `"inputResponses":{"jackfield-approval":{"action":"accept"}}`)
	})
	g.owner.ok("POST /approvals/"+id+"/approve", nil)
	equal(t, "stateless", fate(<-response), "ran")
	equal(t, "executions", g.runs(), 2)
	lacks(t, g.up.Got("tools/call")[1].Body, "jackfield-approval")
}

func TestALaterRoundOfAnApprovedCallCannotBeReplayed(t *testing.T) {
	t.Parallel()
	up := &kit.Server{Revision: kit.New, Handle: func(r *kit.Request) bool {
		return r.Calls("write") && !strings.Contains(r.Body, "requestState") && r.Reply(`{"resultType":"input_required","requestState":"s"}`)
	}}
	g := newGated(t, up)
	host := g.host(kit.New)
	host.Call("pay_write", `{}`)
	g.owner.ok("POST /approvals/"+g.owner.pending()+"/approve", nil)
	state := `"requestState":` + kit.JSON(kit.Field[string](host.Call("pay_write", `{}`).Result, "requestState"))
	equal(t, "the second round", fate(host.Call("pay_write", `{}`, state)), "ran")
	equal(t, "the second round again", fate(host.Call("pay_write", `{}`, state)), "held")
	equal(t, "requests", g.runs(), 2)
}

func TestApprovalsExpire(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing())
	host := g.host(kit.Old)
	for _, decided := range []bool{false, true} {
		host.Call("pay_write", `{}`)
		id := g.owner.pending()
		if decided {
			g.owner.ok("POST /approvals/"+id+"/approve", nil)
		}
		g.SQL(`UPDATE approvals SET expires_at = 1`)
		equal(t, "status", g.owner.status(id), "expired")
		g.owner.try("POST /approvals/"+id+"/approve", nil).is(409)
	}
	equal(t, "the call", fate(host.Call("pay_write", `{}`)), "held")
	equal(t, "expired ones", len(g.owner.ok("GET /approvals?status=expired", nil).each("id")), 2)
}

func TestWhoMayApprove(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing())
	ann, bob, operator := g.owner.add("ann", "member"), g.owner.add("bob", "member"), g.owner.add("olga", "operator")
	approve := func(u user, id string) answer { return u.try("POST /approvals/"+id+"/approve", nil) }
	decides := object{"permissions": []string{"approvals:decide", "agents:run", "api_keys:create"}}

	host := ann.newKey(decides)
	host.host("helper", kit.Old).Call("pay_write", `{}`)
	id := ann.pending()
	approve(host, id).is(403)
	approve(host.newKey(decides).newKey(decides), id).is(403)
	approve(ann.newKey(), id).is(403)
	approve(bob, id).is(404)
	approve(ann, id).is(200)

	group := g.owner.ok("POST /groups", object{"name": "finance"}).id()
	g.owner.ok("PUT /groups/"+group+"/members/"+ann.id, nil)
	g.owner.ok("PUT /groups/"+group+"/members/"+bob.id, nil)
	g.owner.ok("PUT /mcp-connections/"+g.connection+"/rules", object{"rules": []object{{"tool": "write", "action": "ask", "approvers": "finance", "not_caller": true}}})
	equal(t, "an approval from before the rule", fate(host.host("helper", kit.Old).Call("pay_write", `{}`)), "held")
	id = bob.pending()
	approve(ann, id).is(403)
	approve(operator, id).is(403)
	approve(bob, id).is(200)

	ann.account(g.other, "v", object{"label": "Work"})
	g.owner.rebindHelper(personal(service, object{"approval": "all"}))
	ann.newKey(object{"agent": "helper", "act_as_me": true}).host("helper", kit.Old).Call("github_read", `{"q":"private"}`)
	id = ann.pending()
	equal(t, "the acting account", ann.ok("GET /approvals/"+id, nil).text("account"), "Work (github)")
	for _, other := range []user{g.owner, operator, ann.newKey(decides)} {
		approve(other, id).is(404)
		lacks(t, other.ok("GET /approvals", nil).Body, id, "private")
	}
	approve(ann, id).is(200)
}

func TestRules(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing())
	path := "/mcp-connections/" + g.connection
	g.owner.ok("PUT "+path+"/rules", object{"rules": []object{
		{"tool": "*", "action": "deny", "when": `has(arguments.to) && arguments.to == "eve"`, "dry_run": true},
		{"tool": "write", "action": "deny", "when": `arguments.amount == 9007199254740993`},
		{"tool": "write", "action": "allow", "when": `arguments.amount <= 100 || "finance" in groups`},
	}})
	host := g.host(kit.Old)
	for arguments, want := range map[string]string{
		`{"amount":100}`: "ran", `{"amount":99.5,"to":"eve"}`: "ran", `{"amount":100.5}`: "held", `{"amount":9007199254740992}`: "held",
		`{"amount":9007199254740993}`: refused, `{}`: refused, `{"amount":"5"}`: refused, `{"amount":1,"Amount":500}`: refused,
	} {
		equal(t, arguments, fate(host.Call("pay_write", arguments)), want)
	}
	trials := g.owner.ok("GET "+path+"/dry-runs", nil)
	equal(t, "the dry run", trials.text("items", 0, "would")+trials.json("items", 0, "calls"), "deny2") // one matched, and one failed

	g.owner.ok("PUT /groups/"+g.owner.ok("POST /groups", object{"name": "finance"}).id()+"/members/"+g.owner.id, nil)
	equal(t, "once in the group", fate(host.Call("pay_write", `{"amount":500}`)), "ran")
	g.owner.rebindHelper(shared(g.connection, object{"rules": []object{{"tool": "write", "action": "deny", "when": `caller.role == "owner"`}}}))
	equal(t, "the binding's denial over the connection's leave", fate(host.Call("pay_write", `{"amount":1}`)), refused)
	g.owner.ok("PUT "+path+"/rules", object{"rules": []object{}})
	g.owner.rebindHelper(shared(g.connection, object{"rules": []object{{"tool": "*", "action": "allow"}}}))
	equal(t, "a binding cannot loosen its connection", fate(host.Call("pay_write", `{"amount":1}`)), "held")

	g.owner.try("PUT "+path+"/rules", object{"rules": []object{
		{"tool": "delete_*", "action": "deny"}, {"tool": "a", "action": "ask", "when": "caller.mail == 'x'"},
		{"tool": "a", "action": "ask", "when": "1 + 1"}, {"tool": "a", "action": "ask", "approvers": "nobody"},
	}}).is(400, "body.rules[0].tool", "body.rules[1].when", "body.rules[2].when", "body.rules[3].approvers")
}

func TestAnApprovedCallIsOneOpenCall(t *testing.T) {
	t.Parallel()
	g := newGated(t, echoing(), waiting(time.Minute), func(s *app.Settings) { s.MaxOpenCalls = 1 })
	host := g.host(kit.Old)
	for range 2 {
		response := later(func() kit.Response { return host.Call("pay_write", `{}`) })
		g.owner.ok("POST /approvals/"+g.owner.pending()+"/approve", nil)
		if r := <-response; r.IsError() {
			t.Fatal(r.Text())
		}
	}
}
