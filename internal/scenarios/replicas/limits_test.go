package replicas

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/limit"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// quotaFleet is three replicas with a server "up" and a daily quota.
type quotaFleet struct {
	*testkit.Fleet
	t    *testing.T
	up   *testkit.Server
	made limit.Limit
}

func newQuotaFleet(t *testing.T, calls int64) *quotaFleet {
	q := &quotaFleet{t: t, up: statelessServer(t)}
	q.Fleet = testkit.Replicas(t, 3, testkit.Servers{"up": q.up.Entry()})
	q.made = testkit.API[limit.Limit](q.Jackfield, http.MethodPost, "/limits", testkit.JSON(limit.Terms{Calls: calls, Period: limit.Day}))
	return q
}

// home returns the replica that counts, and the others that are running.
func (q *quotaFleet) home() (home *testkit.Jackfield, others []*testkit.Jackfield) {
	others = slices.DeleteFunc(slices.Clone(q.Each), func(j *testkit.Jackfield) bool { return j.App() == nil })
	id := others[0].App().Node().Home(others[0].App().Install.OrgID)
	at := slices.IndexFunc(others, func(j *testkit.Jackfield) bool { return j.App().Node().ID == id })
	home = others[at]
	return home, slices.Delete(others, at, at+1)
}

// wantAdmitted has each of the replicas called some times at once, and counts the calls that run.
func (q *quotaFleet) wantAdmitted(want int64, times int, through ...*testkit.Jackfield) {
	q.t.Helper()
	var ran atomic.Int64
	var work sync.WaitGroup
	before := len(q.up.Got("tools/call"))
	for _, j := range through {
		host := j.Host(testkit.New)
		for range times {
			work.Go(func() {
				if r := host.Call("up_read", `{}`); r.Error == nil && !r.IsError() {
					ran.Add(1)
				} else if !strings.Contains(r.Text(), "is used up") {
					q.t.Errorf("a call failed: %s", r.Text())
				}
			})
		}
	}
	work.Wait()
	q.skipAfterMidnight()
	if sent := len(q.up.Got("tools/call")) - before; ran.Load() != want || int64(sent) != want {
		q.t.Fatalf("%d calls ran and %d were sent, want %d", ran.Load(), sent, want)
	}
}

func (q *quotaFleet) wantUsed(want int64, j *testkit.Jackfield) {
	q.t.Helper()
	used := testkit.API[struct{ Items []limit.Limit }](j, http.MethodGet, "/limits", "").Items[0].Used
	if q.skipAfterMidnight(); used != want {
		q.t.Errorf("%d calls are shown as used, want %d", used, want)
	}
}

func (q *quotaFleet) skipAfterMidnight() {
	if !time.Now().Before(q.made.ResetsAt) {
		q.t.Skip("the day has turned")
	}
}

func TestALimitHoldsForAllReplicasTogether(t *testing.T) {
	t.Parallel()
	q := newQuotaFleet(t, 20)
	q.wantAdmitted(20, 15, q.Each...)
	for _, j := range q.Each {
		q.wantUsed(20, j)
	}
	_, others := q.home()
	testkit.API[any](others[0], http.MethodPatch, "/limits/"+q.made.ID, `{"calls": 23}`)
	q.wantAdmitted(3, 5, others[1])
	testkit.API[any](others[0], http.MethodDelete, "/limits/"+q.made.ID, "")
	q.wantAdmitted(3, 1, q.Each...)
}

func TestAQuotaSurvivesItsHome(t *testing.T) {
	t.Parallel()
	q := newQuotaFleet(t, 10)
	home, others := q.home()
	q.wantAdmitted(2, 2, home)
	home.Stop()
	q.wantUsed(2, others[0])
	q.wantAdmitted(2, 1, others...)
	home.Restart()
	q.wantAdmitted(3, 1, q.Each...)

	// As in a crash, it saves nothing and answers no more.
	home, others = q.home()
	q.wantAdmitted(1, 1, others[0])
	_ = home.App().Node().Close()
	q.SQL(`DELETE FROM limit_use`)
	q.wantAdmitted(2, 5, others[1])

	for _, j := range q.Each {
		j.Stop()
	}
	q.Each[0].Restart()
	q.wantAdmitted(0, 1, q.Each[0])
}

func TestALimitHoldsBeforeItsHomeIsKnownToBeDead(t *testing.T) {
	t.Parallel()
	q := newQuotaFleet(t, 6)
	home, others := q.home()
	q.wantAdmitted(2, 2, others[0])
	node := home.App().Node()
	q.SQL(`CREATE RULE undying AS ON DELETE TO replicas DO INSTEAD UPDATE replicas SET leaving = leaving WHERE FALSE RETURNING replicas.*`)
	_ = node.Close()
	if !others[0].App().Node().Alive(node.ID) {
		t.Fatal("its end was noticed")
	}
	q.wantAdmitted(4, 5, others...)
	if failed := metricOf(others[0], "jackfield_replica_request_failures_total"); failed == 0 {
		t.Error("no failure to reach it was counted")
	}
}
