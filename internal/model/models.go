package model

import (
	"context"
	"strings"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Manage is the permission to add, change, test and remove models.
const Manage identity.Permission = "models:manage"

// The kinds of model.
const (
	Chat      = "chat"
	Embedding = "embedding"
)

// Dependents names, for people, the things of one sort that would break without an organization's model.
type Dependents func(ctx context.Context, q db.Querier, orgID, name string) ([]string, error)

// Models keeps every organization's models.
type Models struct {
	DB         *db.DB
	Vault      *vault.Vault
	Directory  *identity.Directory
	HTTP       *egress.Client // guarded
	Drivers    Drivers
	Dependents []Dependents

	ready sync.Map // *Ready by id
}

// Model is a provider's model under the name that agents know it by.
type Model struct {
	ID            string   `json:"id"`
	OrgID         string   `json:"-"`
	Name          string   `json:"name"`
	Kind          string   `json:"kind" enum:"chat,embedding"`
	Provider      string   `json:"provider"`
	Model         string   `json:"model"`
	BaseURL       string   `json:"base_url,omitempty" db:"base_url" doc:"Absent for the provider's own address. Shown only with models:manage."`
	HasKey        bool     `json:"has_key"`
	Prices        Prices   `json:"prices" doc:"US dollars for a million tokens."`
	ContextTokens int      `json:"context_tokens"`
	MaxTools      int      `json:"max_tools"`
	TakesImages   bool     `json:"takes_images"`
	UsedBy        []string `json:"used_by,omitempty" db:"-" doc:"What would break without it. Shown only with models:manage."`
	Revision      int64    `json:"-"`
	CreatedAt     db.Time  `json:"created_at"`
}

func (m Model) item() vault.Item { return vault.Item{OwnerID: m.OrgID, Subject: "model " + m.ID} }

func byID(ctx context.Context, q db.Querier, orgID, id string) (Model, error) {
	return db.One[Model](ctx, q, "model", `SELECT * FROM models WHERE org_id = $1 AND id = $2`, orgID, id)
}

func byName(ctx context.Context, q db.Querier, orgID, name string) (Model, error) {
	found, err := db.One[Model](ctx, q, "model", `SELECT * FROM models WHERE org_id = $1 AND name = $2`, orgID, name)
	if fault.KindOf(err) == fault.NotFound {
		err = fault.Field("model", "there is no model named %.63q", name)
	}
	return found, err
}

// Check refuses, as the field "model", a name that is not that of one of the organization's models of the kind.
func Check(ctx context.Context, q db.Querier, orgID, name, kind string) error {
	found, err := byName(ctx, q, orgID, name)
	switch {
	case err != nil || found.Kind == kind:
		return err
	case kind == Chat:
		return fault.Field("model", "%s is an embedding model, and cannot chat", name)
	}
	return fault.Field("model", "%s is a chat model, and makes no embeddings", name)
}

func requireViewer(actor *identity.Actor) error {
	if actor.Reach(Manage) != "" {
		return nil
	}
	return actor.Require(identity.ViewAgents)
}

// List returns the organization's models.
func (m *Models) List(ctx context.Context, actor *identity.Actor) (db.Page[Model], error) {
	if err := requireViewer(actor); err != nil {
		return db.Page[Model]{}, err
	}
	all, err := db.All[Model](ctx, m.DB.Read, `SELECT * FROM models WHERE org_id = $1 ORDER BY name`, actor.OrgID)
	for i := 0; err == nil && i < len(all); i++ {
		all[i], err = m.shown(ctx, actor, all[i])
	}
	return db.Whole(all), err
}

// Names returns those of the organization's models of a kind, without finding out what uses each.
func (m *Models) Names(ctx context.Context, actor *identity.Actor, kind string) ([]string, error) {
	if err := requireViewer(actor); err != nil {
		return nil, err
	}
	return db.All[string](ctx, m.DB.Read, `SELECT name FROM models WHERE org_id = $1 AND kind = $2 ORDER BY name`, actor.OrgID, kind)
}

// Get returns one model.
func (m *Models) Get(ctx context.Context, actor *identity.Actor, id string) (Model, error) {
	if err := requireViewer(actor); err != nil {
		return Model{}, err
	}
	found, err := byID(ctx, m.DB.Read, actor.OrgID, id)
	if err != nil {
		return Model{}, err
	}
	return m.shown(ctx, actor, found)
}

// shown keeps an internal address, and the names of others' private agents, for managers.
func (m *Models) shown(ctx context.Context, actor *identity.Actor, found Model) (_ Model, err error) {
	if actor.Reach(Manage) == "" {
		found.BaseURL = ""
		return found, nil
	}
	found.UsedBy, err = m.usersOf(ctx, m.DB.Read, found)
	return found, err
}

func (m *Models) usersOf(ctx context.Context, q db.Querier, found Model) (users []string, err error) {
	for _, list := range m.Dependents {
		some, err := list(ctx, q, found.OrgID, found.Name)
		if err != nil {
			return nil, err
		}
		users = append(users, some...)
	}
	return users, nil
}

// Delete removes a model that nothing needs, with its key.
func (m *Models) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	if err := actor.Require(Manage); err != nil {
		return err
	}
	return m.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		found, err := byID(tx.Ctx, tx, actor.OrgID, id)
		if err != nil {
			return err
		}
		if users, err := m.usersOf(tx.Ctx, tx, found); err != nil {
			return err
		} else if len(users) > 0 {
			return fault.New(fault.Conflict, "%s cannot be removed while these use it: %s", found.Name, strings.Join(users, ", "))
		}
		tx.Do(`DELETE FROM models WHERE id = $1`, id)
		tx.Check(vault.Delete(tx.Ctx, tx, found.item()))
		tx.Record("models.delete", id, audit.Details{"name": found.Name})
		tx.Then(func() { m.ready.Delete(id) })
		return nil
	})
}
