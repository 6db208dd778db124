package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// options is the command line.
type options struct {
	rows, gateways   []string
	rounds           int
	duration, warmUp time.Duration
	hold             time.Duration
	capabilities     []string
	profileDir       string
	jackfieldBinary  string
	postgres         string
	check            bool
}

func parseOptions(args []string) (options, error) {
	o := options{rows: rowNames(), gateways: gatewayNames}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	choice := func(name string, chosen *[]string) {
		known := *chosen
		flags.Func(name, "comma-separated `names`, from: "+strings.Join(known, ", ")+" (default all)", func(s string) error {
			*chosen = splitList(s)
			for _, c := range *chosen {
				if !slices.Contains(known, c) {
					return fmt.Errorf("unknown name %q", c)
				}
			}
			return nil
		})
	}
	// Paths are made absolute because every process runs in its own directory.
	path := func(name, usage string, target *string) {
		flags.Func(name, usage, func(s string) (err error) {
			*target, err = filepath.Abs(s)
			return err
		})
	}
	choice("rows", &o.rows)
	choice("gateways", &o.gateways)
	flags.IntVar(&o.rounds, "rounds", 11, "rounds for each row and gateway; the latency row cuts each in four")
	flags.DurationVar(&o.duration, "duration", 300*time.Millisecond, "length of a round")
	flags.DurationVar(&o.warmUp, "warmup", 500*time.Millisecond, "unmeasured load before a gateway's first round")
	flags.DurationVar(&o.hold, "hold", 5*time.Second, "idle time before each reading of memory")
	flags.Func("capabilities", "comma-separated capabilities for the clients to declare, such as `elicitation`", func(s string) error {
		o.capabilities = splitList(s)
		return nil
	})
	path("profile", "write Jackfield's CPU profile of each speed row to `DIR`/ROW.pprof", &o.profileDir)
	path("jackfield", "measure this `binary` instead of building one", &o.jackfieldBinary)
	flags.StringVar(&o.postgres, "postgres", "", "`URL` of a PostgreSQL on this machine, in which schemas are made and dropped")
	flags.BoolVar(&o.check, "check", false, "fail if Jackfield misses a target that must hold")
	if err := flags.Parse(args); err != nil {
		return o, err
	}

	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case len(o.rows) == 0 || len(o.gateways) == 0:
		return o, errors.New("-rows and -gateways each need a name")
	case o.rounds < 1 || o.duration <= 0 || o.warmUp <= 0:
		return o, errors.New("-rounds, -duration and -warmup must be positive")
	case o.check && (!o.uses(jackfieldName) || !o.uses(plainName)):
		return o, errors.New("-check needs the gateways jackfield and plain")
	case o.check && slices.Contains(o.rows, latencyRow) && !o.uses(directName):
		return o, errors.New("-check needs the gateway direct for the latency row")
	}
	return o, nil
}

func (o *options) uses(gateway string) bool {
	return slices.Contains(o.gateways, gateway)
}

func splitList(s string) []string {
	return strings.Fields(strings.ReplaceAll(s, ",", " "))
}
