// Package db opens the database, SQLite or PostgreSQL, and keeps its schema current.
//
// Each query is written once for both: it uses $N placeholders, stores times as
// integers (Unix microseconds), and names the organization whose rows it wants.
package db

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
)

const readers = 4

// Location says where the database is: at URL if that is set, and otherwise in Dir.
type Location struct{ Dir, URL string }

// DB is the database. Write transactions follow one another, among replicas too,
// so each sees all earlier ones, whichever database it is.
type DB struct {
	Read  *sqlx.DB
	Write *sqlx.DB
	// Aside is for the replicas' own bookkeeping, which waits for no other query. It is nil unless PostgreSQL is being served.
	Aside *sqlx.DB

	lock, serve func(context.Context) (unlock func() error, err error)
}

// Open opens or creates the database, and migrates it.
func Open(ctx context.Context, at Location) (*DB, error) {
	if at.URL != "" {
		return openPostgres(ctx, at.URL)
	}
	return openSQLite(ctx, at.Dir)
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func (d *DB) configure() {
	configurePool(d.Read, readers)
	configurePool(d.Write, 1)
}

// configurePool sizes a pool, and has a field such as OrgID scanned from the column org_id.
func configurePool(pool *sqlx.DB, size int) {
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.MapperFunc(func(field string) string { return strings.ToLower(wordStart.ReplaceAllString(field, "${1}_${2}")) })
}

// Lock gives a command the database to itself: it fails if any Jackfield serves it, and keeps them from starting.
func (d *DB) Lock(ctx context.Context) (unlock func() error, err error) { return d.lock(ctx) }

// Serve says that a Jackfield serves the database. Any number may serve PostgreSQL, but only one SQLite.
func (d *DB) Serve(ctx context.Context) (unlock func() error, err error) { return d.serve(ctx) }

// Close closes the database.
func (d *DB) Close() error { return errors.Join(d.Read.Close(), d.Write.Close()) }

// Transact runs f in one write transaction.
func (d *DB) Transact(ctx context.Context, f func(*sqlx.Tx) error) error {
	tx, err := d.Write.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // A no-op once committed.
	if err = f(tx); err == nil {
		err = tx.Commit()
	}
	return markLost(err)
}

// TransactYielding runs one of a long series of small transactions. Tool calls are recorded through the same
// connection, so if any write had to wait for this one, it keeps away for as long as this one took.
func (d *DB) TransactYielding(ctx context.Context, f func(*sqlx.Tx) error) error {
	var began time.Time
	var waitsBefore int64
	err := d.Transact(ctx, func(tx *sqlx.Tx) error {
		began, waitsBefore = time.Now(), d.Write.Stats().WaitCount
		return f(tx)
	})
	if err == nil && d.Write.Stats().WaitCount > waitsBefore {
		time.Sleep(min(time.Since(began), time.Second))
	}
	return err
}

// Exec runs one statement as a write transaction, and returns how many rows it changed.
func (d *DB) Exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = d.Transact(ctx, func(tx *sqlx.Tx) error {
		result, err := tx.ExecContext(ctx, statement, args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed, err
}

// Returning is Exec for a statement that returns rows.
func Returning[T any](ctx context.Context, d *DB, statement string, args ...any) (rows []T, err error) {
	err = d.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		rows, err = All[T](ctx, tx, statement, args...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}
