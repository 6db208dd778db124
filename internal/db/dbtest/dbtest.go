// Package dbtest gives each test an empty database: SQLite or, if
// JACKFIELD_TEST_POSTGRES is a server's URL, a schema of its own there.
package dbtest

import (
	"context"
	"net/url"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

func server() string { return os.Getenv("JACKFIELD_TEST_POSTGRES") }

// Location returns the place of a new database.
func Location(t testing.TB) db.Location {
	t.Helper()
	if server() == "" {
		return db.Location{Dir: t.TempDir()}
	}
	schema := db.NewID("test")
	runOnce := func(statement string) {
		conn := connect(t, server())
		defer func() { _ = conn.Close(context.Background()) }()
		run(t, conn, statement)
	}
	runOnce("CREATE SCHEMA " + schema)
	t.Cleanup(func() { runOnce("DROP SCHEMA " + schema + " CASCADE") })
	return inSchema(t, schema)
}

func inSchema(t testing.TB, schema string) db.Location {
	t.Helper()
	address, err := url.Parse(server())
	if err != nil {
		t.Fatal(err)
	}
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return db.Location{Dir: t.TempDir(), URL: address.String()}
}

func connect(t testing.TB, address string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), address)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func run(t testing.TB, conn *pgx.Conn, statements string) {
	t.Helper()
	if _, err := conn.Exec(context.Background(), statements); err != nil {
		t.Fatal(err)
	}
}

// Open opens a database until the test ends.
func Open(t testing.TB, at db.Location) *db.DB {
	t.Helper()
	d, err := db.Open(t.Context(), at)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}
