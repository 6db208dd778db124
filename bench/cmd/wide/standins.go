package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// standIns are the tests' own for outside services, each on a loopback port.
type standIns struct {
	*harness
	provider *testkit.Provider
	guarded  *testkit.Server // takes the provider's tokens
	changing *testkit.Server
	identity *testkit.IdentityProvider
	github   *testkit.GitHub
	slack    *testkit.Slack
	telegram *testkit.Telegram
	dovecot  *testkit.Dovecot // nil if it is not installed

	settings     app.Settings // what Jackfield must be told to use them
	hasSandboxes bool
}

func (s *site) startStandIns() {
	t := s.harness
	s.provider, s.identity, s.github = new(testkit.Provider).Start(t), new(testkit.IdentityProvider).Start(t), testkit.StartGitHub(t)
	s.guarded, s.changing = (&testkit.Server{Handle: s.provider.Protect}).Start(t).SetTools(testkit.Tool("lookup")), new(testkit.Server).Start(t)
	s.slack, s.telegram = new(testkit.Slack).Start(t), new(testkit.Telegram).Start(t)
	s.settings.AllowedHosts = []string{s.Peers, s.provider.Host(), s.identity.Host, s.github.Host, hostOf(s.guarded), hostOf(s.changing)}
	s.slack.Use(&s.settings)
	s.telegram.Use(&s.settings)
	if err := attempt(func() { s.dovecot = testkit.StartDovecot(t, "plain oauthbearer") }); err == nil {
		s.dovecot.Trusted(&s.settings)
	} else if !errors.Is(err, errNotInstalled) {
		must(err)
	}
	if _, err := exec.LookPath("bwrap"); err == nil {
		s.hasSandboxes, s.settings.Config = true, filepath.Join(s.home, "servers.json")
		must(os.WriteFile(s.settings.Config, []byte(`{"mcpServers":{},"sandboxes":{"runtimes":{"shell":{}},"connections":{"local":{"runtimes":["shell"]}}}}`), 0o600))
	}
}

func hostOf(server *testkit.Server) string {
	return strings.TrimSuffix(strings.TrimPrefix(server.URL(), "http://"), "/mcp")
}

// flags are those of jackfield serve.
func (s *standIns) flags() []string {
	return []string{
		"--allowed-hosts", strings.Join(s.settings.AllowedHosts, ","), "--slack-url", s.settings.SlackURL, "--telegram-url", s.settings.TelegramURL,
		"--ca-file", s.settings.CAFile, "--config", s.settings.Config,
	}
}

var errNotInstalled = errors.New("it is not installed")

// harness has as much of a test as the stand-ins use.
type harness struct {
	testing.TB

	ctx      context.Context //nolint:containedctx // It is the measurement's.
	mu       sync.Mutex
	cleanups []func()
	err      error
}

func (*harness) Helper()                           {}
func (*harness) Logf(string, ...any)               {}
func (*harness) Failed() bool                      { return false }
func (*harness) Skip(...any)                       { must(errNotInstalled) }
func (*harness) Fatalf(format string, args ...any) { must(fmt.Errorf(format, args...)) }
func (h *harness) Fatal(args ...any)               { h.Fatalf("%s", fmt.Sprint(args...)) }
func (h *harness) Error(args ...any)               { h.Errorf("%s", fmt.Sprint(args...)) }
func (h *harness) Context() context.Context        { return h.ctx }
func (h *harness) Cleanup(f func())                { h.cleanups = append(h.cleanups, f) }

func (h *harness) Errorf(format string, args ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.err = errors.Join(h.err, fmt.Errorf(format, args...))
}

// close stops the stand-ins, and returns their complaints.
func (h *harness) close() error {
	for _, f := range slices.Backward(h.cleanups) {
		f()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}
