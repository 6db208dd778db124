package console

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/rule"
)

// ruleList is the form for a connection's rules, or for one binding's.
type ruleList struct {
	Field     string // as the API names the list
	Rules     []rule.Rule
	Tools     []connection.ToolSummary
	MayChange bool
}

func (l ruleList) field(i int, name string) string { return fmt.Sprintf("%s[%d].%s", l.Field, i, name) }

func actionOptions(ctx context.Context) []option {
	return []option{{string(rule.Ask), t(ctx, "Ask first")}, {string(rule.Allow), t(ctx, "Allow")}, {string(rule.Deny), t(ctx, "Deny")}}
}

// rules reads what ruleFields sent, whose last row is for a new rule.
func (v *visit) rules(field string) (rules []rule.Rule) {
	l, raised := ruleList{Field: field}, 0
	for i := 0; v.checked(l.field(i, "tool")); i++ {
		typed := func(name string) string { return strings.TrimSpace(v.form(l.field(i, name))) }
		r := rule.Rule{Tool: typed("tool"), Action: rule.Action(typed("action")), When: typed("when"), DryRun: v.checked(l.field(i, "dry_run"))}
		if r.Action == rule.Ask {
			r.Approvers, r.NotCaller = typed("approvers"), v.checked(l.field(i, "not_caller"))
		}
		if isUnused := r.Tool+r.When == "" && !v.checked(l.field(i+1, "tool")); isUnused || v.form("remove") == l.field(i, "") {
			continue
		}
		if rules = append(rules, r); v.form("raise") == l.field(i, "") {
			raised = len(rules) - 1
		}
	}
	if raised > 0 {
		rules[raised-1], rules[raised] = rules[raised], rules[raised-1]
	}
	return rules
}

// level reads what levelFields sent.
func (v *visit) level(field string) rule.Level {
	if v.form(field+".reads") == "ask" {
		return rule.All
	}
	return rule.Level(v.form(field))
}

func showServerRules(ctx context.Context, v *visit, c connection.View) error {
	rules, err := v.Approvals.Rules(ctx, v.actor, c.ID)
	var trials []approval.Trial
	if err == nil && c.MayManage {
		trials, err = v.Approvals.ConnectionTrials(ctx, v.actor, c.ID)
	}
	if err != nil {
		return err
	}
	return v.showServerPage(c, serverRules(c, ruleList{"rules", rules.Rules, c.Tools, c.MayManage}, trials))
}

func saveServerRules(ctx context.Context, v *visit) error {
	if _, err := v.Approvals.SetRules(ctx, v.actor, v.param("id"), approval.Rules{Rules: v.rules("rules")}); err != nil {
		return err
	}
	return v.reload("Saved.")
}

func saveServerApproval(ctx context.Context, v *visit) error {
	return changeConnection(connection.Fields{Approval: new(v.level("approval"))})(ctx, v)
}

func (c serverCard) rulesPath(a agent.Agent) string {
	return agentPath(a) + "/rules?server=" + strconv.Itoa(c.Index)
}

// binding returns the index of the binding that the address names.
func (v *visit) binding(a agent.Agent) (int, error) {
	i, err := strconv.Atoi(v.query("server"))
	if err != nil || i < 0 || i >= len(a.MCPServers) {
		return 0, fault.NoSuch("server")
	}
	return i, nil
}

func showAgentRules(ctx context.Context, v *visit, a agent.Agent) error {
	i, err := v.binding(a)
	if err != nil {
		return err
	}
	cards, err := v.cards(ctx, a, i, i+1)
	var trials []approval.Trial
	if err == nil && a.MayEdit {
		trials, err = v.Approvals.AgentTrials(ctx, v.actor, a.Slug)
	}
	if err != nil {
		return err
	}
	card, b := cards[0], builder{Agent: a}
	return v.showAgentPage(a, agentRules(a, card, ruleList{card.field() + ".rules", card.Rules, card.offeredTools(), b.mayChange()}, trials))
}

func saveAgentRules(ctx context.Context, v *visit, a agent.Agent) error {
	i, err := v.binding(a)
	if err != nil {
		return err
	}
	a.MCPServers[i].Rules = v.rules(serverCard{Index: i}.field() + ".rules")
	if _, err := v.Agents.Update(ctx, v.actor, a.Slug, agent.Edit{MCPServers: &a.MCPServers, IfDraft: v.form("draft_id")}); err != nil {
		return err
	}
	return v.reload("Saved in the draft. It holds once the agent is published.")
}
