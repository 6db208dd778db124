package replicas

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

func sessionStatus(j *testkit.Jackfield, key, method, session string) int {
	return j.HTTP(key, method, "/servers/up/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping"}`, "Mcp-Session-Id", session).Status
}

func TestASessionOutlivesItsReplicaUnlessItHasEnded(t *testing.T) {
	for name, lose := range map[string]func(*testkit.Jackfield){
		"stopped": (*testkit.Jackfield).Stop,
		"cut off": func(j *testkit.Jackfield) { _ = j.App().Node().Close() },
	} {
		t.Run(name, func(t *testing.T) {
			f := startSDKFleet(t)
			//nolint:staticcheck // Older servers still log.
			f.server.tool("log", func(ctx context.Context, session *mcp.ServerSession, _ string) string {
				for _, level := range []mcp.LoggingLevel{"info", "error"} {
					_ = session.Log(ctx, &mcp.LoggingMessageParams{Level: level, Data: level})
				}
				return ""
			})
			h, ended := testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.Old, `{"elicitation":{}}`), testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.Old)
			h.Answer = func(testkit.Message) string { return `{"action":"decline"}` }
			h.Do("logging/setLevel", `"level":"warning"`)
			h.Do("resources/subscribe", `"uri":"`+sdkPage+`"`)
			// A DELETE is answered when all that came before it is stored.
			if status := sessionStatus(f.Jackfield, f.OwnerKey, http.MethodDelete, ended.Session); status != http.StatusNoContent {
				t.Fatalf("DELETE: %d", status)
			}

			holder, others := f.seated()
			lose(holder)
			for _, j := range others {
				h.URL = j.ServerURL("up")
				if got := h.Call("ask", `{"tag":"after"}`).Text(); got != "decline after" {
					t.Errorf("a call with a question: %s", got)
				}
				if status := sessionStatus(j, f.OwnerKey, http.MethodPost, ended.Session); status != http.StatusNotFound {
					t.Errorf("the ended session: %d", status)
				}
			}
			testkit.Eventually(t, "the added tool", func() bool { return h.Call("log", "{}").Error == nil })
			if logs := h.Heard("notifications/message"); len(logs) != 1 || testkit.Field[string](logs[0].Params, "level") != "error" {
				t.Errorf("at the level warning, the host heard %v", logs)
			}
			h.Listen(t.Context(), "")
			testkit.Eventually(t, "an update", func() bool {
				_ = f.server.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: sdkPage})
				return len(h.Heard("notifications/resources/updated")) > 0
			})
			testkit.Eventually(t, "a record", func() bool { return len(others[0].Calls()) > 0 })
			if client := others[0].Calls()[0].Client; client != "test-host 1" {
				t.Errorf("the client is now %q", client)
			}

			if status := sessionStatus(others[0], f.OwnerKey, http.MethodDelete, h.Session); status != http.StatusNoContent {
				t.Fatalf("DELETE: %d", status)
			}
			adopter, others := f.seated()
			adopter.Stop()
			for _, j := range others {
				if status := sessionStatus(j, f.OwnerKey, http.MethodPost, h.Session); j != holder && status != http.StatusNotFound {
					t.Errorf("a session that ended after its adoption: %d", status)
				}
			}
		})
	}
}

func TestOnlyItsOwnKeyAndEndpointAdoptASession(t *testing.T) {
	f := startSDKFleet(t)
	h := testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.Old)
	sibling := testkit.API[struct{ Key string }](f.Jackfield, http.MethodPost, "/api-keys", `{"name":"second"}`).Key
	holder, _ := f.seated()
	holder.Stop()
	for _, status := range []int{
		sessionStatus(f.Jackfield, sibling, http.MethodPost, h.Session), sessionStatus(f.Jackfield, f.NewMember("Grace"), http.MethodDelete, h.Session),
		f.HTTP(f.OwnerKey, http.MethodDelete, "/agents/default/mcp", "", "Mcp-Session-Id", h.Session).Status,
		sessionStatus(f.Jackfield, f.OwnerKey, http.MethodPost, "nobody.made-this-up"), sessionStatus(f.Jackfield, f.OwnerKey, http.MethodPost, "\xff"),
	} {
		if status != http.StatusNotFound {
			t.Errorf("status %d", status)
		}
	}
	if status := sessionStatus(f.Jackfield, f.OwnerKey, http.MethodPost, h.Session); status != http.StatusOK {
		t.Errorf("its own host: %d", status)
	}
}

func TestIdleSessionsAndSeatsAreGivenUp(t *testing.T) {
	f := startSDKFleet(t, func(s *app.Settings) { s.IdleTimeout = 400 * time.Millisecond })
	h := testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.Old)
	testkit.Eventually(t, "the rows to go", func() bool {
		return len(f.column(`SELECT id FROM host_sessions UNION SELECT member_id FROM seats`)) == 0
	})
	for _, j := range f.Each {
		if status := sessionStatus(j, f.OwnerKey, http.MethodPost, h.Session); status != http.StatusNotFound {
			t.Errorf("an expired session: %d", status)
		}
	}
}

func TestAStoppingReplicaStillGetsAnswersAndCancellations(t *testing.T) {
	for _, kind := range sdkKinds {
		t.Run(kind, func(t *testing.T) {
			f := startSDKFleet(t)
			h := connectSDKHost(t, kind, f.ServerURL("up"), f.OwnerKey)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			h.mayAnswer.Lock()
			answered := make(chan string)
			go func() { answered <- h.call(t.Context(), "ask", "slowly") }()
			h.await(t, "asked", 1)
			go h.call(ctx, "hang", "hanging")
			f.server.await(t, "ran hanging", 1)

			holder, _ := f.seated()
			awaitEnd := f.beginToStop(holder)
			if kind != sdkSSE { // Such a session ends with its replica.
				if got := h.call(t.Context(), "echo", "meanwhile"); got != "meanwhile" {
					t.Errorf("a new call: %s", got)
				}
			}
			h.mayAnswer.Unlock()
			if got := <-answered; got != "accept slowly" {
				t.Errorf("the call that waited: %s", got)
			}
			cancel()
			awaitEnd()
			testkit.Eventually(t, "the cancellation's record", func() bool { return strings.Contains(testkit.JSON(f.Calls()), `"outcome":"cancelled"`) })
		})
	}
}

func TestARollingRestartFailsNoCall(t *testing.T) {
	f := startSDKFleet(t)
	var (
		load     sync.WaitGroup
		calls    atomic.Int64
		finished atomic.Bool
	)
	stopLoad := func() { finished.Store(true); load.Wait() }
	defer stopLoad()
	listener := connectSDKHost(t, sdkOld, f.ServerURL("up"), f.OwnerKey)
	if err := listener.Subscribe(t.Context(), &mcp.SubscribeParams{URI: sdkPage}); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{f.OwnerKey, f.NewMember("Grace")} {
		for _, kind := range []string{sdkOld, sdkNew} {
			h := connectSDKHost(t, kind, f.ServerURL("up"), key)
			load.Go(func() {
				for pace := time.Tick(40 * time.Millisecond); !finished.Load(); <-pace {
					tag := fmt.Sprint(calls.Add(1))
					if got := h.call(t.Context(), "ask", tag); got != "accept "+tag || f.server.of("ran "+tag) != 1 {
						t.Errorf("a call of a host that is %s gave %q, and ran %d times", kind, got, f.server.of("ran "+tag))
						return
					}
				}
			})
		}
	}
	for _, j := range f.Each {
		j.Restart()
		j.AwaitReady()
		before := calls.Load()
		testkit.Eventually(t, "more calls", func() bool { return calls.Load() > before+12 || t.Failed() })
	}
	stopLoad()
	listener.awaitUpdate(t, f.server)
}

func TestADelayedStopIsUnreadyButServes(t *testing.T) {
	t.Parallel()
	j := testkit.Start(t, testkit.Servers{"up": new(testkit.Server).Start(t).Entry()}, func(s *app.Settings) { s.DrainDelay = time.Hour })
	hurry, stopNow := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- j.StopWithin(hurry) }()
	testkit.Eventually(t, "unreadiness", func() bool { return j.HTTP("", http.MethodGet, "/readyz", "").Status == http.StatusServiceUnavailable })
	if got := j.Host(testkit.Old).Call("up_write", "{}").Text(); got != "{}" {
		t.Errorf("a call during the delay: %s", got)
	}
	if stopNow(); <-stopped != nil {
		t.Error("the stop failed")
	}
}

func TestStreamsThatPassThroughAStoppingReplicaEndInGoodOrder(t *testing.T) {
	f := startSDKFleet(t)
	older := testkit.Connect(t, f.ServerURL("up"), f.OwnerKey, testkit.Old)
	holder, others := f.seated()
	entry := others[0]

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, entry.ServerURL("up"), nil)
	request.Header.Set("Mcp-Session-Id", older.Session)
	standing, err := sdkBearer(f.OwnerKey).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer standing.Body.Close()
	stateless, listened := testkit.Connect(t, entry.ServerURL("up"), f.OwnerKey, testkit.New), make(chan testkit.Response)
	go func() { listened <- stateless.Do("subscriptions/listen", `"notifications":{"toolsListChanged":true}`) }()
	testkit.Eventually(t, "an acknowledgement", func() bool { return len(stateless.Heard("notifications/subscriptions/acknowledged")) > 0 })

	entry.Stop()
	// The Go SDK's client gives up its session after five streams in a row that brought no id.
	if events, err := io.ReadAll(standing.Body); err != nil || !strings.Contains(string(events), "\nid: ") {
		t.Errorf("the standing stream ended with %q, %v", events, err)
	}
	if end := <-listened; testkit.Field[string](end.Result, "resultType") != "complete" {
		t.Errorf("the listen ended with %s", end.Result)
	}
	if now, _ := f.seated(); now != holder {
		t.Error("the seat moved")
	}
}
