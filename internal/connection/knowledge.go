package connection

import (
	"hash/maphash"
	"maps"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/pin"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Changes counts the changes that can alter what some caller is offered.
type Changes struct {
	count  atomic.Uint64
	shared timing.Bell
	// A personal server's change concerns one person, so it wakes only the few whose ids hash alike.
	personal [1024]timing.Bell
}

var bellSeed = maphash.MakeSeed()

func (c *Changes) bellOf(personID string) *timing.Bell {
	return &c.personal[maphash.String(bellSeed, personID)%uint64(len(c.personal))]
}

// Count grows with every change.
func (c *Changes) Count() uint64 { return c.count.Load() }

// Next returns what is closed at the next change of a shared server, and of one of the person's own.
func (c *Changes) Next(personID string) (shared, own <-chan struct{}) {
	return c.shared.Next(), c.bellOf(personID).Next()
}

func (s *Server) announce() {
	s.version.Add(1)
	s.changes.count.Add(1)
	if s.scope == Personal {
		s.changes.bellOf(s.ownerID).Ring()
	} else {
		s.changes.shared.Ring()
	}
}

// Version grows whenever what the server offers some caller, or its health, has changed.
func (s *Server) Version() uint64 { return s.version.Load() }

// DiffersByHost reports whether two hosts of one member, with the same capabilities, have had different lists.
func (s *Server) DiffersByHost() bool { return s.differsByHost.Load() }

// publish stores the lists of a probe that succeeded. After a partial one, asking as a host with capabilities may be yet to come.
func (s *Server) publish(found listings, partial bool) {
	s.observe(found, pin.Observation{Partial: partial})
	s.mu.Lock()
	known := *s.known.Load()
	changed := !maps.EqualFunc(found, known.listings, sameListing)
	var differing []*slot
	if changed {
		known.listings, s.unsaved = maps.Clone(found), true
		s.known.Store(&known)
		s.announce()
		for _, sl := range s.slots {
			if sl.own != nil {
				differing = append(differing, sl)
			}
		}
	}
	s.setWell()
	s.mu.Unlock()

	for _, sl := range differing {
		sl.refresh()
	}
	s.saveNews()
}

// saveNews stores what is known, if it has changed.
func (s *Server) saveNews() {
	s.mu.Lock()
	unsaved := s.unsaved
	s.unsaved = false
	s.mu.Unlock()
	if unsaved {
		s.save(s)
	}
}

// learnDialect needs s.mu.
func (s *Server) learnDialect(dialect upstream.Dialect) {
	if known := *s.known.Load(); known.dialect != dialect {
		known.dialect = dialect
		s.known.Store(&known)
		s.announce()
	}
}

// setWell needs s.mu.
func (s *Server) setWell() {
	if why := s.keeper.standing(); why != "" {
		s.setFailing(signInFailure(why, nil))
	} else if s.setStatus(Status{State: OK}) {
		known := s.known.Load()
		s.logger.Info("server is ready", "tools", len(known.listings[0].Lists[wire.Tools]),
			"transport", known.dialect.Transport, "revision", known.dialect.Revision)
	}
}

// setFailing needs s.mu.
func (s *Server) setFailing(failure *upstream.Failure) {
	if failure.NeedsSignIn {
		if !s.closing && s.setStatus(Status{State: NeedsAuthorization, Reason: failure.Reason}) {
			s.logger.Warn("server needs authorization", "reason", failure.Reason)
		}
		return
	}
	if s.closing || !s.setStatus(Status{State: Failing, Reason: failure.Reason, Detail: failure.Detail}) {
		return
	}
	logger := s.logger.With("reason", failure.Reason)
	if failure.Detail != "" {
		logger = logger.With("detail", failure.Detail)
	}
	logger.Warn("server is unavailable")
}

// setStatus reports whether the status is news.
func (s *Server) setStatus(status Status) bool {
	known := *s.known.Load()
	news := known.status.State != status.State || known.status.Reason != status.Reason
	status.CheckedAt = time.Now().UTC()
	known.status = status
	s.known.Store(&known)
	if news {
		s.unsaved = true
		s.announce()
	}
	return news
}
