package upstream

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// What a server says besides its answers is read at a bounded rate, so that one that floods takes
// little of the CPU that others' calls need. Nothing is dropped: the server's writes wait.
// Each cost is the time that must pass for one such thing.
const (
	noticeCost  = 250 * time.Microsecond // a notification, or anything that is not a message
	requestCost = 5 * time.Millisecond   // over HTTP, where its answer is a request of ours
	stderrCost  = 50 * time.Microsecond  // a line
	blankCost   = 2 * time.Microsecond   // an empty line
	byteCost    = 30 * time.Nanosecond   // of any of these

	// answerWorth is taken off for each answer, so a busy server's progress and logs are not held up.
	answerWorth = 10 * time.Millisecond
	// paceBurst is how far a server may run ahead.
	paceBurst = 100 * time.Millisecond
	// shortestPause spares a wake-up for every message.
	shortestPause = 5 * time.Millisecond

	// For a while after a message over the limit, answers too are paced, past their first bytes.
	waryFor, waryBytes = time.Minute, 64 << 10
)

// pace is one session's account. The zero value is ready.
type pace struct {
	mu        sync.Mutex
	due       time.Time // by which all that the server has said is paid for
	waryUntil time.Time
}

// spend waits if the server is too far ahead.
func (p *pace) spend(ctx context.Context, cost time.Duration, size int) {
	now := time.Now()
	p.mu.Lock()
	if p.due.Before(now) {
		p.due = now
	}
	p.due = p.due.Add(cost + time.Duration(size)*byteCost)
	ahead := p.due.Sub(now) - paceBurst
	p.mu.Unlock()
	if ahead > shortestPause {
		timing.Sleep(ctx, ahead)
	}
}

func (p *pace) earn() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.due = p.due.Add(-answerWorth)
}

// costOf is the cost of a message that is not an awaited answer.
func (s *Session) costOf(m *wire.Message) time.Duration {
	if m.IsRequest() && s.Dialect.Transport != Stdio {
		return requestCost
	}
	return noticeCost
}

// eventsOf reads a server's event stream, whose comments and empty lines are paced too.
func (s *Session) eventsOf(ctx context.Context, body io.Reader) *wire.EventReader {
	events := wire.NewEventReader(body, s.dialer.Limits.Bytes)
	events.Skipped = func(size int) { s.pace.spend(ctx, noticeCost, size) }
	return events
}

// overran notes a message that was read up to the limit for nothing. Until then it looked like any large answer.
func (p *pace) overran() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waryUntil = time.Now().Add(waryFor)
}

// freeBytes is how much of the next message is read at full speed.
func (p *pace) freeBytes(limit int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.waryUntil.IsZero() && time.Now().Before(p.waryUntil) {
		return min(waryBytes, limit)
	}
	return limit
}

// pacedReader paces what is read of a message past its free bytes.
type pacedReader struct {
	io.ReadCloser
	ctx  context.Context //nolint:containedctx // Read takes none.
	pace *pace
	free int // whoever reads several messages sets it before each
}

func (r *pacedReader) Read(p []byte) (int, error) {
	if r.free <= 0 {
		p = p[:min(len(p), waryBytes)]
	}
	n, err := r.ReadCloser.Read(p)
	if r.free -= n; r.free < 0 {
		r.pace.spend(r.ctx, 0, n)
	}
	return n, err
}
