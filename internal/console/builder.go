package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/guard"
)

// draftHeader tells the builder the id of the draft that it has just saved, also when publishing it then fails.
const draftHeader = "Jackfield-Draft"

// cardsAtOnce is how many bindings are drawn at a time. A save leaves those that are not on the page as they are.
const cardsAtOnce = 25

// builder is an agent's draft as it is edited. Every change is saved at once, so leaving the page loses nothing.
type builder struct {
	agent.Agent
	Cards      []serverCard // of the first bindings, or of all
	Platform   serverCard   // if it is bound
	Difference []string     // lines of a unified diff
	Exposure   guard.Exposure

	Models                []string
	CapabilityCards       []capabilityCard
	SkillPicks, BasePicks []pick
	Extras                []serverCard // Jackfield's own servers that those bring
}

// serverCard is one binding.
type serverCard struct {
	agent.Binding
	Index   int
	Service catalog.Entry // empty for a custom server
	// Source is the connection whose last probe says what tools there are. Its id is empty if the author can see none.
	Source   connection.View
	Shared   []connection.Found // the service's accounts that could be bound
	OwnCount int
}

func (b builder) mayChange() bool { return b.MayEdit && !b.IsBuiltin }

func (c serverCard) isPersonal() bool { return c.Account == agent.PersonalAccount }

func (c serverCard) isPlatform() bool { return c.Account == agent.PlatformAccount }

func (c serverCard) field() string { return fmt.Sprintf("mcp_servers[%d]", c.Index) }

func (c serverCard) title(ctx context.Context) string {
	return cmp.Or(c.Service.Name, c.Source.Label, c.Source.Name, c.CatalogKey, t(ctx, "A connection that you cannot see"))
}

func (c serverCard) cost() (tools, tokens int) {
	if !c.Source.IsEnabled {
		return 0, 0
	}
	return tokensOf(c.Source.Tools, c.AllowedTools)
}

// offeredTools leaves out those that the connection itself does not allow.
func (c serverCard) offeredTools() []connection.ToolSummary {
	return slices.DeleteFunc(slices.Clone(c.Source.Tools), func(tool connection.ToolSummary) bool { return !tool.Allowed })
}

// whose is the value of the card's choice of account.
func (c serverCard) whose() string {
	if c.isPersonal() {
		return agent.PersonalAccount + ":" + c.CatalogKey
	}
	return cmp.Or(c.ConnectionID, c.Account)
}

func (c serverCard) accountOptions(ctx context.Context) []option {
	options := []option{{agent.PersonalAccount + ":" + c.Service.Key, t(ctx, "Each person's own account")}}
	for _, f := range c.Shared {
		name := f.Name
		if f.Label != "" {
			name = f.Label + " (" + f.Name + ")"
		}
		options = append(options, option{f.ID, t(ctx, "Shared: %s", name)})
	}
	// Without its own option, the next save would bind the first.
	if !slices.ContainsFunc(options, func(o option) bool { return o.Value == c.whose() }) {
		options = append(options, option{c.whose(), cmp.Or(c.Source.Name, t(ctx, "A connection that you cannot see"))})
	}
	return options
}

// bindingFor reads a value such as whose gives.
func bindingFor(whose string) agent.Binding {
	if key, personal := strings.CutPrefix(whose, agent.PersonalAccount+":"); personal {
		return agent.Binding{Account: agent.PersonalAccount, CatalogKey: key}
	}
	return agent.Binding{Account: agent.OrganizationAccount, ConnectionID: whose}
}

// cards returns those of an agent's bindings from first to before end.
func (v *visit) cards(ctx context.Context, a agent.Agent, first, end int) (cards []serverCard, err error) {
	shown := agent.Spec{MCPServers: a.MCPServers[first:end]}
	found, err := v.Connections.VisibleAround(ctx, v.actor, shown.ConnectionIDs())
	if err != nil {
		return nil, err
	}
	byID, byService := map[string]connection.Found{}, map[string][]connection.Found{}
	for _, f := range found {
		if byID[f.ID] = f; f.CatalogKey != "" {
			byService[f.CatalogKey] = append(byService[f.CatalogKey], f)
		}
	}
	var (
		sources []connection.Found
		showing []int // the card of each
	)
	for i, binding := range shown.MCPServers {
		card, source := serverCard{Binding: binding, Index: first + i}, byID[binding.ConnectionID]
		if card.Service, err = v.Catalog.Entry(ctx, cmp.Or(source.CatalogKey, binding.CatalogKey)); err != nil {
			return nil, err
		}
		for _, f := range byService[card.Service.Key] {
			isOwn := f.Scope == connection.Personal
			if card.isPersonal() && (source.ID == "" || isOwn && (card.OwnCount == 0 || f.IsMain)) {
				source = f
			}
			if isOwn {
				card.OwnCount++
			} else if f.Usable || f.ID == binding.ConnectionID {
				card.Shared = append(card.Shared, f)
			}
		}
		if source.ID != "" {
			sources, showing = append(sources, source), append(showing, i)
		} else if card.isPlatform() {
			card.Source = sourceOf(v.Builtins.PlatformServer())
		}
		cards = append(cards, card)
	}
	views, err := v.Connections.Views(ctx, v.actor, sources)
	for i, view := range views {
		cards[showing[i]].Source = view
	}
	return cards, err
}

// serversOf returns as much of a builder as its figure of tokens needs, with so many cards.
func (v *visit) serversOf(ctx context.Context, a agent.Agent, cards int) (b builder, err error) {
	b.Agent = a
	if b.Cards, err = v.cards(ctx, a, 0, cards); err == nil {
		err = v.addBuiltins(ctx, &b)
	}
	return b, err
}

func (v *visit) builder(ctx context.Context, a agent.Agent, cards int) (b builder, err error) {
	if b, err = v.serversOf(ctx, a, cards); err != nil {
		return b, err
	}
	if at := a.PlatformBinding(); at >= 0 {
		b.Platform = serverCard{Binding: a.MCPServers[at], Index: at, Source: sourceOf(v.Builtins.PlatformServer())}
	}
	if b.Models, err = v.chatModels(ctx); err != nil {
		return b, err
	}
	if b.Exposure, err = v.Guards.Exposure(ctx, v.actor, a.Slug); err != nil {
		return b, err
	}
	difference, err := v.Agents.Difference(ctx, v.actor, a.Slug)
	if _, hunks, differs := strings.Cut(difference, "@@\n"); differs {
		b.Difference = strings.Split(strings.TrimSuffix(hunks, "\n"), "\n")
	}
	return b, err
}

func showBuilder(ctx context.Context, v *visit, a agent.Agent) error {
	b, err := v.builder(ctx, a, min(len(a.MCPServers), cardsAtOnce))
	if err != nil {
		return err
	}
	return v.showAgentPage(a, builderForm(b))
}

func showContextFigure(ctx context.Context, v *visit, a agent.Agent) error {
	b, err := v.serversOf(ctx, a, len(a.MCPServers))
	if err != nil {
		return err
	}
	return v.showPart(contextFigure(b))
}

func showMoreCards(ctx context.Context, v *visit, a agent.Agent) error {
	first, _ := strconv.Atoi(v.query("from"))
	first = min(max(first, 0), len(a.MCPServers))
	cards, err := v.cards(ctx, a, first, min(first+cardsAtOnce, len(a.MCPServers)))
	if err != nil {
		return err
	}
	return v.showPart(bindingCards(builder{Agent: a}, cards))
}

// storeDraft saves the builder's form, and reports whether its cards must be drawn again.
func (v *visit) storeDraft(ctx context.Context, a agent.Agent) (_ agent.Agent, rearranged bool, err error) {
	bindings := []agent.Binding{}
	for i, binding := range a.MCPServers {
		card := serverCard{Binding: binding, Index: i}
		if tools := card.field() + ".allowed_tools"; v.checked(tools + ".mode") {
			binding.AllowedTools = v.pickedTools(tools)
		}
		if level := card.field() + ".approval"; v.checked(level) {
			binding.Approval = v.level(level)
		}
		if whose := v.form(card.field() + ".account"); whose != "" && whose != card.whose() {
			chosen := bindingFor(whose)
			binding.Account, binding.ConnectionID, binding.CatalogKey, rearranged = chosen.Account, chosen.ConnectionID, chosen.CatalogKey, true
		}
		if v.form("remove") == strconv.Itoa(i) {
			rearranged = true
		} else {
			bindings = append(bindings, binding)
		}
	}
	if v.form("add") == agent.PlatformAccount && a.PlatformBinding() < 0 {
		bindings, rearranged = append(bindings, agent.Binding{Account: agent.PlatformAccount}), true
	}
	edit, err1 := v.withContextUse(agent.Edit{
		Name: new(v.form("name")), Description: new(v.form("description")), Instructions: new(v.form("instructions")), MCPServers: &bindings,
		IfDraft: v.form("draft_id"),
	})
	edit, err2 := v.withRunning(edit)
	edit, err3 := v.withBuiltins(edit, a.Spec)
	if err := errors.Join(err1, err2, err3); err != nil {
		return a, false, err
	}
	if a, err = v.Agents.Update(ctx, v.actor, a.Slug, edit); err == nil && v.checked("remove") {
		// The page's cards are now numbered wrongly, so it stays stale: a save that it has queued is refused.
		v.w.Header().Set(draftHeader, edit.IfDraft)
	} else if err == nil {
		v.w.Header().Set(draftHeader, a.DraftID)
	}
	return a, rearranged, err
}

func saveDraft(ctx context.Context, v *visit, a agent.Agent) error {
	a, rearranged, err := v.storeDraft(ctx, a)
	if err != nil {
		return err
	} else if rearranged {
		return v.reload("")
	}
	b, err := v.builder(ctx, a, len(a.MCPServers))
	if err != nil {
		return err
	}
	onPage := slices.DeleteFunc(slices.Clone(b.Cards), func(c serverCard) bool { return c.Index >= cardsAtOnce && !v.checked(c.field()+".approval") })
	return v.showPart(savedDraft(b, onPage))
}

func publishDraft(ctx context.Context, v *visit, a agent.Agent) (err error) {
	shown := v.form("draft_id")
	if a.MayEdit {
		if a, _, err = v.storeDraft(ctx, a); err != nil {
			return err
		}
		shown = a.DraftID
	}
	if a, err = v.Agents.Publish(ctx, v.actor, a.Slug, shown); err != nil {
		return err
	} else if a.Version == 1 {
		return v.redirect(agentPath(a)+"/use", "Version %d is published.", a.Version)
	}
	return v.reload("Version %d is published.", a.Version)
}
