package trigger

import (
	"context"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

const (
	historyLength = 500
	maxQueued     = 100 // for one trigger
	// maxPayloadBytes is how much of an event a model is given.
	maxPayloadBytes = 128 << 10
)

// The statuses of a delivery that has no run, beside routine.NotStarted. One that has a run has the run's.
const (
	Queued   run.Status = "queued"
	Paused   run.Status = "paused"
	Filtered run.Status = "filtered"

	// Started is stored for one that has a run, and shown once that is no longer kept.
	Started run.Status = "started"
)

// Delivery is one event that reached a trigger.
type Delivery struct {
	ID        string     `json:"id"`
	Subject   string     `json:"subject" doc:"A webhook's event and action, or a message's subject."`
	Status    run.Status `json:"status" enum:"queued,paused,filtered,not_started,started,running,waiting,completed,failed,cancelled" doc:"Its run's, if it has one; started, if that is no longer kept."`
	RunID     string     `json:"run_id,omitempty"`
	Reason    run.Reason `json:"reason,omitempty" doc:"Why its run failed or was cancelled."`
	Problem   string     `json:"problem,omitempty" doc:"Why it has no run."`
	Repeats   int        `json:"repeats" doc:"How often it came again, and started nothing."`
	CreatedAt db.Time    `json:"created_at"`

	Payload   string `json:"-"`
	IsPartial bool   `json:"-"`
}

func newDelivery(subject, payload string) Delivery {
	d := Delivery{ID: db.NewID("dlv"), Subject: fmt.Sprintf("%.200s", db.Text(subject)), Status: Queued, CreatedAt: db.Now()}
	if payload = db.Text(payload); len(payload) > maxPayloadBytes {
		payload, d.IsPartial = strings.ToValidUTF8(payload[:maxPayloadBytes], ""), true
	}
	d.Payload = payload
	return d
}

// notStarted returns an entry of the history that says what went wrong.
func notStarted(problem error) Delivery {
	d := newDelivery("", "")
	d.Status, d.Problem = routine.NotStarted, problem.Error()
	return d
}

// Deliveries returns a page of a trigger's latest, newest first.
func (s *Triggers) Deliveries(ctx context.Context, actor *identity.Actor, id string, p db.Paging) (db.Page[Delivery], error) {
	if _, err := s.find(ctx, s.DB.Read, actor, id, ""); err != nil {
		return db.Page[Delivery]{}, err
	}
	found, err := db.All[Delivery](ctx, s.DB.Read, `
		SELECT d.id, d.subject, d.run_id, d.problem, d.repeats, d.created_at, COALESCE(r.status, d.status) AS status, COALESCE(r.reason, '') AS reason
		FROM trigger_deliveries d LEFT JOIN runs r ON r.id = d.run_id
		WHERE d.org_id = $1 AND d.trigger_id = $2 AND ($3 = '' OR d.id < $3) ORDER BY d.id DESC LIMIT $4`, actor.OrgID, id, p.Cursor, p.Limit+1)
	return db.Cut(found, p, func(d Delivery) string { return d.ID }), err
}

// remember stores deliveries, and forgets the oldest of those that are over.
func (r row) remember(ctx context.Context, tx *sqlx.Tx, deliveries ...Delivery) error {
	if len(deliveries) == 0 {
		return nil
	}
	for _, d := range deliveries {
		if d.Status != Queued {
			d.Payload = ""
		}
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO trigger_deliveries (id, org_id, trigger_id, subject, status, problem, payload, is_partial, repeats, run_id, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, '', $9)`, d.ID, r.OrgID, r.ID, d.Subject, d.Status, d.Problem, d.Payload, d.IsPartial, d.CreatedAt); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, `
		DELETE FROM trigger_deliveries WHERE org_id = $1 AND trigger_id = $2 AND status <> 'queued'
		AND id <= (SELECT id FROM trigger_deliveries WHERE trigger_id = $2 ORDER BY id DESC LIMIT 1 OFFSET $3)
		AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.id = trigger_deliveries.run_id AND r.due_at IS NOT NULL)`, r.OrgID, r.ID, historyLength)
	return err
}
