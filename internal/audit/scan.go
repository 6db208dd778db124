package audit

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// The newest blocks that were read stay in memory, at about 1.6 MB each, until nobody has asked for a while.
	cachedBlocks = 32
	cacheLife    = 2 * time.Minute
	// A query that goes past this many blocks is likely to need them all.
	blocksOfAPage = 2
)

// view is the blocks that may hold a selection's calls, newest first, as they were at one moment.
type view struct {
	index     *index
	selection *selection
	spans     []*span
	blocks    []*block // nil where it has to be read
}

var errBlockChanged = errors.New("the call log's index changed while it was searched")

// search gives f a view, and a newer one if a block is replaced beneath it, as by retention on any replica.
func (l *Log) search(ctx context.Context, q *selection, f func(*view) error) (err error) {
	const attempts = 20
	l.flushAll(ctx)
	for range attempts {
		var v *view
		if v, err = l.index.view(ctx, q); err == nil {
			err = f(v)
		}
		if !errors.Is(err, errBlockChanged) {
			break
		}
	}
	return err
}

func (x *index) view(ctx context.Context, q *selection) (*view, error) {
	x.refreshing.Lock()
	defer x.refreshing.Unlock()
	if err := x.refresh(ctx); err != nil {
		return nil, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expiry.Reset(cacheLife)
	v := &view{index: x, selection: q}
	for _, s := range slices.Backward(x.spans) {
		if s.AfterID >= q.beforeID || s.Latest < q.since || s.Earliest >= q.until {
			continue
		}
		b := s.cached
		if s.draft != nil {
			b = s.draft.snapshot()
		}
		v.spans, v.blocks = append(v.spans, s), append(v.blocks, b)
	}
	return v, nil
}

// each visits the blocks with selected calls, and the positions of those, until visit returns false.
func (v *view) each(ctx context.Context, visit func(b *block, positions []uint16) bool) (err error) {
	var positions []uint16
	for i := range v.blocks {
		if i == blocksOfAPage {
			v.preload(ctx)
		}
		b := v.blocks[i]
		if b == nil {
			if b, err = v.index.load(ctx, v.spans[i]); err != nil {
				return err
			}
		}
		if positions = b.matching(v.selection, positions); len(positions) > 0 && !visit(b, positions) {
			break
		}
	}
	return nil
}

// preload reads the blocks that the cache has room for, two at a time.
func (v *view) preload(ctx context.Context) {
	const readers = 2
	var work sync.WaitGroup
	for first := range readers {
		work.Go(func() {
			for i := first; i < min(len(v.blocks), cachedBlocks); i += readers {
				if v.blocks[i] == nil {
					v.blocks[i], _ = v.index.load(ctx, v.spans[i]) // each tries again, and reports.
				}
			}
		})
	}
	work.Wait()
}

func (x *index) load(ctx context.Context, s *span) (*block, error) {
	x.mu.Lock()
	b := s.cached
	x.mu.Unlock()
	if b != nil {
		return b, nil
	}
	err := x.db.Read.QueryRowContext(ctx, `SELECT content FROM call_blocks WHERE after_id = $1 AND stored_at = $2`, s.AfterID, s.StoredAt).Scan(blockScanner{&b})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errBlockChanged
	} else if err != nil {
		return nil, err
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	s.cached = b
	room := cachedBlocks * blockSize
	for _, s := range slices.Backward(x.spans) {
		if s.cached != nil {
			if room -= len(s.cached.ids); room < 0 {
				s.cached = nil
			}
		}
	}
	return b, nil
}

func (x *index) forget() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, s := range x.spans {
		s.cached = nil
	}
}

// blockScanner decodes from the driver's own bytes, which spares a copy.
type blockScanner struct{ into **block }

func (s blockScanner) Scan(src any) (err error) {
	content, _ := src.([]byte)
	*s.into, err = decodeBlock(content)
	return err
}
