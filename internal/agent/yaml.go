package agent

import (
	"context"
	"errors"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v3"

	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/rule"
	"github.com/jackfield-mcp/jackfield/internal/yamlfile"
)

// Document is a Spec as a file. It names connections, so that it works in another installation too.
type Document struct {
	Slug          string            `yaml:"slug"`
	Name          string            `yaml:"name"`
	Description   yamlfile.Text     `yaml:"description,omitempty"`
	Instructions  yamlfile.Text     `yaml:"instructions,omitempty"`
	Model         string            `yaml:"model,omitempty"`
	ModelSettings model.Settings    `yaml:"model_settings,omitempty"`
	MaxSteps      int               `yaml:"max_steps,omitempty"`
	Budget        Budget            `yaml:"budget,omitempty"`
	Use           ContextUse        `yaml:",inline"`
	Capabilities  []Capability      `yaml:"capabilities,omitempty"`
	SkillIDs      []string          `yaml:"skill_ids,omitempty"`
	CollectionIDs []string          `yaml:"collection_ids,omitempty"`
	MCPServers    []documentBinding `yaml:"mcp_servers,omitempty"`
}

type documentBinding struct {
	Account      string `yaml:"account"`
	Connection   string `yaml:"connection,omitempty"`
	ConnectionID string `yaml:"connection_id,omitempty"`
	CatalogKey   string `yaml:"catalog_key,omitempty"`
	// AllowedTools is a node because a key with nothing after it must not be read as "all".
	AllowedTools yaml.Node   `yaml:"allowed_tools,omitempty"`
	Approval     rule.Level  `yaml:"approval,omitempty"`
	Rules        []rule.Rule `yaml:"rules,omitempty"`
}

// Export returns an agent's draft as YAML.
func (a *Agents) Export(ctx context.Context, actor *identity.Actor, slug string) ([]byte, error) {
	r, err := a.find(ctx, a.db.Read, actor, slug, identity.ViewAgents)
	if err != nil {
		return nil, err
	}
	return a.asYAML(ctx, actor, r.Draft)
}

// Difference returns what publishing an agent would change, as a unified diff of its YAML.
func (a *Agents) Difference(ctx context.Context, actor *identity.Actor, slug string) (string, error) {
	r, err := a.find(ctx, a.db.Read, actor, slug, identity.ViewAgents)
	if err != nil || same(r.Draft, r.Published) {
		return "", err
	}
	var published []byte
	if r.Version > 0 {
		published, err = a.asYAML(ctx, actor, r.Published)
	}
	draft, draftErr := a.asYAML(ctx, actor, r.Draft)
	return udiff.Unified("published", "draft", string(published), string(draft)), errors.Join(err, draftErr)
}

func (a *Agents) asYAML(ctx context.Context, actor *identity.Actor, spec Spec) ([]byte, error) {
	doc, err := a.asDocument(ctx, actor, spec)
	if err != nil {
		return nil, err
	}
	return yamlfile.Encode(doc)
}

func (a *Agents) asDocument(ctx context.Context, actor *identity.Actor, spec Spec) (Document, error) {
	doc := Document{
		Slug: spec.Slug, Name: spec.Name, Description: yamlfile.Text(spec.Description), Instructions: yamlfile.Text(spec.Instructions), Model: spec.Model, Use: spec.ContextUse,
		ModelSettings: spec.ModelSettings, MaxSteps: spec.MaxSteps, Budget: spec.Budget,
		Capabilities: spec.Capabilities, SkillIDs: spec.SkillIDs, CollectionIDs: spec.CollectionIDs,
	}
	bound, err1 := a.connections.ByIDs(ctx, a.db.Read, actor, spec.ConnectionIDs())
	var names []string
	for _, f := range bound {
		names = append(names, f.Name)
	}
	named, err2 := a.connections.AllNamed(ctx, actor, names)
	if err := errors.Join(err1, err2); err != nil {
		return doc, err
	}
	for _, b := range spec.MCPServers {
		out := documentBinding{Account: b.Account, ConnectionID: b.ConnectionID, CatalogKey: b.CatalogKey, Approval: b.Approval, Rules: b.Rules}
		// A name is used only where it would be read back as this very connection.
		if f, exists := bound[b.ConnectionID]; exists && named[f.Name].ID == f.ID {
			out.Connection, out.ConnectionID = f.Name, ""
		}
		if b.AllowedTools != nil {
			if err := out.AllowedTools.Encode(b.AllowedTools); err != nil {
				return doc, err
			}
		}
		doc.MCPServers = append(doc.MCPServers, out)
	}
	return doc, nil
}

// Apply makes a YAML file an agent's draft, creating the agent if need be, and
// publishes it if asked to and if it differs: all of that, or nothing.
func (a *Agents) Apply(ctx context.Context, actor *identity.Actor, file []byte, publish bool) (agent Agent, err error) {
	if err := actor.RequireUnscoped(); err != nil {
		return Agent{}, err
	}
	spec, err := parse(file)
	if err != nil {
		return Agent{}, err
	}
	if err := identity.CheckSlug("slug", spec.Slug); err != nil {
		return Agent{}, err
	}
	err = a.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		var r row
		if !exists(tx, spec.Slug) {
			r, err = a.create(tx, spec)
		} else if r, err = a.changeable(tx, spec.Slug, identity.EditAgents); err == nil {
			err = a.saveDraft(tx, &r, spec)
		}
		switch {
		case err != nil:
		case publish && !actor.Can(identity.PublishAgents, r.thing):
			err = actor.Lacks(identity.PublishAgents, spec.Slug)
		case publish && !same(r.Draft, r.Published):
			err = a.publish(tx, &r, r.Draft, "agent.publish")
		default:
			tx.AffectsOnly("")
		}
		agent = a.view(actor, r)
		return err
	})
	return agent, err
}

func parse(file []byte) (Spec, error) {
	var doc Document
	switch err := yamlfile.Decode(file, &doc); {
	case errors.Is(err, yamlfile.ErrSeveral):
		return Spec{}, fault.New(fault.Invalid, "the file has more than one document; apply one agent at a time")
	case fault.KindOf(err) != "":
		return Spec{}, err
	case err != nil:
		return Spec{}, fault.New(fault.Invalid, "the file is not an agent: %s", err)
	}

	spec := Spec{
		Slug: doc.Slug, Name: doc.Name, Description: string(doc.Description), Instructions: string(doc.Instructions), Model: doc.Model, ContextUse: doc.Use,
		ModelSettings: doc.ModelSettings, MaxSteps: doc.MaxSteps, Budget: doc.Budget,
		Capabilities: doc.Capabilities, SkillIDs: doc.SkillIDs, CollectionIDs: doc.CollectionIDs,
	}
	for i, in := range doc.MCPServers {
		b := Binding{Account: in.Account, Connection: in.Connection, ConnectionID: in.ConnectionID, CatalogKey: in.CatalogKey, Approval: in.Approval, Rules: in.Rules}
		if node := in.AllowedTools; !node.IsZero() && (node.Decode(&b.AllowedTools) != nil || node.Tag == "!!null" && node.Value == "") {
			return Spec{}, fault.Field(bindingField(i, "allowed_tools"), "line %d: allowed_tools must be a list of names: [] for none, null for all", node.Line)
		}
		spec.MCPServers = append(spec.MCPServers, b)
	}
	return spec, nil
}
