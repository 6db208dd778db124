package routine

import (
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/notice"
)

// Mandate is a member's standing order to run an agent while nobody attends: a routine, or a trigger.
type Mandate struct {
	OrgID, CreatedBy      string
	Agent, AgentCreatedBy string
}

// ActorOf returns the actor that a mandate runs as: its creator's role, with no person behind it,
// and so with no personal accounts and no platform binding. lost is set if they may not run the agent.
func (s *Routines) ActorOf(ctx context.Context, m Mandate) (creator *identity.Actor, lost Reason, err error) {
	if creator, err = s.Directory.StandIn(ctx, m.OrgID, m.CreatedBy, false); fault.KindOf(err) != "" {
		return nil, CreatorLeft, nil
	} else if err != nil {
		return nil, "", err
	}
	if _, err = s.Agents.Runnable(ctx, creator, m.Agent); fault.KindOf(err) != "" {
		return nil, AccessLost, nil
	}
	return creator, "", err
}

// ReportLapse records that a mandate was switched off, and tells those who answer for it.
func (s *Routines) ReportLapse(ctx context.Context, tx *sqlx.Tx, m Mandate, why Reason, action, target string, message notice.Message) error {
	if err := s.Directory.Chain.Append(ctx, tx, audit.Event{
		OrgID: m.OrgID, Action: action, Target: target, Details: audit.Details{"agent": m.Agent, "reason": why},
	}); err != nil {
		return err
	}
	return s.Tell(ctx, tx, m, message)
}

// Tell sends a notice to a mandate's creator and the agent's maker or, with both gone, the admins.
func (s *Routines) Tell(ctx context.Context, tx *sqlx.Tx, m Mandate, message notice.Message) (err error) {
	const present = `SELECT id FROM members WHERE org_id = $1 AND removed_at IS NULL`
	message.To, err = db.All[string](ctx, tx, present+` AND id IN ($2, $3)`, m.OrgID, m.CreatedBy, m.AgentCreatedBy)
	if err == nil && len(message.To) == 0 {
		message.To, err = db.All[string](ctx, tx, present+` AND role IN ($2, $3)`, m.OrgID, identity.Owner, identity.Admin)
	}
	if err != nil {
		return err
	}
	return s.Notices.Post(ctx, tx, message)
}

func (r row) mandate() Mandate { return Mandate{r.OrgID, r.CreatedBy, r.Agent, r.AgentCreatedBy} }
