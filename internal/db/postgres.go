package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

// postgresTypes covers all that the schema must say differently: SQLite's INTEGER has 64 bits, and makes a key the row's id.
// A statement that only tunes PostgreSQL is written as a comment.
var postgresTypes = strings.NewReplacer(" INTEGER ", " BIGINT ", " BLOB ", " BYTEA ", " WITHOUT ROWID", "", "-- PostgreSQL only: ", "")

// The keys of advisory locks. Installs in different schemas of one database do not meet.
const (
	usingKey     = `hashtext('jackfield ' || current_schema())`
	migratingKey = `hashtext('jackfield migrating ' || current_schema())`
	writingKey   = `hashtext('jackfield writing ' || current_schema())`
)

func openPostgres(ctx context.Context, address string) (*DB, error) {
	config, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	d := &DB{
		Read:  wrappedPool(config, func(c *stdlib.Conn) driver.Conn { return readingConn{c} }),
		Write: wrappedPool(config, func(c *stdlib.Conn) driver.Conn { return serialConn{c} }),
		lock:  func(ctx context.Context) (func() error, error) { return lockSchema(ctx, config) },
	}
	d.serve = func(ctx context.Context) (func() error, error) { return d.serveSchema(ctx, config) }
	d.configure()
	err = inTurn(ctx, config, func() error {
		if migrated, err := isMigrated(ctx, Location{URL: address}); err != nil {
			return err
		} else if !migrated { // An earlier release's replicas would go on writing in the old way.
			unlock, err := d.lock(ctx)
			if err != nil {
				return fmt.Errorf("this release must migrate it, so stop all earlier replicas first: %w", err)
			}
			defer func() { _ = unlock() }()
		}
		return migrate(ctx, d, goose.DialectPostgres, postgresTypes)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the PostgreSQL database: %w", err), d.Close())
	}
	return d, nil
}

// inTurn lets replicas start together, and during a restore: those that wait find nothing left to do.
func inTurn(ctx context.Context, config *pgx.ConnConfig, changeSchema func() error) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.Background()) }()
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(`+migratingKey+`)`); err != nil {
		return err
	}
	return changeSchema()
}

func tryLock(ctx context.Context, conn *pgx.Conn, function, refusal string) error {
	var locked bool
	err := conn.QueryRow(ctx, `SELECT `+function+`(`+usingKey+`)`).Scan(&locked)
	if err == nil && !locked {
		err = errors.New(refusal)
	}
	if err != nil {
		return errors.Join(err, conn.Close(ctx))
	}
	return nil
}

// unlockAll comes before closing, which alone would release a lock a moment after a successor wants it.
const unlockAll = `SELECT pg_advisory_unlock_all()`

func lockSchema(ctx context.Context, config *pgx.ConnConfig) (unlock func() error, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := tryLock(ctx, conn, "pg_try_advisory_lock", "another Jackfield is using this database"); err != nil {
		return nil, err
	}
	return func() error {
		_, _ = conn.Exec(context.Background(), unlockAll)
		return conn.Close(context.Background())
	}, nil
}

// serveSchema has d.Aside hold the lock, so that it is taken again when PostgreSQL has restarted.
func (d *DB) serveSchema(ctx context.Context, config *pgx.ConnConfig) (unlock func() error, err error) {
	d.Aside = sqlx.NewDb(stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		return tryLock(ctx, conn, "pg_try_advisory_lock_shared", "a command that needs this database to itself is running")
	})), "pgx")
	configurePool(d.Aside, 1)
	if err := d.Aside.PingContext(ctx); err != nil {
		return nil, errors.Join(err, d.Aside.Close())
	}
	return func() error {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = d.Aside.ExecContext(ctx, unlockAll)
		return d.Aside.Close()
	}, nil
}
