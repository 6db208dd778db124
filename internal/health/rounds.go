package health

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

const batchSize = 64

// probeDue probes, a batch at a time, every server that was due when it began.
func (m *Monitor) probeDue(ctx context.Context) error {
	if err := m.recall(ctx, &m.hasWorked, selectWorked); err != nil {
		return err
	}
	for cutoff := (db.Time{Time: time.Now().Add(-m.Interval)}); ctx.Err() == nil; {
		// A connection is probed when it is made, so that is its first check.
		due, err := db.All[target](ctx, m.DB.Read, `
			SELECT c.org_id, c.id FROM connections c LEFT JOIN health_checks h ON h.connection_id = c.id
			WHERE c.scope <> $1 AND c.is_enabled AND COALESCE(h.checked_at, c.created_at) <= $2
			ORDER BY COALESCE(h.checked_at, c.created_at), c.id LIMIT $3`, connection.Personal, cutoff, batchSize)
		if err != nil || len(due) == 0 {
			return err
		}
		if due, err = m.claim(ctx, due, cutoff); err != nil {
			return err
		}
		m.probeAll(ctx, due, func(h connection.Health) {
			m.note(h)
			m.report(ctx, m.rememberWorking(ctx, h))
		})
	}
	return nil
}

// claim stamps the checks that no other process has taken. That comes before the probe, so a server that cannot be probed goes to the back too.
func (m *Monitor) claim(ctx context.Context, due []target, cutoff db.Time) (claimed []target, err error) {
	err = m.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		for _, t := range due {
			taken, err := db.All[target](ctx, tx, `
				INSERT INTO health_checks (connection_id, org_id, checked_at, has_worked)
				SELECT id, org_id, CAST($3 AS BIGINT), FALSE FROM connections WHERE org_id = $1 AND id = $2
				ON CONFLICT (connection_id) DO UPDATE SET checked_at = excluded.checked_at WHERE health_checks.checked_at <= $4
				RETURNING org_id, connection_id AS id`, t.OrgID, t.ID, db.Now(), cutoff)
			if err != nil {
				return err
			}
			claimed = append(claimed, taken...)
		}
		return nil
	})
	return claimed, err
}

// rememberWorking makes it an outage if a later change of address or credential breaks the connection.
func (m *Monitor) rememberWorking(ctx context.Context, h connection.Health) (err error) {
	m.mu.Lock()
	isNews := h.State == connection.OK && !m.hasWorked[h.ID]
	if isNews {
		m.hasWorked[h.ID] = true
	}
	m.mu.Unlock()
	if isNews {
		_, err = m.DB.Exec(ctx, `UPDATE health_checks SET has_worked = TRUE WHERE org_id = $1 AND connection_id = $2`, h.OrgID, h.ID)
	}
	return err
}
