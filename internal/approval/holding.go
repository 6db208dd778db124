package approval

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// This file is the caller's side of an approval, which the path of a call drives.

const (
	maxArguments = 1 << 20
	maxPending   = 100 // of one key
	// pollEvery is how soon a waiting call learns of a decision whose message was lost.
	pollEvery = time.Second
)

// Request returns the approval that a held call already has, or makes one.
func (s *Approvals) Request(ctx context.Context, c *check.Call, client string, holds []check.Verdict) (Approval, error) {
	part, now := c.Tool.Part, db.Now()
	a := Approval{
		ID: db.NewID("apr"), OrgID: c.Actor.OrgID, Status: Pending, MemberID: c.Actor.MemberID, KeyID: c.Actor.KeyID, Client: client, Agent: c.Toolset.Agent, RunID: c.RunID,
		ConnectionID: part.ID, Connection: part.Connection.Name, Account: accountOf(c.Toolset, part), IsPersonal: part.Scope == connection.Personal,
		Tool: db.Text(c.Tool.Name), Arguments: []byte(c.Arguments), CreatedAt: now, ExpiresAt: db.Time{Time: now.Add(s.Life)},
	}
	if len(a.Arguments) == 0 {
		a.Arguments = []byte(wire.EmptyObject)
	} else if len(a.Arguments) > maxArguments {
		return a, fault.New(fault.Invalid, "it needs a person's approval, and arguments of more than %d bytes are too long to review", maxArguments)
	}
	for _, hold := range holds {
		a.Reasons = append(a.Reasons, Reason{hold.Reason, hold.Detail})
		// Nobody else sees a personal account's calls, so its owner decides whatever a rule demands.
		if a.NotCaller = (a.NotCaller || hold.NotCaller) && !a.IsPersonal; hold.Approvers != "" && !a.IsPersonal {
			a.Approvers = append(a.Approvers, hold.Approvers)
		}
	}
	attempt := "" // A host repeats a call under a new id. A run does not, and each of its calls has an approval of its own.
	if c.RunID != "" {
		attempt = c.RequestID
	}
	a.Digest = new(hex.EncodeToString(s.calls.Sum(fmt.Appendf(nil, "%q %q %q %q %q %q %q %q %t %s",
		a.KeyID, attempt, a.Agent, a.ConnectionID, part.Label, part.ShownURL, c.Tool.Name, a.Approvers, a.NotCaller, wire.Sorted(wire.Raw(a.Arguments))))))

	isNew := false
	err := s.DB.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		isNew, err = s.findOrInsert(ctx, tx, &a)
		return err
	})
	if err == nil && isNew && s.Held != nil {
		s.Held(context.WithoutCancel(ctx), a)
	}
	return a, err
}

func (s *Approvals) findOrInsert(ctx context.Context, tx *sqlx.Tx, a *Approval) (isNew bool, err error) {
	if _, err := tx.ExecContext(ctx, `UPDATE approvals SET digest = NULL WHERE org_id = $1 AND digest = $2 AND expires_at <= $3`, a.OrgID, a.Digest, a.CreatedAt); err != nil {
		return false, err
	}
	known, err := db.All[Approval](ctx, tx, `SELECT * FROM approvals WHERE org_id = $1 AND digest = $2`, a.OrgID, a.Digest)
	if err != nil {
		return false, err
	} else if len(known) > 0 {
		*a = known[0]
		return false, nil
	}
	pending, err := db.One[int](ctx, tx, "", `SELECT COUNT(*) FROM approvals WHERE org_id = $1 AND status = $2 AND expires_at > $3 AND key_id = $4`,
		a.OrgID, Pending, a.CreatedAt, a.KeyID)
	if err != nil {
		return false, err
	} else if pending >= maxPending {
		return false, fault.New(fault.RateLimited, "it needs a person's approval, and %d of your calls are waiting for one already", maxPending)
	}
	_, err = tx.NamedExecContext(ctx, `
		INSERT INTO approvals (id, org_id, status, digest, round, member_id, key_id, client, agent, run_id, connection_id, connection, account, is_personal,
			tool, reasons, approvers, not_caller, created_at, expires_at, decided_by, denial)
		VALUES (:id, :org_id, :status, :digest, 0, :member_id, :key_id, :client, :agent, :run_id, :connection_id, :connection, :account, :is_personal,
			:tool, :reasons, :approvers, :not_caller, :created_at, :expires_at, '', '')`, a)
	if err == nil {
		err = s.Vault.Put(ctx, tx, a.item(), a.Arguments)
	}
	if err == nil {
		err = s.record(ctx, tx, *a, "approval.request")
	}
	return true, err
}

func (a Approval) details() audit.Details {
	return audit.Details{"agent": a.Agent, "connection": a.Connection, "tool": a.Tool}
}

func (s *Approvals) record(ctx context.Context, tx *sqlx.Tx, a Approval, action string) error {
	return s.Directory.Chain.Append(ctx, tx, audit.Event{
		OrgID: a.OrgID, MemberID: a.MemberID, KeyID: a.KeyID, Action: action, Target: a.ID, Details: a.details(),
	})
}

// accountOf names the account that acts, where that could be in doubt.
func accountOf(t *toolset.Toolset, part *toolset.Part) string {
	address := func(p *toolset.Part) string { return strings.SplitN(p.ShownURL, "?", 2)[0] }
	isSibling := func(other *toolset.Part) bool {
		return other != part && (part.CatalogKey != "" && other.CatalogKey == part.CatalogKey || part.ShownURL != "" && address(other) == address(part))
	}
	switch {
	case part.Builtin != nil:
	case part.Label != "":
		return part.Label + " (" + part.Connection.Name + ")"
	case slices.ContainsFunc(t.Parts, isSibling):
		return part.Connection.Name
	}
	return ""
}

type waiter struct {
	woken      chan struct{}
	superseded bool // guarded by Approvals.mu
}

// ErrSuperseded ends a wait that a repetition of the call has taken over: the host no longer listens to the first.
var ErrSuperseded = errors.New("the call was repeated")

// Await returns an approval once it is no longer pending, or as it is when ctx ends. It calls tick about every second.
func (s *Approvals) Await(ctx context.Context, a Approval, tick func()) (Approval, error) {
	w := &waiter{woken: make(chan struct{}, 1)}
	s.Node.AskOthers(ctx, repeatedMessage, []byte(a.ID))
	s.supersede(a.ID, w)
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.waiters[a.ID] == w {
			delete(s.waiters, a.ID)
		}
	}()

	for polls := time.Tick(pollEvery); ; {
		now, err := s.Standing(context.WithoutCancel(ctx), a.OrgID, a.ID)
		s.mu.Lock()
		if w.superseded {
			err = ErrSuperseded
		}
		s.mu.Unlock()
		if err != nil || now.Status != Pending {
			return now, err
		}
		tick()
		select {
		case <-w.woken:
		case <-polls:
		case <-ctx.Done():
			return now, nil
		}
	}
}

// supersede ends any wait for an approval here, and puts next, if there is one, in its place.
func (s *Approvals) supersede(id string, next *waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier := s.waiters[id]; earlier != nil {
		earlier.superseded = true
		earlier.wake()
	}
	if next != nil {
		s.waiters[id] = next
	}
}

func (w *waiter) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (s *Approvals) wake(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w := s.waiters[id]; w != nil {
		w.wake()
	}
}

// expire shows the passing of time, which no row is rewritten for.
func (a *Approval) expire() {
	if (a.Status == Pending || a.Status == Approved) && !time.Now().Before(a.ExpiresAt.Time) {
		a.Status = Expired
	}
}

// Spend takes an approved call for sending, and returns the arguments that were approved. Only one caller ever gets them.
func (s *Approvals) Spend(ctx context.Context, a Approval) (arguments []byte, err error) {
	err = s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		_, err := db.One[string](ctx, tx, "approval", `
			UPDATE approvals SET status = $1, digest = NULL, round = round + 1 WHERE org_id = $2 AND id = $3 AND status = $4 AND expires_at > $5 RETURNING id`,
			Sent, a.OrgID, a.ID, Approved, db.Now())
		if fault.KindOf(err) == fault.NotFound {
			return fault.New(fault.Conflict, "its approval was used by another request, or has expired")
		} else if err != nil {
			return err
		}
		if arguments, err = s.Vault.Get(ctx, tx, a.item()); err != nil {
			return err
		}
		return s.record(ctx, tx, a, "approval.use")
	})
	return arguments, err
}

// Continue takes the next round of an approved call whose server asked for input. Each round can be continued once.
func (s *Approvals) Continue(ctx context.Context, orgID, id string, round int) (bool, error) {
	taken, err := db.Returning[string](ctx, s.DB, `UPDATE approvals SET round = round + 1 WHERE org_id = $1 AND id = $2 AND status = $3 AND round = $4 RETURNING id`,
		orgID, id, Sent, round)
	return len(taken) > 0, err
}

// Finish notes how a sent call ended. If it never reached its server, the approval is good for a repetition.
func (s *Approvals) Finish(a Approval, outcome audit.Outcome) {
	status, digest := Done, (*string)(nil)
	switch outcome {
	case audit.InputRequired:
		return
	case audit.Timeout, audit.Unknown, audit.Cancelled:
		status = Unknown
	case audit.Refused, audit.Unavailable:
		if a.Digest != nil { // A later round has none, and the first has run.
			status, digest = Approved, a.Digest
		}
	}
	_, err := s.DB.Exec(context.Background(), `
		UPDATE approvals SET status = $1, digest = $2 WHERE org_id = $3 AND id = $4 AND NOT EXISTS (SELECT 1 FROM approvals WHERE digest = $2)`,
		status, digest, a.OrgID, a.ID)
	if err != nil {
		s.Logger.Warn("the end of an approved call could not be stored", "approval", a.ID, "error", err)
	}
}

// Told notes that a caller has heard of a denial, so that the same call may be asked about afresh.
func (s *Approvals) Told(ctx context.Context, a Approval) error {
	_, err := s.DB.Exec(ctx, `UPDATE approvals SET digest = NULL WHERE org_id = $1 AND id = $2 AND status = $3`, a.OrgID, a.ID, Denied)
	return err
}
