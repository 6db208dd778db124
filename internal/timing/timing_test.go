package timing

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestLoopsRunWhenTheyAreDueUntilTheirContextEnds(t *testing.T) {
	for name, c := range map[string]struct {
		loop    func(context.Context, func(context.Context))
		seconds []float64
	}{
		"Every": {func(ctx context.Context, f func(context.Context)) {
			wake := make(chan struct{}, 1)
			time.AfterFunc(time.Second, func() { wake <- struct{}{} })
			Every(ctx, 2*time.Second, wake, f)
		}, []float64{0, 1, 2, 4}},
		"AfterEach":   {func(ctx context.Context, f func(context.Context)) { AfterEach(ctx, 2*time.Second, f) }, []float64{2, 4}},
		"no interval": {func(ctx context.Context, f func(context.Context)) { AfterEach(ctx, 0, f) }, nil},
		"Sleep": {func(ctx context.Context, f func(context.Context)) {
			for Sleep(ctx, 2*time.Second) {
				f(ctx)
			}
		}, []float64{2, 4}},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			defer cancel()
			var seconds []float64
			began := time.Now()
			c.loop(ctx, func(context.Context) { seconds = append(seconds, time.Since(began).Seconds()) })
			if !slices.Equal(seconds, c.seconds) {
				t.Errorf("%s ran at %v, not at %v", name, seconds, c.seconds)
			}
		})
	}
}

func TestABellWakesOnlyThoseWhoWaitedBeforeItRang(t *testing.T) {
	var bell Bell
	bell.Ring()
	first, second := bell.Next(), bell.Next()
	bell.Ring()
	<-first
	<-second
	select {
	case <-bell.Next():
		t.Error("a past ring was heard")
	default:
	}
}
