package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/spend"
)

// maxRecalled bounds the messages of earlier runs that are read for a turn.
const maxRecalled = 2000

func (w *worker) load(ctx context.Context) (err error) {
	w.history, err = db.All[entry](ctx, w.DB.Read, `
		SELECT e.*, r.key_id FROM messages e JOIN runs r ON r.id = e.run_id
		WHERE e.org_id = $1 AND e.conversation_id = $2 AND e.seq >= (SELECT MIN(seq) FROM messages WHERE run_id = $3) - $4 ORDER BY e.seq`,
		w.OrgID, w.ConversationID, w.ID, maxRecalled)
	if err == nil && w.Steps > 0 {
		w.waits, err = waitsOf(ctx, w.DB.Read, w.row)
	}
	return err
}

// change is what a worker stores in one transaction.
type change struct {
	entries []*entry
	booking *spend.Entry
	isStep  bool
	waits   []waitRow
	settled string // the id of a call whose waits are over

	// At most one of these gives up the claim.
	suspend, release bool
	end              *ending
}

// commit stores a change, unless the run is no longer this worker's.
func (w *worker) commit(c change) error {
	w.state.Lock()
	defer w.state.Unlock()
	if err := w.store(context.Background(), c); err != nil {
		return err
	}
	for _, e := range c.entries {
		w.history = append(w.history, *e)
	}
	w.waits = append(slices.DeleteFunc(w.waits, c.settles), c.waits...)
	w.ended = c.end != nil
	w.noteStored()
	return nil
}

// store waits out an absent database, since a reply has been paid for and a call's result cannot be had again.
func (w *worker) store(ctx context.Context, c change) error {
	const retryEvery = 250 * time.Millisecond
	for isFirst := true; ; isFirst = false {
		mayHaveLanded := false
		err := w.DB.Transact(ctx, func(tx *sqlx.Tx) error {
			err := w.write(ctx, tx, c)
			mayHaveLanded = err == nil
			return err
		})
		if mayHaveLanded || !db.IsAway(err) || w.interrupted.Load() != nil {
			return err
		} else if isFirst {
			w.Logger.Warn("a run waits for the database", "run", w.ID, "error", err)
		}
		time.Sleep(retryEvery)
	}
}

func (w *worker) write(ctx context.Context, tx *sqlx.Tx, c change) error {
	if err := w.account(ctx, tx, c); err != nil {
		return err
	}
	for _, e := range c.entries {
		if err := e.insert(ctx, tx); err != nil {
			return err
		}
	}
	if err := w.changeWaits(ctx, tx, c); err != nil {
		return err
	}
	return w.giveUp(ctx, tx, c)
}

func (c change) settles(wait waitRow) bool { return c.end != nil || wait.Body.Wait.CallID == c.settled }

// account books a change's request to the model, if it has one. It comes first, since it also locks the run's row.
func (w *worker) account(ctx context.Context, tx *sqlx.Tx, c change) error {
	b, steps := cmp.Or(c.booking, &spend.Entry{}), 0
	if c.isStep {
		steps = 1
	}
	_, err := db.One[string](ctx, tx, "run", `
		UPDATE runs SET steps = steps + $1, input_tokens = input_tokens + $2, cache_read_tokens = cache_read_tokens + $3, cache_write_tokens = cache_write_tokens + $4,
			output_tokens = output_tokens + $5, cost = cost + $6, cost_is_lower_bound = cost_is_lower_bound OR $7, model = COALESCE(NULLIF($8, ''), model)
		WHERE org_id = $9 AND id = $10 AND claim = $11 RETURNING id`,
		steps, b.Usage.Input, b.Usage.CacheRead, b.Usage.CacheWrite, b.Usage.Output, b.Cost, b.Unpriced, b.Model, w.OrgID, w.ID, w.Claim)
	if fault.KindOf(err) == fault.NotFound {
		return errClaimLost
	} else if err != nil || c.booking == nil {
		return err
	}
	return spend.Book(ctx, tx, *b)
}

func (w *worker) changeWaits(ctx context.Context, tx *sqlx.Tx, c change) error {
	for _, wait := range w.waits {
		if !c.settles(wait) {
			continue
		} else if _, err := tx.ExecContext(ctx, `DELETE FROM run_waits WHERE org_id = $1 AND id = $2`, w.OrgID, wait.ID); err != nil {
			return err
		}
	}
	if c.waits == nil {
		return nil
	}
	_, err := tx.NamedExecContext(ctx, `
		INSERT INTO run_waits (id, org_id, run_id, kind, body, answer, expires_at) VALUES (:id, :org_id, :run_id, :kind, :body, :answer, :expires_at)`, c.waits)
	return err
}

func (w *worker) giveUp(ctx context.Context, tx *sqlx.Tx, c change) (err error) {
	now := db.Now()
	switch {
	case c.release:
		_, err = tx.ExecContext(ctx, `UPDATE runs SET claim = '', due_at = $1 WHERE org_id = $2 AND id = $3`, now, w.OrgID, w.ID)
	case c.suspend:
		first := slices.MinFunc(w.waits, func(a, b waitRow) int { return a.ExpiresAt.Compare(b.ExpiresAt.Time) })
		_, err = tx.ExecContext(ctx, `
			UPDATE runs SET claim = '', status = CASE WHEN nudged THEN status ELSE $1 END, due_at = CASE WHEN nudged THEN $2 ELSE CAST($3 AS BIGINT) END
			WHERE org_id = $4 AND id = $5`, Waiting, now, first.ExpiresAt, w.OrgID, w.ID)
	case c.end != nil:
		_, err = tx.ExecContext(ctx, `UPDATE runs SET claim = '', due_at = NULL, status = $1, reason = $2, error = $3, ended_at = $4 WHERE org_id = $5 AND id = $6`,
			c.end.status, c.end.reason, db.Text(c.end.words), now, w.OrgID, w.ID)
		if err == nil && c.end.status == Cancelled {
			_, err = tx.ExecContext(ctx, `UPDATE runs SET cancelling = TRUE, `+nudging+` WHERE member_id = $2 AND parent_id = $3 AND due_at IS NOT NULL`, now, w.MemberID, w.ID)
		}
		if err == nil {
			err = w.Approvals.Withdraw(ctx, tx, w.OrgID, w.ID)
		}
	}
	return err
}
