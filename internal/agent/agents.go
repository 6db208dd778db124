package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Agents holds the operations on agents.
type Agents struct {
	// Checks can keep a spec from being published. Each returns all that it finds.
	Checks []func(*identity.Tx, Spec) error
	// Removing run before an agent is deleted, to drop what no foreign key reaches.
	Removing []func(tx *identity.Tx, agentID string)

	db          *db.DB
	directory   *identity.Directory
	connections *connection.Registry
	publicURL   string
}

// New returns the agents in d.
func New(d *db.DB, directory *identity.Directory, connections *connection.Registry, publicURL string) *Agents {
	return &Agents{db: d, directory: directory, connections: connections, publicURL: publicURL}
}

// Agent is an agent's draft, and how it stands.
type Agent struct {
	ID string `json:"id"`
	Spec
	DraftID        string  `json:"draft_id" doc:"Changes with the draft."`
	Version        int     `json:"version" doc:"The published one, or 0."`
	HasUnpublished bool    `json:"has_unpublished_changes"`
	IsBuiltin      bool    `json:"is_builtin" doc:"The default agent, which binds every server in the operator's file."`
	Endpoint       string  `json:"mcp_url"`
	MayEdit        bool    `json:"may_edit"`
	MayPublish     bool    `json:"may_publish"`
	MayRun         bool    `json:"may_run"`
	CreatedBy      string  `json:"created_by"`
	CreatedAt      db.Time `json:"created_at"`
}

// row is an agent as it is stored, with what one actor was granted on it.
type row struct {
	ID, OrgID, Slug  string
	IsBuiltin        bool
	CreatedBy        string
	CreatedAt        db.Time
	Draft, Published Spec
	Version          int
	IsAsPublished    bool // when it was read

	thing identity.Thing
}

func (r row) sharedBy(access identity.Access) identity.Thing {
	return access.To(identity.Thing{ID: r.ID, CreatedBy: r.CreatedBy, Reserved: r.IsBuiltin})
}

// readAtOnce bounds the ids in one query.
const readAtOnce = 100

var permissions = []identity.Permission{identity.ViewAgents, identity.RunAgents, identity.EditAgents, identity.PublishAgents}

// rows returns the organization's agents that meet a condition on $2 and onwards.
func (a *Agents) rows(ctx context.Context, q db.Querier, actor *identity.Actor, condition string, args ...any) ([]row, error) {
	// Most drafts are as they were published, and are then decoded once.
	rows, err := db.All[row](ctx, q, `
		SELECT a.*, NULLIF(v.spec, a.draft) AS published, COALESCE(v.spec = a.draft, FALSE) AS is_as_published
		FROM agents a LEFT JOIN agent_versions v ON v.agent_id = a.id AND v.version = a.version
		WHERE a.org_id = $1 AND `+condition, append([]any{actor.OrgID}, args...)...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.ID
	}
	access, err1 := identity.AccessAmong(ctx, q, actor, ids)
	deleted, err2 := deletedIn(ctx, q, actor.OrgID)
	for i := range rows {
		r := &rows[i]
		r.thing = r.sharedBy(access)
		if r.IsBuiltin {
			for _, c := range a.connections.Deployed() {
				r.Draft.MCPServers = append(r.Draft.MCPServers, Binding{Account: OrganizationAccount, ConnectionID: c.ID})
			}
		}
		if r.IsBuiltin || r.IsAsPublished {
			r.Published = r.Draft
			r.Published.Capabilities = slices.Clone(r.Draft.Capabilities) // An edit changes the draft's in place.
		}
		r.Draft, r.Published = r.Draft.without(deleted), r.Published.without(deleted)
	}
	return rows, cmp.Or(err1, err2)
}

// find returns an agent on which the actor has the permission. One that they may not know of does not exist.
func (a *Agents) find(ctx context.Context, q db.Querier, actor *identity.Actor, slug string, p identity.Permission) (row, error) {
	if actor.Agent != slug || p != identity.RunAgents {
		if err := actor.RequireUnscoped(); err != nil {
			return row{}, err
		}
	}
	if identity.CheckSlug("slug", slug) != nil {
		return row{}, fault.NoSuch("agent")
	}
	rows, err := a.rows(ctx, q, actor, `a.slug = $2`, slug)
	switch {
	case err != nil || len(rows) == 0:
		return row{}, cmp.Or(err, fault.NoSuch("agent"))
	case actor.Agent != "" && !actor.Can(p, rows[0].thing): // A key for an agent knows of it.
		return row{}, actor.Lacks(p, slug)
	}
	if err := actor.RequireOn(p, rows[0].thing, slug, fault.NoSuch("agent"), permissions...); err != nil {
		return row{}, err
	}
	return rows[0], nil
}

func (a *Agents) view(actor *identity.Actor, r row) Agent {
	return Agent{
		ID: r.ID, Spec: r.Draft, Version: r.Version, HasUnpublished: !same(r.Draft, r.Published), IsBuiltin: r.IsBuiltin,
		Endpoint: a.publicURL + "/agents/" + r.Slug + "/mcp", CreatedBy: r.CreatedBy, CreatedAt: r.CreatedAt, DraftID: r.Draft.id(),
		MayEdit: actor.Can(identity.EditAgents, r.thing), MayPublish: actor.Can(identity.PublishAgents, r.thing), MayRun: actor.Can(identity.RunAgents, r.thing),
	}
}

// Digest changes whenever the spec does.
func (s Spec) Digest() string { return s.id() }

func (s Spec) id() string {
	encoded, _ := s.Value()
	sum := sha256.Sum256(fmt.Append(nil, encoded))
	return hex.EncodeToString(sum[:12])
}

func same(a, b Spec) bool { return reflect.DeepEqual(a, b) || a.id() == b.id() }

// Get returns an agent.
func (a *Agents) Get(ctx context.Context, actor *identity.Actor, slug string) (Agent, error) {
	r, err := a.find(ctx, a.db.Read, actor, slug, identity.ViewAgents)
	return a.view(actor, r), err
}

func (a *Agents) visible(ctx context.Context, actor *identity.Actor, condition string, args ...any) ([]row, error) {
	rows, err := a.rows(ctx, a.db.Read, actor, condition, args...)
	return slices.DeleteFunc(rows, func(r row) bool { return !actor.Can(identity.ViewAgents, r.thing) }), err
}

// List returns a page of the agents that the actor can see.
func (a *Agents) List(ctx context.Context, actor *identity.Actor, p db.Paging) (db.Page[Agent], error) {
	// Specs are read only for the page.
	all, err1 := db.All[row](ctx, a.db.Read, `SELECT id, slug, is_builtin, created_by FROM agents WHERE org_id = $1`, actor.OrgID)
	access, err2 := identity.AccessOf(ctx, a.db.Read, actor, "")
	all = slices.DeleteFunc(all, func(r row) bool { return !actor.Can(identity.ViewAgents, r.sharedBy(access)) })
	if err := cmp.Or(err1, err2); err != nil || len(all) == 0 {
		return db.Whole[Agent](nil), cmp.Or(err, actor.Require(identity.ViewAgents))
	}
	wanted := db.Slice(all, p, func(r row) string { return r.Slug })
	page := db.Page[Agent]{Items: []Agent{}, NextCursor: wanted.NextCursor}
	for some := range slices.Chunk(wanted.Items, readAtOnce) {
		ids := make([]string, len(some))
		for i, r := range some {
			ids[i] = r.ID
		}
		list, args := db.Among(ids, actor.OrgID)
		rows, err := a.visible(ctx, actor, `a.id IN `+list, args[1:]...)
		if err != nil {
			return page, err
		}
		slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.Slug, b.Slug) })
		for _, r := range rows {
			page.Items = append(page.Items, a.view(actor, r))
		}
	}
	return page, nil
}

// Runnable returns the published spec of an agent that the actor may use.
func (a *Agents) Runnable(ctx context.Context, actor *identity.Actor, slug string) (Spec, error) {
	r, err := a.runnable(ctx, actor, slug)
	return r.Published, err
}

func (a *Agents) runnable(ctx context.Context, actor *identity.Actor, slug string) (row, error) {
	r, err := a.find(ctx, a.db.Read, actor, slug, identity.RunAgents)
	if err == nil && r.Version == 0 {
		err = fault.New(fault.NotFound, "the agent %s has not been published", slug)
	}
	return r, err
}

var errOnlyTried = errors.New("the change was only tried")

// Testable returns the draft of an agent that the actor may edit, or the reasons why they could not publish it if they had that right.
func (a *Agents) Testable(ctx context.Context, actor *identity.Actor, slug string) (Spec, error) {
	draft, err := a.change(ctx, actor, slug, identity.EditAgents, func(tx *identity.Tx, r *row) error {
		return cmp.Or(a.checkPublishable(tx, r.Draft), errOnlyTried)
	})
	if !errors.Is(err, errOnlyTried) {
		return Spec{}, err
	}
	return draft.Spec, nil
}

// MayRun refuses an agent that the transaction's actor may not use.
func (a *Agents) MayRun(tx *identity.Tx, slug string) error {
	_, err := a.find(tx.Ctx, tx, tx.Actor, slug, identity.RunAgents)
	if fault.KindOf(err) == fault.NotFound {
		return fault.Field("agent", "%s", err)
	}
	return err
}

// FillUsedBy says which published agents bind each connection.
func (a *Agents) FillUsedBy(ctx context.Context, actor *identity.Actor, views []connection.View) error {
	keyOf := func(v connection.View) string {
		if v.Scope == connection.Personal {
			return v.CatalogKey
		}
		return v.ID
	}
	// For a few, searching the specs' text is quicker than decoding them all.
	const few = 20
	condition, args := `TRUE`, []any{}
	if len(views) <= few {
		condition = `a.is_builtin`
		for _, v := range views {
			if key, _ := db.JSON(keyOf(v)); keyOf(v) != "" { // A string always encodes.
				args = append(args, db.Containing(key.(string)))
				condition += fmt.Sprintf(` OR v.spec LIKE $%d ESCAPE '\'`, len(args)+1)
			}
		}
	}
	rows, err := a.visible(ctx, actor, `(`+condition+`)`, args...)
	users := map[string][]string{} // by connection id, or by service
	for _, r := range rows {
		for _, b := range r.Published.MCPServers {
			if key := cmp.Or(b.ConnectionID, b.CatalogKey); key != "" {
				users[key] = append(users[key], r.Slug)
			}
		}
	}
	for i, v := range views {
		views[i].UsedBy = append(v.UsedBy, slices.Sorted(slices.Values(users[keyOf(v)]))...)
	}
	return err
}

// Sharing says who has an agent.
func (a *Agents) Sharing(ctx context.Context, actor *identity.Actor, slug string) (identity.Sharing, error) {
	r, err := a.find(ctx, a.db.Read, actor, slug, identity.ViewAgents)
	if err != nil {
		return identity.Sharing{}, err
	}
	return identity.SharingOf(ctx, a.db.Read, actor.OrgID, r.ID)
}

// Share replaces that.
func (a *Agents) Share(ctx context.Context, actor *identity.Actor, slug string, sharing identity.Sharing) (identity.Sharing, error) {
	return sharing, a.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := a.find(ctx, tx, actor, slug, identity.EditAgents)
		if err != nil {
			return err
		}
		return tx.Share(r.thing, sharing, permissions...)
	})
}
