package app

import (
	"context"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
)

// inBackground does work until the app stops, which waits for it.
func (a *App) inBackground(work func(context.Context)) {
	ctx, stop := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { work(ctx) })
	a.undo = append(a.undo, func() error {
		stop()
		working.Wait()
		return nil
	})
}

// every does a chore at intervals until the app stops. failure is the warning for one that fails.
func (a *App) every(interval time.Duration, failure string, chore func(ctx context.Context, now time.Time) error) {
	a.inBackground(func(ctx context.Context) {
		timing.AfterEach(ctx, interval, func(ctx context.Context) {
			if err := chore(ctx, time.Now()); err != nil && ctx.Err() == nil {
				a.logger.Warn(failure, "error", err)
			}
		})
	})
}

// keepSavingUse stores keys' times of last use every minute, and at the end.
func (a *App) keepSavingUse() {
	save := func(ctx context.Context) {
		if err := a.Directory.SaveUse(context.WithoutCancel(ctx)); err != nil {
			a.logger.Warn("keys' last use could not be stored", "error", err)
		}
	}
	a.inBackground(func(ctx context.Context) {
		timing.AfterEach(ctx, time.Minute, save)
		save(ctx)
	})
}
