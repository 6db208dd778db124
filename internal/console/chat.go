package console

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/project"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
)

const (
	turnsPerPage = 20
	// wholeList is the longest page, for a menu.
	wholeList = 1000
)

func (c *console) addChat() {
	c.handle("GET /chat", showNewChat)
	c.handle("POST /chat", sendMessage)
	c.handle("GET /chat/all", showConversations)
	c.handle("GET /chat/accounts", showChatAccounts)
	c.handle("GET /chat/{id}", showConversation)
	c.handleOpen("GET /chat/{id}/events", streamTurn)
	c.handle("POST /chat/{id}/stop", stopConversation)
	c.handle("GET /chat/{id}/edit", showConversationDialog)
	c.handle("POST /chat/{id}/edit", updateConversation)
	c.handle("POST /chat/{id}/delete", deleteConversation)
	c.handle("GET /agents/{slug}/test", onAgent(showDraftTest))
	c.handle("GET /agents/{slug}/test/{id}", onAgent(showDraftTest))
	c.handle("POST /runs/{id}/answer", answerWait)
	c.addRuns()
	c.addProjects()
}

// chatView is a conversation or, if that has no id, the beginning of one.
type chatView struct {
	run.Conversation
	With    agent.Agent
	Project project.Project
	Turns   []*turn
	Earlier string // the cursor of the turns before these
	Agents  []agent.Agent
}

func conversationPath(c run.Conversation) string { return "/chat/" + c.ID }

// unlessRefused is for what a page can do without, if the person may not see it or it has gone.
func unlessRefused(err error) error {
	if fault.KindOf(err) != "" {
		return nil
	}
	return err
}

// chatAgents lists the agents that can answer the visitor.
func (v *visit) chatAgents(ctx context.Context) ([]agent.Agent, error) {
	page, err := v.Agents.List(ctx, v.actor, db.Paging{Limit: wholeList})
	return slices.DeleteFunc(page.Items, func(a agent.Agent) bool { return !a.MayRun || a.Version == 0 || a.Model == "" }), unlessRefused(err)
}

// recentConversations leaves out those of routines and programs, which would crowd out the person's own.
func (v *visit) recentConversations(ctx context.Context) ([]run.Conversation, error) {
	page, err := v.Runs.Conversations(ctx, v.actor, run.ConversationFilter{Surface: chatSurface, Paging: db.Paging{Limit: pageSize}})
	return page.Items, unlessRefused(err)
}

func showNewChat(ctx context.Context, v *visit) error {
	recent, err1 := v.recentConversations(ctx)
	agents, err := v.chatAgents(ctx)
	c := chatView{Conversation: run.Conversation{MayWrite: true}, Agents: agents}
	if id := v.query("project"); id != "" && err == nil {
		c.Project, err = v.Projects.Get(ctx, v.actor, id)
	}
	if slug := v.query("agent"); slug != "" && err == nil {
		c.With, err = v.Agents.Get(ctx, v.actor, slug)
	} else if len(agents) > 0 {
		wanted := c.Project.DefaultAgent
		if wanted == "" && len(recent) > 0 {
			wanted = recent[0].Agent
		}
		c.With = agents[max(0, slices.IndexFunc(agents, func(a agent.Agent) bool { return a.Slug == wanted }))]
	}
	if err = cmp.Or(err, err1); err != nil {
		return err
	}
	return v.show(t(ctx, "Chat"), chatPage(c, recent))
}

func (v *visit) chatView(ctx context.Context) (c chatView, err error) {
	if c.Conversation, err = v.Runs.Conversation(ctx, v.actor, v.param("id")); err != nil {
		return c, err
	}
	var agentErr, projectErr error
	if c.With, agentErr = v.Agents.Get(ctx, v.actor, c.Agent); agentErr != nil {
		c.With = agent.Agent{Spec: agent.Spec{Slug: c.Agent, Name: c.Agent}}
	}
	if c.ProjectID != nil {
		c.Project, projectErr = v.Projects.Get(ctx, v.actor, *c.ProjectID)
	}
	c.Turns, c.Earlier, err = v.turns(ctx, c.ID, v.query("cursor"), turnsPerPage)
	return c, cmp.Or(err, unlessRefused(agentErr), unlessRefused(projectErr))
}

func showConversation(ctx context.Context, v *visit) error {
	c, err := v.chatView(ctx)
	if err != nil {
		return err
	}
	recent, err := v.recentConversations(ctx)
	if err != nil {
		return err
	}
	return v.show(c.Title, chatPage(c, recent))
}

func showDraftTest(ctx context.Context, v *visit, a agent.Agent) (err error) {
	c := chatView{Conversation: run.Conversation{MayWrite: true, IsTest: true}, With: a}
	if v.param("id") != "" {
		if c, err = v.chatView(ctx); err != nil {
			return err
		} else if !c.IsTest || c.Agent != a.Slug {
			return v.redirect(conversationPath(c.Conversation), "")
		}
	}
	return v.showAgentPage(a, draftTest(c))
}

const chatSurface = "console"

func sendMessage(ctx context.Context, v *visit) error {
	message := run.Turn{Input: v.form("input"), ConversationID: v.form("conversation_id"), ProjectID: v.form("project_id"), Draft: v.checked("draft")}
	r, err := v.Runs.Start(ctx, v.actor, run.Start{Turn: message, Agent: v.form("agent"), Surface: chatSurface})
	switch {
	case err != nil:
		return err
	case message.Draft:
		return v.redirect("/agents/"+r.Agent+"/test/"+r.ConversationID, "")
	case message.ConversationID == "" || !v.isPartial():
		return v.redirect("/chat/"+r.ConversationID, "")
	}
	latest, err := v.latestTurn(ctx, r.ConversationID)
	if err != nil {
		return err
	}
	return v.showPart(turnSection(latest))
}

func stopConversation(ctx context.Context, v *visit) error {
	c, err := v.Runs.Conversation(ctx, v.actor, v.param("id"))
	if err == nil {
		_, err = v.Runs.Cancel(ctx, v.actor, c.LastRunID)
	}
	if err != nil {
		return err
	}
	return v.leaveToStream()
}

var accountStates = map[toolset.AccountState]tonedWord{
	toolset.Connected: {"good", "Connected"}, toolset.Unconnected: {"", "Not connected"},
	toolset.NeedsSignIn: {"warn", "Sign in again"}, toolset.Unreachable: {"bad", "Unavailable"},
}

func showChatAccounts(ctx context.Context, v *visit) error {
	accounts, err := v.Runs.Accounts(ctx, v.actor, v.query("agent"), v.query("draft") == "true")
	if err = unlessRefused(err); err != nil { // Sending a message says what is wrong.
		return err
	}
	return v.showPart(chatAccounts(accounts))
}

func showConversations(ctx context.Context, v *visit) error {
	page, err := v.Runs.Conversations(ctx, v.actor, run.ConversationFilter{Agent: v.query("agent"), Surface: v.query("surface"), Paging: v.paging()})
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Conversations"), conversationsPage(page))
}

func showConversationDialog(ctx context.Context, v *visit) error {
	c, err := v.Runs.Conversation(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	projects, err := v.Projects.List(ctx, v.actor, db.Paging{Limit: wholeList})
	if err = unlessRefused(err); err != nil {
		return err
	}
	options, chosen := []option{{"", t(ctx, "No project")}}, *cmp.Or(c.ProjectID, new(""))
	for _, p := range projects.Items {
		if p.MayWrite || p.ID == chosen {
			options = append(options, option{p.ID, p.Name})
		}
	}
	return v.showPart(conversationDialog(c, including(options, chosen), chosen))
}

func updateConversation(ctx context.Context, v *visit) error {
	changes := run.ConversationChanges{Title: new(v.form("title")), ProjectID: changed(v.form("project_id"), v.form("shown_project_id"))}
	if _, err := v.Runs.UpdateConversation(ctx, v.actor, v.param("id"), changes); err != nil {
		return err
	}
	return v.reload("Saved.")
}

func deleteConversation(ctx context.Context, v *visit) error {
	if err := v.Runs.DeleteConversation(ctx, v.actor, v.param("id")); err != nil {
		return err
	}
	return v.redirect("/chat", "The conversation is deleted.")
}
