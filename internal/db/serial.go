package db

import (
	"context"
	"database/sql/driver"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// beginInTurn makes the write transactions of all replicas follow one another, as SQLite's do.
// The timeout keeps a replica that has frozen in the middle of one from stopping the rest.
const beginInTurn = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '20s';
	SELECT pg_advisory_xact_lock(` + writingKey + `)`

// serialConn is a connection whose transactions begin in turn.
type serialConn struct{ *stdlib.Conn }

func (c serialConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return c.Conn.QueryContext(ctx, query, plannedAnew(query, args))
}

func (c serialConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return c.Conn.ExecContext(ctx, query, plannedAnew(query, args))
}

func (c serialConn) BeginTx(ctx context.Context, _ driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.Conn().BeginTx(ctx, pgx.TxOptions{BeginQuery: beginInTurn})
	if err != nil {
		if _ = c.Close(); ctx.Err() == nil {
			err = driver.ErrBadConn // Nothing has been done, so database/sql may try a new connection.
		}
		return nil, err
	}
	return serialTx{tx}, nil
}

// serialTx ends without a context, so that a caller's leaving cannot put a commit in doubt.
type serialTx struct{ tx pgx.Tx }

func (t serialTx) Commit() error   { return t.tx.Commit(context.Background()) }
func (t serialTx) Rollback() error { return t.tx.Rollback(context.Background()) }
