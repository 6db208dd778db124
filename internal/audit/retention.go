package audit

import (
	"context"
	"math"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// prunedAtOnce is about how many rows one transaction deletes.
const prunedAtOnce = 2000

// Retention says for how many days each record is kept; 0 is for ever.
type Retention struct {
	Calls   int `json:"call_days"`
	Events  int `json:"event_days"`
	Content int `json:"content_days"`
}

// ContentDays is how long content really stays: it never outlives its call.
func (r Retention) ContentDays() int {
	if r.Content == 0 || r.Calls != 0 && r.Calls < r.Content {
		return r.Calls
	}
	return r.Content
}

// Prune deletes what is past its retention, in transactions that are short enough for calls to go on.
func (l *Log) Prune(ctx context.Context, r Retention, now time.Time) error {
	for _, step := range []struct {
		days  int
		prune func(ctx context.Context, before int64) error
	}{
		{r.ContentDays(), l.pruneContent},
		{r.Calls, l.pruneCalls},
		{r.Events, func(ctx context.Context, before int64) error { return l.pruneLog(ctx, eventLog, before) }},
	} {
		if step.days > 0 {
			if err := step.prune(ctx, now.UTC().AddDate(0, 0, -step.days).UnixMicro()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Log) pruneCalls(ctx context.Context, before int64) error {
	// The index goes first, so that it never lists a call that is gone.
	if err := l.index.prune(ctx, before); err != nil {
		return err
	}
	if err := l.pruneLog(ctx, callLog, before); err != nil {
		return err
	}
	return l.pruneRoutes(ctx, before)
}

// pruneRoutes deletes the routes that were old at a time, which no later call can have, unless an earlier call is left that does.
func (l *Log) pruneRoutes(ctx context.Context, before int64) error {
	used, err := db.All[int64](ctx, l.db.Read, `SELECT DISTINCT route_id FROM calls WHERE id < $1 ORDER BY route_id`, before)
	if err != nil {
		return err
	}
	old, after := before-routeLife.Microseconds(), int64(math.MinInt64)
	for _, next := range append(used, old) {
		if err := l.deleteRoutesBetween(ctx, after, min(next, old)); err != nil || next >= old {
			return err
		}
		after = next
	}
	return nil
}

func (l *Log) deleteRoutesBetween(ctx context.Context, after, before int64) error {
	for {
		ids, err := db.All[int64](ctx, l.db.Read, `SELECT id FROM call_routes WHERE id > $1 AND id < $2 ORDER BY id LIMIT $3`, after, before, prunedAtOnce)
		if err != nil || len(ids) == 0 {
			return err
		}
		after = ids[len(ids)-1]
		if _, err := l.db.Exec(ctx, `DELETE FROM call_routes WHERE id >= $1 AND id <= $2`, ids[0], after); err != nil {
			return err
		}
	}
}

func (l *Log) pruneLog(ctx context.Context, log string, before int64) error {
	for orgID := ""; ; {
		next, err := db.All[string](ctx, l.db.Read, `SELECT org_id FROM audit_links WHERE org_id > $1 ORDER BY org_id LIMIT 1`, orgID)
		if err != nil || len(next) == 0 {
			return err
		}
		orgID = next[0]
		if err := l.pruneChain(ctx, orgID, log, before); err != nil {
			return err
		}
	}
}

// pruneChain believes only authentic links, so that nobody can have it remove a row early by changing a time.
func (l *Log) pruneChain(ctx context.Context, orgID, log string, before int64) error {
	for after := int64(math.MinInt64); ; {
		links, err := linksAfter(ctx, l.db.Read, orgID, log, after)
		if err != nil || len(links) == 0 {
			return err
		}
		var last *link
		var entries []entry
		finished := false
		for _, link := range links {
			if after = link.Seq; !l.store.chain.isAuthentic(link) {
				continue
			}
			if finished = link.Time >= before; finished {
				break
			}
			if last, entries = link, append(entries, entriesOf(link)...); len(entries) >= prunedAtOnce {
				break
			}
		}
		if last != nil {
			err = l.db.Transact(ctx, func(tx *sqlx.Tx) error { return l.store.chain.removeThrough(ctx, tx, last, entries) })
		}
		if err != nil || finished {
			return err
		}
	}
}

// removeThrough deletes rows and their links, and makes the last of those the chain's anchor.
func (c *Chain) removeThrough(ctx context.Context, tx *sqlx.Tx, last *link, entries []entry) error {
	for k, t := range tables {
		err := inLists(entries, kind(k), t.key, func(condition string, args []any) error {
			_, err := tx.ExecContext(ctx, "DELETE FROM "+t.name+" WHERE "+condition, args...)
			return err
		})
		if err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM audit_links WHERE org_id = $1 AND log = $2 AND seq < $3`, last.OrgID, last.Log, last.Seq); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE audit_links SET entries = $4, digest = $5 WHERE org_id = $1 AND log = $2 AND seq = $3`,
		last.OrgID, last.Log, last.Seq, []byte{}, c.anchorSeal(last))
	return err
}

// prune takes the calls that began before a time out of the blocks, with the names that only they had.
// An empty block stays in their place, so that no replica reads them from the log again before they are deleted there.
func (x *index) prune(ctx context.Context, before int64) error {
	x.refreshing.Lock()
	defer x.refreshing.Unlock()
	if err := x.refresh(ctx); err != nil {
		return err
	}
	var empty span // the last empty block, which takes in the next
	for _, s := range x.spansBefore(before) {
		afterID, lastID, rest := s.AfterID, s.LastID, newDraft()
		if s.Latest >= before {
			b, err := x.load(ctx, &s)
			if err != nil {
				return err
			}
			if s.draft != nil { // The calls after it are read from the log again.
				lastID = max(afterID, b.lastExpired(before))
			}
			rest = b.since(before, lastID)
		}
		if len(rest.ids) == 0 {
			if empty.LastID == afterID {
				afterID = empty.AfterID
			}
			empty = span{AfterID: afterID, LastID: lastID}
		}
		if wasEmpty := s.Latest == 0 && afterID == s.AfterID; wasEmpty || lastID == s.AfterID {
			continue
		}
		if err := x.replace(ctx, afterID, lastID, &rest.block); err != nil {
			return err
		}
	}
	return x.refresh(ctx)
}

// spansBefore returns copies of the spans that are empty, or have calls that began before a time.
func (x *index) spansBefore(before int64) (spans []span) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, s := range x.spans {
		if s.Earliest < before {
			if spans = append(spans, *s); s.draft != nil {
				spans[len(spans)-1].cached = s.draft.snapshot()
			}
		}
	}
	return spans
}

func (x *index) replace(ctx context.Context, afterID, lastID int64, b *block) error {
	content := b.encode()
	return x.db.Transact(ctx, func(tx *sqlx.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+blocksOverlapping, afterID, lastID); err != nil {
			return err
		}
		_, err := insertBlock(ctx, tx, afterID, lastID, b, content)
		return err
	})
}

// lastExpired returns the id of the last call that began before a time. It looks no further than a running call, which cannot be stored yet.
func (b *block) lastExpired(before int64) (id int64) {
	for i, started := range b.started {
		if started < before {
			id = b.ids[i]
		} else if Outcome(b.outcome[i]) == Running {
			break
		}
	}
	return id
}

// since returns a draft of the calls that began at a time or later, up to an id.
func (b *block) since(earliest, lastID int64) *draft {
	d := newDraft()
	for i, started := range b.started {
		if started < earliest || b.ids[i] > lastID {
			continue
		}
		caller, target := b.callers[b.caller[i]], b.targets[b.target[i]]
		d.add(b.ids[i], started, &Route{
			OrgID: b.words[caller[orgField]], MemberID: b.words[caller[memberField]], Agent: b.words[b.agent[i]],
			ConnectionID: b.words[target[connectionIDField]], Connection: b.words[target[connectionField]], Tool: b.words[target[toolField]],
		}, ending{outcome: Outcome(b.outcome[i])})
		d.latency[len(d.latency)-1] = b.latency[i]
	}
	return d
}
