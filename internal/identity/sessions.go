package identity

import (
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

const (
	sessionLife = 30 * 24 * time.Hour
	// An ended session is kept a while, so that the calls that it made are in the log by the time it is purged.
	endedSessionKept = 24 * time.Hour
)

// ViaPassword is the Via of a session that began with a password, or with a link that set one.
const ViaPassword = "password"

// Session is a person's stay in one organization's console. Its secret goes in a cookie.
type Session struct {
	Secret    string
	ExpiresAt time.Time
}

var errSignedOut = fault.New(fault.Unauthenticated, "you are not signed in")

// AuthenticateSession returns the actor of a session's secret. It takes no other kind of key.
func (d *Directory) AuthenticateSession(ctx context.Context, secret string) (*Actor, error) {
	if secret == "" {
		return nil, errSignedOut
	}
	actor, err := d.use(ctx, secret, true)
	if fault.KindOf(err) == fault.Unauthenticated {
		return nil, errSignedOut
	}
	return actor, err
}

// StartSession signs the transaction's member in, and records that. via says how they proved who they are.
func (tx *Tx) StartSession(via string) Session {
	return tx.startSession(via, db.Now().Add(sessionLife))
}

// startSession is where every session begins.
func (tx *Tx) startSession(via string, expiresAt time.Time) Session {
	key := storeKey(tx, Key{Kind: KindSession, Via: via, Name: "console", ActAsMe: true, ExpiresAt: db.Time{Time: expiresAt}, Secret: newSecret("jfs")})
	if tx.Any(selectRefusedKeys+` AND k.id = $1`, key.ID) {
		tx.Check(ProviderRequired{tx.Actor.OrgID})
	}
	tx.Record("session.start", key.ID, audit.Details{"via": via})
	return Session{Secret: key.Secret, ExpiresAt: expiresAt}
}

// SignOut ends the actor's session.
func (d *Directory) SignOut(ctx context.Context, actor *Actor) error {
	if err := actor.requireSession(); err != nil {
		return err
	}
	return d.Change(ctx, actor, func(tx *Tx) error {
		tx.endOwnSession()
		return nil
	})
}

func (tx *Tx) endOwnSession() {
	id := tx.Actor.KeyID
	tx.RevokeKeys("id", id)
	tx.affectsOnly(id)
	tx.Record("session.end", id, nil)
}

// SwitchOrganization trades the actor's session for one in another of the person's organizations, which ends when it would have.
func (d *Directory) SwitchOrganization(ctx context.Context, actor *Actor, orgID string) (session Session, err error) {
	if err := actor.requireSession(); err != nil {
		return Session{}, err
	}
	err = d.Change(ctx, actor, func(tx *Tx) error {
		members, err := membershipsOf(tx.Ctx, tx, actor.PersonID)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(members, func(member *Actor) bool { return member.OrgID == orgID })
		if i < 0 {
			return fault.NoSuch("organization")
		}
		tx.endOwnSession()
		tx.Actor = members[i]
		session = tx.startSession(actor.Via, actor.ExpiresAt.Time)
		return nil
	})
	return session, err
}

// membershipsOf returns an actor without a key for each of a person's organizations, the last that they signed in to first.
func membershipsOf(ctx context.Context, q db.Querier, personID string) ([]*Actor, error) {
	return db.All[*Actor](ctx, q, `
		SELECT m.org_id, m.person_id, m.id AS member_id, m.role FROM members m WHERE m.person_id = $1 AND m.removed_at IS NULL
		ORDER BY (SELECT COALESCE(MAX(k.created_at), 0) FROM api_keys k WHERE k.member_id = m.id AND k.kind = $2) DESC, m.id`,
		personID, KindSession)
}

// endOtherSessions signs the actor's person out in all their organizations, except for the actor itself.
func (tx *Tx) endOtherSessions() {
	ids, err := db.All[string](tx.Ctx, tx, `
		UPDATE api_keys SET revoked_at = $1 WHERE kind = $2 AND revoked_at IS NULL AND id <> $3
		AND member_id IN (SELECT id FROM members WHERE person_id = $4 AND removed_at IS NULL) RETURNING id`,
		db.Now(), KindSession, tx.Actor.KeyID, tx.Actor.PersonID)
	tx.Check(err)
	tx.revoked = append(tx.revoked, ids...)
	tx.AffectsOnly(tx.Actor.PersonID)
}

// PurgeSessions forgets the sessions that had ended a day before now, except those that the call log names.
func (d *Directory) PurgeSessions(ctx context.Context, now time.Time) error {
	err := d.db.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		if _, err = tx.ExecContext(ctx,
			`UPDATE api_keys SET revoked_at = expires_at WHERE kind = $1 AND revoked_at IS NULL AND expires_at < $2`,
			KindSession, db.Time{Time: now}); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM api_keys WHERE kind = $1 AND revoked_at < $2 AND id NOT IN (SELECT key_id FROM call_routes)`,
			KindSession, db.Time{Time: now.Add(-endedSessionKept)}); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM sign_in_addresses WHERE used_at < $1`, db.Time{Time: now.Add(-addressKept)})
		return err
	})
	var expired []string // Each replica forgets those that it has seen.
	for id, value := range d.lives.Range {
		if end, ok := value.(*life).ctx.Deadline(); ok && end.Before(now) {
			expired = append(expired, id.(string))
		}
	}
	d.outdate(func(a *Actor) bool { return !a.ExpiresAt.IsZero() && a.ExpiresAt.Before(now) }, expired)
	return err
}
