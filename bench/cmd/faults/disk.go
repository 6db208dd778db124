package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// disk is a small tmpfs in a mount namespace of its own, so the machine's disks and mounts are left alone.
type disk struct {
	t      *trial
	dir    string // inside the namespace
	holder string // the id of the process that keeps the namespace
}

func (t *trial) mountDisk() *disk {
	d := &disk{t: t, dir: filepath.Join(t.dir, "disk")}
	t.must(os.Mkdir(d.dir, 0o700))
	holder := t.start(exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o size=48m faults "$0" && touch "$0/ballast" && exec sleep infinity`, d.dir))
	d.holder = strconv.Itoa(holder.PID())
	t.must(holder.Await(t.ctx, func() error {
		_, err := os.Stat(d.ballast())
		return err
	}))
	return d
}

// ballast exists only on the tmpfs, and is never created from outside: so no other disk can be filled by mistake.
func (d *disk) ballast() string { return filepath.Join("/proc", d.holder, "root", d.dir, "ballast") }

func (d *disk) fill() {
	file, err := os.OpenFile(d.ballast(), os.O_WRONLY|os.O_APPEND, 0)
	d.t.must(err)
	defer func() { _ = file.Close() }()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	d.t.must(unless(errors.Is(err, syscall.ENOSPC), "filling the disk: %w", err))
}

func (d *disk) free() { d.t.must(os.Truncate(d.ballast(), 0)) }

// fillDisk fills SQLite's disk under load, and frees it again. The last time Jackfield is restarted while it is full.
func (t *trial) fillDisk() {
	disk := t.mountDisk()
	d, _ := t.witnessed(nil)
	d.data, d.wrapper = filepath.Join(disk.dir, "data"), []string{"nsenter", "--target", disk.holder, "--user", "--mount", "--preserve-credentials"}
	f := t.deployFleet(d)
	j, l := f.replicas[0], f.startLoad()
	var (
		checkpoint       string
		recoveries       []float64
		reading, writing error
	)
	for range t.size(1, 3) {
		t.must(l.awaitAnswers(100))
		checkpoint = j.checkpoint()
		disk.fill()
		t.must(t.eventually(j.unready))
		t.must(l.awaitFailures(t.size(100, 1000)))
		reading = errors.Join(reading, j.api(nil, "GET /mcp-connections", ""), j.api(nil, "GET /calls", ""))
		writing = errors.Join(writing, j.refusesToStore())
		disk.free()
		began := time.Now()
		t.must(errors.Join(j.Await(t.ctx, j.ready), l.awaitAnswers(loadHosts)))
		recoveries = append(recoveries, millisSince(began))
	}
	t.must(l.awaitAnswers(100))
	t.figure("Times that the disk was filled, and `/readyz` failed", "%d", len(recoveries))
	t.figure("From freeing it until calls are answered: median", "%.0f ms", median(recoveries))
	l.claimFailuresSay("Each failed call is told why", notRecorded)
	t.claimNoError("REST can read meanwhile", reading)
	t.claimNoError("A change over REST is refused, and told why", writing)
	j.claimAccountsAgree(l, checkpoint, false)

	checkpoint = j.checkpoint()
	disk.fill()
	j.Kill()
	t.claimNoError("Killed and started on the full disk, it serves or says why not", j.startsOrSays("disk is full"))
	disk.free()
	j.start()
	j.claimChainVerifies(checkpoint)
}

// refusesToStore makes changes until one does not fit in what room the database's files still have.
func (j *jackfield) refusesToStore() error {
	for n := range 200 {
		err := j.api(nil, "POST /agents", `{"slug":"a%d-%d","name":"A","instructions":%q}`, time.Now().UnixMicro(), n, strings.Repeat("x", 30_000))
		if err != nil {
			return unless(strings.Contains(err.Error(), "disk is full"), "the refusal is: %w", err)
		}
	}
	return errors.New("every change was accepted")
}

// startsOrSays leaves the process ended.
func (j *jackfield) startsOrSays(reason string) error {
	p := j.t.start(j.command())
	defer p.Kill()
	err := p.Await(j.t.ctx, func() error { return j.api(nil, "GET /calls", "") })
	return unless(err == nil || strings.Contains(err.Error(), reason), "it does not say %q: %w", reason, err)
}
