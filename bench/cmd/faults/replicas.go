package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

var tlsLines = regexp.MustCompile(`(?m)^\s*ssl_.*$`)

// fleet is the replicas of a deployment, and the address at which hosts reach them.
type fleet struct {
	replicas []*jackfield
	url      string
}

// deployFleet starts one process on SQLite, or three behind nginx on PostgreSQL.
func (t *trial) deployFleet(d deployment) fleet {
	if d.postgres == nil {
		j := t.deploy(d)
		return fleet{[]*jackfield{j}, j.url("")}
	}
	front := t.freeAddr()
	f := fleet{url: "http://" + front + "/jackfield"}
	d.flags = append(d.flags, "--public-url", f.url, "--trusted-proxies", "127.0.0.1")
	first := t.deploy(d)
	f.replicas = []*jackfield{first, first.addReplica(), first.addReplica()}
	t.startNginx(front, f.replicas)
	return f
}

// startNginx uses deploy/nginx.conf, with other addresses and without TLS.
func (t *trial) startNginx(addr string, replicas []*jackfield) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	t.must(err)
	shipped, err := os.ReadFile(filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), "deploy", "nginx.conf"))
	t.must(err)
	site := tlsLines.ReplaceAllString(string(shipped), "")
	for example, ours := range map[string]string{
		"443 ssl": addr, "127.0.0.1:7401": replicas[0].addr, "127.0.0.1:7402": replicas[1].addr, "127.0.0.1:7403": replicas[2].addr,
	} {
		t.must(unless(strings.Contains(site, example), "deploy/nginx.conf no longer has %q", example))
		site = strings.ReplaceAll(site, example, ours)
	}
	nginx, err := child.Nginx(t.dir, site)
	t.must(err)
	t.must(t.start(nginx).AwaitListening(t.ctx, addr))
}

// each fails unless the check comes to hold for every replica.
func (f fleet) each(check func(*jackfield) error) error {
	for _, j := range f.replicas {
		if err := j.t.eventually(func() error { return check(j) }); err != nil {
			return err
		}
	}
	return nil
}

// hosts returns an old and a new host for each of that many new members. Members, not hosts, are what replicas share out.
func (f fleet) hosts(members int) (hosts []mcpload.Host) {
	j := f.replicas[0]
	for n := range members {
		var made struct{ Token, Key string }
		j.t.must(j.api(&made, "POST /invitations", `{"email":"member-%d@example.com","role":"admin"}`, n))
		j.t.must(control.FetchJSON(j.t.ctx, http.MethodPost, j.url("/api/v1/invitations/accept"), "", fmt.Sprintf(`{"token":%q}`, made.Token), &made))
		for era := range 2 {
			hosts = append(hosts, mcpload.Host{URL: f.url + defaultEndpoint, Header: control.Bearer(made.Key), Revision: revisionOf(era), Timeout: child.Patience})
		}
	}
	return hosts
}

// restartInTurn is a rolling restart under load.
func (t *trial) restartInTurn() {
	d, _ := t.witnessed(t.startPostgres())
	f := t.deployFleet(d)
	l := f.startLoad()
	var (
		checkpoint string
		stops      []float64
	)
	for n := range t.size(1, 3) * len(f.replicas) {
		j := f.replicas[n%len(f.replicas)]
		t.must(l.awaitAnswers(100))
		checkpoint = j.checkpoint()
		began := time.Now()
		t.must(j.Stop())
		stops = append(stops, millisSince(began))
		j.start()
	}
	t.must(l.awaitAnswers(100))
	l.stop()
	t.figure("Restarts", "%d", len(stops))
	t.figure("From SIGTERM until the process has ended: median, longest", "%.0f ms, %.0f ms", median(stops), slices.Max(stops))
	t.figure("Slowest call", "%.0f ms", l.slowest)
	l.claimFailuresSay("No call fails, and so no host begins a new session")
	f.replicas[0].claimAccountsAgree(l, checkpoint, false)
}
