package replicas

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// labelledFleet has private data in crm, untrusted content in web, and a way out in mail's write.
func labelledFleet(t *testing.T) *testkit.Fleet {
	up := statelessServer(t).Entry()
	f := testkit.Replicas(t, 3, testkit.Servers{"crm": up, "web": up, "mail": up}, func(s *app.Settings) { s.ApprovalWait = time.Millisecond })
	labels := map[string]string{"crm": `{"reads": ["private_data"]}`, "web": `{"reads": ["untrusted_content"]}`, "mail": `{"changes": ["way_out"]}`}
	for _, c := range f.Each[0].App().Connections.Deployed() {
		testkit.API[any](f.Jackfield, http.MethodPut, "/mcp-connections/"+c.ID+"/labels", labels[c.Name])
	}
	return f
}

func wantWayOut(t *testing.T, when string, isHeld bool, hosts ...*testkit.Host) {
	t.Helper()
	for i, host := range hosts {
		r := host.Call("mail_write", `{}`)
		if held := strings.Contains(r.Text(), "/approvals/"); held != isHeld || !held && r.Text() != `{}` {
			t.Errorf("%s, host %d got: %s", when, i, r.Text())
		}
	}
}

func TestWhatIsReadThroughOneReplicaBarsTheWayOutThroughAll(t *testing.T) {
	t.Parallel()
	f := labelledFleet(t)
	hosts := hostOfEach(f)
	hosts[0].Call("crm_read", `{}`)
	wantWayOut(t, "after one kind", false, hosts...)
	hosts[1].Call("web_read", `{}`)
	wantWayOut(t, "after both", true, hosts[2], hosts[0], hosts[1])
	wantWayOut(t, "for someone else", false, testkit.Connect(t, f.AgentURL(), f.NewMember("bob"), testkit.New))

	f.Each[0].Stop()
	f.Each[1].Restart()
	f.Each[1].AwaitReady()
	wantWayOut(t, "once those that saw the readings have stopped", true, hosts[1:]...)
}

func TestAReadingThatAnotherReplicaHasRenewedDoesNotRunOut(t *testing.T) {
	t.Parallel()
	f := labelledFleet(t)
	hosts := hostOfEach(f)
	hosts[0].Call("crm_read", `{}`)
	hosts[0].Call("web_read", `{}`)
	const setExpiry = `UPDATE readings SET expires_at = $1`
	soon := time.Now().Add(time.Second)
	f.SQL(setExpiry, soon.UnixMicro())
	for _, host := range hosts[1:] { // They load that.
		host.Call("mail_write", `{"early": true}`)
	}
	f.SQL(setExpiry, soon.Add(time.Hour).UnixMicro()) // A renewal sends no signal.
	// Where the machine was slow, they found the readings gone, of which a real renewal would have told them.
	if time.Now().After(soon) {
		t.Skip("the readings ran out before they were renewed")
	}
	testkit.Eventually(t, "the time that they know of", func() bool { return time.Now().After(soon) })
	wantWayOut(t, "after a renewal", true, hosts[1])
	f.SQL(`DELETE FROM readings`)
	if r := hosts[2].Call("mail_write", `{"late": true}`); r.IsError() {
		t.Errorf("once they have run out: %s", r.Text())
	}
}

func TestAReadingThatCannotBeRecalledBarsTheWayOut(t *testing.T) {
	t.Parallel()
	f := labelledFleet(t)
	hosts := hostOfEach(f)
	wantWayOut(t, "before any reading", false, hosts[1])
	hosts[0].Call("crm_read", `{}`)
	f.SQL(`ALTER TABLE readings RENAME TO out_of_reach`)
	if r := hosts[1].Call("mail_write", `{"sent": true}`); r.Error == nil && !r.IsError() {
		t.Errorf("the call ran: %s", r.Text())
	}
	if r := hosts[0].Call("web_read", `{"planted": true}`); strings.Contains(r.Text(), "planted") {
		t.Errorf("a reading that was not stored reached the host: %s", r.Text())
	}
}
