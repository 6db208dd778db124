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

func TestAConnectionThatBrokeInThePoolFailsNothing(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	if at.URL == "" {
		t.Skip("it needs JACKFIELD_TEST_POSTGRES")
	}
	name := db.NewID("broken")
	other, d := dbtest.Open(t, at), dbtest.Open(t, db.Location{URL: at.URL + "&application_name=" + name})
	for use, try := range map[string]func() error{
		"query": func() error {
			_, err := db.Any(t.Context(), d.Read, `SELECT 1 FROM sealed`)
			return err
		},
		"reading transaction": func() error {
			tx, err := d.Read.BeginTx(t.Context(), nil)
			if err != nil {
				return err
			}
			return tx.Rollback()
		},
		"write": func() error {
			_, err := d.Exec(t.Context(), `DELETE FROM sealed`)
			return err
		},
	} {
		must(t, errors.Join(try(), try())) // pgx checks a connection the first time that it is used again.
		ended, err := db.All[bool](t.Context(), other.Read, `SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE application_name = $1`, name)
		if err = errors.Join(err, try()); err != nil || len(ended) == 0 {
			t.Errorf("a %s, after %d connections were ended: %v", use, len(ended), err)
		}
	}
}
