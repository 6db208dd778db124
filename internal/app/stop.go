package app

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

// quietAfter is how long no request must have come before a balancer is taken to have let go of its connections.
const quietAfter = 500 * time.Millisecond

// traffic is what a replica must see the end of before it stops.
type traffic struct {
	open atomic.Int32 // requests other than GETs, which may be streams that never end
	last atomic.Int64 // when one began or ended
}

// counted notes a replica's traffic. While it stops, each connection ends with its next response:
// closing an idle one could cross a request, which a balancer would not dare to send again.
func (a *App) counted(next http.Handler) http.Handler {
	if !a.node.Shared() {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.stopping.Load() && !cluster.Relayed(r) {
			w.Header().Set("Connection", "close")
		}
		if r.Method != http.MethodGet {
			a.traffic.open.Add(1)
			defer a.traffic.open.Add(-1)
		}
		a.traffic.touch()
		defer a.traffic.touch()
		next.ServeHTTP(w, r)
	})
}

func (t *traffic) touch() { t.last.Store(time.Now().UnixNano()) }

func (t *traffic) isQuiet() bool {
	return t.open.Load() == 0 && time.Since(time.Unix(0, t.last.Load())) > quietAfter
}

// Stop lets running calls finish, until the drain time is up or ctx ends. Then it
// ends every stream and child process, and writes the rest of the log.
func (a *App) Stop(ctx context.Context) error {
	const lastWrites = time.Second
	a.stopping.Store(true)
	timing.Sleep(ctx, a.settings.DrainDelay)
	ctx, cancel := context.WithTimeout(ctx, a.settings.DrainTimeout)
	defer cancel()
	a.node.Leave(ctx)
	if a.gateway.HandOver(ctx); a.seats.HasHeir() {
		a.yield(ctx)
	}
	idle := make(chan struct{})
	go func() {
		defer close(idle)
		_ = a.server.Shutdown(context.WithoutCancel(ctx)) // Close, below, ends its wait.
	}()

	a.Runs.Drain(ctx)
	a.Path.Drain(ctx)
	a.gateway.Close()
	select {
	case <-idle:
	case <-time.After(lastWrites):
	}
	a.Path.Drain(ctx) // A request that was still being read has become a call by now.
	select {
	case <-idle:
	case <-time.After(lastWrites):
	}
	_ = a.server.Close()
	a.Path.BequeathRests(context.WithoutCancel(ctx))
	return a.unwind()
}

// yield sends the balancer to the other replicas, and serves whatever still comes until nothing does.
func (a *App) yield(ctx context.Context) {
	a.listener.Shut(ctx)
	a.Runs.Drain(ctx)
	a.Path.Drain(ctx)
	for ctx.Err() == nil && (a.gateway.HasStreams() || !a.traffic.isQuiet()) {
		timing.Sleep(ctx, 10*time.Millisecond)
	}
}
