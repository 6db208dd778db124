package identity

import (
	"context"
	"errors"
	"maps"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Tx is one change in progress. Its writes stop at their first error, which
// then fails the change, so that an operation need not check each.
type Tx struct {
	*sqlx.Tx
	Ctx   context.Context //nolint:containedctx // It is the transaction's.
	Actor *Actor

	chain     *audit.Chain
	err       error
	recorded  bool
	node      *cluster.Node
	signalled bool
	affected  map[string]bool // nil is the actor's organization
	joined    map[string]bool // those affected by the changes that have joined this one
	revoked   []string
	after     []func()
}

// Change runs f in a transaction, which must record an audit event. Before it
// returns, every actor of the organization is outdated, and with them all that
// was cached for them, on every replica: so a change holds from the next request on.
func (d *Directory) Change(ctx context.Context, actor *Actor, f func(*Tx) error) error {
	// A caller who leaves during the commit must not keep the caches from hearing of it.
	tx := &Tx{Ctx: context.WithoutCancel(ctx), Actor: actor, chain: d.Chain, node: d.node}
	if b := batchOf(ctx); b != nil {
		return b.join(tx, f)
	}
	var effect outdating
	err := d.db.Transact(tx.Ctx, func(sql *sqlx.Tx) error {
		tx.Tx = sql
		if err := tx.checkActor(); err != nil {
			return err
		}
		if err := tx.run(f); err != nil {
			return err
		}
		effect = tx.outdating()
		tx.signalOutdating(effect)
		return tx.err
	})
	if err != nil {
		return err
	}
	if !effect.isEmpty() {
		d.outdate(effect.affects, effect.Revoked)
	}
	for _, f := range tx.after {
		f()
	}
	if tx.signalled {
		d.node.Settle(tx.Ctx)
	}
	return nil
}

func (tx *Tx) run(f func(*Tx) error) error {
	if err := f(tx); tx.err == nil && err != nil {
		return err
	}
	if tx.err == nil && !tx.recorded {
		return errors.New("a change was made without an audit event")
	}
	return tx.err
}

// checkActor refuses a request that has lost its rights since it was authenticated: its body may have been slow to come.
func (tx *Tx) checkActor() error {
	before := tx.Actor
	if before == nil || before.KeyID == "" {
		return nil
	} else if before.ReadOnly {
		return ErrReadOnly
	}
	now, err := loadActor(tx.Ctx, tx, before.digest)
	switch {
	case fault.KindOf(err) == fault.NotFound, before.Life().Err() != nil:
		return errBadKey
	case err == nil && (now.Role != before.Role || !maps.Equal(now.reaches, before.reaches)):
		return fault.New(fault.Forbidden, "your role changed during this request")
	}
	return err
}

// Do runs a statement.
func (tx *Tx) Do(statement string, args ...any) {
	if tx.err == nil {
		_, tx.err = tx.ExecContext(tx.Ctx, statement, args...)
	}
}

// DoNamed runs a statement whose :names are the fields of row.
func (tx *Tx) DoNamed(statement string, row any) {
	if tx.err == nil {
		_, tx.err = tx.NamedExecContext(tx.Ctx, statement, row)
	}
}

// Check fails the change if err is not nil.
func (tx *Tx) Check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Any reports whether a query has a row.
func (tx *Tx) Any(query string, args ...any) bool {
	found, err := db.Any(tx.Ctx, tx, query, args...)
	tx.Check(err)
	return found
}

// Record adds the change's audit event.
func (tx *Tx) Record(action, target string, details audit.Details) {
	if tx.Actor.by != "" {
		given := details
		details = audit.Details{"by": tx.Actor.by}
		maps.Copy(details, given)
	}
	if tx.recorded = true; tx.err == nil {
		tx.err = tx.chain.Append(tx.Ctx, tx.Tx, audit.Event{
			OrgID: tx.Actor.OrgID, MemberID: tx.Actor.MemberID, KeyID: tx.Actor.KeyID, Action: action, Target: target, Details: details,
		})
	}
}

// Then has f run once the change has been committed.
func (tx *Tx) Then(f func()) { tx.after = append(tx.after, f) }

// RevokeKeys ends the organization's keys whose column has the value.
func (tx *Tx) RevokeKeys(column, value string) {
	ids, err := db.All[string](tx.Ctx, tx,
		`UPDATE api_keys SET revoked_at = $1 WHERE org_id = $2 AND `+column+` = $3 AND revoked_at IS NULL RETURNING id`,
		db.Now(), tx.Actor.OrgID, value)
	tx.Check(err)
	tx.revoked = append(tx.revoked, ids...)
}
