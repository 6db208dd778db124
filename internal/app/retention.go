package app

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
)

// keepPruningRuns applies the runs' retention at the start and every hour, on one replica.
func (a *App) keepPruningRuns() {
	days := a.settings.RunRetention
	if days == 0 {
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		a.node.Hold(ctx, "run retention", func(ctx context.Context) {
			cluster.Every(ctx, time.Hour, nil, func(ctx context.Context) {
				conversations, runs, err := a.Runs.Prune(ctx, time.Now().UTC().AddDate(0, 0, -days))
				if conversations+runs > 0 {
					a.logger.Info("runs past their retention were deleted", "runs", runs, "conversations", conversations)
				}
				if err != nil && ctx.Err() == nil {
					a.logger.Warn("runs past their retention could not be deleted", "error", err)
				}
			})
		})
	}()
	a.undo = append(a.undo, func() error {
		stop()
		<-stopped
		return nil
	})
}
