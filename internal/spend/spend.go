// Package spend books what models cost, and holds that to monthly budgets.
package spend

import (
	"context"
	"math"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

const (
	nanosPerDollar = 1e9
	maxBudget      = 1e9 // dollars
	monthLayout    = "2006-01"
)

// Dollars turns a stored cost into US dollars.
func Dollars(nanos int64) float64 { return float64(nanos) / nanosPerDollar }

// Nanos is the reverse of Dollars.
func Nanos(dollars float64) int64 { return int64(math.Round(dollars * nanosPerDollar)) }

// Ledger holds the operations on spend and budgets.
type Ledger struct {
	DB        *db.DB
	Directory *identity.Directory
}

// Entry is one request to a model.
type Entry struct {
	OrgID, Agent, Model, MemberID string
	Usage                         model.Usage
	Cost                          int64 // billionths of a dollar
	Unpriced                      bool
}

// Book adds a request to today's spend.
func Book(ctx context.Context, tx sqlx.ExecerContext, e Entry) error {
	now, unpriced := time.Now().UTC(), 0
	if e.Unpriced {
		unpriced = 1
	}
	_, err := tx.ExecContext(ctx, `
		INSERT INTO daily_spend AS s (org_id, day, agent, model, member_id, requests, unpriced, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, cost)
		VALUES ($1, $2, $3, $4, $5, 1, $6, $7, $8, $9, $10, $11)
		ON CONFLICT (org_id, day, agent, model, member_id) DO UPDATE SET requests = s.requests + 1, unpriced = s.unpriced + excluded.unpriced,
			input_tokens = s.input_tokens + excluded.input_tokens, cache_read_tokens = s.cache_read_tokens + excluded.cache_read_tokens,
			cache_write_tokens = s.cache_write_tokens + excluded.cache_write_tokens, output_tokens = s.output_tokens + excluded.output_tokens,
			cost = s.cost + excluded.cost`,
		e.OrgID, now.Format(time.DateOnly), e.Agent, e.Model, e.MemberID, unpriced, e.Usage.Input, e.Usage.CacheRead, e.Usage.CacheWrite, e.Usage.Output, e.Cost)
	if err != nil || e.Cost == 0 {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO monthly_spend AS s (org_id, month, agent, cost) VALUES ($1, $2, $3, $4)
		ON CONFLICT (org_id, month, agent) DO UPDATE SET cost = s.cost + excluded.cost`, e.OrgID, now.Format(monthLayout), e.Agent, e.Cost)
	return err
}

// standing is this month's spend.
type standing struct{ Cap, Spent, ByAgent int64 }

func standingOf(ctx context.Context, q db.Querier, orgID, agent string) (standing, error) {
	return db.One[standing](ctx, q, "budget", `
		SELECT COALESCE((SELECT monthly FROM budgets WHERE org_id = $1), 0) AS cap, CAST(COALESCE(SUM(cost), 0) AS BIGINT) AS spent,
			CAST(COALESCE(SUM(CASE WHEN agent = $3 THEN cost END), 0) AS BIGINT) AS by_agent
		FROM monthly_spend WHERE org_id = $1 AND month = $2`, orgID, time.Now().UTC().Format(monthLayout), agent)
}

// Check refuses, with a RateLimited fault, a request to a model once the organization's cap or the agent's is reached. 0 is no cap.
func Check(ctx context.Context, q db.Querier, orgID, agent string, agentCap float64) error {
	switch s, err := standingOf(ctx, q, orgID, agent); {
	case err != nil:
		return err
	case s.Cap > 0 && s.Spent >= s.Cap:
		return fault.New(fault.RateLimited, "the organization's monthly budget of $%v is used up", Dollars(s.Cap))
	case agentCap > 0 && Dollars(s.ByAgent) >= agentCap:
		return fault.New(fault.RateLimited, "the monthly budget of $%v of the agent %s is used up", agentCap, agent)
	}
	return nil
}

// Cap is the organization's budget.
type Cap struct {
	MonthlyUSD float64 `json:"monthly_usd" doc:"For each UTC month. 0 is no cap."`
}

// Budget is the cap, and how much of it is used.
type Budget struct {
	Cap
	SpentUSD float64 `json:"spent_usd" doc:"This month."`
}

// Budget returns the organization's, to those who set it or see everyone's runs.
func (l *Ledger) Budget(ctx context.Context, actor *identity.Actor) (Budget, error) {
	if err := actor.Require(identity.ManageBudgets); err != nil && actor.Reach(identity.ViewRuns) != identity.All {
		return Budget{}, err
	}
	s, err := standingOf(ctx, l.DB.Read, actor.OrgID, "")
	return Budget{Cap{Dollars(s.Cap)}, Dollars(s.Spent)}, err
}

// SetBudget replaces it.
func (l *Ledger) SetBudget(ctx context.Context, actor *identity.Actor, in Cap) (Budget, error) {
	if err := l.Directory.Change(ctx, actor, func(tx *identity.Tx) error { return SetCap(tx, in) }); err != nil {
		return Budget{}, err
	}
	return l.Budget(ctx, actor)
}

// SetCap is SetBudget as part of a larger change.
func SetCap(tx *identity.Tx, in Cap) error {
	if err := tx.Actor.Require(identity.ManageBudgets); err != nil {
		return err
	}
	if !(in.MonthlyUSD >= 0 && in.MonthlyUSD <= maxBudget) {
		return fault.Field("monthly_usd", "a budget is between 0, which is no cap, and a billion dollars")
	}
	nanos := Nanos(in.MonthlyUSD)
	if in.MonthlyUSD > 0 {
		nanos = max(nanos, 1)
	}
	tx.Do(`INSERT INTO budgets (org_id, monthly) VALUES ($1, $2) ON CONFLICT (org_id) DO UPDATE SET monthly = excluded.monthly`, tx.Actor.OrgID, nanos)
	tx.Record("budget.set", tx.Actor.OrgID, audit.Details{"monthly_usd": in.MonthlyUSD})
	return nil
}
