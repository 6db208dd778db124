package audit

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

// refresh brings the spans up to all that any process has committed, and stores those that are settled. It needs x.refreshing.
func (x *index) refresh(ctx context.Context) error {
	stored, err := db.All[*span](ctx, x.db.Read, `SELECT after_id, last_id, earliest, latest, stored_at FROM call_blocks ORDER BY after_id`)
	if err != nil {
		return err
	}
	x.adopt(stored)
	for more := true; more; {
		if afterID, lastID, found := x.firstGap(); found {
			err = x.fill(ctx, afterID, lastID)
		} else {
			more, err = x.follow(ctx)
		}
		if err == nil {
			err = x.learnEndings(ctx)
		}
		if err != nil {
			return err
		}
		// What cannot be stored stays in memory, and can be searched there.
		if err := x.storeSettled(ctx); err != nil && ctx.Err() == nil {
			x.logger.Warn("the call log's index is not up to date on disk", "error", err)
		}
	}
	return nil
}

func spansByID(a, b *span) int { return cmp.Compare(a.AfterID, b.AfterID) }

// adopt makes the spans those that are stored, and the drafts that lie between them.
func (x *index) adopt(stored []*span) {
	x.mu.Lock()
	defer x.mu.Unlock()
	var drafts []*span
	for _, s := range x.spans {
		// The first block that ends inside s, or after it.
		i, _ := slices.BinarySearchFunc(stored, s.AfterID+1, func(other *span, id int64) int { return cmp.Compare(other.LastID, id) })
		switch overlaps := i < len(stored) && stored[i].AfterID < s.LastID; {
		case s.draft != nil && !overlaps:
			drafts = append(drafts, s)
		case s.draft == nil && overlaps && stored[i].AfterID == s.AfterID && stored[i].StoredAt == s.StoredAt:
			stored[i] = s // with what is cached of it
		}
	}
	x.spans, x.lastID = append(stored, drafts...), 0
	slices.SortFunc(x.spans, spansByID)
	var last *span
	if len(x.spans) > 0 {
		last = x.spans[len(x.spans)-1]
		x.lastID = last.LastID
	}
	if x.open != last {
		x.open = nil
	}
}

func (x *index) firstGap() (afterID, lastID int64, found bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, s := range x.spans {
		if afterID < s.AfterID {
			return afterID, s.AfterID, true
		}
		afterID = s.LastID
	}
	return 0, 0, false
}

// loggedCall is what the index takes from a call's rows.
type loggedCall struct {
	id, started int64
	writer      string
	Route
	ending
}

func (s *span) watch(c *loggedCall) {
	if c.outcome == Running {
		s.unended[c.id] = c.writer
	}
}

// fill makes a span of the first calls in a gap.
func (x *index) fill(ctx context.Context, afterID, lastID int64) error {
	s := newSpan(afterID)
	_, err := x.readCalls(ctx, afterID, lastID, func(c *loggedCall) {
		if !s.draft.full() {
			s.add(c.id, c.started, &c.Route, c.ending)
			s.watch(c)
		}
	})
	if err != nil {
		return err
	}
	if !s.draft.full() {
		s.LastID = lastID
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	at, _ := slices.BinarySearchFunc(x.spans, s, spansByID)
	x.spans = slices.Insert(x.spans, at, s)
	return nil
}

// follow adds the calls that come after all spans, and reports whether there may be more.
func (x *index) follow(ctx context.Context) (more bool, err error) {
	x.mu.Lock()
	afterID := x.lastID
	x.mu.Unlock()
	return x.readCalls(ctx, afterID, math.MaxInt64, func(c *loggedCall) {
		x.mu.Lock()
		defer x.mu.Unlock()
		if s := x.extend(c.id, c.started, &c.Route, c.ending); s != nil {
			s.watch(c)
		}
	})
}

// readCalls visits the first calls in a range of ids, as many as a block holds, and reports whether there may be more.
func (x *index) readCalls(ctx context.Context, afterID, lastID int64, visit func(*loggedCall)) (more bool, err error) {
	// Unless the join has a bound too, PostgreSQL may read the outcomes from their beginning.
	rows, err := x.db.Read.QueryContext(ctx, `
		SELECT c.id, c.started_at, r.writer, r.org_id, r.member_id, r.agent, r.connection_id, r.connection, r.tool,
			COALESCE(c.outcome, o.outcome, $1), COALESCE(c.duration, o.duration, 0)
		FROM calls c JOIN call_routes r ON r.id = c.route_id LEFT JOIN call_outcomes o ON o.call_id = c.id AND o.call_id > $2
		WHERE c.id > $2 AND c.id <= $3 ORDER BY c.id LIMIT $4`, int64(Running), afterID, lastID, blockCalls)
	if err != nil {
		return false, err
	}
	defer func() { _ = rows.Close() }()
	var (
		c                 loggedCall
		outcome, duration int64
		count             int
	)
	for ; rows.Next(); count++ {
		if err := rows.Scan(&c.id, &c.started, &c.writer, &c.OrgID, &c.MemberID, &c.Agent, &c.ConnectionID, &c.Connection, &c.Tool, &outcome, &duration); err != nil {
			return false, err
		}
		c.ending = storedEnding(outcome, duration)
		visit(&c)
	}
	return count == blockCalls, rows.Err()
}

func storedEnding(outcome, microseconds int64) ending {
	return ending{outcome: Outcome(outcome), duration: time.Duration(microseconds) * time.Microsecond}
}

// learnEndings looks for the outcomes of the calls that were read without one. A dead writer's
// calls are unknown, but stay under watch: it may only have been cut off for a while.
func (x *index) learnEndings(ctx context.Context) error {
	var ids []int64
	x.mu.Lock()
	for _, s := range x.spans {
		for id, writer := range s.unended {
			ids = append(ids, id)
			s.draft.setEnding(id, ending{outcome: outcomeSoFar(x.node, writer)})
		}
	}
	x.mu.Unlock()
	found, err := outcomesOf(ctx, x.db.Read, ids)
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, o := range found {
		x.end(o.CallID, storedEnding(o.Outcome, o.Duration))
	}
	return err
}

// outcomeSoFar is that of a call for which none is stored.
func outcomeSoFar(node *cluster.Node, writer string) Outcome {
	if node.Alive(writer) {
		return Running
	}
	return Unknown
}

type storedOutcome struct{ CallID, Outcome, Duration int64 }

// outcomesOf returns the later rows of those calls that have one.
func outcomesOf(ctx context.Context, q db.Querier, ids []int64) (all []storedOutcome, err error) {
	for some := range slices.Chunk(ids, longestList) {
		found, err := db.All[storedOutcome](ctx, q, `SELECT call_id, outcome, duration FROM call_outcomes WHERE call_id IN `+listOf(some))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// storeSettled needs x.refreshing.
func (x *index) storeSettled(ctx context.Context) error {
	x.mu.Lock()
	settled := slices.DeleteFunc(slices.Clone(x.spans), func(s *span) bool { return !x.isSettled(s) })
	x.mu.Unlock()
	for _, s := range settled {
		if err := x.store(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// store leaves the draft as it is if it turns out to be outdated. The next refresh sees why.
func (x *index) store(ctx context.Context, s *span) error {
	x.mu.Lock()
	b, givenUp := s.draft.snapshot(), slices.Collect(maps.Keys(s.unended))
	x.mu.Unlock()
	content := b.encode()
	var storedAt int64
	err := x.db.Transact(ctx, func(tx *sqlx.Tx) error {
		taken, err := db.Any(ctx, tx, `SELECT 1 FROM `+blocksOverlapping, s.AfterID, s.LastID)
		if err != nil || taken {
			return err
		}
		if late, err := outcomesOf(ctx, tx, givenUp); err != nil || len(late) > 0 {
			return err
		}
		storedAt, err = insertBlock(ctx, tx, s.AfterID, s.LastID, b, content)
		return err
	})
	if err == nil && storedAt != 0 {
		x.mu.Lock()
		s.draft, s.unended, s.StoredAt = nil, nil, storedAt
		x.mu.Unlock()
	}
	return err
}

const blocksOverlapping = `call_blocks WHERE last_id > $1 AND after_id < $2`

func insertBlock(ctx context.Context, tx *sqlx.Tx, afterID, lastID int64, b *block, content []byte) (storedAt int64, err error) {
	storedAt = time.Now().UnixNano()
	_, err = tx.ExecContext(ctx, `INSERT INTO call_blocks (after_id, last_id, earliest, latest, stored_at, content) VALUES ($1, $2, $3, $4, $5, $6)`,
		afterID, lastID, b.earliest, b.latest, storedAt, content)
	return storedAt, err
}

// dropBlocksOf deletes the blocks that have given up on calls which have ended after all. Only replicas need it, so it is PostgreSQL's SQL.
func dropBlocksOf(ctx context.Context, tx *sqlx.Tx, ids []int64) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := tx.ExecContext(ctx, `
		DELETE FROM call_blocks WHERE last_id >= $1
		AND EXISTS (SELECT 1 FROM unnest($2::BIGINT[]) AS id WHERE id > after_id AND id <= last_id)`, slices.Min(ids), ids)
	return err
}
