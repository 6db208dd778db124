package audit

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	// flushEvery is how long an entry that nobody waits for may stay in memory.
	flushEvery = 50 * time.Millisecond
	// A commit costs as much as several calls. So after one that many waited for,
	// the next is held back a little, until as many have joined it; a lone caller never waits.
	gatherPerWaiter = 250 * time.Microsecond
	maxGather       = 6 * time.Millisecond
	// maxDelay is how far the writer may fall behind before every call waits for it.
	maxDelay = 200 * time.Millisecond
	// maxBacklog bounds the refusals that are kept while the log cannot be written.
	maxBacklog = 100_000
)

// ErrUnwritable means that a call must be refused, because it cannot be recorded.
var ErrUnwritable = errors.New("the call log cannot be written")

// batch is the entries of one commit.
type batch struct {
	calls   []*Call
	endings []*Call // of calls in earlier batches
	opened  time.Time
	waiters int
	flushed bool // someone waits for its endings too
	done    chan struct{}
	err     error // for those who wait
	cause   error // for the operator
}

func (b *batch) size() int { return len(b.calls) + len(b.endings) }

// Log writes calls in group commits.
type Log struct {
	db     *db.DB
	node   *cluster.Node
	store  *store
	index  *index
	logger *slog.Logger

	verifying *semaphore.Weighted

	pending chan struct{} // there is something to write
	urgent  chan struct{} // and someone waits for it
	full    chan struct{} // and so do all who were expected
	closing chan struct{}
	closed  chan error

	mu       sync.Mutex
	next     *batch
	writing  *batch
	broken   bool
	expected int // callers who were waiting when the last commit ended
}

// Open starts the log's writer.
func Open(ctx context.Context, d *db.DB, v *vault.Vault, node *cluster.Node, logger *slog.Logger) (*Log, error) {
	s, err := openStore(ctx, d, v, node)
	if err != nil {
		return nil, err
	}
	l := &Log{
		db: d, node: node, store: s, index: openIndex(d, node, logger), logger: logger, next: newBatch(),
		pending: make(chan struct{}, 1), urgent: make(chan struct{}, 1), full: make(chan struct{}, 1),
		closing: make(chan struct{}), closed: make(chan error, 1), verifying: semaphore.NewWeighted(1),
	}
	node.Handle(flushMessage, func(context.Context, []byte) ([]byte, error) { return nil, l.Flush() })
	go l.run()
	return l, nil
}

func newBatch() *batch { return &batch{done: make(chan struct{})} }

// Begin records that a call has started. If durable, the record is on disk when
// Begin returns. Every Begin needs an End, even one that failed.
func (l *Log) Begin(c *Call, durable bool) error {
	l.mu.Lock()
	b, broken := l.next, l.broken
	if broken && b.size() >= maxBacklog {
		l.mu.Unlock()
		return ErrUnwritable
	}
	l.touch(c.Started)
	b.calls = append(b.calls, c)
	behind := l.writing != nil && c.Started.Sub(l.writing.opened) > maxDelay
	if durable {
		if b.waiters++; l.writing == nil && b.waiters == l.expected {
			signal(l.full)
		}
	}
	l.mu.Unlock()

	switch {
	case broken:
		return ErrUnwritable
	case durable || behind:
		return l.await(b)
	}
	return nil
}

// End records how a call ended.
func (l *Log) End(c *Call, outcome Outcome, duration time.Duration, responseBytes int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c.ending = ending{outcome, duration, responseBytes}
	if c.taken {
		l.touch(c.Started.Add(duration))
		l.next.endings = append(l.next.endings, c)
	}
}

// Flush writes everything that this process has recorded so far.
func (l *Log) Flush() error {
	l.mu.Lock()
	b := l.next
	if l.broken {
		l.mu.Unlock()
		return ErrUnwritable
	}
	b.flushed = true
	l.touch(time.Now())
	l.mu.Unlock()
	return l.await(b)
}

const flushMessage = "flush calls"

// flushAll has every replica write what it has recorded, so that a call can be read as soon as it has returned.
// What is stored can be read even while nothing can be written, so it reports no failure.
func (l *Log) flushAll(ctx context.Context) {
	_ = l.Flush()
	l.node.AskOthers(ctx, flushMessage, nil)
}

// Writable reports whether the last commit succeeded.
func (l *Log) Writable() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.broken
}

// Close writes what is left. Later calls are refused.
func (l *Log) Close() error {
	close(l.closing)
	return <-l.closed
}

// touch wakes the writer for a batch's first entry. It needs l.mu.
func (l *Log) touch(now time.Time) {
	if l.next.opened.IsZero() {
		l.next.opened = now
		signal(l.pending)
	}
}

func (l *Log) await(b *batch) error {
	signal(l.urgent)
	<-b.done
	return b.err
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func unsignal(c chan struct{}) {
	select {
	case <-c:
	default:
	}
}

func (l *Log) run() {
	timer := time.NewTimer(flushEvery)
	var gatherUntil time.Time
	for {
		select {
		case <-l.pending:
		case <-l.closing:
			l.closed <- errors.Join(l.commit(true).cause, l.store.close(), l.index.close())
			return
		}
		timer.Reset(flushEvery)
		select {
		case <-l.urgent:
			l.gather(timer, time.Until(gatherUntil))
		case <-timer.C:
		case <-l.closing:
		}
		began := time.Now()
		b := l.commit(false) // A failed batch is kept and tried again.
		gatherUntil = began.Add(min(time.Duration(b.waiters-1)*gatherPerWaiter, maxGather))
	}
}

// gather returns when the open batch is full, or the time is up.
func (l *Log) gather(timer *time.Timer, atMost time.Duration) {
	if atMost > 0 {
		timer.Reset(atMost)
		select {
		case <-l.full:
		case <-timer.C:
		}
	}
}

// commit writes the open batch.
func (l *Log) commit(last bool) *batch {
	l.mu.Lock()
	b := l.next
	l.next, l.writing = newBatch(), b
	l.broken = l.broken || last
	// Whoever signalled is in this batch.
	unsignal(l.urgent)
	unsignal(l.full)
	// Nobody waits for endings, so they need not make each hurried commit write a second table.
	if b.waiters > 0 && len(b.endings) > 0 && !b.flushed && !last && time.Since(b.opened) < flushEvery {
		l.next.endings, b.endings = b.endings, nil
		l.touch(b.opened)
	}
	endings := make([]ending, len(b.calls))
	for i, c := range b.calls {
		c.taken, endings[i] = true, c.ending
	}
	l.mu.Unlock()

	afterID, err := l.store.write(b.calls, endings, b.endings)
	if err == nil && b.size() > 0 {
		l.index.add(afterID, b.calls, endings, b.endings)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err != nil && !l.broken:
		l.logger.Error("the call log cannot be written; calls are refused until it can", "error", err)
	case err == nil && l.broken && !last:
		l.logger.Info("the call log can be written again")
	}
	l.writing, l.broken, l.expected = nil, err != nil || last, b.waiters+l.next.waiters
	if err != nil {
		b.err, b.cause = ErrUnwritable, err
		l.retry(b)
	}
	close(b.done)
	return b
}

// retry puts a failed batch ahead of the open one. It needs l.mu.
func (l *Log) retry(failed *batch) {
	l.next.calls = append(failed.calls, l.next.calls...)
	l.next.endings = append(failed.endings, l.next.endings...)
	l.touch(failed.opened)
}
