package gateway

import (
	"errors"
	"maps"
	"net/http"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// This file takes each request to the replica that has what it needs. Each function
// is given the request's one message, if it has one, and what serves it here.

const (
	// headerVia names the replica that relays a request.
	headerVia = "Jackfield-Via"
	// statusMoved tells that replica that the member's seat is elsewhere. No host ever gets it.
	statusMoved = http.StatusTemporaryRedirect
)

// whereSessionIs serves a request of an older host.
func (x *exchange) whereSessionIs(m *wire.Message, serve func()) {
	if !x.Node.Shared() {
		serve()
	} else if holder := call.Holder(x.sessionID()); holder != "" { // A session over HTTP+SSE stays with its stream.
		x.atReplica(holder, m, serve)
	} else {
		x.atSeat(m, serve)
	}
}

// whereStateIs serves a request of a stateless host.
func (x *exchange) whereStateIs(m *wire.Message, caller *call.Caller, t *toolset.Toolset, serve func()) {
	if !x.Node.Shared() {
		serve()
	} else if holder := call.Holder(m.Body.Text("requestState")); holder != "" {
		x.atReplica(holder, m, serve)
	} else if call.NeedsSeat(t, caller.Capabilities, m.Method, m.Body) {
		x.atSeat(m, serve)
	} else {
		serve()
	}
}

// atReplica serves here what a lost replica had, which is to say that it is gone.
func (x *exchange) atReplica(replica string, m *wire.Message, serve func()) {
	if replica == x.Node.ID || cluster.Relayed(x.r) || x.relay(replica, m) != nil {
		serve()
	}
}

func (x *exchange) atSeat(m *wire.Message, serve func()) {
	serveAt := func(s *seat.Seat) {
		x.seat = s
		serve()
	}
	if cluster.Relayed(x.r) {
		if !x.Seats.Receive(x.r.Context(), x.actor.OrgID, x.actor.MemberID, serveAt) {
			x.out.w.WriteHeader(statusMoved)
		}
		return
	}
	err := x.Seats.Visit(x.r.Context(), x.actor.OrgID, x.actor.MemberID, func(s *seat.Seat) error {
		if !s.IsHere() {
			return x.relay(s.Replica, m)
		}
		serveAt(s)
		return nil
	})
	if err != nil {
		x.reject(m, refuse(http.StatusServiceUnavailable, wire.CodeInternal, call.NoSeat))
	}
}

// relay has another replica answer. After an error nothing is written, and the request may be tried elsewhere.
func (x *exchange) relay(replica string, m *wire.Message) error {
	x.r.Header[headerVia] = []string{x.Node.ID}
	if x.requestID != "" {
		x.r.Header[call.HeaderRequestID] = []string{x.requestID}
	}
	response := &relayedResponse{host: &x.out, header: http.Header{}}
	isCall, relay := m != nil && call.Handles(m.Method), x.Node.Relay
	if isCall {
		relay = x.Node.RelayCall
	}
	err := relay(response, x.r, replica, x.body)
	isBatch := m == nil && x.r.Method == http.MethodPost
	switch {
	case response.status == statusMoved:
		return seat.ErrMoved
	case err == nil, response.status != 0, x.r.Context().Err() != nil:
		return nil //nolint:nilerr // The host has its answer, or has left.
	case errors.Is(err, cluster.ErrUnreachable):
		return err
	case isBatch:
		x.out.finish(http.StatusBadGateway, &wire.Message{Error: wire.NewError(wire.CodeInternal, call.SeatLost)})
	case isCall: // With a status of 5xx, a host might send it again.
		x.out.finish(http.StatusOK, &wire.Message{ID: m.ID, Error: wire.NewError(wire.CodeInternal, call.SeatLost)})
	default: // It reaches no tool, so a repetition does no harm.
		return seat.ErrMoved
	}
	return nil
}

// relayedResponse passes another replica's response to the host, unless it is statusMoved.
type relayedResponse struct {
	host   *stream
	header http.Header
	status int
}

func (r *relayedResponse) Header() http.Header { return r.header }

func (r *relayedResponse) WriteHeader(status int) {
	if r.status = status; status != statusMoved {
		maps.Copy(r.host.w.Header(), r.header)
		r.host.w.WriteHeader(status)
	}
}

func (r *relayedResponse) isForHost() bool {
	if r.status == 0 {
		r.WriteHeader(http.StatusOK)
	}
	return r.status != statusMoved
}

func (r *relayedResponse) Write(data []byte) (int, error) {
	if !r.isForHost() {
		return len(data), nil
	}
	r.host.allowTimeFor(len(data))
	return r.host.w.Write(data)
}

func (r *relayedResponse) FlushError() error {
	if !r.isForHost() {
		return nil
	}
	return r.host.flush()
}
