package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

// speed is one gateway's result in one row.
type speed struct {
	row                  speedRow
	gateway              string
	cpuMicros, perSecond float64
	databaseMicros       float64 // of PostgreSQL's CPU per call
	p50Micros, p99Micros float64
	ratio                float64 // to the plain proxy; NaN if there is none
}

// contender is a gateway in a row. Each has its own upstream, whose count of
// calls is therefore that gateway's alone.
type contender struct {
	name     string
	gateway  gateway
	upstream *upstream
	load     mcpload.Config
	calls    int // tool calls answered, the warm-up's too
	rounds   []*mcpload.Report
	// databaseCPU is what PostgreSQL has spent on all of those calls.
	databaseCPU time.Duration
}

func (b *bench) measureSpeed(ctx context.Context, row speedRow) ([]speed, error) {
	return withRig(b, func(r *rig) ([]speed, error) {
		contenders, err := r.startContenders(ctx, row)
		if err != nil {
			return nil, err
		}
		for _, c := range contenders {
			if _, err := c.applyLoad(ctx, b.warmUp); err != nil {
				return nil, err
			}
		}
		first, rounds, duration := 0, b.rounds, b.duration
		switch {
		case row.crowded:
			// The first are unmeasured, while its larger heap is touched for the first time.
			// That heap is collected every few seconds, so the rest must span several collections.
			first, rounds = -rounds, 4*rounds
		case row.name == latencyRow:
			// Its ratio is one of differences, which any drift of the machine upsets.
			rounds, duration = 4*rounds, duration/4
		}
		for round := first; round < rounds; round++ {
			for i := range contenders {
				c := contenders[(round-first+i)%len(contenders)] // Each round starts with another.
				report, err := c.applyLoad(ctx, duration)
				if err != nil {
					return nil, err
				}
				if round >= 0 {
					c.rounds = append(c.rounds, report)
				}
			}
		}

		var speeds []speed
		for _, c := range contenders {
			if err := c.checkCounts(ctx); err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			speeds = append(speeds, c.summary(row))
		}
		setRatios(speeds)
		return speeds, nil
	})
}

func (r *rig) startContenders(ctx context.Context, row speedRow) ([]*contender, error) {
	var contenders []*contender
	names := slices.DeleteFunc(slices.Clone(gatewayNames), func(name string) bool { return !r.uses(name) })
	if row.crowded {
		names = []string{aloneName, jackfieldName}
	}
	for _, name := range names {
		if row.bridged && (name == directName || name == nginxName) || row.upstream.oauth && name == sdkName {
			continue
		}
		served := row
		if row.bridged && name == plainName {
			served = smallRow
		}
		up, err := r.startUpstream(ctx, served.upstream)
		if err != nil {
			return nil, err
		}
		gw, err := r.startGateway(ctx, name, up, row)
		if err != nil {
			return nil, err
		}

		load := mcpload.Config{
			Host: mcpload.Host{
				URL: gw.url, Header: gw.header, Capabilities: r.capabilities, Timeout: child.Patience,
				Revision: cmp.Or(served.hostRevision, mcpload.SessionRevision),
			},
			Work: served.work,
			Hold: gw.logDelay,
		}
		load.Tool = gw.toolPrefix + load.Tool
		load.Wrapper = gw.wrapper
		if gw.process != nil {
			load.PID, load.OtherPIDs = gw.process.PID(), gw.otherPIDs
		}
		contenders = append(contenders, &contender{name: name, gateway: gw, upstream: up, load: load})
	}
	return contenders, nil
}

// applyLoad fails unless every request got its own, correct reply.
func (c *contender) applyLoad(ctx context.Context, duration time.Duration) (*mcpload.Report, error) {
	c.load.Duration = duration
	before, err1 := c.gateway.schema.CPU(ctx)
	report, err2 := mcpload.Run(ctx, c.load)
	after, err3 := c.gateway.schema.CPU(ctx)
	c.databaseCPU += after - before
	err := cmp.Or(err1, err2, err3)
	if err == nil && !report.Clean() {
		err = fmt.Errorf("%v", report)
	}
	switch {
	case err != nil && c.gateway.process != nil:
		return nil, c.gateway.process.Explain(err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", c.name, err)
	}
	if c.load.Method == mcpload.CallTool {
		c.calls += report.OK
	}
	return report, nil
}

// checkCounts exposes a gateway that caches, repeats or fails to record calls.
// Every call had its own message echoed, so equal counts mean once each.
func (c *contender) checkCounts(ctx context.Context) error {
	served, err := c.upstream.callsServed(ctx)
	switch {
	case err != nil:
		return err
	case served != c.calls:
		return fmt.Errorf("clients made %d calls, but the upstream served %d", c.calls, served)
	case c.gateway.checkLog != nil:
		return c.gateway.checkLog(ctx, c.calls)
	}
	return nil
}

// summary takes the medians of the rounds, but the mean of their CPU: a median
// would hide what only some rounds pay for, such as a garbage collection.
func (c *contender) summary(row speedRow) speed {
	var (
		cpu, calls          float64
		perSecond, p50, p99 []float64
	)
	for _, r := range c.rounds {
		cpu, calls = cpu+r.CPUMicros*float64(r.OK), calls+float64(r.OK)
		perSecond, p50, p99 = append(perSecond, r.PerSecond), append(p50, r.P50Micros), append(p99, r.P99Micros)
	}
	return speed{
		row: row, gateway: c.name, databaseMicros: float64(c.databaseCPU.Microseconds()) / float64(max(c.calls, 1)),
		cpuMicros: cpu / calls, perSecond: median(perSecond), p50Micros: median(p50), p99Micros: median(p99),
	}
}

// setRatios compares each gateway of one row with the plain proxy.
func setRatios(speeds []speed) {
	missing := speed{cpuMicros: math.NaN(), p50Micros: math.NaN()}
	direct, plain := missing, missing
	for _, s := range speeds {
		switch s.gateway {
		case directName:
			direct = s
		case plainName, aloneName:
			plain = s
		}
	}
	for i := range speeds {
		s := &speeds[i]
		switch {
		case s.gateway == directName:
			s.ratio = math.NaN()
		case s.row.name != latencyRow:
			s.ratio = s.cpuMicros / plain.cpuMicros
		case plain.p50Micros > direct.p50Micros:
			s.ratio = (s.p50Micros - direct.p50Micros) / (plain.p50Micros - direct.p50Micros)
		default: // One of the two was left out, or noise hid the proxy's cost.
			s.ratio = math.NaN()
		}
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
