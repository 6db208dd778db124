package replicas

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// cable carries replicas' connections to PostgreSQL, except while it is pulled.
type cable struct {
	mu      sync.Mutex
	plugged context.Context //nolint:containedctx // Connections last as long.
	pull    context.CancelFunc
}

func (c *cable) plug(t *testing.T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.plugged, c.pull = context.WithCancel(context.WithoutCancel(t.Context()))
}

// lay returns the address by which a database is reached through the cable.
func (c *cable) lay(t *testing.T, database string) string {
	config, err := pgconn.ParseConfig(database)
	if err != nil {
		t.Fatal(err)
	}
	network, server := pgconn.NetworkAddress(config.Host, config.Port)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go c.carry(near, network, server)
		}
	}()
	schema := url.Values{"search_path": {config.RuntimeParams["search_path"]}}
	through := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: listener.Addr().String(), Path: config.Database, RawQuery: schema.Encode()}
	return through.String()
}

func (c *cable) carry(near net.Conn, network, server string) {
	defer near.Close()
	c.mu.Lock()
	plugged := c.plugged
	c.mu.Unlock()
	far, err := new(net.Dialer).DialContext(plugged, network, server)
	if err != nil {
		return
	}
	defer context.AfterFunc(plugged, func() { _ = far.Close() })()
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func TestARunAndItsCallerWaitOutTheDatabasesAbsence(t *testing.T) {
	t.Parallel()
	c, replied := new(cable), make(chan struct{})
	c.plug(t)
	m := scripted.Start(t, model.Compatible, scripted.Reply{Text: "Paid for.", Until: replied})
	f := kit.Replicas(t, 2, nil, func(s *app.Settings) {
		s.Drivers, s.AllowedHosts, s.DatabaseURL = provider.New, []string{m.Host}, c.lay(t, s.DatabaseURL)
	})
	kit.API[any](f.Jackfield, http.MethodPost, "/models", kit.JSON(m.Model("main")))
	kit.API[any](f.Jackfield, http.MethodPost, "/agents", `{"slug": "helper", "name": "Helper", "model": "main"}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/agents/helper/publish", "")
	stream := openEvents(t, f.Jackfield, http.MethodPost, "/agents/helper/runs", `{"input": "Hello"}`)
	id := kit.Field[string]([]byte(stream(`"running"`)), "id")
	stream(`{"kind":"text","text":"P`)

	c.pull()
	close(replied)
	kit.Eventually(t, "the run to wait", func() bool {
		return strings.Contains(f.Each[0].Logs()+f.Each[1].Logs(), "a run waits for the database")
	})
	for _, j := range f.Each { // By then a follower has polled.
		kit.Eventually(t, "the outage to show", func() bool { return j.HTTP("", http.MethodGet, "/readyz", "").Status != http.StatusOK })
	}
	c.plug(t)
	stream(`"completed"`)
	if ended := kit.API[run.Run](f.Jackfield, http.MethodGet, "/runs/"+id, ""); ended.Output != "Paid for." || len(m.Requests()) != 1 {
		t.Errorf("after %d requests to the model, the run is %+v", len(m.Requests()), ended)
	}
}

func TestASeatThatWasOnlyGuessedYieldsToTheStoredOne(t *testing.T) {
	f := startSDKFleet(t)
	member := f.column(`SELECT id FROM members`)[0]
	f.SQL(`ALTER TABLE seats RENAME TO absent`)
	h := kit.Connect(t, f.ServerURL("up"), f.OwnerKey, kit.Old)
	for range f.Each {
		h.Call("count", `{}`)
	}
	f.SQL(`INSERT INTO absent SELECT m.id, m.org_id, r.id FROM members m, replicas r WHERE m.id = $1 AND r.id <> $2 LIMIT 1`, member, f.Each[0].App().Node().Home(member))
	f.SQL(`ALTER TABLE absent RENAME TO seats`)
	kit.Eventually(t, "a first call from the stored seat", func() bool { return h.Call("count", `{}`).Text() == "1" })
}
