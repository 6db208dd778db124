// Package testkit runs a real Jackfield inside a test, with a plain host and a
// scriptable server for the cases that no SDK will produce.
package testkit

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// patience bounds every wait. It is generous, since no test is about speed.
const patience = 20 * time.Second

// Servers is the mcpServers object of a servers file.
type Servers map[string]Entry

// Entry is one server of a servers file.
type Entry map[string]any

// Jackfield is a running gateway, which stops with the test.
type Jackfield struct {
	URL      string
	OwnerKey string
	AgentKey string
	Settings app.Settings

	t    testing.TB
	app  *app.App
	logs Buffer
}

// Start runs Jackfield on these servers, and returns when their first probes have ended.
func Start(t testing.TB, servers Servers, adjust ...func(*app.Settings)) *Jackfield {
	t.Helper()
	j := Launch(t, servers, adjust...)
	j.AwaitReady()
	return j
}

// Launch is Start without the wait.
func Launch(t testing.TB, servers Servers, adjust ...func(*app.Settings)) *Jackfield {
	t.Helper()
	return launchAt(t, dbtest.Migrated(t), servers, adjust...)
}

func launchAt(t testing.TB, at db.Location, servers Servers, adjust ...func(*app.Settings)) *Jackfield {
	t.Helper()
	dir := t.TempDir()
	j := &Jackfield{t: t, Settings: app.Defaults(), OwnerKey: rand.Text() + rand.Text()}
	j.Settings.Listen, j.Settings.OwnerKey, j.Settings.DrainTimeout = FreeAddress(t), j.OwnerKey, time.Second
	j.Settings.Data, j.Settings.DatabaseURL, j.Settings.Config = at.Dir, at.URL, filepath.Join(dir, "mcp.json")
	j.Settings.Resolve = func(context.Context, string) ([]netip.Addr, error) { return nil, errors.New("tests resolve no names") }
	j.Settings.RegistryURL = "https://registry.invalid"
	j.Settings.SlackURL, j.Settings.TelegramURL = "https://slack.invalid", "https://telegram.invalid"
	for _, f := range adjust {
		f(&j.Settings)
	}
	j.SetServers(servers)
	j.start()
	j.AgentKey = j.app.Install.AgentKey
	t.Cleanup(func() {
		if j.Stop(); t.Failed() {
			t.Log("Jackfield's log:\n" + j.Logs())
		}
	})
	return j
}

func (j *Jackfield) start() {
	j.t.Helper()
	var err error
	logger := slog.New(slog.NewTextHandler(&j.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	Eventually(j.t, "the address", func() bool {
		j.app, err = app.Start(context.Background(), j.Settings, "test", logger)
		return !errors.Is(err, syscall.EADDRINUSE)
	})
	if err != nil {
		j.t.Fatal(err)
	}
	j.URL = "http://" + j.app.Address
}

// Stop shuts Jackfield down as a signal would.
func (j *Jackfield) Stop() {
	if j.app != nil {
		if err := j.app.Stop(context.Background()); err != nil {
			j.t.Errorf("stopping: %v", err)
		}
		j.app = nil
		http.DefaultClient.CloseIdleConnections()
	}
}

// Restart stops Jackfield, and starts it on the same address and data. It does not wait for probes.
func (j *Jackfield) Restart() {
	j.t.Helper()
	j.Stop()
	j.start()
}

// AwaitReady waits for /readyz.
func (j *Jackfield) AwaitReady() {
	j.t.Helper()
	Eventually(j.t, "readiness", func() bool { return j.HTTP("", http.MethodGet, "/readyz", "").Status == http.StatusOK })
}

// SetServers writes the servers file.
func (j *Jackfield) SetServers(servers Servers) {
	j.t.Helper()
	if servers == nil {
		servers = Servers{}
	}
	j.WriteConfig(JSON(map[string]any{"mcpServers": servers}))
}

// WriteConfig replaces the servers file with any text.
func (j *Jackfield) WriteConfig(text string) {
	j.t.Helper()
	if err := os.WriteFile(j.Settings.Config, []byte(text), 0o600); err != nil {
		j.t.Fatal(err)
	}
}

// App returns the running Jackfield, for an operation that no entrance offers.
func (j *Jackfield) App() *app.App { return j.app }

// Logs returns what Jackfield has logged.
func (j *Jackfield) Logs() string { return j.logs.String() }

// AgentURL is the default agent's endpoint.
func (j *Jackfield) AgentURL() string { return j.URL + "/agents/default/mcp" }

// ServerURL is one server's endpoint.
func (j *Jackfield) ServerURL(name string) string { return j.URL + "/servers/" + name + "/mcp" }

// Reply is an HTTP response.
type Reply struct {
	Status int
	Header http.Header
	Body   string
}

// HTTP makes a request. headers are names and values in turn.
func (j *Jackfield) HTTP(key, method, path, body string, headers ...string) Reply {
	j.t.Helper()
	req := newRequest(j.t.Context(), key, method, j.URL+path, body, headers...)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		j.t.Fatal(err)
	}
	defer resp.Body.Close()
	content, _ := io.ReadAll(resp.Body)
	return Reply{resp.StatusCode, resp.Header, string(content)}
}

func newRequest(ctx context.Context, key, method, url, body string, headers ...string) *http.Request {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	if key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	for i := 0; i < len(headers); i += 2 {
		if req.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			req.Host = headers[i+1]
		}
	}
	return req
}

// API calls the REST API as the owner, and decodes a successful reply.
func API[T any](j *Jackfield, method, path, body string) T {
	j.t.Helper()
	return APIAs[T](j, j.OwnerKey, method, path, body)
}

// APIAs is API with any key.
func APIAs[T any](j *Jackfield, key, method, path, body string) (decoded T) {
	j.t.Helper()
	reply := j.HTTP(key, method, "/api/v1"+path, body)
	if reply.Status >= http.StatusMultipleChoices || reply.Body != "" && json.Unmarshal([]byte(reply.Body), &decoded) != nil {
		j.t.Fatalf("%s %s: %d %s", method, path, reply.Status, reply.Body)
	}
	return decoded
}

// Calls returns the call log, newest first.
func (j *Jackfield) Calls() []audit.Record {
	j.t.Helper()
	return API[struct{ Items []audit.Record }](j, http.MethodGet, "/calls?limit=1000", "").Items
}

// SQL runs a statement on Jackfield's database, from outside.
func (j *Jackfield) SQL(statement string, args ...any) {
	j.t.Helper()
	d, err := db.Open(j.t.Context(), j.Settings.Database())
	if err == nil {
		_, err = d.Write.Exec(statement, args...)
		_ = d.Close()
	}
	if err != nil {
		j.t.Fatal(err)
	}
}

// NewMember adds an admin to the organization, and returns their key.
func (j *Jackfield) NewMember(name string) (key string) {
	j.t.Helper()
	return j.Join(name, identity.Admin).Key
}

// Join invites name@example.com with a role, and accepts for them.
func (j *Jackfield) Join(name, role string) identity.Welcome {
	j.t.Helper()
	email := config.Name(name) + "@example.com"
	invitation := API[identity.Invitation](j, http.MethodPost, "/invitations", JSON(identity.NewInvitation{Email: email, Role: role}))
	return APIAs[identity.Welcome](j, "", http.MethodPost, "/invitations/accept", JSON(identity.Acceptance{Token: invitation.Token, Name: name}))
}

// Eventually fails the test unless the condition comes to hold.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// JSON encodes v.
func JSON(v any) string {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// Buffer is a bytes.Buffer that is safe for concurrent use.
type Buffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
