package teams

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/vault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

func (g guarded) refreshes() int { return len(g.provider.Got("refresh_token")) }

// replica opens a connection as another process would: with its own pools and memory, and
// only the database in common. It returns a call that says as whom it reached the server.
func (g guarded) replica(id string) (who func() string) {
	t, s := g.owner.t, g.Settings
	database, err := db.Open(t.Context(), s.Database())
	must(t, err)
	t.Cleanup(func() { _ = database.Close() })
	sealer, err := vault.Load(t.Context(), database, s.Data, s.MasterKey)
	must(t, err)
	guard, err := egress.NewGuard(egress.GuardOptions{AllowedHosts: s.AllowedHosts, Resolve: s.Resolve})
	must(t, err)
	dialer := &upstream.Dialer{HTTP: egress.New(egress.Options{Guard: guard}), Limits: s.Message, ProbeTimeout: s.ProbeTimeout}
	registry := connection.NewRegistry(connection.Options{
		DB: database, Vault: sealer, Directory: identity.NewDirectory(database, sealer), Node: cluster.Alone(),
		Guard: guard, Guarded: dialer, Logger: slog.New(slog.DiscardHandler),
		IdleTimeout: s.IdleTimeout, CallTimeout: s.CallTimeout, MaxEntries: s.MaxListEntries, MaxListBytes: s.MaxListBytes,
	})
	t.Cleanup(registry.Close)
	row, err := db.One[connection.Row](t.Context(), database.Read, "connection", `SELECT * FROM connections WHERE id = $1`, id)
	must(t, err)
	c, err := registry.Open(t.Context(), identity.Organization{}, row)
	must(t, err)
	return func() string {
		response, err := c.Server.Do(t.Context(), connection.Caller{}, &upstream.Request{Method: wire.ToolsCall, Params: wire.ObjectOf([]byte(`{"name":"read"}`))})
		if err != nil {
			return err.Error()
		}
		return kit.Field[string]([]byte(response.Body.Raw()), "content", 0, "text")
	}
}

// hold makes the provider stop in the next refresh, after using up its token if spent is set.
func (g guarded) hold(spent bool) (reached <-chan struct{}, release func()) {
	stopped, released := make(chan struct{}), make(chan struct{})
	var taken atomic.Bool
	stop := func() {
		if !taken.Swap(true) {
			close(stopped)
			<-released
		}
	}
	g.provider.Script(func(s *kit.ProviderScript) {
		if spent {
			s.Reply = func(token object) any { stop(); return token }
		} else {
			s.Handle = func(string, http.ResponseWriter, *http.Request) bool { stop(); return false }
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	g.owner.t.Cleanup(release)
	return stopped, release
}

func TestAHundredCallersInThreeReplicasCauseOneRefresh(t *testing.T) {
	for _, cause := range []string{"expiry", "refusal"} {
		t.Run(cause, func(t *testing.T) {
			p := &kit.Provider{ProviderScript: kit.ProviderScript{ExpiresIn: map[string]int{"expiry": 2}[cause]}}
			g := newGuarded(t, p, nil)
			id := g.owner.complete(g.consent(g.start(), "ann")).id()
			p.Script(func(s *kit.ProviderScript) { s.ExpiresIn = 0 })
			host := g.owner.serverHost("docs")
			callers := []func() string{func() string { return host.Call("read", `{}`).Text() }, g.replica(id), g.replica(id)}
			if cause == "expiry" {
				time.Sleep(2 * time.Second)
			}
			before := g.refreshes()
			p.EndAccess()
			var all sync.WaitGroup
			for i := range 100 {
				all.Go(func() { equal(t, "who", callers[i%len(callers)](), "ann") })
			}
			all.Wait()
			equal(t, "refreshes", g.refreshes()-before, 1)
		})
	}
}

func TestATokenIsRefreshedBeforeTheServerCanRefuseIt(t *testing.T) {
	var refusals atomic.Int32
	p := &kit.Provider{ProviderScript: kit.ProviderScript{ExpiresIn: 4}}
	g := newGuarded(t, p, func(r *kit.Request) bool {
		if _, valid := p.GrantOf(r.R); !valid && r.Method == "tools/call" {
			refusals.Add(1)
		}
		return false
	})
	g.signIn("ann")
	host := g.owner.serverHost("docs")
	kit.Eventually(t, "a refresh", func() bool {
		equal(t, "who", host.Call("read", `{}`).Text(), "ann")
		time.Sleep(100 * time.Millisecond)
		return g.refreshes() > 0
	})
	equal(t, "refusals", refusals.Load(), 0)
}

func TestARefusedCallIsSentOnceMoreAndNoOftener(t *testing.T) {
	var refusing atomic.Bool
	g := newGuarded(t, new(kit.Provider), func(r *kit.Request) bool { return refusing.Load() && r.Method == "tools/call" && r.Challenge(401) })
	id := g.signIn("ann")
	refusing.Store(true)
	contains(t, g.who(), "needs authorization", "did not run")
	equal(t, "calls and refreshes", [2]int{len(g.up.Got("tools/call")), g.refreshes()}, [2]int{2, 1})
	contains(t, g.who(), "needs authorization")
	equal(t, "calls and refreshes", [2]int{len(g.up.Got("tools/call")), g.refreshes()}, [2]int{3, 1})
	equal(t, "status", g.owner.statusOf(id), needsSignIn)

	refusing.Store(false)
	equal(t, "who", g.who(), "ann")
	kit.Eventually(t, "recovery", func() bool { return g.owner.statusOf(id) == "ok" })
}

func TestACancelledCallerDoesNotLoseTheRotatedToken(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), nil)
	g.signIn("ann")
	g.provider.EndAccess()
	reached, release := g.hold(true)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-reached; cancel() }()
	g.owner.serverHost("docs").DoContext(ctx, "tools/call", `"name":"read"`)
	kit.Eventually(t, "the call's end", func() bool { calls := g.Calls(); return len(calls) == 1 && calls[0].Outcome == "cancelled" })
	g.owner.ok("POST /groups", object{"name": "Writes do not wait for a refresh"})
	release()
	g.Restart()
	equal(t, "who", g.who(), "ann")
	equal(t, "refreshes", g.refreshes(), 1)
}

func TestALateRefusalOfTheOldTokenErasesNothing(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), nil)
	id := g.signIn("ann")
	slow, late := g.replica(id), make(chan string)
	g.provider.EndAccess()
	reached, release := g.hold(false)
	go func() { late <- slow() }()
	<-reached
	g.SQL(`UPDATE sign_ins SET locked_until = 0`) // As if that process had stalled for longer than its lock.
	equal(t, "who", g.who(), "ann")
	release()
	equal(t, "the slow one", <-late, "ann")
	g.provider.EndAccess()
	equal(t, "after the next refresh", g.who(), "ann")
	equal(t, "status", g.owner.statusOf(id), "ok")
}

func TestAFailedSaveIsAnErrorAndIsMadeUpFor(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), nil)
	g.signIn("ann")
	host, answered := g.owner.serverHost("docs"), make(chan string)
	equal(t, "who", host.Call("read", `{}`).Text(), "ann")
	g.provider.EndAccess()
	reached, release := g.hold(true)
	go func() { answered <- host.Call("read", `{}`).Text() }()
	<-reached
	g.SQL(`ALTER TABLE sign_ins RENAME TO away`)
	release()
	contains(t, <-answered, "could not store", "did not run")
	lacks(t, seenBy(g.up), g.provider.Tokens()...)

	g.SQL(`ALTER TABLE away RENAME TO sign_ins`)
	kit.Eventually(t, "recovery", func() bool { return host.Call("read", `{}`).Text() == "ann" })
	equal(t, "refreshes", g.refreshes(), 1)
}

func TestAnOutageLosesNothingAndARefusalAsksForASignIn(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), nil)
	id := g.signIn("ann")
	g.provider.EndAccess()
	g.provider.Script(func(s *kit.ProviderScript) { s.Handle = failing("token", 503) })
	text := g.who()
	contains(t, text, "is unavailable: refreshing the token failed: it answered HTTP 503", "did not run")
	lacks(t, text+g.Logs(), "THEIRS")
	lacks(t, text+g.owner.statusOf(id), "authorization")
	g.provider.Script(func(s *kit.ProviderScript) { s.Handle = nil })
	kit.Eventually(t, "recovery", func() bool { return g.who() == "ann" && g.owner.statusOf(id) == "ok" })

	g.provider.EndGrants()
	contains(t, g.who(), "needs authorization: its sign-in has expired or was revoked")
	refreshes := g.refreshes()
	g.Restart()
	contains(t, g.who(), "needs authorization")
	equal(t, "status", g.owner.ok("POST /mcp-connections/"+id+"/test", nil).text("last_status"), needsSignIn)
	equal(t, "further refreshes", g.refreshes(), refreshes)
	g.signIn("bob")
	equal(t, "who", g.who(), "bob")
}

func TestAServerCannotQuoteItsTokenToACaller(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), func(r *kit.Request) bool {
		return r.Calls("write") && r.Fail(-32000, "bad "+credentialsOf(r), kit.JSON(credentialsOf(r)))
	})
	g.signIn("ann")
	response := g.owner.serverHost("docs").Call("write", `{}`)
	equal(t, "redactions", strings.Count(response.Text()+string(response.Error.Data), "[redacted]"), 2)
}

func TestAServerOnTheOldTransportSignsInAndIsRefreshed(t *testing.T) {
	sdk := mcp.NewServer(&mcp.Implementation{Name: "old", Version: "1"}, nil)
	mcp.AddTool(sdk, &mcp.Tool{Name: "read"}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "over SSE"}}}, nil, nil
	})
	p, events := new(kit.Provider), mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return sdk }, nil)
	g := newGuarded(t, p, func(r *kit.Request) bool {
		_, valid := p.GrantOf(r.R)
		if valid {
			r.R.Body = io.NopCloser(strings.NewReader(r.Body))
			events.ServeHTTP(r.W, r.R)
		}
		return valid
	})
	equal(t, "transport", g.owner.ok("GET /mcp-connections/"+g.signIn("ann"), nil).text("transport"), "sse")
	equal(t, "answer", g.who(), "over SSE")
	p.EndAccess()
	equal(t, "with a new token", g.who(), "over SSE")
	equal(t, "refreshes", g.refreshes(), 1)
}
