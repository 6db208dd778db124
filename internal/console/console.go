// Package console is the web interface: pages drawn on the server, as thin over
// the operations of the other packages as the REST API is.
package console

//go:generate go run github.com/a-h/templ/cmd/templ@v0.3.1118 generate -include-version=false

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/jackfield-mcp/jackfield/internal/console/assets"
	"github.com/jackfield-mcp/jackfield/internal/core"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const contentPolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; frame-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Options configure the console.
type Options struct {
	core.Services
	Logger      *slog.Logger
	Limits      wire.Limits
	MaxBody     int64
	PublicURL   *url.URL
	Proxies     throttle.Proxies
	HostCeiling []string
	Version     string
}

type console struct {
	Options
	mux     *http.ServeMux
	origins http.CrossOriginProtection
}

// Mount adds the console to mux.
func Mount(mux *http.ServeMux, o Options) {
	c := &console{Options: o, mux: mux}
	mux.HandleFunc(assets.Route, assets.Serve)
	c.handle("GET /{$}", func(_ context.Context, v *visit) error { return v.redirect("/mcp-servers", "") })
	c.handle("GET /settings", showFirstSettings)
	c.handle("POST /theme", chooseTheme)
	c.addServerSignIn()
	c.addServers()
	c.addRESTAPIs()
	c.addCatalog()
	c.addApproved()
	c.addDefinitions()
	c.addAgents()
	c.addChat()
	c.addKnowledge()
	c.addApprovals()
	c.addGuards()
	c.addNotices()
	c.addLimits()
	c.addModels()
	c.addRoutines()
	c.addTriggers()
	c.addWidgets()
	c.addChannels()
	c.addSandboxes()
	c.addActivity()
	c.addIntegrity()
	c.addClients()
	c.addMovingIn()
	c.addBlueprints()
	c.addApps()
	c.addSignIn()
	c.addSSO()
	c.addSettings()
	c.addDoctor()
}

// handler answers a request, or returns why it cannot.
type handler func(ctx context.Context, v *visit) error

// handle adds a route for people who are signed in.
func (c *console) handle(pattern string, h handler) {
	c.handleOpen(pattern, func(ctx context.Context, v *visit) error {
		if v.actor == nil {
			return v.askToSignIn()
		}
		// A tab left open in one organization must not act in the one that another tab has switched to.
		if member := v.r.Header.Get(memberHeader); member != "" && member != v.actor.MemberID {
			return v.reload("")
		}
		return h(ctx, v)
	})
}

// handleOpen adds a route for anyone: the visit's actor may be nil.
func (c *console) handleOpen(pattern string, h handler) {
	c.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		if c.PublicURL.Scheme == "https" && c.PublicURL.Hostname() != "localhost" { // It would hold for every other port there too.
			header.Set("Strict-Transport-Security", "max-age=31536000")
		}
		v := &visit{console: c, w: w}
		v.r = r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
		err := v.begin()
		if err == nil {
			err = v.offerProvider(h(v.r.Context(), v))
		}
		if err != nil {
			v.fail(err)
		}
	})
}
