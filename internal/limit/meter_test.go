package limit

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
)

var evening = time.Date(2027, 1, 4, 23, 58, 30, 0, time.UTC)

func TestARefusalSpendsNothingAndNamesTheLongestWait(t *testing.T) {
	meters := []*meter{{Terms: Terms{Calls: 1, Period: Minute, Per: EachPerson}}, {Terms: Terms{Calls: 3, Period: Day, Per: Together, Tool: "x"}}}
	const quota = "The limit on calls of this tool, 3 per day for everyone together, is used up. Retry in 1m0s, at 2027-01-05T00:00:00Z."
	for i, step := range []struct {
		who     string
		second  int
		refusal string
	}{
		{"ann", 0, ""},
		{"ann", 29, "The limit on calls, 1 per minute for this person, is used up. Retry in 1s, at 2027-01-04T23:59:00Z."},
		{"bob", 29, ""},
		{"cy", 29, ""},
		{"ann", 29, "The limit on calls of this tool, 3 per day for everyone together, is used up. Retry in 1m1s, at 2027-01-05T00:00:00Z."},
		{"ann", 30, quota},
		{"ann", 90, ""},
		{"ann", 89, "The limit on calls, 1 per minute for this person, is used up. Retry in 1m1s, at 2027-01-05T00:01:00Z."},
		{"ann", -3600, ""},
	} {
		if got := spend(meters, step.who, evening.Add(time.Duration(step.second)*time.Second)); got != step.refusal {
			t.Errorf("step %d: got %q, want %q", i, got, step.refusal)
		}
	}
}

func TestACrowdGetsExactlyTheLimitAndIsThenForgotten(t *testing.T) {
	each, all := &meter{Terms: Terms{Calls: 1, Period: Day, Per: EachPerson}}, &meter{Terms: Terms{Calls: 9000, Period: Day, Per: Together}}
	var admitted atomic.Int64
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for member := range 10_000 {
				if spend([]*meter{each, all}, strconv.Itoa(member), evening) == "" {
					admitted.Add(1)
				}
			}
		})
	}
	callers.Wait()
	if admitted.Load() != 9000 || len(each.used) != 9000 {
		t.Errorf("%d admitted, %d counted", admitted.Load(), len(each.used))
	}
	if each.advance(evening.Add(time.Hour)); len(each.used)+len(each.unsaved) != 0 {
		t.Error("yesterday's counts are kept")
	}
}

func BenchmarkAdmit(b *testing.B) {
	for name, meters := range map[string][]*meter{
		"none": nil,
		"two":  {{Terms: Terms{Calls: maxCalls, Period: Minute, Per: EachPerson}}, {Terms: Terms{Calls: maxCalls, Period: Day, Per: Together}}},
	} {
		b.Run(name, func(b *testing.B) {
			l, c := &Limits{Node: cluster.Alone()}, &check.Call{Actor: &identity.Actor{MemberID: "ann"}, Tool: &toolset.Tool{Part: new(toolset.Part)}}
			c.Actor.Memo.Store(metersAt{}, meters)
			for b.Loop() {
				if verdict, err := l.Admit(b.Context(), c); err != nil || verdict.Decision != check.Allow {
					b.Fatal(verdict, err)
				}
			}
		})
	}
}
