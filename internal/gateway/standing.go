package gateway

import (
	"context"
	"net/http"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// get opens a session's standing stream. With no session it begins one over
// HTTP+SSE, the only HTTP transport of the first revision.
func (x *exchange) get() {
	s, refused := x.session()
	if refused == errNoSession {
		if header(x.r, wire.HeaderVersion) == string(wire.Stateless) || !strings.Contains(header(x.r, "Accept"), wire.SSEType) {
			x.reject(nil, errMethod)
			return
		}
		s, refused = newSession(x.actor, x.scope), nil
		s.overSSE, s.host.ID = true, call.HeldBy(x.Node, s.host.ID)
	} else if refused == nil && s.overSSE {
		refused = refuse(http.StatusConflict, wire.CodeInvalidRequest, "This session already has its stream.")
	}
	if refused == nil {
		_, refused = x.toolsetFor(x.callerIn(s))
	}
	if refused != nil {
		x.reject(nil, refused)
		return
	}

	ctx, end := context.WithCancel(x.r.Context())
	defer end()
	defer x.out.close()
	standing := &standingStream{&x.out, end}
	s.stand(standing)
	defer s.sit(standing)
	if s.overSSE {
		x.sessions.add(s)
		defer x.sessions.end(s)
		x.out.sendText("event: endpoint\ndata: " + x.BasePath + x.r.URL.EscapedPath() + "?" + sessionParam + "=" + s.host.ID + "\n\n")
	} else {
		x.out.sendText(wire.KeepAlive)
	}
	x.out.keepOpen()

	x.watch(ctx, watcher{
		caller: func() *call.Caller { return x.callerIn(s) }, subscriptions: &s.subscriptions, swap: s.swapLists,
		changed: func(spec wire.ListSpec) { x.out.send(&wire.Message{Method: spec.Changed}) },
	})
	if x.isParting() {
		x.part(ctx, s)
	}
}

// stand makes a stream the standing one. Any earlier one may be dead without our knowing, so it ends.
func (s *session) stand(stream *standingStream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.standing != nil {
		s.standing.end()
	}
	if s.standing = stream; s.closed {
		stream.end()
	}
}

func (s *session) sit(stream *standingStream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.standing == stream {
		s.standing = nil
	}
}

// swapLists notes that the host is being told of these lists, and returns those that it knew.
func (s *session) swapLists(current listDigests) (known listDigests) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lists == (listDigests{}) { // It has not been greeted yet.
		return current
	}
	known, s.lists = s.lists, current
	return known
}
