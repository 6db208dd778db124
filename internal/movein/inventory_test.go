package movein_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jackfield-mcp/jackfield/internal/movein"
)

func stock(file string) movein.Inventory {
	lookup := func(name string) (string, bool) { return map[string]string{"SET": "MARKER"}[name], name == "SET" }
	return movein.TakeStock([]movein.Source{movein.Pasted([]byte(file))}, lookup, "https://jackfield.test")
}

func command(line string) movein.Listed {
	words := strings.Split(line, "|")
	if len(words) == 1 {
		words = strings.Fields(line)
	}
	file, _ := json.Marshal(map[string]any{"s": map[string]any{"command": words[0], "args": words[1:]}})
	return stock(string(file))[0]
}

func TestUnpinnedPackagesAreFound(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @scope/server /tmp": "@scope/server", "npx server@latest": "server@latest", "npx server@^1.2.3": "server@^1.2.3", "npx server@1": "server@1",
		"npx -y @scope/server@1.2.3": "", "npx --registry https://r.test -p server bin": "server", "npx ./local": "", "node server.js": "",
		`cmd /c C:\node\npx.cmd server`: "server", "pnpm dlx server": "server", "bash|-c|npx -y server --port 1": "server", "npx mcp-remote https://a.test": "mcp-remote",
		"uvx server": "server", "uvx --python 3.12 server==1.0": "", "uvx server@0.6.2": "", "uvx --from server>=1 bin": "server>=1", "pipx run server": "server",
		"uvx --from git+https://MARKER@git.test/a bin":    "<url>",
		"docker run -i --rm -e TOKEN -v a:/b ghcr.io/a/b": "ghcr.io/a/b", "docker run -it a/b:latest": "a/b:latest", "docker run --rm a/b:1.2": "",
		"podman run a@sha256:" + strings.Repeat("0a", 32): "", "docker run localhost:5000/b": "localhost:5000/b",
	} {
		if got := command(line); got.Unpinned != want {
			t.Errorf("%s: %q", line, got.Unpinned)
		}
	}
}

func TestPlainSecretsAreFoundAndNeverShown(t *testing.T) {
	for entry, want := range map[string]string{
		`"url": "https://a.test/s/MARKER0123456789abc/mcp"`:                                      "url",
		`"url": "https://a.test/mcp?v=1&api_key=MARKER"`:                                         "url",
		`"url": "https://me:MARKER@a.test"`:                                                      "url",
		`"url": "https://a.test/mcp?read_only=true&key=${SET}"`:                                  "",
		`"url": "https://a.test", "headers": {"Authorization": "Basic MARKER", "X-Team": "a"}`:   "headers.Authorization",
		`"url": "https://a.test", "headers": {"Authorization": "Bearer ${SET}"}`:                 "",
		`"url": "https://a.test", "headers": {"X-Key": "${UNSET:-MARKER}"}`:                      "headers.X-Key",
		`"command": "c", "env": {"GITHUB_PAT": "MARKER", "TOKEN_FILE": "/a/b", "PATH": "/bin"}`:  "env.GITHUB_PAT",
		`"command": "c", "env": {"DB": "postgres://me:MARKER@db/x", "MAX_TOKENS": "4096"}`:       "env.DB",
		`"command": "c", "env": {"HEADERS": "{\"Authorization\": \"Bearer MARKER\"}"}`:           "env.HEADERS",
		`"command": "c", "env": {"KEY=MARKER": ""}`:                                              "env",
		`"command": "c", "args": ["--password", "MARKER", "--auth", "--port", "8080"]`:           "args[1]",
		`"command": "docker", "args": ["run", "-e", "API_KEY=MARKER", "-e", "API_KEY", "image"]`: "args[2]",
		`"command": "docker", "args": ["run", "--env=TOKEN=MARKER", "--env=TZ=UTC", "image"]`:    "args[1]",
		`"command": "c", "env": {"DBPASS": "MARKER", "ProgramFiles(x86)": "C:"}`:                 "env.DBPASS",
		`"command": "sh", "args": ["-c", "server --token MARKER"]`:                               "args[1]",
		`"command": "/opt/my tools/server --token MARKER"`:                                       "command",
		`"command": "c", "args": ["-hdb", "-pMARKER", "-p${SET}", "-p"]`:                         "args[1]",
		`"command": "c", "args": ["-u", "root", "-ppetMARKER", "-port", "1", "-projectPath=."]`:  "args[2]",
		`"command": "sh", "args": ["-c", "mysql -uroot -pMARKER"]`:                               "args[1]",
		`"command": "docker", "args": ["run", "-u", "1000", "-p127.0.0.1:80:80/tcp", "image"]`:   "",
		`"command": "API_KEY=MARKER server"`:                                                     "command",
	} {
		s := stock(`{"s": {` + entry + `}}`)[0]
		shown, _ := json.Marshal(s)
		if s.Kind == movein.Stdio {
			forOperator, _ := s.ForOperator("")
			shown = fmt.Append(shown, forOperator)
		}
		if got := strings.Join(s.PlainSecrets, " "); got != want || strings.Contains(string(shown), "MARKER") {
			t.Errorf("%s: %s", entry, shown)
		}
	}
}

func TestDuplicatesAreToldFromNamesakes(t *testing.T) {
	var got []string
	for _, s := range stock(`{
		"old": {"url": "https://a.test/mcp/", "disabled": true}, "a": {"url": "https://a.test/mcp"},
		"bridged": {"command": "npx", "args": ["mcp-remote", "https://a.test/mcp"]},
		"A": {"url": "https://a.test/mcp", "headers": {"X-Key": "${SET}"}}, "a-2": {"url": "https://b.test"},
		"c": {"command": "npx", "args": ["-y", "c"]}, "c again": {"command": "npx", "args": ["c"]}, "c1": {"command": "npx", "args": ["c@1.0.0"]},
		"us": {"command": "/bin/jackfield", "args": ["connect", "https://jackfield.test/agents/a/mcp"]}, "nowhere": {"url": "${BASE}/mcp"}}`) {
		got = append(got, fmt.Sprintf("%s %t =%s ~%s %v", s.Name, s.Chosen, s.DuplicateOf, s.SameTargetAs, s.FromEnv))
	}
	if diff := cmp.Diff([]string{
		"old false =a ~ []", "a true = ~ []", "bridged false =a ~ []", "a-2 true = ~a [SET]", "a-2-2 true = ~ []",
		"c true = ~ []", "c-again false =c ~ []", "c1 true = ~c []", "us false = ~ []", "nowhere false = ~ []",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnOptionsValueIsNeverTakenForThePackage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 300 {
		line := pick("", "cmd /c ", "env TOKEN=MARKER ") + pick("npx", "uvx", "docker run", "server")
		for range random.IntN(4) {
			line += pick(" -y -q", " --token=MARKER", " --token MARKER", " --api-key MARKER", " package")
		}
		if shown, _ := json.Marshal(command(line)); strings.Contains(string(shown), "MARKER") {
			t.Fatalf("%s: %s", line, shown)
		}
	}
}

func FuzzInventory(f *testing.F) {
	f.Add(`{"a": {"command": "sh", "args": ["-c", "uvx --from= a"], "env": {"KEY": "${X:-y}"}}, "b": {"url": "https://a.test?key=1"}}`)
	f.Fuzz(func(t *testing.T, file string) {
		inventory, names := stock(file), map[string]bool{}
		for _, s := range inventory {
			if s.Chosen && names[s.Name] {
				t.Errorf("%s is chosen twice", s.Name)
			}
			names[s.Name] = names[s.Name] || s.Chosen
			s.ForOperator("a.env")
		}
	})
}
