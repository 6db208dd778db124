package main

import (
	"fmt"
	"math"
	"runtime"
	"strings"
)

type results struct {
	speeds     []speed
	footprints []footprint
}

// holds is false for NaN, so a figure that is missing never passes.
func (t target) holds(value float64) bool { return value <= t.must }

func (t target) verdict(value float64) string {
	switch {
	case math.IsNaN(value):
		return "no ratio"
	case !t.holds(value):
		return "**missed**"
	case t.aim > 0 && value <= t.aim:
		return "aim met"
	}
	return "must met"
}

// missedTargets describes each of Jackfield's figures that is over its "must".
func (r *results) missedTargets() []string {
	var missed []string
	for _, s := range r.speeds {
		if s.gateway == jackfieldName && !s.row.target.holds(s.ratio) {
			missed = append(missed, fmt.Sprintf("%s is %.3f, must be at most %g", s.row.name, s.ratio, s.row.target.must))
		}
	}
	for _, f := range r.footprints {
		if !f.target.holds(f.value) {
			missed = append(missed, fmt.Sprintf("%s is %.1f %s, must be at most %g", f.title, f.value, f.unit, f.target.must))
		}
	}
	return missed
}

func (r *results) markdown(opts options) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s on %s/%s, with %d CPUs shared by the clients, the gateway and the upstream.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if len(r.speeds) > 0 {
		fmt.Fprintf(&b, "%d rounds of %s: CPU is their mean, and the rest their medians. The ratio is to the plain proxy: of CPU per call or, in the latency row, "+
			"of the median latency added to a direct call.\n\n", opts.rounds, opts.duration)
		writeSpeedTable(&b, r.speeds)
	}
	if len(r.footprints) > 0 {
		b.WriteString("\n")
		writeFootprintTable(&b, r.footprints)
	}
	return b.String()
}

func writeSpeedTable(b *strings.Builder, speeds []speed) {
	writeCells(b, "Work", "Gateway", "CPU per call (µs)", "Calls/s", "p50 (µs)", "p99 (µs)", "Ratio", "Must", "Aim", "Verdict")
	writeCells(b, "---", "---", "---:", "---:", "---:", "---:", "---:", "---:", "---:", "---")
	for i, s := range speeds {
		var title, cpu, ratio, must, aim, verdict string
		if i == 0 || speeds[i-1].row.name != s.row.name {
			title = fmt.Sprintf("%s (`%s`)", s.row.title, s.row.name)
		}
		gateway := s.gateway
		if s.row.bridged && gateway == plainName {
			gateway += " (small call)"
		}
		if s.gateway != directName {
			cpu = fmt.Sprintf("%.1f", s.cpuMicros)
		}
		if s.databaseMicros > 0 {
			cpu += fmt.Sprintf(", and %.1f in PostgreSQL", s.databaseMicros)
		}
		if !math.IsNaN(s.ratio) {
			ratio = fmt.Sprintf("%.2f", s.ratio)
		}
		if t := s.row.target; s.gateway == jackfieldName && t != unbounded {
			must, aim, verdict = fmt.Sprint(t.must), fmt.Sprint(t.aim), t.verdict(s.ratio)
		}
		writeCells(b, title, gateway, cpu, whole(s.perSecond), whole(s.p50Micros), whole(s.p99Micros), ratio, must, aim, verdict)
	}
}

func writeFootprintTable(b *strings.Builder, footprints []footprint) {
	writeCells(b, "Jackfield", "Measured", "Must", "Verdict")
	writeCells(b, "---", "---:", "---:", "---")
	for _, f := range footprints {
		must, verdict := fmt.Sprintf("%g %s", f.target.must, f.unit), f.target.verdict(f.value)
		if f.target == unbounded {
			must, verdict = "", ""
		}
		writeCells(b, f.title, fmt.Sprintf("%.1f %s", f.value, f.unit), must, verdict)
	}
}

func writeCells(b *strings.Builder, cells ...string) {
	b.WriteString("| " + strings.Join(cells, " | ") + " |\n")
}

func whole(value float64) string { return fmt.Sprintf("%.0f", value) }
