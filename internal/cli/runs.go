package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/spend"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

var projects = kind{"project", []list{{"/projects", "id", "name", "description"}}}

// parseProject takes "" for none.
func parseProject(v *invocation, text string) (any, error) {
	if text == "" {
		return "", nil
	}
	return projects.idOf(v, text)
}

// streamingFields are left to `jackfield chat`.
const streamingFields = "stream after"

func costInWords(usd float64, isLowerBound bool) string {
	if isLowerBound {
		return fmt.Sprintf(">=$%.4f", usd)
	}
	return fmt.Sprintf("$%.4f", usd)
}

func inputTokens(u model.Usage) int64 { return u.Input + u.CacheRead + u.CacheWrite }

func summaryOfRun(r run.Run) string {
	figures := fmt.Sprintf("%s, %d tokens in, %d out, %s", r.Model, inputTokens(r.Usage), r.Usage.Output, costInWords(r.CostUSD, r.CostIsLowerBound))
	if r.Error != "" {
		return fmt.Sprintf("[%s: %s; %s]", r.Status, oneLine(r.Error), figures)
	}
	return fmt.Sprintf("[%s; %s]", r.Status, figures)
}

// toolLine is a call or a result, cut to a line.
func toolLine(piece run.Piece) string {
	name := strings.TrimSpace(piece.Server + " " + cmp.Or(piece.ServerTool, piece.Tool))
	switch text := (model.Message{Parts: piece.Content}).Text(); {
	case piece.IsHidden:
		return "[" + cell(name) + ": another person's own]"
	case piece.Kind == model.Call:
		return "[" + cell(name+" "+piece.Arguments) + "]"
	case piece.IsDenied:
		return "[" + cell(name+" was denied: "+text) + "]"
	case piece.IsRefused:
		return "[" + cell(name+" was refused: "+text) + "]"
	case piece.IsError:
		return "[" + cell(name+" failed: "+text) + "]"
	default:
		return "[" + cell(name+" returned: "+text) + "]"
	}
}

// decoded has a printer take its reply as the API's own type.
func decoded[T any](show func(*invocation, T) error) func(*invocation, wire.Object) error {
	return func(v *invocation, reply wire.Object) error {
		var typed T
		if err := json.Unmarshal(reply.Raw(), &typed); err != nil {
			return err
		}
		return show(v, typed)
	}
}

func printRun(v *invocation, r run.Run) error {
	printNote(v.cmd, "%s of %s by %s, in the conversation %s\n%s", r.ID, r.Agent, oneLine(r.Member), r.ConversationID, summaryOfRun(r))
	for _, w := range r.Waits {
		printNote(v.cmd, "\n%s", describeWait(w))
		if w.Kind == run.ForForm {
			printNote(v.cmd, "Its --content must fit: %s", oneLine(string(w.Schema)))
		}
		printNote(v.cmd, "To answer: jackfield runs answer %s accept|decline --wait %s", r.ID, w.ID)
	}
	if r.Output == "" {
		return nil
	}
	return printText(v.cmd, r.Output)
}

func failIfRunDid(_ *invocation, r wire.Object) error {
	if status := run.Status(r.Text("status")); status == run.Failed || status == run.Cancelled {
		return errReported
	}
	return nil
}

func printRuns(v *invocation, page struct{ Items []run.Run }) error {
	if len(page.Items) == 0 {
		return printText(v.cmd, "No runs.")
	}
	var rows [][]string
	for _, r := range page.Items {
		if r.IsTest {
			r.Agent += " (draft)"
		}
		rows = append(rows, []string{
			r.CreatedAt.Local().Format(time.DateTime), r.Agent, r.Member, string(r.Status), string(r.Reason),
			strconv.FormatInt(inputTokens(r.Usage)+r.Usage.Output, 10), costInWords(r.CostUSD, r.CostIsLowerBound), r.ID,
		})
	}
	return printText(v.cmd, grid("TIME AGENT MEMBER STATUS REASON TOKENS COST ID", rows))
}

// printMessages indents what was said, so that it cannot pose as another's.
func printMessages(v *invocation, page struct{ Items []run.Message }) error {
	var lines []string
	for _, m := range page.Items {
		if speaker := map[model.Role]string{model.User: cmp.Or(oneLine(m.Member), "person"), model.Assistant: "agent"}[m.Role]; speaker != "" {
			lines = append(lines, speaker+":")
		}
		for _, piece := range m.Pieces {
			switch piece.Kind {
			case model.Text:
				lines = append(lines, indent(piece.Text))
			case model.Call, model.Result:
				lines = append(lines, indent(toolLine(piece)))
			}
		}
	}
	return printText(v.cmd, cmp.Or(strings.Join(lines, "\n"), "No messages."))
}

func printSpend(v *invocation, report spend.Report) error {
	var rows [][]string
	for _, line := range append(report.Items, spend.Line{Name: "total", Sum: report.Total}) {
		rows = append(rows, []string{
			cmp.Or(line.Name, line.Key), strconv.FormatInt(line.Requests, 10), strconv.FormatInt(inputTokens(line.Usage), 10),
			strconv.FormatInt(line.Output, 10), costInWords(line.CostUSD, line.CostIsLowerBound),
		})
	}
	err := printText(v.cmd, fmt.Sprintf("From %s to %s (UTC)\n\n%s", report.From, report.To, grid(strings.ToUpper(report.By)+" REQUESTS TOKENS-IN TOKENS-OUT COST", rows)))
	if report.Total.CostIsLowerBound {
		printNote(v.cmd, ">= marks a lower bound: a model has no price, or did not say all that it used.")
	}
	return err
}

func printBudget(v *invocation, b spend.Budget) error {
	if b.MonthlyUSD == 0 {
		return printText(v.cmd, fmt.Sprintf("$%.2f is spent this month, with no cap.", b.SpentUSD))
	}
	return printText(v.cmd, fmt.Sprintf("$%.2f of $%.2f is spent this month.", b.SpentUSD, b.MonthlyUSD))
}
