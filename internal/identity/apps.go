package identity

import (
	"context"
	"crypto/sha512"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// AccessTokenPrefix begins every access token that Jackfield issues.
const AccessTokenPrefix = "jfa_"

// Keyless asks for a row of api_keys that has no secret: tokens lead to it. It
// acts as the person on one resource, and never decides approvals.
type Keyless struct {
	Kind     Kind
	Name     string
	Resource string // its path below the public URL
	ReadOnly bool
}

// KeyRef finds a keyless row.
type KeyRef digest

// RefOf uses another hash than secrets do, so no bearer's text leads to it.
func RefOf(keyID string) KeyRef { return sha512.Sum512_256([]byte(keyID)) }

// InsertKeyless stores such a row for the transaction's member, and returns its id.
func (tx *Tx) InsertKeyless(k Keyless) string {
	permissions := slices.DeleteFunc(Permissions(), func(p Permission) bool { return p == DecideApprovals })
	id := storeKey(tx, Key{Kind: k.Kind, Via: tx.Actor.Via, Name: k.Name, ActAsMe: true, Permissions: permissions}).ID
	tx.Do(`UPDATE api_keys SET digest = $1, resource = $2, read_only = $3 WHERE id = $4`, digest(RefOf(id)).String(), k.Resource, k.ReadOnly, id)
	return id
}

// ActorOf returns the actor of a keyless row, to whoever has checked a token for it. It is cached as a key's is.
func (d *Directory) ActorOf(ctx context.Context, ref KeyRef) (*Actor, error) {
	return d.actorOf(ctx, digest(ref))
}

// AuthenticateFor is Authenticate at a resource, where access tokens for that resource count too.
func (d *Directory) AuthenticateFor(ctx context.Context, authorization, resource string) (actor *Actor, err error) {
	token := bearerOf(authorization)
	if d.Issued != nil && strings.HasPrefix(token, AccessTokenPrefix) {
		actor, err = d.Issued(ctx, token)
	} else if d.Foreign != nil && strings.HasPrefix(token, "eyJ") && strings.Count(token, ".") == 2 {
		actor, err = d.Foreign(ctx, token, resource)
	} else {
		return d.Authenticate(ctx, authorization)
	}
	if err != nil {
		return nil, err
	} else if actor.Resource != resource && actor.Resource != anyEndpoint {
		return nil, fault.New(fault.Unauthenticated, "this access token is for another address")
	}
	return actor.used()
}

// ErrReadOnly refuses a change to an app that may only read.
var ErrReadOnly = fault.New(fault.Forbidden, "this app was given read access only; sign in again and allow write access")

// RequireNoApp refuses an app whatever would outlast its being disconnected.
func (a *Actor) RequireNoApp() error {
	if a.Resource != "" {
		return fault.New(fault.Forbidden, "an app that signed in cannot make keys, invitations or links, which would outlast it; use the console or a key")
	}
	return nil
}

// IsOnlyForUse reports whether the actor's key or token was given for using agents, and not for managing the organization.
func (a *Actor) IsOnlyForUse() bool {
	return a.Agent != "" || a.Kind == KindProvider || strings.HasPrefix(a.Resource, "/agents/")
}

// RequireMayConsent refuses all but the person themselves: an app gets their accounts, for as long as it is used.
func (a *Actor) RequireMayConsent() error { return a.requireSelf() }

// DisconnectApp ends an app's sign-in, with its tokens, streams and running calls.
func (d *Directory) DisconnectApp(ctx context.Context, actor *Actor, id string) error {
	return d.revoke(ctx, actor, KindApp, id, actor.RequirePerson() == nil, "app.disconnect")
}

// EndApp is DisconnectApp for a reason that no member gave. An app that has ended already is no error.
func (d *Directory) EndApp(ctx context.Context, id, reason string) error {
	err := d.Change(ctx, nil, func(tx *Tx) error {
		member, err := db.One[struct{ OrgID, MemberID string }](tx.Ctx, tx, "app",
			`SELECT org_id, member_id FROM api_keys WHERE id = $1 AND kind = $2 AND revoked_at IS NULL`, id, KindApp)
		if err != nil {
			return err
		}
		tx.Actor = &Actor{OrgID: member.OrgID, MemberID: member.MemberID, KeyID: id}
		tx.RevokeKeys("id", id)
		tx.affectsOnly(id)
		tx.Record("app.end", id, audit.Details{"reason": reason})
		return nil
	})
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	return err
}
