package identity

import (
	"context"
	"encoding/hex"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// KindStandIn is the row with which Jackfield works for a member who holds no key for that work. Nobody knows its secret.
const KindStandIn Kind = "stand-in"

// StandIn returns an actor with a member's role that lasts as long as the membership: for a chat, which
// outlives the session that began it, or else, with no person behind it, for work that nobody attends.
func (d *Directory) StandIn(ctx context.Context, orgID, memberID string, asPerson bool) (*Actor, error) {
	return d.standIn(ctx, orgID, memberID, Key{Name: map[bool]string{true: "chat", false: "unattended"}[asPerson], ActAsMe: asPerson})
}

// StandInForStranger returns the actor of someone who is no member, and for whom one pays. It can only run the agents that the member may.
func (d *Directory) StandInForStranger(ctx context.Context, orgID, memberID string) (*Actor, error) {
	return d.standIn(ctx, orgID, memberID, Key{Name: "unlinked sender", Permissions: db.List[Permission]{RunAgents}})
}

// IsStranger reports whether the actor came from StandInForStranger, so that nothing said of its member holds for it.
func (a *Actor) IsStranger() bool { return a.Kind == KindStandIn && a.KeyPermissions != nil }

func (d *Directory) standIn(ctx context.Context, orgID, memberID string, key Key) (*Actor, error) {
	key.Kind = KindStandIn
	find := func(q db.Querier) (string, error) {
		return db.One[string](ctx, q, "member", `
			SELECT id FROM api_keys WHERE org_id = $1 AND member_id = $2 AND kind = $3 AND name = $4 AND revoked_at IS NULL ORDER BY id LIMIT 1`,
			orgID, memberID, key.Kind, key.Name)
	}
	id, err := find(d.db.Read)
	if fault.KindOf(err) == fault.NotFound {
		err = d.db.Transact(ctx, func(sql *sqlx.Tx) (err error) {
			tx := &Tx{Tx: sql, Ctx: ctx, Actor: &Actor{OrgID: orgID, MemberID: memberID}}
			if id, err = find(tx); fault.KindOf(err) != fault.NotFound || !tx.Any(selectMembers+` AND m.id = $2`, orgID, memberID) {
				return err
			}
			id = storeKey(tx, key).ID
			return tx.err
		})
	}
	if err != nil {
		return nil, err
	}
	return d.Acting(ctx, orgID, id)
}

// Acting returns the actor of a key whose work goes on after its request, unless the key has ended.
func (d *Directory) Acting(ctx context.Context, orgID, keyID string) (*Actor, error) {
	stored, err := db.One[string](ctx, d.db.Read, "key", `SELECT digest FROM api_keys WHERE org_id = $1 AND id = $2`, orgID, keyID)
	if fault.KindOf(err) == fault.NotFound {
		return nil, errBadKey
	} else if err != nil {
		return nil, err
	}
	var sum digest
	if _, err := hex.Decode(sum[:], []byte(stored)); err != nil {
		return nil, err
	}
	actor, err := d.actorOf(ctx, sum)
	if err != nil {
		return nil, err
	}
	return actor.used()
}
