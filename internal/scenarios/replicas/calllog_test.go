package replicas

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// statelessServer has no sessions, so each call to it is made by the replica that it reaches.
func statelessServer(t *testing.T) *testkit.Server {
	return (&testkit.Server{Revision: testkit.New}).Start(t)
}

// hostOfEach connects a stateless host to each replica.
func hostOfEach(f *testkit.Fleet) (hosts []*testkit.Host) {
	for _, j := range f.Each {
		hosts = append(hosts, j.Host(testkit.New))
	}
	return hosts
}

// metricOf returns the value of a series on one replica, or 0 if it has none.
func metricOf(j *testkit.Jackfield, series string) int {
	_, rest, _ := strings.Cut(j.HTTP(j.OwnerKey, http.MethodGet, "/metrics", "").Body, "\n"+series+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, _ := strconv.Atoi(text)
	return value
}

func TestACallIsInEveryReplicasLogAndOneReplicasMetrics(t *testing.T) {
	t.Parallel()
	const each = 20
	f := testkit.Replicas(t, 3, testkit.Servers{"up": statelessServer(t).Entry()})
	hosts := hostOfEach(f)
	for i, host := range hosts {
		host.Call("up_read", `{}`)
		if calls := f.Each[(i+1)%len(hosts)].Calls(); len(calls) != i+1 || calls[0].Outcome != "ok" {
			t.Fatalf("right after call %d, the next replica lists %+v", i, calls)
		}
	}
	var work sync.WaitGroup
	for _, host := range hosts {
		work.Go(func() {
			for i := range each - 1 {
				host.Call([]string{"up_read", "up_write"}[i%2], `{}`)
			}
		})
	}
	work.Wait()

	seen := map[string]bool{}
	for cursor := new(""); cursor != nil; {
		page := testkit.API[struct {
			Items      []audit.Record
			NextCursor *string `json:"next_cursor"`
		}](f.Jackfield, http.MethodGet, "/calls?outcome=ok&limit=7&cursor="+*cursor, "")
		for _, call := range page.Items {
			if seen[call.ID] {
				t.Errorf("%s is on two pages", call.ID)
			}
			seen[call.ID] = true
		}
		cursor = page.NextCursor
	}
	for i, j := range f.Each {
		v := testkit.API[audit.Verification](j, http.MethodGet, "/audit/verification", "")
		counted := testkit.API[audit.Stats](j, http.MethodGet, "/calls/stats", "").Calls
		if want := each * len(hosts); !v.Intact || v.Calls.Rows != want || counted != want || len(seen) != want {
			t.Errorf("replica %d counts %d of %d listed calls, and verifies %+v", i, counted, len(seen), v)
		}
		if own, all := metricOf(j, `jackfield_calls_total{connection="up",outcome="ok"}`), metricOf(j, "jackfield_replicas"); own != each || all != len(hosts) {
			t.Errorf("replica %d reports %d calls and %d replicas", i, own, all)
		}
	}
	f.Each[2].Stop()
	testkit.Eventually(t, "one replica fewer", func() bool { return metricOf(f.Each[0], "jackfield_replicas") == 2 })
}
