package db_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

func TestOutageNamesAFullOrAbsentDatabaseAndNothingElse(t *testing.T) {
	t.Parallel()
	d := dbtest.Open(t, db.Location{Dir: t.TempDir()})
	_, full := d.Exec(t.Context(), `PRAGMA max_page_count = 1; CREATE TABLE large AS SELECT zeroblob(1000000)`)
	_, absent := db.Open(t.Context(), db.Location{URL: "postgres://nobody@/none?host=" + t.TempDir()})
	for want, err := range map[string]error{"disk is full": full, "cannot be reached": absent} {
		if got := db.Outage(err); fault.KindOf(got) != fault.Unavailable || !strings.Contains(got.Error(), want) {
			t.Errorf("%v became %v, want %q", err, got, want)
		}
	}
	_, other := d.Exec(t.Context(), `DELETE FROM no_such_table`)
	if got := db.Outage(other); other == nil || !errors.Is(got, other) {
		t.Errorf("%v became %v", other, got)
	}
}
