package replicas

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestEveryKindOfHostIsServedWhicheverReplicaIsHit(t *testing.T) {
	f := startSDKFleet(t)
	for _, kind := range sdkKinds {
		t.Run(kind, func(t *testing.T) {
			h := connectSDKHost(t, kind, f.ServerURL("up"), f.OwnerKey)
			for i := range 3 {
				tag := fmt.Sprint(kind, i)
				if got := h.call(t.Context(), "ask", tag); got != "accept "+tag || f.server.of("ran "+tag) != 1 {
					t.Errorf("a call with a question gave %q, and ran %d times", got, f.server.of("ran "+tag))
				}

				tag += " hanging"
				ctx, cancel := context.WithCancel(t.Context())
				go h.call(ctx, "hang", tag)
				f.server.await(t, "ran "+tag, 1)
				cancel()
				f.server.await(t, "cancelled "+tag, 1)
			}

			if err := h.Subscribe(t.Context(), &mcp.SubscribeParams{URI: sdkPage}); err != nil {
				t.Fatal(err)
			}
			h.awaitUpdate(t, f.server)

			before, added := h.of("tools changed"), fmt.Sprint("added_", len(kind))
			f.server.tool(added, func(context.Context, *mcp.ServerSession, string) string { return "new" })
			h.await(t, "tools changed", before+1)
			for range 3 {
				if got := h.call(t.Context(), added, ""); got != "new" {
					t.Errorf("the announced tool: %s", got)
				}
			}
		})
	}
}

func TestAServerSeesAMembersCallsInOneSession(t *testing.T) {
	f := startSDKFleet(t)
	older, stateless := testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.Old), testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.New)
	calls := 0
	countEverywhere := func() {
		t.Helper()
		for _, j := range f.Each {
			older.URL, stateless.URL = j.ServerURL("up"), j.ServerURL("up")
			for _, got := range []string{
				older.Call("count", "{}").Text(), stateless.Call("count", "{}").Text(),
				testkit.Field[string](testkit.API[json.RawMessage](j, http.MethodPost, "/agents/default/tools/up_count/call", "{}"), "content", 0, "text"),
			} {
				if calls++; got != fmt.Sprint(calls) {
					t.Fatalf("call %d was the session's %s", calls, got)
				}
			}
		}
	}
	countEverywhere()

	// Each newcomer has one chance in three to be the member's home.
	_, others := f.seated()
	for i := range 4 {
		others[i%2].Restart()
		countEverywhere()
	}
	if got := testkit.Connect(t, f.ServerURL("up"), f.NewMember("Grace"), testkit.New).Call("count", "{}").Text(); got != "1" {
		t.Errorf("another member's first call was the session's %s", got)
	}
	testkit.Eventually(t, "one record of each call", func() bool { return len(f.Calls()) == calls+1 })
}

func TestAParkedCallIsContinuedOnce(t *testing.T) {
	f := startSDKFleet(t)
	h := testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.New, `{"elicitation":{}}`)
	state := testkit.Field[string](h.Call("ask", `{"tag":"parked"}`).Result, "requestState")
	answer := func(state string) string {
		return h.Call("ask", `{"tag":"parked"}`, `"inputResponses":{"q1":{"action":"decline"}}`, `"requestState":`+testkit.JSON(state)).Text()
	}
	_, others := f.seated()
	_, sealed, _ := strings.Cut(state, ".")
	for _, altered := range []string{sealed, others[0].App().Node().ID + "." + sealed, "nobody." + sealed} {
		if got := answer(altered); !strings.Contains(got, "not one that was given") {
			t.Errorf("a state that names another replica: %s", got)
		}
	}
	if got := answer(state); got != "decline parked" {
		t.Errorf("continued: %s", got)
	}
	for range f.Each {
		if got := answer(state); !strings.Contains(got, "already continued") || f.server.of("ran parked") != 1 {
			t.Errorf("continued again: %s", got)
		}
	}
}

func TestAStatelessServerIsCalledFromWhereTheRequestLands(t *testing.T) {
	t.Parallel()
	server := (&testkit.Server{Revision: testkit.New, Handle: func(r *testkit.Request) bool {
		return r.Calls("write") && testkit.Field[string](r.Params, "requestState") == "" && r.Reply(`{"resultType":"input_required","requestState":"again"}`)
	}}).Start(t)
	f := testkit.Replicas(t, 3, testkit.Servers{"up": server.Entry()})
	h := f.Host(testkit.New)
	for _, j := range f.Each {
		h.URL = j.AgentURL()
		if got := h.Call("up_read", `{"a":1}`).Text(); got != `{"a":1}` || len(h.Tools()) != 2 {
			t.Errorf("got %s", got)
		}
		if metrics := j.HTTP(f.OwnerKey, http.MethodGet, "/metrics", "").Body; !strings.Contains(metrics, `jackfield_calls_total{connection="up",outcome="ok"} 1`+"\n") {
			t.Error("a replica did not serve the one call that it got")
		}
	}
	if seated, err := db.Any(t.Context(), dbtest.Open(t, f.Settings.Database()).Read, `SELECT 1 FROM seats`); seated || err != nil {
		t.Errorf("a seat was taken: %v", err)
	}

	// A call's second round is no second call, at any replica, but only once.
	testkit.API[any](f.Jackfield, http.MethodPost, "/limits", `{"calls": 1, "period": "day", "tool": "write"}`)
	h.URL = f.Each[0].AgentURL()
	state := `"requestState":` + string(testkit.Field[json.RawMessage](h.Call("up_write", "{}").Result, "requestState"))
	h.URL = f.Each[1].AgentURL()
	if second := h.Call("up_write", "{}", state); second.Text() != "{}" {
		t.Errorf("the second round: %s", second.Text())
	}
	h.URL = f.Each[0].AgentURL()
	if replayed := h.Call("up_write", "{}", state); !strings.Contains(replayed.Text(), "limit") {
		t.Errorf("the second round again: %s", replayed.Text())
	}
}

func TestTheRestOfAResultIsReadAnywhereAndOutlivesItsReplica(t *testing.T) {
	t.Parallel()
	f := testkit.Replicas(t, 3, testkit.Servers{"up": (&testkit.Server{Revision: testkit.New}).Start(t).Entry()})
	const agent = "/agents/capped"
	id := testkit.Field[string](testkit.API[json.RawMessage](f.Jackfield, http.MethodGet, "/mcp-connections", ""), "items", 0, "id")
	testkit.API[any](f.Jackfield, http.MethodPost, "/agents",
		`{"slug": "capped", "name": "Capped", "result_cap": 1000, "mcp_servers": [{"account": "organization", "connection_id": "`+id+`"}]}`)
	testkit.API[any](f.Jackfield, http.MethodPost, agent+"/publish", "")
	testkit.API[any](f.Jackfield, http.MethodPut, agent+"/sharing", `{"visibility": "everyone"}`)
	h, whole := testkit.Connect(t, f.Each[0].URL+agent+"/mcp", f.OwnerKey, testkit.New), `{"text":"`+strings.Repeat("żółć ", 600)+`"}`
	stranger := testkit.Connect(t, f.Each[1].URL+agent+"/mcp", f.NewMember("Grace"), testkit.New)

	response, read := h.Call("up_read", whole), ""
	for pages := 0; ; pages++ {
		read += response.Text()
		next := regexp.MustCompile(`\{"id".*\}`).FindString(testkit.Field[string](response.Result, "content", 1, "text"))
		if next == "" {
			break
		}
		if got := stranger.Call("read-result", next).Text(); !strings.Contains(got, "no result of yours") {
			t.Fatalf("another member read: %s", got)
		}
		if pages == 2 {
			f.Each[0].Stop()
		}
		h.URL = f.Each[1+pages%2].URL + agent + "/mcp"
		response = h.Call("read-result", next)
	}
	if read != whole || f.Each[0].App() != nil {
		t.Errorf("read %d bytes of %d, ending in %s", len(read), len(whole), response.Result)
	}
}
