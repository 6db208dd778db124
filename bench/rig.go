package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
	"github.com/jackfield-mcp/jackfield/bench/internal/schema"
)

// rig owns the processes and files of one measurement.
type rig struct {
	*bench
	alsoAllowed string // a host besides the upstream that Jackfield may reach
	workDir     string
	processes   []*child.Process
	schemas     []*schema.Schema
}

// withRig runs measure, then stops whatever it started.
func withRig[T any](b *bench, measure func(*rig) (T, error)) (result T, err error) {
	dir, err := os.MkdirTemp(b.dir, "rig-")
	if err != nil {
		return result, err
	}
	r := &rig{bench: b, workDir: dir}
	defer func() {
		// Backwards, so that each gateway stops before its upstream.
		for _, p := range slices.Backward(r.processes) {
			err = errors.Join(err, p.Stop())
		}
		for _, s := range r.schemas {
			err = errors.Join(err, s.Close(false))
		}
		err = errors.Join(err, os.RemoveAll(dir))
	}()
	return measure(r)
}

func (r *rig) start(cmd *exec.Cmd) (*child.Process, error) {
	p, err := child.Start(r.workDir, cmd)
	if err == nil {
		r.processes = append(r.processes, p)
	}
	return p, err
}

// startServer runs one of the benchmark's own servers on a free address, which
// it returns once the server listens.
func (r *rig) startServer(ctx context.Context, name string, args ...string) (*child.Process, string, error) {
	addr, err := loopback.FreeAddr()
	if err != nil {
		return nil, "", err
	}
	p, err := r.start(exec.Command(r.binary(name), append([]string{"-addr", addr}, args...)...))
	if err != nil {
		return nil, "", err
	}
	return p, addr, p.AwaitListening(ctx, addr)
}
