package audit_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

// pruneUpTo runs retention as it will run a day after a time.
func (f fixture) pruneUpTo(t *testing.T, at time.Time) {
	t.Helper()
	must(t, f.Prune(t.Context(), audit.Retention{Calls: 1, Events: 1}, at.Add(24*time.Hour)))
}

// moment returns a time after all that is written, and before all that will be.
func (f fixture) moment(t *testing.T) time.Time {
	must(t, f.Flush())
	time.Sleep(time.Millisecond)
	defer time.Sleep(time.Millisecond)
	return time.Now()
}

func (f fixture) finished(t *testing.T, c *audit.Call) {
	must(t, f.Begin(c, false))
	f.End(c, audit.OK, time.Second, 0)
}

func (f fixture) wantCounted(t *testing.T, want int) {
	t.Helper()
	week, err := audit.PeriodNamed("7d")
	must(t, err)
	stats, err := f.Stats(t.Context(), audit.Filter{OrgID: org}, week, 10)
	if must(t, err); stats.Calls != want {
		t.Errorf("statistics count %d calls, want %d", stats.Calls, want)
	}
}

func TestRetentionLeavesAChainThatVerifies(t *testing.T) {
	audit.ShrinkBlocks(t, 4)
	at := dbtest.Migrated(t)
	f := open(t, at)
	for i := range 5 {
		c := newCall("old")
		c.Started, c.Tool, c.Content = c.Started.Add(-48*time.Hour), fmt.Sprint("forgotten", i), &audit.Content{OwnerID: org}
		f.finished(t, c)
	}
	outdated := f.wantIntact(t, org, "").Checkpoint
	spanning := newCall("spanning")
	must(t, f.Begin(spanning, true))
	f.event(t, org, "old")
	atTheCut, cut := f.wantIntact(t, org, "").Checkpoint, f.moment(t)
	f.End(spanning, audit.OK, 0, 0)
	for i := range 3 {
		f.finished(t, newCall(fmt.Sprint(i)))
	}
	f.event(t, org, "new")
	f.wantCounted(t, 9)
	eventually(t, "full blocks are stored", func() bool { return f.rows(t, "call_blocks") == 2 })

	must(t, f.Prune(t.Context(), audit.Retention{}, cut.AddDate(100, 0, 0)))
	f.wantCounted(t, 9)
	f.pruneUpTo(t, cut)
	for range 2 {
		f.wantListed(t, page, "2:ok 1:ok 0:ok")
		f.wantCounted(t, 3)
		if v := f.wantIntact(t, org, atTheCut); v.Calls.Rows != 3 || v.Events.Rows != 1 || !v.Calls.TailProven || v.Calls.KeptSince.IsZero() {
			t.Errorf("got %+v", v)
		}
		if v := f.wantIntact(t, org, outdated); v.Calls.TailProven {
			t.Errorf("a checkpoint that retention has passed proves the tail: %+v", v)
		}
		f.close()
		f = open(t, at)
	}
	for from, want := range map[string]int{"calls": 3, "call_routes": 1, "audit_events": 1, "call_contents": 0, "sealed": 0} {
		if got := f.rows(t, from); got != want {
			t.Errorf("%s has %d rows, want %d", from, got, want)
		}
	}
	var blocks [][]byte
	must(t, f.db.Read.SelectContext(t.Context(), &blocks, `SELECT content FROM call_blocks`))
	if bytes.Contains(bytes.Join(blocks, nil), []byte("forgotten")) {
		t.Error("the index still has a deleted call's tool")
	}

	f.exec(t, `DELETE FROM calls WHERE request_id = '0'`)
	f.exec(t, `UPDATE audit_links SET time = time + 1 WHERE log = 'events' AND seq = 1`)
	if v := f.verify(t, org, ""); v.Damaged != 2 || v.Findings[0].Damage != audit.Removed || v.Findings[1].Damage != audit.BrokenLink {
		t.Errorf("got %+v", v)
	}
}

func TestChainAndIndexGoOnAfterRetentionHasTakenEverything(t *testing.T) {
	at := dbtest.Migrated(t)
	f := open(t, at)
	f.history(t)
	checkpoint := f.wantIntact(t, org, "").Checkpoint
	f.pruneUpTo(t, f.moment(t))
	for i, want := range []string{"0:ok", "1:ok 0:ok"} {
		f.close()
		f = open(t, at)
		f.finished(t, newCall(fmt.Sprint(i)))
		f.event(t, org, "new")
		f.wantListed(t, page, want)
		if v := f.wantIntact(t, org, checkpoint); !v.Calls.TailProven || !v.Events.TailProven {
			t.Errorf("got %+v", v)
		}
	}
}

func TestBackdatingALinkDoesNotHaveRetentionRemoveIt(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	before := f.moment(t)
	f.history(t)
	f.exec(t, `UPDATE audit_links SET time = 1 WHERE seq = 1`)
	f.pruneUpTo(t, before)
	if calls, events := f.rows(t, "calls"), f.rows(t, "audit_events"); calls != 6 || events != 6 || f.verify(t, org, "").Intact {
		t.Errorf("%d calls and %d events are left", calls, events)
	}
}

func TestRetentionKeepsTheRouteOfACallThatItKeeps(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	write := func(name string, calls int) {
		for i := range calls {
			c := newCall(name)
			c.Started, c.Tool = c.Started.Add(-48*time.Hour), fmt.Sprint(name, i)
			f.finished(t, c)
		}
		must(t, f.Flush())
	}
	write("earlier", 2500)
	write("kept", 1)
	f.exec(t, `UPDATE audit_links SET time = 1 WHERE seq = (SELECT MAX(seq) FROM audit_links)`)
	write("later", 2500)
	f.pruneUpTo(t, f.moment(t))
	if routes, kept := f.rows(t, "call_routes"), f.rows(t, "call_routes WHERE tool = 'kept0'"); routes != 1 || kept != 1 {
		t.Errorf("%d routes are left, %d of them the kept call's", routes, kept)
	}
}

func TestContentHasARetentionOfItsOwn(t *testing.T) {
	f, c := open(t, dbtest.Migrated(t)), newCall("a")
	c.Content = &audit.Content{OwnerID: org}
	f.finished(t, c)
	now := f.moment(t)
	for _, step := range []struct{ days, want int }{{6, 1}, {7, 0}} {
		must(t, f.Prune(t.Context(), audit.Retention{Content: 7}, now.UTC().AddDate(0, 0, step.days)))
		if got := f.rows(t, "sealed"); got != step.want {
			t.Errorf("after %d days, %d are sealed", step.days, got)
		}
	}
	f.wantListed(t, page, "a:ok")
	f.wantIntact(t, org, "")
}
