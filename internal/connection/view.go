package connection

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/rule"
	"github.com/jackfield-mcp/jackfield/internal/scan"
	"github.com/jackfield-mcp/jackfield/internal/vault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// View is a connection as people see it. It holds no secret.
type View struct {
	ID                  string       `json:"id"`
	Scope               Scope        `json:"scope" enum:"deployment,organization,personal"`
	Name                string       `json:"name"`
	Label               string       `json:"label"`
	URL                 string       `json:"url" doc:"With the values of its query hidden."`
	IsAPI               bool         `json:"is_rest_api,omitempty" doc:"Its tools are operations of an OpenAPI document."`
	HasToken            bool         `json:"has_auth_token"`
	Credentials         []Credential `json:"credentials" nullable:"false"`
	SignIn              *SignInView  `json:"sign_in,omitempty" doc:"Its OAuth sign-in, once one has been begun."`
	CatalogKey          string       `json:"catalog_key"`
	AllowedTools        []string     `json:"allowed_tools" doc:"Null is all."`
	IsEnabled           bool         `json:"is_enabled"`
	IsMain              bool         `json:"is_main"`
	IncludeInstructions bool         `json:"include_instructions"`
	Sampling            bool         `json:"sampling"`
	Elicitation         bool         `json:"elicitation"`
	OnChange            string       `json:"on_change" enum:"hold,accept"`

	Approval rule.Level `json:"approval" doc:"none, writes or all; empty leaves it to agents."`

	Visibility string `json:"visibility" enum:"everyone,restricted"`
	MayUse     bool   `json:"may_use" doc:"Whether you may bind it and call its tools."`
	MayManage  bool   `json:"may_manage"`

	Transport      string        `json:"transport,omitempty"`
	Revision       string        `json:"revision,omitempty"`
	LastStatus     State         `json:"last_status" enum:"starting,ok,error,needs_authorization"`
	CheckedAt      db.Time       `json:"last_status_at,omitzero"`
	Reason         string        `json:"last_status_reason,omitempty"`
	Detail         string        `json:"last_status_detail,omitempty" doc:"The server's own words, for those who manage it."`
	Tools          []ToolSummary `json:"tools" nullable:"false" doc:"As hosts get them: a change that waits is not here."`
	WaitingChanges int           `json:"waiting_changes" doc:"How many changed definitions wait for review."`

	CreatedBy      string   `json:"created_by" doc:"A member's id."`
	CreatedByAgent string   `json:"created_by_agent,omitempty" doc:"The slug of the agent that connected it when that member asked."`
	CreatedAt      db.Time  `json:"created_at"`
	UsedBy         []string `json:"used_by" nullable:"false" doc:"The slugs of the published agents that bind it, of those that you can see."`
}

// Credential is a secret that a connection names.
type Credential struct {
	Name   string `json:"name"`
	Filled bool   `json:"filled" doc:"Whether this connection gets a value for it."`
}

// ToolSummary is one tool of a connection's last probe.
type ToolSummary struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty" doc:"Left out of lists."`
	ReadOnly    bool   `json:"read_only"`
	Allowed     bool   `json:"allowed"`
	Tokens      int    `json:"tokens" doc:"An estimate of what its name, description and input schema add to a model's context."`

	Definition wire.Raw         `json:"-"`
	Findings   []scan.Suspicion `json:"-"` // once it has been scanned
}

// Tool returns the tool that the server lists under a name.
func (v View) Tool(name string) (ToolSummary, error) {
	if i := slices.IndexFunc(v.Tools, func(tool ToolSummary) bool { return tool.Name == name }); i >= 0 {
		return v.Tools[i], nil
	}
	return ToolSummary{}, fault.NoSuch("tool")
}

// Get returns one connection.
func (r *Registry) Get(ctx context.Context, actor *identity.Actor, id string) (View, error) {
	f, err := r.Seen(ctx, r.db.Read, actor, id)
	if err != nil {
		return View{}, err
	}
	views, err := r.Views(ctx, actor, []Found{f})
	return views[0], err
}

// Views completes connections that were found for the actor.
func (r *Registry) Views(ctx context.Context, actor *identity.Actor, found []Found) ([]View, error) {
	return r.views(ctx, actor, found, false)
}

func (r *Registry) views(ctx context.Context, actor *identity.Actor, found []Found, brief bool) ([]View, error) {
	views := make([]View, len(found))
	org, err := identity.OrganizationByID(ctx, r.db.Read, actor.OrgID)
	if err != nil {
		return views, err
	}
	const atOnce = 50 // Their servers' lists are in memory together.
	var group errgroup.Group
	if group.SetLimit(2); identity.InBatch(ctx) { // Its transaction runs one query at a time.
		group.SetLimit(1)
	}
	for first := 0; first < len(found); first += atOnce {
		group.Go(func() (err error) {
			some, ahead := found[first:min(first+atOnce, len(found))], ctx
			if len(some) > 1 {
				ahead = r.readAhead(ctx, org.ID, some, brief)
			}
			for i := 0; i < len(some) && err == nil; i++ {
				views[first+i], err = r.view(ahead, org, some[i], brief)
			}
			return err
		})
	}
	return views, group.Wait()
}

func probesFor(brief bool) *db.Lookup[storedProbe] {
	if brief {
		return briefProbes
	}
	return wholeProbes
}

// readAhead returns a context under which the views of an organization's connections need no queries of their own.
func (r *Registry) readAhead(ctx context.Context, orgID string, found []Found, brief bool) context.Context {
	var all, dormant, sealed []string
	for _, f := range found {
		if f.OwnerID != orgID {
			continue
		}
		all, sealed = append(all, f.ID), append(sealed, f.signInItem().Subject)
		if r.living(f.ID) == nil {
			dormant, sealed = append(dormant, f.ID), append(sealed, f.item().Subject)
		}
	}
	if !brief {
		ctx = acceptedPins.Ahead(ctx, r.db.Read, dormant, orgID)
	}
	ctx = probesFor(brief).Ahead(ctx, r.db.Read, dormant, orgID)
	return vault.ReadAhead(secretUses.Ahead(ctx, r.db.Read, all), r.db.Read, orgID, sealed)
}

// Filter asks for a page of connections.
type Filter struct {
	db.Paging
	Name  string `query:"name" maxLength:"200" doc:"Only those with exactly this name."`
	Brief bool   `query:"brief" doc:"Leaves out what takes reading the servers' lists: tools, waiting_changes, transport and revision."`
}

// List returns a page of the connections that the actor can see: their own, or else the organization's.
func (r *Registry) List(ctx context.Context, actor *identity.Actor, personal bool, filter Filter) (page db.Page[View], err error) {
	if err = actor.RequireUnscoped(); personal {
		err = requirePersonal(actor)
	}
	if err != nil {
		return page, err
	}
	condition := `scope <> $3`
	if personal {
		condition = `scope = $3`
	}
	found, err := visibleOf(r.find(ctx, r.db.Read, actor, condition+` AND `+db.Unless(filter.Name == "", "name", "$4"), Personal, filter.Name))
	if err != nil {
		return page, err
	}
	key := func(f Found) string { return f.Name + " " + string(f.Scope) }
	rows := db.Slice(found, filter.Paging, key)

	page.NextCursor = rows.NextCursor
	page.Items, err = r.views(ctx, actor, rows.Items, filter.Brief)
	for _, view := range page.Items {
		for i := range view.Tools {
			view.Tools[i].Description = ""
		}
	}
	return page, err
}

// state returns what is known of a connection, without bringing it to life. One that cannot be used is failing, whatever its server last said.
func (r *Registry) state(ctx context.Context, org identity.Organization, row Row, brief bool) (c *Connection, known knowledge, err error) {
	var unusable error
	if c = r.living(row.ID); c != nil && c.Revision == row.Revision {
		known = *c.Server.known.Load()
	} else if known, err = readProbe(ctx, r.db.Read, row, "", probesFor(brief)); err == nil && row.IsEnabled && row.Scope != Deployment {
		c = &Connection{Row: row}
		_, _, unusable = r.loadOnce(ctx, row)
	} else {
		c = &Connection{Row: row}
	}
	if row.Scope != Deployment {
		unusable = cmp.Or(checkHosts(org, row.ShownURL), r.checkApproved(ctx, org.ID, row.Scope, row.ShownURL), unusable)
	}
	if fault.KindOf(unusable) == "" {
		return c, known, cmp.Or(err, unusable)
	}
	known.status = Status{State: Failing, Reason: unusable.Error(), CheckedAt: known.status.CheckedAt}
	return c, known, err
}

func (r *Registry) view(ctx context.Context, org identity.Organization, f Found, brief bool) (View, error) {
	c, known, err := r.state(ctx, org, f.Row, brief)
	if err != nil {
		return View{}, err
	} else if brief {
		known = knowledge{status: known.status}
	}
	v := View{
		ID: f.ID, Scope: f.Scope, Name: f.Name, Label: f.Label, URL: f.ShownURL, IsAPI: f.IsAPI(), HasToken: f.HasToken, CatalogKey: f.CatalogKey,
		AllowedTools: f.AllowedTools, IsEnabled: f.IsEnabled, IsMain: f.IsMain, IncludeInstructions: f.IncludeInstructions,
		Sampling: f.Sampling, Elicitation: f.Elicitation, Transport: string(known.dialect.Transport), Revision: string(known.dialect.Revision),
		LastStatus: known.status.State, CheckedAt: db.Time{Time: known.status.CheckedAt}, Reason: known.status.Reason,
		CreatedBy: f.CreatedBy, CreatedByAgent: f.CreatedByAgent, CreatedAt: f.CreatedAt,
		Approval: f.Approval, Visibility: f.thing.Visibility(), MayUse: f.Usable, MayManage: f.Manageable,
		Credentials: []Credential{}, Tools: []ToolSummary{}, UsedBy: []string{},
	}
	if f.Manageable {
		v.Detail = known.status.Detail
	}
	if v.OnChange = f.OnChange; !brief {
		if err := r.addTools(ctx, &v, c, known); err != nil {
			return View{}, err
		}
	}
	if err := r.addSignIn(ctx, &v, f.Row); err != nil {
		return View{}, err
	}
	uses, err := usesOf(ctx, r.db.Read, f.ID)
	for _, use := range uses {
		v.Credentials = append(v.Credentials, Credential{use.Name, use.ConfirmedBy != ""})
	}
	return v, err
}

func (r *Registry) addTools(ctx context.Context, v *View, c *Connection, known knowledge) error {
	// The fullest listing has every tool that an allow-list might name.
	listing, waiting, err := r.fullestListing(ctx, c.Row, known)
	if v.WaitingChanges = waiting; listing == nil {
		return err
	}
	for _, raw := range listing.Lists[wire.Tools] {
		tool := wire.ObjectOf(raw)
		name := tool.Text("name")
		v.Tools = append(v.Tools, ToolSummary{
			Name: name, Description: tool.Text("description"),
			ReadOnly: tool.Object("annotations").True("readOnlyHint"), Allowed: c.Allows(name),
			Tokens: wire.Tokens(tool.Get("name"), tool.Get("description"), tool.Get("inputSchema")), Definition: raw,
		})
	}
	return nil
}
