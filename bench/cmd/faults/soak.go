package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

const soakSamples = 120

// chore is one kind of work, done at a fixed rate. Its n never repeats.
type chore struct {
	title string
	every time.Duration
	do    func(j *jackfield, n int) error

	done, failed int
	lastErr      error
}

// soak keeps mixed work going, and compares the last quarter of the time with the second. The first is for warming up.
func (t *trial) soak(database *postgres) {
	upstream := t.startUpstream("-faulty")
	j := t.deploy(deployment{
		servers:  map[string]server{"up": serverAt(upstream), "local": overStdio(t, "-legacy")},
		postgres: database,
		// What hosts abandon must have run out, many times over, within the soak.
		flags: []string{"--allowed-hosts", upstream, "--idle-timeout", "20s", "--health-interval", "30s"},
	})
	j.addAgent(upstream)
	replicas := []*jackfield{j}
	if database != nil {
		replicas = append(replicas, j.addReplica(), j.addReplica())
	}
	chores := t.chores(j, upstream)

	ctx, stop := context.WithCancel(t.ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	for _, c := range chores {
		working.Go(func() { c.repeat(ctx, replicas) })
	}
	samples := make([][]vitals, soakSamples) // each of every replica
	var checkpoint string
	for n := 0; n < soakSamples && t.pause(t.soakTime/soakSamples); n++ {
		for _, replica := range replicas {
			samples[n] = append(samples[n], replica.mustVitals())
		}
		if n == soakSamples/2 {
			checkpoint = j.checkpoint()
		}
	}
	t.must(t.ctx.Err())
	stop()
	working.Wait()

	for _, c := range chores {
		if c.failed > 0 {
			t.claim(false, c.title, "%d of %d failed, the last with: %v", c.failed, c.done, c.lastErr)
		} else {
			t.claim(c.done > 0, c.title, "%d, none failed", c.done)
		}
	}
	t.claimFlat(samples)
	for _, replica := range replicas {
		usage, err := procstat.Read(replica.PID())
		t.must(err)
		t.figure("A process's CPU time; peak resident memory", "%.0f s; %d MiB", usage.CPU.Seconds(), usage.PeakKiB>>10)
	}
	j.claimChainVerifies(checkpoint)
}

func (c *chore) repeat(ctx context.Context, replicas []*jackfield) {
	for tick := time.Tick(c.every); ; c.done++ {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		// By twos, since a chore may alternate between old and new hosts.
		if err := c.do(replicas[c.done/2%len(replicas)], c.done); err != nil {
			c.failed, c.lastErr = c.failed+1, err
		}
	}
}

// claimFlat allows each measure a tenth more, and a little for its being small. Work moves between replicas, so theirs are added up.
func (t *trial) claimFlat(samples [][]vitals) {
	for _, measure := range []struct {
		title string
		slack float64
		of    func(vitals) float64
	}{
		{"Live heap in MiB", 1, func(v vitals) float64 { return v.heapMiB }},
		{"Resident memory in MiB", 9, func(v vitals) float64 { return v.residentMiB }}, // The collector lets the heap grow ninefold.
		{"Goroutines", 3, func(v vitals) float64 { return v.goroutines }},
		{"Open files", 3, func(v vitals) float64 { return v.files }},
		{"Lines of `/metrics`", 0, func(v vitals) float64 { return v.series }},
	} {
		var quarters [4]float64
		for q := range quarters {
			var values []float64
			for _, sample := range samples[q*len(samples)/4 : (q+1)*len(samples)/4] {
				var sum float64
				for _, v := range sample {
					sum += measure.of(v)
				}
				values = append(values, sum)
			}
			quarters[q] = median(values)
		}
		t.claim(quarters[3] <= 1.1*quarters[1]+measure.slack*float64(len(samples[0])), measure.title+", by quarter: flat", "%.4g", quarters)
	}
}

func (t *trial) chores(j *jackfield, upstream string) []*chore {
	var lasting [2]*mcpload.Session
	for n := range lasting {
		session, err := mcpload.Dial(j.host(revisionOf(n)))
		t.must(err)
		lasting[n] = session
	}
	cookie := j.signInToConsole()
	pages := []string{"/activity", "/mcp-servers", "/agents", "/runs", "/approvals", "/settings/clients"}
	routes := []string{"GET /calls", "GET /calls/stats", "GET /mcp-connections", "GET /agents", "GET /runs", "GET /me"}

	return []*chore{
		{title: "Calls of lasting hosts", every: 50 * time.Millisecond, do: func(_ *jackfield, n int) error {
			return lasting[n%2].Echo(loadTools[n/2%len(loadTools)], fmt.Sprint("call-", n))
		}},
		{title: "Hosts that come, list, call, and leave or vanish", every: 250 * time.Millisecond, do: (*jackfield).visit},
		{title: "Streams opened and dropped", every: 500 * time.Millisecond, do: func(j *jackfield, n int) error {
			s, err := j.openStream(n)
			if err == nil {
				time.AfterFunc(5*time.Second, func() { _ = s.Close() })
			}
			return err
		}},
		{title: "Calls that the server breaks off", every: 2 * time.Second, do: func(j *jackfield, _ int) error {
			return j.misbehaves("up", "malformed").says(failedCall)
		}},
		{title: "REST requests", every: time.Second, do: func(j *jackfield, n int) error { return j.api(nil, routes[n%len(routes)], "") }},
		{title: "Console pages", every: 2 * time.Second, do: func(j *jackfield, n int) error {
			return j.send(http.MethodGet, pages[n%len(pages)], cookie, nil).says("HTTP 200")
		}},
		{title: "Runs that call a tool", every: 2 * time.Second, do: func(j *jackfield, n int) error { return j.runAgent(fmt.Sprint("run-", n)) }},
		{title: "Connections and keys made, used, changed and deleted", every: 4 * time.Second, do: func(j *jackfield, n int) error {
			return j.useNewConnection(fmt.Sprint("passing-", n), upstream)
		}},
	}
}

func (j *jackfield) visit(n int) error {
	session, err := mcpload.Dial(j.host(revisionOf(n)))
	if err != nil {
		return err
	}
	if n%4 < 2 {
		defer session.Close()
	} else {
		defer session.Disconnect()
	}
	return errors.Join(session.ListTools(len(loadTools)), session.Echo(loadTools[n/4%len(loadTools)], fmt.Sprint("visit-", n)))
}

func (j *jackfield) useNewConnection(name, upstream string) error {
	var connection, key struct{ ID, Key string }
	if err := errors.Join(
		j.api(&connection, "POST /mcp-connections", `{"name":%q,"url":%q}`, name, serverAt(upstream)["url"]),
		j.api(&key, "POST /api-keys", `{"name":%q}`, name),
	); err != nil {
		return err
	}
	host := j.host(mcpload.SessionRevision)
	host.URL, host.Header = j.url("/servers/"+name+"/mcp"), control.Bearer(key.Key)
	session, err := mcpload.Dial(host)
	if err != nil {
		return err
	}
	defer session.Disconnect()
	return errors.Join(
		session.Echo("note", name),
		j.api(nil, "PATCH /mcp-connections/"+connection.ID, `{"allowed_tools":["echo"]}`),
		session.Echo("echo", name),
		j.api(nil, "DELETE /mcp-connections/"+connection.ID, ""),
		j.api(nil, "DELETE /api-keys/"+key.ID, ""),
	)
}

var setupLink = regexp.MustCompile(`/setup#([\w-]+)`)

// signInToConsole uses the link that the first start printed, and returns the header of the owner's browser.
func (j *jackfield) signInToConsole() http.Header {
	link := setupLink.FindStringSubmatch(j.Output())
	j.t.must(unless(link != nil, "no link to the console was printed"))
	form := url.Values{"token": {link[1]}, "name": {"Owner"}, "email": {"owner@example.com"}, "password": {j.ownerKey}}
	r := j.send(http.MethodPost, "/setup", http.Header{"Authorization": nil, "Content-Type": {"application/x-www-form-urlencoded"}}, strings.NewReader(form.Encode()))
	cookie, _, _ := strings.Cut(r.header.Get("Set-Cookie"), ";")
	j.t.must(unless(cookie != "", "signing in to the console: %w", r.says("a cookie")))
	return http.Header{"Authorization": nil, "Cookie": {cookie}, "Accept": {"text/html"}}
}
