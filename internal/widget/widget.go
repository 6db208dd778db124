// Package widget puts an agent on someone's site, as a chat bubble for anonymous visitors.
//
// A visitor's message starts an ordinary run, for which a member pays. The run
// is marked as a visitor's, which is what keeps the agent's tools from it.
package widget

import (
	"context"
	"fmt"
	"html"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/guard"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/spend"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Surface is that of a widget's runs.
const Surface = "widget"

// Widgets holds the operations on widgets, and serves their visitors.
type Widgets struct {
	DB        *db.DB
	Directory *identity.Directory
	Agents    *agent.Agents
	Runs      *run.Runs
	Node      *cluster.Node
	Guards    *guard.Guards
	// Senders keeps visitors' addresses out of the database.
	Senders   *vault.Digester
	PublicURL string
}

// Widget is an agent's chat bubble.
type Widget struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Agent     string          `json:"agent"`
	Tag       string          `json:"tag" db:"-" doc:"The HTML to put in a site's pages."`
	Origins   db.List[string] `json:"origins" nullable:"false"`
	Greeting  string          `json:"greeting"`
	Color     string          `json:"color"`
	Knowledge bool            `json:"knowledge"`
	Enabled   bool            `json:"enabled"`
	Problem   Problem         `json:"problem,omitempty" db:"-" enum:"no_rights,no_model,used_up" doc:"Why visitors get no answers."`

	VisitorHourly   int64   `json:"visitor_hourly"`
	Hourly          int64   `json:"hourly"`
	MonthlyMessages int64   `json:"monthly_messages"`
	MonthlyUSD      float64 `json:"monthly_usd" db:"-"`

	Messages          int64   `json:"messages" db:"-" doc:"This month."`
	SpentUSD          float64 `json:"spent_usd" db:"-" doc:"This month."`
	SpentIsLowerBound bool    `json:"spent_is_lower_bound" db:"-" doc:"Its model has no price, or did not say all that it used."`

	MemberID  string  `json:"member_id" doc:"The member with whose rights it runs, and who can read its conversations."`
	Member    string  `json:"member"`
	CreatedAt db.Time `json:"created_at"`
}

// Problem says why a widget cannot answer.
type Problem string

// The problems.
const (
	NoRights Problem = "no_rights"
	NoModel  Problem = "no_model"
	UsedUp   Problem = "used_up"
)

// row is a widget as it is stored.
type row struct {
	Widget
	OrgID, AgentID string
	Budget         int64
}

const selectWidgets = `
	SELECT w.*, a.slug AS agent, p.name AS member
	FROM widgets w JOIN agents a ON a.id = w.agent_id JOIN members m ON m.id = w.member_id JOIN people p ON p.id = m.person_id`

func find(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (row, error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return row{}, err
	}
	return db.One[row](ctx, q, "widget", selectWidgets+` WHERE w.org_id = $1 AND w.id = $2`, actor.OrgID, id)
}

// payerOf returns the actor that a widget's runs have: its member's role, with no person behind it.
func (s *Widgets) payerOf(ctx context.Context, r row) (*identity.Actor, error) {
	return s.Directory.StandIn(ctx, r.OrgID, r.MemberID, false)
}

// obstacle returns what keeps a widget's agent from running, if anything does.
func (s *Widgets) obstacle(ctx context.Context, r row) (Problem, error) {
	var spec agent.Spec
	payer, err := s.payerOf(ctx, r)
	if err == nil {
		spec, err = s.Agents.Runnable(ctx, payer, r.Agent)
	}
	switch {
	case fault.KindOf(err) != "":
		return NoRights, nil
	case err == nil && spec.Model == "":
		return NoModel, nil
	}
	return "", err
}

func (s *Widgets) view(ctx context.Context, r row) (Widget, error) {
	used, err := r.useThisMonth(ctx, s.DB.Read)
	if err != nil {
		return Widget{}, err
	}
	if r.Problem, err = s.obstacle(ctx, r); r.Problem == "" && r.isUsedUp(used) {
		r.Problem = UsedUp
	}
	r.Tag = fmt.Sprintf(`<script src="%s" async></script>`, html.EscapeString(s.PublicURL+prefix+r.ID+"/"+scriptName))
	r.MonthlyUSD, r.Messages, r.SpentUSD, r.SpentIsLowerBound = spend.Dollars(r.Budget), used.Messages, spend.Dollars(used.Cost), used.Unpriced > 0
	return r.Widget, err
}

// Get returns a widget.
func (s *Widgets) Get(ctx context.Context, actor *identity.Actor, id string) (Widget, error) {
	r, err := find(ctx, s.DB.Read, actor, id)
	if err != nil {
		return Widget{}, err
	}
	return s.view(ctx, r)
}

// List returns the organization's widgets, oldest first.
func (s *Widgets) List(ctx context.Context, actor *identity.Actor) ([]Widget, error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return nil, err
	}
	rows, err := db.All[row](ctx, s.DB.Read, selectWidgets+` WHERE w.org_id = $1 ORDER BY w.id`, actor.OrgID)
	widgets := make([]Widget, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		widgets[i], err = s.view(ctx, rows[i])
	}
	return widgets, err
}
