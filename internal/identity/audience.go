package identity

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// This file asks the other way round: not what an actor may do, but who may do a thing.

// Admins returns the ids of an organization's owners and admins.
func Admins(ctx context.Context, q db.Querier, orgID string) ([]string, error) {
	return db.All[string](ctx, q, `SELECT id FROM members WHERE org_id = $1 AND removed_at IS NULL AND role IN ($2, $3)`, orgID, Owner, Admin)
}

// Candidates returns, as they would be in the console, the members whose role gives a permission over everything, and
// the members of these subjects, which are members' or groups' ids. The actors have no key: they are only for asking.
func Candidates(ctx context.Context, q db.Querier, orgID string, p Permission, subjects ...string) ([]*Actor, error) {
	custom, err := db.All[Role](ctx, q, `SELECT name, permissions FROM roles WHERE org_id = $1`, orgID)
	if err != nil {
		return nil, err
	}
	roles := map[string]Reaches{}
	for _, role := range custom {
		roles[role.Name] = role.Permissions
	}
	var reaching []string
	for _, name := range builtinNames {
		roles[name] = builtinRoles[name]
	}
	for name, reaches := range roles {
		if reaches[p] == All {
			reaching = append(reaching, name)
		}
	}

	named, args := db.Among(subjects, orgID)
	ofRole, args := db.Among(reaching, args...)
	// CROSS JOIN has SQLite begin with the few, and not with all the organization's members.
	query := `SELECT m.org_id, m.person_id, m.id AS member_id, m.role, TRUE AS act_as_me FROM (
			SELECT id FROM members WHERE org_id = $1 AND role IN ` + ofRole + ` UNION SELECT id FROM members WHERE id IN ` + named + `
			UNION SELECT member_id FROM group_members WHERE group_id IN ` + named + `) few
		CROSS JOIN members m WHERE m.id = few.id AND m.org_id = $1 AND m.removed_at IS NULL ORDER BY m.id`
	actors, err := db.All[*Actor](ctx, q, query, args...)
	for _, actor := range actors {
		actor.reaches = roles[actor.Role]
	}
	return actors, err
}

// Editors returns the ids of the members who have, on a thing, a permission that changes it.
func Editors(ctx context.Context, q db.Querier, orgID string, p Permission, thing Thing) (ids []string, err error) {
	granted, err := db.All[string](ctx, q, `SELECT subject_id FROM grants WHERE org_id = $1 AND thing_id = $2 AND level = $3`, orgID, thing.ID, Edit)
	if err != nil {
		return nil, err
	}
	candidates, err := Candidates(ctx, q, orgID, p, append(granted, thing.CreatedBy)...)
	for _, actor := range candidates {
		access, err := AccessOf(ctx, q, actor, thing.ID)
		if err != nil {
			return nil, err
		} else if actor.Can(p, access.To(thing)) {
			ids = append(ids, actor.MemberID)
		}
	}
	slices.Sort(ids)
	return ids, err
}

// RequireLasting refuses an app, and a key that is narrowed or expires, before something that goes on without it.
func (a *Actor) RequireLasting() error { return cmp.Or(a.RequireUnscoped(), a.requireSelf()) }
