package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// killUnderLoad kills Jackfield, or each replica in turn, again and again, each time at another point of hosts' calls and agents' runs.
func (t *trial) killUnderLoad(database *postgres, kills int) {
	d, upstream := t.witnessed(database)
	f := t.deployFleet(d)
	j := f.replicas[0]
	j.addAgent(upstream)
	l := f.startLoad()
	stopRuns := j.keepRunning()
	defer stopRuns()

	var (
		checkpoint string
		restarts   []float64
	)
	for n := range t.size(3, kills) {
		victim := f.replicas[n%len(f.replicas)]
		t.must(l.awaitAnswers(20 + rand.N(100)))
		checkpoint = j.checkpoint()
		t.pause(rand.N(60 * time.Millisecond)) // Making a checkpoint has just written the log.
		victim.Kill()
		began := time.Now()
		victim.start()
		restarts = append(restarts, millisSince(began))
	}
	t.must(l.awaitAnswers(50))
	stopRuns()
	t.figure("Kills", "%d", len(restarts))
	t.figure("From a kill until ready again: median, longest", "%.0f ms, %.0f ms", median(restarts), slices.Max(restarts))
	if !t.short { // A dead process's claim on a run takes a while to run out.
		l.stop()
		t.claimNoError("Every run that was cut off is taken up and ends", t.eventually(j.noRunIsRunning))
	}
	j.claimAccountsAgree(l, checkpoint, true)
}

// keepRunning starts one run after another, each of which makes one call with a message of its own.
func (j *jackfield) keepRunning() (stop func()) {
	ctx, cancel := context.WithCancel(j.t.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			if j.runAgent(fmt.Sprint("run-", n)) != nil {
				time.Sleep(retryPause)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (j *jackfield) noRunIsRunning() error {
	var runs struct{ Items []struct{} }
	if err := j.api(&runs, "GET /runs?status=running", ""); err != nil {
		return err
	}
	return unless(len(runs.Items) == 0, "%d are still running", len(runs.Items))
}
