package main

import (
	"context"
	"fmt"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

const idleSessions = 1000

// footprint is one figure about Jackfield alone.
type footprint struct {
	title, unit string
	value       float64
	target      target
}

// memoryUse is in MiB of resident memory.
type memoryUse struct{ idle, addedBySessions float64 }

// measureMemory uses a new process for each kind of session, because the second
// would otherwise reuse the memory that the first had freed.
func (b *bench) measureMemory(ctx context.Context) ([]footprint, error) {
	open, err := withRig(b, func(r *rig) (memoryUse, error) { return r.holdSessions(ctx, true) })
	if err != nil {
		return nil, err
	}
	closed, err := withRig(b, func(r *rig) (memoryUse, error) { return r.holdSessions(ctx, false) })
	if err != nil {
		return nil, err
	}
	added := fmt.Sprintf("RSS added by %d idle sessions, connections ", idleSessions)
	return []footprint{
		{"Idle RSS", "MiB", max(open.idle, closed.idle), idleMiBTarget},
		{added + "open", "MiB", open.addedBySessions, sessionsMiBTarget},
		{added + "closed", "MiB", closed.addedBySessions, sessionsMiBTarget},
	}, nil
}

func (r *rig) holdSessions(ctx context.Context, keepConnections bool) (memoryUse, error) {
	j, err := r.startQuietJackfield(ctx)
	if err != nil {
		return memoryUse{}, err
	}
	idle, err := j.restingMiB(ctx)
	if err != nil {
		return memoryUse{}, err
	}

	var sessions []*mcpload.Session
	defer func() {
		for _, s := range sessions {
			s.Disconnect() // The sessions end with the process.
		}
	}()
	for i := range idleSessions {
		s, err := j.connectAndList()
		if err != nil {
			return memoryUse{}, j.process.Explain(fmt.Errorf("session %d: %w", i+1, err))
		}
		sessions = append(sessions, s)
		if !keepConnections {
			s.Disconnect()
		}
	}
	loaded, err := j.restingMiB(ctx)
	if err != nil {
		return memoryUse{}, err
	}
	// Forgetting sessions must not pass for holding them cheaply.
	for i, s := range sessions {
		if err := s.ListTools(len(basicTools)); err != nil {
			return memoryUse{}, fmt.Errorf("session %d after idling: %w", i+1, err)
		}
		s.Disconnect()
	}
	return memoryUse{idle: idle, addedBySessions: loaded - idle}, nil
}

// measureRestart times the way from exec to a whole tool list in a host's
// hands, on a data directory that has been used before.
func (b *bench) measureRestart(ctx context.Context) ([]footprint, error) {
	return withRig(b, func(r *rig) ([]footprint, error) {
		j, err := r.startQuietJackfield(ctx)
		if err != nil {
			return nil, err
		}
		var millis []float64
		for range b.rounds {
			if err := j.process.Stop(); err != nil {
				return nil, err
			}
			start := time.Now()
			if err := j.launch(); err != nil {
				return nil, err
			}
			if err := j.awaitToolList(ctx); err != nil {
				return nil, err
			}
			millis = append(millis, time.Since(start).Seconds()*1000)
		}
		return []footprint{{"From exec to the first `tools/list` after a restart", "ms", median(millis), restartMillisTarget}}, nil
	})
}

// startQuietJackfield returns a deployment that has served one list and no calls.
func (r *rig) startQuietJackfield(ctx context.Context) (*jackfield, error) {
	up, err := r.startUpstream(ctx, upstreamSpec{})
	if err != nil {
		return nil, err
	}
	j, err := r.startJackfield(ctx, up, "")
	if err != nil {
		return nil, err
	}
	return j, j.awaitToolList(ctx)
}

func (j *jackfield) awaitToolList(ctx context.Context) error {
	return j.process.Await(ctx, func() error {
		s, err := j.connectAndList()
		if err == nil {
			s.Disconnect()
		}
		return err
	})
}

// connectAndList does what a host does when it starts.
func (j *jackfield) connectAndList() (*mcpload.Session, error) {
	s, err := mcpload.Dial(mcpload.Host{
		URL: j.endpoint(), Header: control.Bearer(j.agentKey),
		Revision: mcpload.SessionRevision, Capabilities: j.rig.capabilities, Timeout: child.Patience,
	})
	if err != nil {
		return nil, err
	}
	if err := s.ListTools(len(basicTools)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// restingMiB returns the resident memory after the process has idled a while.
func (j *jackfield) restingMiB(ctx context.Context) (float64, error) {
	select {
	case <-time.After(j.rig.hold):
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	usage, err := procstat.Read(j.process.PID())
	return float64(usage.RSSKiB) / 1024, err
}
