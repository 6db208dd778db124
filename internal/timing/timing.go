// Package timing waits, repeats and wakes, each until a context ends.
package timing

import (
	"context"
	"time"
)

// Sleep reports whether d passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// Every runs f at once, and then at each interval and each wake, until ctx ends. wake may be nil.
func Every(ctx context.Context, interval time.Duration, wake <-chan struct{}, f func(context.Context)) {
	for tick := time.Tick(interval); ctx.Err() == nil; {
		f(ctx)
		select {
		case <-tick:
		case <-wake:
		case <-ctx.Done():
		}
	}
}

// AfterEach runs f at the end of each interval until ctx ends. With an interval of 0, that is never.
func AfterEach(ctx context.Context, interval time.Duration, f func(context.Context)) {
	for tick := time.Tick(interval); ; {
		select {
		case <-tick:
			f(ctx)
		case <-ctx.Done():
			return
		}
	}
}
