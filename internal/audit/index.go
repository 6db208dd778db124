package audit

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

// followEvery is how often one of several replicas reads the others' calls unasked, so that no search has many to read.
const followEvery = 15 * time.Second

// span is the calls whose ids are above AfterID, up to LastID.
type span struct {
	AfterID, LastID  int64
	Earliest, Latest int64 // of their starts
	StoredAt         int64 // tells a stored block from one that has taken its place

	draft *draft // until it is stored
	// unended has the writers of the draft's calls that were read from the log without an outcome.
	unended map[int64]string
	cached  *block
}

// index answers filters and counts without reading the log's rows. An SQL index would
// tax every call, and totals by route shrink nothing when thousands of people use
// thousands of tools. So each committed call is also put, as about twelve bytes, into
// a block, which is stored once it is full and its calls have ended. Queries scan blocks.
//
// The writer hands over its own calls while no other replica's come between. All
// else, those and whatever a crash has lost, is read from the log by refresh.
type index struct {
	db     *db.DB
	node   *cluster.Node
	logger *slog.Logger

	stop    context.CancelFunc
	due     chan struct{} // a draft can be stored, or calls are missing
	stopped chan struct{}

	refreshing sync.Mutex // while the spans may have gaps, or a block is being stored

	mu     sync.Mutex
	spans  []*span     // by id
	open   *span       // takes new calls; nil before the first, and when it has filled
	lastID int64       // where the spans end; below 0 until the first refresh
	expiry *time.Timer // of the cached blocks
}

func openIndex(d *db.DB, node *cluster.Node, logger *slog.Logger) *index {
	ctx, stop := context.WithCancel(context.Background())
	x := &index{db: d, node: node, logger: logger, stop: stop, due: make(chan struct{}, 1), stopped: make(chan struct{}), lastID: -1}
	x.expiry = time.AfterFunc(cacheLife, x.forget)
	go x.run(ctx)
	return x
}

// run keeps the index's own reads and writes away from the log's writer.
func (x *index) run(ctx context.Context) {
	defer close(x.stopped)
	var tick <-chan time.Time
	if x.node.Shared() {
		tick = time.Tick(followEvery)
	}
	for isDue := true; ; {
		if isDue {
			x.refreshing.Lock()
			err := x.refresh(ctx)
			if x.refreshing.Unlock(); err != nil && ctx.Err() == nil {
				x.logger.Warn("the call log's index could not be brought up to date", "error", err)
			}
		}
		select {
		case <-x.due:
			isDue = true
		case <-tick:
			isDue = x.node.Home("call index") == x.node.ID
		case <-ctx.Done():
			return
		}
	}
}

// close stores what is in memory, which spares the next start reading it from the log.
func (x *index) close() error {
	x.stop()
	<-x.stopped
	x.expiry.Stop()
	x.refreshing.Lock()
	defer x.refreshing.Unlock()
	x.mu.Lock()
	x.open = nil
	for _, s := range x.spans {
		if s.draft != nil {
			s.draft.abandon(func(id int64) bool {
				writer, wasRead := s.unended[id]
				return !wasRead || writer == x.node.ID
			})
		}
	}
	x.mu.Unlock()
	return x.storeSettled(context.Background())
}

// add takes what store.write has committed. afterID is the last id that the log had before.
func (x *index) add(afterID int64, calls []*Call, endings []ending, ended []*Call) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if afterID <= x.lastID {
		for i, c := range calls {
			x.extend(c.id, c.Started.UnixMicro(), &c.Route, endings[i])
		}
	} else if len(x.node.Others()) == 0 { // Among others it would fall behind again at once.
		signal(x.due)
	}
	for _, c := range ended {
		x.end(c.id, c.ending)
	}
}

// extend puts a call at the end of the spans and returns the one that took it, or nil if they have it already. It needs x.mu.
func (x *index) extend(id, started int64, r *Route, e ending) *span {
	if id <= x.lastID {
		return nil
	}
	if x.open == nil {
		x.open = newSpan(x.lastID)
		x.spans = append(x.spans, x.open)
	}
	s := x.open
	s.add(id, started, r, e)
	if x.lastID = id; s.draft.full() {
		x.open = nil
		signal(x.due)
	}
	return s
}

// end notes a call's outcome. It needs x.mu.
func (x *index) end(id int64, e ending) {
	for _, s := range slices.Backward(x.spans) {
		if id > s.AfterID {
			if s.draft != nil {
				s.draft.setEnding(id, e)
				delete(s.unended, id)
			}
			if x.isSettled(s) {
				signal(x.due)
			}
			return
		}
	}
}

func newSpan(afterID int64) *span {
	return &span{AfterID: afterID, draft: newDraft(), unended: map[int64]string{}}
}

func (s *span) add(id, started int64, r *Route, e ending) {
	s.draft.add(id, started, r, e)
	s.LastID, s.Earliest, s.Latest = id, s.draft.earliest, s.draft.latest
}

// isSettled reports whether a span is yet to be stored, and will not change. It needs x.mu.
func (x *index) isSettled(s *span) bool { return s != x.open && s.draft != nil && s.draft.running == 0 }
