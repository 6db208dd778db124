package agent

import (
	"context"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

// Edit holds the parts of a draft to change.
type Edit struct {
	Name         *string    `json:"name,omitempty"`
	Description  *string    `json:"description,omitempty"`
	Instructions *string    `json:"instructions,omitempty"`
	Model        *string    `json:"model,omitempty"`
	MCPServers   *[]Binding `json:"mcp_servers,omitempty" doc:"Replaces all bindings."`
	ToolSearch   *bool      `json:"tool_search,omitempty" doc:"List tools that search, describe and call the servers' tools, in place of those."`
	ResultCap    *int       `json:"result_cap,omitempty" doc:"The most bytes of text in a tool's result; the rest is read in parts. 0 is no cap."`
	IfDraft      string     `json:"if_draft,omitempty" doc:"Refuse the change unless this is still the agent's draft_id."`

	ModelSettings      *model.Settings `json:"model_settings,omitempty" doc:"Replaces all of them."`
	MaxSteps           *int            `json:"max_steps,omitempty" doc:"The most requests to the model in one run, up to 200. 0 is 25."`
	Budget             *Budget         `json:"budget,omitempty"`
	Capabilities       *[]Capability   `json:"capabilities,omitempty" doc:"Replaces all capabilities."`
	AddCapabilities    []Capability    `json:"add_capabilities,omitempty" doc:"Adds to them. One that the agent has keeps its config, unless a config is given, which replaces it whole."`
	RemoveCapabilities []string        `json:"remove_capabilities,omitempty" doc:"Their ids."`
	SkillIDs           *[]string       `json:"skill_ids,omitempty" doc:"Replaces all skills."`
	CollectionIDs      *[]string       `json:"collection_ids,omitempty" doc:"Replaces all knowledge bases."`
}

func (in Edit) applyTo(spec Spec) (Spec, error) {
	set(&spec.Name, in.Name)
	set(&spec.Description, in.Description)
	set(&spec.Instructions, in.Instructions)
	set(&spec.Model, in.Model)
	set(&spec.MCPServers, in.MCPServers)
	set(&spec.ToolSearch, in.ToolSearch)
	set(&spec.ResultCap, in.ResultCap)
	set(&spec.ModelSettings, in.ModelSettings)
	set(&spec.MaxSteps, in.MaxSteps)
	set(&spec.Budget, in.Budget)
	set(&spec.SkillIDs, in.SkillIDs)
	set(&spec.CollectionIDs, in.CollectionIDs)
	set(&spec.Capabilities, in.Capabilities)
	spec.Capabilities = withCapabilities(spec.Capabilities, in.AddCapabilities)
	for _, id := range in.RemoveCapabilities {
		if indexOfCapability(spec.Capabilities, id) < 0 {
			return spec, fault.Field("remove_capabilities", "the draft has no capability %.63q", id)
		}
	}
	spec.Capabilities = slices.DeleteFunc(spec.Capabilities, func(c Capability) bool { return slices.Contains(in.RemoveCapabilities, c.ID) })
	return spec, nil
}

func set[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

// AddDefault stores the first organization's default agent.
func AddDefault(tx *identity.Tx) {
	r := insert(tx, Spec{Slug: identity.DefaultAgent, Name: "Default", Description: "Every server in the operator's file."}, true)
	freeze(tx, &r, r.Draft, "agent.publish")
}

func insert(tx *identity.Tx, spec Spec, builtin bool) row {
	r := row{ID: db.NewID("agt"), OrgID: tx.Actor.OrgID, Slug: spec.Slug, IsBuiltin: builtin, CreatedAt: db.Now(), Draft: spec}
	if !builtin { // Whoever installed Jackfield may not stay an admin.
		r.CreatedBy = tx.Actor.MemberID
	}
	tx.DoNamed(`
		INSERT INTO agents (id, org_id, slug, is_builtin, created_by, created_at, draft, version)
		VALUES (:id, :org_id, :slug, :is_builtin, :created_by, :created_at, :draft, 0)`, r)
	tx.Record("agent.create", r.ID, audit.Details{"slug": r.Slug})
	r.thing = identity.Thing{ID: r.ID, CreatedBy: r.CreatedBy}
	return r
}

// Create stores a new agent's draft. Until it is shared, only its creator and those whose role reaches all agents have it.
func (a *Agents) Create(ctx context.Context, actor *identity.Actor, spec Spec) (agent Agent, err error) {
	err = a.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		tx.AffectsOnly("")
		r, err := a.create(tx, spec)
		agent = a.view(actor, r)
		return err
	})
	return agent, err
}

func (a *Agents) create(tx *identity.Tx, spec Spec) (row, error) {
	if err := tx.Actor.Require(identity.EditAgents); err != nil {
		return row{}, err
	}
	if err := a.tidy(tx, &spec); err != nil {
		return row{}, err
	}
	if exists(tx, spec.Slug) {
		return row{}, fault.Taken("slug", "there is an agent %s already", spec.Slug)
	}
	return insert(tx, spec, false), nil
}

func exists(tx *identity.Tx, slug string) bool {
	return tx.Any(`SELECT 1 FROM agents WHERE org_id = $1 AND slug = $2`, tx.Actor.OrgID, slug)
}

// change runs f on an agent that the actor has the permission on, and returns the agent as it then is.
func (a *Agents) change(
	ctx context.Context, actor *identity.Actor, slug string, p identity.Permission, f func(*identity.Tx, *row) error,
) (agent Agent, err error) {
	err = a.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := a.changeable(tx, slug, p)
		if err == nil {
			err = f(tx, &r)
		}
		agent = a.view(actor, r)
		return err
	})
	return agent, err
}

func (a *Agents) changeable(tx *identity.Tx, slug string, p identity.Permission) (row, error) {
	r, err := a.find(tx.Ctx, tx, tx.Actor, slug, p)
	if err == nil && r.IsBuiltin {
		err = fault.New(fault.Conflict, "the default agent follows the operator's file; only its sharing can be changed")
	}
	return r, err
}

var errStaleDraft = fault.New(fault.Conflict, "the draft has been changed elsewhere since you read it; load it again")

// Update changes an agent's draft.
func (a *Agents) Update(ctx context.Context, actor *identity.Actor, slug string, in Edit) (Agent, error) {
	return a.change(ctx, actor, slug, identity.EditAgents, func(tx *identity.Tx, r *row) error {
		tx.AffectsOnly("")
		if in.IfDraft != "" && in.IfDraft != r.Draft.id() {
			return errStaleDraft
		}
		spec, err := in.applyTo(r.Draft)
		if err != nil {
			return err
		}
		return a.saveDraft(tx, r, spec)
	})
}

func (a *Agents) saveDraft(tx *identity.Tx, r *row, spec Spec) error {
	if err := a.tidy(tx, &spec); err != nil {
		return err
	}
	r.Draft = spec
	tx.DoNamed(`UPDATE agents SET draft = :draft WHERE org_id = :org_id AND id = :id`, r)
	tx.Record("agent.update", r.ID, audit.Details{"slug": r.Slug})
	return nil
}

// Delete removes an agent with its versions, and ends the keys made for it. Removing a published one takes the right to publish it.
func (a *Agents) Delete(ctx context.Context, actor *identity.Actor, slug string) error {
	_, err := a.change(ctx, actor, slug, identity.EditAgents, func(tx *identity.Tx, r *row) error {
		if r.Version > 0 && !actor.Can(identity.PublishAgents, r.thing) {
			return actor.Lacks(identity.PublishAgents, slug)
		}
		a.remove(tx, r)
		return nil
	})
	return err
}

// Discard is Delete for only the actor's own agent, if it was never published.
func (a *Agents) Discard(ctx context.Context, actor *identity.Actor, slug string) error {
	_, err := a.change(ctx, actor, slug, identity.EditAgents, func(tx *identity.Tx, r *row) error {
		switch {
		case r.Version > 0:
			return fault.New(fault.Conflict, "this agent has been published, so it cannot be discarded")
		case r.CreatedBy != actor.MemberID:
			return fault.New(fault.Forbidden, "only whoever made a draft can discard it")
		}
		a.remove(tx, r)
		return nil
	})
	return err
}

func (a *Agents) remove(tx *identity.Tx, r *row) {
	for _, removing := range a.Removing {
		removing(tx, r.ID)
	}
	tx.Unshare(r.ID)
	tx.RevokeKeys("agent", r.Slug) // Its slug may be given to another.
	tx.DoNamed(`DELETE FROM agents WHERE org_id = :org_id AND id = :id`, r)
	tx.Record("agent.delete", r.ID, audit.Details{"slug": r.Slug})
}
