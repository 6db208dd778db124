package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const maxReasonBytes = 500

// Switch is the way-out guard's, for one agent.
type Switch struct {
	Enabled bool   `json:"enabled"`
	Reason  string `json:"reason,omitempty" doc:"Why it is off, for the audit log."`
}

// Exposure says which of the servers in an agent's draft bring each label, and whether the guard is on.
type Exposure struct {
	Switch
	SwitchedBy string  `json:"switched_by,omitempty" doc:"The member who switched it off."`
	SwitchedAt db.Time `json:"switched_at,omitzero"`

	Private     []string `json:"private_data" nullable:"false"`
	Untrusted   []string `json:"untrusted_content" nullable:"false"`
	WayOut      []string `json:"way_out" nullable:"false"`
	HasAllThree bool     `json:"has_all_three"`
}

// Servers returns those that bring the label.
func (e *Exposure) Servers(label Label) *[]string {
	return map[Label]*[]string{Private: &e.Private, Untrusted: &e.Untrusted, WayOut: &e.WayOut}[label]
}

func (e *Exposure) add(server string, labels []Label) {
	for _, label := range AllLabels() {
		if servers := e.Servers(label); slices.Contains(labels, label) {
			*servers = append(*servers, server)
		}
	}
}

func (e *Exposure) addOwn(server *builtin.Server, allowedTools []string) {
	var labels []Label
	for _, tool := range server.Tools {
		if allowedTools == nil || slices.Contains(allowedTools, tool.Name) {
			labels = append(labels, labelsOfOwn(server.ID, tool.About)...)
		}
	}
	e.add(server.Title, labels)
}

// switchOf returns an agent's exposure with only its switch filled in.
func (g *Guards) switchOf(ctx context.Context, actor *identity.Actor, slug string) (agent.Agent, Exposure, error) {
	a, err := g.Agents.Get(ctx, actor, slug)
	if err != nil {
		return a, Exposure{}, err
	}
	off, err := db.All[Exposure](ctx, g.DB.Read, `SELECT reason, switched_by, switched_at FROM unguarded_agents WHERE agent_id = $1`, a.ID)
	return a, append(off, Exposure{Switch: Switch{Enabled: true}})[0], err
}

// SwitchOf returns only an agent's switch, for which no server's tools need be read.
func (g *Guards) SwitchOf(ctx context.Context, actor *identity.Actor, slug string) (Switch, error) {
	_, e, err := g.switchOf(ctx, actor, slug)
	return e.Switch, err
}

// Exposure returns an agent's. For each caller's own account it takes the actor's, or else the catalogue's labels.
func (g *Guards) Exposure(ctx context.Context, actor *identity.Actor, slug string) (Exposure, error) {
	a, e, err := g.switchOf(ctx, actor, slug)
	if err != nil {
		return Exposure{}, err
	}
	e.Private, e.Untrusted, e.WayOut = []string{}, []string{}, []string{}
	bound, err := g.Connections.ByIDs(ctx, g.DB.Read, actor, a.ConnectionIDs())
	if err != nil {
		return e, err
	}
	ctx = connectionGuards.Ahead(ctx, g.DB.Read, a.ConnectionIDs())
	for _, b := range a.MCPServers {
		if b.Account == agent.PlatformAccount {
			e.addOwn(g.Builtins.PlatformServer(), b.AllowedTools)
			continue
		}
		name, labels, err := g.labelsBroughtBy(ctx, actor, b, bound[b.ConnectionID])
		if err != nil {
			return e, err
		}
		e.add(name, labels)
	}
	own, err := g.Builtins.Preview(ctx, actor, a.Spec)
	for _, server := range own {
		e.addOwn(server, nil)
	}
	e.HasAllThree = len(e.Private) > 0 && len(e.Untrusted) > 0 && len(e.WayOut) > 0
	return e, err
}

func (g *Guards) labelsBroughtBy(ctx context.Context, actor *identity.Actor, b agent.Binding, shared connection.Found) (name string, labels []Label, err error) {
	found := []connection.Found{shared}
	if b.Account == agent.PersonalAccount {
		found, err = g.Connections.Accounts(ctx, actor, b.CatalogKey)
	} else if shared.ID == "" {
		return "", nil, nil
	} else if name = b.ConnectionID; shared.Visible { // A restricted connection counts, but is not named.
		name = shared.Name
	}
	if name = cmp.Or(name, b.CatalogKey); err != nil || len(found) == 0 {
		defaults := defaultsOf(connection.Row{CatalogKey: b.CatalogKey})
		return name, slices.Concat(defaults.Reads, defaults.Changes), err
	}
	for _, f := range found {
		s, err := settingsOf(ctx, g.DB.Read, f.Row)
		if err != nil {
			return name, nil, err
		} else if len(s.labels.Reads)+len(s.labels.Changes)+len(s.labels.Tools) == 0 {
			continue // Whatever its tools are.
		}
		views, err := g.Connections.Views(ctx, actor, []connection.Found{f})
		if err != nil {
			return name, nil, err
		}
		if len(views[0].Tools) == 0 { // It has yet to say what it offers.
			labels = slices.Concat(labels, s.labels.Reads, s.labels.Changes)
		}
		for _, tool := range views[0].Tools {
			if tool.Allowed && (b.AllowedTools == nil || slices.Contains(b.AllowedTools, tool.Name)) {
				labels = append(labels, s.labels.Of(tool)...)
			}
		}
	}
	return name, labels, nil
}

// MaySwitch refuses anyone but an owner or an admin: the guard is there to catch what a builder has overlooked.
func MaySwitch(actor *identity.Actor) error {
	if err := actor.Require(identity.OrgSettings); err != nil || actor.IsAdmin() {
		return err
	}
	return fault.New(fault.Forbidden, "only an owner or an admin can switch this guard")
}

// SetSwitch turns the guard on or off for the calls that go through an agent, in all its versions.
func (g *Guards) SetSwitch(ctx context.Context, actor *identity.Actor, slug string, in Switch) (Exposure, error) {
	a, err := g.Agents.Get(ctx, actor, slug)
	if err = cmp.Or(err, MaySwitch(actor)); err != nil {
		return Exposure{}, err
	}
	if in.Reason = strings.TrimSpace(in.Reason); len(in.Reason) > maxReasonBytes || strings.ContainsFunc(in.Reason, unicode.IsControl) {
		return Exposure{}, fault.Field("reason", "the reason must be one line of up to %d bytes", maxReasonBytes)
	}
	err = g.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if tx.Do(`DELETE FROM unguarded_agents WHERE agent_id = $1`, a.ID); !in.Enabled {
			tx.Do(`INSERT INTO unguarded_agents (agent_id, reason, switched_by, switched_at) VALUES ($1, $2, $3, $4)`, a.ID, in.Reason, actor.MemberID, db.Now())
		}
		tx.Record("agent.guard", a.ID, audit.Details{"slug": a.Slug, "enabled": in.Enabled, "reason": in.Reason})
		return nil
	})
	if err != nil {
		return Exposure{}, err
	}
	return g.Exposure(ctx, actor, slug)
}
