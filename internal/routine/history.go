package routine

import (
	"cmp"
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

const historyLength = 500

// NotStarted is the status of an occurrence that has no run.
const NotStarted run.Status = "not_started"

// Occurrence is one tick of a routine, or one request to run it now.
type Occurrence struct {
	ID          string     `json:"id"`
	DueAt       db.Time    `json:"due_at,omitzero" doc:"The tick; of several that were missed, the first."`
	RequestedBy string     `json:"requested_by,omitempty" doc:"The member who asked for it, if it was no tick."`
	Requester   string     `json:"requester,omitempty"`
	RunID       string     `json:"run_id,omitempty"`
	Status      run.Status `json:"status" enum:"running,waiting,completed,failed,cancelled,not_started"`
	Reason      run.Reason `json:"reason,omitempty" doc:"Why its run failed or was cancelled."`
	Problem     string     `json:"problem,omitempty" doc:"Why it has no run."`
	CreatedAt   db.Time    `json:"created_at"`
	EndedAt     db.Time    `json:"ended_at,omitzero"`
}

// History returns a page of a routine's occurrences, newest first.
func (s *Routines) History(ctx context.Context, actor *identity.Actor, id string, p db.Paging) (db.Page[Occurrence], error) {
	if _, err := find(ctx, s.DB.Read, actor, id, identity.ViewAgents); err != nil {
		return db.Page[Occurrence]{}, err
	}
	found, err := db.All[Occurrence](ctx, s.DB.Read, `
		SELECT o.id, o.due_at, o.requested_by, o.run_id, o.problem, o.created_at, COALESCE(p.name, '') AS requester,
			COALESCE(r.status, '') AS status, COALESCE(r.reason, '') AS reason, r.ended_at
		FROM routine_history o LEFT JOIN runs r ON r.id = o.run_id LEFT JOIN members m ON m.id = o.requested_by LEFT JOIN people p ON p.id = m.person_id
		WHERE o.org_id = $1 AND o.routine_id = $2 AND ($3 = '' OR o.id < $3)
			AND (o.run_id = '' OR r.id IS NOT NULL) -- Retention has not taken its run.
		ORDER BY o.id DESC LIMIT $4`, actor.OrgID, id, p.Cursor, p.Limit+1)
	for i := range found {
		found[i].Status = cmp.Or(found[i].Status, NotStarted)
	}
	return db.Cut(found, p, func(o Occurrence) string { return o.ID }), err
}

func (r row) remember(ctx context.Context, tx *sqlx.Tx, o Occurrence) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO routine_history (id, org_id, routine_id, due_at, requested_by, run_id, problem, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		o.ID, r.OrgID, r.ID, o.DueAt, o.RequestedBy, o.RunID, o.Problem, o.CreatedAt)
	if err == nil {
		_, err = tx.ExecContext(ctx, `
			DELETE FROM routine_history WHERE org_id = $1 AND routine_id = $2
			AND id <= (SELECT id FROM routine_history WHERE routine_id = $2 ORDER BY id DESC LIMIT 1 OFFSET $3)`, r.OrgID, r.ID, historyLength)
	}
	return err
}
