package run

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// lease is how long after its process's last sign of life a run is taken up by another, or by the next start.
	lease      = 15 * time.Second
	renewEvery = lease / 4
	sweepEvery = time.Second
	maxClaims  = 200 // in one statement
)

func leaseEnd() db.Time { return db.Time{Time: time.Now().Add(lease)} }

// Options configure Runs.
type Options struct {
	DB        *db.DB
	Directory *identity.Directory
	Node      *cluster.Node
	Agents    *agent.Agents
	Models    *model.Models
	Toolsets  *toolset.Resolver
	Approvals *approval.Approvals
	Path      *call.Path
	Seats     *seat.Seats
	Logger    *slog.Logger
	Limits    wire.Limits
	// StaleAfter is the silence after which a turn has a bound server probed.
	StaleAfter time.Duration
}

// Runs holds the operations on runs and conversations, and works on the runs that are due.
type Runs struct {
	Options

	mu       sync.Mutex
	working  map[string]*worker // by the run's id
	feeds    map[string]*feed
	draining bool

	work    sync.WaitGroup
	kicks   chan struct{}
	stopped context.Context //nolint:containedctx // It ends when followers should wait no longer.
	dismiss context.CancelFunc
	stop    func()
}

// New returns the runs in a database. Begin has them worked on.
func New(o Options) *Runs {
	s := &Runs{Options: o, working: map[string]*worker{}, feeds: map[string]*feed{}, kicks: make(chan struct{}, 1)}
	s.stopped, s.dismiss = context.WithCancel(context.Background())
	s.answerReplicas()
	return s
}

// Begin takes up runs as they fall due, until Drain.
func (s *Runs) Begin() {
	ctx, cancel := context.WithCancel(context.Background())
	var chores sync.WaitGroup
	repeat := func(every time.Duration, also <-chan struct{}, chore func(context.Context) error) {
		chores.Go(func() {
			timing.Every(ctx, every, also, func(ctx context.Context) {
				if err := chore(ctx); err != nil && ctx.Err() == nil {
					s.Logger.Warn("runs could not be looked after", "error", err)
				}
			})
		})
	}
	repeat(sweepEvery, s.kicks, s.sweep)
	repeat(sweepEvery, nil, s.noticeAccounts)
	repeat(sweepEvery, nil, s.noticeEndedKeys)
	repeat(renewEvery, nil, s.renew)
	s.stop = sync.OnceFunc(func() {
		cancel()
		chores.Wait()
	})
}

// Drain lets each run finish its step, until ctx ends, and leaves the rest of it to the next process.
func (s *Runs) Drain(ctx context.Context) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	defer context.AfterFunc(ctx, func() {
		for _, w := range s.workers() {
			w.interrupt(errStopping)
		}
	})()
	s.work.Wait()
	s.stop()
	if s.Seats.HasHeir() { // The runs go on there.
		context.AfterFunc(ctx, s.dismiss)
	} else {
		s.dismiss()
	}
}

func (s *Runs) isDraining() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.draining
}

func (s *Runs) workers() []*worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.working))
}

func (s *Runs) workerOn(id string) *worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.working[id]
}

// launch works on a claimed run. actor may be nil.
func (s *Runs) launch(r row, actor *identity.Actor) {
	w, ctx := s.newWorker(r, actor)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.draining {
		return // Its claim runs out.
	}
	s.working[r.ID] = w
	s.work.Go(func() {
		isDue := w.run(ctx)
		s.mu.Lock()
		delete(s.working, r.ID)
		s.mu.Unlock()
		if isDue {
			s.kickAll()
		}
	})
}

func (s *Runs) kick() {
	select {
	case s.kicks <- struct{}{}:
	default:
	}
}

// nudging has a waiting run looked at now, and a running one again before it next waits. $1 is the time.
const nudging = `nudged = TRUE, status = 'running', due_at = CASE WHEN status = 'waiting' THEN $1 ELSE due_at END`

const nudgeOne = `UPDATE runs SET ` + nudging + ` WHERE org_id = $2 AND id = $3 AND due_at IS NOT NULL`

// Nudge is for a change to something that a run may wait for.
func (s *Runs) Nudge(tx *identity.Tx, runID string) {
	tx.Do(nudgeOne, db.Now(), tx.Actor.OrgID, runID)
	tx.Then(s.kickAll)
}

func (s *Runs) sweep(ctx context.Context) error {
	cancelled, err := db.All[string](ctx, s.DB.Read, `SELECT id FROM runs WHERE cancelling AND due_at IS NOT NULL`)
	for _, id := range cancelled {
		if w := s.workerOn(id); w != nil {
			w.interrupt(errCancelled)
		}
	}
	if err != nil || s.isDraining() {
		return err
	}
	due, err := db.All[row](ctx, s.DB.Read, `SELECT id, org_id, member_id, due_at FROM runs WHERE due_at <= $1 ORDER BY due_at`, db.Now())
	for i := 0; i < len(due) && err == nil; i++ {
		if s.workerOn(due[i].ID) != nil || !s.isPlacedHere(ctx, due[i]) {
			continue
		}
		var claimed []row
		claimed, err = db.Returning[row](context.WithoutCancel(ctx), s.DB, `
			UPDATE runs SET status = $1, claim = $2, due_at = $3, nudged = FALSE WHERE id = $4 AND due_at <= $5 RETURNING *`,
			Running, s.newClaim(), leaseEnd(), due[i].ID, db.Now())
		for _, r := range claimed {
			s.launch(r, nil)
		}
	}
	return err
}

// noticeEndedKeys has the waiting runs of such keys looked at, which ends them. A running one hears of it from its actor.
func (s *Runs) noticeEndedKeys(ctx context.Context) error {
	orphans, err := db.All[struct{ OrgID, ID string }](ctx, s.DB.Read, `
		SELECT r.org_id, r.id FROM runs r JOIN api_keys k ON k.id = r.key_id
		WHERE r.due_at > $1 AND r.status = $2 AND (k.revoked_at IS NOT NULL OR k.expires_at < $1)`, db.Now(), Waiting)
	for i := 0; i < len(orphans) && err == nil; i++ {
		_, err = s.DB.Exec(ctx, nudgeOne, db.Now(), orphans[i].OrgID, orphans[i].ID)
		s.kickAll()
	}
	return err
}

func (s *Runs) renew(ctx context.Context) (err error) {
	for workers := range slices.Chunk(s.workers(), maxClaims) {
		var ids, claims []string
		for _, w := range workers {
			ids, claims = append(ids, w.ID), append(claims, w.Claim)
		}
		idList, args := db.Among(ids, leaseEnd())
		claimList, args := db.Among(claims, args...)
		_, problem := s.DB.Exec(ctx, `UPDATE runs SET due_at = $1 WHERE id IN `+idList+` AND claim IN `+claimList, args...)
		err = errors.Join(err, problem)
	}
	return err
}
