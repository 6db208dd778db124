package audit_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

var page = audit.Filter{Paging: db.Paging{Limit: 10}}

func TestDurableCallIsStoredOnReturnAndEndsLater(t *testing.T) {
	f, c := open(t, dbtest.Migrated(t)), newCall("a")
	must(t, f.Begin(c, true))
	if n := f.rows(t, "calls"); n != 1 {
		t.Fatalf("%d rows", n)
	}
	f.wantListed(t, page, "a:running")
	f.End(c, audit.ToolError, time.Second, 9)
	eventually(t, "the ending is stored", func() bool { return f.rows(t, "call_outcomes") == 1 })
	f.wantListed(t, page, "a:tool_error")
}

func TestOtherCallsAreStoredUnasked(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	for i := range 2 {
		must(t, f.Begin(newCall("a"), false))
		eventually(t, "the call is stored", func() bool { return f.rows(t, "calls") == i+1 })
	}
}

func TestCallWithoutAHashDoesNotBreakTheLog(t *testing.T) {
	f, c := open(t, dbtest.Migrated(t)), newCall("a")
	c.ArgumentHash = nil
	must(t, f.Begin(c, true))
	f.wantListed(t, page, "a:running")
}

func TestUnfinishedCallIsUnknownAfterReopening(t *testing.T) {
	dir := dbtest.Migrated(t)
	f, ended, unfinished := open(t, dir), newCall("ended"), newCall("unfinished")
	unfinished.Started = unfinished.Started.Add(time.Hour) // The clock is then set back.
	must(t, f.Begin(ended, false))
	must(t, f.Begin(unfinished, false))
	f.End(ended, audit.OK, 0, 0)
	f.close()
	if err := f.Begin(newCall("late"), true); !errors.Is(err, audit.ErrUnwritable) {
		t.Errorf("after Close: %v", err)
	}

	f = open(t, dir)
	must(t, f.Begin(newCall("new"), false))
	f.wantListed(t, page, "new:running unfinished:unknown ended:ok")
}

func TestUnwritableLogRefusesAndLosesNothing(t *testing.T) {
	f, before := open(t, dbtest.Migrated(t)), newCall("before")
	must(t, f.Begin(before, true))
	fill, empty := `CREATE TRIGGER no_room BEFORE INSERT ON calls BEGIN SELECT RAISE(ABORT, 'disk full'); END`, `DROP TRIGGER no_room`
	if f.db.Write.DriverName() == "pgx" {
		fill, empty = `ALTER TABLE calls ADD CONSTRAINT no_room CHECK (FALSE) NOT VALID`, `ALTER TABLE calls DROP CONSTRAINT no_room`
	}
	f.exec(t, fill)
	for _, durable := range []bool{true, false} {
		c := newCall(fmt.Sprint(durable))
		c.Tool = "new" // Its route is rolled back too.
		if err := f.Begin(c, durable); !errors.Is(err, audit.ErrUnwritable) || f.Writable() {
			t.Errorf("durable %v: %v", durable, err)
		}
		f.End(c, audit.Refused, 0, 0)
	}
	f.End(before, audit.OK, 0, 0)
	f.wantListed(t, page, "before:running")

	f.exec(t, empty)
	eventually(t, "the log recovers", f.Writable)
	must(t, f.Begin(newCall("after"), true))
	f.wantListed(t, page, "after:running false:refused true:refused before:ok")
}

func TestConcurrentCallsAreEachRecordedOnce(t *testing.T) {
	const callers, each = 16, 20
	f := open(t, dbtest.Migrated(t))
	var work sync.WaitGroup
	for caller := range callers {
		work.Go(func() {
			for i := range each {
				c, durable := newCall(fmt.Sprint(caller*each+i)), i%4 == 0
				c.Tool = fmt.Sprint(i)
				if err := f.Begin(c, durable); err != nil || durable && f.rows(t, "calls WHERE request_id = '"+c.RequestID+"'") != 1 {
					t.Errorf("call %s is not stored: %v", c.RequestID, err)
				}
				f.End(c, audit.OK, 0, caller*each+i)
			}
		})
	}
	work.Wait()
	listing, err := f.List(t.Context(), audit.Filter{OrgID: org, Paging: db.Paging{Limit: 1000}})
	records := listing.Items
	must(t, err)
	seen := map[string]bool{}
	for _, r := range records {
		if seen[r.RequestID] = true; r.Outcome != "ok" || r.RequestID != fmt.Sprint(r.ResponseBytes) {
			t.Errorf("got %+v", r)
		}
	}
	if len(records) != callers*each || len(seen) != len(records) {
		t.Errorf("%d records of %d calls", len(records), len(seen))
	}
}
