package limit

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Period is how long a count runs. It follows the clock in UTC.
type Period string

// The periods.
const (
	Second Period = "second"
	Minute Period = "minute"
	Hour   Period = "hour"
	Day    Period = "day"
)

func (p Period) seconds() int64 {
	switch p {
	case Second:
		return 1
	case Minute:
		return 60
	case Hour:
		return 60 * 60
	case Day:
		return 24 * 60 * 60
	}
	return 0
}

// meter counts for one limit. It outlives the actors that point to it, so no change of settings resets it.
type meter struct {
	id  string
	era atomic.Int64 // in which this replica took over the count

	mu       sync.Mutex
	Terms    // of which only Calls changes
	revision int64
	endsAt   int64            // the period's end, in Unix time
	used     map[string]int64 // holds only those who have called in this period
	unsaved  map[string]int64 // the part of it that has changed
}

func (m *meter) covers(c *check.Call) bool {
	return (m.Agent == "" || m.Agent == c.Toolset.Agent) && (m.ConnectionID == "" || m.ConnectionID == c.Tool.Part.ID) && (m.Tool == "" || m.Tool == c.Tool.Name)
}

func (m *meter) counterOf(memberID string) string {
	if m.Per == Together {
		return ""
	}
	return memberID
}

// advance begins a new period if one is due. A call that was slow to get the lock reopens no old one; a clock set far back does,
// or a minute's limit could stay full for hours.
func (m *meter) advance(now time.Time) {
	const farBack = 60
	if length := m.Period.seconds(); now.Unix() >= m.endsAt || now.Unix() < m.endsAt-length-farBack {
		m.endsAt, m.used, m.unsaved = (now.Unix()/length+1)*length, nil, nil
	}
}

func (m *meter) set(counter string, used int64) {
	if m.used == nil {
		m.used = map[string]int64{}
	}
	m.used[counter] = used
}

func (m *meter) add(counter string) {
	if m.set(counter, m.used[counter]+1); m.Period == Hour || m.Period == Day {
		m.markUnsaved(counter)
	}
}

func (m *meter) markUnsaved(counter string) {
	if m.unsaved == nil {
		m.unsaved = map[string]int64{}
	}
	m.unsaved[counter] = m.used[counter]
}

func (m *meter) read(now time.Time) (used map[string]int64, endsAt int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.advance(now)
	return maps.Clone(m.used), m.endsAt
}

// spend counts a call on every meter, or on none. A refusal is that of the full meter that resets last.
// The meters must be in the order of their ids, in which all calls lock them.
func spend(meters []*meter, memberID string, now time.Time) (refusal string) {
	var full *meter
	for _, m := range meters {
		m.mu.Lock()
		if m.advance(now); m.used[m.counterOf(memberID)] >= m.Calls && (full == nil || m.endsAt > full.endsAt) {
			full = m
		}
	}
	if full != nil {
		refusal = full.refusal(now)
	}
	for _, m := range meters {
		if full == nil {
			m.add(m.counterOf(memberID))
		}
		m.mu.Unlock()
	}
	return refusal
}

func (m *meter) refusal(now time.Time) string {
	covered, whose := "calls", "for this person"
	if m.Tool != "" {
		covered += " of this tool"
	} else if m.ConnectionID != "" {
		covered += " to this server"
	}
	if m.Agent != "" {
		covered += " through this agent"
	}
	if m.Per == Together {
		whose = "for everyone together"
	}
	return fmt.Sprintf("The limit on %s, %d per %s %s, is used up. Retry in %s, at %s.", covered, m.Calls, m.Period, whose,
		time.Duration(m.endsAt-now.Unix())*time.Second, time.Unix(m.endsAt, 0).UTC().Format(time.RFC3339))
}

type metersAt struct{ *connection.Connection }

// Admit counts a call, or denies it.
func (l *Limits) Admit(ctx context.Context, c *check.Call) (check.Verdict, error) {
	meters, err := check.Remembered(c.Actor, metersAt{c.Tool.Part.Connection}, func() ([]*meter, error) {
		rows, err := db.All[row](ctx, l.DB.Read, selectRows+`AND member_id IN ('', $3) AND (connection_id IS NULL OR connection_id = $4) ORDER BY id`,
			c.Actor.OrgID, c.Actor.PersonID, c.Actor.MemberID, c.Tool.Part.ID)
		return l.metersOf(rows...), err
	})
	if err != nil || len(meters) == 0 {
		return check.Verdict{}, err
	}
	covering := make([]*meter, 0, 8)
	for _, m := range meters {
		if m.covers(c) {
			covering = append(covering, m)
		}
	}
	var refusal string
	switch {
	case len(covering) == 0:
	case l.Node.Home(c.Actor.OrgID) == l.Node.ID:
		refusal, err = l.spendHere(ctx, covering, c.Actor.MemberID)
	default:
		refusal, err = l.spendAtHome(ctx, c.Actor.OrgID, covering, c.Actor.MemberID)
	}
	if refusal != "" {
		return check.Verdict{Decision: check.Deny, Reason: refusal}, nil
	}
	return check.Verdict{}, err
}
