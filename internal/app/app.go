// Package app wires Jackfield's parts together, and starts and stops them in order.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/certificate"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/company"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/core"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/gateway"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/socket"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/tracing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// App is a running Jackfield.
type App struct {
	core.Services
	URL     string // the public one
	Address string // the one that it listens on
	Install identity.Install
	// Failed receives if the listener breaks.
	Failed chan error

	settings  Settings
	version   string
	logger    *slog.Logger
	publicURL *url.URL
	proxies   throttle.Proxies
	listener  *socket.Door
	undo      []func() error // run last to first
	stopping  atomic.Bool

	certificate certificate.Source // nil without TLS
	traffic     traffic

	guard       *egress.Guard
	trusting    *upstream.Dialer
	guarded     *upstream.Dialer
	db          *db.DB
	seats       *seat.Seats
	vault       *vault.Vault
	node        *cluster.Node
	tracer      *tracing.Tracer
	gateway     *gateway.Gateway
	metrics     *metrics
	server      *http.Server
	firstProbes []*connection.Connection
}

// Start begins serving. ctx bounds only the start.
func Start(ctx context.Context, s Settings, version string, logger *slog.Logger) (_ *App, err error) {
	a := &App{settings: s, version: version, logger: logger, Failed: make(chan error, 1)}
	defer func() {
		if err != nil {
			err = errors.Join(err, a.unwind())
		}
	}()

	// Whatever the operator may have got wrong fails before the keys are made: they are shown only once.
	if err := s.check(); err != nil {
		return nil, err
	}
	if a.proxies, err = throttle.ParseProxies(s.TrustedProxies); err != nil {
		return nil, fmt.Errorf("--trusted-proxies: %w", err)
	}
	servers, err := loadServers(s.Config)
	if err != nil {
		return nil, err
	}
	if err := a.makeDialers(); err != nil {
		return nil, err
	}
	if err := a.startTracing(ctx); err != nil {
		return nil, err
	}
	mailer, err := newMailer(s)
	if err != nil {
		return nil, err
	}
	if a.certificate, err = s.readCertificate(logger); err != nil {
		return nil, err
	}
	if err := a.listen(ctx); err != nil {
		return nil, err
	}
	if err := a.openStore(ctx); err != nil {
		return nil, err
	}

	a.startAuthServer()
	a.startNotices(mailer)
	a.keepModels()
	a.connect()
	a.startCatalog()
	a.keepRuns()
	a.startKnowledge()
	a.startSandboxes()
	a.startRoutines()
	a.startTriggers()
	a.startWidgets()
	a.keepChannels()
	a.offerShortcuts()
	if err := a.followServers(ctx, servers); err != nil {
		return nil, err
	}
	if err := a.monitorHealth(ctx); err != nil {
		return nil, err
	}
	a.startConnecting()
	a.startPlatform()
	a.startDoctor()
	a.keepPruning()
	listener := a.secured()
	a.firstProbes = a.Connections.Deployed()
	a.server = &http.Server{
		Handler: a.counted(a.handler()), ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, MaxHeaderBytes: 64 << 10,
		// Longer than clients and proxies keep theirs, so that no request crosses our closing one.
		IdleTimeout: 11 * time.Minute,
	}
	a.node.Serve(a.server.Handler)
	a.Runs.Begin() // Last, since a run that was left may use any server or capability at once.
	a.serveChannels()
	go func() { a.Failed <- socket.Serve(a.server, listener, time.Second) }()
	return a, nil
}

func (a *App) listen(ctx context.Context) (err error) {
	if a.listener, err = socket.Listen(ctx, a.settings.Listen); err != nil {
		return fmt.Errorf("%w (choose another address with --listen)", err)
	}
	a.undo = append(a.undo, func() error {
		_ = a.listener.Close() // The HTTP server has closed it, if that ever ran.
		return nil
	})
	if a.publicURL, err = a.settings.publicURL(a.listener.Addr().(*net.TCPAddr), a.certificate); err != nil {
		return err
	}
	a.URL, a.Address = a.publicURL.String(), a.listener.Addr().String()
	return nil
}

func (a *App) openStore(ctx context.Context) (err error) {
	dir := a.settings.Data
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if a.db, err = db.Open(ctx, a.settings.Database()); err != nil {
		return err
	}
	unlock, err := a.db.Serve(ctx)
	if err != nil {
		return errors.Join(err, a.db.Close())
	}
	a.undo = append(a.undo, unlock, a.db.Close)
	if a.vault, err = vault.Load(ctx, a.db, dir, a.settings.MasterKey); err != nil {
		return err
	}
	if err := a.join(ctx); err != nil {
		return err
	}
	if a.Log, err = audit.Open(ctx, a.db, a.vault, a.node, a.logger); err != nil {
		return err
	}
	a.undo = append(a.undo, a.Log.Close)
	a.Directory = identity.NewDirectory(a.db, a.vault)
	a.Directory.PublicURL = a.URL
	a.Directory.Share(a.node)
	a.Install, err = a.Directory.Bootstrap(ctx, a.settings.OwnerKey, agent.AddDefault)
	a.keepSavingUse()
	a.every(time.Hour, "ended sessions could not be purged", a.Directory.PurgeSessions)
	return err
}

// connect builds the path from hosts to servers.
func (a *App) connect() {
	s := a.settings
	a.Connections = connection.NewRegistry(connection.Options{
		DB: a.db, Vault: a.vault, Directory: a.Directory, Node: a.node, Guard: a.guard, Logger: a.logger, Trusting: a.trusting, Guarded: a.guarded,
		Notices: a.Notices, PublicURL: a.URL, ClientDocumentURL: s.ClientMetadataURL,
		IdleTimeout: s.IdleTimeout, CallTimeout: s.CallTimeout, MaxEntries: s.MaxListEntries, MaxListBytes: s.MaxListBytes,
	})
	a.Directory.Leaving = a.leaving
	a.Company = company.New(company.Options{
		DB: a.db, Vault: a.vault, Directory: a.Directory, Node: a.node, HTTP: a.guarded.HTTP, Logger: a.logger, PublicURL: a.URL,
	})
	a.Directory.Foreign = a.Company.Authenticate
	a.Agents = agent.New(a.db, a.Directory, a.Connections, a.URL)
	a.Toolsets = &toolset.Resolver{DB: a.db, Connections: a.Connections, Agents: a.Agents, NameBudget: s.NameBudget, PublicURL: a.URL}
	a.startBuiltins()
	a.metrics = newMetrics(a)
	checks := a.makeChecks()
	a.keepSeats()
	a.Path = call.NewPath(call.Options{
		Directory: a.Directory, Toolsets: a.Toolsets, Log: a.Log, DB: a.db, Vault: a.vault, Logger: a.logger, Observe: a.metrics.observe, Tracer: a.tracer,
		IdleTimeout: s.CallTimeout, TotalTimeout: s.MaxCallTime, InputTimeout: s.InputTimeout, MaxOpenCalls: s.MaxOpenCalls,
		Checks: checks, Approvals: a.Approvals, ApprovalWait: s.ApprovalWait, Node: a.node, Seats: a.seats,
	})
	a.Directory.KeyEnded = a.Path.CancelRevoked
	a.gateway = gateway.New(gateway.Options{
		Directory: a.Directory, Toolsets: a.Toolsets, Path: a.Path, Logger: a.logger, Limits: s.Message, Version: a.version,
		BasePath: a.publicURL.EscapedPath(), IdleTimeout: s.IdleTimeout, KeepAlive: s.KeepAlive, Challenge: a.AuthServer.Challenge,
		Node: a.node, Seats: a.seats, DB: a.db, Vault: a.vault,
	})
	if a.node.Shared() {
		a.every(time.Hour, "hosts' abandoned sessions could not be purged", a.gateway.PurgeSessions)
	}
	a.undo = append(a.undo, func() error {
		a.gateway.Close()
		a.Connections.Close()
		return nil
	})
}

func (a *App) unwind() (err error) {
	for _, undo := range slices.Backward(a.undo) {
		err = errors.Join(err, undo())
	}
	a.undo = nil
	return err
}
