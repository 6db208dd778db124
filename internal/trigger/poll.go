package trigger

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/mailbox"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

const (
	pollTimeout = time.Minute
	// lockTime outlasts any poll, so a lock runs out only if its process has died.
	lockTime = pollTimeout + oauth.RenewTimeout + 15*time.Second
	// lockPatience is how long a person waits for the poll before theirs.
	lockPatience, lockRetry = 20 * time.Second, 100 * time.Millisecond

	maxPolls   = 32 // at once, in the background of one process
	maxPerPoll = 20 // messages
	// maxBackoff is the longest that failures put a poll off. Servers lock an account out after too many.
	maxBackoff = 30 * time.Minute
	// failuresToReport is how many in a row are more than a hiccup.
	failuresToReport = 3
)

var (
	errLocked     = fault.New(fault.Conflict, "this mail account is being read just now; try again in a moment")
	errRenumbered = fault.New(fault.Conflict, "the mail server has renumbered the folder; mail that came since the poll before starts no run")
	errUnreadable = fault.New(fault.Invalid, "the message is malformed, and nothing of it can be read")
	errAutoReply  = fault.New(fault.Invalid, "it is an automatic reply, and answering those can go round for ever")
	errBacklog    = fault.New(fault.RateLimited, "the trigger's queue is full, so new mail waits on the server")
)

// Poll begins to read the mailboxes that are due, each on a goroutine of its own, until ctx ends. It waits for no server.
func (s *Triggers) Poll(ctx context.Context, now time.Time) error {
	due, err := db.All[Mailbox](ctx, s.DB.Read, `
		SELECT m.* FROM mailboxes m JOIN triggers t ON t.id = m.trigger_id
		WHERE m.due_at <= $1 AND m.credential <> $2 AND t.enabled
		AND NOT EXISTS (SELECT 1 FROM mailbox_locks l WHERE l.org_id = m.org_id AND l.account_key = m.account_key AND l.locked_until >= $3)
		ORDER BY m.due_at LIMIT $4`, db.Time{Time: now}, NoCredential, db.Now(), max(maxPolls-s.polls.Load(), 0))
	for _, m := range due {
		r, claim, lockErr := s.lock(ctx, m.TriggerID, func(m Mailbox) bool { return !m.DueAt.After(now) })
		if lockErr != nil {
			if fault.KindOf(lockErr) == "" {
				err = errors.Join(err, lockErr)
			}
			continue
		}
		s.polls.Add(1)
		s.polling.Go(func() {
			defer s.polls.Add(-1)
			s.poll(ctx, r, claim)
		})
	}
	return err
}

// AwaitPolls returns once those that Poll began have ended.
func (s *Triggers) AwaitPolls() { s.polling.Wait() }

// Check reads a mailbox now. The trigger that it returns says how that went.
func (s *Triggers) Check(ctx context.Context, actor *identity.Actor, id string) (Trigger, error) {
	r, err := s.steerable(ctx, actor, id, Mail)
	switch {
	case err != nil:
	case !r.Enabled:
		err = fault.New(fault.Conflict, "the trigger is paused, so its mailbox is not read")
	case r.Mailbox.Credential == NoCredential:
		err = errNoCredential
	default:
		err = s.pollInTurn(ctx, id)
	}
	if err != nil {
		return Trigger{}, err
	}
	return s.Get(ctx, actor, id)
}

// checked returns a trigger that has just been changed, after a poll if it can have one. Otherwise it is due.
func (s *Triggers) checked(ctx context.Context, actor *identity.Actor, r row) (Trigger, error) {
	if err := s.pollInTurn(ctx, r.ID); err != nil && fault.KindOf(err) == "" {
		return Trigger{}, err
	}
	return s.Get(ctx, actor, r.ID)
}

// pollInTurn waits for the account's lock, and polls.
func (s *Triggers) pollInTurn(ctx context.Context, id string) error {
	for giveUp := time.Now().Add(lockPatience); ; {
		r, claim, err := s.lock(ctx, id, func(Mailbox) bool { return true })
		if err == nil {
			s.poll(ctx, r, claim)
		}
		if !errors.Is(err, errLocked) || time.Now().After(giveUp) {
			return err
		}
		if !timing.Sleep(ctx, lockRetry) {
			return err
		}
	}
}

// lock takes the account of a mailbox that can be read and is wanted, and returns its trigger as it is then.
func (s *Triggers) lock(ctx context.Context, id string, isWanted func(Mailbox) bool) (r row, claim string, err error) {
	claim = rand.Text()
	ctx = context.WithoutCancel(ctx) // A lock that was taken must be known of.
	err = s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		if r, err = s.load(ctx, tx, id); err != nil {
			return err
		} else if !r.Enabled || r.Mailbox.Credential == NoCredential || !isWanted(*r.Mailbox) {
			return errOvertaken
		}
		taken, err := db.All[string](ctx, tx, `
			INSERT INTO mailbox_locks (org_id, account_key, claim, locked_until) VALUES ($1, $2, $3, $4)
			ON CONFLICT (org_id, account_key) DO UPDATE SET claim = excluded.claim, locked_until = excluded.locked_until WHERE mailbox_locks.locked_until < $5
			RETURNING claim`, r.OrgID, r.Mailbox.AccountKey, claim, db.Time{Time: time.Now().Add(lockTime)}, db.Now())
		if len(taken) == 0 {
			return cmp.Or(err, errLocked)
		}
		return nil
	})
	return r, claim, err
}

// poll reads a locked mailbox with no transaction open. Then one stores the new position and queues the mail, or neither.
func (s *Triggers) poll(ctx context.Context, r row, claim string) {
	batch, failure := s.read(ctx, r)
	wasStopped := ctx.Err() != nil
	storing := context.WithoutCancel(ctx)
	finish := func(store func(*sqlx.Tx) error) error {
		return s.DB.Transact(storing, func(tx *sqlx.Tx) error {
			held, err := db.All[string](storing, tx, `DELETE FROM mailbox_locks WHERE org_id = $1 AND account_key = $2 AND claim = $3 RETURNING claim`,
				r.OrgID, r.Mailbox.AccountKey, claim)
			if len(held) == 0 || wasStopped {
				return err
			}
			if isSame, err := db.Any(storing, tx, `SELECT 1 FROM triggers WHERE org_id = $1 AND id = $2 AND revision = $3`, r.OrgID, r.ID, r.Revision); !isSame {
				return err
			}
			return store(tx)
		})
	}
	if failure == nil {
		failure = finish(func(tx *sqlx.Tx) error { return r.advance(storing, tx, batch) })
	}
	if failure == nil {
		s.startAtOnce(ctx, r.ID)
		return
	}
	m := *r.Mailbox
	m.Problem = s.problemOf(r.ID, failure)
	if !errors.Is(failure, errBacklog) {
		m.Failures++
	}
	if m.Problem != r.Mailbox.Problem && !wasStopped {
		s.Logger.Warn("a mailbox was not read", "trigger", r.ID, "reason", m.Problem)
	}
	if err := finish(func(tx *sqlx.Tx) error { return s.storeFailure(storing, tx, r, m) }); err != nil {
		s.Logger.Warn("a mailbox's failure was not stored", "trigger", r.ID, "error", err)
	}
}

// storeFailure also reports a mailbox that keeps failing. The notice's key allows one a day, should it come and go.
func (s *Triggers) storeFailure(ctx context.Context, tx *sqlx.Tx, r row, m Mailbox) error {
	if err := m.storePoll(ctx, tx, m.pause()); err != nil || m.Failures != failuresToReport || m.Failures == r.Mailbox.Failures {
		return err
	}
	return s.Routines.Tell(ctx, tx, r.mandate(), notice.Message{
		Kind: notice.MailboxFailing, Key: r.ID + "." + time.Now().UTC().Format(time.DateOnly), Path: PagePath + "/" + r.ID,
		Facts: notice.Facts{TriggerID: r.ID, Agent: r.Agent},
	})
}

// read makes a panic an error: the same message would otherwise crash each next process.
func (s *Triggers) read(ctx context.Context, r row) (batch mailbox.Batch, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	// Someone who has lost the right does not go on having their mail read.
	if _, lost, err := s.creatorOf(ctx, r); err != nil {
		return batch, err
	} else if lost != "" {
		return batch, cmp.Or(s.switchOff(ctx, r, lost), errRightsGone)
	}
	room := min(maxQueued-r.Queued, maxPerPoll)
	if room <= 0 && r.Mailbox.Validity != 0 {
		return batch, errBacklog
	}
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	session, err := s.open(ctx, *r.Mailbox)
	if err == nil {
		defer session.Close()
		batch, err = session.Read(ctx, r.Mailbox.Folder, r.Mailbox.Position, room)
	}
	if err != nil && ctx.Err() != nil {
		err = fault.New(fault.Unavailable, "the mail server did not answer in time")
	}
	return batch, err
}

// advance queues a batch, and moves the mailbox past it.
func (r row) advance(ctx context.Context, tx *sqlx.Tx, batch mailbox.Batch) error {
	var deliveries []Delivery
	if batch.WasRenumbered {
		deliveries = append(deliveries, notStarted(errRenumbered))
	}
	for _, message := range batch.Messages {
		d := newDelivery(message.Subject, message.String())
		switch d.IsPartial = d.IsPartial || message.IsPartial; {
		case message.IsPartial && len(message.Headers) == 0 && message.Text == "":
			d = notStarted(errUnreadable)
		case message.IsAutoReply:
			d.Status, d.Problem = Filtered, errAutoReply.Error()
		}
		deliveries = append(deliveries, d)
	}
	if err := r.remember(ctx, tx, deliveries...); err != nil {
		return err
	}
	m := *r.Mailbox
	m.Position, m.Failures, m.Problem = batch.Position, 0, ""
	if batch.HasMore {
		return m.storePoll(ctx, tx, 0)
	}
	return m.storePoll(ctx, tx, m.pause())
}

// pause is the wait before the next poll, which doubles with each failure after the first.
func (m Mailbox) pause() time.Duration {
	const mostDoublings = 8
	usual := time.Duration(m.PollSeconds) * time.Second
	return max(usual, min(usual<<min(max(m.Failures-1, 0), mostDoublings), maxBackoff))
}

func (m Mailbox) storePoll(ctx context.Context, tx *sqlx.Tx, pause time.Duration) error {
	m.CheckedAt = db.Now()
	m.DueAt = db.Time{Time: m.CheckedAt.Add(pause)}
	_, err := tx.NamedExecContext(ctx, `
		UPDATE mailboxes SET uid_validity = :uid_validity, last_uid = :last_uid, checked_at = :checked_at, due_at = :due_at, failures = :failures, problem = :problem
		WHERE org_id = :org_id AND trigger_id = :trigger_id`, m)
	return err
}
