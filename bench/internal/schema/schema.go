// Package schema gives a benchmark a schema of its own in a PostgreSQL on this machine, and reads what the database spends on it.
package schema

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

// Schema is one install's database.
type Schema struct {
	URL string // for --database-url

	name     string
	conn     *pgx.Conn
	analyzed time.Time
}

// Open makes the schema unless it exists. name is a plain identifier.
func Open(ctx context.Context, server, name string) (*Schema, error) {
	address, err := url.Parse(server)
	if err = errors.Join(err, loopback.CheckURL(server)); err != nil {
		return nil, err
	}
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "CREATE SCHEMA IF NOT EXISTS "+name); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	query := address.Query()
	query.Set("search_path", name)
	query.Set("application_name", name)
	address.RawQuery = query.Encode()
	return &Schema{URL: address.String(), name: name, conn: conn}, nil
}

// Close drops the schema, unless it is to be kept.
func (s *Schema) Close(keep bool) (err error) {
	ctx := context.Background() // Also after an interrupt.
	if !keep {
		_, err = s.conn.Exec(ctx, "DROP SCHEMA "+s.name+" CASCADE")
	}
	return errors.Join(err, s.conn.Close(ctx))
}

func column[T any](ctx context.Context, s *Schema, query string) ([]T, error) {
	rows, _ := s.conn.Query(ctx, query, s.name) // CollectRows returns its error.
	return pgx.CollectRows(rows, pgx.RowTo[T])
}

// Vacuum does now what autovacuum would do some time after a load.
func (s *Schema) Vacuum(ctx context.Context) error {
	return s.forTables(ctx, "VACUUM ANALYZE", `SELECT tablename FROM pg_tables WHERE schemaname = $1`)
}

// KeepAnalyzed does each second what autovacuum does each minute, for a load that packs months into seconds.
// Until then PostgreSQL keeps the plans that it made for empty tables. It does nothing for a nil schema.
func (s *Schema) KeepAnalyzed(ctx context.Context) error {
	if s == nil || time.Since(s.analyzed) < time.Second {
		return nil
	}
	defer func() { s.analyzed = time.Now() }()
	return s.forTables(ctx, "ANALYZE", `SELECT relname FROM pg_stat_user_tables WHERE schemaname = $1 AND n_mod_since_analyze > 50 + n_live_tup / 2`)
}

func (s *Schema) forTables(ctx context.Context, command, query string) error {
	tables, err := column[string](ctx, s, query)
	for i := 0; err == nil && i < len(tables); i++ {
		_, err = s.conn.Exec(ctx, command+" "+pgx.Identifier{s.name, tables[i]}.Sanitize())
	}
	return err
}

// Bytes returns the size of its tables and their indexes.
func (s *Schema) Bytes(ctx context.Context) (total int64, err error) {
	sizes, err := column[int64](ctx, s, `SELECT pg_total_relation_size(format('%I.%I', schemaname, tablename)) FROM pg_tables WHERE schemaname = $1`)
	for _, size := range sizes {
		total += size
	}
	return total, err
}

// Backends returns the ids of the processes that serve URL's connections now.
func (s *Schema) Backends(ctx context.Context) ([]int, error) {
	return column[int](ctx, s, `SELECT pid FROM pg_stat_activity WHERE application_name = $1`)
}

// CPU returns what those processes have used. It leaves out the ones that all share, such as the checkpointer. A nil schema uses none.
func (s *Schema) CPU(ctx context.Context) (total time.Duration, err error) {
	if s == nil {
		return 0, nil
	}
	backends, err := s.Backends(ctx)
	for _, pid := range backends {
		usage, _ := procstat.Read(pid) // One that has just ended counts as nothing.
		total += usage.CPU
	}
	return total, err
}
