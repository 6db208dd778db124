package toolset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/rule"
)

// plan is all that the database says about what one actor gets from one endpoint. It is immutable.
type plan struct {
	bindings     []binding
	spec         string // its digest, if Jackfield's own servers are given it
	instructions string
	use          agent.ContextUse
	remarks      []Note   // for the model: what is missing, and which account is which
	unconnected  []SignIn // the services for which the person has no account
}

// binding is one connection under the name by which the endpoint offers it.
type binding struct {
	*connection.Connection
	Name         string
	allowedTools []string // nil is all
	readOnly     bool     // only the tools that are marked as changing nothing
	SignIn       SignIn
	Policy       rule.Policy      // the agent's own
	Builtin      *builtin.Offered // nil unless it is one of Jackfield's own servers
}

// planner makes one plan.
type planner struct {
	*Resolver
	plan
	actor *identity.Actor
	org   identity.Organization
}

func (r *Resolver) makePlan(ctx context.Context, actor *identity.Actor, scope Scope) (_ *plan, err error) {
	p := &planner{Resolver: r, actor: actor}
	if p.org, err = identity.OrganizationByID(ctx, r.DB.Read, actor.OrgID); err != nil {
		return nil, err
	}
	if scope.Platform {
		return &p.plan, p.addPlatform(ctx, builtin.Use{Actor: actor}, agent.Binding{})
	} else if !scope.renames() {
		return &p.plan, p.addServer(ctx, scope)
	}

	find := r.Agents.Runnable
	if scope.Draft {
		find = r.Agents.Testable
	}
	spec, err := find(ctx, actor, scope.Agent)
	if err != nil {
		return nil, err
	}
	if scope.OnlyKnowledge {
		spec = agent.Spec{Slug: spec.Slug, Instructions: spec.Instructions, ContextUse: agent.ContextUse{ResultCap: spec.ResultCap}, CollectionIDs: spec.CollectionIDs, SkillIDs: spec.SkillIDs}
	}
	use := builtin.Use{Actor: actor, Spec: spec, IsRun: scope.Run, IsDraft: scope.Draft}
	p.instructions = spec.Instructions
	p.use = agent.ContextUse{ToolSearch: spec.ToolSearch || scope.Defaults.ToolSearch, ResultCap: cmp.Or(spec.ResultCap, scope.Defaults.ResultCap)}
	if p.use.ResultCap != 0 {
		p.use.ResultCap = max(p.use.ResultCap, agent.MinResultCap)
	}
	shared, err := r.Connections.ByIDs(ctx, r.DB.Read, actor, spec.ConnectionIDs())
	if err != nil {
		return nil, err
	}
	for _, b := range spec.MCPServers {
		switch b.Account {
		case agent.PersonalAccount:
			err = p.addAccounts(ctx, b)
		case agent.PlatformAccount:
			err = p.bindPlatform(ctx, use, b)
		default:
			// This needs no right to the connection: whoever published the agent had it.
			if f, exists := shared[b.ConnectionID]; exists && f.Scope != connection.Personal {
				err = p.add(ctx, f.Row, f.Name, b)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	p.tellSharedAccountsApart()
	err = p.addBuiltins(ctx, use)
	if slices.ContainsFunc(p.bindings, func(b binding) bool { return b.Builtin != nil }) {
		p.spec = actor.OrgID + spec.Digest()
	}
	return &p.plan, err
}

func (p *planner) addServer(ctx context.Context, scope Scope) (err error) {
	var f connection.Found
	if scope.ConnectionID != "" {
		f, err = p.Connections.Usable(ctx, p.actor, scope.ConnectionID)
	} else {
		f, err = p.Connections.Named(ctx, p.DB.Read, p.actor, scope.Server)
	}
	if err != nil {
		return err
	}
	if err := p.add(ctx, f.Row, f.Name, agent.Binding{}); err != nil || len(p.bindings) > 0 {
		return err
	}
	return fault.New(fault.NotFound, "%s", p.remarks[0].Message)
}

// add offers a connection under a name, or says why it cannot be.
func (p *planner) add(ctx context.Context, row connection.Row, name string, b agent.Binding) error {
	c, err := p.Connections.Open(ctx, p.org, row)
	switch {
	case fault.KindOf(err) != "":
		p.remark(name, "%s", unavailable(name, row.Label, err.Error()))
	case err != nil:
		return err
	default:
		c.Server.Watch()
		p.bindings = append(p.bindings, binding{c, name, b.AllowedTools, p.actor.ReadOnly, p.signInTo(row), rule.Policy{Level: b.Approval, Rules: b.Rules}, nil})
	}
	return nil
}

func (p *planner) remark(name, format string, args ...any) {
	p.remarks = append(p.remarks, Note{name, fmt.Sprintf(format, args...)})
}

func (p *planner) addAccounts(ctx context.Context, b agent.Binding) error {
	service, _ := catalog.Lookup(b.CatalogKey)
	name, link := cmp.Or(service.Name, b.CatalogKey), p.PublicURL+"/mcp-servers?connect="+b.CatalogKey
	accounts, err := p.Connections.Accounts(ctx, p.actor, b.CatalogKey)
	switch {
	case err != nil:
		return err
	case !p.actor.ActAsMe:
		p.remark(b.CatalogKey, "%s is missing: it uses each person's own account, and this key acts for no person. "+
			"It needs a key made with act_as_me, and an account connected at %s", name, link)
		return nil
	case !p.actor.RoleHas(identity.PersonalServers):
		p.remark(b.CatalogKey, "%s is missing: it uses each person's own account, and this person's role allows none.", name)
		return nil
	case len(accounts) == 0:
		p.remark(b.CatalogKey, "%s is missing: the person has not connected their account. They can at %s", name, link)
		p.unconnected = append(p.unconnected, SignIn{Service: name, Link: link, IsOwn: true, name: b.CatalogKey})
	}

	var which []string
	for i, exposed := range connection.AccountNames(accounts) {
		which = append(which, describeAccount(exposed, accounts[i].Row))
		if err := p.add(ctx, accounts[i].Row, exposed, b); err != nil {
			return err
		}
	}
	p.tellApart(b.CatalogKey, which)
	return nil
}

func (p *planner) tellSharedAccountsApart() {
	var services []string
	which := map[string][]string{}
	for _, b := range p.bindings {
		// The same address is the same service, whether or not the catalogue knows it.
		address, _, _ := strings.Cut(b.ShownURL, "?")
		if service := cmp.Or(b.CatalogKey, address); b.Scope == connection.Organization {
			if which[service] = append(which[service], describeAccount(b.Name, b.Row)); len(which[service]) == 1 {
				services = append(services, service)
			}
		}
	}
	for _, service := range services {
		p.tellApart(service, which[service])
	}
}

func (p *planner) tellApart(catalogKey string, accounts []string) {
	if len(accounts) > 1 {
		service, _ := catalog.Lookup(catalogKey)
		p.remark(service.Key, "%s is reached through several accounts: %s.", cmp.Or(service.Name, "One service"), strings.Join(accounts, "; "))
	}
}

func describeAccount(exposed string, row connection.Row) string {
	return fmt.Sprintf("the prefix %s_ is %s", prefixOf(exposed), labelled(row.Name, row.Label))
}

// labelled shows a label with its name beside it, since a label can say anything.
func labelled(name, label string) string {
	if label == "" {
		return fmt.Sprintf("%q", name)
	}
	return fmt.Sprintf("%q (%s)", label, name)
}

func unavailable(name, label, why string) string {
	return fmt.Sprintf("The server %s is unavailable: %s. If it is needed, say so.", labelled(name, label), why)
}

// parts returns what each binding's server offers the caller now. Where
// bindings share a name, the first that answers keeps it.
func (p *plan) parts(caller connection.Caller) (parts []*Part, remarks []Note) {
	remarks = slices.Clone(p.remarks)
	at := make(map[string]int, len(p.bindings))
	for _, b := range p.bindings {
		part := &Part{binding: b, Status: b.Server.Status(), Listing: cmp.Or(b.Server.Listing(caller), new(connection.Listing))}
		part.Notes = slices.Clone(part.Listing.Notes)
		i, taken := at[b.Name]
		if !taken {
			at[b.Name], parts = len(parts), append(parts, part)
			continue
		}
		if part.precedence() < parts[i].precedence() {
			parts[i], part = part, parts[i]
		}
		remarks = append(remarks, Note{b.Name, fmt.Sprintf("Two servers have the prefix %s_. Its tools are those of the %s server %s; the %s server %s is left out until one is renamed.",
			prefixOf(b.Name), parts[i].Scope, labelled(b.Name, parts[i].Label), part.Scope, labelled(b.Name, part.Label))})
	}
	return parts, remarks
}

func (p *Part) precedence() int {
	const silent = 10
	if p.Outage() != "" {
		return silent + p.Scope.Rank()
	}
	return p.Scope.Rank()
}
