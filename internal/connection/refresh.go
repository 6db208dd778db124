package connection

import (
	"maps"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// refresh has the session's lists read again, in the background. announced is the notification that asked for it, if one did.
func (sl *slot) refresh(announced ...string) {
	s := sl.server
	s.mu.Lock()
	defer s.mu.Unlock()
	sl.outdated, sl.announced = true, append(sl.announced, announced...)
	slices.Sort(sl.announced)
	sl.announced = slices.Compact(sl.announced)
	if sl.refreshed != nil || sl.retired {
		return
	}
	sl.refreshed = make(chan struct{})
	s.work.Go(func() {
		for pause := time.Duration(0); ; pause = min(2*pause+10*time.Millisecond, minProbeGap) {
			timing.Sleep(s.life, pause)
			s.mu.Lock()
			session, key, again := sl.session, sl.key, sl.outdated && !sl.retired
			if sl.outdated = false; !again || session == nil {
				close(sl.refreshed)
				sl.refreshed = nil
				s.mu.Unlock()
				return
			}
			announced := sl.announced
			sl.announced = nil
			s.mu.Unlock()
			sl.reread(session, key, announced)
		}
	})
}

// reread lists a session. A member's session may show that member's doings, so
// what it says is never stored for others.
func (sl *slot) reread(session *upstream.Session, key slotKey, announced []string) {
	s := sl.server
	stored, checkedAt := s.known.Load().listings, s.Status().CheckedAt
	found := listings{key.capabilities: nil}
	if session.Dialect.Revision == wire.Stateless {
		maps.Copy(found, stored)
	}
	same := true
	for capabilities := range found {
		listing, err := s.list(s.life, session, capabilities)
		if err != nil {
			s.logger.Debug("lists could not be read again", "reason", upstream.FailureOf(err).Reason)
			return
		}
		found[capabilities] = listing
		same = same && stored != nil && stored.pick(capabilities).Digest == listing.Digest
	}

	s.mu.Lock()
	// The probe's process may have become a member's in the meantime.
	current, everyones := sl.session == session && !sl.retired, sl.key == slotKey{}
	if current && stored != nil && s.Status().CheckedAt.Equal(checkedAt) { // A failure since then is the later news.
		s.setWell()
	}
	if current && (same && sl.own == nil || maps.EqualFunc(found, sl.own, sameListing)) {
		sl.echo(announced)
	}
	if current && same {
		sl.setOwn(nil)
	} else if current && !everyones {
		sl.setOwn(found)
	}
	s.mu.Unlock()

	if current && !everyones && !same {
		s.observeSession(found)
	}
	if current && everyones && !same {
		if len(found) < len(stored) {
			s.recheck() // The other sets need sessions of their own.
		} else {
			s.publish(found, true) // The first probe may still be under way.
		}
	}
}

// echo counts announcements that changed no list. It needs server.mu.
func (sl *slot) echo(announced []string) {
	for list, spec := range wire.Lists {
		if slices.Contains(announced, spec.Changed) {
			sl.echoes[list]++
			sl.server.echoed.Ring()
		}
	}
}

// Echoed is closed when Echoes may next differ.
func (s *Server) Echoed() <-chan struct{} { return s.echoed.Next() }

// Echoes returns, for each list, how often the caller's session has announced a change that was none.
func (s *Server) Echoes(c Caller) (echoes [len(wire.Lists)]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if sl := s.slots[s.keyOf(c)]; sl != nil {
		return sl.echoes
	}
	return echoes
}

// setOwn needs server.mu.
func (sl *slot) setOwn(own listings) {
	if !maps.EqualFunc(own, sl.own, sameListing) {
		sl.own = own
		if sl.key.host != "" {
			sl.server.differsByHost.Store(true)
		}
		sl.server.announce()
	}
}

func sameListing(a, b *Listing) bool { return a.Digest == b.Digest }
