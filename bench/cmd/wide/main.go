// Command wide fills a Jackfield at a usual size and at ten times that, and times its features through
// MCP, REST, the command line and the console. It prints Markdown, and needs Linux.
//
//	go run ./bench/cmd/wide -postgres postgres://localhost/postgres
//	go run ./bench/cmd/wide -keep /tmp/wide -scales 10 -only 'GET /agents' -all -profile /tmp/profiles
//
// The exit status is 1 if a step fails, or a page of the console takes longer than the goal.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

type options struct {
	binary, dir, profileDir, postgres string
	scales                            []int
	only                              *regexp.Regexp
	repeats                           int
	sqlite, keep, all, look           bool
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, parseOptions())
	if release(); err != nil {
		log.Fatal(err)
	}
}

func parseOptions() options {
	o := options{scales: []int{1, 10}, only: regexp.MustCompile("")}
	path := func(name, usage string, target *string) { // Each child runs in a directory of its own.
		flag.Func(name, usage, func(s string) (err error) {
			*target, err = filepath.Abs(s)
			return err
		})
	}
	path("jackfield", "measure this `binary` instead of building one", &o.binary)
	path("keep", "keep the filled installs in `DIR`, and use those that are there", &o.dir)
	path("profile", "write the server's CPU profiles to `DIR`", &o.profileDir)
	flag.StringVar(&o.postgres, "postgres", "", "`URL` of a PostgreSQL on this machine, in which schemas are made and dropped")
	flag.BoolVar(&o.sqlite, "sqlite", true, "measure on SQLite")
	flag.Func("scales", "comma-separated `multiples` of the usual size (default 1,10)", func(s string) error {
		o.scales = nil
		for text := range strings.SplitSeq(s, ",") {
			scale, err := strconv.Atoi(text)
			if err != nil || scale < 1 {
				return errors.New("each must be a positive number")
			}
			o.scales = append(o.scales, scale)
		}
		return nil
	})
	flag.Func("only", "time only the steps whose names match this `pattern`", func(s string) (err error) {
		o.only, err = regexp.Compile(s)
		return err
	})
	flag.IntVar(&o.repeats, "repeats", 3, "times that a step is repeated after its first")
	flag.BoolVar(&o.all, "all", false, "print every step, not only the worst")
	flag.BoolVar(&o.look, "look", false, "time nothing, but serve the first install until interrupted")
	flag.Parse()
	if o.repeats < 1 || !o.sqlite && o.postgres == "" {
		log.Fatal("-repeats must be positive, and -sqlite=false needs -postgres")
	}
	o.keep = o.dir != ""
	return o
}

func run(ctx context.Context, o options) (err error) {
	if !o.keep {
		if o.dir, err = os.MkdirTemp("", "jackfield-wide-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(o.dir)) }()
	}
	if o.binary == "" {
		log.Print("building")
		bin := filepath.Join(o.dir, "bin")
		if err := errors.Join(os.RemoveAll(bin), os.MkdirAll(o.dir, 0o700), child.Build(ctx, bin, "cmd/jackfield")); err != nil {
			return err
		}
		o.binary = filepath.Join(bin, "jackfield")
	}
	var found report
	for _, database := range []string{sqlite, postgres} {
		if database == sqlite && !o.sqlite || database == postgres && o.postgres == "" {
			continue
		}
		for _, scale := range o.scales {
			s := &site{options: o, ctx: ctx, results: results{database: database, scale: scale}}
			if err := s.measure(); err != nil || o.look {
				return err
			}
			found = append(found, &s.results)
		}
	}
	found.print(os.Stdout, o.all)
	return found.failures()
}
