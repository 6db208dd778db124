package widget

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/spend"
)

const (
	idPrefix   = "wgt"
	maxWidgets = 100

	// The hourly limits are counted in rows for each message, which their ceiling keeps quick.
	maxHourly  = 10_000
	maxMonthly = 10_000_000
	minBudget  = 0.01
	maxBudget  = 1_000_000
)

var (
	defaults     = Widget{Color: "#4a52d1", Enabled: true, VisitorHourly: 30, Hourly: 200, MonthlyMessages: 2000, MonthlyUSD: 10}
	colorPattern = regexp.MustCompile(`^#[0-9a-f]{6}$`)
)

// Settings are the fields of a widget that have defaults.
type Settings struct {
	Name      *string `json:"name,omitempty" doc:"The title that visitors see. Default: the agent's name."`
	Greeting  *string `json:"greeting,omitempty" doc:"Shown before the first message. Default: one in the visitor's language."`
	Color     *string `json:"color,omitempty" doc:"Of the bubble, as #4a52d1."`
	Knowledge *bool   `json:"knowledge,omitempty" doc:"Lets answers draw on the agent's knowledge bases and skills, which makes them public. Default: false."`
	Enabled   *bool   `json:"enabled,omitempty" doc:"Default: true."`

	VisitorHourly   *int64   `json:"visitor_hourly,omitempty" doc:"Messages from one address in any hour. Default: 30."`
	Hourly          *int64   `json:"hourly,omitempty" doc:"Messages from everyone in any hour. Default: 200."`
	MonthlyMessages *int64   `json:"monthly_messages,omitempty" doc:"Messages in a UTC month; this also holds for a model without a price. Default: 2000."`
	MonthlyUSD      *float64 `json:"monthly_usd,omitempty" doc:"The budget for a UTC month. Default: 10."`
}

// NewWidget asks for a widget.
type NewWidget struct {
	Agent   string   `json:"agent" doc:"The slug of a published agent that has a model."`
	Origins []string `json:"origins" doc:"The sites that may show it, as https://www.example.com."`
	Settings
}

// Changes are the fields of a widget to replace.
type Changes struct {
	Agent   *string   `json:"agent,omitempty" doc:"With another agent it runs with your rights, and visitors begin anew."`
	Origins *[]string `json:"origins,omitempty" doc:"The sites that may show it, as https://www.example.com."`
	Settings
}

func replace[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func (r *row) apply(origins *[]string, in Settings) error {
	var nameErr, greetingErr, originsErr, colorErr, budgetErr error
	if origins != nil {
		r.Origins, originsErr = parseOrigins(*origins)
	}
	replace(&r.Name, in.Name)
	replace(&r.Greeting, in.Greeting)
	replace(&r.Color, in.Color)
	replace(&r.Knowledge, in.Knowledge)
	replace(&r.Enabled, in.Enabled)
	replace(&r.VisitorHourly, in.VisitorHourly)
	replace(&r.Hourly, in.Hourly)
	replace(&r.MonthlyMessages, in.MonthlyMessages)
	r.Name, nameErr = identity.Name("name", r.Name)
	r.Greeting, greetingErr = identity.Line("greeting", r.Greeting)
	if r.Color = strings.ToLower(r.Color); !colorPattern.MatchString(r.Color) {
		colorErr = fault.Field("color", "a colour is # and six hexadecimal digits, such as #4a52d1")
	}
	if usd := in.MonthlyUSD; usd != nil && *usd >= minBudget && *usd <= maxBudget {
		r.Budget = spend.Nanos(*usd)
	} else if usd != nil {
		budgetErr = fault.Field("monthly_usd", "a widget always has a budget, of between a cent and a million dollars")
	}
	return errors.Join(nameErr, greetingErr, originsErr, colorErr, checkCount("visitor_hourly", r.VisitorHourly, maxHourly),
		checkCount("hourly", r.Hourly, maxHourly), checkCount("monthly_messages", r.MonthlyMessages, maxMonthly), budgetErr)
}

func checkCount(field string, messages, most int64) error {
	if messages < 1 || messages > most {
		return fault.Field(field, "this limit is between 1 and %d messages", most)
	}
	return nil
}

func (r row) details() audit.Details {
	return audit.Details{
		"agent": r.Agent, "member_id": r.MemberID, "origins": r.Origins, "knowledge": r.Knowledge, "enabled": r.Enabled,
		"visitor_hourly": r.VisitorHourly, "hourly": r.Hourly, "monthly_messages": r.MonthlyMessages, "monthly_usd": spend.Dollars(r.Budget),
	}
}

// assign has the widget run an agent with the rights of whoever makes the change, and returns the agent's name.
func (s *Widgets) assign(ctx context.Context, actor *identity.Actor, r *row, slug string) (name string, err error) {
	spec, err := s.Agents.Runnable(ctx, actor, slug)
	if err != nil {
		return "", err
	} else if spec.Model == "" {
		return "", fault.Field("agent", "the published version of %s has no model, so it cannot answer visitors", slug)
	}
	r.Agent, r.MemberID = slug, actor.MemberID
	r.AgentID, err = db.One[string](ctx, s.DB.Read, "agent", `SELECT id FROM agents WHERE org_id = $1 AND slug = $2`, r.OrgID, slug)
	return spec.Name, err
}

// Create makes a widget for an agent that the actor may run.
func (s *Widgets) Create(ctx context.Context, actor *identity.Actor, in NewWidget) (Widget, error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return Widget{}, err
	}
	r := row{Widget: defaults, OrgID: actor.OrgID, Budget: spend.Nanos(defaults.MonthlyUSD)}
	r.ID, r.CreatedAt = db.NewID(idPrefix), db.Now()
	name, err := s.assign(ctx, actor, &r, in.Agent)
	if err != nil {
		return Widget{}, err
	}
	r.Name = cmp.Or(name, in.Agent)
	if err := r.apply(&in.Origins, in.Settings); err != nil {
		return Widget{}, err
	}
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if tx.Any(`SELECT 1 FROM widgets WHERE org_id = $1 LIMIT 1 OFFSET $2`, r.OrgID, maxWidgets-1) {
			return fault.New(fault.Conflict, "an organization has at most %d widgets; delete one first", maxWidgets)
		}
		tx.DoNamed(`
			INSERT INTO widgets (id, org_id, agent_id, member_id, name, greeting, color, origins, knowledge, enabled, visitor_hourly, hourly, monthly_messages, budget, created_at)
			VALUES (:id, :org_id, :agent_id, :member_id, :name, :greeting, :color, :origins, :knowledge, :enabled, :visitor_hourly, :hourly, :monthly_messages, :budget, :created_at)`, r)
		tx.AffectsOnly("")
		tx.Record("widget.create", r.ID, r.details())
		return nil
	})
	if err != nil {
		return Widget{}, err
	}
	return s.Get(ctx, actor, r.ID)
}

// Update changes a widget. Naming its agent takes over one whose member can no longer run that, so the tag on the site goes on working.
func (s *Widgets) Update(ctx context.Context, actor *identity.Actor, id string, in Changes) (Widget, error) {
	before, err := s.Get(ctx, actor, id)
	if err != nil {
		return Widget{}, err
	}
	next := row{OrgID: actor.OrgID}
	isReassigned := in.Agent != nil && (*in.Agent != before.Agent || before.Problem == NoRights)
	if isReassigned {
		_, err = s.assign(ctx, actor, &next, *in.Agent)
	} else if in.Knowledge != nil && *in.Knowledge && !before.Knowledge {
		// Or else someone could read as a visitor what they may not as a member.
		_, err = s.Agents.Runnable(ctx, actor, before.Agent)
	}
	if err != nil {
		return Widget{}, err
	}
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := find(tx.Ctx, tx, actor, id)
		if err != nil {
			return err
		}
		hadKnowledge := r.Knowledge
		if err := r.apply(in.Origins, in.Settings); err != nil {
			return err
		}
		if isReassigned {
			r.Agent, r.AgentID, r.MemberID = next.Agent, next.AgentID, next.MemberID
		}
		if isReassigned || hadKnowledge && !r.Knowledge { // What was found stays in a conversation, where the model would go on reading it.
			tx.Do(`DELETE FROM widget_visits WHERE org_id = $1 AND widget_id = $2`, r.OrgID, id)
		}
		tx.DoNamed(`
			UPDATE widgets SET agent_id = :agent_id, member_id = :member_id, name = :name, greeting = :greeting, color = :color, origins = :origins,
				knowledge = :knowledge, enabled = :enabled, visitor_hourly = :visitor_hourly, hourly = :hourly, monthly_messages = :monthly_messages, budget = :budget
			WHERE org_id = :org_id AND id = :id`, r)
		tx.AffectsOnly("")
		tx.Record("widget.update", id, r.details())
		return nil
	})
	if err != nil {
		return Widget{}, err
	}
	return s.Get(ctx, actor, id)
}

// Delete removes a widget. Its runs and their conversations stay.
func (s *Widgets) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := find(tx.Ctx, tx, actor, id)
		if err != nil {
			return err
		}
		tx.DoNamed(`DELETE FROM widgets WHERE org_id = :org_id AND id = :id`, r)
		tx.AffectsOnly("")
		tx.Record("widget.delete", id, r.details())
		return nil
	})
}
