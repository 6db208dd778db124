package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func sqlitePool(path, options string) (*sqlx.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	// LIKE minds case as PostgreSQL's does, which is also faster.
	connector, err := sqlite.NewConnector(location.String() + "?_pragma=busy_timeout(2000)&_pragma=foreign_keys(1)&_pragma=case_sensitive_like(1)" + options)
	if err != nil {
		return nil, err
	}
	return sqlx.NewDb(sql.OpenDB(keepingConnector{connector}), "sqlite"), nil
}

func parseAddress(address string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil { // Its text may hold the password.
		return nil, errors.New("--database-url must look like postgres://user:password@host/database")
	}
	return config, nil
}

func postgresPool(address string) (*sqlx.DB, error) {
	config, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	return sqlx.NewDb(stdlib.OpenDB(*config), "pgx"), nil
}

// wrappedPool is a pool of PostgreSQL connections, each behind a wrapper.
func wrappedPool(config *pgx.ConnConfig, wrap func(*stdlib.Conn) driver.Conn) *sqlx.DB {
	return sqlx.NewDb(sql.OpenDB(wrappingConnector{stdlib.GetConnector(*config), wrap}), "pgx")
}

type wrappingConnector struct {
	driver.Connector
	wrap func(*stdlib.Conn) driver.Conn
}

func (c wrappingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return c.wrap(conn.(*stdlib.Conn)), nil
}

// String names a database without its password.
func (at Location) String() string {
	if at.URL == "" {
		return filepath.Join(at.Dir, fileName)
	}
	config, err := pgx.ParseConfig(at.URL)
	if err != nil {
		return "PostgreSQL"
	}
	return fmt.Sprintf("PostgreSQL at %s:%d/%s", config.Host, config.Port, config.Database)
}

// IsCorrupt reports whether SQLite has found its file damaged.
func IsCorrupt(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (e.Code()&0xff == sqlite3.SQLITE_CORRUPT || e.Code() == sqlite3.SQLITE_NOTADB)
}
