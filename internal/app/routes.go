package app

import (
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/api"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/console"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/doctor"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/scim"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

func (a *App) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/agents/{slug}/mcp", func(w http.ResponseWriter, r *http.Request) {
		a.gateway.Serve(w, r, toolset.Scope{Agent: r.PathValue("slug")})
	})
	mux.HandleFunc("/servers/{name}/mcp", func(w http.ResponseWriter, r *http.Request) {
		a.gateway.Serve(w, r, toolset.Scope{Server: config.Name(r.PathValue("name"))})
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) { a.gateway.Serve(w, r, toolset.Scope{Platform: true}) })
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	mux.HandleFunc("GET /readyz", a.serveReadiness)
	mux.Handle("GET "+doctor.ProbePath, doctor.Probe(a.URL, a.proxies, a.vault))
	mux.Handle("GET /metrics", a.forOperators(a.metrics.handler))
	mux.Handle("POST "+trigger.HookPath+"{id}", a.Triggers)
	a.AuthServer.Mount(mux)
	a.Approved.Mount(mux, a.logger)
	a.Widgets.Mount(mux, a.logger, a.proxies)
	api.Mount(mux, api.Options{
		Services: a.Services, Logger: a.logger, Limits: a.settings.Message, MaxBody: int64(a.settings.MaxBodyBytes), PublicURL: a.URL, Version: a.version,
	})
	scim.Mount(mux, scim.Options{Company: a.Company, Logger: a.logger, MaxBody: int64(a.settings.MaxBodyBytes)})
	console.Mount(mux, console.Options{
		Services: a.Services, Logger: a.logger, Limits: a.settings.Message, MaxBody: int64(a.settings.MaxBodyBytes), PublicURL: a.publicURL, Version: a.version,
		Proxies: a.proxies, HostCeiling: a.settings.HostCeiling,
	})

	// A proxy in front may or may not have removed the public URL's path.
	base := a.publicURL.Path
	belowBase := http.StripPrefix(base, mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch refusal := a.checkAddress(r); {
		case refusal != "" && r.URL.Path != "/healthz" && r.URL.Path != "/readyz":
			http.Error(w, refusal, http.StatusForbidden)
		case base != "" && r.URL.Path == base:
			http.Redirect(w, r, a.publicURL.EscapedPath()+"/", http.StatusFound)
		case base != "" && strings.HasPrefix(r.URL.Path, base+"/"):
			belowBase.ServeHTTP(w, r)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

// checkAddress keeps web pages out, whether they name Jackfield directly or point their own name at it.
func (a *App) checkAddress(r *http.Request) (refusal string) {
	if r.Host != a.publicURL.Host && !a.isOwnHost(r) && !cluster.Relayed(r) {
		return "This Host is not Jackfield's. If it should be, set --public-url."
	}
	if r.Header["Origin"] == nil || a.AuthServer.IsOpenToAnyOrigin(r.URL.Path) || a.isOwnRegistry(r.URL.Path) || a.isWidgets(r.URL.Path) {
		return ""
	}
	own := &url.URL{Scheme: "http", Host: r.Host}
	if a.certificate != nil {
		own.Scheme = "https"
	}
	for _, value := range r.Header["Origin"] {
		origin, err := url.Parse(value)
		if err != nil || !egress.SameOrigin(origin, a.publicURL) && !egress.SameOrigin(origin, own) {
			return "Requests from this Origin are not allowed."
		}
	}
	return ""
}

func (a *App) isOwnHost(r *http.Request) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	if strings.EqualFold(name, a.publicURL.Hostname()) || strings.EqualFold(name, "localhost") {
		return true
	}
	ip, err := netip.ParseAddr(name)
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (ip.IsLoopback() || local != nil && ip == local.AddrPort().Addr().Unmap())
}

func (a *App) serveReadiness(w http.ResponseWriter, r *http.Request) {
	reason := ""
	for _, c := range a.firstProbes {
		select {
		case <-c.Server.Started():
		default:
			reason = "servers are being probed"
		}
	}
	if !a.Log.Writable() {
		reason = "the call log cannot be written"
	}
	if a.stopping.Load() {
		reason = "stopping"
	}
	if reason == "" && a.node.Current(r.Context()) != nil {
		reason = "the database cannot be reached"
	}
	if reason != "" {
		http.Error(w, reason, http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ready\n")
}

func (a *App) forOperators(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		actor, err := a.Directory.Authenticate(r.Context(), r.Header.Get("Authorization"))
		if err == nil {
			err = actor.RequireOperator(identity.ViewRuns)
		}
		if err != nil {
			w.Header().Set("Www-Authenticate", identity.Challenge)
			status := fault.HTTPStatus(db.Outage(err))
			http.Error(w, http.StatusText(status), status)
			return
		}
		next.ServeHTTP(w, r)
	})
}
