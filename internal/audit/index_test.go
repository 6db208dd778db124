package audit_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

type modelCall struct {
	*audit.Call
	writer  *audit.Log
	outcome audit.Outcome
	took    time.Duration
}

func (c *modelCall) isOneOf(outcomes string) bool {
	return slices.Contains(strings.Fields(outcomes), c.outcome.String())
}

func (c *modelCall) failed() bool {
	return c.isOneOf("tool_error server_error refused unavailable timeout unknown withheld")
}

// model makes random calls, and answers queries the slow and obvious way.
type model struct {
	*rand.Rand
	now   time.Time
	calls []*modelCall
}

func (m *model) word(prefix string) string { return fmt.Sprint(prefix, m.IntN(1+m.IntN(6))) }

func (m *model) makeCalls(t *testing.T, f fixture, n int) {
	for range n {
		m.now = m.now.Add(time.Duration(m.IntN(200)-20) * time.Second) // The clock sometimes goes back.
		c := &modelCall{Call: newCall(fmt.Sprint(len(m.calls))), writer: f.Log}
		c.Started, c.Route = m.now, audit.Route{
			OrgID: []string{org, org, "org_b"}[m.IntN(3)], MemberID: m.word("m"), Agent: m.word("w"), ConnectionID: m.word("c"), Connection: m.word("w"), Tool: m.word("w"),
		}
		must(t, f.Begin(c.Call, m.IntN(40) == 0))
		m.calls = append(m.calls, c)
		for _, c := range []*modelCall{c, m.calls[m.IntN(len(m.calls))]} {
			if c.outcome == audit.Running && m.IntN(20) > 0 {
				m.end(c)
			}
		}
	}
}

func (m *model) end(c *modelCall) {
	c.outcome, c.took = audit.Outcome(1+m.IntN(len(audit.Outcomes)-1)), time.Duration(1+m.IntN(1<<m.IntN(30)))*time.Microsecond
	c.writer.End(c.Call, c.outcome, c.took, 0)
}

func (m *model) restart() {
	for _, c := range m.calls {
		c.outcome = cmp.Or(c.outcome, audit.Unknown)
	}
}

func (m *model) selected(f audit.Filter) (calls []*modelCall) {
	is := func(wanted, got string) bool { return wanted == "" || wanted == got }
	for _, c := range slices.Backward(m.calls) {
		if c.OrgID == f.OrgID && is(f.MemberID, c.MemberID) && is(f.Agent, c.Agent) && is(f.ConnectionID, c.ConnectionID) &&
			is(f.Connection, c.Connection) && is(f.Tool, c.Tool) && (is(f.Outcome, c.outcome.String()) || f.Outcome == "failed" && c.failed()) &&
			!c.Started.Before(f.Since) && (f.Until.IsZero() || c.Started.Before(f.Until)) {
			calls = append(calls, c)
		}
	}
	return calls
}

func (m *model) filter() audit.Filter {
	f, someTime := audit.Filter{OrgID: org}, func() time.Time { return m.calls[m.IntN(len(m.calls))].Started }
	for range m.IntN(4) {
		[]func(){
			func() { f.MemberID = m.word("m") }, func() { f.Agent = m.word("w") }, func() { f.ConnectionID = m.word("c") },
			func() { f.Connection = m.word("w") }, func() { f.Tool = m.word("w") }, func() { f.Tool = m.word("m") },
			func() { f.Outcome = audit.Outcomes[m.IntN(len(audit.Outcomes))] }, func() { f.Outcome = "failed" },
			func() { f.Since, f.Until = someTime(), time.Time{} }, func() { f.Until = someTime(); f.Since = f.Until.Add(-3 * time.Hour) },
		}[m.IntN(10)]()
	}
	return f
}

func figuresOf(calls []*modelCall) (f audit.Figures) {
	var took []float64
	for _, c := range calls {
		if f.Calls++; c.failed() {
			f.Errors++
		}
		if c.isOneOf("ok tool_error server_error timeout input_required task") {
			took = append(took, c.took.Seconds()*1000)
		}
	}
	if slices.Sort(took); len(took) > 0 {
		f.MedianMS, f.P95MS = &took[(len(took)-1)/2], &took[(len(took)*95-1)/100]
	}
	return f
}

func busiest(calls []*modelCall, top int, groupOf func(*modelCall) audit.CallGroup) []audit.CallGroup {
	members := map[audit.CallGroup][]*modelCall{}
	for _, c := range calls {
		members[groupOf(c)] = append(members[groupOf(c)], c)
	}
	groups := slices.SortedFunc(maps.Keys(members), func(a, b audit.CallGroup) int {
		return cmp.Or(len(members[b])-len(members[a]), cmp.Compare(a.Connection+a.Tool+a.MemberID, b.Connection+b.Tool+b.MemberID))
	})
	for i, g := range groups {
		groups[i].Figures = figuresOf(members[g])
	}
	return groups[:min(top, len(groups))]
}

func (m *model) stats(f audit.Filter, period audit.Period, top int) audit.Stats {
	f.Since, f.Until = period.Ending(f.Until)
	calls := m.selected(f)
	stats := audit.Stats{
		Since: f.Since, Until: f.Until, Figures: figuresOf(calls),
		Connections: busiest(calls, top, func(c *modelCall) audit.CallGroup { return audit.CallGroup{Connection: c.Connection} }),
		Tools:       busiest(calls, top, func(c *modelCall) audit.CallGroup { return audit.CallGroup{Connection: c.Connection, Tool: c.Tool} }),
		Members:     busiest(calls, top, func(c *modelCall) audit.CallGroup { return audit.CallGroup{MemberID: c.MemberID} }),
	}
	for f.Since.Before(stats.Until) {
		f.Until = f.Since.Add(period.Step)
		stats.Steps, f.Since = append(stats.Steps, audit.Step{Time: f.Since, Figures: figuresOf(m.selected(f))}), f.Until
	}
	return stats
}

func (m *model) check(t *testing.T, f fixture, when string) {
	t.Helper()
	for range 15 {
		filter := m.filter()
		var want, got []string
		for _, c := range m.selected(filter) {
			want = append(want, c.RequestID+c.outcome.String())
		}
		for next := new(""); next != nil; {
			filter.Paging = db.Paging{Limit: 1 + m.IntN(150), Cursor: *next}
			page, err := f.List(t.Context(), filter)
			must(t, err)
			for _, r := range page.Items {
				got = append(got, r.RequestID+r.Outcome)
			}
			next = page.NextCursor
		}
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Fatalf("%s, the list for %+v:\n%s", when, filter, diff)
		}

		period, top := audit.Periods[m.IntN(len(audit.Periods))], 1+m.IntN(8)
		filter.Until = cmp.Or(filter.Until, m.now)
		stats, err := f.Stats(t.Context(), filter, period, top)
		must(t, err)
		if diff := gocmp.Diff(m.stats(filter, period, top), stats, cmpopts.EquateApprox(0.02, 0), cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s, %s of %+v:\n%s", when, period.Name, filter, diff)
		}
	}
}

func TestListsAndStatisticsAgreeWithTheCallsThatWereMade(t *testing.T) {
	audit.ShrinkBlocks(t, 50)
	at := dbtest.Migrated(t)
	f, m := open(t, at), &model{Rand: rand.New(rand.NewPCG(3, 4)), now: time.Unix(1_700_000_000, 0)}
	m.makeCalls(t, f, 420)
	m.check(t, f, "while calls run")

	for _, c := range m.calls {
		if c.outcome == audit.Running {
			m.end(c)
		}
	}
	eventually(t, "full blocks are stored once their calls have ended", func() bool { return f.rows(t, "call_blocks") == 8 })
	m.check(t, f, "when all have ended")

	// A crash leaves out the newest block, and any other that had a running call.
	for _, lost := range []string{"FALSE", "last_id = (SELECT MAX(last_id) FROM call_blocks) OR after_id / 1000000 % 3 = 0", "TRUE"} {
		m.makeCalls(t, f, 130)
		f.close()
		m.restart()
		d, err := db.Open(t.Context(), at)
		must(t, err)
		fixture{db: d}.exec(t, "DELETE FROM call_blocks WHERE "+lost)
		must(t, d.Close())
		f = open(t, at)
		m.makeCalls(t, f, 20)
		m.check(t, f, "after losing the blocks where "+lost)
	}
}

func TestGetFindsOnlyTheOrganizationsAndMembersCall(t *testing.T) {
	f, c := open(t, dbtest.Migrated(t)), newCall("a")
	c.MemberID = "ann"
	must(t, f.Begin(c, false))
	listing, err := f.List(t.Context(), audit.Filter{OrgID: org})
	must(t, err)
	id := listing.Items[0].ID
	f.End(c, audit.OK, 0, 0)
	for _, member := range []string{"", "ann"} {
		if r, err := f.Get(t.Context(), org, member, id); err != nil || r.RequestID != "a" || r.Outcome != "ok" {
			t.Errorf("%q got %+v, %v", member, r, err)
		}
	}
	for _, asked := range [][3]string{{"org_b", "", id}, {org, "bob", id}, {org, "", "call_1"}, {org, "", "1 OR TRUE"}} {
		if _, err := f.Get(t.Context(), asked[0], asked[1], asked[2]); fault.KindOf(err) != fault.NotFound {
			t.Errorf("%v: %v", asked, err)
		}
	}
}
