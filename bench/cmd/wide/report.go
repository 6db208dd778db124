package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	worst, worstOfFace = 15, 3
	// noticeable is the CPU time below which a step's growth is mostly noise.
	noticeable = 5 * time.Millisecond
)

// report has the results of each database, from its smallest install to its largest.
type report []*results

func (r report) failures() (all error) {
	for _, install := range r {
		all = errors.Join(all, errors.Join(install.failed...))
		for s, t := range install.timings {
			if s.face == console && strings.HasPrefix(s.name, "/") && t.wall > pageGoal {
				all = errors.Join(all, fmt.Errorf("%s: the page %s took %s ms, and the goal is %s", install.title(), s.name, millis(t.wall), pageGoal))
			}
		}
	}
	return all
}

func millis(d time.Duration) string { return rounded(d.Seconds() * 1000) }

func rounded(value float64) string {
	if value < 10 {
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

func row(out io.Writer, cells ...string) {
	_, _ = fmt.Fprintln(out, "|", strings.Join(cells, " | "), "|")
}

// table begins one with a column for each install, and then the others.
func (r report) table(out io.Writer, caption, first string, others ...string) {
	_, _ = fmt.Fprintf(out, "\n%s\n\n", caption)
	titles := slices.Concat([]string{first}, r.cells((*results).title), others)
	row(out, titles...)
	row(out, append([]string{"---"}, slices.Repeat([]string{"---:"}, len(titles)-1)...)...)
}

func (r report) cells(cell func(*results) string) (cells []string) {
	for _, install := range r {
		cells = append(cells, cell(install))
	}
	return cells
}

// ranked returns the steps with the highest scores first.
func (r report) ranked(score func(step) float64) []step {
	steps := map[step]timing{}
	for _, install := range r {
		maps.Copy(steps, install.timings)
	}
	return slices.SortedFunc(maps.Keys(steps), func(a, b step) int { return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.name, b.name)) })
}

func (r report) most(s step, of func(timing) float64) (most float64) {
	for _, install := range r {
		most = max(most, of(install.timings[s]))
	}
	return most
}

// growth is the highest factor by which a step's CPU grows from one size to the next.
func (r report) growth(s step) (factor float64) {
	for i := 1; i < len(r); i++ {
		small, large := r[i-1].timings[s].cpu, r[i].timings[s].cpu
		if r[i-1].database == r[i].database && small > 0 && large >= noticeable {
			factor = max(factor, float64(large)/float64(small))
		}
	}
	return factor
}

func (r report) print(out io.Writer, all bool) {
	var sizes []string
	for _, a := range amounts {
		sizes = append(sizes, fmt.Sprint(a.usual, " ", a.what))
	}
	_, _ = fmt.Fprintf(out, "The usual size, ×1, is %s.\n", strings.Join(sizes, "; "))
	r.printSummary(out)

	byCPU := r.ranked(func(s step) float64 { return r.most(s, func(t timing) float64 { return float64(t.cpu) }) })
	if !all {
		byCPU = byCPU[:min(worst, len(byCPU))]
	}
	r.printSteps(out, "The costliest steps, in milliseconds of waiting / of CPU:", byCPU)
	byGrowth := slices.DeleteFunc(r.ranked(r.growth), func(s step) bool { return r.growth(s) == 0 || !all && slices.Contains(byCPU, s) })
	r.printSteps(out, "Of the others that take "+millis(noticeable)+" ms of CPU, those that grow most:", byGrowth[:min(worst, len(byGrowth))])
	byWall, slowest := r.ranked(func(s step) float64 { return r.most(s, func(t timing) float64 { return float64(t.wall) }) }), []step{}
	for _, face := range faces {
		own := slices.DeleteFunc(slices.Clone(byWall), func(s step) bool { return s.face != face.name })
		slowest = append(slowest, own[:min(worstOfFace, len(own))]...)
	}
	r.printSteps(out, "The slowest through each interface:", slowest)
	r.printCosts(out)

	_, _ = fmt.Fprint(out, "\nNot timed:\n\n")
	for _, reason := range slices.Sorted(maps.Keys(r[0].untimed)) {
		_, _ = fmt.Fprintf(out, "- %s: `%s`.\n", reason, strings.Join(r[0].untimed[reason], "`, `"))
	}
}

func (r report) printSummary(out io.Writer) {
	r.table(out, "Milliseconds of waiting for the median step / the 95th percentile / the slowest:", "Through", "Steps")
	for _, face := range faces {
		count := 0
		cells := r.cells(func(install *results) string {
			var walls []time.Duration
			for s, t := range install.timings {
				if s.face == face.name {
					walls = append(walls, t.wall)
				}
			}
			if count = len(walls); count == 0 {
				return ""
			}
			slices.Sort(walls)
			return millis(median(walls)) + " / " + millis(walls[count*95/100]) + " / " + millis(walls[count-1])
		})
		if count > 0 {
			row(out, slices.Concat([]string{face.name}, cells, []string{fmt.Sprint(count)})...)
		}
	}
}

func (r report) printSteps(out io.Writer, caption string, steps []step) {
	r.table(out, caption, "Step", "Growth", "Slowest first time", "KiB")
	for _, s := range steps {
		cells := r.cells(func(install *results) string {
			if t, isTimed := install.timings[s]; isTimed {
				return millis(t.wall) + " / " + millis(t.cpu)
			}
			return ""
		})
		growth := ""
		if factor := r.growth(s); factor > 0 {
			growth = "×" + rounded(factor)
		}
		request, remark, _ := strings.Cut(s.name, ", ")
		row(out, slices.Concat([]string{strings.TrimSpace(fmt.Sprintf("%s `%s` %s", s.face, request, remark))}, cells, []string{
			growth, rounded(r.most(s, func(t timing) float64 { return t.first.Seconds() * 1000 })), rounded(r.most(s, func(t timing) float64 { return float64(t.bytes) / 1024 })),
		})...)
	}
}

func (r report) printCosts(out io.Writer) {
	r.table(out, "What one more costs:", "Cost", "Unit")
	printed := map[string]bool{}
	for _, install := range slices.Backward(r) {
		for _, c := range install.costs {
			if printed[c.what] {
				continue
			}
			printed[c.what] = true
			row(out, slices.Concat([]string{c.what}, r.cells(func(other *results) string {
				if i := slices.IndexFunc(other.costs, func(o cost) bool { return o.what == c.what }); i >= 0 {
					return rounded(other.costs[i].value)
				}
				return ""
			}), []string{c.unit})...)
		}
	}
}
