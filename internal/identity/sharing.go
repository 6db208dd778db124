package identity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Level is what a grant gives. Each includes those before it.
type Level string

// The levels.
const (
	Read Level = "read"
	Use  Level = "use"
	Edit Level = "edit"
)

func (l Level) rank() int { return slices.Index([]Level{Read, Use, Edit}, l) + 1 }

// levelFor is the grant that stands in for a permission on one thing.
var levelFor = map[Permission]Level{
	ViewAgents: Read, RunAgents: Use, UseServers: Use, EditAgents: Edit, PublishAgents: Edit, ManageServers: Edit,
	ViewCollections: Read, EditCollections: Edit, ViewSkills: Read, EditSkills: Edit, ViewProjects: Read, EditProjects: Edit,
}

// The visibilities. Everyone is also the subject of the grant that stores it.
const (
	Everyone   = "everyone"
	Restricted = "restricted"
)

const maxGrants = 1000

// Sharing says who a thing is shared with.
type Sharing struct {
	Visibility string  `json:"visibility" enum:"everyone,restricted" doc:"With everyone, all whose role reaches shared things have it."`
	Grants     []Grant `json:"grants,omitempty" doc:"Members and groups who have it, whatever their role."`
}

// Grant gives one member or group access.
type Grant struct {
	SubjectID string `json:"subject_id" doc:"A member's or a group's id."`
	Level     Level  `json:"level" enum:"read,use,edit"`
}

// Thing is something shareable, and how it is shared with one actor.
type Thing struct {
	ID        string
	CreatedBy string
	// Reserved says that a role's reach does not cover it, except an admin's, until it is shared.
	Reserved bool

	everyone bool
	granted  Level
}

// Visibility returns Everyone or Restricted.
func (t Thing) Visibility() string {
	if t.everyone {
		return Everyone
	}
	return Restricted
}

// Access holds an actor's grants.
type Access struct{ things map[string]Thing }

// AccessOf reads what is shared with the actor: of one thing or, given no id, of all.
func AccessOf(ctx context.Context, q db.Querier, actor *Actor, thingID string) (Access, error) {
	if thingID == "" {
		return AccessAmong(ctx, q, actor, nil)
	}
	return AccessAmong(ctx, q, actor, []string{thingID})
}

// AccessAmong reads what is shared with the actor of at least these things or, given none, of all.
func AccessAmong(ctx context.Context, q db.Querier, actor *Actor, thingIDs []string) (Access, error) {
	const worthNaming = 100
	type row struct {
		ThingID string
		Grant
	}
	query, args := `
		SELECT thing_id, subject_id, level FROM grants WHERE org_id = $1
		AND subject_id IN (SELECT group_id FROM group_members WHERE member_id = $2 UNION ALL SELECT $2 UNION ALL SELECT $3)`,
		[]any{actor.OrgID, actor.MemberID, Everyone}
	if len(thingIDs) > 0 && len(thingIDs) <= worthNaming {
		var list string
		list, args = db.Among(thingIDs, args...)
		query += ` AND thing_id IN ` + list
	}
	rows, err := db.All[row](ctx, q, query, args...)
	access := Access{map[string]Thing{}}
	for _, r := range rows {
		thing := access.things[r.ThingID]
		if r.SubjectID == Everyone {
			thing.everyone = true
		} else if r.Level.rank() > thing.granted.rank() {
			thing.granted = r.Level
		}
		access.things[r.ThingID] = thing
	}
	return access, err
}

// To returns a thing with what the actor was granted on it.
func (a Access) To(thing Thing) Thing {
	shared := a.things[thing.ID]
	thing.everyone, thing.granted = shared.everyone, shared.granted
	return thing
}

// Can reports whether the actor has the permission on the thing: by role or by grant, and within the key.
func (a *Actor) Can(p Permission, thing Thing) bool { return a.can(p, levelFor[p], thing) }

// CanUse is Can for what has no permission to use it: a role that views it will do, but a grant must be to use it.
func (a *Actor) CanUse(view Permission, thing Thing) bool { return a.can(view, Use, thing) }

// RequireOn refuses an actor who lacks the permission on a thing, of those that apply to it. One who may not know of it gets missing.
func (a *Actor) RequireOn(p Permission, thing Thing, name string, missing error, permissions ...Permission) error {
	switch {
	case a.Can(p, thing):
		return nil
	case a.Sees(thing, permissions...):
		return a.Lacks(p, name)
	}
	return cmp.Or(a.Require(p), missing)
}

func (a *Actor) can(p Permission, needed Level, thing Thing) bool {
	reach := a.Reach(p)
	switch {
	case !a.keyAllows(p):
		return false
	case thing.granted.rank() >= needed.rank():
		return true
	case reach == All && (!thing.Reserved || a.IsAdmin()):
		return true
	case reach != "" && thing.CreatedBy == a.MemberID:
		return true
	}
	return thing.everyone && needed != Edit && reach.rank() >= Shared.rank()
}

// Sees reports whether the actor may know of a thing that is used or changed with one of these permissions.
func (a *Actor) Sees(thing Thing, permissions ...Permission) bool {
	return slices.ContainsFunc(permissions, func(p Permission) bool { return a.Can(p, thing) || thing.granted != "" && a.keyAllows(p) })
}

// SharingOf returns how a thing is shared.
func SharingOf(ctx context.Context, q db.Querier, orgID, thingID string) (Sharing, error) {
	grants, err := db.All[Grant](ctx, q, `SELECT subject_id, level FROM grants WHERE org_id = $1 AND thing_id = $2 ORDER BY subject_id`, orgID, thingID)
	sharing := Sharing{Visibility: Restricted}
	for _, grant := range grants {
		if grant.SubjectID == Everyone {
			sharing.Visibility = Everyone
		} else {
			sharing.Grants = append(sharing.Grants, grant)
		}
	}
	return sharing, err
}

// Share replaces how a thing is shared. A grant may give only what the actor
// has, of the permissions that apply to the thing.
func (tx *Tx) Share(thing Thing, sharing Sharing, permissions ...Permission) error {
	actor := tx.Actor
	if len(sharing.Grants) > maxGrants {
		return fault.Field("grants", "a thing has at most %d grants; use a group", maxGrants)
	}
	before, err := SharingOf(tx.Ctx, tx, actor.OrgID, thing.ID)
	if err != nil {
		return err
	}
	grants := slices.Clone(sharing.Grants)
	for i, grant := range grants {
		field := fmt.Sprintf("grants[%d].subject_id", i)
		if slices.ContainsFunc(grants[:i], func(earlier Grant) bool { return earlier.SubjectID == grant.SubjectID }) {
			return fault.Field(field, "this member or group is granted twice")
		}
		if !tx.Any(selectMembers+` AND m.id = $2`, actor.OrgID, grant.SubjectID) &&
			!tx.Any(selectGroups+` AND g.id = $2`, actor.OrgID, grant.SubjectID) {
			return &fault.Error{Kind: fault.NotFound, Field: field, Message: "there is no such member or group"}
		}
	}
	if sharing.Visibility == Everyone {
		grants = append(grants, Grant{Everyone, Use})
	}

	tx.Unshare(thing.ID)
	for _, grant := range grants {
		isNew := !slices.Contains(before.Grants, grant) && (grant.SubjectID != Everyone || before.Visibility != Everyone)
		for _, p := range permissions {
			if isNew && grant.Level.rank() >= levelFor[p].rank() && !actor.Can(p, thing) {
				return actor.Lacks(p, "it, to grant "+string(grant.Level))
			}
		}
		tx.grant(thing.ID, grant)
	}
	tx.Record("sharing.set", thing.ID, audit.Details{"visibility": sharing.Visibility, "grants": sharing.Grants})
	return nil
}

// ShareWithEveryone gives a new thing that visibility.
func (tx *Tx) ShareWithEveryone(thingID string) { tx.grant(thingID, Grant{Everyone, Use}) }

func (tx *Tx) grant(thingID string, grant Grant) {
	tx.Do(`INSERT INTO grants (org_id, thing_id, subject_id, level) VALUES ($1, $2, $3, $4)`, tx.Actor.OrgID, thingID, grant.SubjectID, grant.Level)
}

// Unshare removes all of a thing's grants.
func (tx *Tx) Unshare(thingID string) {
	tx.Do(`DELETE FROM grants WHERE org_id = $1 AND thing_id = $2`, tx.Actor.OrgID, thingID)
}
