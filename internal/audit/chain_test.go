package audit_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

const otherOrg = "org_b"

func (f fixture) event(t *testing.T, orgID, action string) {
	t.Helper()
	must(t, f.db.Transact(t.Context(), func(tx *sqlx.Tx) error {
		return audit.NewChain(newVault(t, 0)).Append(t.Context(), tx, audit.Event{OrgID: orgID, Action: action, Details: audit.Details{"name": "żółw\x00"}})
	}))
}

func (f fixture) verify(t *testing.T, orgID, checkpoint string) audit.Verification {
	t.Helper()
	v, err := f.Verify(t.Context(), orgID, checkpoint)
	must(t, err)
	return v
}

func (f fixture) wantIntact(t *testing.T, orgID, checkpoint string) audit.Verification {
	t.Helper()
	v := f.verify(t, orgID, checkpoint)
	if !v.Intact {
		t.Errorf("%s: %+v", orgID, v)
	}
	return v
}

// history gives both organizations three links of calls and three events. The
// links hold calls a and b; c, unfinished; and c's outcome. It returns the names of ours, by id.
func (f fixture) history(t *testing.T) map[string]string {
	for _, orgID := range []string{otherOrg, org} {
		for _, name := range []string{"a", "b", "c"} {
			c := newCall(orgID[4:] + name)
			c.OrgID, c.Tool, c.ArgumentHash = orgID, "tool "+name, nil
			must(t, f.Begin(c, name == "c"))
			if f.End(c, audit.OK, time.Second, 5); name != "a" {
				must(t, f.Flush())
			}
		}
		for _, action := range []string{"x", "y", "z"} {
			f.event(t, orgID, action)
		}
	}
	names := map[string]string{}
	calls, err := f.List(t.Context(), audit.Filter{OrgID: org})
	must(t, err)
	for _, r := range calls.Items {
		names[r.ID] = r.RequestID[1:]
	}
	events, err := audit.Events(t.Context(), f.db.Read, org, db.Paging{Limit: 10})
	must(t, err)
	for _, e := range events.Items {
		names[e.ID] = e.Action
	}
	return names
}

func TestTamperingIsFoundAndNamed(t *testing.T) {
	const (
		a, b, c   = `(SELECT id FROM calls WHERE request_id = 'aa')`, `(SELECT id FROM calls WHERE request_id = 'ab')`, `(SELECT id FROM calls WHERE request_id = 'ac')`
		ourEvent  = ` org_id = 'org_a' AND action = `
		eventLink = ` org_id = 'org_a' AND log = 'events' AND seq `
		lastLink  = ` org_id = 'org_a' AND log = 'calls' AND seq = (SELECT MAX(seq) FROM audit_links WHERE org_id = 'org_a' AND log = 'calls')`
	)
	for name, test := range map[string]struct{ statements, want string }{
		"nothing":             {`SELECT 1`, ""},
		"a call's outcome":    {`UPDATE calls SET outcome = 4 WHERE id = ` + b, "edited b"},
		"a call's time":       {`UPDATE calls SET started_at = started_at + 1 WHERE id = ` + a, "edited a"},
		"a late outcome":      {`UPDATE call_outcomes SET duration = 1 WHERE call_id = ` + c, "edited c"},
		"a route":             {`UPDATE call_routes SET member_id = 'else' WHERE id = ` + b, "edited b"},
		"a route removed":     {`DELETE FROM call_routes WHERE id = ` + b, "edited b"},
		"a call removed":      {`DELETE FROM calls WHERE id = ` + b, "removed b"},
		"an outcome removed":  {`DELETE FROM call_outcomes WHERE call_id = ` + c, "removed c"},
		"a call inserted":     {`INSERT INTO calls SELECT 7, route_id, 7, 'new', argument_hash, 0, 1, 0, 0 FROM calls WHERE id = ` + a, "inserted call_7"},
		"a call moved":        {`UPDATE calls SET id = 7 WHERE id = ` + a, "removed a, inserted call_7"},
		"calls swapped":       {`UPDATE calls SET request_id = CASE request_id WHEN 'aa' THEN 'ab' ELSE 'aa' END WHERE request_id IN ('aa', 'ab')`, "edited a, edited b"},
		"an event":            {`UPDATE audit_events SET details = '{}' WHERE` + ourEvent + `'y'`, "edited y"},
		"an event removed":    {`DELETE FROM audit_events WHERE` + ourEvent + `'x'`, "removed x"},
		"an event moved":      {`UPDATE audit_events SET id = 'evt_0' WHERE` + ourEvent + `'z'`, "removed z, inserted evt_0"},
		"an event inserted":   {`INSERT INTO audit_events VALUES ('evt_0', 'org_a', 1, '', '', 'w', '', '{}')`, "inserted evt_0"},
		"a link":              {`UPDATE audit_links SET time = 1 WHERE` + eventLink + `= 2`, "broken_link 2, inserted y"},
		"a row with its link": {`DELETE FROM audit_events WHERE` + ourEvent + `'y'; DELETE FROM audit_links WHERE` + eventLink + `= 2`, "missing_link 2"},
		"the beginning":       {`DELETE FROM audit_events WHERE` + ourEvent + `'x'; DELETE FROM audit_links WHERE` + eventLink + `= 1`, "missing_link 1"},
		"a forged anchor": {
			`DELETE FROM audit_events WHERE` + ourEvent + `'x'; UPDATE audit_links SET entries = substr(entries, 1, 0) WHERE` + eventLink + `= 1`, "broken_link 1",
		},
		"links swapped": {
			`UPDATE audit_links SET seq = seq + 10 WHERE` + eventLink + `< 3; UPDATE audit_links SET seq = 13 - seq WHERE` + eventLink + `> 10`,
			"broken_link 1, broken_link 2, inserted x, inserted y",
		},
		"the tail of events": {`DELETE FROM audit_events WHERE` + ourEvent + `'z'; DELETE FROM audit_links WHERE` + eventLink + `= 3`, "cut_tail"},
		"the tail of calls":  {`DELETE FROM call_outcomes WHERE call_id = ` + c + `; DELETE FROM audit_links WHERE` + lastLink, "cut_tail"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, dbtest.Migrated(t))
			names := f.history(t)
			checkpoint, err := f.Checkpoint(t.Context(), org)
			must(t, err)
			theirs := f.wantIntact(t, otherOrg, "")
			for statement := range strings.SplitSeq(test.statements, ";") {
				f.exec(t, statement)
			}

			v := f.verify(t, org, checkpoint.Checkpoint)
			var found []string
			for _, finding := range v.Findings {
				what := fmt.Sprint(" ", finding.Link)
				if finding.Row != "" {
					what = " " + cmp.Or(names[finding.Row], finding.Row)
				} else if finding.Damage == audit.CutTail {
					what = ""
				}
				found = append(found, string(finding.Damage)+what)
			}
			if got := strings.Join(found, ", "); got != test.want || v.Intact != (got == "") || v.Intact != (v.Checkpoint == checkpoint.Checkpoint) {
				t.Errorf("found %q, want %q, in %+v", got, test.want, v)
			}
			if now := f.wantIntact(t, otherOrg, ""); now.Checkpoint != theirs.Checkpoint || now.Calls.Rows != 3 || now.Events.Rows != 3 {
				t.Errorf("the other organization has %+v", now)
			}
		})
	}
}

func TestCutTailShowsAfterTheChainHasGrownAgain(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	f.history(t)
	checkpoint := f.wantIntact(t, org, "").Checkpoint
	f.exec(t, `DELETE FROM audit_events WHERE org_id = 'org_a' AND action = 'z'`)
	f.exec(t, `DELETE FROM audit_links WHERE org_id = 'org_a' AND log = 'events' AND seq = 3`)
	f.event(t, org, "later")
	f.event(t, org, "later still")
	f.wantIntact(t, org, "")
	if v := f.verify(t, org, checkpoint); v.Damaged != 1 || v.Findings[0].Damage != audit.CutTail || v.Events.TailProven || !v.Calls.TailProven {
		t.Errorf("got %+v", v)
	}
}

func TestChainNeedsItsKey(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	f.history(t)
	v, err := audit.NewChain(newVault(t, 1)).Verify(t.Context(), f.db, org, "")
	if must(t, err); v.Intact || v.Findings[0].Damage != audit.BrokenLink {
		t.Errorf("got %+v", v)
	}
}

func TestManyInsertedRowsAreAllCounted(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	f.history(t)
	f.exec(t, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
		INSERT INTO audit_events SELECT 'evt_' || i, 'org_a', 1, '', '', 'w', '', '{}' FROM n`)
	if v := f.verify(t, org, ""); v.Damaged != 5000 || len(v.Findings) != 100 || v.Findings[99].Row == "" {
		t.Errorf("%d findings, of which %d are listed", v.Damaged, len(v.Findings))
	}
}

func TestTwoWritersShareOneChain(t *testing.T) {
	const each = 15
	at := dbtest.Migrated(t)
	writers := []fixture{open(t, at), open(t, at)}
	var work sync.WaitGroup
	for n, f := range writers {
		work.Go(func() {
			for i := range each {
				c := newCall("a")
				c.Started = c.Started.Add(time.Duration(n) * time.Minute) // Their ids must differ.
				c.OrgID = []string{org, otherOrg}[i%2]
				if err := f.Begin(c, true); err != nil {
					t.Error(err)
				}
				f.End(c, audit.OK, 0, 0)
				f.event(t, org, "x")
			}
		})
	}
	work.Wait()
	must(t, writers[1].Flush())
	ours, theirs := writers[0].wantIntact(t, org, ""), writers[0].wantIntact(t, otherOrg, "")
	if ours.Calls.Rows+theirs.Calls.Rows != 2*each || ours.Events.Rows != 2*each {
		t.Errorf("got %+v and %+v", ours, theirs)
	}
}

func TestBadCheckpointsAreRefused(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	f.history(t)
	good := f.wantIntact(t, org, "").Checkpoint
	bad := []string{f.wantIntact(t, otherOrg, "").Checkpoint, good + "0", "org_a.1-.0-", "org_a.99999999999999999999-.0-"}
	for length := 1; length < len(good); length++ {
		bad = append(bad, good[:length])
	}
	for _, checkpoint := range bad {
		if _, err := f.Verify(t.Context(), org, checkpoint); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%q: %v", checkpoint, err)
		}
	}
	all, err := audit.NewChain(newVault(t, 0)).VerifyAll(t.Context(), f.db, []string{good + "\n", strings.Replace(good, org, "org_gone", 1)})
	must(t, err)
	var verdicts []string
	for _, v := range all {
		verdicts = append(verdicts, fmt.Sprint(v.OrgID, " ", v.Intact))
	}
	if !slices.Equal(verdicts, []string{"org_a true", "org_b true", "org_gone false"}) {
		t.Errorf("got %q", verdicts)
	}
}
