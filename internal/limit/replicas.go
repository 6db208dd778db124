package limit

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// An organization's calls are counted by its Home replica, so one question spends on all their limits or on none.
// A count only grows within its period, so replicas combine what they know by taking the higher. Each keeps
// the counts that it was last told, and a new Home asks all of them: a crash of the old one loses only its own last calls.
const (
	spendMessage  = "limit.spend"
	countsMessage = "limit.counts"
)

// spending asks for one call to be counted.
type spending struct {
	MemberID string
	Limits   []row
	Known    []count
}

type receipt struct {
	Refusal string
	Counts  []count
}

// Begin answers the other replicas from now on.
func (l *Limits) Begin() {
	l.era.Store(1)
	l.Node.OnChange(func() { l.era.Add(1) })
	l.Node.Handle(spendMessage, l.answerSpending)
	l.Node.Handle(countsMessage, l.answerCounts)
}

// spendHere counts a call as its organization's Home.
func (l *Limits) spendHere(ctx context.Context, meters []*meter, memberID string) (refusal string, err error) {
	era := l.era.Load()
	isBehind := func(m *meter) bool { return m.era.Load() != era }
	if slices.ContainsFunc(meters, isBehind) {
		if err := l.takeOver(ctx, slices.Clone(meters), era); err != nil {
			return "", err
		}
	}
	return spend(meters, memberID, time.Now()), nil
}

func (l *Limits) takeOver(ctx context.Context, meters []*meter, era int64) error {
	l.takingOver.Lock()
	defer l.takingOver.Unlock()
	meters = slices.DeleteFunc(meters, func(m *meter) bool { return m.era.Load() >= era })
	// Were it cut short with the call, the others' counts would be missing.
	if err := l.collect(context.WithoutCancel(ctx), meters); err != nil {
		return err
	}
	for _, m := range meters {
		m.era.Store(era)
	}
	return nil
}

// collect raises the meters to what the other replicas have counted, and then to what was saved: one that stops saves first.
func (l *Limits) collect(ctx context.Context, meters []*meter) error {
	if len(meters) == 0 {
		return nil
	}
	ids := make([]string, len(meters))
	for i, m := range meters {
		ids[i] = m.id
	}
	question, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	for _, answer := range l.Node.AskOthers(ctx, countsMessage, question) {
		var counts []count
		if err := json.Unmarshal(answer, &counts); err != nil {
			return err
		}
		raise(meters, counts)
	}
	for _, m := range meters {
		saved, err := db.All[count](ctx, l.DB.Read, `SELECT * FROM limit_use WHERE limit_id = $1 AND ends_at > $2`, m.id, time.Now().Unix())
		if err != nil {
			return err
		}
		raise([]*meter{m}, saved)
	}
	return nil
}

func (l *Limits) answerCounts(_ context.Context, question []byte) ([]byte, error) {
	var ids []string
	if err := json.Unmarshal(question, &ids); err != nil {
		return nil, err
	}
	var counts []count
	for _, id := range ids {
		l.mu.Lock()
		m := l.meters[id]
		if l.mu.Unlock(); m == nil {
			continue
		}
		used, endsAt := m.read(time.Now())
		for counter, n := range used {
			counts = append(counts, count{id, counter, endsAt, n})
		}
	}
	return json.Marshal(counts)
}

func (l *Limits) spendAtHome(ctx context.Context, orgID string, meters []*meter, memberID string) (refusal string, err error) {
	s := spending{MemberID: memberID, Known: countsOf(meters, memberID)}
	for _, m := range meters {
		m.era.Store(0) // Another replica counts now.
		m.mu.Lock()
		s.Limits = append(s.Limits, row{ID: m.id, Terms: m.Terms, Revision: m.revision})
		m.mu.Unlock()
	}
	question, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	answer, err := l.Node.AskHome(ctx, orgID, spendMessage, question)
	if err != nil {
		return "", err
	}
	var r receipt
	err = json.Unmarshal(answer, &r)
	raise(meters, r.Counts)
	return r.Refusal, err
}

func (l *Limits) answerSpending(ctx context.Context, question []byte) ([]byte, error) {
	var s spending
	if err := json.Unmarshal(question, &s); err != nil {
		return nil, err
	}
	meters := l.metersOf(s.Limits...)
	raise(meters, s.Known)
	refusal, err := l.spendHere(ctx, meters, s.MemberID)
	if err != nil {
		return nil, err
	}
	return json.Marshal(receipt{refusal, countsOf(meters, s.MemberID)})
}

// countsOf returns the count on each meter that a member's calls go to.
func countsOf(meters []*meter, memberID string) []count {
	counts := make([]count, len(meters))
	for i, m := range meters {
		counter := m.counterOf(memberID)
		m.mu.Lock()
		counts[i] = count{m.id, counter, m.endsAt, m.used[counter]}
		m.mu.Unlock()
	}
	return counts
}

// raise takes over the counts that are of the present period, and higher than the meters' own.
func raise(meters []*meter, counts []count) {
	byLimit, now := map[string][]count{}, time.Now()
	for _, c := range counts {
		byLimit[c.LimitID] = append(byLimit[c.LimitID], c)
	}
	for _, m := range meters {
		m.mu.Lock()
		m.advance(now)
		for _, c := range byLimit[m.id] {
			if c.EndsAt == m.endsAt && c.Used > m.used[c.Counter] {
				m.set(c.Counter, c.Used)
			}
		}
		m.mu.Unlock()
	}
}
