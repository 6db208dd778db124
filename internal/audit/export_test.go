package audit_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

func written(t *testing.T, export audit.Export, err error) string {
	t.Helper()
	must(t, err)
	var text strings.Builder
	must(t, export.Write(t.Context(), &text))
	return text.String()
}

func TestExportHasTheSelectedCallsInOrder(t *testing.T) {
	const calls = 3000 // Ours fill two pages exactly.
	f, start := open(t, dbtest.Migrated(t)), time.Now().Truncate(time.Second)
	for i := range calls {
		c := newCall(fmt.Sprint(i))
		c.Started, c.OrgID, c.Tool = start.Add(time.Duration(i)*time.Millisecond), []string{org, org, otherOrg}[i%3], fmt.Sprint(i%2)
		must(t, f.Begin(c, false))
		f.End(c, map[bool]audit.Outcome{true: audit.Timeout, false: audit.OK}[i > 2900], 0, 0)
	}
	for _, test := range []struct {
		audit.Filter
		selects func(i int) bool
	}{
		{audit.Filter{}, func(int) bool { return true }},
		{audit.Filter{Tool: "1"}, func(i int) bool { return i%2 == 1 }},
		{audit.Filter{Outcome: audit.Failed}, func(i int) bool { return i > 2900 }},
		{audit.Filter{Since: start.Add(3 * time.Millisecond), Until: start.Add(9 * time.Millisecond)}, func(i int) bool { return i >= 3 && i < 9 }},
		{audit.Filter{MemberID: "nobody\x00"}, func(int) bool { return false }},
	} {
		test.OrgID = org
		export, err := f.Export(t.Context(), test.Filter, audit.JSONLines)
		var got, want []string
		for line := range strings.Lines(written(t, export, err)) {
			var r audit.Record
			must(t, json.Unmarshal([]byte(line), &r))
			got = append(got, r.RequestID)
		}
		for i := range calls {
			if i%3 != 2 && test.selects(i) {
				want = append(want, fmt.Sprint(i))
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%+v: got %d calls, want %d", test.Filter, len(got), len(want))
		}
	}
}

func TestExportThatFailsMidwayIsNotTakenForWhole(t *testing.T) {
	export := audit.Export{Write: func(_ context.Context, w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<17))
		return errors.New("the database has gone")
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { export.Serve(w, r, slog.New(slog.DiscardHandler)) }))
	defer server.Close()
	resp, err := server.Client().Get(server.URL)
	must(t, err)
	if _, err := io.ReadAll(resp.Body); err == nil {
		t.Error("the download ended as if it were whole")
	}
}

func TestCSVHasTheFieldsOfJSONAndNoFormula(t *testing.T) {
	f := open(t, dbtest.Migrated(t))
	cells := [][2]string{
		{"=1+1", "'=1+1"}, {"+1", "'+1"}, {"-1", "'-1"}, {"@SUM(A1)", "'@SUM(A1)"}, {"\t=1", "'\t=1"}, {" \u00a0=1", "' \u00a0=1"}, {"＝1", "'＝1"},
		{`"=1`, `'"=1`}, {"a;=1;-2", "a;'=1;'-2"}, {"a\n=1", "a\n'=1"}, {`a,"b"`, `a,"b"`}, {"get-sum", "get-sum"}, {"żółw", "żółw"},
	}
	for _, cell := range cells {
		c := newCall("a")
		c.Tool = cell[0]
		f.finished(t, c)
	}
	f.event(t, org, "=1")
	for name, export := range map[string]func(audit.Format) (audit.Export, error){
		"tool": func(format audit.Format) (audit.Export, error) {
			return f.Export(t.Context(), audit.Filter{OrgID: org}, format)
		},
		"action": func(format audit.Format) (audit.Export, error) {
			return audit.ExportEvents(f.db.Read, org, time.Time{}, time.Time{}, format)
		},
	} {
		file, err := export(audit.CSV)
		rows, err := csv.NewReader(strings.NewReader(written(t, file, err))).ReadAll()
		must(t, err)
		file, err = export(audit.JSONLines)
		var first map[string]any
		must(t, json.NewDecoder(strings.NewReader(written(t, file, err))).Decode(&first))
		for field := range first {
			if !slices.Contains(rows[0], field) {
				t.Errorf("the CSV lacks %s", field)
			}
		}
		wanted := map[string][][2]string{"tool": cells, "action": {{"=1", "'=1"}}}[name]
		for i, cell := range wanted {
			if got := rows[i+1][slices.Index(rows[0], name)]; got != cell[1] {
				t.Errorf("%q became %q, want %q", cell[0], got, cell[1])
			}
		}
	}
}
