package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/jmoiron/sqlx"
)

// ErrNoInstall says that Jackfield has never started on a database.
var ErrNoInstall = errors.New("it holds no Jackfield install")

// Snapshot is a database as it stood at one moment. Taking one changes nothing: it does not
// migrate, so a newer release can read what an older one is serving.
type Snapshot struct {
	*sqlx.Tx
	Format int64

	pool *sqlx.DB
}

// TakeSnapshot begins to read a database, which others may go on writing.
func TakeSnapshot(ctx context.Context, at Location) (_ *Snapshot, err error) {
	s, hasVersions := new(Snapshot), `SELECT 1 FROM sqlite_schema WHERE name = 'goose_db_version'`
	switch {
	case !at.Exists():
		return nil, ErrNoInstall
	case at.URL != "":
		s.pool, err = postgresPool(at.URL)
		hasVersions = `SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'goose_db_version'`
	default:
		s.pool, err = sqlitePool(filepath.Join(at.Dir, fileName), reading)
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = s.Close()
		}
	}()
	if s.Tx, err = s.pool.BeginTxx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}); err != nil {
		return nil, err
	}
	if found, err := Any(ctx, s, hasVersions); err != nil {
		return nil, err
	} else if !found {
		return nil, ErrNoInstall
	}
	if err := s.GetContext(ctx, &s.Format, `SELECT COALESCE(MAX(version_id), 0) FROM goose_db_version`); err != nil {
		return nil, err
	} else if s.Format == 0 {
		return nil, ErrNoInstall
	}
	return s, nil
}

// Close ends the snapshot.
func (s *Snapshot) Close() error {
	if s.Tx != nil {
		_ = s.Rollback() // It wrote nothing.
	}
	return s.pool.Close()
}

// NextRow returns a table's next row, which is good until the next call, or io.EOF after the last.
// Its values are nil, bool, int64, float64, string or []byte.
type NextRow func() ([]any, error)

// Read gives use the rows of a table, one at a time.
func (s *Snapshot) Read(ctx context.Context, t Table, use func(NextRow) error) error {
	rows, err := s.QueryContext(ctx, `SELECT `+t.columnList()+` FROM "`+t.Name+`"`) //nolint:rowserrcheck // The NextRow below does.
	if err != nil {
		return fmt.Errorf("reading the table %s: %w", t.Name, err)
	}
	defer func() { _ = rows.Close() }()
	values, places := make([]any, len(t.Columns)), make([]any, len(t.Columns))
	for i := range values {
		places[i] = &values[i]
	}
	return use(func() ([]any, error) {
		if rows.Next() {
			return values, rows.Scan(places...)
		} else if err := rows.Err(); err != nil {
			return nil, fmt.Errorf("reading the table %s: %w", t.Name, err)
		}
		return nil, io.EOF
	})
}
