package agent

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Current is the spec that a run follows.
type Current struct {
	Spec
	Number int // of the published version, or 0
	// AgentID tells the agent from an earlier one that had its slug.
	AgentID string
}

// ForRun returns an agent's published spec or, for a test, its draft. A draft cannot raise the published budget.
func (a *Agents) ForRun(ctx context.Context, actor *identity.Actor, slug string, draft bool) (Current, error) {
	if !draft {
		r, err := a.runnable(ctx, actor, slug)
		return Current{r.Published, r.Version, r.ID}, err
	}
	spec, err := a.Testable(ctx, actor, slug)
	if err != nil {
		return Current{}, err
	}
	r, err := a.find(ctx, a.db.Read, actor, slug, identity.EditAgents)
	if published := r.Published.Budget; published.MonthlyUSD > 0 && (spec.Budget.MonthlyUSD == 0 || spec.Budget.MonthlyUSD > published.MonthlyUSD) {
		spec.Budget = published
	}
	return Current{spec, r.Version, r.ID}, err
}

// ConnectionIDs returns those of the organization's connections that the spec binds.
func (s Spec) ConnectionIDs() (ids []string) {
	for _, b := range s.MCPServers {
		if b.ConnectionID != "" {
			ids = append(ids, b.ConnectionID)
		}
	}
	return ids
}
