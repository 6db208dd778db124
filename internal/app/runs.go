package app

import (
	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/project"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/spend"
)

func (a *App) keepRuns() {
	a.Projects = &project.Projects{DB: a.db, Directory: a.Directory, Agents: a.Agents}
	a.Spend = &spend.Ledger{DB: a.db, Directory: a.Directory}
	a.Runs = run.New(run.Options{
		DB: a.db, Directory: a.Directory, Agents: a.Agents, Models: a.Models, Toolsets: a.Toolsets, Approvals: a.Approvals, Path: a.Path,
		Logger: a.logger, Limits: a.settings.Message, StaleAfter: a.settings.StaleAfter, Node: a.node, Seats: a.seats,
	})
	a.Approvals.Decided = a.Runs.Nudge
	a.Agents.Checks = append(a.Agents.Checks, func(tx *identity.Tx, spec agent.Spec) error {
		if spec.Model == "" {
			return nil
		}
		return model.Check(tx.Ctx, tx, tx.Actor.OrgID, spec.Model, model.Chat)
	})
}
