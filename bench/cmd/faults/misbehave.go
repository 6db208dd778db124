package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

const (
	failedCall = `"isError":true`
	// A misbehaving call lasts a little longer than a round of other calls beside it.
	latencyRound  = 250 * time.Millisecond
	misdeedTime   = "300ms"
	latencyRounds = 5
	maxSlowdown   = 2
)

// misdeed is something that bench/cmd/upstream does when asked, in that many calls at once.
type misdeed struct {
	name, title string
	calls       int
	stdioOnly   bool
}

var misdeeds = []misdeed{
	{name: "hang", title: "Never answers", calls: 100},
	{name: "drip-bytes", title: "Drips an answer, a byte at a time", calls: 20},
	{name: "drip-progress", title: "Reports progress for ever", calls: 20},
	{name: "flood-progress", title: "Floods with progress", calls: 4},
	{name: "flood-changes", title: "Floods with list changes", calls: 4},
	{name: "flood-requests", title: "Floods with requests", calls: 4},
	{name: "flood-blanks", title: "Floods with empty lines", calls: 4},
	{name: "flood-bytes", title: "Sends one endless answer", calls: 4},
	{name: "flood-stderr", title: "Floods its stderr", calls: 4, stdioOnly: true},
	{name: "garbage", title: "Floods with random bytes", calls: 4},
	{name: "malformed", title: "Answers with broken JSON", calls: 20},
	{name: "deep", title: "Answers with JSON nested 100,000 deep", calls: 4},
	{name: "die", title: "Dies in the middle of an answer", calls: 4},
}

// misbehave has one server go wrong in every way, and times calls to another with and without that, in turns.
func (t *trial) misbehave(over transport) {
	bad := over(t, "-faulty", "-legacy")
	j := t.deploy(deployment{
		servers: map[string]server{"good": over(t), "bad": bad},
		flags:   []string{"--max-call-time", misdeedTime},
	})
	t.must(t.eventually(func() error { return errors.Join(j.echoes("good"), j.echoes("bad")) }))
	before := j.mustVitals()
	for _, m := range misdeeds {
		if m.stdioOnly && bad["command"] == nil || !t.misdeeds.MatchString(m.name) {
			continue
		}
		title := fmt.Sprintf("%s, in %d calls: they fail, and the server is used again", m.title, m.calls)
		if t.short {
			t.claimNoError(title, j.during(m, func() error { return t.eventually(func() error { return j.echoes("good") }) }))
		} else if calm, troubled, err := j.timeBeside(m); err != nil {
			t.fail(title, err)
		} else {
			ratio := median(troubled) / median(calm)
			t.claim(ratio <= maxSlowdown, title+"; another's p99 is within 2×", "%.2f× of %.1f ms; worst round %.1f×",
				ratio, median(calm), slices.Max(troubled)/median(calm))
		}
	}
	j.claimSettles(before)
	t.figure("Peak resident memory", "%.0f MiB", j.mustVitals().peakMiB)
}

// during does something while the bad server misbehaves, and returns when that server answers again.
func (j *jackfield) during(m misdeed, meanwhile func() error) error {
	var calls errgroup.Group
	for range m.calls {
		calls.Go(func() error { return j.misbehaves("bad", m.name).says(failedCall) })
	}
	return errors.Join(meanwhile(), calls.Wait(), j.t.eventually(func() error { return j.echoes("bad") }))
}

// timeBeside returns each round's 99th percentile, in milliseconds.
func (j *jackfield) timeBeside(m misdeed) (calm, troubled []float64, _ error) {
	round := func(to *[]float64) error {
		report, err := mcpload.Run(j.t.ctx, mcpload.Config{
			Host: j.host(mcpload.SessionRevision), Work: mcpload.Work{Method: mcpload.CallTool, Tool: "good_echo", Workers: 8}, Duration: latencyRound,
		})
		if err != nil {
			return err
		}
		*to = append(*to, report.P99Micros/1000)
		return unless(report.Clean(), "calls to the other server failed: %s", report.LastError)
	}
	for range latencyRounds {
		if err := errors.Join(round(&calm), j.during(m, func() error { return round(&troubled) })); err != nil {
			return nil, nil, err
		}
	}
	return calm, troubled, nil
}
