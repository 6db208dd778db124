package db

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// ErrUnreached has no kind, so that nothing takes it for a verdict on the request, such as that its key has ended.
var ErrUnreached = errors.New("the database cannot be reached")

var (
	errFull = fault.New(fault.Unavailable, "the database's disk is full")
	errAway = fault.New(fault.Unavailable, "the database cannot be reached; try again later")
)

// Outage returns the fault to show a caller if err says that the database is full or away, and otherwise err.
// It is for entrances: inside, a fault means that trying again is of no use.
func Outage(err error) error {
	const diskFull = "53100"
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code() == sqlite3.SQLITE_FULL {
		return errFull
	}
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.Code == diskFull {
		return errFull
	}
	if IsAway(err) {
		return errAway
	}
	return err
}

// IsAway reports whether err says that the database could not be reached, or that the connection to it was lost.
func IsAway(err error) bool {
	const adminShutdown, crashShutdown, idleInTransaction = "57P01", "57P02", "25P03"
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok || errors.Is(err, driver.ErrBadConn) || errors.Is(err, ErrUnreached) {
		return true
	}
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == adminShutdown || e.Code == crashShutdown || e.Code == idleInTransaction)
}

// markLost tells a query's broken connection from any other, whose errors are the same.
func markLost(err error) error {
	if _, ok := errors.AsType[*net.OpError](err); ok || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return fmt.Errorf("%w: %w", ErrUnreached, err)
	}
	return err
}
