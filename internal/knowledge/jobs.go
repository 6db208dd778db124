package knowledge

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

const (
	workerCount = 2
	// lookEvery is how often work is looked for that another replica queued or left.
	lookEvery = 5 * time.Second
	// claimLife is how long a base waits for a job that has died.
	claimLife = 20 * time.Second
)

var errClaimLost = errors.New("another job has taken over the knowledge base")

// Start returns the bases, and begins the work that waits.
func Start(o Options) *Bases {
	ctx, stop := context.WithCancel(context.Background())
	b := &Bases{Options: o, wake: make(chan struct{}, workerCount), stop: stop}
	for range workerCount {
		b.workers.Go(func() { timing.Every(ctx, lookEvery, b.wake, b.work) })
	}
	return b
}

// Close interrupts the work, which the next start takes up.
func (b *Bases) Close() error {
	b.stop()
	b.workers.Wait()
	b.reader.Close()
	return nil
}

func (b *Bases) wakeWorker() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

// work takes jobs until none is left.
func (b *Bases) work(ctx context.Context) {
	for ctx.Err() == nil {
		j, err := b.claim(ctx)
		if j != nil {
			err = j.run(ctx)
		}
		if err = cmp.Or(err, b.eraseUploads(ctx)); err != nil && ctx.Err() == nil {
			b.Logger.Warn("a knowledge base could not be indexed", "error", err)
		}
		if j == nil {
			return
		}
	}
}

// job is one turn at a base: a sweep, and one document. So a long queue in one base does not hold up another.
type job struct {
	*Bases
	base    Collection
	claimID string
	// isErased says that the base was deleted, and only its row is left.
	isErased bool
}

// claim takes the base that has waited longest for its turn, if any has work.
func (b *Bases) claim(ctx context.Context) (*job, error) {
	due, err := db.All[Collection](ctx, b.DB.Read, `
		SELECT `+columns+` FROM collections WHERE claimed_until <= $1 AND (deleted_at IS NOT NULL OR
			EXISTS (SELECT 1 FROM documents WHERE collection_id = collections.id AND `+isWaiting+`) OR
			EXISTS (SELECT 1 FROM hidden_passages WHERE collection_id = collections.id))
		ORDER BY claimed_until LIMIT 10`, db.Now())
	for i := 0; err == nil && i < len(due); i++ {
		j, won := &job{Bases: b, base: due[i], claimID: db.NewID("job")}, false
		err = b.writeBriefly(ctx, func(w *writer) {
			won = w.do(`UPDATE collections SET claim = $3, claimed_until = $4 WHERE org_id = $1 AND id = $2 AND claimed_until <= $5`, j.with(j.claimID, in(claimLife), db.Now())...)
		})
		if won && err == nil {
			return j, nil
		}
	}
	return nil, err
}

func in(d time.Duration) db.Time { return db.Time{Time: time.Now().Add(d)} }

// with returns a statement's arguments, of which the first two are the base's organization and id.
func (j *job) with(args ...any) []any { return append([]any{j.base.OrgID, j.base.ID}, args...) }

// write is writeBriefly for as long as the claim is this job's, which it prolongs.
func (j *job) write(ctx context.Context, f func(*writer)) error {
	return j.writeBriefly(ctx, func(w *writer) {
		if w.do(`UPDATE collections SET claimed_until = $4 WHERE org_id = $1 AND id = $2 AND claim = $3`, j.with(j.claimID, in(claimLife))...) {
			f(w)
		} else if w.err == nil {
			w.err = errClaimLost
		}
	})
}

func (j *job) run(ctx context.Context) error {
	working, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		j.keepClaim(working, stop)
	}()
	err := j.sweep(working)
	if err == nil {
		err = j.indexNext(working)
	}
	stop()
	<-stopped
	if err != nil && ctx.Err() == nil {
		return err // The claim runs out, which is the pause before the next attempt.
	}
	return j.write(context.WithoutCancel(ctx), func(w *writer) {
		if err != nil { // Being stopped is no fault of a document's.
			w.do(`UPDATE documents SET status = $3, attempts = attempts - 1 WHERE org_id = $1 AND collection_id = $2 AND status = $4`, j.with(Queued, Indexing)...)
		}
		w.do(`UPDATE collections SET claim = '', claimed_until = $3 WHERE org_id = $1 AND id = $2`, j.with(db.Now())...)
		if j.isErased {
			w.do(`DELETE FROM hidden_passages WHERE org_id = $1 AND collection_id = $2`, j.with()...)
			w.do(`DELETE FROM collections WHERE org_id = $1 AND id = $2`, j.with()...)
		}
	})
}

// keepClaim covers the times when the job writes nothing: while it reads a file, or waits for a model.
func (j *job) keepClaim(ctx context.Context, lost func()) {
	timing.AfterEach(ctx, claimLife/4, func(ctx context.Context) {
		if errors.Is(j.write(ctx, func(*writer) {}), errClaimLost) {
			lost()
		}
	})
}
