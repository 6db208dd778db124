package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/procstat"
)

// A step that takes longer than slow is repeated only once, and one that takes longer than verySlow not at all.
// slow is well above the goal for pages, so that one stall cannot fail a page.
const slow, verySlow = 3 * pageGoal, 2 * time.Second

// step names something that is timed.
type step struct{ face, name string }

// timing is what a step took. All but first are medians of its repeats.
type timing struct {
	first, wall, cpu time.Duration
	bytes            int
}

// results are those of one install.
type results struct {
	database string
	scale    int
	face     string // the one being timed

	timings map[step]timing
	untimed map[string][]string // by the reason
	costs   []cost
	failed  []error
}

func (r *results) title() string { return fmt.Sprintf("%s ×%d", r.database, r.scale) }

func (r *results) skip(name, reason string) {
	if r.untimed == nil {
		r.untimed = map[string][]string{}
	}
	r.untimed[reason] = append(r.untimed[reason], name)
}

// action does the timed part of a step, and returns the reply.
type action func() []byte

// cpu returns what the server, its database and our ended children have used.
func (s *site) cpu() time.Duration {
	usage, err := procstat.Read(s.server.PID())
	database, databaseErr := s.schema.CPU(s.ctx)
	must(cmp.Or(err, databaseErr))
	return usage.CPU + database + s.commandsCPU
}

// time measures the actions that prepare returns, and notes a failure.
func (s *site) time(name string, prepare func() action) { s.noteFailure(name, s.try(name, prepare)) }

func (s *site) noteFailure(name string, err error) {
	if err != nil {
		must(s.ctx.Err())
		s.failed = append(s.failed, fmt.Errorf("%s: %s %s: %w", s.title(), s.face, name, err))
	}
}

func (s *site) try(name string, prepare func() action) error {
	if !s.only.MatchString(s.face + " " + name) {
		return nil
	}
	return attempt(func() {
		var (
			t           timing
			walls, cpus []time.Duration
		)
		for isEnough := false; !isEnough; {
			act := prepare()
			used, began := s.cpu(), time.Now()
			t.bytes = len(act())
			walls = append(walls, time.Since(began))
			cpus = append(cpus, s.cpu()-used)
			fastest := slices.Min(walls)
			isEnough = len(walls) > s.repeats || len(walls) > 1 && fastest > slow || fastest > verySlow
		}
		repeated := min(1, len(walls)-1)
		t.first, t.wall, t.cpu = walls[0], median(walls[repeated:]), median(cpus[repeated:])
		if s.timings == nil {
			s.timings = map[step]timing{}
		}
		s.timings[step{s.face, name}] = t
	})
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// expand fills in a template. $n is the same throughout and never used again, $query and $text are made up,
// $peers is the stand-ins' URL, and other names are those of things, or of what is made afresh for one use.
func (s *site) expand(template string) string {
	s.draws++
	d, n := diceFor("request", s.draws), strconv.FormatInt(time.Now().UnixMicro(), 36)
	return os.Expand(template, func(name string) string {
		switch name {
		case "n":
			return n
		case "query":
			return d.words(1 + d.IntN(4))
		case "word":
			return d.word()
		case "text":
			return d.words(100)
		case "peers":
			return s.peer("")
		}
		if thing, exists := s.Things[name]; exists {
			return thing
		}
		return s.fresh(name, d)
	})
}
