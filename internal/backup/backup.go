// Package backup writes a database to one file, and makes a database of such a file.
// A file belongs to neither SQLite nor PostgreSQL, so a copy between them is the one and then the other.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// ofTheLiving are the tables about running replicas, which a restored install must not take for its own.
var ofTheLiving = []string{"replicas", "signals", "duties", "seats", "host_sessions"}

// Summary says what was written or restored.
type Summary struct {
	TakenAt time.Time `json:"taken_at"`
	Format  int64     `json:"format"`
	Tables  int       `json:"tables"`
	Rows    int64     `json:"rows"`
	// Mended counts, by table.column, the texts in which bytes that PostgreSQL refuses became U+FFFD.
	Mended map[string]int `json:"mended,omitempty"`
}

// Write writes a database as it stands, while others may go on changing it. It needs no master key.
func Write(ctx context.Context, from db.Location, to io.Writer) (Summary, error) {
	snapshot, err := db.TakeSnapshot(ctx, from)
	if err != nil {
		return Summary{}, fmt.Errorf("the database cannot be read: %w", err)
	}
	defer func() { _ = snapshot.Close() }()
	tables, err := db.Tables(ctx, snapshot.Format)
	if err != nil {
		return Summary{}, fmt.Errorf("the database cannot be read: %w", err)
	}
	h := header{Format: snapshot.Format, TakenAt: time.Now().UTC().Truncate(time.Second)}
	h.Tables = slices.DeleteFunc(tables, func(t db.Table) bool { return slices.Contains(ofTheLiving, t.Name) })
	if h.Proof, err = vault.ProofOf(ctx, snapshot); err != nil {
		return Summary{}, fmt.Errorf("the database cannot be read: %w", err)
	}
	w, err := newWriter(to, h)
	if err != nil {
		return Summary{}, err
	}
	for _, t := range h.Tables {
		if err := snapshot.Read(ctx, t, w.table); err != nil {
			return Summary{}, err
		}
	}
	return h.summary(w.rows), w.close()
}

// Restore makes a database where there is none, all or nothing. It must have the backup's master key: masterKey, or else the key file in to.Dir.
func Restore(ctx context.Context, from io.Reader, to db.Location, masterKey string) (summary Summary, err error) {
	r, h, err := newReader(from)
	if err != nil {
		return summary, err
	}
	known, err := db.Tables(ctx, h.Format)
	if err != nil {
		return summary, fmt.Errorf("this backup cannot be read: %w", err)
	}
	for _, t := range h.Tables { // Names go into statements, so they must be our own.
		if !slices.ContainsFunc(known, func(k db.Table) bool { return k.Name == t.Name && slices.Equal(k.Columns, t.Columns) }) {
			return summary, fmt.Errorf("%w: format %d has no such table as its %.40q", ErrDamaged, h.Format, t.Name)
		}
	}
	if _, err := h.Proof.Unlock(to.Dir, masterKey); err != nil {
		return summary, fmt.Errorf("%w (a backup holds no key, and needs the one that was in use on %s)", err, h.TakenAt.Format(time.DateOnly))
	}
	err = db.Create(ctx, to, h.Format, func(l *db.Loader) error {
		for _, t := range h.Tables {
			if err := l.Load(ctx, t, r.table(len(t.Columns))); err != nil {
				// The checksum is at the end, so the database may be the first to notice damage.
				if ctx.Err() == nil && r.skipRest() != nil {
					return r.err
				}
				return err
			}
		}
		summary = h.summary(l.Rows)
		summary.Mended = l.Mended
		return r.close()
	})
	return summary, err
}

// Copy makes a database of another, all or nothing. The source is left as it is.
func Copy(ctx context.Context, from, to db.Location, masterKey string) (Summary, error) {
	r, w := io.Pipe()
	written := make(chan error, 1)
	go func() {
		_, err := Write(ctx, from, w)
		_ = w.CloseWithError(err)
		written <- err
	}()
	summary, err := Restore(ctx, r, to, masterKey)
	_ = r.Close()
	if unread := <-written; unread != nil && !errors.Is(unread, io.ErrClosedPipe) {
		return summary, unread
	}
	return summary, err
}
