package connection

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Found is a connection, and what one actor may do with it.
type Found struct {
	Row
	Visible, Usable, Manageable bool

	thing identity.Thing
}

// find returns the connections that match a condition on $3 and onwards: the
// actor's organization's, and their person's. The first scope comes first.
func (r *Registry) find(ctx context.Context, q db.Querier, actor *identity.Actor, condition string, args ...any) ([]Found, error) {
	personID := ""
	if actor.ActAsMe {
		personID = actor.PersonID
	}
	rows, err := db.All[Row](ctx, q, `SELECT * FROM connections WHERE owner_id IN ($1, $2) AND `+condition+` ORDER BY id`,
		append([]any{actor.OrgID, personID}, args...)...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	access, err := identity.AccessAmong(ctx, q, actor, ids)

	found := make([]Found, 0, len(rows))
	for _, row := range rows {
		f := Found{Row: row, thing: access.To(row.thing())}
		if row.Scope == Personal {
			f.Usable = actor.Require(identity.PersonalServers) == nil
			f.Visible, f.Manageable = f.Usable, f.Usable
		} else {
			f.Visible = actor.Sees(f.thing, identity.UseServers, identity.ManageServers)
			f.Usable, f.Manageable = actor.Can(identity.UseServers, f.thing), actor.Can(identity.ManageServers, f.thing)
		}
		if row.Scope == Deployment { // The file says what it is now, and whether it is at all.
			c := r.living(row.ID)
			if c == nil {
				continue
			}
			f.Row = c.Row
		}
		found = append(found, f)
	}
	slices.SortStableFunc(found, func(a, b Found) int { return cmp.Compare(a.Scope.Rank(), b.Scope.Rank()) })
	return found, err
}

func (r *Registry) findAmong(ctx context.Context, q db.Querier, actor *identity.Actor, column string, values []string) ([]Found, error) {
	list, args := db.Among(values, "the organization", "the person")
	return r.find(ctx, q, actor, column+` IN `+list, args[2:]...)
}

type recalled struct{ actor *identity.Actor }

// Recalling returns a context under which ByID gives the actor these connections as they were found, so none may be changed under it.
func Recalling(ctx context.Context, actor *identity.Actor, found []Found) context.Context {
	byID := make(map[string]Found, len(found))
	for _, f := range found {
		byID[f.ID] = f
	}
	return context.WithValue(ctx, recalled{actor}, byID)
}

// ByID returns a connection that the actor's organization or person has, whatever the actor may do with it.
func (r *Registry) ByID(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (Found, error) {
	if byID, _ := ctx.Value(recalled{actor}).(map[string]Found); byID[id].ID != "" {
		return byID[id], nil
	}
	found, err := r.find(ctx, q, actor, `id = $3`, id)
	if err != nil || len(found) == 0 {
		return Found{}, cmp.Or(err, fault.NoSuch("connection"))
	}
	return found[0], nil
}

// ByIDs is ByID for many, in one query. Those that do not exist are left out.
func (r *Registry) ByIDs(ctx context.Context, q db.Querier, actor *identity.Actor, ids []string) (map[string]Found, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := r.findAmong(ctx, q, actor, "id", ids)
	byID := make(map[string]Found, len(found))
	for _, f := range found {
		byID[f.ID] = f
	}
	return byID, err
}

// Seen returns a connection that the actor may know of.
func (r *Registry) Seen(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (Found, error) {
	f, err := r.ByID(ctx, q, actor, id)
	if err == nil && !f.Visible {
		err = unseen(actor, "connection")
	}
	return f, err
}

// unseen does not say that a restricted connection exists.
func unseen(actor *identity.Actor, what string) error {
	if actor.Reach(identity.UseServers) == "" && actor.Reach(identity.ManageServers) == "" {
		return actor.Lacks(identity.UseServers, "")
	}
	return fault.NoSuch(what)
}

// Managed returns a connection whose settings the actor may change.
func (r *Registry) Managed(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (Found, error) {
	f, err := r.Seen(ctx, q, actor, id)
	if err == nil && !f.Manageable {
		err = actor.Lacks(identity.ManageServers, f.Name)
	}
	return f, err
}

// Usable returns a connection that the actor may use.
func (r *Registry) Usable(ctx context.Context, actor *identity.Actor, id string) (Found, error) {
	f, err := r.Seen(ctx, r.db.Read, actor, id)
	if err == nil && !f.Usable {
		err = actor.Lacks(identity.UseServers, f.Name)
	}
	return f, cmp.Or(actor.RequireUnscoped(), err)
}

// Visible returns every connection that the actor can see: the organization's, then their own.
func (r *Registry) Visible(ctx context.Context, actor *identity.Actor) ([]Found, error) {
	return visibleOf(r.find(ctx, r.db.Read, actor, `TRUE`))
}

// VisibleAround is Visible, narrowed to the connections with these ids and the accounts with any service of the catalogue.
func (r *Registry) VisibleAround(ctx context.Context, actor *identity.Actor, ids []string) ([]Found, error) {
	list, args := db.Among(ids, "the organization", "the person")
	return visibleOf(r.find(ctx, r.db.Read, actor, `(catalog_key <> '' OR id IN `+list+`)`, args[2:]...))
}

func visibleOf(found []Found, err error) ([]Found, error) {
	return slices.DeleteFunc(found, func(f Found) bool { return !f.Visible }), err
}

// Named returns the first connection of that name that the actor may use.
func (r *Registry) Named(ctx context.Context, q db.Querier, actor *identity.Actor, name string) (Found, error) {
	if err := actor.RequireUnscoped(); err != nil {
		return Found{}, err
	}
	found, err := r.find(ctx, q, actor, `name = $3`, name)
	switch i := slices.IndexFunc(found, func(f Found) bool { return f.Usable }); {
	case err != nil:
		return Found{}, err
	case i >= 0:
		return found[i], nil
	case slices.ContainsFunc(found, func(f Found) bool { return f.Visible }):
		return Found{}, actor.Lacks(identity.UseServers, name)
	}
	return Found{}, unseen(actor, "server")
}

// AllNamed is Named for many, in one query. The names that lead nowhere are left out.
func (r *Registry) AllNamed(ctx context.Context, actor *identity.Actor, names []string) (map[string]Found, error) {
	if len(names) == 0 || actor.Agent != "" {
		return nil, nil
	}
	found, err := r.findAmong(ctx, r.db.Read, actor, "name", names)
	byName := make(map[string]Found, len(found))
	for _, f := range slices.Backward(found) {
		if f.Usable {
			byName[f.Name] = f
		}
	}
	return byName, err
}

// Own returns the actor's own connections.
func (r *Registry) Own(ctx context.Context, actor *identity.Actor) ([]Found, error) {
	return visibleOf(r.find(ctx, r.db.Read, actor, `scope = $3`, Personal))
}

// Accounts returns the actor's own connections to a service, oldest first, and none if no person is behind the actor.
func (r *Registry) Accounts(ctx context.Context, actor *identity.Actor, catalogKey string) ([]Found, error) {
	return r.find(ctx, r.db.Read, actor, `scope = $3 AND catalog_key = $4`, Personal, catalogKey)
}

// Deleted returns the ids of the organization's connections that have been deleted.
func Deleted(ctx context.Context, q db.Querier, orgID string) ([]string, error) {
	return db.All[string](ctx, q, `SELECT id FROM deleted_connections WHERE org_id = $1`, orgID)
}

// Open returns a connection for use in an organization, with no check of who
// asks. A fault completes "the server is unavailable: …".
func (r *Registry) Open(ctx context.Context, org identity.Organization, row Row) (*Connection, error) {
	if row.Scope != Deployment {
		if err := checkHosts(org, row.ShownURL); err != nil {
			return nil, err
		}
	}
	if err := r.checkApproved(ctx, org.ID, row.Scope, row.ShownURL); err != nil {
		return nil, err
	}
	c, err := r.enliven(ctx, row)
	if err == nil && c.secretsOrgID != "" && c.secretsOrgID != org.ID {
		return nil, fault.New(fault.Conflict, "it uses another organization's secret")
	}
	return c, err
}
