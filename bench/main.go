// Command bench measures Jackfield beside a direct connection, nginx, the
// standard library's reverse proxy and a minimal gateway on the official Go
// SDK, all on loopback, and prints the results as Markdown. It needs Linux.
//
//	go run ./bench -check
//	go run ./bench -rows small -gateways plain,jackfield -rounds 3 -profile /tmp/profiles
//
// Every row starts its own processes. After a warm-up the gateways take turns,
// round by round, so that a busy moment on the machine does not favour one of
// them. The exit status is 1 if a request fails, a reply is mismatched, or the
// upstream or the call log disagrees with the clients about the number of calls.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

func main() {
	log.SetFlags(0)
	opts, err := parseOptions(os.Args[1:])
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, opts, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// bench is one run of the benchmark.
type bench struct {
	options
	dir string // temporary; holds the binaries and every process's files
}

// run prints whatever could be measured, even if some rows failed.
func run(ctx context.Context, opts options, out io.Writer) (err error) {
	dir, err := os.MkdirTemp("", "jackfield-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	b := &bench{options: opts, dir: dir}
	if err := b.build(ctx); err != nil {
		return err
	}

	var (
		res      results
		failures []error
	)
	attempt := func(name string, measure func() error) {
		if !slices.Contains(b.rows, name) || ctx.Err() != nil {
			return
		}
		log.Print("measuring ", name)
		if err := measure(); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", name, err))
		}
	}
	for _, r := range speedRows {
		if r.replicas > 0 && b.postgres == "" {
			if slices.Contains(b.rows, r.name) {
				log.Print("leaving out ", r.name, ", which needs -postgres")
			}
			continue
		}
		attempt(r.name, func() error {
			speeds, err := b.measureSpeed(ctx, r)
			res.speeds = append(res.speeds, speeds...)
			return err
		})
	}
	for _, r := range footprintRows {
		if b.uses(jackfieldName) {
			attempt(r.name, func() error {
				footprints, err := r.measure(b, ctx)
				res.footprints = append(res.footprints, footprints...)
				return err
			})
		}
	}

	if missed := res.missedTargets(); b.check && len(missed) > 0 {
		failures = append(failures, fmt.Errorf("missed a target that must hold: %s", strings.Join(missed, "; ")))
	}
	_, err = io.WriteString(out, res.markdown(opts))
	return errors.Join(append(failures, ctx.Err(), err)...)
}
