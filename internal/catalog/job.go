package catalog

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

// The jobs. Each is a row, which one replica holds at a time.
const (
	syncJob  = "sync"
	checkJob = "check"
)

const (
	// holdTime is how long a job stays taken after its holder has died.
	holdTime = 30 * time.Second
	// batchSize keeps each transaction short: tool calls are recorded through the same connection.
	batchSize = 50
)

// JobProgress is how far the latest sync or check has come.
type JobProgress struct {
	IsRunning bool    `json:"is_running"`
	StartedAt db.Time `json:"started_at,omitzero"`
	EndedAt   db.Time `json:"ended_at,omitzero"`
	Done      int     `json:"done" doc:"Records read, or servers checked."`
	Total     int     `json:"total" doc:"0 if it is not known."`
	Problem   string  `json:"problem,omitempty" doc:"Why it did not finish."`
}

// job is one run of a job. State is what it leaves for the next.
type job[State any] struct {
	*Catalog
	name, holder string
	done, total  int
	state        State
}

var (
	errInterrupted = fault.New(fault.Unavailable, "it was interrupted because Jackfield stopped")
	errRunning     = fault.New(fault.Conflict, "it is running already; wait until it has ended")
	errOwn         = fault.New(fault.Unavailable, "Jackfield failed; its log says why.")
)

func progressOf(ctx context.Context, q db.Querier, name string, state any) (JobProgress, error) {
	type stored struct {
		JobProgress
		State string
	}
	r, err := db.One[stored](ctx, q, "job", `
		SELECT held_until > $1 AS is_running, started_at, ended_at, done, total, problem, state FROM catalog_jobs WHERE name = $2`, db.Now(), name)
	if err != nil {
		return JobProgress{}, err
	}
	if !r.IsRunning && !r.StartedAt.IsZero() && r.EndedAt.IsZero() {
		r.Problem = errInterrupted.Error()
	}
	return r.JobProgress, db.ScanJSON(r.State, state)
}

func heldUntil() db.Time { return db.Time{Time: time.Now().Add(holdTime)} }

// claim takes the job, unless it is running or has started since the given time.
func (j *job[State]) claim(ctx context.Context, tx *sqlx.Tx, unlessSince time.Time) error {
	j.holder = db.NewID("job")
	states, err := db.All[string](ctx, tx, `
		UPDATE catalog_jobs SET holder = $1, held_until = $2, started_at = $3, ended_at = NULL, done = 0, total = $4, problem = ''
		WHERE name = $5 AND held_until <= $3 AND COALESCE(started_at, 0) <= $6 RETURNING state`,
		j.holder, heldUntil(), db.Now(), j.total, j.name, db.Time{Time: unlessSince})
	if err != nil {
		return err
	} else if len(states) == 0 {
		return errRunning
	}
	return db.ScanJSON(states[0], &j.state)
}

// start runs a claimed job in the background, and returns where its error arrives once it is on record.
func (j *job[State]) start(work func(context.Context) error) <-chan error {
	ended := make(chan error, 1)
	ctx, stop := context.WithCancel(j.life)
	j.work.Go(func() {
		for timing.Sleep(ctx, holdTime/3) {
			// If this keeps failing and another takes the job, the next step finds out.
			_, _ = j.DB.Exec(ctx, `UPDATE catalog_jobs SET held_until = $1 WHERE holder = $2`, heldUntil(), j.holder)
		}
	})
	j.work.Go(func() {
		err := work(ctx)
		isLarge := j.done > 20*batchSize
		if err == nil && isLarge {
			err = j.tidy(ctx)
		}
		err = cmp.Or(err, j.tallyIfLarge(ctx))
		stop()
		if ended <- j.finish(err); isLarge {
			debug.FreeOSMemory() // The runtime would keep it for minutes.
		}
	})
	return ended
}

func (j *job[State]) finish(err error) error {
	problem := ""
	if err != nil {
		if j.life.Err() != nil {
			err = errInterrupted
		} else if j.Logger.Warn("the catalogue's "+j.name+" failed", "error", err); fault.KindOf(err) == "" {
			err = errOwn
		}
		problem = err.Error()
	}
	_, unsaved := j.DB.Exec(context.Background(),
		`UPDATE catalog_jobs SET holder = '', held_until = 0, ended_at = $1, problem = $2 WHERE holder = $3`, db.Now(), problem, j.holder)
	if unsaved != nil {
		j.Logger.Warn("the end of the catalogue's "+j.name+" could not be stored", "error", unsaved)
	}
	return err
}

// step stores a piece of work together with the job's progress.
func (j *job[State]) step(ctx context.Context, work func(*sqlx.Tx) error) error {
	return j.DB.TransactYielding(ctx, func(tx *sqlx.Tx) error {
		if err := work(tx); err != nil {
			return err
		}
		state, err := db.JSON(j.state)
		if err != nil {
			return err
		}
		held, err := db.All[string](ctx, tx, `UPDATE catalog_jobs SET done = $1, total = $2, state = $3 WHERE holder = $4 RETURNING name`,
			j.done, j.total, state, j.holder)
		if err == nil && len(held) == 0 {
			err = errors.New("another replica has taken the job over")
		}
		return err
	})
}

// save stores the job's progress alone.
func (j *job[State]) save(ctx context.Context) error {
	return j.step(ctx, func(*sqlx.Tx) error { return nil })
}
