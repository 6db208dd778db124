package app

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/capture"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/guard"
)

// makeChecks builds what every tool call passes through.
func (a *App) makeChecks() check.Set {
	a.Approvals = approval.New(approval.Options{
		DB: a.db, Vault: a.vault, Directory: a.Directory, Node: a.node, Connections: a.Connections, Agents: a.Agents, Logger: a.logger,
		PublicURL: a.URL, Life: a.settings.ApprovalLife,
		Held: func(ctx context.Context, held approval.Approval) { a.Approvals.Announce(ctx, a.Notices, held) },
	})
	a.undo = append(a.undo, a.Approvals.Close)
	a.Capture = &capture.Capture{DB: a.db, Directory: a.Directory, Connections: a.Connections, Log: a.Log, Retention: a.settings.Retention}
	a.Guards = &guard.Guards{DB: a.db, Directory: a.Directory, Connections: a.Connections, Agents: a.Agents, Builtins: a.Builtins, Node: a.node}
	a.Guards.Begin()
	a.startLimits()

	return check.Set{
		// What changes arguments comes before rules, which must read what is sent.
		Before: []check.Check{
			a.Validation.Check,
			a.Guards.FilterArguments,
			a.Approvals.ByConnection,
			a.Approvals.ByBinding,
			a.Guards.HoldWayOut,
		},
		// What is withheld has not been read.
		Answers: []check.AnswerCheck{
			a.Guards.FilterAnswer,
			a.Guards.NoteReading,
		},
		// Capture comes last in both, to keep only what the others let through.
		Admit: []check.Check{
			a.CallLimits.Admit,
			a.Capture.Arguments,
		},
		After: []check.ResultCheck{
			a.Capture.Result,
		},
	}
}
