package db_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

const subjectsAfter = `SELECT subject FROM sealed WHERE subject > $1 ORDER BY subject`

func expectSubjects(t *testing.T, q db.Querier, query string, args []any, want ...string) {
	t.Helper()
	if got, err := db.All[string](t.Context(), q, query, args...); err != nil || !slices.Equal(got, want) {
		t.Errorf("%.80s with %v: got %v, %v; want %v", query, args, got, err, want)
	}
}

func withSubjects(t *testing.T, d *db.DB) *db.DB {
	t.Helper()
	for _, subject := range []string{"a", "b", "c"} {
		_, err := d.Exec(t.Context(), insert, subject)
		must(t, err)
	}
	return d
}

func TestAQueryMayRunInsideALoopOverItsOwnRows(t *testing.T) {
	t.Parallel()
	d := withSubjects(t, open(t, t.TempDir()))
	must(t, d.Transact(t.Context(), func(tx *sqlx.Tx) error {
		expectSubjects(t, tx, subjectsAfter, []any{"b"}, "c")
		rows, err := tx.QueryContext(t.Context(), subjectsAfter, "")
		must(t, err)
		defer rows.Close()
		left := []string{"a", "b", "c"}
		for ; rows.Next(); left = left[1:] {
			expectSubjects(t, tx, subjectsAfter, []any{left[0]}, left[1:]...)
		}
		if len(left) > 0 {
			t.Errorf("the outer query ended before %v", left)
		}
		return rows.Err()
	}))
}

func TestAStatementWorksAgainWhateverBecameOfItsLastUse(t *testing.T) {
	t.Parallel()
	d := withSubjects(t, open(t, t.TempDir()))
	if _, err := d.Exec(t.Context(), insert, "a"); err == nil {
		t.Error("a subject was stored twice")
	}
	_, err := db.One[string](t.Context(), d.Read, "subject", subjectsAfter, "") // It leaves rows unread.
	must(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	rows, err := d.Read.QueryContext(cancelled, subjectsAfter, "")
	must(t, err)
	cancel()
	_, _ = rows.Err(), rows.Close()
	for i := range 100 { // More than a connection keeps.
		expectSubjects(t, d.Read, fmt.Sprint(subjectsAfter, strings.Repeat(" ", 1000+i)), []any{"b"}, "c")
	}
	_, err = d.Exec(t.Context(), insert, "d")
	must(t, err)
	expectSubjects(t, d.Read, subjectsAfter, []any{"b"}, "c", "d")
}

func TestAmongMatchesItsValuesAlone(t *testing.T) {
	t.Parallel()
	d := withSubjects(t, dbtest.Open(t, dbtest.Location(t)))
	for _, values := range [][]string{nil, {"b"}, {"a", "c"}} {
		list, args := db.Among(values, "o")
		expectSubjects(t, d.Read, `SELECT subject FROM sealed WHERE owner_id = $1 AND subject IN `+list+` ORDER BY subject`, args, values...)
	}
}

func TestUnlessMatchesOneValueOrAny(t *testing.T) {
	t.Parallel()
	d := withSubjects(t, dbtest.Open(t, dbtest.Location(t)))
	for anyValue, want := range map[bool][]string{false: {"b"}, true: {"a", "b", "c"}} {
		expectSubjects(t, d.Read, `SELECT subject FROM sealed WHERE `+db.Unless(anyValue, `subject`, `$1`)+` ORDER BY subject`, []any{"b"}, want...)
	}
}

func TestALookupAnswersFromWhatWasReadAheadOnlyForThoseKeysAndThatScope(t *testing.T) {
	t.Parallel()
	d := withSubjects(t, dbtest.Open(t, dbtest.Location(t)))
	subjects := &db.Lookup[string]{Query: `SELECT subject FROM sealed WHERE owner_id = $1 AND subject IN`, KeyOf: func(s string) string { return s }}
	ctx := subjects.Ahead(t.Context(), d.Read, []string{"a", "new", "a"}, "o")
	_, err := d.Exec(ctx, `UPDATE sealed SET subject = 'new' WHERE subject = 'a'`)
	must(t, err)
	for _, c := range []struct {
		key, owner string
		found      int
	}{{"a", "o", 1}, {"new", "o", 0}, {"b", "o", 1}, {"a", "another", 0}} {
		if rows, err := subjects.Get(ctx, d.Read, c.key, c.owner); err != nil || len(rows) != c.found {
			t.Errorf("%+v: got %v, %v", c, rows, err)
		}
	}
}
