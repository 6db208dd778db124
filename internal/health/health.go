// Package health probes the organizations' and the operator's servers in turn, and tells people when one is down and when it is back.
package health

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

const maxProbing = 8

// Options configure a Monitor.
type Options struct {
	DB          *db.DB
	Connections *connection.Registry
	Notices     *notice.Notices
	Logger      *slog.Logger
	Interval    time.Duration // between two probes of one server; 0 is never
	Grace       time.Duration // for which a server must stay down, or up again, before anyone is told
}

// Monitor looks after the servers' health.
type Monitor struct {
	Options
	probing chan struct{} // has a place for each probe under way

	mu        sync.Mutex
	isDown    map[string]bool // as people were last told; by the connection's id
	hasWorked map[string]bool // at some periodic probe, however it was reached then
	suspects  map[string]suspect

	stop context.CancelFunc
	work sync.WaitGroup
}

// Start begins monitoring. ctx bounds only the start.
func Start(ctx context.Context, o Options) (*Monitor, error) {
	m := &Monitor{Options: o, probing: make(chan struct{}, maxProbing), suspects: map[string]suspect{}}
	if err := errors.Join(m.recall(ctx, &m.isDown, selectDown), m.recall(ctx, &m.hasWorked, selectWorked)); err != nil {
		return nil, err
	}
	ctx, m.stop = context.WithCancel(context.WithoutCancel(ctx))
	// Each looks several times in its period, so that nothing is found much later than it is due.
	m.every(ctx, o.Interval/15, m.probeDue)
	m.every(ctx, o.Grace/10, m.judgeSuspects)
	return m, nil
}

// Close stops the probes under way.
func (m *Monitor) Close() error {
	m.stop()
	m.work.Wait()
	return nil
}

const (
	selectDown   = `SELECT connection_id FROM outages`
	selectWorked = `SELECT connection_id FROM health_checks WHERE has_worked`
)

// recall reads one of the monitor's sets, to which other replicas add too.
func (m *Monitor) recall(ctx context.Context, set *map[string]bool, query string) error {
	ids, err := db.All[string](ctx, m.DB.Read, query)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	*set = map[string]bool{}
	for _, id := range ids {
		(*set)[id] = true
	}
	return nil
}

func (m *Monitor) every(ctx context.Context, period time.Duration, f func(context.Context) error) {
	m.work.Go(func() { timing.AfterEach(ctx, period, func(ctx context.Context) { m.report(ctx, f(ctx)) }) })
}

// report logs what is neither a fault, which only says that there was nothing to probe, nor caused by stopping.
func (m *Monitor) report(ctx context.Context, err error) {
	if err != nil && fault.KindOf(err) == "" && ctx.Err() == nil {
		m.Logger.Warn("servers' health could not be checked", "error", err)
	}
}

type target struct{ OrgID, ID string }

// probeAll starts the probes in order, and gives each result to found. One that cannot be probed has only its id.
func (m *Monitor) probeAll(ctx context.Context, targets []target, found func(connection.Health)) {
	var probes sync.WaitGroup
	defer probes.Wait()
	for _, t := range targets {
		select {
		case m.probing <- struct{}{}:
		case <-ctx.Done():
			return
		}
		probes.Go(func() {
			defer func() { <-m.probing }()
			h, err := m.Connections.CheckUp(ctx, t.OrgID, t.ID)
			if m.report(ctx, err); err != nil {
				h = connection.Health{Row: connection.Row{ID: t.ID}}
			}
			found(h)
		})
	}
}
