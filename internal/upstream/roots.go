package upstream

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// RootsChanged tells the server to ask for the roots again.
func (s *Session) RootsChanged() {
	if !s.stateless() && s.options.Capabilities.Has(wire.Roots) {
		go s.post(&wire.Message{Method: wire.RootsChanged})
	}
}

// renewRoots has a server that keeps roots ask this request's peer for them.
// Stateless hosts with one key share a session, and may be in different projects.
func (s *Session) renewRoots(ctx context.Context, req *Request) {
	if !s.keepsRoots.Load() || req.Host != "" || req.Peer == s.options.Opener || req.Method != wire.ToolsCall {
		return
	}
	asked := s.rootsAsked.Load()
	renewing := &flight{Request: &Request{Peer: req.Peer, Key: req.Key}}
	_ = s.flights.enter(ctx, renewing, false) // It takes no turn, so it cannot fail.
	defer s.flights.leave(renewing, true)
	s.post(&wire.Message{Method: wire.RootsChanged})
	s.awaitRoots(ctx, asked)
}

// awaitRoots lets a server fetch its roots before a call, as it could from a host
// that connected long before calling. Pings mark the time. asked is how often it had asked before.
func (s *Session) awaitRoots(ctx context.Context, asked int64) {
	const settle = 25 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, s.patience())
	defer cancel()
	if _, _ = s.Do(ctx, s.heartbeat()); s.rootsAsked.Load() == asked {
		return
	}
	for timing.Sleep(ctx, settle) {
		if s.rootsAnswered.Load() == s.rootsAsked.Load() {
			break
		}
	}
	timing.Sleep(ctx, settle)
	_, _ = s.Do(ctx, s.heartbeat())
}
