package connection

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

const (
	// lockTime outlasts any exchange, so a lock runs out only if its process has died.
	lockTime = oauth.RenewTimeout + 15*time.Second
	lockPoll = 25 * time.Millisecond
	// earlyPatience is how long a call waits for a refresh while the old token is still good.
	earlyPatience = 2 * time.Second
	// earlyRetry is the pause after such a refresh has failed.
	earlyRetry = 5 * time.Second
)

// renewal is one refresh, which everyone in the process who needs it shares.
type renewal struct {
	done chan struct{}
	err  error
}

// rotation is the outcome of an exchange, on its way to the database.
type rotation struct {
	from    signIn
	grant   oauth.Grant
	refusal error // final, in place of a grant
	lock    string
}

// renewedInTime returns a new token or, failing that, the old one for as long as it lasts.
func (k *keeper) renewedInTime(ctx context.Context, h *held) (*upstream.Token, error) {
	expiresAt := h.Grant.Token.ExpiresAt
	if h.Need == needsRenewal || !time.Now().Before(expiresAt) {
		if err := k.renew(ctx, h); err != nil {
			return nil, err
		}
		return k.held.Load().token, nil
	}
	waiting, cancel := context.WithTimeout(ctx, earlyPatience)
	defer cancel()
	if err := k.renew(waiting, h); err != nil {
		if upstream.FailureOf(err).NeedsSignIn || errors.Is(err, errUnsaved) || !time.Now().Before(expiresAt) {
			return nil, err
		}
		later := *h
		later.renewAt = time.Now().Add(min(earlyRetry, time.Until(expiresAt)))
		k.held.CompareAndSwap(h, &later)
	}
	return k.held.Load().token, nil
}

// renew returns when a token that is newer than stale's is held. The work is not the
// caller's: one who leaves must not abandon an exchange that has used up the refresh token.
func (k *keeper) renew(ctx context.Context, stale *held) error {
	attempt := k.join(stale)
	if attempt == nil {
		return nil
	}
	select {
	case <-attempt.done:
		return attempt.err
	case <-ctx.Done():
		return &upstream.Failure{Reason: "its token was not refreshed in time"}
	}
}

// join returns the renewal under way, starting one if need be, or nil if stale has been replaced.
func (k *keeper) join(stale *held) *renewal {
	s := k.server
	s.mu.Lock()
	defer s.mu.Unlock()
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case k.held.Load().token != stale.token:
		return nil
	case k.renewal != nil:
		return k.renewal
	}
	attempt := &renewal{done: make(chan struct{})}
	if s.closing {
		attempt.err = errReplaced
		close(attempt.done)
		return attempt
	}
	k.renewal = attempt
	s.work.Go(func() {
		attempt.err = k.refresh(context.WithoutCancel(s.life), stale.signIn)
		k.mu.Lock()
		k.renewal = nil
		k.mu.Unlock()
		close(attempt.done)
	})
	return attempt
}

var (
	errReplaced = &upstream.Failure{Reason: "its sign-in has just changed, or Jackfield is stopping"}
	errUnread   = &upstream.Failure{Reason: "its sign-in could not be read"}
	errUnlocked = &upstream.Failure{Reason: "its token could not be refreshed, since the database cannot be written"}
	errUnsaved  = &upstream.Failure{Reason: "its token was refreshed, but Jackfield could not store the outcome"}
)

// refresh locks, reads again, exchanges and commits; only then is the token used. The lock
// is a row rather than an open transaction, which would stop every other write meanwhile.
func (k *keeper) refresh(ctx context.Context, stale signIn) error {
	if k.unsaved != nil {
		if err := k.commit(ctx, k.unsaved); err != nil || !isDue(k.held.Load().Grant) {
			return err
		}
		stale = k.held.Load().signIn
	}
	lock, locked := rand.Text(), false
	defer func() {
		if locked && k.unsaved == nil {
			_ = k.registry.db.Transact(ctx, func(tx *sqlx.Tx) error { return k.unlock(ctx, tx, lock) }) // It runs out by itself.
		}
	}()
	for {
		stored, err := k.registry.signInOf(ctx, k.registry.db.Read, k.row)
		switch {
		case err != nil:
			return k.storageFailure(errUnread, err)
		case stored.GrantID != stale.GrantID:
			return errReplaced
		case stored.Need == needsRenewal:
			k.hold(stored)
			return signInFailure(needsRenewal, nil)
		case stored.Grant.Token.Serial != stale.Grant.Token.Serial && !isDue(stored.Grant):
			k.hold(stored) // Another process has refreshed it.
			return nil
		case locked:
			return k.exchange(ctx, stored, lock)
		}
		if locked, err = k.tryLock(ctx, lock); err != nil {
			return k.storageFailure(errUnlocked, err)
		} else if !locked && !timing.Sleep(k.server.life, lockPoll) {
			return errReplaced
		}
	}
}

func isDue(g *oauth.Grant) bool {
	renewAt := g.Token.RenewAt()
	return !renewAt.IsZero() && !time.Now().Before(renewAt)
}

func (k *keeper) tryLock(ctx context.Context, lock string) (bool, error) {
	now := time.Now()
	locked, err := k.registry.db.Exec(ctx,
		`UPDATE sign_ins SET locked_by = $1, locked_until = $2 WHERE owner_id = $3 AND connection_id = $4 AND locked_until < $5`,
		lock, now.Add(lockTime).UnixMicro(), k.row.OwnerID, k.row.ID, now.UnixMicro())
	return err == nil && locked == 1, err
}

func (k *keeper) unlock(ctx context.Context, q sqlx.ExecerContext, lock string) error {
	_, err := q.ExecContext(ctx, `UPDATE sign_ins SET locked_by = '', locked_until = 0 WHERE owner_id = $1 AND connection_id = $2 AND locked_by = $3`,
		k.row.OwnerID, k.row.ID, lock)
	return err
}

func (k *keeper) exchange(ctx context.Context, from signIn, lock string) error {
	outcome := &rotation{from: from, lock: lock}
	network, err := k.registry.networkOf(ctx, k.row, from.URL)
	if err == nil {
		outcome.grant, err = network.Renew(ctx, *from.Grant)
	}
	if err != nil {
		k.server.logger.Warn("a token was not refreshed", "reason", err.Error())
		if !oauth.Final(err) {
			return &upstream.Failure{Reason: err.Error()}
		}
		outcome.refusal = err
	}
	return k.commit(ctx, outcome)
}

// commit stores an outcome, if it is of the token that is stored: a late refusal of an older one
// changes nothing. A new token that cannot be stored is kept for the next try, since the old is used up.
func (k *keeper) commit(ctx context.Context, outcome *rotation) error {
	r, from := k.registry, outcome.from
	var stored signIn
	err := r.db.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		stored, err = r.editSignIn(ctx, tx, k.row, func(s *signIn) bool {
			switch {
			case s.GrantID != from.GrantID || s.Grant.Token.Serial != from.Grant.Token.Serial:
				return false
			case outcome.refusal != nil:
				s.Need = needsRenewal
			case s.Need == needsRenewal: // Another process tried the token that this one had used.
				s.Grant, s.Need = &outcome.grant, ""
			default:
				s.Grant = &outcome.grant
			}
			return true
		})
		if err == nil && stored.Need == needsRenewal {
			err = r.forgetClient(ctx, tx, k.row, *from.Grant, outcome.refusal)
		}
		if err != nil {
			return err
		}
		return k.unlock(ctx, tx, outcome.lock)
	})
	if k.unsaved = nil; err != nil {
		k.unsaved = outcome
		return k.storageFailure(errUnsaved, err)
	}
	switch {
	case stored.Grant == nil && outcome.refusal == nil: // It was revoked during the exchange, without this token.
		r.revoke(k.row, from.URL, outcome.grant)
		return errReplaced
	case stored.GrantID != from.GrantID:
		return errReplaced
	case k.hold(stored).Need == needsRenewal:
		return signInFailure(needsRenewal, nil)
	}
	return nil
}

func (k *keeper) storageFailure(failure *upstream.Failure, err error) error {
	k.server.logger.Error("a sign-in's storage failed", "error", err)
	return failure
}
