// Command faults runs the built Jackfield on loopback, breaks things around it, and
// prints as Markdown what held. It needs Linux; docs/faults.md has the method.
//
//	go run ./bench/cmd/faults                # all but the soaks
//	go run ./bench/cmd/faults kill disk      # by name
//	go run ./bench/cmd/faults -short         # small sizes, and no claim about time
//
// The exit status is 1 if a claim fails, or a scenario cannot be run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

type scenario struct {
	name, about string
	run         func(*trial)
	onlyByName  bool
}

var scenarios = []scenario{
	{name: "kill", about: "kill -9 under load, on SQLite", run: func(t *trial) { t.killUnderLoad(nil, 50) }},
	{name: "kill-postgres", about: "the same with three replicas behind nginx", run: func(t *trial) { t.killUnderLoad(t.startPostgres(), 30) }},
	{name: "rolling", about: "a rolling restart of three replicas behind nginx", run: (*trial).restartInTurn},
	{name: "postgres", about: "PostgreSQL restarted under load", run: (*trial).restartPostgres},
	{name: "disk", about: "a full disk", run: (*trial).fillDisk},
	{name: "bad-http", about: "a server over HTTP that hangs, drips, floods or sends garbage", run: func(t *trial) { t.misbehave(overHTTP) }},
	{name: "bad-stdio", about: "the same over stdio", run: func(t *trial) { t.misbehave(overStdio) }},
	{name: "limits", about: "every limit of size and number passed at once, under a memory cap", run: (*trial).passLimits},
	{name: "timeouts", about: "every limit of time passed at once", run: (*trial).passTimeouts},
	{name: "streams", about: "10,000 open streams", run: (*trial).holdStreams},
	{name: "soak", about: "mixed work for a long time, on SQLite", run: func(t *trial) { t.soak(nil) }, onlyByName: true},
	{name: "soak-postgres", about: "the same with three replicas", run: func(t *trial) { t.soak(t.startPostgres()) }, onlyByName: true},
}

// options is the command line.
type options struct {
	short               bool
	soakTime            time.Duration
	jackfield, upstream string // the programs
	misdeeds            regexp.Regexp
	keep                bool
}

func main() {
	log.SetFlags(0)
	var o options
	flag.BoolVar(&o.short, "short", false, "use small sizes, and claim nothing about time")
	flag.DurationVar(&o.soakTime, "soak", 20*time.Minute, "length of a soak")
	flag.StringVar(&o.jackfield, "jackfield", "", "try this `binary` instead of building one")
	flag.StringVar(&o.upstream, "upstream", "", "use this `binary` of bench/cmd/upstream instead of building one")
	flag.TextVar(&o.misdeeds, "misdeeds", regexp.MustCompile(""), "have a bad server do only what matches this `pattern`, such as flood")
	flag.BoolVar(&o.keep, "keep", false, "keep the logs and databases")
	flag.Usage = func() {
		log.Print("Usage: faults [flags] [scenario...]\n\nScenarios:")
		for _, s := range scenarios {
			log.Printf("  %-14s %s", s.name, s.about)
		}
		log.Print("\nFlags:")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = o.run(ctx, chosen)
	if release(); err != nil {
		log.Fatal(err)
	}
}

func choose(names []string) (chosen []scenario, _ error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(scenarios), func(s scenario) bool { return s.onlyByName }), nil
	}
	for _, name := range names {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no scenario %q; -help lists them", name)
		}
		chosen = append(chosen, scenarios[i])
	}
	return chosen, nil
}

func (o *options) run(ctx context.Context, chosen []scenario) (err error) {
	dir, err := os.MkdirTemp("", "jackfield-faults-")
	if err != nil {
		return err
	}
	if o.keep {
		log.Print("keeping ", dir)
	} else {
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	if err := o.build(ctx, filepath.Join(dir, "bin")); err != nil {
		return err
	}

	fmt.Println("| Scenario | Figure or claim | Measured | Holds |\n| --- | --- | --- | --- |")
	for _, s := range chosen {
		if ctx.Err() != nil {
			break
		}
		t := &trial{options: o, ctx: ctx}
		err = errors.Join(err, t.play(s, dir))
		fmt.Print(t.markdown(s.name))
	}
	return errors.Join(err, ctx.Err())
}

// build compiles the programs that were not given. Paths become absolute, since each process runs in its own directory.
func (o *options) build(ctx context.Context, dir string) (err error) {
	var commands []string
	for command, path := range map[string]*string{"cmd/jackfield": &o.jackfield, "bench/cmd/upstream": &o.upstream} {
		if *path == "" {
			commands, *path = append(commands, command), filepath.Join(dir, filepath.Base(command))
		} else if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	if commands == nil {
		return nil
	}
	log.Print("building")
	return child.Build(ctx, dir, commands...)
}
