package cli_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/cli"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

type result struct {
	status   int
	out, err string
}

func run(t *testing.T, input string, args ...string) result {
	var out, errOut kit.Buffer
	return result{cli.Run(t.Context(), args, strings.NewReader(input), &out, &errOut), out.String(), errOut.String()}
}

// expect checks the status, and that the output and then the errors match a pattern.
func (r result) expect(t *testing.T, status int, pattern string) result {
	t.Helper()
	if r.status != status || !regexp.MustCompile("(?s)"+pattern).MatchString(r.out+r.err) {
		t.Errorf("want status %d and %s, got %d:\n%s%s", status, pattern, r.status, r.out, r.err)
	}
	return r
}

func (r result) lacks(t *testing.T, text string) result {
	t.Helper()
	if strings.Contains(r.out+r.err, text) {
		t.Errorf("%q is in:\n%s%s", text, r.out, r.err)
	}
	return r
}

// do runs a line of words, and then more that may have spaces.
func do(t *testing.T, line string, more ...string) result {
	return run(t, "", append(strings.Fields(line), more...)...)
}

func start(t *testing.T) *kit.Jackfield {
	server := (&kit.Server{Handle: func(r *kit.Request) bool {
		return r.Calls("fail") && r.Reply(`{"content":[{"type":"text","text":"it \u001b[31mbroke"}],"isError":true}`)
	}}).SetTools(kit.Tool("read", kit.ReadOnly, `"description":"Reads\n\u001b[2Jthings."`), kit.Tool("fail")).Start(t)
	down := new(kit.Server).Start(t)
	down.Stop()
	j := kit.Start(t, kit.Servers{"up": server.Entry(), "down": down.Entry()})
	t.Setenv("JACKFIELD_URL", j.URL+"/")
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	return j
}

func TestToolsAndServersAreTablesThatCannotSteerTheTerminal(t *testing.T) {
	start(t)
	run(t, "", "tools").expect(t, 0, `up_read +up +reads +Reads �\[2Jthings\.\nup_fail +up +changes.*"down" is unavailable: it refuses connections`)
	run(t, "", "servers").expect(t, 0, `down +error .*refuses connections\nup +ok +http +2025-11-25`)
	if name := kit.Field[string](json.RawMessage(run(t, "", "tools", "--json").out), "items", 1, "name"); name != "up_fail" {
		t.Errorf("--json gave %q", name)
	}
}

func TestCallPrintsTheResultAndCallsShowsIt(t *testing.T) {
	start(t)
	run(t, "", "calls").expect(t, 0, `^No calls`)
	run(t, "", "call", "up_read", `{"id":9007199254740995}`).expect(t, 0, `^\{"id":9007199254740995\}\n$`)
	run(t, "\ufeff{\"a\":\r\n1}\r\n", "call", "up_read", "-", "--json").expect(t, 0, `^\{"content":.*\\"a\\":  1`)
	run(t, "", "call", "up_fail").expect(t, 1, `^it �\[31mbroke\n$`)
	run(t, "", "call", "up_nothing").expect(t, 1, `Unknown tool: up_nothing`)
	run(t, "", "call", "up_read", `{"a":1,"a":2}`).expect(t, 1, `repeats the key "a"`)
	run(t, "", "call", "up_read", `{},"name":"fail"`).expect(t, 1, `must be one JSON object`)

	run(t, "", "calls", "--outcome", "tool_error").expect(t, 0, `^TIME[^\n]*\n[^\n]* up +fail +tool_error .* owner +jackfield-cli[^\n]*\n$`)
	run(t, "", "calls", "--limit", "2").expect(t, 0, `--cursor call_`)
	run(t, "", "calls", "--limit", "1001").expect(t, 1, `--limit: .*1000`)
	run(t, "", "calls", "--outcome", "fine").expect(t, 1, `outcome must be one of`)
}

func TestKeysAreMadeRevokedAndRecovered(t *testing.T) {
	j := start(t)
	made := json.RawMessage(run(t, "", "keys", "create", "laptop", "--agent", "default", "--json").out)
	run(t, "", "keys", "list").expect(t, 0, `laptop +default`)
	run(t, "", "keys", "revoke", kit.Field[string](made, "id")).expect(t, 0, `^$`)
	t.Setenv("JACKFIELD_KEY", kit.Field[string](made, "key"))
	run(t, "", "tools").expect(t, 1, `revoked`)

	run(t, "", "keys", "recover", "--data", t.TempDir()).expect(t, 1, `no database`)
	t.Setenv("JACKFIELD_KEY", run(t, "", "keys", "recover", "--data", j.Settings.Data, "--database-url", j.Settings.DatabaseURL).out)
	run(t, "", "calls").expect(t, 0, `No calls`)
}

func TestAClientSaysWhatIsMissing(t *testing.T) {
	start(t).Stop()
	run(t, "", "tools").expect(t, 1, `no answer from Jackfield.*refuses connections`)
	t.Setenv("JACKFIELD_KEY", "")
	run(t, "", "tools").expect(t, 1, `set JACKFIELD_KEY`)
}

func TestConnectBridgesStdio(t *testing.T) {
	j := start(t)
	run(t, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"up_read","arguments":{"n":1}}}
`, "connect", j.AgentURL()).expect(t, 0, `"protocolVersion":"2024-11-05".*\n.*"id":2.*\\"n\\":1`)
}

// serve runs the gateway until use returns, and returns all that it printed.
func serve(t *testing.T, use func(printed string), args ...string) string {
	var out kit.Buffer
	ctx, stop := context.WithCancel(t.Context())
	status := make(chan int)
	go func() {
		status <- cli.Run(ctx, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...), nil, &out, &out)
	}()
	kit.Eventually(t, "the welcome", func() bool { return strings.Contains(out.String(), "claude mcp add") })
	use(out.String())
	if stop(); <-status != 0 {
		t.Errorf("serve failed: %s", out.String())
	}
	return out.String()
}

func find(text, pattern string) string {
	return regexp.MustCompile(pattern).FindStringSubmatch(text)[1]
}

func TestKeysAreShownOnceAndASecondStartKeepsThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "data")
	first := serve(t, func(string) {}, "--data", dir)
	agentKey, ownerKey := find(first, `Bearer (jf_\w+)"`), find(first, `JACKFIELD_KEY=(\w+)`)
	for _, name := range []string{".", "master.key", "jackfield.db"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is missing or open to others: %v", name, err)
		}
	}

	t.Setenv("JACKFIELD_DATA", dir)
	second := serve(t, func(printed string) {
		kit.Connect(t, find(printed, `MCP endpoint: (\S+)`), agentKey, kit.Old)
		t.Setenv("JACKFIELD_URL", find(printed, `export JACKFIELD_URL=(\S+)`))
		t.Setenv("JACKFIELD_KEY", ownerKey)
		run(t, "", "calls").expect(t, 0, `No calls`)
		run(t, "", "serve", "--listen", "127.0.0.1:0").expect(t, 1, `another Jackfield is using`)
		http.DefaultClient.CloseIdleConnections()
	})
	if strings.Contains(second, "jf_") {
		t.Errorf("a second start printed a key:\n%s", second)
	}
}

func TestTheWelcomeSaysWhereTheDataIs(t *testing.T) {
	at := dbtest.Location(t)
	want := at.Dir
	if at.URL != "" {
		want = "PostgreSQL at "
	}
	if printed := serve(t, func(string) {}, "--data", at.Dir, "--database-url", at.URL); !strings.Contains(printed, "Its data is in "+want) {
		t.Errorf("printed:\n%s", printed)
	}
}

func TestASuppliedKeyIsNeverPrinted(t *testing.T) {
	const key = "a supplied key, of any 32 characters"
	t.Setenv("JACKFIELD_OWNER_KEY", key)
	printed := serve(t, func(printed string) {
		kit.Connect(t, find(printed, `MCP endpoint: (\S+)`), key, kit.New)
	}, "--data", t.TempDir(), "--log-format", "json", "--log-level", "debug")
	if strings.Contains(printed, key) || !strings.Contains(printed, `"level":"INFO"`) {
		t.Errorf("printed:\n%s", printed)
	}
}

func TestServeRefusesBadSettingsBeforeItMakesKeys(t *testing.T) {
	dir := t.TempDir()
	broken := filepath.Join(dir, "mcp.json")
	if err := os.WriteFile(broken, []byte("{\n\"mcpServers\": {\n oops"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JACKFIELD_DATA", dir)
	t.Setenv("JACKFIELD_LISTEN", "127.0.0.1:0")
	run(t, "", "serve", "--config", broken).expect(t, 1, `line 3`)
	run(t, "", "serve", "--public-url", "gw.example").expect(t, 1, `--public-url must`)
	run(t, "", "serve", "--name-budget", "5").expect(t, 1, `--name-budget must`)
	run(t, "", "serve", "--ca-file", broken).expect(t, 1, `--ca-file: .* is not in PEM form`)
	t.Setenv("JACKFIELD_OWNER_KEY", "short")
	run(t, "", "serve").expect(t, 1, `at least 32 characters`)
	t.Setenv("JACKFIELD_OWNER_KEY", "")
	serve(t, func(printed string) { find(printed, `JACKFIELD_KEY=(jf_)`) })
	t.Setenv("JACKFIELD_CALL_TIMEOUT", "soon")
	run(t, "", "serve").expect(t, 1, `JACKFIELD_CALL_TIMEOUT is not a valid duration`)
}

func TestHelpNeverShowsTheDatabaseURL(t *testing.T) {
	t.Setenv("JACKFIELD_DATABASE_URL", "postgres://jackfield:hunter2@127.0.0.1/jackfield")
	for _, line := range []string{"serve --help", "help serve", "keys recover --help", "master-key rotate --help"} {
		do(t, line).expect(t, 0, `--database-url`).lacks(t, "hunter2")
	}
}
