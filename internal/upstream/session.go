package upstream

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// sendTimeout bounds a message that nobody waits for.
const sendTimeout = 5 * time.Second

// Info is what a server says of itself.
type Info struct {
	Capabilities wire.Raw `json:"capabilities,omitempty"`
	Server       wire.Raw `json:"server,omitempty"`
	Instructions wire.Raw `json:"instructions,omitempty"`
}

// Session is one conversation with a server. It is safe for concurrent use.
type Session struct {
	Dialect Dialect
	Info    Info

	dialer  *Dialer
	options Options
	link    link
	life    context.Context //nolint:containedctx // It is the session's lifetime.
	end     context.CancelCauseFunc
	closing sync.Once

	flights  flights
	asks     asks
	pace     pace
	heard    atomic.Int64 // messages received
	identity wire.Raw
	// revision is what requests are written in; the handshake changes it while streams are being read.
	revision atomic.Pointer[wire.Revision]

	rootsAsked, rootsAnswered atomic.Int64
	keepsRoots                atomic.Bool // it has asked for them when no call needed them

	listsMu   sync.Mutex
	stopLists func() // ends the subscription to list changes, if there is one

	levelMu sync.Mutex
	level   wire.LogLevel // the lowest that was set
}

var errClosed = &Failure{Reason: "its session was closed", MayHaveRun: true}

// Done is closed when the session has ended, for whatever reason.
func (s *Session) Done() <-chan struct{} { return s.life.Done() }

// Failure returns why the session ended, or nil while it lives.
func (s *Session) Failure() *Failure {
	if s.life.Err() == nil {
		return nil
	}
	return FailureOf(context.Cause(s.life))
}

// Close ends the session, and returns when its process, if any, is gone.
func (s *Session) Close() {
	s.end(errClosed)
	s.closing.Do(s.link.close)
}

// Abandon ends the session for the given reason. It must still be closed.
func (s *Session) Abandon(reason *Failure) { s.end(reason) }

// Offers returns one of the server's capabilities, and whether it declared it.
func (i Info) Offers(name string) (wire.Object, bool) {
	capabilities := wire.ObjectOf(i.Capabilities)
	return capabilities.Object(name), capabilities.Has(name)
}

func (s *Session) stateless() bool { return *s.revision.Load() == wire.Stateless }

// Do sends a request once, and returns the response, which may be a JSON-RPC
// error. Ending ctx cancels the request at the server. The error is a *Failure.
func (s *Session) Do(ctx context.Context, req *Request) (*wire.Message, error) {
	if req.LogLevel != 0 && !s.stateless() {
		s.lowerLogLevel(ctx, req.LogLevel)
	}
	s.renewRoots(ctx, req)
	f := &flight{Request: req}
	if err := s.flights.enter(ctx, f, s.asksBlindly()); err != nil {
		return nil, &Failure{Reason: "it was busy with a call that is waiting for someone's answer"}
	}
	m := &wire.Message{ID: wire.Int(f.id), Method: req.Method}
	m.Body = s.address(f, m.ID)

	response, err := s.link.roundTrip(ctx, f, m)
	if err == nil {
		s.heard.Add(1)
		s.pace.earn()
		s.flights.leave(f, true)
		s.conceal(response)
		return response, nil
	}
	failure := FailureOf(err)
	abandoned := ctx.Err() != nil && failure.MayHaveRun
	s.flights.leave(f, !abandoned)
	switch {
	case abandoned:
		s.cancel(m)
		return nil, FailureOf(ctx.Err())
	case failure.Stale:
		s.end(failure)
	}
	return nil, failure
}

func (s *Session) conceal(m *wire.Message) {
	if s.options.Conceal != nil {
		s.options.Conceal(m)
	}
}

// Call is Do for Jackfield's own requests: a JSON-RPC error is returned as a *wire.Error.
func (s *Session) Call(ctx context.Context, req *Request) (wire.Object, error) {
	response, err := s.Do(ctx, req)
	if err != nil {
		return nil, err
	}
	if e := response.Error; e != nil {
		e.Message = s.options.Redact(e.Message)
		return nil, e
	}
	return response.Body, nil
}

// address returns the request's params with the _meta that this server expects.
func (s *Session) address(f *flight, id wire.Raw) wire.Object {
	declared := f.Params.Get("_meta")
	if declared == nil && !s.stateless() {
		return f.Params
	}
	meta := wire.ObjectOf(declared).Without(wire.MetaVersion, wire.MetaCapabilities, wire.MetaClientInfo, wire.MetaLogLevel)
	if meta.Has("progressToken") {
		// Hosts choose the same tokens; our request id is unique in the session.
		meta = meta.With("progressToken", id)
	}
	if s.stateless() {
		meta = append(meta,
			wire.Member{Name: wire.MetaVersion, Value: statelessRevision},
			wire.Member{Name: wire.MetaCapabilities, Value: f.Capabilities.Declare(wire.Stateless)},
			wire.Member{Name: wire.MetaClientInfo, Value: s.identity})
		if f.LogLevel != 0 {
			meta = append(meta, wire.Member{Name: wire.MetaLogLevel, Value: f.LogLevel.Raw()})
		}
	}
	return f.Params.With("_meta", meta.OrAbsent())
}

var statelessRevision = wire.String(string(wire.Stateless))

// asksBlindly reports whether the server may send requests without saying which call they are for.
func (s *Session) asksBlindly() bool {
	return !s.stateless() && s.options.Capabilities&(wire.AnyElicitation|wire.AnySampling) != 0
}

// cancel tells the server that nobody waits for a request any more.
func (s *Session) cancel(request *wire.Message) {
	_, overHTTP := s.link.(*streamable)
	// Hanging up has told a stateless HTTP server, and a handshake may not be cancelled.
	if overHTTP && s.stateless() || request.Method == wire.Initialize || request.Method == wire.Discover {
		return
	}
	go s.post(&wire.Message{Method: wire.Cancelled, Body: wire.Object{{Name: "requestId", Value: request.ID}}})
}

// post sends a message whose loss needs no handling.
func (s *Session) post(m *wire.Message) {
	ctx, cancel := context.WithTimeout(s.life, sendTimeout)
	defer cancel()
	if err := s.link.send(ctx, m); err != nil {
		s.options.Logger.Debug("a message did not reach the server", "method", m.Method, "reason", FailureOf(err).Reason)
	}
}

// lowerLogLevel makes the session at least as verbose as a request wants. Each peer filters for itself.
func (s *Session) lowerLogLevel(ctx context.Context, level wire.LogLevel) {
	s.levelMu.Lock()
	lower := s.level == 0 || level < s.level
	if lower {
		s.level = level
	}
	s.levelMu.Unlock()
	if !lower {
		return
	}
	if _, logs := s.Info.Offers("logging"); logs {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		_, _ = s.Do(ctx, &Request{Method: wire.SetLevel, Params: wire.Object{{Name: "level", Value: level.Raw()}}}) // The call works without.
	}
}

// Responsive reports whether the server says anything at all before ctx ends.
func (s *Session) Responsive(ctx context.Context) bool {
	before := s.heard.Load()
	_, err := s.Do(ctx, s.heartbeat())
	return err == nil || s.heard.Load() > before || !errors.Is(ctx.Err(), context.DeadlineExceeded)
}

func (s *Session) heartbeat() *Request {
	if s.stateless() {
		return &Request{Method: wire.Discover}
	}
	return &Request{Method: wire.Ping}
}
