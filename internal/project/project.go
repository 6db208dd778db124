// Package project keeps projects: instructions and conversations that people share.
package project

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const maxInstructions = 100_000 // bytes

// Projects holds the operations on projects.
type Projects struct {
	DB        *db.DB
	Directory *identity.Directory
	Agents    *agent.Agents
}

// NewProject is what people write of a project.
type NewProject struct {
	Name         string `json:"name"`
	Description  string `json:"description,omitempty"`
	Instructions string `json:"instructions,omitempty" doc:"Follow the agent's, in each of its conversations."`
	DefaultAgent string `json:"default_agent,omitempty" doc:"The slug of the agent that a new conversation starts with."`
}

// Changes has the fields to change.
type Changes struct {
	Name         *string `json:"name,omitempty"`
	Description  *string `json:"description,omitempty"`
	Instructions *string `json:"instructions,omitempty"`
	DefaultAgent *string `json:"default_agent,omitempty"`
}

// Project is a project as one actor has it.
type Project struct {
	ID    string `json:"id"`
	OrgID string `json:"-"`
	NewProject
	Visibility string  `json:"visibility" enum:"everyone,restricted"`
	MayEdit    bool    `json:"may_edit"`
	MayWrite   bool    `json:"may_write" doc:"You may write in its conversations."`
	CreatedBy  string  `json:"created_by"`
	CreatedAt  db.Time `json:"created_at"`

	thing identity.Thing
}

// visible returns the projects that the actor has access to: one or, given no id, all.
func visible(ctx context.Context, q db.Querier, actor *identity.Actor, id string) ([]Project, error) {
	all, err1 := db.All[Project](ctx, q, `SELECT * FROM projects WHERE org_id = $1 AND `+db.Unless(id == "", `id`, `$2`), actor.OrgID, id)
	access, err2 := identity.AccessOf(ctx, q, actor, id)
	for i := range all {
		p := &all[i]
		p.thing = access.To(identity.Thing{ID: p.ID, CreatedBy: p.CreatedBy})
		p.Visibility, p.MayEdit, p.MayWrite = p.thing.Visibility(), actor.Can(identity.EditProjects, p.thing), actor.Can(identity.RunAgents, p.thing)
	}
	return slices.DeleteFunc(all, func(p Project) bool { return !actor.Can(identity.ViewProjects, p.thing) }), cmp.Or(err1, err2)
}

// Find returns a project that the actor has access to. Any other does not exist.
func Find(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (Project, error) {
	if id == "" {
		return Project{}, fault.NoSuch("project")
	}
	found, err := visible(ctx, q, actor, id)
	if err != nil || len(found) == 0 {
		return Project{}, cmp.Or(err, actor.Require(identity.ViewProjects), fault.NoSuch("project"))
	}
	return found[0], nil
}

func editable(tx *identity.Tx, id string) (Project, error) {
	p, err := Find(tx.Ctx, tx, tx.Actor, id)
	if err == nil && !p.MayEdit {
		err = tx.Actor.Lacks(identity.EditProjects, p.Name)
	}
	return p, err
}

// Get returns a project.
func (s *Projects) Get(ctx context.Context, actor *identity.Actor, id string) (Project, error) {
	return Find(ctx, s.DB.Read, actor, id)
}

// List returns a page of the projects that the actor has access to.
func (s *Projects) List(ctx context.Context, actor *identity.Actor, p db.Paging) (db.Page[Project], error) {
	all, err := visible(ctx, s.DB.Read, actor, "")
	if err == nil && len(all) == 0 {
		err = actor.Require(identity.ViewProjects)
	}
	return db.Slice(all, p, func(p Project) string { return p.ID }), err
}

// Create makes a project, which is private until it is shared.
func (s *Projects) Create(ctx context.Context, actor *identity.Actor, in NewProject) (p Project, err error) {
	if err := actor.Require(identity.EditProjects); err != nil {
		return p, err
	}
	p = Project{ID: db.NewID("prj"), OrgID: actor.OrgID, NewProject: in, CreatedBy: actor.MemberID, CreatedAt: db.Now()}
	p.Visibility, p.MayEdit, p.MayWrite = identity.Restricted, true, actor.Reach(identity.RunAgents) != ""
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if err := s.tidy(tx, &p.NewProject, ""); err != nil {
			return err
		}
		tx.DoNamed(`
			INSERT INTO projects (id, org_id, name, description, instructions, default_agent, created_by, created_at)
			VALUES (:id, :org_id, :name, :description, :instructions, :default_agent, :created_by, :created_at)`, p)
		tx.AffectsOnly("")
		tx.Record("project.create", p.ID, audit.Details{"name": p.Name})
		return nil
	})
	return p, err
}

func (s *Projects) tidy(tx *identity.Tx, f *NewProject, agentBefore string) error {
	problems := make([]error, 4)
	f.Name, problems[0] = identity.Name("name", f.Name)
	f.Description, problems[1] = identity.Line("description", f.Description)
	if f.Instructions = db.Text(strings.TrimSpace(f.Instructions)); len(f.Instructions) > maxInstructions {
		problems[2] = fault.Field("instructions", "instructions have at most %d bytes", maxInstructions)
	}
	if f.DefaultAgent != "" && f.DefaultAgent != agentBefore {
		if problems[3] = s.Agents.MayRun(tx, f.DefaultAgent); fault.KindOf(problems[3]) != "" {
			problems[3] = fault.Field("default_agent", "%s", problems[3])
		}
	}
	return errors.Join(problems...)
}

// Update changes a project.
func (s *Projects) Update(ctx context.Context, actor *identity.Actor, id string, in Changes) (p Project, err error) {
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if p, err = editable(tx, id); err != nil {
			return err
		}
		before := p.NewProject
		p.NewProject = NewProject{
			*cmp.Or(in.Name, &before.Name), *cmp.Or(in.Description, &before.Description),
			*cmp.Or(in.Instructions, &before.Instructions), *cmp.Or(in.DefaultAgent, &before.DefaultAgent),
		}
		if err := s.tidy(tx, &p.NewProject, before.DefaultAgent); err != nil {
			return err
		}
		tx.DoNamed(`
			UPDATE projects SET name = :name, description = :description, instructions = :instructions, default_agent = :default_agent
			WHERE org_id = :org_id AND id = :id`, p)
		tx.AffectsOnly("")
		tx.Record("project.update", p.ID, audit.Details{"name": p.Name})
		return nil
	})
	return p, err
}

// Delete removes a project. Its conversations stay with those who wrote in them.
func (s *Projects) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		p, err := editable(tx, id)
		if err != nil {
			return err
		}
		tx.Unshare(id)
		tx.Do(`DELETE FROM projects WHERE org_id = $1 AND id = $2`, p.OrgID, id)
		tx.AffectsOnly("")
		tx.Record("project.delete", id, audit.Details{"name": p.Name})
		return nil
	})
}

// AnyStartsWith reports whether a project of the organization's, private or not, has that default agent.
func AnyStartsWith(ctx context.Context, q db.Querier, orgID, slug string) (bool, error) {
	return db.Any(ctx, q, `SELECT 1 FROM projects WHERE org_id = $1 AND default_agent = $2`, orgID, slug)
}

// Sharing says who has a project.
func (s *Projects) Sharing(ctx context.Context, actor *identity.Actor, id string) (identity.Sharing, error) {
	if _, err := s.Get(ctx, actor, id); err != nil {
		return identity.Sharing{}, err
	}
	return identity.SharingOf(ctx, s.DB.Read, actor.OrgID, id)
}

// Share replaces that.
func (s *Projects) Share(ctx context.Context, actor *identity.Actor, id string, sharing identity.Sharing) (identity.Sharing, error) {
	return sharing, s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		p, err := editable(tx, id)
		if err != nil {
			return err
		}
		return tx.Share(p.thing, sharing, identity.ViewProjects, identity.EditProjects)
	})
}
