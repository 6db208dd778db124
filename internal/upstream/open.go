package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Open finds out how the server speaks, and opens a session. ctx bounds only
// the opening. The error is a *Failure.
func (d *Dialer) Open(ctx context.Context, e Endpoint, options Options) (*Session, error) {
	timeout, dialects := d.ProbeTimeout, []Dialect{
		{Streamable, wire.Stateless}, {Streamable, wire.LastSession}, {SSE, wire.LastSession},
	}
	if e.Command != "" {
		timeout, dialects = d.StartTimeout, []Dialect{{Stdio, wire.Stateless}, {Stdio, wire.LastSession}}
	} else if e.Local != nil {
		dialects = []Dialect{LocalDialect}
	}
	remembered := slices.IndexFunc(dialects, func(try Dialect) bool {
		return try.Transport == options.Known.Transport && try.Revision.HasSessions() == options.Known.Revision.HasSessions()
	})
	if remembered > 0 {
		known := dialects[remembered]
		dialects = slices.Insert(slices.Delete(dialects, remembered, remembered+1), 0, known)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var reported *Failure
	for i, dialect := range dialects {
		s, err := d.try(ctx, e, options, dialect, i == 0 && remembered >= 0)
		if err == nil {
			return s, nil
		}
		failure := FailureOf(err)
		// A plain handshake's failure says the most, and an older server's refusal of the newer way the least.
		if reported == nil || !failure.dialect || dialect.Transport != SSE && dialect.Revision != wire.Stateless {
			reported = failure
		}
		if !failure.dialect || ctx.Err() != nil {
			break
		}
	}
	return nil, &Failure{
		Reason: reported.Reason, Detail: reported.Detail, NeedsSignIn: reported.NeedsSignIn, Challenge: reported.Challenge,
		Unreached: reported.Unreached, Busy: reported.Busy,
	}
}

// try opens a session in one dialect; expected says that it worked before.
func (d *Dialer) try(ctx context.Context, e Endpoint, options Options, dialect Dialect, expected bool) (s *Session, err error) {
	s = &Session{
		Dialect: dialect, dialer: d, options: options,
		flights:  flights{shared: options.Shared, open: map[int64]*flight{}, habits: map[string]habit{}},
		asks:     asks{open: map[string]context.CancelFunc{}},
		identity: wire.Object{{Name: "name", Value: wire.String("jackfield")}, {Name: "version", Value: wire.String(d.Version)}}.Raw(),
	}
	s.revision.Store(&dialect.Revision)
	s.life, s.end = context.WithCancelCause(context.Background())
	switch dialect.Transport {
	case Streamable:
		err = dialStreamable(s, e)
	case SSE:
		err = dialSSE(ctx, s, e)
	case Stdio:
		err = startProcess(s, e)
	case InProcess:
		err = dialLocal(s, e)
	}
	if err != nil {
		s.end(err)
		return nil, err
	}

	switch {
	case dialect.Revision != wire.Stateless:
		err = s.initialize(ctx)
	case dialect.Transport == Stdio:
		err = s.discoverOverStdio(ctx, expected)
	default:
		err = s.discoverOverHTTP(ctx, expected)
	}
	if errors.Is(err, errSlowToStart) {
		s.Close()
		return d.try(ctx, e, options, dialect, true)
	}
	if err != nil {
		s.Close()
		return nil, s.explain(err)
	}
	s.Dialect.Revision = *s.revision.Load()
	s.followLists(ctx)
	return s, nil
}

// explain describes a failed handshake.
func (s *Session) explain(err error) *Failure {
	failure := *FailureOf(err)
	if _, answered := errors.AsType[*wire.Error](err); answered {
		failure.Reason, failure.dialect = "it refused the handshake: "+failure.Reason, true
	}
	if link, ok := s.link.(*duplex); ok {
		failure.Detail = cmp.Or(failure.Detail, link.lastWords())
	}
	return &failure
}

// discover asks a server whether it is stateless.
func (s *Session) discover(ctx context.Context) (Info, error) {
	request := &Request{Method: wire.Discover, Capabilities: s.options.Capabilities}
	result, err := s.Call(ctx, request)
	if supports(err, wire.Stateless) { // Replicas may be in mid-upgrade.
		result, err = s.Call(ctx, request)
	}
	if err != nil {
		return Info{}, err
	}
	isStateless := func(v wire.Raw) bool { return wire.StringOf(v) == string(wire.Stateless) }
	if !slices.ContainsFunc(wire.ArrayOf(result.Get("supportedVersions")), isStateless) {
		return Info{}, wire.NewError(wire.CodeBadVersion, "It does not list %s.", wire.Stateless)
	}
	return Info{result.Get("capabilities"), result.Object("_meta").Get(wire.MetaServerInfo), result.Get("instructions")}, nil
}

// patience is how long silence must last before it is taken for an older server.
func (s *Session) patience() time.Duration { return s.dialer.ProbeTimeout * 3 / 10 }

func (s *Session) discoverOverHTTP(ctx context.Context, expected bool) (err error) {
	patience := s.patience()
	if expected {
		patience *= 2
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if s.Info, err = s.discover(ctx); err != nil && FailureOf(err).MayHaveRun && FailureOf(err).status == 0 {
		failure := *FailureOf(err) // silence, or hanging up
		failure.dialect = true
		return &failure
	}
	return err
}

var errSlowToStart = errors.New("the server is stateless after all")

// discoverOverStdio falls back to initialize in the same process. Silence may
// be an older server or a slow start, so after a while both questions are open at once.
func (s *Session) discoverOverStdio(ctx context.Context, expected bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var info Info
	discovered := make(chan error, 1)
	go func() {
		var err error
		info, err = s.discover(ctx)
		discovered <- err
	}()
	patience := s.patience()
	if expected {
		patience = s.dialer.StartTimeout * 3 / 4
	}

	select {
	case err := <-discovered:
		if _, refused := errors.AsType[*wire.Error](err); refused {
			return s.initialize(ctx)
		}
		s.Info = info
		return err
	case <-time.After(patience):
	}
	err := s.initialize(ctx)
	cancel()
	if <-discovered == nil && !expected {
		return errSlowToStart // This process has seen both openings, so it is not trusted with either.
	}
	return err
}

// greet sends initialize. A server should answer with a revision of its own, but some refuse, and list theirs.
func (s *Session) greet(ctx context.Context, asked wire.Revision) (wire.Object, error) {
	s.revision.Store(&asked)
	result, err := s.Call(ctx, &Request{Method: wire.Initialize, Params: wire.Object{
		{Name: "protocolVersion", Value: wire.String(string(asked))},
		{Name: "capabilities", Value: s.options.Capabilities.Declare(asked)},
		{Name: "clientInfo", Value: s.identity},
	}})
	for _, older := range wire.Revisions {
		if older < asked && supports(err, older) {
			return s.greet(ctx, older)
		}
	}
	return result, err
}

// supports reports whether err is a refusal that lists the revision as supported.
func supports(err error, revision wire.Revision) bool {
	refusal, ok := errors.AsType[*wire.Error](err)
	return ok && wire.Mentions(wire.ObjectOf(refusal.Data).Get("supported"), string(revision))
}

func (s *Session) initialize(ctx context.Context) error {
	result, err := s.greet(ctx, wire.LastSession)
	if err != nil {
		return err
	}
	revision := wire.Revision(result.Text("protocolVersion"))
	if !revision.HasSessions() {
		return &Failure{Reason: "it speaks no revision of MCP that Jackfield knows", Detail: fmt.Sprintf("%.40q", revision), dialect: true}
	}
	s.revision.Store(&revision)
	s.Info = Info{result.Get("capabilities"), result.Get("serverInfo"), result.Get("instructions")}

	// Whatever the server asks at once is for the caller who needed the session.
	opening := &flight{Request: &Request{Peer: s.options.Opener}}
	_ = s.flights.enter(ctx, opening, false) // It takes no turn, so it cannot fail.
	defer s.flights.leave(opening, true)
	if err := s.link.send(ctx, &wire.Message{Method: wire.Initialized}); err != nil {
		return err
	}
	if link, ok := s.link.(*streamable); ok {
		link.openStream(ctx)
	}
	if s.options.Capabilities.Has(wire.Roots) && s.options.Opener != nil {
		s.awaitRoots(ctx, 0)
	}
	return nil
}
