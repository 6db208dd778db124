package gateway

import (
	"context"
	"net/http"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// This file serves the revisions that begin with initialize.

// sessionParam names the session over HTTP+SSE.
const sessionParam = "session"

var errNoSession = refuse(http.StatusBadRequest, wire.CodeInvalidRequest,
	"This request has no session. Send initialize first, or use revision %s.", wire.Stateless)

var errSessionGone = refuse(http.StatusNotFound, wire.CodeInvalidRequest, "Session not found. Send initialize to start a new one.")

func (x *exchange) sessionID() string {
	if id := header(x.r, wire.HeaderSession); id != "" || x.r.URL.RawQuery == "" {
		return id
	}
	return x.r.URL.Query().Get(sessionParam)
}

// session returns the request's session. To any other key or endpoint it does not exist.
func (x *exchange) session() (*session, *refusal) {
	id := x.sessionID()
	if id == "" {
		return nil, errNoSession
	}
	s := x.sessions.get(id)
	if x.seat != nil && (s == nil || s.seat.Load().HasEnded()) {
		var err error
		if s, err = x.adopt(id); err != nil {
			x.Logger.Warn("a host's session could not be read", "error", err)
			return nil, refuse(http.StatusServiceUnavailable, wire.CodeInternal, "Jackfield cannot read its database. Try again later.")
		}
	}
	if s == nil || s.keyID != x.actor.KeyID || s.scope != x.scope {
		return nil, errSessionGone
	}
	if version := wire.Revision(header(x.r, wire.HeaderVersion)); version != "" && !version.HasSessions() {
		return nil, refuse(http.StatusBadRequest, wire.CodeInvalidRequest, "Unsupported protocol version %.40q.", version)
	}
	s.host.Touch(time.Now())
	return s, nil
}

func (x *exchange) callerIn(s *session) *call.Caller {
	g := s.greeted()
	caller := &call.Caller{
		Caller: connection.Caller{Host: &s.host, Capabilities: g.capabilities},
		Actor:  x.actor, Client: g.client, Revision: g.revision, LogLevel: wire.LogLevel(s.level.Load()), RequestID: x.requestID,
		Peer: s.host.Peer, Transport: x.r.Header,
	}
	if !s.overSSE {
		caller.Gone = x.r.Context().Done()
		caller.Peer = sessionPeer{s, &x.out, caller.Gone}
	}
	return caller
}

func (x *exchange) serveInSession(m *wire.Message) {
	s, refused := x.session()
	if m.Method == wire.Initialize && m.IsRequest() && (s == nil || !s.overSSE) {
		x.openSession(m)
		return
	}
	if refused != nil {
		x.reject(m, refused)
		return
	}
	work, refused := x.accept(s, m)
	switch {
	case refused != nil:
		x.reject(m, refused)
	case work == nil:
		x.out.w.WriteHeader(http.StatusAccepted)
	case s.overSSE:
		x.replyOverSSE(s, work)
		x.out.w.WriteHeader(http.StatusAccepted)
	default:
		x.out.keepOpen()
		if response := work(); response != nil {
			x.out.finish(http.StatusOK, response)
		} else {
			x.endWithoutResponse()
		}
	}
}

func (x *exchange) replyOverSSE(s *session, work func() *wire.Message) {
	s.replying.Add(1)
	go func() {
		defer s.replying.Add(-1)
		if response := work(); response != nil {
			sessionPeer{session: s}.send(response)
		}
	}()
}

// endWithoutResponse ends the reply to a cancelled request, which must be JSON or an event stream, even an empty one.
func (x *exchange) endWithoutResponse() {
	x.out.sendText(wire.KeepAlive)
	x.out.close()
}

func (x *exchange) openSession(m *wire.Message) {
	s := newSession(x.actor, x.scope)
	response, refused := x.initialize(s, m)
	if refused != nil {
		x.reject(m, refused)
		return
	}
	s.seat.Store(x.seat)
	x.sessions.add(s)
	x.shelve(s)
	x.out.w.Header().Set(wire.HeaderSession, s.host.ID)
	x.out.finish(http.StatusOK, response)
}

func (x *exchange) initialize(s *session, m *wire.Message) (*wire.Message, *refusal) {
	g := greeting{revision: wire.Revision(m.Body.Text("protocolVersion")), client: clientName(m.Body.Get("clientInfo"))}
	if g.revision == "" {
		return nil, refuse(http.StatusBadRequest, wire.CodeInvalidParams, "initialize needs a protocolVersion.")
	} else if !g.revision.HasSessions() {
		g.revision = wire.LastSession
	}
	g.capabilities = wire.CapabilitiesOf(m.Body.Get("capabilities"), g.revision)
	s.mu.Lock()
	s.greeting = g
	s.mu.Unlock()

	t, refused := x.toolsetToIntroduce(x.callerIn(s))
	if refused != nil {
		return nil, refused
	}
	lists := digestsOf(t, x.callerIn(s))
	s.mu.Lock()
	s.lists = lists
	s.mu.Unlock()
	return &wire.Message{ID: m.ID, Body: wire.Object{
		{Name: "protocolVersion", Value: wire.String(string(g.revision))},
		{Name: "capabilities", Value: t.Capabilities(g.revision)},
		{Name: "serverInfo", Value: x.serverInfo(t)},
	}.With("instructions", t.Instructions())}, nil
}

// accept takes one message of a session. For a request it returns the work that
// yields the response, which is nil if the host has cancelled the request.
func (x *exchange) accept(s *session, m *wire.Message) (work func() *wire.Message, refused *refusal) {
	if m.IsResponse() {
		if !s.answered(m) {
			x.passOn(s, m)
		}
		return nil, nil
	}
	caller := x.callerIn(s)
	if caller.Revision == "" { // a stream of HTTP+SSE, before its handshake
		if m.Method != wire.Initialize || !m.IsRequest() {
			return nil, errNoSession
		}
		response, refused := x.initialize(s, m)
		return func() *wire.Message { return response }, refused
	}
	t, refused := x.toolsetToUse(caller, m)
	if refused != nil {
		return nil, refused
	}
	if !m.IsRequest() {
		x.notified(s, caller, t, m)
		return nil, nil
	}

	// In these revisions hanging up does not cancel, so a change is left to
	// finish. Nobody could get the result of anything else.
	ctx := x.r.Context()
	if s.overSSE || m.Method == wire.ToolsCall && !t.IsReadOnly(m.Body) {
		ctx = context.Background()
	}
	ctx, cancel := context.WithCancel(ctx)
	id := string(m.ID)
	if refused = s.track(id, cancel); refused != nil {
		cancel()
		return nil, refused
	}
	return func() *wire.Message {
		defer s.host.Hold()()
		defer cancel()
		defer s.untrack(id)
		response := x.answerInSession(ctx, s, caller, t, m)
		if response.ID = m.ID; ctx.Err() != nil && !x.out.jsonOnly {
			return nil
		}
		return response
	}, nil
}

func (x *exchange) notified(s *session, caller *call.Caller, t *toolset.Toolset, m *wire.Message) {
	switch m.Method {
	case wire.Cancelled:
		if !s.cancel(m.Body.Get("requestId")) {
			x.passOn(s, m)
		}
	case wire.RootsChanged:
		for _, part := range t.Parts {
			part.Server.RootsChanged(caller.Caller)
		}
	}
}

func (x *exchange) answerInSession(ctx context.Context, s *session, caller *call.Caller, t *toolset.Toolset, m *wire.Message) *wire.Message {
	switch m.Method {
	case wire.Ping:
		return new(wire.Message)
	case wire.SetLevel:
		level := wire.LogLevelOf(m.Body.Text("level"))
		if level == 0 {
			return &wire.Message{Error: wire.NewError(wire.CodeInvalidParams, "level is not a log level.")}
		}
		s.level.Store(int32(level)) //nolint:gosec // There are eight.
		x.shelve(s)
		return new(wire.Message)
	case wire.Subscribe:
		defer x.shelve(s)
		return &wire.Message{Error: x.subscribe(ctx, &s.subscriptions, caller, t, upstream.Topic{URI: m.Body.Text("uri")}, s.host.Peer.Notify)}
	case wire.Unsubscribe:
		s.subscriptions.remove(upstream.Topic{URI: m.Body.Text("uri")})
		x.shelve(s)
		return new(wire.Message)
	}
	return x.answer(ctx, caller, t, m)
}

func (x *exchange) delete() {
	s, refused := x.session()
	switch {
	case refused == errNoSession:
		x.reject(nil, errMethod)
	case refused != nil:
		x.reject(nil, refused)
	default:
		x.sessions.end(s)
		err := x.unshelve(s)
		if x.passOn(s, nil); err != nil {
			x.reject(nil, refuse(http.StatusServiceUnavailable, wire.CodeInternal, "The session has ended, but that could not be stored yet."))
			return
		}
		x.out.w.WriteHeader(http.StatusNoContent)
	}
}
