package db_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

func TestAStartDuringARestoreMakesNoDatabaseOfItsOwn(t *testing.T) {
	t.Parallel()
	at := db.Location{Dir: t.TempDir()}
	must(t, db.Create(t.Context(), at, db.Format(), func(*db.Loader) error {
		if _, err := db.Open(t.Context(), at); err == nil || !strings.Contains(err.Error(), "another Jackfield is using") || at.Exists() {
			t.Errorf("the start gave %v, and made a file: %t", err, at.Exists())
		}
		return nil
	}))
}

func TestADatabaseThatIsServedIsNotMigrated(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	d := dbtest.Open(t, at)
	unlock, err := d.Serve(t.Context())
	must(t, err)
	defer func() { must(t, unlock()) }()
	dbtest.Open(t, at) // With nothing to migrate, commands work beside the server.
	_, err = d.Exec(t.Context(), `DELETE FROM goose_db_version WHERE version_id = $1`, db.Format())
	must(t, err)
	if _, err := db.Open(t.Context(), at); err == nil || !strings.Contains(err.Error(), "another Jackfield is using") {
		t.Error("got", err)
	}
}

func TestAReplicaThatStartsDuringACopyWaitsForIt(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	if at.URL == "" {
		t.Skip("it needs JACKFIELD_TEST_POSTGRES")
	}
	watcher, started := dbtest.Open(t, dbtest.Location(t)), make(chan error, 1)
	start := func() error {
		d, err := db.Open(t.Context(), db.Location{URL: at.URL + "&application_name=starting_during_a_copy"})
		if err != nil {
			return err
		}
		_, err = db.One[string](t.Context(), d.Read, "copied row", `SELECT value FROM sealed`)
		return errors.Join(err, d.Close())
	}
	must(t, db.Create(t.Context(), at, db.Format(), func(l *db.Loader) error {
		go func() { started <- start() }()
		for waits := false; !waits && len(started) == 0; time.Sleep(5 * time.Millisecond) {
			var err error
			waits, err = db.Any(t.Context(), watcher.Read, `SELECT 1 FROM pg_stat_activity WHERE application_name = 'starting_during_a_copy' AND wait_event_type = 'Lock'`)
			must(t, err)
		}
		row, end := []any{"o", "s", "v"}, error(nil)
		return l.Load(t.Context(), db.Table{Name: "sealed", Columns: []db.Column{{Name: "owner_id"}, {Name: "subject"}, {Name: "value"}}}, func() ([]any, error) {
			defer func() { end = io.EOF }()
			return row, end
		})
	}))
	must(t, <-started)
}
