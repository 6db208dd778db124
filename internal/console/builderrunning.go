package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

// This file is the builder's part about the model, and about what its runs may use.

// chatModels returns the names of those that an agent can have.
func (v *visit) chatModels(ctx context.Context) (names []string, err error) {
	names, err = v.Models.Names(ctx, v.actor, model.Chat)
	if fault.KindOf(err) == fault.Forbidden { // A grant shows the agent to someone whose role shows none.
		return nil, nil
	}
	return names, err
}

func (b builder) modelOptions(ctx context.Context) []option {
	options := []option{{"", t(ctx, "None: only tools for other hosts")}}
	for _, name := range b.Models {
		options = append(options, option{name, name})
	}
	if b.Model != "" && !slices.Contains(b.Models, b.Model) { // Without its own option, the next save would drop it.
		options = append(options, option{b.Model, b.Model})
	}
	return options
}

func effortOptions(ctx context.Context) []option {
	return []option{{"", t(ctx, "The provider's default")}, {"low", t(ctx, "Low")}, {"medium", t(ctx, "Medium")}, {"high", t(ctx, "High")}}
}

// typedNumber is a number as its field shows it. Unset, the field is empty.
func typedNumber(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}

func unlessZero[N int | float64](n N) string {
	if n == 0 {
		return ""
	}
	return typedNumber(new(float64(n)))
}

// withRunning adds the builder's choices about the model to an edit, if the form has them.
func (v *visit) withRunning(edit agent.Edit) (agent.Edit, error) {
	if !v.checked("model") {
		return edit, nil
	}
	var problems []error
	amount := func(name string) *float64 {
		text := strings.TrimSpace(v.form(name))
		if text == "" {
			return nil
		}
		n, err := strconv.ParseFloat(text, 64)
		if err != nil {
			problems = append(problems, fault.Field(name, "this must be a number, such as 12 or 0.5"))
		}
		return &n
	}
	count := func(name string) int {
		n, err := strconv.Atoi(cmp.Or(strings.TrimSpace(v.form(name)), "0"))
		if err != nil {
			problems = append(problems, fault.Field(name, "this must be a whole number, or empty"))
		}
		return n
	}
	edit.Model, edit.MaxSteps = new(v.form("model")), new(count("max_steps"))
	edit.Budget = &agent.Budget{MonthlyUSD: *cmp.Or(amount("budget.monthly_usd"), new(float64))}
	edit.ModelSettings = &model.Settings{
		Temperature: amount("model_settings.temperature"), TopP: amount("model_settings.top_p"),
		MaxOutputTokens: count("model_settings.max_output_tokens"), ReasoningEffort: v.form("model_settings.reasoning_effort"),
	}
	return edit, errors.Join(problems...)
}
