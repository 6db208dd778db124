// Package agent keeps agents: a draft, and the published versions of a spec that binds servers.
package agent

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/rule"
)

const maxBindings = 1000

// Spec says what an agent is. It holds references, never secrets.
type Spec struct {
	Slug         string    `json:"slug" doc:"Lower-case letters, digits and hyphens. It is in the agent's address, and cannot change."`
	Name         string    `json:"name"`
	Description  string    `json:"description,omitempty"`
	Instructions string    `json:"instructions,omitempty" doc:"Given to its model, and to the hosts that use it."`
	Model        string    `json:"model,omitempty" doc:"A model's name. An agent without one is a toolset for outside hosts."`
	MCPServers   []Binding `json:"mcp_servers,omitempty"`
	ContextUse

	ModelSettings model.Settings `json:"model_settings,omitzero" doc:"One that is unset is not sent."`
	MaxSteps      int            `json:"max_steps,omitempty" doc:"The most requests to the model in one run, up to 200. 0 is 25."`
	Budget        Budget         `json:"budget,omitzero"`
	Capabilities  []Capability   `json:"capabilities,omitempty" doc:"Ids, or ids with a config."`
	SkillIDs      []string       `json:"skill_ids,omitempty"`
	CollectionIDs []string       `json:"collection_ids,omitempty" doc:"The knowledge bases that it may search."`
}

// The accounts through which a binding reaches its server.
const (
	OrganizationAccount = "organization"
	PersonalAccount     = "personal"
	PlatformAccount     = "platform" // Jackfield's own tools
)

// Binding is an agent's use of one server.
type Binding struct {
	Account      string      `json:"account" enum:"organization,personal,platform" doc:"The organization's connection, each caller's own, or Jackfield's own tools."`
	ConnectionID string      `json:"connection_id,omitempty"`
	Connection   string      `json:"connection,omitempty" doc:"A connection's name, in place of its id."`
	CatalogKey   string      `json:"catalog_key,omitempty" doc:"The service, for a personal account."`
	AllowedTools []string    `json:"allowed_tools,omitzero" doc:"Narrows the connection's own list. Without it, all are allowed."`
	Approval     rule.Level  `json:"approval,omitempty" doc:"Which calls wait for a person: none, writes or all. Of this and the connection's, the stricter holds."`
	Rules        []rule.Rule `json:"rules,omitempty" doc:"The first that applies to a call decides, in place of approval."`
}

// Value implements driver.Valuer.
func (s Spec) Value() (driver.Value, error) { return db.JSON(s) }

// Scan implements sql.Scanner.
func (s *Spec) Scan(src any) error { return db.ScanJSON(src, s) }

func bindingField(i int, name string) string { return fmt.Sprintf("mcp_servers[%d].%s", i, name) }

// tidy checks what even a draft must have right, and turns connections' names into ids.
func (a *Agents) tidy(tx *identity.Tx, spec *Spec) (err error) {
	spec.Name, err = identity.Name("name", spec.Name)
	if err = cmp.Or(identity.CheckSlug("slug", spec.Slug), err); err != nil {
		return err
	}
	if len(spec.MCPServers) > maxBindings {
		return fault.Field("mcp_servers", "an agent binds at most %d servers", maxBindings)
	}
	problems := []error{spec.checkCap(), spec.checkRunning(), tidyCapabilities(spec.Capabilities)}
	for i := range spec.MCPServers {
		b := &spec.MCPServers[i]
		if b.Account == PlatformAccount && (b.Approval == "" || b.Approval == rule.None) {
			b.Approval = rule.Writes // It never goes below that.
		}
		problems = append(problems, b.checkShape(i), b.Approval.Check(bindingField(i, "approval")), rule.Check(bindingField(i, "rules"), b.Rules, tx.HasGroup),
			connection.CheckTools(bindingField(i, "allowed_tools"), b.AllowedTools))
		if b.Connection == "" || b.ConnectionID != "" {
			b.Connection = ""
			continue
		}
		f, err := a.connections.Named(tx.Ctx, tx, tx.Actor, b.Connection)
		if fault.KindOf(err) != "" {
			err = fault.Field(bindingField(i, "connection"), "there is no connection named %.63q that you may use", b.Connection)
		}
		b.ConnectionID, b.Connection, problems = f.ID, "", append(problems, err)
	}
	return errors.Join(problems...)
}

func (b Binding) checkShape(i int) error {
	hasConnection := b.ConnectionID != "" || b.Connection != ""
	switch {
	case b.Account == OrganizationAccount && !hasConnection:
		return fault.Field(bindingField(i, "connection_id"), "an organization's account needs a connection")
	case b.Account == PersonalAccount && hasConnection:
		return fault.Field(bindingField(i, "connection_id"), "a personal account is each caller's own, so it takes a catalog_key and no connection")
	case b.Account == PersonalAccount && b.CatalogKey == "":
		return fault.Field(bindingField(i, "catalog_key"), "a personal account needs a catalog_key")
	case b.Account == PlatformAccount && (hasConnection || b.CatalogKey != ""):
		return fault.Field(bindingField(i, "account"), "the platform is Jackfield itself, so it takes no connection and no catalog_key")
	case b.Account != OrganizationAccount && b.Account != PersonalAccount && b.Account != PlatformAccount:
		return fault.Field(bindingField(i, "account"), "account must be organization, personal or platform")
	}
	return nil
}

// checkPublishable returns everything that keeps the transaction's actor from publishing a spec.
func (a *Agents) checkPublishable(tx *identity.Tx, spec Spec) error {
	var problems []error
	refuse := func(i int, name, format string, args ...any) {
		problems = append(problems, fault.Field(bindingField(i, name), format, args...))
	}
	for _, check := range a.Checks {
		problems = append(problems, check(tx, spec))
	}
	found, err := a.connections.ByIDs(tx.Ctx, tx, tx.Actor, spec.ConnectionIDs())
	if err != nil {
		return err
	}
	bound, names := map[string]bool{}, map[string]bool{}
	for i, b := range spec.MCPServers {
		if b.Account != OrganizationAccount {
			continue
		}
		switch f := found[b.ConnectionID]; {
		case f.Scope == connection.Personal:
			refuse(i, "connection_id", "%s is a personal connection; bind its service with account personal, and each caller uses their own", f.Name)
		case !f.Usable:
			refuse(i, "connection_id", "this is no connection of the organization's that you may use (%s)", identity.UseServers)
		case bound[f.ID]:
			refuse(i, "connection_id", "%s is bound twice", f.Name)
		default:
			bound[f.ID], names[f.Name] = true, true
		}
	}
	for i, b := range spec.MCPServers {
		switch _, known, err := catalog.Find(tx.Ctx, tx, b.CatalogKey); {
		case err != nil:
			return err
		case b.CatalogKey != "" && !known:
			refuse(i, "catalog_key", "the catalogue has no key %.63q", b.CatalogKey)
		case b.Account == PlatformAccount && spec.PlatformBinding() < i:
			refuse(i, "account", "%s is bound twice", "Jackfield")
		case b.Account != PersonalAccount:
		case bound[b.CatalogKey]:
			refuse(i, "catalog_key", "%s is bound twice as a personal account; one binding covers all of a person's accounts", b.CatalogKey)
		case names[b.CatalogKey]:
			refuse(i, "catalog_key", "a bound connection is named %s too, so their tools would have one prefix; rename it", b.CatalogKey)
		default:
			bound[b.CatalogKey] = true
		}
	}
	return errors.Join(problems...)
}

// PlatformBinding returns the index of the binding of Jackfield's own tools, or -1.
func (s Spec) PlatformBinding() int {
	return slices.IndexFunc(s.MCPServers, func(b Binding) bool { return b.Account == PlatformAccount })
}

// without returns the spec less the connections, skills and knowledge bases that have the ids.
func (s Spec) without(ids []string) Spec {
	isGone := func(id string) bool { return slices.Contains(ids, id) }
	s.SkillIDs, s.CollectionIDs = slices.DeleteFunc(slices.Clone(s.SkillIDs), isGone), slices.DeleteFunc(slices.Clone(s.CollectionIDs), isGone)
	s.MCPServers = slices.DeleteFunc(slices.Clone(s.MCPServers), func(b Binding) bool { return isGone(b.ConnectionID) })
	return s
}
