package run

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

// streamed are the kinds of part that come in deltas, in the order in which models write them.
var streamed = [...]model.Kind{model.Reasoning, model.Text}

// feed tells a run's followers of news. It queues nothing for them, so a slow one holds nobody up.
type feed struct {
	users    int             // guarded by Runs.mu
	life     context.Context //nolint:containedctx // It lasts while the feed has users.
	end      context.CancelFunc
	mirrored atomic.Value // the claim of another replica's worker, whose reply is being copied

	mu      sync.Mutex
	changed timing.Bell // rung with mu held
	stored  int         // counts writes
	after   int64       // the message that the reply follows
	reply   [len(streamed)][]byte
}

func (s *Runs) joinFeed(id string) (_ *feed, leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.feeds[id]
	if f == nil {
		f = new(feed)
		f.life, f.end = context.WithCancel(context.Background())
		s.feeds[id] = f
	}
	f.users++
	return f, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if f.users--; f.users == 0 {
			delete(s.feeds, id)
			f.end()
		}
	}
}

func (f *feed) change(apply func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	apply()
	f.changed.Ring()
}

func (f *feed) noteStored() { f.change(func() { f.stored++ }) }

func (f *feed) beginReply(after int64) {
	f.change(func() { f.after, f.reply = after, [len(streamed)][]byte{} })
}

func (f *feed) write(d model.Delta) {
	f.change(func() {
		for i, kind := range streamed {
			if kind == d.Kind {
				f.reply[i] = append(f.reply[i], d.Text...)
			}
		}
	})
}

// written returns the reply's text so far, and whether the model has written anything, reasoning included.
func (f *feed) written() (text string, hasBegun bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return string(f.reply[slices.Index(streamed[:], model.Text)]), slices.ContainsFunc(f.reply[:], func(part []byte) bool { return len(part) > 0 })
}
