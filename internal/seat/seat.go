// Package seat says which replica holds what a member has in memory: their hosts'
// sessions, and their sessions with servers that keep state.
//
// A seat is first given to the member's cluster.Node.Home. It is a row, so that
// it stays put when a replica joins: moving it would lose those servers' state.
package seat

import (
	"sync/atomic"
	"time"
)

// Seat is a member's stay at one replica. A nil Seat is the only process's, and never ends.
type Seat struct {
	Replica string

	orgID, memberID string
	isHere          bool
	found           chan struct{} // closed once Replica is known
	ended           chan struct{}

	unreachable string                    // the replica that was passed over in finding it
	retryAt     atomic.Pointer[time.Time] // set while it is a guess, which could not be stored

	users atomic.Int32
	used  atomic.Int64
}

// IsHere reports whether the replica is this one.
func (s *Seat) IsHere() bool { return s == nil || s.isHere }

// Ended is closed when the member may have moved to another replica.
func (s *Seat) Ended() <-chan struct{} {
	if s == nil {
		return nil
	}
	return s.ended
}

// HasEnded reports whether Ended is closed.
func (s *Seat) HasEnded() bool { return isClosed(s.Ended()) }

// hold keeps the seat from lapsing until release.
func (s *Seat) hold() { s.users.Add(1) }

func (s *Seat) release() {
	s.used.Store(time.Now().UnixNano())
	s.users.Add(-1)
}

func (s *Seat) unusedFor() time.Duration {
	if !isClosed(s.found) || s.users.Load() > 0 {
		return 0
	}
	return time.Since(time.Unix(0, s.used.Load()))
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
