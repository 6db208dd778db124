package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

// trial is one playing of a scenario. Its methods are for the scenario's own goroutine.
type trial struct {
	*options
	ctx  context.Context //nolint:containedctx // It lasts for one scenario.
	dir  string
	rows []row
	undo []func() error // run last to first
	err  error
}

type row struct{ title, measured, verdict string }

// play runs the scenario, ends what it started, and returns what did not hold.
func (t *trial) play(s scenario, parent string) (err error) {
	if t.dir, err = os.MkdirTemp(parent, s.name+"-"); err != nil {
		return err
	}
	began, ended := time.Now(), make(chan struct{})
	go func() {
		defer close(ended)
		s.run(t)
	}()
	<-ended
	for _, undo := range slices.Backward(t.undo) {
		if err := undo(); err != nil {
			t.fail("Every process stops cleanly", err)
		}
	}
	t.figure("Time taken", "%.0f s", time.Since(began).Seconds())
	if t.err != nil {
		return fmt.Errorf("%s: %w", s.name, t.err)
	}
	return nil
}

// figure reports what is measured and not judged.
func (t *trial) figure(title, format string, args ...any) {
	t.rows = append(t.rows, row{title, fmt.Sprintf(format, args...), ""})
}

// claim reports what must hold.
func (t *trial) claim(holds bool, title, format string, args ...any) {
	r := row{title, fmt.Sprintf(format, args...), "yes"}
	if !holds {
		r.verdict, t.err = "**no**", errors.Join(t.err, fmt.Errorf("%s: %s", title, r.measured))
	}
	t.rows = append(t.rows, r)
}

// claimNoError is claim for what has no figure.
func (t *trial) claimNoError(title string, err error) {
	if err != nil {
		t.fail(title, err)
	} else {
		t.claim(true, title, "")
	}
}

func (t *trial) fail(title string, err error) { t.claim(false, title, "%v", err) }

// must ends the scenario on an error.
func (t *trial) must(err error) {
	if err != nil {
		t.fail("The scenario runs to its end", err)
		runtime.Goexit()
	}
}

func (t *trial) markdown(name string) string {
	var b strings.Builder
	for _, r := range t.rows {
		measured, _, _ := strings.Cut(r.measured, "\n")
		fmt.Fprintf(&b, "| %s | %s | %.200s | %s |\n", name, r.title, strings.ReplaceAll(measured, "|", `\|`), r.verdict)
		name = ""
	}
	return b.String()
}

// size picks by -short.
func (t *trial) size(short, full int) int {
	if t.short {
		return short
	}
	return full
}

// start runs a program until the scenario ends.
func (t *trial) start(cmd *exec.Cmd) *child.Process {
	p, err := child.Start(t.dir, cmd)
	t.must(err)
	t.undo = append(t.undo, p.Stop)
	return p
}

// eventually polls until try succeeds, and gives up after child.Patience. Any goroutine may call it.
func (t *trial) eventually(try func() error) error {
	pause := 2 * time.Millisecond
	for deadline := time.Now().Add(child.Patience); ; pause = min(2*pause, 100*time.Millisecond) {
		if err := try(); err == nil || time.Now().After(deadline) || !t.pause(pause) {
			return err
		}
	}
}

// pause reports whether d passed without an interrupt. Any goroutine may call it.
func (t *trial) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-t.ctx.Done():
		return false
	}
}

// unless returns an error, unless all is well.
func unless(well bool, format string, args ...any) error {
	if well {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func millisSince(began time.Time) float64 { return time.Since(began).Seconds() * 1000 }
