package dbtest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// reusable is a schema that one test after another gets. Migrating and dropping one costs more than most tests do.
type reusable struct {
	name string
	// conn holds a lock on the name for as long as this process lives. A later one drops the schemas that have none.
	conn  *pgx.Conn
	reset string // puts the rows back as the migrations left them
	shape string
}

var (
	mu    sync.Mutex
	spare []*reusable
)

// shapeQuery sums up whatever a test may have changed in a schema besides its rows.
const shapeQuery = `SELECT string_agg(concat(relname, relchecks, relhasrules, relhastriggers,
	ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid ORDER BY attnum)), '' ORDER BY relname)
	FROM pg_class c WHERE relnamespace = current_schema()::regnamespace`

// Migrated is Location for a test that is not about making the database: on PostgreSQL its tables are there, as after a first opening.
func Migrated(t testing.TB) db.Location {
	t.Helper()
	if server() == "" {
		return Location(t)
	}
	var r *reusable
	mu.Lock()
	if last := len(spare) - 1; last >= 0 {
		r, spare = spare[last], spare[:last]
	}
	mu.Unlock()
	if r == nil {
		r = newReusable(t)
	}
	t.Cleanup(func() {
		if t.Failed() || column(t, r.conn, shapeQuery)[0] != r.shape {
			_ = r.conn.Close(context.Background())
			return
		}
		run(t, r.conn, r.reset)
		mu.Lock()
		defer mu.Unlock()
		spare = append(spare, r)
	})
	return inSchema(t, r.name)
}

func newReusable(t testing.TB) *reusable {
	t.Helper()
	r := &reusable{name: db.NewID("reused")}
	at := inSchema(t, r.name)
	r.conn = connect(t, at.URL)
	for _, left := range column(t, r.conn, `SELECT nspname FROM pg_namespace WHERE nspname LIKE 'reused\_%'`) {
		if column(t, r.conn, `SELECT pg_try_advisory_lock(hashtext('`+left+`'))::text`)[0] == "true" {
			run(t, r.conn, `DROP SCHEMA IF EXISTS `+left+` CASCADE`)
		}
	}
	run(t, r.conn, `SELECT pg_advisory_lock(hashtext('`+r.name+`')); CREATE SCHEMA `+r.name)
	_ = Open(t, at).Close()

	var deletions, insertions []string
	for i, table := range column(t, r.conn, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`) {
		deletions = append(deletions, fmt.Sprintf(`d%d AS (DELETE FROM %s)`, i, table))
		insertions = append(insertions, column(t, r.conn, `SELECT format('INSERT INTO %1$s SELECT * FROM json_populate_recordset(NULL::%1$s, %2$L)',
			'`+table+`', json_agg(t)) FROM `+table+` t HAVING count(*) > 0`)...)
	}
	// In one statement, the order of the tables does not matter to their references.
	r.reset = `WITH ` + strings.Join(deletions, ", ") + ` SELECT; ` + strings.Join(insertions, "; ")
	r.shape = column(t, r.conn, shapeQuery)[0]
	return r
}

func column(t testing.TB, conn *pgx.Conn, query string) []string {
	t.Helper()
	rows, _ := conn.Query(context.Background(), query) // Its error comes again below.
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	return values
}
