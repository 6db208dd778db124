package connection

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// A process that keeps dying is restarted after ever longer pauses.
const (
	firstPause   = 100 * time.Millisecond
	longestPause = 30 * time.Second
	// worthWaiting is the longest such pause that a call sits out.
	worthWaiting = 2 * time.Second
	// steadyAfter is how long a session must last for its end to be no part of a crash loop.
	steadyAfter = 10 * time.Second
)

// slot holds one session after another for the same callers.
type slot struct {
	server    *Server
	following sync.Mutex // orders subscribing and unsubscribing at the server

	// The rest is guarded by server.mu; key changes only while nobody has a claim.
	key     slotKey
	session *upstream.Session
	opening *opening
	after   <-chan struct{} // closed when the process that this one replaces is gone
	gone    chan struct{}   // closed when the session has been cleaned up
	retired bool

	claims   int // all users, the probe included
	calls    int // hosts' only
	lastUsed time.Time
	hosts    map[*Host]struct{}
	lastHost *Host

	failures    int
	retryAt     time.Time
	lastFailure *upstream.Failure
	wontStart   bool // its process did not get as far as the handshake
	doubted     bool

	own       listings // the session's lists, if they differ from the stored ones
	outdated  bool
	announced []string             // the list changes that the server has announced since they were last read
	echoes    [len(wire.Lists)]int // announcements that changed nothing
	refreshed chan struct{}        // non-nil while the lists are being read
	topics    map[upstream.Topic]*subscription
}

// opening is an attempt to open a session, which everyone who needs it shares.
type opening struct {
	done    chan struct{}
	session *upstream.Session
	err     error
}

// open returns a live session.
func (sl *slot) open(ctx context.Context, opener upstream.Peer) (*upstream.Session, error) {
	s := sl.server
	s.mu.Lock()
	if old := sl.session; old != nil {
		if old.Failure() == nil {
			s.mu.Unlock()
			return old, nil
		}
		sl.lose(old)
	}
	pause := time.Until(sl.retryAt)
	switch {
	case sl.retired:
		s.mu.Unlock()
		return nil, &upstream.Failure{Reason: "its session was closed", Stale: true}
	case pause > worthWaiting:
		failure := &upstream.Failure{Reason: sl.lastFailure.Reason, Detail: sl.lastFailure.Detail}
		s.mu.Unlock()
		return nil, failure
	case sl.opening == nil:
		attempt, key, after := &opening{done: make(chan struct{})}, sl.key, sl.after
		sl.opening = attempt
		s.work.Go(func() {
			if after != nil {
				<-after
			}
			timing.Sleep(s.life, pause)
			sl.dial(attempt, key, opener)
		})
	}
	attempt := sl.opening
	s.mu.Unlock()

	select {
	case <-attempt.done:
		return attempt.session, attempt.err
	case <-ctx.Done():
		return nil, &upstream.Failure{Reason: "it did not answer in time"}
	}
}

// dial opens a session, and looks after it until it has ended.
func (sl *slot) dial(attempt *opening, key slotKey, opener upstream.Peer) {
	s := sl.server
	session, err := s.dialer.Open(s.life, s.Endpoint, upstream.Options{
		Known: s.Dialect(), Capabilities: key.capabilities, Shared: s.Shared,
		Opener: opener, Owner: sl, Logger: s.logger, Redact: s.Redact, Conceal: s.conceal, Credential: s.keeper,
	})
	gone := make(chan struct{})
	defer close(gone)

	s.mu.Lock()
	sl.opening, attempt.session, attempt.err = nil, session, err
	if sl.wontStart = err != nil && s.isProcess(); err != nil {
		sl.backOff(upstream.FailureOf(err))
	} else {
		sl.session, sl.gone, sl.lastUsed = session, gone, time.Now()
		s.learnDialect(session.Dialect)
	}
	retired, forMember := sl.retired, key.member != ""
	s.mu.Unlock()
	close(attempt.done)
	if err != nil {
		return
	}

	if opened := time.Now(); !retired {
		if forMember {
			sl.refresh()
		}
		sl.resubscribe(session)
		<-session.Done()
		s.mu.Lock()
		if time.Since(opened) > steadyAfter {
			sl.failures = min(sl.failures, 1)
		}
		sl.lose(session)
		s.mu.Unlock()
	}
	session.Close()
}

// lose notes that a session has ended. It needs server.mu.
func (sl *slot) lose(session *upstream.Session) {
	if sl.session != session {
		return
	}
	sl.session, sl.after = nil, nil
	if sl.server.isProcess() {
		sl.after = sl.gone
	}
	sl.setOwn(nil)
	sl.backOff(session.Failure())
}

// backOff reports a failure, and arranges the next attempt. It needs server.mu.
func (sl *slot) backOff(failure *upstream.Failure) {
	s := sl.server
	if sl.retired {
		return
	}
	pause := min(firstPause<<min(sl.failures, 16), longestPause)
	sl.failures++
	sl.lastFailure = failure
	if s.isProcess() {
		sl.retryAt = time.Now().Add(pause)
	}

	// A second session may fail where the server is well: it may not run twice.
	if sl.key.capabilities != 0 && len(sl.hosts) == 0 && sl.key.member == "" || sl.wontStart && s.runsElsewhere(sl) {
		return
	}
	if !failure.Stale || s.isProcess() {
		s.setFailing(failure)
	}
	if failure.NeedsSignIn { // Trying again would not help.
		return
	}
	if sl.key == (slotKey{}) || !s.isProcess() {
		s.recheck()
	}
	if sl.key != (slotKey{}) {
		time.AfterFunc(pause, sl.revive)
	}
}

// revive reopens a session that someone is counting on between calls.
func (sl *slot) revive() {
	s := sl.server
	s.mu.Lock()
	wanted := !sl.retired && (len(sl.topics) > 0 || s.isProcess() && sl.attended())
	s.mu.Unlock()
	if wanted {
		_, _ = sl.open(s.life, nil) // A failure arranges the next attempt.
	} else if s.Status().State == Failing {
		s.recheck()
	}
}

// attended forgets hosts that have gone, and reports whether any is left. It needs server.mu.
func (sl *slot) attended() bool {
	for host := range sl.hosts {
		if host.left.Load() || host.IdleFor() >= sl.server.idleTimeout {
			if delete(sl.hosts, host); sl.lastHost == host {
				sl.lastHost = nil
			}
		}
	}
	return len(sl.hosts) > 0 || len(sl.topics) > 0
}

// retire closes the slot for good. The channel, if not nil, is closed when its session is gone. It needs server.mu.
func (sl *slot) retire() <-chan struct{} {
	sl.retired = true
	delete(sl.server.slots, sl.key)
	sl.setOwn(nil)
	if sl.session != nil {
		go sl.session.Close()
	}
	return sl.gone
}

// failed draws conclusions from a request that got no response.
func (sl *slot) failed(ctx context.Context, session *upstream.Session, failure *upstream.Failure) {
	s := sl.server
	switch {
	case failure.Stale, failure.NeedsSignIn:
	case ctx.Err() == nil:
		if !s.isProcess() {
			s.recheck()
		}
	case context.Cause(ctx) == context.Canceled: //nolint:errorlint // Any other cause is a time limit.
		// The host gave up, perhaps on a server that is merely busy.
		sl.doubt(session, s.callTimeout)
	default:
		sl.doubt(session, s.dialer.ProbeTimeout)
	}
}

// doubt replaces a session that stays silent for the given time.
func (sl *slot) doubt(session *upstream.Session, patience time.Duration) {
	s := sl.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if sl.doubted || sl.retired {
		return
	}
	sl.doubted = true
	s.work.Go(func() {
		ctx, cancel := context.WithTimeout(s.life, patience)
		defer cancel()
		responsive := session.Responsive(ctx)
		s.mu.Lock()
		sl.doubted = false
		s.mu.Unlock()
		if !responsive {
			session.Abandon(&upstream.Failure{Reason: fmt.Sprintf("it said nothing for %s", patience), MayHaveRun: true})
		}
	})
}
