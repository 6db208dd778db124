package console

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/config"
)

func (c *console) addAgents() {
	c.handle("GET /agents", showAgents)
	c.handle("POST /agents", createAgent)
	c.handle("POST /agents/{slug}/delete", deleteAgent)
	c.handle("GET /agents/{slug}", onAgent(showBuilder))
	c.handle("GET /agents/{slug}/cards", onAgent(showMoreCards))
	c.handle("GET /agents/{slug}/context", onAgent(showContextFigure))
	c.handle("POST /agents/{slug}/draft", onAgent(saveDraft))
	c.handle("POST /agents/{slug}/publish", onAgent(publishDraft))
	c.handle("GET /agents/{slug}/servers", onAgent(showServerChooser))
	c.handle("POST /agents/{slug}/servers", addServer)
	c.handle("GET /agents/{slug}/versions", onAgent(showVersions))
	c.handle("POST /agents/{slug}/rollback", rollBack)
	c.handle("GET /agents/{slug}/sharing", onAgent(showAgentSharing))
	c.handle("POST /agents/{slug}/sharing", shareAgent)
}

// onAgent gives a handler the agent that the route names.
func onAgent(h func(context.Context, *visit, agent.Agent) error) handler {
	return func(ctx context.Context, v *visit) error {
		a, err := v.Agents.Get(ctx, v.actor, v.param("slug"))
		if err != nil {
			return err
		}
		return h(ctx, v, a)
	}
}

func agentPath(a agent.Agent) string { return "/agents/" + a.Slug }

func agentPages(a agent.Agent) []place {
	pages := []place{
		{Path: agentPath(a), Label: "Build"}, {Path: agentPath(a) + "/use", Label: "Use this agent"}, {Path: agentPath(a) + "/sharing", Label: "Sharing"},
		{Path: agentPath(a) + "/limits", Label: "Limits"},
	}
	if a.MayEdit && !a.IsBuiltin {
		pages = slices.Insert(pages, 1, place{Path: agentPath(a) + "/test", Label: "Test the draft"})
	}
	if !a.IsBuiltin {
		pages = append(pages, place{Path: agentPath(a) + "/versions", Label: "Versions"})
	}
	return pages
}

func (v *visit) showAgentPage(a agent.Agent, content templ.Component) error {
	return v.show(a.Name, inAgentPage(a, content))
}

func showAgents(ctx context.Context, v *visit) error {
	page, err := v.Agents.List(ctx, v.actor, v.paging())
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Agents"), agentsPage(page))
}

// newAgent reads the name, and the slug if one was given.
func (v *visit) newAgent() agent.Spec {
	slug := cmp.Or(strings.TrimSpace(v.form("slug")), config.Name(v.form("name")))
	return agent.Spec{Name: v.form("name"), Slug: slug, Capabilities: []agent.Capability{{ID: agent.ConnectCapability}}}
}

// startingSpec is the draft that the dialog for a new agent asks for.
func (v *visit) startingSpec(ctx context.Context) (agent.Spec, error) {
	named := v.newAgent()
	if v.form("template") == "" {
		named.MCPServers = []agent.Binding{{Account: agent.PlatformAccount}}
		return named, nil
	}
	spec, err := agent.Template(v.actor, v.form("template"))
	if err != nil {
		return spec, err
	}
	spec.Name, spec.Slug = named.Name, named.Slug
	models, err := v.chatModels(ctx)
	if len(models) > 0 {
		spec.Model = models[0]
	}
	return spec, err
}

func createAgent(ctx context.Context, v *visit) error {
	spec, err := v.startingSpec(ctx)
	if err != nil {
		return err
	}
	a, err := v.Agents.Create(ctx, v.actor, spec)
	if err != nil {
		return err
	}
	return v.redirect(agentPath(a), "")
}

func deleteAgent(ctx context.Context, v *visit) error {
	if err := v.Agents.Delete(ctx, v.actor, v.param("slug")); err != nil {
		return err
	}
	return v.redirect("/agents", "The agent is deleted.")
}

func showVersions(ctx context.Context, v *visit, a agent.Agent) error {
	page, err := v.Agents.Versions(ctx, v.actor, a.Slug, v.paging())
	if err != nil {
		return err
	}
	var ids []string
	for _, version := range page.Items {
		ids = append(ids, version.PublishedBy)
	}
	publishers, err := v.Directory.Subjects(ctx, v.actor, ids...)
	if err != nil {
		return err
	}
	return v.showAgentPage(a, versionsSection(a, page, publishers))
}

func rollBack(ctx context.Context, v *visit) error {
	version, _ := strconv.ParseInt(v.form("version"), 10, 32)
	a, err := v.Agents.RollBack(ctx, v.actor, v.param("slug"), int(version))
	if err != nil {
		return err
	}
	return v.reload("Version %d is published.", a.Version)
}

func showAgentSharing(ctx context.Context, v *visit, a agent.Agent) error {
	sharing, err := v.Agents.Sharing(ctx, v.actor, a.Slug)
	if err != nil {
		return err
	}
	f, err := v.sharingForm(ctx, sharing, "")
	if err != nil {
		return err
	}
	return v.showAgentPage(a, sharingSection(agentPath(a)+"/sharing", f,
		"Whoever can use this agent reaches all of its servers through it, also restricted ones.", "Every member whose role may run agents.", a.MayEdit))
}

func shareAgent(ctx context.Context, v *visit) error {
	if _, err := v.Agents.Share(ctx, v.actor, v.param("slug"), v.sharing()); err != nil {
		return err
	}
	return v.reload("Saved.")
}
