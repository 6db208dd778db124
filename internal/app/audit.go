package app

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/tracing"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// keepPruning has one replica apply retention every hour, and soon after a start: a Jackfield may never run for that long.
func (a *App) keepPruning() {
	prune := func(ctx context.Context) {
		if err := a.Prune(ctx, time.Now()); err != nil && ctx.Err() == nil {
			a.logger.Warn("records past their retention could not be deleted", "error", err)
		}
	}
	a.inBackground(func(ctx context.Context) {
		if timing.Sleep(ctx, a.settings.RetentionDelay) {
			a.node.Hold(ctx, "retention", func(ctx context.Context) { timing.Every(ctx, time.Hour, nil, prune) })
		}
	})
}

// startTracing leaves a.tracer nil unless the environment names a collector.
func (a *App) startTracing(ctx context.Context) (err error) {
	if a.tracer, err = tracing.Start(ctx, a.trusting.HTTP, a.version, a.logger); a.tracer != nil {
		a.undo = append(a.undo, a.tracer.Close)
	}
	return err
}

// VerifyAudit checks every organization's chains, on the machine. Jackfield may be running.
func VerifyAudit(ctx context.Context, s Settings, checkpoints []string) (all []audit.Verification, err error) {
	err = withVault(ctx, s, func(d *db.DB, v *vault.Vault) error {
		all, err = audit.NewChain(v).VerifyAll(ctx, d, checkpoints)
		return err
	})
	return all, err
}
