package upstream

import (
	"context"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// duplex is a transport on which everything that the server says arrives on one
// stream: stdio and HTTP+SSE.
type duplex struct {
	session *Session
	// write sends one message. If it fails, the server may have it only if the failure says so.
	write     func(ctx context.Context, message []byte) error
	release   func()
	lastWords func() string

	mu sync.Mutex // orders making a flight's channel against using it
}

func (l *duplex) close() { l.release() }

func (l *duplex) send(ctx context.Context, m *wire.Message) error {
	if ended := l.session.Failure(); ended != nil {
		return unsent(ended)
	}
	return l.write(ctx, m.Bytes())
}

// unsent is the failure of a request that met a session which had already ended.
func unsent(ended *Failure) *Failure {
	failure := *ended
	failure.MayHaveRun, failure.Stale = false, true
	return &failure
}

func (l *duplex) roundTrip(ctx context.Context, f *flight, m *wire.Message) (*wire.Message, error) {
	l.mu.Lock()
	f.response = make(chan answer, 1)
	l.mu.Unlock()
	if err := l.send(ctx, m); err != nil {
		return nil, err
	}
	select {
	case a := <-f.response:
		return a.message, a.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.session.Done():
	}
	select {
	case a := <-f.response: // It answered, and then exited.
		return a.message, a.err
	default:
		failure := *l.session.Failure()
		failure.MayHaveRun, failure.Stale = true, false
		return nil, &failure
	}
}

// dispatch routes what the server sent, and reports whether it was MCP at all.
// readErr says that data is only the start of something too large.
func (l *duplex) dispatch(data []byte, readErr error) (understood bool) {
	for _, raw := range messagesIn(data) {
		m, invalid := l.session.dialer.Limits.FromServer(raw)
		awaited := false
		switch {
		case invalid == nil && m.IsResponse():
			awaited = l.complete(m.ID, answer{message: m})
		case invalid == nil:
			l.session.receive(m, nil)
		case m.Method != "" || m.ID == nil || !wire.Mentions(raw, `"jsonrpc"`):
			l.session.pace.spend(l.session.life, noticeCost, len(raw))
			continue
		case readErr != nil:
			awaited = l.complete(m.ID, answer{err: readErr})
		default:
			awaited = l.complete(m.ID, answer{err: notMCP(invalid.Message)})
		}
		if understood = true; !awaited {
			l.session.pace.spend(l.session.life, l.session.costOf(m), len(raw))
		}
	}
	return understood
}

func (l *duplex) complete(id wire.Raw, a answer) (awaited bool) {
	if f := l.session.flights.byID(id); f != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		select {
		case f.response <- a:
			return true
		default: // a second response
		}
	} else {
		l.session.flights.settle(id)
	}
	return false
}
