package mcpload

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

// errorPause keeps a worker from spinning against an endpoint that is down.
const errorPause = 10 * time.Millisecond

// Run opens the sessions, applies the load and reports on it. Failed requests
// are counted in the report; an error means that there is nothing to report.
func Run(ctx context.Context, cfg Config) (*Report, error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	var sessions []*Session
	defer func() { each(sessions, (*Session).Close) }()
	for i := range cfg.Workers {
		s, err := Dial(cfg.Host)
		if err != nil {
			return nil, fmt.Errorf("session %d: %w", i+1, err)
		}
		sessions = append(sessions, s)
	}
	before, err := cfg.usage()
	if err != nil {
		return nil, err
	}

	start := time.Now()
	rep, latencies := applyLoad(ctx, cfg, sessions)
	elapsed := time.Since(start)

	select {
	case <-time.After(cfg.Hold):
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	after, err := cfg.usage()
	if err != nil {
		return nil, err
	}
	rep.RSSKiB, rep.PeakRSSKiB = after.RSSKiB, after.PeakKiB
	if rep.OK = len(latencies); rep.OK > 0 {
		slices.Sort(latencies)
		rep.PerSecond = float64(rep.OK) / elapsed.Seconds()
		rep.P50Micros = micros(latencies[rep.OK/2])
		rep.P99Micros = micros(latencies[rep.OK*99/100])
		rep.CPUMicros = micros(after.CPU-before.CPU) / float64(rep.OK)
	}
	return rep, nil
}

// applyLoad returns the failures, and the latency of each correct reply. A
// request in flight at the end is completed, so that counts can be compared
// with the server's.
func applyLoad(ctx context.Context, cfg Config, sessions []*Session) (*Report, []time.Duration) {
	var (
		sent      atomic.Int64
		mu        sync.Mutex // guards rep and latencies
		rep       Report
		latencies []time.Duration
	)
	self, start := os.Getpid(), time.Now()
	each(sessions, func(s *Session) {
		for time.Since(start) < cfg.Duration && ctx.Err() == nil {
			n := sent.Add(1)
			if cfg.Requests > 0 && n > cfg.Requests {
				return
			}
			var err error
			began := time.Now()
			if cfg.Method == ListTools {
				err = s.ListTools(cfg.MinTools)
			} else {
				err = s.callTool(cfg.Work, fmt.Sprintf("m-%d-%d.", self, n))
			}
			took := time.Since(began)

			mu.Lock()
			if err == nil {
				latencies = append(latencies, took)
			} else {
				rep.countFailure(err)
			}
			mu.Unlock()
			if err != nil {
				time.Sleep(errorPause)
			}
		}
	})
	return &rep, latencies
}

// each runs f on all the sessions at once, and waits.
func each(sessions []*Session, f func(*Session)) {
	var wg sync.WaitGroup
	for _, s := range sessions {
		wg.Go(func() { f(s) })
	}
	wg.Wait()
}

func micros(d time.Duration) float64 {
	return float64(d) / float64(time.Microsecond)
}

func (c *Config) usage() (procstat.Usage, error) {
	total, err := procstat.Read(c.PID)
	for i := 0; err == nil && i < len(c.OtherPIDs); i++ {
		var other procstat.Usage
		other, err = procstat.Read(c.OtherPIDs[i])
		total.CPU += other.CPU
	}
	return total, err
}
