package approval

import (
	"context"
	"fmt"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/rule"
)

// Keys of what is remembered for an actor.
type (
	rulesOfConnection struct{ *connection.Connection }
	callerFacts       struct{}
)

// ByConnection is the check of a connection's level and rules.
func (s *Approvals) ByConnection(ctx context.Context, c *check.Call) (check.Verdict, error) {
	part := c.Tool.Part
	rules, err := check.Remembered(c.Actor, rulesOfConnection{part.Connection}, func() ([]rule.Rule, error) { return rulesOf(ctx, s.DB.Read, part.Row) })
	if err != nil {
		return check.Verdict{}, err
	}
	return s.apply(ctx, c, rule.Policy{Level: part.Approval, Rules: rules}, part.ID, "The connection has calls like this one wait for approval.")
}

// ByBinding is the check of the agent's. Neither can loosen what the other says.
func (s *Approvals) ByBinding(ctx context.Context, c *check.Call) (check.Verdict, error) {
	policy := c.Tool.Part.Policy
	if policy.Level == "" && c.Tool.Part.Approval == "" && c.Conversation != "" {
		policy.Level = rule.Writes // No host is there to ask its user.
	}
	waits := c.Tool.Waits()
	if waits == builtin.LikeChange && policy.Level == rule.Writes {
		policy.Level = rule.All
	}
	verdict, err := s.apply(ctx, c, policy, c.Toolset.Agent, "The agent has calls like this one wait for approval.")
	switch {
	case waits == builtin.Always && verdict.Decision == check.Allow:
		verdict = check.Verdict{Decision: check.Hold, Reason: "Jackfield always has calls like this one wait for approval."}
	case waits == builtin.Never && verdict.Decision == check.Hold:
		verdict = check.Verdict{}
	}
	return verdict, err
}

func (s *Approvals) apply(ctx context.Context, c *check.Call, policy rule.Policy, holder, byLevel string) (check.Verdict, error) {
	if len(policy.Rules) > 0 {
		caller, err := check.Remembered(c.Actor, callerFacts{}, func() (rule.Caller, error) { return s.callerOf(ctx, c.Actor) })
		if err != nil {
			return check.Verdict{}, err
		}
		decisive, tried := policy.Match(&rule.Facts{Caller: caller, Agent: c.Toolset.Agent, Tool: c.Tool.Name, Arguments: c.Arguments})
		for _, match := range tried {
			s.trials.note(c, holder, match)
		}
		if decisive != nil {
			return verdictOf(*decisive), nil
		}
	}
	if policy.Level.Asks(c.Tool.ReadOnly) {
		return check.Verdict{Decision: check.Hold, Reason: byLevel}, nil
	}
	return check.Verdict{}, nil
}

// verdictOf keeps a denying condition from the model, which would only look for a way round it.
func verdictOf(m rule.Match) check.Verdict {
	switch {
	case m.Failure != nil:
		return check.Verdict{Decision: check.Deny, Reason: fmt.Sprintf("A rule for this tool could not be applied to the call (%.200s), which denies it.", m.Failure)}
	case m.Action == rule.Deny:
		return check.Verdict{Decision: check.Deny, Reason: "A rule denies this call. Do not try to get round it; tell the person."}
	case m.Action == rule.Ask:
		return check.Verdict{Decision: check.Hold, Reason: "A rule has this call wait for approval.", Detail: m.When, Approvers: m.Approvers, NotCaller: m.NotCaller}
	}
	return check.Verdict{}
}

func (s *Approvals) callerOf(ctx context.Context, actor *identity.Actor) (rule.Caller, error) {
	if actor.IsStranger() {
		return rule.Caller{}, nil
	}
	me, err := s.Directory.Me(ctx, actor)
	if err != nil {
		return rule.Caller{}, err
	}
	groups, err := groupsOf(ctx, s.DB.Read, actor)
	return rule.Caller{ID: me.ID, Name: me.Name, Email: me.Email, Role: me.Role, Groups: groups}, err
}

func rulesOf(ctx context.Context, q db.Querier, row connection.Row) ([]rule.Rule, error) {
	stored, err := db.All[db.List[rule.Rule]](ctx, q, `SELECT rules FROM connection_rules WHERE org_id = $1 AND connection_id = $2`, row.OrgID, row.ID)
	if len(stored) == 0 {
		return []rule.Rule{}, err
	}
	return stored[0], err
}

// Rules is a connection's rules, of which the first that applies to a call decides.
type Rules struct {
	Rules []rule.Rule `json:"rules" nullable:"false"`
}

// Rules returns a connection's.
func (s *Approvals) Rules(ctx context.Context, actor *identity.Actor, connectionID string) (Rules, error) {
	f, err := s.Connections.Seen(ctx, s.DB.Read, actor, connectionID)
	if err != nil {
		return Rules{}, err
	}
	rules, err := rulesOf(ctx, s.DB.Read, f.Row)
	return Rules{rules}, err
}

// SetRules replaces a connection's.
func (s *Approvals) SetRules(ctx context.Context, actor *identity.Actor, connectionID string, in Rules) (Rules, error) {
	in.Rules = append([]rule.Rule{}, in.Rules...)
	return in, s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		f, err := s.Connections.Managed(ctx, tx, actor, connectionID)
		if err != nil {
			return err
		}
		if err := rule.Check("rules", in.Rules, tx.HasGroup); err != nil {
			return err
		}
		if f.Scope == connection.Personal {
			tx.AffectsOnly(f.OwnerID)
		}
		tx.Do(`INSERT INTO connection_rules (connection_id, org_id, rules) VALUES ($1, $2, $3) ON CONFLICT (connection_id) DO UPDATE SET rules = excluded.rules`,
			f.ID, f.OrgID, db.List[rule.Rule](in.Rules))
		tx.Record("connection.rules", f.ID, audit.Details{"name": f.Name, "rules": in.Rules})
		return nil
	})
}
