package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

// Loader fills a database that is being created.
type Loader struct {
	Rows int64
	// Mended counts, by table.column, the texts in which bytes that PostgreSQL refuses became U+FFFD.
	Mended map[string]int

	conn     *sqlx.Conn
	tx       *sqlx.Tx
	postgres bool
}

// Create makes a database where there is none: it builds the tables of a format, has fill load them, and
// migrates them to the present. Unless all of that succeeds, nothing is left.
func Create(ctx context.Context, at Location, format int64, fill func(*Loader) error) error {
	if at.URL == "" {
		return createFile(ctx, at.Dir, format, fill)
	}
	config, err := parseAddress(at.URL)
	if err != nil {
		return err
	}
	pool := sqlx.NewDb(stdlib.OpenDB(*config), "pgx")
	defer func() { _ = pool.Close() }()
	return inTurn(ctx, config, func() error { return createSchema(ctx, pool, format, fill) })
}

func createSchema(ctx context.Context, pool *sqlx.DB, format int64, fill func(*Loader) error) error {
	var schema *string
	if err := pool.GetContext(ctx, &schema, `SELECT current_schema()`); err != nil {
		return err
	} else if schema == nil {
		return errors.New("the PostgreSQL database has no schema that its search_path names; create one")
	}
	if used, err := Any(ctx, pool, `SELECT 1 FROM pg_tables WHERE schemaname = current_schema()`); err != nil {
		return err
	} else if used {
		return fmt.Errorf("the PostgreSQL database is not empty: its schema %s has tables; use a new database or schema", *schema)
	}
	return build(ctx, pool, true, format, fill)
}

// createFile builds the database under another name, which it gives up only when it is whole.
func createFile(ctx context.Context, dir string, format int64, fill func(*Loader) error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	unlock, err := lockDirectory(dir)
	if err != nil {
		return fmt.Errorf("%w; stop it first", err)
	}
	defer func() { _ = unlock() }()
	path := filepath.Join(dir, fileName)
	for _, taken := range []string{path, path + "-wal"} { // SQLite would apply an old log to the new file.
		if _, err := os.Lstat(taken); err == nil {
			return fmt.Errorf("%s exists, and is never overwritten; move %s* away, or name another directory with --data", taken, fileName)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	draft := path + ".partial"
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	pool, err := sqlitePool(draft, "&_pragma=journal_mode(MEMORY)&_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	if err := errors.Join(build(ctx, pool, false, format, fill), pool.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func build(ctx context.Context, pool *sqlx.DB, postgres bool, format int64, fill func(*Loader) error) (err error) {
	dialect, types := goose.DialectSQLite3, strings.NewReplacer()
	if postgres {
		dialect, types = goose.DialectPostgres, postgresTypes
	}
	l := &Loader{postgres: postgres, Mended: map[string]int{}}
	if l.conn, err = pool.Connx(ctx); err != nil {
		return err
	}
	defer func() { _ = l.conn.Close() }()
	if l.tx, err = l.conn.BeginTxx(ctx, nil); err != nil {
		return err
	}
	defer func() { _ = l.tx.Rollback() }() // A no-op once committed.

	versions, err := database.NewStore(dialect, goose.DefaultTablename)
	if err != nil {
		return err
	}
	if err := versions.CreateVersionTable(ctx, l.tx); err != nil {
		return err
	}
	earlier, err := runMigrations(ctx, l.tx, types, 0, format)
	if err != nil {
		return err
	}
	if err := fill(l); err != nil {
		return err
	}
	later, err := runMigrations(ctx, l.tx, types, format, Format())
	if err != nil {
		return err
	}
	for _, version := range append(append([]int64{0}, earlier...), later...) { // goose begins its list with 0.
		if err := versions.Insert(ctx, l.tx, database.InsertRequest{Version: version}); err != nil {
			return err
		}
	}
	return l.tx.Commit()
}

// Load gives a table its rows, in place of any that a migration put there.
func (l *Loader) Load(ctx context.Context, t Table, next NextRow) error {
	_, err := l.tx.ExecContext(ctx, `DELETE FROM "`+t.Name+`"`)
	if err == nil && l.postgres {
		err = l.copyIn(ctx, t, next)
	} else if err == nil {
		err = l.insert(ctx, t, next)
	}
	if err != nil {
		return fmt.Errorf("writing the table %s: %w", t.Name, err)
	}
	return nil
}

func (l *Loader) insert(ctx context.Context, t Table, next NextRow) error {
	statement, err := l.tx.PrepareContext(ctx,
		`INSERT INTO "`+t.Name+`" (`+t.columnList()+`) VALUES (?`+strings.Repeat(", ?", len(t.Columns)-1)+`)`)
	if err != nil {
		return err
	}
	defer func() { _ = statement.Close() }()
	// The transaction ends with ctx. Given that, the driver would start a goroutine for each row.
	for ctx := context.WithoutCancel(ctx); ; l.Rows++ {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			_, err = statement.ExecContext(ctx, row...)
		}
		if err != nil {
			return err
		}
	}
}

func (l *Loader) copyIn(ctx context.Context, t Table, next NextRow) error {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	rows := pgx.CopyFromFunc(func() ([]any, error) {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		for i := range row {
			row[i] = l.strictly(t, t.Columns[i], row[i])
		}
		return row, err
	})
	err := l.conn.Raw(func(conn any) error {
		count, err := conn.(*stdlib.Conn).Conn().CopyFrom(ctx, pgx.Identifier{t.Name}, names, rows)
		l.Rows += count
		return err
	})
	if err == nil { // Until then, the planner would take the table for a small one.
		_, err = l.tx.ExecContext(ctx, `ANALYZE "`+t.Name+`"`)
	}
	return err
}

// strictly gives a value its column's type, which SQLite does not insist on.
func (l *Loader) strictly(t Table, c Column, value any) any {
	switch v := value.(type) {
	case int64:
		if c.Type == "BOOLEAN" {
			return v != 0
		}
	case []byte:
		if c.Type == "TEXT" {
			return l.strictly(t, c, string(v))
		} else if v == nil {
			return []byte{} // SQLite's driver reads an empty one as nil, which pgx writes as NULL.
		}
	case string:
		if c.Type == "BLOB" {
			return []byte(v)
		} else if mended := Text(v); mended != v {
			l.Mended[t.Name+"."+c.Name]++
			return mended
		}
	}
	return value
}

// Reserve keeps Jackfield from serving the SQLite database in dir, or fails if it does.
func Reserve(dir string) (release func() error, err error) { return lockDirectory(dir) }
