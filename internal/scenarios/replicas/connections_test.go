package replicas

import (
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// connectedFleet has the stateless server up as an organization's connection, alive on every replica.
type connectedFleet struct {
	*kit.Fleet
	up    *kit.Server
	path  string
	hosts []*kit.Host // one at each replica
}

func connectFleet(t *testing.T, fields string, adjust ...func(*app.Settings)) connectedFleet {
	t.Parallel()
	c := connectedFleet{up: (&kit.Server{Revision: kit.New}).Start(t)}
	c.Fleet = kit.Replicas(t, 3, nil, append(adjust, func(s *app.Settings) { s.AllowedHosts = []string{hostOf(c.up)} })...)
	made := kit.API[connection.View](c.Each[0], http.MethodPost, "/mcp-connections", `{"name": "up", "url": "`+c.up.URL()+`", `+fields+`}`)
	c.path = "/mcp-connections/" + made.ID
	for _, j := range c.Each {
		c.hosts = append(c.hosts, kit.Connect(t, j.ServerURL("up"), c.OwnerKey, kit.New))
	}
	c.list(t, "read", "write")
	return c
}

func (c connectedFleet) list(t *testing.T, want ...string) {
	t.Helper()
	for i, h := range c.hosts {
		if got := h.Tools(); !slices.Equal(got, want) {
			t.Fatalf("replica %d lists %v, not %v", i, got, want)
		}
	}
}

func TestNoReplicaUsesAReplacedCredential(t *testing.T) {
	c := connectFleet(t, `"auth_token": "the-first-token"`)
	kit.API[any](c.Each[1], http.MethodPatch, c.path, `{"auth_token": "the-second-token"}`)
	for _, h := range c.hosts {
		h.Call("read", `{}`)
	}
	calls := c.up.Got("tools/call")
	for _, call := range calls {
		if got := call.R.Header.Get("Authorization"); got != "Bearer the-second-token" {
			t.Errorf("a call had %q", got)
		}
	}
	kit.API[any](c.Each[2], http.MethodPatch, "/organization", `{"hosts": ["example.com"]}`)
	for _, h := range c.hosts {
		h.Call("read", `{}`)
	}
	if all := len(c.up.Got("tools/call")); len(calls) != 3 || all != 3 {
		t.Errorf("%d calls came, and %d after the host was barred", len(calls), all-len(calls))
	}
}

func TestWhatOneReplicaLearnsOfAServerHoldsOnAll(t *testing.T) {
	c := connectFleet(t, `"on_change": "hold"`)
	c.hosts[2].Listen(t.Context(), `{"toolsListChanged": true}`)
	c.up.SetTools(kit.Tool("read", kit.ReadOnly), kit.Tool("write"), kit.Tool("erase"))
	kit.API[any](c.Each[0], http.MethodPost, c.path+"/test", "")
	c.list(t, "read", "write")

	review := kit.API[connection.Review](c.Each[1], http.MethodGet, c.path+"/changes", "")
	kit.API[any](c.Each[1], http.MethodPost, c.path+"/changes/accept", `{"ids": ["`+review.ID+`"]}`)
	c.list(t, "read", "write", "erase")
	kit.Eventually(t, "the list change", func() bool { return len(c.hosts[2].Heard("notifications/tools/list_changed")) > 0 })
}

func TestAnOlderProbeDoesNotUndoANewer(t *testing.T) {
	c := connectFleet(t, `"on_change": "accept"`)
	c.SQL(`CREATE TABLE earlier AS SELECT * FROM probes`)
	c.up.SetTools(kit.Tool("read", kit.ReadOnly), kit.Tool("write"), kit.Tool("erase"))
	for _, j := range c.Each {
		kit.API[any](j, http.MethodPost, c.path+"/test", "")
	}
	c.SQL(`UPDATE probes SET listings = e.listings, checked_at = e.checked_at FROM earlier e`)
	if err := c.Each[0].App().Node().Signal(t.Context(), "connection.learnt", []byte(path.Base(c.path))); err != nil {
		t.Fatal(err)
	}
	c.list(t, "read", "write", "erase")
}

func TestAnOutageIsToldOfOnce(t *testing.T) {
	c := connectFleet(t, `"label": "Up"`, func(s *app.Settings) { s.HealthInterval, s.OutageGrace = 300*time.Millisecond, 300*time.Millisecond })
	told := func(want string) func() bool {
		return func() bool {
			var kinds []string
			for _, n := range kit.API[struct{ Items []struct{ Kind string } }](c.Jackfield, http.MethodGet, "/me/notices", "").Items {
				kinds = append(kinds, n.Kind)
			}
			return strings.Join(kinds, " ") == want
		}
	}
	c.up.Stop()
	kit.Eventually(t, "one notice of the outage", told(string(notice.ServerDown)))
	c.up.Start(t)
	kit.Eventually(t, "one of its end", told(fmt.Sprint(notice.ServerRecovered, " ", notice.ServerDown)))
}

func TestAHeldCallIsRepeatedAndApprovedAtOtherReplicasAndRunsOnce(t *testing.T) {
	c := connectFleet(t, `"approval": "all"`)
	ended := make(chan kit.Response, 2)
	call := func(h *kit.Host) { ended <- h.Call("write", `{"n":1}`, `"_meta":{"progressToken":"p"}`) }
	go call(c.hosts[0])
	kit.Eventually(t, "the wait", func() bool { return len(c.hosts[0].Heard("notifications/progress")) > 0 })
	go call(c.hosts[1])
	if first := (<-ended).Text(); !strings.Contains(first, "it was repeated") {
		t.Fatalf("the first call returned %s", first)
	}
	type approvals struct{ Items []struct{ ID string } }
	var pending approvals
	kit.Eventually(t, "the approval", func() bool {
		pending = kit.API[approvals](c.Each[1], http.MethodGet, "/approvals?status=pending", "")
		return len(pending.Items) == 1
	})
	kit.APIAs[any](c.Each[2], c.NewMember("Approver"), http.MethodPost, "/approvals/"+pending.Items[0].ID+"/approve", "")
	if got, sent := (<-ended).Text(), len(c.up.Got("tools/call")); got != `{"n":1}` || sent != 1 {
		t.Errorf("the call was sent %d times, and returned %s", sent, got)
	}
}

func TestAServerMovesInOneReplicasFileBeforeAnothers(t *testing.T) {
	t.Parallel()
	from, to := statelessServer(t), statelessServer(t)
	f := kit.Replicas(t, 2, kit.Servers{"up": {"url": from.URL(), "onChange": "hold"}})
	moved := f.Each[1]
	moved.Settings.Config = filepath.Join(t.TempDir(), "mcp.json")
	moved.SetServers(kit.Servers{"up": {"url": to.URL(), "onChange": "hold"}})
	moved.Restart()
	for i, j := range f.Each {
		if got := kit.Connect(t, j.ServerURL("up"), f.OwnerKey, kit.New).Tools(); len(got) == 0 {
			t.Errorf("replica %d lists no tool", i)
		}
	}
}

func hostOf(s *kit.Server) string { return strings.Split(s.URL(), "/")[2] }
