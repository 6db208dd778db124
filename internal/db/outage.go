package db

import (
	"database/sql/driver"
	"errors"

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
	const diskFull, adminShutdown, crashShutdown = "53100", "57P01", "57P02"
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code() == sqlite3.SQLITE_FULL {
		return errFull
	}
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok || errors.Is(err, driver.ErrBadConn) || errors.Is(err, ErrUnreached) {
		return errAway
	}
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch e.Code {
		case diskFull:
			return errFull
		case adminShutdown, crashShutdown:
			return errAway
		}
	}
	return err
}
