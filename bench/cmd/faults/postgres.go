package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

// postgres is a cluster of the suite's own, which listens only on a socket in its directory.
type postgres struct {
	*child.Process
	t        *trial
	bin, dir string
}

func (t *trial) startPostgres() *postgres {
	// Debian keeps the server's programs off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		initdb, err := exec.LookPath("initdb")
		if err != nil {
			t.must(errors.New("PostgreSQL's server is not installed"))
		}
		found = []string{initdb}
	}
	dir, err := os.MkdirTemp("", "jackfield-postgres-")
	t.must(err)
	t.undo = append(t.undo, func() error { return os.RemoveAll(dir) })
	p := &postgres{t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir}
	if os.Geteuid() == 0 {
		t.must(runToEnd(exec.Command("chown", "postgres", dir)))
	}
	t.must(runToEnd(p.command("initdb", "--auth", "trust", "--username", "postgres", "--encoding", "UTF8", "--no-sync", dir)))
	p.start()
	return p
}

func runToEnd(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	return unless(err == nil, "%s: %w\n%s", cmd, err, output)
}

func (p *postgres) command(name string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(p.bin, name)}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root.
		args = append([]string{"setpriv", "--reuid", "postgres", "--regid", "postgres", "--clear-groups", "env", "--chdir", "/"}, args...)
	}
	return exec.Command(args[0], args[1:]...)
}

func (p *postgres) url() string { return "postgres://postgres@/postgres?port=5432&host=" + p.dir }

func (p *postgres) start() {
	process, err := child.Start(p.t.dir, p.command("postgres", "-D", p.dir, "-k", p.dir, "-p", "5432", "-c", "listen_addresses="))
	p.t.must(err)
	if p.Process == nil { // However often it is restarted, it stops after its clients.
		p.t.undo = append(p.t.undo, func() error { return p.Stop() })
	}
	p.Process = process
	p.t.must(p.t.eventually(func() error {
		return runToEnd(exec.Command(filepath.Join(p.bin, "pg_isready"), "--dbname", p.url()))
	}))
}

// shutDown takes SIGINT for a fast shutdown, or SIGQUIT for an immediate one, after which PostgreSQL recovers as from a crash.
func (p *postgres) shutDown(signal syscall.Signal) {
	process, err := os.FindProcess(p.PID())
	p.t.must(err)
	p.t.must(process.Signal(signal))
	p.t.must(p.t.eventually(func() error { return unless(!p.Running(), "PostgreSQL does not stop") }))
}

const notRecorded = "cannot write its call log, so the call was not sent"

// restartPostgres stops the database under three busy replicas, in turn cleanly and not.
func (t *trial) restartPostgres() {
	// The longest is long enough for every replica to count as dead.
	outages := []time.Duration{0, 0, 2 * time.Second, 12 * time.Second, 0, 0, 0, 0}[:t.size(2, 8)]
	database := t.startPostgres()
	d, _ := t.witnessed(database)
	f := t.deployFleet(d)
	j, l := f.replicas[0], f.startLoad()
	var (
		checkpoint string
		recoveries []float64
	)
	for n, outage := range outages {
		t.must(l.awaitAnswers(100))
		checkpoint = j.checkpoint()
		database.shutDown([...]syscall.Signal{syscall.SIGINT, syscall.SIGQUIT}[n%2])
		t.must(l.awaitFailures(1))
		t.pause(outage)
		database.start()
		began := time.Now()
		if err := errors.Join(f.each((*jackfield).ready), l.awaitAnswers(loadHosts)); err != nil {
			t.must(j.Explain(fmt.Errorf("after restart %d: %w", n+1, err)))
		}
		recoveries = append(recoveries, millisSince(began))
	}
	t.must(l.awaitAnswers(100))
	t.figure("Restarts, every second one as after a crash", "%d", len(recoveries))
	t.figure("From PostgreSQL's being ready until calls are answered: median, longest", "%.0f ms, %.0f ms", median(recoveries), slices.Max(recoveries))
	l.claimFailuresSay("Each failed call gets a refusal from Jackfield", notRecorded, "database cannot be reached", "did not run: Jackfield could not check it")
	t.claimNoError("Every replica serves calls and changes afterwards", f.each(func(j *jackfield) error {
		return errors.Join(j.echoes("up"), j.echoes("local"), j.api(nil, "POST /api-keys", `{"name":%q}`, j.addr))
	}))
	j.claimAccountsAgree(l, checkpoint, false)
	if !t.short {
		database.shutDown(syscall.SIGINT)
		t.claimNoError("`/readyz` fails without the database, also where no call has needed it", f.each((*jackfield).unready))
		database.start()
	}
}
