package limit

import (
	"context"
	"maps"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

type count struct {
	LimitID, Counter string
	EndsAt, Used     int64
}

// metersOf returns the meters of limits. A new one is empty until its counts are collected.
func (l *Limits) metersOf(rows ...row) []*meter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.meters == nil {
		l.meters = map[string]*meter{}
	}
	meters := make([]*meter, len(rows))
	for i, r := range rows {
		m := l.meters[r.ID]
		if m == nil {
			m = &meter{id: r.ID, Terms: r.Terms, revision: r.Revision}
			l.meters[r.ID] = m
		}
		m.mu.Lock()
		if r.Revision > m.revision { // The row may have been read before a change.
			m.Calls, m.revision = r.Calls, r.Revision
		}
		m.mu.Unlock()
		meters[i] = m
	}
	return meters
}

// Close saves the counts for the last time. Other replicas go on within the minute, so they get its counts too.
func (l *Limits) Close() error {
	l.mu.Lock()
	for _, m := range l.meters {
		if m.mu.Lock(); m.Period == Minute && l.Node.Shared() {
			m.unsaved = maps.Clone(m.used)
		}
		m.mu.Unlock()
	}
	l.mu.Unlock()
	return l.Save(context.Background(), time.Now())
}

// Save stores the hours' and days' counts that have changed, and frees those of past periods and of deleted limits.
func (l *Limits) Save(ctx context.Context, now time.Time) error {
	l.saving.Lock()
	defer l.saving.Unlock()
	meters, err := l.liveMeters(ctx)
	if err != nil {
		return err
	}
	var counts []count
	for _, m := range meters {
		m.mu.Lock()
		m.advance(now)
		for counter, used := range m.unsaved {
			counts = append(counts, count{m.id, counter, m.endsAt, used})
		}
		m.unsaved = nil
		m.mu.Unlock()
	}
	// Short transactions let the call log's writes in between.
	const batch = 200
	for err == nil && len(counts) > 0 {
		n := min(len(counts), batch)
		if err = l.store(ctx, counts[:n]); err == nil {
			counts = counts[n:]
		}
	}
	for _, c := range counts { // They are tried again next time.
		m := meters[c.LimitID]
		m.mu.Lock()
		m.markUnsaved(c.Counter)
		m.mu.Unlock()
	}
	return err
}

func (l *Limits) store(ctx context.Context, counts []count) error {
	return l.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		for _, c := range counts {
			if _, err := tx.ExecContext(ctx, `
				INSERT INTO limit_use (limit_id, counter, ends_at, used) SELECT id, $2, $3, $4 FROM call_limits WHERE id = $1
				ON CONFLICT (limit_id, counter) DO UPDATE SET ends_at = excluded.ends_at, used = excluded.used
				WHERE limit_use.ends_at <> excluded.ends_at OR limit_use.used < excluded.used`, c.LimitID, c.Counter, c.EndsAt, c.Used); err != nil {
				return err
			}
		}
		return nil
	})
}

// liveMeters forgets the meters whose limits are gone, as happens also with their connection or agent, and returns the rest.
func (l *Limits) liveMeters(ctx context.Context) (map[string]*meter, error) {
	l.mu.Lock()
	gone := maps.Clone(l.meters)
	if l.mu.Unlock(); len(gone) == 0 {
		return nil, nil
	}
	ids, err := db.All[string](ctx, l.DB.Read, `SELECT id FROM call_limits`)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		delete(gone, id)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for id := range gone {
		delete(l.meters, id)
	}
	return maps.Clone(l.meters), nil
}
