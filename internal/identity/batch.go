package identity

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	postponedAtOnce   = 16
	postponedPatience = 15 * time.Second
)

// batch is a change that other changes join.
type batch struct {
	tx    *Tx
	ended atomic.Bool

	mu        sync.Mutex
	postponed map[string]func(context.Context)
}

type batchKey struct{}

// Batch makes the operations that f calls with tx.Ctx one change: all of them happen, or none. Each checks
// its permission and records its event as usual, and reads what those before it wrote. f must call them
// one after another, and return the error of any that fails to change something.
func (d *Directory) Batch(ctx context.Context, actor *Actor, f func(*Tx) error) error {
	b := &batch{postponed: map[string]func(context.Context){}}
	err := d.Change(ctx, actor, func(tx *Tx) error {
		within, end := db.Within(tx.Ctx, tx.Tx)
		defer end()
		defer b.ended.Store(true)
		b.tx, tx.Ctx, tx.joined = tx, context.WithValue(within, batchKey{}, b), map[string]bool{}
		if err := f(tx); err != nil {
			tx.err = err // It may say more than the joined change's own.
		}
		return nil
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, postponedPatience)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(postponedAtOnce)
	for _, work := range b.postponed {
		group.Go(func() error {
			if ctx.Err() == nil {
				work(ctx)
			}
			return nil
		})
	}
	return group.Wait()
}

func batchOf(ctx context.Context) *batch {
	if b, ok := ctx.Value(batchKey{}).(*batch); ok && !b.ended.Load() {
		return b
	}
	return nil
}

// InBatch reports whether what is read under ctx may yet be undone, and so must not be remembered.
func InBatch(ctx context.Context) bool { return batchOf(ctx) != nil }

// Postpone reports whether ctx is in a batch. If so, work runs after the batch is committed, in place of any earlier
// work on that subject. It is for asking a server, which no transaction waits for, and is skipped if time runs out.
func Postpone(ctx context.Context, subject string, work func(context.Context)) bool {
	b := batchOf(ctx)
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.postponed[subject] = work
	}
	return b != nil
}

// join runs one change in the batch's transaction, and leaves what follows a commit to the batch.
func (b *batch) join(tx *Tx, f func(*Tx) error) error {
	whole := b.tx
	tx.Tx = whole.Tx
	err := tx.run(f)
	whole.Check(err)
	whole.recorded = true
	whole.revoked, whole.after = append(whole.revoked, tx.revoked...), append(whole.after, tx.after...)
	whole.signalled = whole.signalled || tx.signalled
	if err == nil {
		maps.Copy(whole.joined, tx.outdating().Affected)
	}
	return err
}
