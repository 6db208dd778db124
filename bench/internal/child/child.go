// Package child builds, starts and stops the programs that a measurement runs.
package child

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// Patience bounds every wait for a process or a reply.
	Patience     = 30 * time.Second
	pollInterval = 2 * time.Millisecond
)

// Process is a running child.
type Process struct {
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}

	exitReported bool // so that Stop does not repeat what Await has said
}

// Start runs cmd in dir. Its output goes straight to a file there, so
// that a talkative child does not take time from the load client.
func Start(dir string, cmd *exec.Cmd) (*Process, error) {
	logFile, err := os.CreateTemp(dir, "*.log")
	if err != nil {
		return nil, err
	}
	defer func() { _ = logFile.Close() }() // The child has its own copy.
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, logFile, logFile
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, logPath: logFile.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The outcome is read from ProcessState.
		close(p.exited)
	}()
	return p, nil
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Await polls until ready succeeds, the process exits or Patience runs out.
func (p *Process) Await(ctx context.Context, ready func() error) error {
	timeout := time.After(Patience)
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-time.After(pollInterval):
		case <-p.exited:
			p.exitReported = true
			return p.Explain(fmt.Errorf("ended early: %s", p.cmd.ProcessState))
		case <-timeout:
			return p.Explain(fmt.Errorf("gave up after %s: %w", Patience, err))
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// AwaitListening waits until addr takes connections.
func (p *Process) AwaitListening(ctx context.Context, addr string) error {
	return p.Await(ctx, func() error {
		conn, err := net.DialTimeout("tcp", addr, Patience)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// Stop ends the process with SIGTERM and waits. It may be called again.
func (p *Process) Stop() error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // This fails only if it has ended.
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.Kill()
		return p.Explain(errors.New("ignored SIGTERM"))
	}
	if p.cmd.ProcessState.ExitCode() > 0 && !p.exitReported { // Death by the signal is -1.
		return p.Explain(errors.New(p.cmd.ProcessState.String()))
	}
	return nil
}

// Kill ends the process with SIGKILL and waits.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // This fails only if it has ended.
	<-p.exited
}

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Output returns what the process has printed, as far as that can be read.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.logPath)
	return string(output)
}

// Explain adds the program's name and the end of its output to err.
func (p *Process) Explain(err error) error {
	const tailBytes = 2000
	name := filepath.Base(p.cmd.Path)
	output := p.Output()
	if len(output) == 0 {
		return fmt.Errorf("%s: %w", name, err)
	}
	return fmt.Errorf("%s: %w\nits output ends:\n%s", name, err, output[max(0, len(output)-tailBytes):])
}
