package connection

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/redact"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// State says whether a server is well.
type State string

// The states.
const (
	Starting State = "starting"
	OK       State = "ok"
	Failing  State = "error"
	// NeedsAuthorization is no outage: the server waits for a person to sign in.
	NeedsAuthorization State = "needs_authorization"
)

// Status is what was last learnt of a server's health.
type Status struct {
	State     State
	Reason    string // safe for anyone
	Detail    string // for the operator; it may quote the server
	CheckedAt time.Time
}

// knowledge is what is known of a server. It is immutable.
type knowledge struct {
	status   Status
	dialect  upstream.Dialect
	listings listings
}

// Server is the living part of a connection.
type Server struct {
	Access
	*environment
	scope       Scope
	ownerID     string
	dialer      *upstream.Dialer
	logger      *slog.Logger
	redactor    *strings.Replacer   // for logs and errors
	credentials *redact.Credentials // for everything else
	keeper      *keeper
	save        func(*Server)
	watched     atomic.Bool // some toolset has it
	replaced    atomic.Bool // it is only finishing its calls

	life    context.Context //nolint:containedctx // It is the server's lifetime.
	end     context.CancelFunc
	work    sync.WaitGroup // everything that holds a session
	wake    chan struct{}  // asks for a probe
	known   atomic.Pointer[knowledge]
	started chan struct{} // closed when the first probe has ended

	pins      atomic.Pointer[pinned]
	holds     atomic.Bool // its connection's on_change is hold
	storePins pinStore

	version       atomic.Uint64
	differsByHost atomic.Bool
	echoed        timing.Bell

	mu      sync.Mutex
	slots   map[slotKey]*slot
	wanted  []wire.Capabilities // sets that hosts have and no probe has tried
	asked   []chan struct{}     // closed when the next probe has ended
	unsaved bool
	closing bool
}

// newServer probes the operator's servers at once, and others only if they never were.
func newServer(env *environment, row Row, access Access, stored knowledge, k *keeper, p pinning, save func(*Server)) *Server {
	s := &Server{
		Access: access, environment: env, scope: row.Scope, ownerID: row.OwnerID, dialer: env.guarded, logger: env.logger.With("connection", row.Name),
		redactor: redactorOf(access.Secrets), credentials: credentialsIn(access, row.Scope), keeper: k, save: save, storePins: p.store,
		wake: make(chan struct{}, 1), started: make(chan struct{}), slots: map[slotKey]*slot{},
	}
	k.server = s
	s.life, s.end = context.WithCancel(context.Background())
	if row.Scope == Deployment {
		s.dialer, stored.status = env.trusting, Status{State: Starting}
		s.watched.Store(true)
	} else {
		s.logger = s.logger.With("id", row.ID)
	}
	s.known.Store(&stored)
	s.pins.Store(p.pins)
	s.holds.Store(p.holds)
	s.work.Go(s.keepProbing)
	return s
}

// Watch has the server's lists and health kept current, now that hosts are offered it.
func (s *Server) Watch() {
	if s.watched.Swap(true) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	status, open := s.Status(), s.slots[slotKey{}] != nil
	if status.State == Failing || status.State != Starting && !open && (s.keepsWatch() || time.Since(status.CheckedAt) > staleAfter) {
		s.recheck()
	}
}

// keepsWatch reports whether the probe's session stays open, to notice changes and
// outages. A personal server's own session does that while its person is present.
func (s *Server) keepsWatch() bool { return s.watched.Load() && !s.isProcess() && s.scope != Personal }

const redacted = "[redacted]"

func redactorOf(secrets []string) *strings.Replacer {
	var pairs []string
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, secret, redacted)
	}
	return strings.NewReplacer(pairs...)
}

// Redact takes the connection's credentials out of text.
func (s *Server) Redact(text string) string {
	return s.keeper.held.Load().tokens.FromText(s.credentials.FromText(s.redactor.Replace(text)))
}

// Status returns the server's health.
func (s *Server) Status() Status { return s.known.Load().status }

// Dialect returns how the server last spoke, or zero if it never has.
func (s *Server) Dialect() upstream.Dialect { return s.known.Load().dialect }

// Started is closed when the first probe has ended.
func (s *Server) Started() <-chan struct{} { return s.started }

func (s *Server) isProcess() bool { return s.Endpoint.Command != "" }

// Relayed returns the part of a host's capabilities that this server is told of.
func (s *Server) Relayed(c wire.Capabilities) wire.Capabilities {
	c &= s.Permitted
	if s.Dialect().Revision == wire.Stateless {
		return c
	}
	if s.Shared {
		c &^= wire.Roots // They would be one host's, and the session is everyone's.
	}
	return c.In(wire.LastSession)
}

// listed returns what the server itself says to this caller, accepted or not.
func (s *Server) listed(c Caller, capabilities wire.Capabilities) *Listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored := s.known.Load().listings
	if len(stored) > 1 && stored[capabilities] == nil && len(stored)+len(s.wanted) < maxListings && !slices.Contains(s.wanted, capabilities) {
		s.wanted = append(s.wanted, capabilities)
		s.recheck()
	}
	if sl := s.slots[s.keyOf(c)]; sl != nil && sl.own != nil {
		return sl.own.pick(capabilities)
	}
	return stored.pick(capabilities)
}

// Do sends a request on the caller's session, opening one if need be. It is
// sent again only if the server has certainly not acted on it.
func (s *Server) Do(ctx context.Context, c Caller, req *upstream.Request) (response *wire.Message, err error) {
	if s.scope == Builtin {
		return s.doBuiltin(ctx, req)
	}
	req.Capabilities = s.Relayed(c.Capabilities)
	err = s.use(ctx, c, req.Peer, func(sl *slot, session *upstream.Session) (err error) {
		if response, err = session.Do(ctx, req); err != nil {
			sl.failed(ctx, session, upstream.FailureOf(err))
		} else if state := s.Status().State; state == Failing {
			sl.refresh()
		} else if state == NeedsAuthorization {
			s.answeredAfterAll(sl)
		}
		return err
	})
	if err != nil && upstream.FailureOf(err).NeedsSignIn {
		s.askForSignIn(upstream.FailureOf(err))
	}
	return response, err
}

// RootsChanged passes a host's notification on to its session, if it has one.
func (s *Server) RootsChanged(c Caller) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if sl := s.slots[s.keyOf(c)]; sl != nil && sl.session != nil {
		sl.session.RootsChanged()
	}
}

// close stops the server once its calls have ended, or ctx has.
func (s *Server) close(ctx context.Context) {
	waitWhile(ctx, s.inUse)
	s.mu.Lock()
	s.closing = true
	for _, sl := range s.slots {
		sl.retire()
	}
	s.mu.Unlock()
	s.end()
	s.work.Wait()
}

func (s *Server) inUse() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sl := range s.slots {
		if sl.calls > 0 {
			return true
		}
	}
	return false
}

// waitWhile polls a condition until it is false, or ctx ends.
func waitWhile(ctx context.Context, condition func() bool) {
	for condition() {
		if !timing.Sleep(ctx, 10*time.Millisecond) {
			return
		}
	}
}
