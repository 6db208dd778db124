package audit

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Figures sum up some calls.
type Figures struct {
	Calls    int      `json:"calls"`
	Errors   int      `json:"errors"`
	MedianMS *float64 `json:"median_ms" doc:"Of the calls that were answered or timed out, to within 2%; null if there were none."`
	P95MS    *float64 `json:"p95_ms" doc:"The 95th percentile, likewise."`
}

// Step is the calls that began in one step of a period.
type Step struct {
	Time time.Time `json:"time" doc:"When the step begins."`
	Figures
}

// CallGroup is the calls to one server or tool, or of one member.
type CallGroup struct {
	Connection string `json:"connection,omitempty"`
	Tool       string `json:"tool,omitempty"`
	MemberID   string `json:"member_id,omitempty"`
	Member     string `json:"member,omitempty"`
	Figures
}

// Stats describe the calls of a period.
type Stats struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	Figures
	Steps       []Step      `json:"steps" nullable:"false"`
	Connections []CallGroup `json:"connections" nullable:"false" doc:"The busiest, by name."`
	Tools       []CallGroup `json:"tools" nullable:"false" doc:"The busiest."`
	Members     []CallGroup `json:"members" nullable:"false" doc:"The busiest."`
}

// Stats sums up the selected calls in the period that ends at f.Until, and in its top groups of each kind.
func (l *Log) Stats(ctx context.Context, f Filter, period Period, top int) (Stats, error) {
	f.Cursor = ""
	f.Since, f.Until = period.Ending(f.Until)
	if f.Since.Year() < 1970 || f.Until.Year() > 9999 { // JSON could not say when.
		return Stats{}, fault.Field("until", "the period must lie between the years 1970 and 9999")
	}
	q, err := f.selection()
	if err != nil {
		return Stats{}, err
	}
	var stats Stats
	err = l.search(ctx, q, func(v *view) (err error) {
		stats, err = v.stats(ctx, f, period, top)
		return err
	})
	if err != nil {
		return Stats{}, err
	}
	return stats, l.nameMembers(ctx, f.OrgID, stats.Members)
}

func (v *view) stats(ctx context.Context, f Filter, period Period, top int) (Stats, error) {
	q := v.selection
	steps, step, groups := make([]tally, period.Length/period.Step), period.Step.Microseconds(), newGrouping()
	err := v.each(ctx, func(b *block, positions []uint16) bool {
		for _, i := range positions {
			steps[(b.started[i]-q.since)/step][slotOf(b.outcome[i], b.latency[i])]++
		}
		groups.count(b, positions)
		return true
	})
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{Since: f.Since, Until: f.Until}
	var total tally
	for i := range steps {
		total.merge(&steps[i])
		stats.Steps = append(stats.Steps, Step{f.Since.Add(time.Duration(i) * period.Step), steps[i].figures()})
	}
	stats.Figures = total.figures()

	groups.keepBusiest(top)
	if err := v.each(ctx, groups.tally); err != nil {
		return Stats{}, err
	}
	stats.Connections, stats.Tools, stats.Members = groups.results()
	return stats, nil
}

func (l *Log) nameMembers(ctx context.Context, orgID string, groups []CallGroup) error {
	if len(groups) == 0 {
		return nil
	}
	args := []any{orgID}
	for _, g := range groups {
		args = append(args, g.MemberID)
	}
	members, err := db.All[struct{ ID, Name string }](ctx, l.db.Read, l.db.Read.Rebind(
		`SELECT m.id, p.name FROM members m JOIN people p ON p.id = m.person_id WHERE m.org_id = ? AND m.id IN (?`+strings.Repeat(",?", len(groups)-1)+`)`), args...)
	for _, m := range members {
		groups[slices.IndexFunc(groups, func(g CallGroup) bool { return g.MemberID == m.ID })].Member = m.Name
	}
	return err
}
