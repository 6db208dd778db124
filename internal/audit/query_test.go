package audit_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

func TestRecordHoldsTheWholeCall(t *testing.T) {
	f, started := open(t, dbtest.Migrated(t)), time.UnixMicro(1_800_000_000_000_123).UTC()
	c := &audit.Call{
		Route:   audit.Route{OrgID: org, MemberID: "m", KeyID: "k", Client: "host 1", Agent: "a", ConnectionID: "c", Connection: "git", Tool: "t"},
		Started: started, RequestID: "r", ArgumentHash: []byte{0xab}, RequestBytes: 3,
	}
	must(t, f.Begin(c, false))
	f.End(c, audit.Timeout, 1500*time.Microsecond, 4)
	listing, err := f.List(t.Context(), audit.Filter{OrgID: org, Paging: db.Paging{Limit: 1}})
	got := listing.Items
	if err != nil || len(got) != 1 {
		t.Fatal(got, err)
	}
	want := audit.Record{
		ID: got[0].ID, Time: started, MemberID: "m", KeyID: "k", Client: "host 1", Agent: "a", ConnectionID: "c", Connection: "git",
		Tool: "t", ArgumentHash: "ab", Outcome: "timeout", DurationMS: 1.5, RequestBytes: 3, ResponseBytes: 4, RequestID: "r",
	}
	if diff := cmp.Diff(want, got[0]); diff != "" {
		t.Error(diff)
	}
}

func TestFiltersAndPages(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	for i, route := range []audit.Route{
		{OrgID: org, MemberID: "ann", Agent: "x", Tool: "read"},
		{OrgID: org, MemberID: "bob", Connection: "git", Tool: "read"},
		{OrgID: "org_b", MemberID: "ann", Agent: "x", Connection: "git", Tool: "read"},
		{OrgID: org, MemberID: "ann", Connection: "git", Tool: "write"},
		{OrgID: org},
	} {
		c := newCall("abcde"[i : i+1])
		c.Route = route
		must(t, f.Begin(c, i == 1))
		f.End(c, []audit.Outcome{audit.OK, audit.Refused}[i%2], 0, 0)
	}
	f.wantListed(t, audit.Filter{}, "e:ok d:refused b:refused a:ok")
	f.wantListed(t, audit.Filter{MemberID: "ann"}, "d:refused a:ok")
	f.wantListed(t, audit.Filter{Agent: "x"}, "a:ok")
	f.wantListed(t, audit.Filter{Connection: "git", Tool: "read"}, "b:refused")
	f.wantListed(t, audit.Filter{Outcome: "refused"}, "d:refused b:refused")
	f.wantListed(t, audit.Filter{Tool: "' OR ''='"}, "")

	next := f.wantListed(t, audit.Filter{Paging: db.Paging{Limit: 2}}, "e:ok d:refused")
	must(t, f.Begin(newCall("between pages"), false))
	if next = f.wantListed(t, audit.Filter{Paging: db.Paging{Limit: 2, Cursor: next}}, "b:refused a:ok"); next != "" {
		t.Errorf("the last page has the cursor %q", next)
	}
	for _, filter := range []audit.Filter{{Outcome: "fine"}, {Paging: db.Paging{Cursor: "12"}}, {Paging: db.Paging{Cursor: "call_!"}}} {
		if _, err := f.List(t.Context(), filter); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%+v: %v", filter, err)
		}
	}
}
