package main

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

// server is an entry of the servers file.
type server map[string]any

// deployment is what the replicas of one Jackfield share.
type deployment struct {
	t        *trial
	servers  map[string]server
	postgres *postgres // nil for SQLite
	data     string    // the directory; empty for a new one
	flags    []string
	env      []string
	wrapper  []string // a program that runs Jackfield in its own place

	ownerKey, masterKey string
}

// jackfield is one replica, across its restarts.
type jackfield struct {
	*deployment
	*child.Process
	addr string
}

// deploy starts the first replica.
func (t *trial) deploy(d deployment) *jackfield {
	d.t, d.ownerKey = t, rand.Text()+rand.Text()
	d.masterKey = base64.StdEncoding.EncodeToString([]byte(d.ownerKey[:32]))
	if d.data == "" {
		d.data = filepath.Join(t.dir, "data")
	}
	d.writeServers()
	return d.addReplica()
}

func (d *deployment) serversPath() string { return filepath.Join(d.t.dir, "config", "servers.json") }

func (d *deployment) writeServers() {
	config, err := json.Marshal(map[string]any{"mcpServers": d.servers})
	d.t.must(err)
	d.t.must(os.MkdirAll(filepath.Dir(d.serversPath()), 0o700))
	d.t.must(os.WriteFile(d.serversPath(), config, 0o600))
}

func (d *deployment) addReplica() *jackfield {
	j := &jackfield{deployment: d, addr: d.t.freeAddr()}
	j.start()
	return j
}

func (t *trial) freeAddr() string {
	addr, err := loopback.FreeAddr()
	t.must(err)
	return addr
}

// start returns once the process is ready.
func (j *jackfield) start() {
	j.Process = j.t.start(j.command())
	j.t.must(j.Await(j.t.ctx, j.ready))
}

func (j *jackfield) command() *exec.Cmd {
	args := slices.Concat(j.wrapper, []string{
		j.t.jackfield, "serve", "--listen", j.addr, "--data", j.data, "--config", j.serversPath(), "--host-ceiling", "127.0.0.1",
	}, j.flags)
	if j.postgres != nil {
		args = append(args, "--database-url", j.postgres.url())
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = slices.Concat(child.Environment(), j.env, []string{"JACKFIELD_OWNER_KEY=" + j.ownerKey, "JACKFIELD_MASTER_KEY=" + j.masterKey})
	return cmd
}

func (j *jackfield) url(path string) string { return "http://" + j.addr + path }

func (j *jackfield) ready() error {
	_, err := control.Fetch(j.t.ctx, http.MethodGet, j.url("/readyz"), "", "")
	return err
}

// unready fails unless the process answers that it is not ready.
func (j *jackfield) unready() error {
	err := j.ready()
	return unless(err != nil && strings.Contains(err.Error(), "HTTP 503"), "/readyz does not answer 503: %v", err)
}

// api makes a request such as "GET /calls" as the owner. reply may be nil.
func (j *jackfield) api(reply any, route, body string, args ...any) error {
	method, path, _ := strings.Cut(route, " ")
	text, err := control.Fetch(j.t.ctx, method, j.url("/api/v1"+path), j.ownerKey, fmt.Sprintf(body, args...))
	if err != nil || reply == nil {
		return err
	}
	return json.Unmarshal(text, reply)
}

// connectionID finds a server of the servers file.
func (j *jackfield) connectionID(name string) string {
	type connection struct{ ID, Name string }
	var all struct{ Items []connection }
	j.t.must(j.api(&all, "GET /mcp-connections", ""))
	i := slices.IndexFunc(all.Items, func(c connection) bool { return c.Name == name })
	j.t.must(unless(i >= 0, "%s is not listed", name))
	return all.Items[i].ID
}

const defaultEndpoint = "/agents/default/mcp"

// host is a client of the default agent.
func (j *jackfield) host(revision string) mcpload.Host {
	return mcpload.Host{URL: j.url(defaultEndpoint), Header: control.Bearer(j.ownerKey), Revision: revision, Timeout: child.Patience}
}

// revisionOf alternates between old hosts and new ones.
func revisionOf(n int) string {
	return [...]string{mcpload.SessionRevision, mcpload.StatelessRevision}[n%2]
}

// addAgent publishes the agent "noter", whose model passes each message to the tool note of the server "up", at addr.
func (j *jackfield) addAgent(addr string) {
	j.t.must(j.api(nil, "POST /models", `{"name":"m","provider":"openai-compatible","model":"m","base_url":"http://%s/v1"}`, addr))
	j.t.must(j.api(nil, "POST /agents",
		`{"slug":"noter","name":"Noter","model":"m","mcp_servers":[{"account":"organization","connection":"up","approval":"none"}]}`))
	j.t.must(j.api(nil, "POST /agents/noter/publish", ""))
}

func (j *jackfield) runAgent(input string) error {
	var run struct{ Output, Error string }
	if err := j.api(&run, "POST /agents/noter/runs", `{"input":%q}`, input); err != nil {
		return err
	}
	return unless(run.Output == "Done.", "a run said %q: %s", run.Output, run.Error)
}

// vitals is what a process holds at one moment.
type vitals struct {
	goroutines, files, series, sessions float64
	heapMiB, residentMiB, peakMiB       float64
}

func (j *jackfield) vitals() (v vitals, err error) {
	text, err := control.Fetch(j.t.ctx, http.MethodGet, j.url("/metrics"), j.ownerKey, "")
	read := func(name string) float64 {
		var value int
		if err == nil {
			value, err = control.SumSeries(string(text), name)
		}
		return float64(value)
	}
	v.goroutines, v.files, v.sessions = read("go_goroutines"), read("process_open_fds"), read("jackfield_host_sessions")
	v.series = float64(strings.Count(string(text), "\n"))
	// The collector's goal is the live heap, with stacks and globals, plus a percentage of it.
	v.heapMiB = read("go_memstats_next_gc_bytes") / (1 + read("go_gc_gogc_percent")/100) / (1 << 20)
	if err != nil {
		return v, err
	}
	usage, err := procstat.Read(j.PID())
	v.residentMiB, v.peakMiB = float64(usage.RSSKiB)/1024, float64(usage.PeakKiB)/1024
	return v, err
}

func (j *jackfield) mustVitals() vitals {
	v, err := j.vitals()
	if err != nil {
		j.t.must(j.Explain(err))
	}
	return v
}

// claimSettles checks that what a scenario made the process hold is let go.
func (j *jackfield) claimSettles(before vitals) {
	const slack = 25 // for sessions with servers, and pooled connections
	var now vitals
	err := j.t.eventually(func() (err error) {
		if now, err = j.vitals(); err != nil {
			return err
		}
		return unless(now.goroutines <= before.goroutines+slack, "too many")
	})
	j.t.claim(err == nil, "Goroutines return to where they were", "%.0f before, %.0f after", before.goroutines, now.goroutines)
}
