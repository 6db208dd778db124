package upstream

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// What a server says besides its answers is read at a bounded rate, so that one that floods takes
// little of the CPU that others' calls need. Nothing is dropped: the server's writes wait.
// Each cost is the time that must pass for one such thing.
const (
	noticeCost  = 250 * time.Microsecond // a notification, or anything that is not a message
	requestCost = 5 * time.Millisecond   // it is answered, over HTTP by a request of ours
	stderrCost  = 50 * time.Microsecond  // a line
	blankCost   = 2 * time.Microsecond   // an empty line
	byteCost    = 30 * time.Nanosecond   // of any of these

	// answerWorth is taken off for each answer, so a busy server's progress and logs are not held up.
	answerWorth = 10 * time.Millisecond
	// paceBurst is how far a server may run ahead.
	paceBurst = 100 * time.Millisecond
	// shortestPause spares a wake-up for every message.
	shortestPause = 5 * time.Millisecond
)

var epoch = time.Now()

// pace is the time, since epoch, by which all that a server has said is paid for.
type pace struct{ due atomic.Int64 }

// spend waits if the server is too far ahead.
func (p *pace) spend(ctx context.Context, cost time.Duration, size int) {
	now, cost := time.Since(epoch), cost+time.Duration(size)*byteCost
	for {
		was := p.due.Load()
		if due := max(time.Duration(was), now) + cost; p.due.CompareAndSwap(was, int64(due)) {
			if ahead := due - now - paceBurst; ahead > shortestPause {
				sleep(ctx, ahead)
			}
			return
		}
	}
}

func (p *pace) earn() { p.due.Add(-int64(answerWorth)) }

// costOf is the cost of a message that is not an awaited answer.
func costOf(m *wire.Message) time.Duration {
	if m.IsRequest() {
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

// overrun paces the part of a line that is past the limit, and is read only to find its end.
type overrun struct {
	io.Reader
	ctx  context.Context //nolint:containedctx // Read takes none.
	pace *pace
	left int // of the limit; whoever reads lines sets it before each
}

func (o *overrun) Read(p []byte) (int, error) {
	n, err := o.Reader.Read(p)
	if o.left -= n; o.left < 0 {
		o.pace.spend(o.ctx, 0, n)
	}
	return n, err
}
