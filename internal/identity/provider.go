package identity

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// This file holds what an organization's identity provider may do to its members.
// A person for whom a provider can sign in is in that organization alone: Part and unlink keep it so.

const (
	// ViaProvider is the Via of a session that began at the provider.
	ViaProvider = "sso"
	// KindProvider is the row that a member's access tokens from the provider lead to.
	KindProvider Kind = "provider"

	// A leaver whom nobody removes here is out once the provider is asked again.
	providerSessionLife = 24 * time.Hour
)

// isRefusedByProvider is true of a key k, of a member m, that is a password session where
// the provider is required, or an owner's from a provider that may not sign in owners.
const isRefusedByProvider = `k.kind IN ('` + string(KindSession) + `', '` + string(KindProvider) + `') AND EXISTS (
	SELECT 1 FROM providers v WHERE v.org_id = k.org_id AND CASE WHEN k.via = '` + ViaProvider + `'
	THEN m.role = '` + Owner + `' AND NOT v.signs_in_owners ELSE m.role <> '` + Owner + `' AND v.is_required END)`

const selectRefusedKeys = `SELECT k.id FROM api_keys k JOIN members m ON m.id = k.member_id WHERE k.revoked_at IS NULL AND ` + isRefusedByProvider

// ProviderRequired refuses a way in other than the organization's provider.
type ProviderRequired struct{ OrgID string }

func (e ProviderRequired) Error() string { return e.Unwrap().Error() }

func (ProviderRequired) Unwrap() error {
	return fault.New(fault.Forbidden, "this organization requires single sign-on; sign in to the console through its provider")
}

// Delegate returns an actor with the rights of an owner or an admin, for a change that a provider asks for.
// by says so in the audit log, where memberID, if any, answers for it.
func Delegate(orgID, memberID, role, by string) *Actor {
	return &Actor{OrgID: orgID, MemberID: memberID, Role: role, reaches: builtinRoles[role], by: by}
}

// RequireWholeAdmin refuses all but an owner or an admin in person, before something that can yield an admin's session.
func (a *Actor) RequireWholeAdmin() error {
	if err := cmp.Or(a.Require(OrgSettings), a.RequireNoApp()); err != nil {
		return err
	}
	if !a.IsAdmin() {
		return fault.New(fault.Forbidden, "this is for owners and admins")
	}
	return a.requireSelf()
}

// IsElsewhere reports whether a person is in any organization but this one.
func IsElsewhere(ctx context.Context, q db.Querier, personID, orgID string) (bool, error) {
	return db.Any(ctx, q, `SELECT 1 FROM members WHERE person_id = $1 AND org_id <> $2 AND removed_at IS NULL`, personID, orgID)
}

// RequireAssignable refuses a role that does not exist, or that the transaction's actor may not give.
func (tx *Tx) RequireAssignable(role string) error { return requireAssignable(tx, role) }

// AssignableRoles lists the roles that the transaction's actor may give, those that allow most first.
func (tx *Tx) AssignableRoles() (names []string) {
	roles, err := rolesOf(tx.Ctx, tx, tx.Actor.OrgID)
	tx.Check(err)
	breadth := func(role Role) (sum int) {
		for reach := range maps.Values(role.Permissions) {
			sum += reach.rank()
		}
		return sum
	}
	slices.SortStableFunc(roles, func(a, b Role) int { return breadth(b) - breadth(a) })
	for _, role := range roles {
		if tx.Actor.requireAtLeast(role) == nil {
			names = append(names, role.Name)
		}
	}
	return names
}

// AddMember adds a new person as a member. The address is only this organization's, so it takes nobody's elsewhere.
func (tx *Tx) AddMember(name, email, role string) Member {
	m := Member{ID: db.NewID("mem"), PersonID: db.NewID("per"), Name: name, Email: email, Role: role, CreatedAt: db.Now()}
	tx.Check(requireAssignable(tx, role))
	tx.Do(`INSERT INTO people (id, name) VALUES ($1, $2)`, m.PersonID, name)
	tx.Do(`INSERT INTO members (id, org_id, person_id, role, email, created_at) VALUES ($1, $2, $3, $4, NULLIF($5, ''), $6)`,
		m.ID, tx.Actor.OrgID, m.PersonID, role, email, m.CreatedAt)
	tx.Do(`DELETE FROM invitations WHERE org_id = $1 AND email = $2`, tx.Actor.OrgID, email)
	tx.Record("member.join", m.ID, audit.Details{"role": role, "email": email})
	return m
}

// become makes a member the transaction's actor, as the provider vouches for them.
func (tx *Tx) become(memberID string) {
	m, err := memberByID(tx.Ctx, tx, tx.Actor.OrgID, memberID)
	tx.Check(err)
	tx.Actor = &Actor{OrgID: tx.Actor.OrgID, PersonID: m.PersonID, MemberID: m.ID, Role: m.Role, Via: ViaProvider}
}

// StartProviderSession signs in a member for whom the provider has vouched.
func (tx *Tx) StartProviderSession(memberID string) Session {
	tx.become(memberID)
	return tx.startSession(ViaProvider, db.Now().Add(providerSessionLife))
}

// InsertProviderKey stores the row that a member's access tokens from the provider lead to, and returns its id.
func (tx *Tx) InsertProviderKey(memberID, name string) string {
	tx.become(memberID)
	id := tx.InsertKeyless(Keyless{Kind: KindProvider, Name: name, Resource: anyEndpoint})
	tx.Record("sso.token", id, nil)
	return id
}

// anyEndpoint is the Resource of a row whose tokens each say where they fit.
const anyEndpoint = "*"

// revokeSelected ends the keys whose ids a query selects.
func (tx *Tx) revokeSelected(query string, args ...any) {
	ids, err := db.All[string](tx.Ctx, tx, query, args...)
	tx.Check(err)
	for _, id := range ids {
		tx.Do(`UPDATE api_keys SET revoked_at = $1 WHERE id = $2`, db.Now(), id)
	}
	tx.revoked = append(tx.revoked, ids...)
}

// EndProviderSessions ends the organization's sessions that began at the provider.
func (tx *Tx) EndProviderSessions() {
	tx.revokeSelected(`SELECT id FROM api_keys WHERE org_id = $1 AND kind = $2 AND via = $3 AND revoked_at IS NULL`, tx.Actor.OrgID, KindSession, ViaProvider)
}

// EndRefusedSessions ends the organization's sessions that its provider's settings no longer allow.
func (tx *Tx) EndRefusedSessions() {
	tx.revokeSelected(selectRefusedKeys+` AND k.org_id = $1`, tx.Actor.OrgID)
}

// Part gives a membership a person of its own, and returns their id. The former
// person keeps their address, password, accounts and other organizations.
func (d *Directory) Part(tx *Tx, memberID string) (personID string, err error) {
	m, err := memberByID(tx.Ctx, tx, tx.Actor.OrgID, memberID)
	if err != nil {
		return "", err
	}
	personID = db.NewID("per")
	tx.Do(`INSERT INTO people (id, name, language) SELECT $1, name, language FROM people WHERE id = $2`, personID, m.PersonID)
	tx.Do(`UPDATE members SET person_id = $1, email = NULLIF($2, '') WHERE org_id = $3 AND id = $4`, personID, m.Email, tx.Actor.OrgID, m.ID)
	tx.Do(`DELETE FROM password_links WHERE member_id = $1`, m.ID)
	tx.revokeSelected(`SELECT id FROM api_keys WHERE member_id = $1 AND kind = $2 AND revoked_at IS NULL`, m.ID, KindSession)
	tx.Record("member.part", m.ID, nil)
	return personID, d.Leaving(tx, m.PersonID, false)
}

// DropWhatIsPersonal does to a member what an admin's reset link does, for a provider that has only their address to go by.
func (d *Directory) DropWhatIsPersonal(tx *Tx, memberID string) error {
	defer func(actor *Actor) { tx.Actor = actor }(tx.Actor)
	tx.become(memberID)
	return d.dropWhatIsPersonal(tx)
}

// unlinkAfterReset keeps an admin who has used a reset link from sharing the membership with its
// member: the provider signs them in again only once they have shown that the password is theirs.
func (tx *Tx) unlinkAfterReset() {
	tx.Do(`UPDATE members SET was_reset = TRUE WHERE org_id = $1 AND id = $2`, tx.Actor.OrgID, tx.Actor.MemberID)
	if tx.Any(`SELECT 1 FROM provider_links WHERE org_id = $1 AND member_id = $2`, tx.Actor.OrgID, tx.Actor.MemberID) {
		tx.Do(`DELETE FROM provider_links WHERE org_id = $1 AND member_id = $2`, tx.Actor.OrgID, tx.Actor.MemberID)
		tx.Record("sso.unlink", tx.Actor.MemberID, nil)
	}
}

// unlink takes a person who is joining another organization out of their provider's
// reach. Whatever acts as them and dates from the link may be the provider's, and ends.
func (tx *Tx) unlink(personID string) {
	linked, err := db.All[struct{ ID, OrgID string }](tx.Ctx, tx,
		`SELECT id, org_id FROM members WHERE person_id = $1 AND removed_at IS NULL AND linked_at IS NOT NULL`, personID)
	tx.Check(err)
	for _, m := range linked {
		if tx.Actor.Via == ViaProvider {
			tx.Check(fault.New(fault.Forbidden, "single sign-on holds for one organization; to be in another too, sign in with your password"))
		}
		tx.revokeSelected(`
			SELECT k.id FROM api_keys k JOIN members m ON m.id = k.member_id
			WHERE m.id = $1 AND k.act_as_me AND k.created_at >= m.linked_at AND k.id <> $2 AND k.revoked_at IS NULL`, m.ID, tx.Actor.KeyID)
		tx.Do(`DELETE FROM provider_links WHERE org_id = $1 AND member_id = $2`, m.OrgID, m.ID)
		tx.Do(`UPDATE members SET linked_at = NULL WHERE org_id = $1 AND id = $2`, m.OrgID, m.ID)
		tx.Actor = &Actor{OrgID: m.OrgID, MemberID: m.ID, KeyID: tx.Actor.KeyID}
		tx.Record("sso.unlink", m.ID, nil)
	}
}
