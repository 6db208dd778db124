package routine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

// Surface is that of a routine's runs.
const Surface = "routine"

const maxPerTick = 200

var (
	errRightsGone = fault.New(fault.Conflict, "the routine's creator can no longer run its agent; make a new routine to run it with your own rights")
	errOvertaken  = fault.New(fault.Conflict, "the routine was changed or started just now; look at it again")
)

// Tick starts the routines that are due. One whose last run has not ended stays due, and
// the next tick is counted from now: so whatever ticks it misses, it makes up for them once.
func (s *Routines) Tick(ctx context.Context, now time.Time) error {
	due, err := db.All[row](ctx, s.DB.Read, selectRoutines+`
		WHERE r.next_run_at <= $1 AND l.due_at IS NULL ORDER BY r.next_run_at LIMIT $2`, db.Time{Time: now}, maxPerTick)
	for _, r := range due {
		if failure := s.tick(ctx, r, now); failure != nil && !errors.Is(failure, errOvertaken) {
			err = errors.Join(err, fmt.Errorf("routine %s: %w", r.ID, failure))
		}
	}
	return err
}

func (s *Routines) tick(ctx context.Context, r row, now time.Time) error {
	o := Occurrence{ID: db.NewID("occ"), DueAt: r.NextRunAt, CreatedAt: db.Now()}
	creator, lost, err := s.ActorOf(ctx, r.mandate())
	if err != nil {
		return err
	} else if lost != "" {
		return s.switchOff(ctx, r, o, lost)
	}
	if r.NextRunAt.Time, err = NextTick(r.Cron, now); err != nil {
		return err
	}
	// After a failure of our own the tick stays due; a refusal would only be repeated.
	if err = s.start(ctx, creator, r, &o); fault.KindOf(err) == "" || errors.Is(err, errOvertaken) {
		return err
	}
	o.RunID, o.Problem = "", err.Error()
	return s.DB.Transact(ctx, func(tx *sqlx.Tx) error { return r.claim(ctx, tx, o) })
}

// RunNow starts a routine whose agent the actor may run, as a tick would, and leaves its schedule alone.
func (s *Routines) RunNow(ctx context.Context, actor *identity.Actor, id string) (Occurrence, error) {
	r, err := find(ctx, s.DB.Read, actor, id, identity.RunAgents)
	switch {
	case err != nil:
		return Occurrence{}, err
	case !r.MayRun:
		return Occurrence{}, actor.Lacks(identity.RunAgents, r.Agent)
	case actor.ReadOnly:
		return Occurrence{}, identity.ErrReadOnly
	case r.LastStatus != "" && !r.LastStatus.Ended():
		return Occurrence{}, fault.New(fault.Conflict, "the routine's last run has not ended; wait for it, or cancel it")
	}
	o := Occurrence{ID: db.NewID("occ"), RequestedBy: actor.MemberID, Status: run.Running, CreatedAt: db.Now()}
	creator, lost, err := s.ActorOf(ctx, r.mandate())
	if lost != "" && r.Enabled {
		err = s.switchOff(ctx, r, o, lost)
	}
	if err != nil || lost != "" {
		return Occurrence{}, cmp.Or(err, errRightsGone)
	}
	err = s.Directory.Batch(ctx, actor, func(tx *identity.Tx) error {
		if err := s.start(tx.Ctx, creator, r, &o); err != nil {
			return err
		}
		tx.AffectsOnly("")
		tx.Record("routine.run", r.ID, audit.Details{"agent": r.Agent, "run_id": o.RunID})
		return nil
	})
	return o, err
}

func (s *Routines) start(ctx context.Context, creator *identity.Actor, r row, o *Occurrence) error {
	_, err := s.Runs.Start(ctx, creator, run.Start{
		Turn: run.Turn{Input: r.Prompt}, Agent: r.Agent, Surface: Surface, Unattended: true,
		Within: func(tx *identity.Tx, runID string) error {
			o.RunID, r.LastRunID = runID, runID
			return r.claim(tx.Ctx, tx.Tx, *o)
		},
	})
	return err
}

// claim stores an occurrence and what it has made of the routine, unless another change came first.
// Runs cannot overlap either: the last had ended at this revision, and starting one makes the next.
func (r row) claim(ctx context.Context, tx *sqlx.Tx, o Occurrence) error {
	claimed, err := db.All[string](ctx, tx, `
		UPDATE routines SET next_run_at = $4, off_reason = $5, last_run_id = $6, revision = revision + 1
		WHERE org_id = $1 AND id = $2 AND revision = $3 RETURNING id`, r.OrgID, r.ID, r.Revision, r.NextRunAt, r.OffReason, r.LastRunID)
	if len(claimed) == 0 {
		return cmp.Or(err, errOvertaken)
	}
	return r.remember(ctx, tx, o)
}

func (s *Routines) switchOff(ctx context.Context, r row, o Occurrence, why Reason) error {
	r.NextRunAt, r.OffReason, o.Problem = db.Time{}, why, errRightsGone.Error()
	return s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		if err := r.claim(ctx, tx, o); err != nil {
			return err
		}
		return s.ReportLapse(ctx, tx, r.mandate(), why, "routine.switch_off", r.ID, notice.Message{
			Kind: notice.RoutineOff, Key: o.ID, Path: "/routines/" + r.ID,
			Facts: notice.Facts{RoutineID: r.ID, Agent: r.Agent, Caller: r.Creator},
		})
	})
}
