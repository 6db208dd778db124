package seat

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

// ErrMoved says that a replica has turned a request away, untouched, because the member's seat is elsewhere.
var ErrMoved = errors.New("the member's seat is at another replica")

// Options configure Seats.
type Options struct {
	DB     *db.DB
	Node   *cluster.Node
	Logger *slog.Logger
	// Life is how long an unused seat is kept. It must outlast an unused session.
	Life time.Duration
}

// Seats finds members' seats. Only a member's first request, and the first after a move, reads the database.
type Seats struct {
	Options
	leaving atomic.Bool

	mu       sync.RWMutex
	byMember map[string]*Seat
}

// New returns a replica's view of the seats.
func New(o Options) *Seats {
	all := &Seats{Options: o, byMember: map[string]*Seat{}}
	o.Node.On(topicMoved, all.hear)
	return all
}

// Visit calls try with the member's seat. If try returns ErrMoved or cluster.ErrUnreachable, it is called again with a better one.
func (all *Seats) Visit(ctx context.Context, orgID, memberID string, try func(*Seat) error) (err error) {
	if !all.Node.Shared() {
		return try(nil)
	}
	const attempts = 6
	unreachable := ""
	for range attempts {
		s := all.of(ctx, orgID, memberID, unreachable)
		all.confirm(ctx, s)
		switch err = s.lend(try); {
		case errors.Is(err, cluster.ErrUnreachable):
			unreachable = s.Replica
		case !errors.Is(err, ErrMoved):
			return err
		}
		all.forget(s)
	}
	return ErrMoved
}

// Receive serves what another replica has sent here, and reports whether the member's seat is indeed here.
// The sender may know of a move before this replica has heard of it, so a seat that seems to be elsewhere is looked up afresh.
func (all *Seats) Receive(ctx context.Context, orgID, memberID string, serve func(*Seat)) (isHere bool) {
	s := all.of(ctx, orgID, memberID, "")
	if !s.IsHere() {
		all.forget(s)
		s = all.of(ctx, orgID, memberID, "")
	}
	if s.IsHere() {
		s.hold()
		defer s.release()
		serve(s)
	}
	return s.IsHere()
}

// Hold keeps a member's seat, if this replica knows of one, from lapsing until release.
func (all *Seats) Hold(memberID string) (release func()) {
	all.mu.RLock()
	defer all.mu.RUnlock()
	s := all.byMember[memberID]
	if s == nil {
		return func() {}
	}
	s.hold()
	return s.release
}

func (s *Seat) lend(to func(*Seat) error) error {
	s.hold()
	defer s.release()
	return to(s)
}

func (all *Seats) of(ctx context.Context, orgID, memberID, unreachable string) *Seat {
	for {
		s, isNew := all.entry(orgID, memberID)
		if isNew {
			s.unreachable = unreachable
			s.Replica = all.find(ctx, s)
			s.isHere = s.Replica == all.Node.ID
			s.used.Store(time.Now().UnixNano())
			close(s.found)
		}
		if <-s.found; !s.HasEnded() && (isNew || all.canSeat(s.Replica, unreachable)) {
			return s
		}
		all.forget(s)
	}
}

// entry returns what is known of a member. A new one is listed before it is looked up, so that a signal meanwhile ends it.
func (all *Seats) entry(orgID, memberID string) (s *Seat, isNew bool) {
	all.mu.RLock()
	s = all.byMember[memberID]
	all.mu.RUnlock()
	if s != nil {
		return s, false
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if s = all.byMember[memberID]; s != nil {
		return s, false
	}
	s = &Seat{orgID: orgID, memberID: memberID, found: make(chan struct{}), ended: make(chan struct{})}
	all.byMember[memberID] = s
	return s, true
}

func (all *Seats) canSeat(replica, unreachable string) bool {
	if replica == all.Node.ID {
		return !all.HasHeir()
	}
	return replica != "" && replica != unreachable && all.Node.Alive(replica)
}

// HasHeir reports whether this replica is leaving, and some other one stays.
func (all *Seats) HasHeir() bool {
	if !all.leaving.Load() {
		return false
	}
	home := all.Node.Home("")
	return home != "" && home != all.Node.ID
}

func (all *Seats) forget(s *Seat) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byMember[s.memberID] == s {
		delete(all.byMember, s.memberID)
		close(s.ended)
	}
}

func (all *Seats) matching(test func(*Seat) bool) (found []*Seat) {
	all.mu.RLock()
	defer all.mu.RUnlock()
	for _, s := range all.byMember {
		if test(s) {
			found = append(found, s)
		}
	}
	return found
}

// hear takes "MEMBER REPLICA" for a seat that was given, and " REPLICA" for a replica that gave up all of its own.
func (all *Seats) hear(payload []byte) {
	member, replica, _ := strings.Cut(string(payload), " ")
	if member != "" {
		all.mu.RLock()
		s := all.byMember[member]
		all.mu.RUnlock()
		if s != nil && (!isClosed(s.found) || s.Replica != replica) {
			all.forget(s)
		}
		return
	}
	for _, s := range all.matching(func(s *Seat) bool { return payload == nil || !isClosed(s.found) || s.Replica == replica }) {
		all.forget(s)
	}
}
