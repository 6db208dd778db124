package widget

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	// maxAnswering bounds a widget's open runs, and so how far they can overshoot its budget.
	maxAnswering = 20
	busyPause    = 5 * time.Second
)

// use is what a widget has used of a month.
type use struct{ Messages, Unpriced, Cost int64 }

func thisMonth() string { return time.Now().UTC().Format("2006-01") }

const (
	unbooked = ` FROM widget_messages m LEFT JOIN runs r ON r.id = m.run_id WHERE NOT m.is_booked`
	sums     = `COUNT(*) AS messages, COUNT(CASE WHEN r.cost_is_lower_bound THEN 1 END) AS unpriced, CAST(COALESCE(SUM(r.cost), 0) AS BIGINT) AS cost`
)

// useThisMonth is one statement, so that it counts a message once while Tidy books it.
func (r row) useThisMonth(ctx context.Context, q db.Querier) (total use, err error) {
	parts, err := db.All[use](ctx, q, `
		SELECT messages, unpriced, cost FROM widget_months WHERE org_id = $1 AND widget_id = $2 AND month = $3
		UNION ALL SELECT `+sums+unbooked+` AND m.org_id = $1 AND m.widget_id = $2 AND m.month = $3`, r.OrgID, r.ID, thisMonth())
	for _, part := range parts {
		total = use{total.Messages + part.Messages, total.Unpriced + part.Unpriced, total.Cost + part.Cost}
	}
	return total, err
}

func (r row) isUsedUp(used use) bool {
	return used.Messages >= r.MonthlyMessages || used.Cost >= r.Budget
}

// admit refuses a message for which one of the widget's limits has no room.
func (r row) admit(ctx context.Context, q db.Querier, sender string) error {
	if err := r.checkHour(ctx, q, codeTooFast, r.VisitorHourly, ` AND sender = $5`, sender); err != nil {
		return err
	}
	if used, err := r.useThisMonth(ctx, q); err != nil {
		return err
	} else if r.isUsedUp(used) {
		return errUnavailable
	}
	if err := r.checkHour(ctx, q, codeBusy, r.Hourly, ``); err != nil {
		return err
	}
	isFull, err := db.Any(ctx, q, `SELECT 1`+unbooked+` AND m.org_id = $1 AND m.widget_id = $2 AND r.due_at IS NOT NULL LIMIT 1 OFFSET $3`, r.OrgID, r.ID, maxAnswering-1)
	if isFull {
		return tooMany(codeBusy, busyPause)
	}
	return err
}

// checkHour looks for the message that fills the last hour, since there is room again once that is an hour old.
func (r row) checkHour(ctx context.Context, q db.Querier, code string, limit int64, condition string, args ...any) error {
	since := db.Time{Time: time.Now().Add(-time.Hour)}
	filling, err := db.All[struct{ CreatedAt db.Time }](ctx, q, `
		SELECT created_at FROM widget_messages WHERE org_id = $1 AND widget_id = $2 AND created_at > $3`+condition+`
		ORDER BY created_at DESC LIMIT 1 OFFSET $4`, append([]any{r.OrgID, r.ID, since, limit - 1}, args...)...)
	if len(filling) > 0 {
		return tooMany(code, filling[0].CreatedAt.Sub(since.Time))
	}
	return err
}

// count admits a message in the transaction that stores its run. Those are serial across replicas, so the limits on messages are exact.
func (r row) count(tx *identity.Tx, sender, runID string) error {
	if err := r.admit(tx.Ctx, tx, sender); err != nil {
		return err
	}
	tx.Do(`INSERT INTO widget_messages (run_id, org_id, widget_id, sender, month, is_booked, created_at) VALUES ($1, $2, $3, $4, $5, FALSE, $6)`,
		runID, r.OrgID, r.ID, sender, thisMonth(), db.Now())
	return nil
}

// Tidy adds ended runs to their widgets' months, which outlast them, and forgets old messages and visits. Any replica may do it at any time.
func (s *Widgets) Tidy(ctx context.Context, now time.Time) error {
	hourAgo := db.Time{Time: now.Add(-time.Hour)}
	hasWork, err := db.Any(ctx, s.DB.Read, `
		SELECT 1 FROM widget_messages WHERE NOT is_booked OR created_at <= $1 UNION ALL SELECT 1 FROM widget_visits WHERE expires_at <= $2`, hourAgo, db.Time{Time: now})
	if !hasWork {
		return err
	}
	return s.DB.Transact(ctx, func(sql *sqlx.Tx) (err error) {
		do := func(statement string, args ...any) {
			if err == nil {
				_, err = sql.ExecContext(ctx, statement, args...)
			}
		}
		const ended = unbooked + ` AND r.due_at IS NULL`
		do(`INSERT INTO widget_months AS w (widget_id, month, org_id, messages, unpriced, cost)
			SELECT m.widget_id, m.month, m.org_id, ` + sums + ended + ` GROUP BY m.widget_id, m.month, m.org_id
			ON CONFLICT (widget_id, month) DO UPDATE
			SET messages = w.messages + excluded.messages, unpriced = w.unpriced + excluded.unpriced, cost = w.cost + excluded.cost`)
		do(`UPDATE widget_messages SET is_booked = TRUE WHERE run_id IN (SELECT m.run_id` + ended + `)`)
		do(`DELETE FROM widget_messages WHERE is_booked AND created_at <= $1`, hourAgo)
		do(`DELETE FROM widget_visits WHERE expires_at <= $1`, db.Time{Time: now})
		return err
	})
}
