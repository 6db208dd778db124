package db

import (
	"context"
	"database/sql/driver"
	"errors"
)

// maxKeptText bounds one connection's statements by the length of their SQL, with which their memory grows.
const maxKeptText = 64 << 10

// keepingConnector makes SQLite's connections keep their statements prepared, as PostgreSQL's driver
// does by itself. Compiling a small query takes several times as long as running it.
type keepingConnector struct{ driver.Connector }

func (c keepingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &keepingConn{sqliteConn: conn.(sqliteConn), idle: map[string]statement{}}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// keepingConn needs no lock: database/sql holds one around each use of a connection, and of its rows.
type keepingConn struct {
	sqliteConn
	// idle lacks a statement while it runs, so the same query inside a loop over its rows gets another.
	idle     map[string]statement
	idleText int
}

// A statement without arguments is not kept. It may be a pragma, which acts when it is compiled.

func (c *keepingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if len(args) == 0 {
		return c.sqliteConn.ExecContext(ctx, query, args)
	}
	s, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	defer c.keep(query, s)
	return s.ExecContext(ctx, args)
}

func (c *keepingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if len(args) == 0 {
		return c.sqliteConn.QueryContext(ctx, query, args)
	}
	s, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := s.QueryContext(ctx, args)
	if err != nil {
		_ = s.Close() // It can only repeat err.
		return nil, err
	}
	return &keptRows{rows, c, query, s}, nil
}

func (c *keepingConn) take(ctx context.Context, query string) (statement, error) {
	if s, isKept := c.idle[query]; isKept {
		delete(c.idle, query)
		c.idleText -= len(query)
		return s, nil
	}
	s, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.(statement), nil
}

// keep makes room by dropping statements at random. Those in constant use soon come back.
func (c *keepingConn) keep(query string, s statement) {
	if _, isKept := c.idle[query]; isKept {
		_ = s.Close() // Closing a statement that has been reset cannot fail.
		return
	}
	c.idle[query] = s
	c.idleText += len(query)
	c.shrinkTo(maxKeptText)
}

func (c *keepingConn) shrinkTo(text int) {
	for query, s := range c.idle {
		if c.idleText <= text {
			return
		}
		_ = s.Close()
		delete(c.idle, query)
		c.idleText -= len(query)
	}
}

func (c *keepingConn) Close() error {
	c.shrinkTo(0)
	return c.sqliteConn.Close()
}

type keptRows struct {
	driver.Rows
	conn      *keepingConn
	query     string
	statement statement
}

func (r *keptRows) Close() error {
	if err := r.Rows.Close(); err != nil {
		return errors.Join(err, r.statement.Close())
	}
	r.conn.keep(r.query, r.statement)
	return nil
}
