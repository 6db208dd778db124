package identity

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Kind says what a row of api_keys is. All kinds are revoked, audited and logged alike.
type Kind string

// The kinds.
const (
	KindKey     Kind = "key"
	KindSession Kind = "session"
	KindApp     Kind = "app"
)

// Key describes an API key.
type Key struct {
	ID          string              `json:"id"`
	Kind        Kind                `json:"-"`
	Via         string              `json:"-"`
	Name        string              `json:"name"`
	MemberID    string              `json:"member_id"`
	Member      string              `json:"member,omitempty"`
	MadeWith    string              `json:"made_with,omitempty" doc:"The id of the key that made it."`
	Agent       string              `json:"agent,omitempty"`
	Permissions db.List[Permission] `json:"permissions" doc:"Null is all that the member's role has."`
	ActAsMe     bool                `json:"act_as_me"`
	CreatedAt   db.Time             `json:"created_at"`
	ExpiresAt   db.Time             `json:"expires_at,omitzero"`
	LastUsedAt  db.Time             `json:"last_used_at,omitzero"`
	Secret      string              `json:"key,omitempty" doc:"Shown only when the key is made."`
}

// NewKey asks for a key.
type NewKey struct {
	Name        string       `json:"name"`
	Agent       string       `json:"agent,omitempty" doc:"Let the key use only this agent."`
	Permissions []Permission `json:"permissions,omitempty" doc:"Default: those of the key that makes it, except approvals:decide."`
	ActAsMe     bool         `json:"act_as_me,omitempty" doc:"Let the key's calls use your personal accounts."`
	ExpiresAt   time.Time    `json:"expires_at,omitzero" doc:"Default: when the key that makes it expires."`
}

// CreateKey makes a key for the actor's member, never wider than the actor's own.
// mayRun refuses an agent that the actor cannot use.
func (d *Directory) CreateKey(ctx context.Context, actor *Actor, in NewKey, mayRun func(tx *Tx, slug string) error) (key Key, err error) {
	if err := cmp.Or(actor.Require(CreateKeys), actor.RequireNoApp()); err != nil {
		return Key{}, err
	}
	key = Key{Agent: in.Agent, ActAsMe: in.ActAsMe, ExpiresAt: actor.horizon()}
	if key.Name, err = Name("name", in.Name); err != nil {
		return Key{}, err
	}
	if key.Permissions, err = narrowed(actor, in); err != nil {
		return Key{}, err
	}
	switch {
	case in.ActAsMe && !actor.ActAsMe:
		return Key{}, fault.New(fault.Forbidden, "a key without act_as_me cannot make one with it")
	case in.ExpiresAt.IsZero():
	case !in.ExpiresAt.After(time.Now()):
		return Key{}, fault.Field("expires_at", "expires_at must be in the future")
	case !key.ExpiresAt.IsZero() && in.ExpiresAt.After(key.ExpiresAt.Time):
		return Key{}, fault.New(fault.Forbidden, "a key cannot make one that outlasts it")
	default:
		key.ExpiresAt = db.Time{Time: in.ExpiresAt.UTC().Truncate(time.Microsecond)}
	}

	err = d.Change(ctx, actor, func(tx *Tx) error {
		if in.Agent != "" {
			if err := mayRun(tx, in.Agent); err != nil {
				return err
			}
		}
		tx.AffectsOnly("")
		key = insertKey(tx, key)
		return nil
	})
	return key, err
}

func narrowed(actor *Actor, in NewKey) (db.List[Permission], error) {
	for _, p := range in.Permissions {
		switch {
		case !slices.Contains(Permissions(), p):
			return nil, fault.Field("permissions", "there is no permission %.60q", p)
		case in.Agent != "" && p != RunAgents:
			return nil, fault.Field("permissions", "a key for one agent has no permission but %s", RunAgents)
		case actor.Reach(p) == "":
			return nil, actor.Lacks(p, "")
		}
	}
	switch {
	case in.Agent != "":
		return db.List[Permission]{RunAgents}, nil
	case in.Permissions != nil:
		return append(db.List[Permission]{}, slices.Compact(slices.Sorted(slices.Values(in.Permissions)))...), nil
	}
	// A host that holds the key must not be able to approve its own calls.
	return slices.DeleteFunc(Permissions(), func(p Permission) bool { return p == DecideApprovals || !actor.keyAllows(p) }), nil
}

// covers reports whether a key is no wider than the actor's.
func (a *Actor) covers(key Key) bool {
	lacking := func(p Permission) bool { return !a.keyAllows(p) }
	return (a.ActAsMe || !key.ActAsMe) && (a.KeyPermissions == nil || key.Permissions != nil && !slices.ContainsFunc(key.Permissions, lacking))
}

// insertKey is storeKey with its audit event.
func insertKey(tx *Tx, key Key) Key {
	key = storeKey(tx, key)
	tx.Record("key.create", key.ID, audit.Details{"name": key.Name, "agent": key.Agent, "permissions": key.Permissions, "act_as_me": key.ActAsMe})
	return key
}

// storeKey stores a key of any kind for the transaction's actor, generating its secret unless it has one.
func storeKey(tx *Tx, key Key) Key {
	key.Kind = cmp.Or(key.Kind, KindKey)
	if key.ID, key.MemberID, key.CreatedAt = db.NewID("key"), tx.Actor.MemberID, db.Now(); key.Secret == "" {
		key.Secret = newSecret("jf")
	}
	tx.Do(`
		INSERT INTO api_keys (id, org_id, member_id, made_with, name, digest, agent, permissions, act_as_me, created_at, expires_at, kind, via)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`,
		key.ID, tx.Actor.OrgID, key.MemberID, tx.Actor.KeyID, key.Name, digestOf(key.Secret).String(), key.Agent, key.Permissions,
		key.ActAsMe, key.CreatedAt, key.ExpiresAt, key.Kind, key.Via)
	return key
}

// KeyFilter asks for a page of keys.
type KeyFilter struct {
	Mine bool `query:"mine" doc:"Only your own, even if you manage everyone's."`
	db.Paging
}

// Keys lists the actor's member's keys or, for a manager, everyone's.
func (d *Directory) Keys(ctx context.Context, actor *Actor, p KeyFilter) (db.Page[Key], error) {
	everyones := actor.Require(ManageKeys) == nil
	if err := actor.Require(CreateKeys); err != nil && !everyones {
		return db.Page[Key]{}, err
	}
	_ = d.SaveUse(ctx) // Older times are better than no list.
	keys, err := db.All[Key](ctx, d.db.Read, `
		SELECT k.id, k.name, k.member_id, p.name AS member, k.made_with, k.agent, k.permissions, k.act_as_me, k.created_at, k.expires_at, k.last_used_at
		FROM api_keys k JOIN members m ON m.id = k.member_id JOIN people p ON p.id = m.person_id
		WHERE k.org_id = $1 AND k.kind = 'key' AND k.revoked_at IS NULL AND `+db.Unless(everyones && !p.Mine, `k.member_id`, `$2`)+`
		AND k.id > $3 ORDER BY k.id LIMIT $4`, actor.OrgID, actor.MemberID, p.Cursor, p.Limit+1)
	return db.Cut(keys, p.Paging, func(k Key) string { return k.ID }), err
}

// RevokeKey ends a key, with its streams and running calls.
func (d *Directory) RevokeKey(ctx context.Context, actor *Actor, id string) error {
	return d.revoke(ctx, actor, KindKey, id, actor.Require(CreateKeys) == nil, "key.revoke")
}

// revoke ends a row of api_keys. mayOwn says whether the actor may end those of its member that are no wider than itself.
func (d *Directory) revoke(ctx context.Context, actor *Actor, kind Kind, id string, mayOwn bool, action string) error {
	if err := actor.RequireUnscoped(); err != nil {
		return err
	}
	return d.Change(ctx, actor, func(tx *Tx) error {
		key, err := db.One[Key](ctx, tx, string(kind),
			`SELECT member_id, permissions, act_as_me FROM api_keys WHERE org_id = $1 AND id = $2 AND kind = $3 AND revoked_at IS NULL`, actor.OrgID, id, kind)
		if err != nil {
			return err
		}
		member, err := memberByID(ctx, tx, actor.OrgID, key.MemberID)
		switch {
		case err != nil, id == actor.KeyID, member.ID == actor.MemberID && mayOwn && actor.covers(key):
		case actor.Require(ManageKeys) != nil:
			err = actor.Lacks(ManageKeys, "")
		case member.Role == Owner && actor.Role != Owner:
			err = fault.New(fault.Forbidden, "only an owner can revoke an owner's key")
		}
		if err != nil {
			return err
		}
		tx.RevokeKeys("id", id)
		tx.AffectsOnly(member.PersonID)
		tx.Record(action, id, nil)
		return nil
	})
}
