package console

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/spend"
)

func (c *console) addRuns() {
	c.handle("GET /runs", showRuns)
	c.handle("GET /runs/{id}", showRun)
	c.handle("POST /runs/{id}/cancel", cancelRun)
	c.handle("GET /runs/spend", showSpend)
	c.handle("POST /runs/budget", saveBudget)
}

var runPages = []place{{Path: "/runs", Label: "Runs"}, {Path: "/runs/spend", Label: "Spend"}}

var runStatuses = map[run.Status]tonedWord{
	run.Running: {"info", "Running"}, run.Waiting: {"warn", "Waiting"}, run.Completed: {"good", "Completed"}, run.Failed: {"bad", "Failed"}, run.Cancelled: {"", "Stopped"},
}

var runReasons = map[run.Reason]phrase{
	run.OverBudget: "The budget is used up.", run.StepLimit: "The agent reached its limit of steps.", run.OutputLimit: "The reply was cut off.",
	run.Declined: "The model declined to answer.", run.ModelFailed: "The model failed.", run.AccessLost: "The agent can no longer be run.",
	run.ByRequest: "Stopped.", run.Expired: "Nobody answered in time.",
}

func reasonOfRun(r run.Run) phrase {
	return cmp.Or(runReasons[r.Reason], "Jackfield failed; its log says why.")
}

var surfaceNames = map[string]phrase{
	chatSurface: "Chat", "api": "API", "platform": "Platform tools", "routine": "Routine", "webhook": "Webhook", "mailbox": "Mailbox", "widget": "Widget",
	"slack": "Slack", "telegram": "Telegram",
}

func surfaceName(ctx context.Context, surface string) string {
	if name, known := surfaceNames[surface]; known {
		return t(ctx, name)
	}
	return surface
}

func runStatusOptions(ctx context.Context) (options []option) {
	for _, status := range []run.Status{run.Running, run.Waiting, run.Completed, run.Failed, run.Cancelled} {
		options = append(options, option{string(status), t(ctx, runStatuses[status].Word)})
	}
	return options
}

func tokensUsed(u model.Usage) int64 { return u.Input + u.CacheRead + u.CacheWrite + u.Output }

// costOf words US dollars, with enough digits to tell small costs apart.
func costOf(ctx context.Context, usd float64, isLowerBound bool) string {
	format := "$%.2f"
	if usd > 0 && usd < 0.1 {
		format = "$%.4f"
	}
	if isLowerBound {
		format = "≥\u00a0" + format
	}
	return visitOf(ctx).speaker.Sprintf(format, usd)
}

func showRuns(ctx context.Context, v *visit) error {
	filter := run.Filter{Agent: v.query("agent"), Status: run.Status(v.query("status")), MemberID: v.query("member_id"), Paging: v.paging()}
	page, err := v.Runs.List(ctx, v.actor, filter)
	if err != nil {
		return err
	}
	agents, err := v.Agents.List(ctx, v.actor, db.Paging{Limit: suggestedGroups})
	if err = unlessRefused(err); err != nil {
		return err
	}
	return v.show(t(ctx, "Runs"), runsPage(page, including(agentOptions(agents.Items), filter.Agent)))
}

func showRun(ctx context.Context, v *visit) error {
	r, err := v.Runs.Get(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Run of %s", r.Agent), runPage(r))
}

func cancelRun(ctx context.Context, v *visit) error {
	if _, err := v.Runs.Cancel(ctx, v.actor, v.param("id")); err != nil {
		return err
	}
	return v.reload("")
}

// spendView is one period's spend, grouped in each way.
type spendView struct {
	ByAgent, ByModel, ByPerson spend.Report
	Budget                     *spend.Budget // nil for those who may not see it
}

func showSpend(ctx context.Context, v *visit) (err error) {
	var s spendView
	for by, report := range map[string]*spend.Report{"agent": &s.ByAgent, "model": &s.ByModel, "person": &s.ByPerson} {
		if *report, err = v.Spend.Report(ctx, v.actor, spend.Query{From: v.query("from"), To: v.query("to"), By: by}); err != nil {
			return err
		}
	}
	if budget, err := v.Spend.Budget(ctx, v.actor); err == nil {
		s.Budget = &budget
	} else if unlessRefused(err) != nil {
		return err
	}
	return v.show(t(ctx, "Spend"), spendPage(s))
}

// monthLink leads to the spend of the month that was so many months ago.
func monthLink(ctx context.Context, ago int) string {
	now := time.Now().UTC()
	first := time.Date(now.Year(), now.Month()-time.Month(ago), 1, 0, 0, 0, 0, time.UTC)
	return link(ctx, "/runs/spend", "from", first.Format(time.DateOnly), "to", first.AddDate(0, 1, -1).Format(time.DateOnly))
}

func saveBudget(ctx context.Context, v *visit) error {
	amount, err := strconv.ParseFloat(cmp.Or(v.form("monthly_usd"), "0"), 64)
	if err != nil {
		return fault.Field("monthly_usd", "this must be a number, such as 12 or 0.5")
	}
	if _, err := v.Spend.SetBudget(ctx, v.actor, spend.Cap{MonthlyUSD: amount}); err != nil {
		return err
	}
	return v.reload("Saved.")
}
