package app

import (
	"context"
	"errors"
	"time"
)

// Prune deletes whatever is past its retention at a time.
func (a *App) Prune(ctx context.Context, now time.Time) error {
	err := a.Log.Prune(ctx, a.settings.Retention, now)
	if a.settings.RunRetention == 0 {
		return err
	}
	conversations, runs, unpruned := a.Runs.Prune(ctx, now.UTC().AddDate(0, 0, -a.settings.RunRetention))
	if conversations+runs > 0 {
		a.logger.Info("runs past their retention were deleted", "runs", runs, "conversations", conversations)
	}
	return errors.Join(err, unpruned)
}
