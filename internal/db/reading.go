package db

import (
	"context"
	"database/sql/driver"

	"github.com/jackc/pgx/v5/stdlib"
)

// readingConn has database/sql try another connection when this one turns out to be broken, which a read can afford.
// pgx checks a pooled connection only after it has been idle for a second, and PostgreSQL can restart in less.
type readingConn struct{ *stdlib.Conn }

func (c readingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.Conn.QueryContext(ctx, query, plannedAnew(query, args))
	return rows, c.badIfBroken(ctx, err)
}

func (c readingConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.BeginTx(ctx, options)
	return tx, c.badIfBroken(ctx, err)
}

func (c readingConn) badIfBroken(ctx context.Context, err error) error {
	if err != nil && ctx.Err() == nil && c.Conn.Conn().IsClosed() {
		return driver.ErrBadConn
	}
	return err
}
