package run

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// ending is why a run ends, as an error.
type ending struct {
	status Status
	reason Reason
	words  string
}

func (e *ending) Error() string { return e.words }

var (
	completed    = &ending{status: Completed}
	errCancelled = &ending{Cancelled, ByRequest, "the run was cancelled"}
	errExpired   = &ending{Cancelled, Expired, "nobody answered in time"}
	errRevoked   = &ending{Failed, AccessLost, "the key that started the run has ended, or its member has left"}
	errInternal  = &ending{Failed, Internal, "Jackfield could not go on, and its log says why"}

	// These leave the run for later.
	errWaiting   = errors.New("waiting")
	errStopping  = errors.New("stopping")
	errClaimLost = errors.New("another process has taken the run")
)

// failing turns a fault into an ending, and leaves other errors as they are.
func failing(reason Reason, err error) error {
	if fault.KindOf(err) == "" {
		return err
	}
	return &ending{Failed, reason, err.Error()}
}

// worker has a run from its claim until it ends or waits.
type worker struct {
	*Runs
	row
	actor *identity.Actor
	host  *connection.Host
	feed  *feed

	cancel      context.CancelFunc
	interrupted atomic.Pointer[error]

	// state guards what parallel calls share, and orders their writes.
	state   sync.Mutex
	history []entry
	waits   []waitRow
	lost    map[string]string // why each server that has failed in this turn did, by its name
	ended   bool
}

func (s *Runs) newWorker(r row, actor *identity.Actor) (*worker, context.Context) {
	ctx, cancel := context.WithCancel(context.Background())
	return &worker{Runs: s, row: r, actor: actor, host: &connection.Host{ID: r.KeyID, MemberID: r.MemberID}, cancel: cancel, lost: map[string]string{}}, ctx
}

func (w *worker) interrupt(why error) {
	w.interrupted.CompareAndSwap(nil, &why)
	w.cancel()
}

// run takes the run as far as it can go, and reports whether it or a run that it started may be due again.
func (w *worker) run(ctx context.Context) (isDue bool) {
	defer w.cancel()
	defer w.host.Hold()()
	defer w.Seats.Hold(w.MemberID)()
	var leave func()
	w.feed, leave = w.joinFeed(w.ID)
	defer leave()
	w.noteStored() // It has been claimed.

	err := guarded(func() error { return w.drive(ctx) })
	if why := w.interrupted.Load(); why != nil && !errors.Is(err, errClaimLost) {
		err = *why
	}
	end, hasEnded := errors.AsType[*ending](err)
	switch {
	case w.ended:
		return false
	case errors.Is(err, errWaiting):
		err = w.commit(change{suspend: true})
	case errors.Is(err, errStopping), db.IsAway(err):
		err = w.commit(change{release: true})
	case errors.Is(err, errClaimLost):
	case !hasEnded:
		w.Logger.Error("a run failed", "run", w.ID, "error", err)
		end = errInternal
		fallthrough
	default:
		err = w.commit(change{entries: w.closeCalls(), end: end})
		w.Path.AbandonRun(w.ID)
	}
	if err != nil {
		w.Logger.Warn("a run could not be stored, and is left to be taken up again", "run", w.ID, "error", err)
	}
	return true
}

// guarded makes a panic an error: a run outlives its process, and would crash each next one.
func guarded(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return f()
}

func (w *worker) drive(ctx context.Context) (err error) {
	if err := w.load(context.WithoutCancel(ctx)); err != nil {
		return err
	} else if w.Cancelling {
		return errCancelled
	}
	if w.actor == nil {
		if w.actor, err = w.Directory.Acting(ctx, w.OrgID, w.KeyID); fault.KindOf(err) != "" {
			return errRevoked
		} else if err != nil {
			return err
		}
	}
	defer context.AfterFunc(w.actor.Life(), func() { w.interrupt(errRevoked) })()

	for err = w.resume(ctx); err == nil && !w.ended; {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case len(w.waits) > 0:
			return errWaiting
		case w.isDraining():
			return errStopping
		}
		err = w.step(ctx)
	}
	return err
}
