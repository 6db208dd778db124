package gateway

import (
	"context"
	"crypto/rand"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// session is the state of one host from before the stateless revision.
type session struct {
	host  connection.Host
	orgID string
	keyID string
	scope toolset.Scope
	// overSSE says that the host uses HTTP+SSE, so everything goes out on its one stream.
	overSSE       bool
	level         atomic.Int32
	subscriptions subscriptions
	replying      atomic.Int32 // responses that have yet to go out over HTTP+SSE

	// seat is nil unless another replica could adopt the session. Once it has ended, one may have.
	seat       atomic.Pointer[seat.Seat]
	wasAdopted atomic.Bool
	shelvedAt  atomic.Int64 // when its row was written, or 0 if it has none

	mu sync.Mutex
	greeting
	closed    bool
	ending    bool                          // it takes no more requests
	calls     map[string]context.CancelFunc // by the host's request id
	questions map[string]chan *wire.Message // by ours
	asked     int
	standing  *standingStream
	lists     listDigests
}

// greeting is what initialize settled.
type greeting struct {
	revision     wire.Revision
	capabilities wire.Capabilities
	client       string
}

// standingStream is the GET on which a host hears what belongs to no request.
type standingStream struct {
	*stream
	end context.CancelFunc
}

func newSession(actor *identity.Actor, scope toolset.Scope) *session {
	s := &session{orgID: actor.OrgID, keyID: actor.KeyID, scope: scope}
	s.host.ID, s.host.MemberID, s.host.Peer = rand.Text(), actor.MemberID, sessionPeer{session: s}
	s.host.Touch(time.Now())
	return s
}

func (s *session) greeted() greeting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.greeting
}

// close cancels everything that the session has going.
func (s *session) close() {
	s.host.Leave()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, cancel := range s.calls {
		cancel()
	}
	s.subscriptions.close()
	if s.standing != nil {
		s.standing.end()
	}
}

// track lets the host cancel a request by its id, until untrack.
func (s *session) track(id string, cancel context.CancelFunc) *refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ending {
		return errSessionGone
	}
	if s.closed {
		cancel()
	}
	if s.calls == nil {
		s.calls = map[string]context.CancelFunc{}
	}
	if s.calls[id] != nil {
		return refuse(http.StatusBadRequest, wire.CodeInvalidRequest, "A request with this id is still running in this session.")
	}
	s.calls[id] = cancel
	return nil
}

func (s *session) untrack(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.calls, id)
}

func (s *session) cancel(id wire.Raw) (wasRunning bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cancel := s.calls[string(id)]
	if cancel != nil {
		cancel()
	}
	return cancel != nil
}

// answered takes the host's response to one of our requests.
func (s *session) answered(response *wire.Message) (wasAwaited bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := s.questions[string(response.ID)]
	if waiting != nil {
		delete(s.questions, string(response.ID))
		waiting <- response
	}
	return waiting != nil
}

// sessionPeer reaches a host through the response to one request, or through its standing stream if out is nil.
type sessionPeer struct {
	*session
	out  *stream
	gone <-chan struct{} // closed when the host has hung up on out
}

func (p sessionPeer) Notify(m *wire.Message) {
	if wanted(m, p.greeted().revision, wire.LogLevel(p.level.Load())) {
		p.send(m)
	}
}

func (p sessionPeer) send(m *wire.Message) bool {
	if p.out != nil {
		return p.out.send(m)
	}
	p.mu.Lock()
	standing := p.standing
	p.mu.Unlock()
	return standing != nil && standing.send(m)
}

// sendAnyhow is send, falling back to the standing stream.
func (p sessionPeer) sendAnyhow(m *wire.Message) bool {
	select {
	case <-p.gone:
	default:
		if p.send(m) {
			return true
		}
	}
	return p.out != nil && sessionPeer{session: p.session}.send(m)
}

func (p sessionPeer) Ask(ctx context.Context, method string, params wire.Object) (wire.Object, *wire.Error) {
	response := make(chan *wire.Message, 1)
	p.mu.Lock()
	if p.questions == nil {
		p.questions = map[string]chan *wire.Message{}
	}
	p.asked++
	id := strconv.Itoa(p.asked)
	p.questions[id] = response
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.questions, id)
	}()

	if !p.sendAnyhow(&wire.Message{ID: wire.Raw(id), Method: method, Body: params}) {
		return nil, wire.NewError(wire.CodeInternal, "The host has no open stream on which to be asked.")
	}
	gone := p.gone
	if method == wire.RootsList {
		gone = nil // The server wants them even if the call is over.
	}
	select {
	case m := <-response:
		return m.Body, m.Error
	case <-gone:
	case <-ctx.Done():
	}
	p.sendAnyhow(&wire.Message{Method: wire.Cancelled, Body: wire.Object{{Name: "requestId", Value: wire.Raw(id)}}})
	return nil, wire.NewError(wire.CodeInternal, "The host did not answer before the call ended.")
}
