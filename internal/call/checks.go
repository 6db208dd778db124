package call

import (
	"context"
	"errors"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// clear takes a tool call through the checks. Unless the call is to be sent now, it returns the response, and has recorded the call.
func (j *job) clear(ctx context.Context) *wire.Message {
	j.checked = check.Call{
		Actor: j.caller.Actor, Toolset: j.toolset, Tool: j.tool, Arguments: j.params.Get("arguments"),
		RequestID: j.caller.RequestID, Conversation: j.caller.Conversation, RunID: j.caller.RunID,
	}
	holds, refusal := j.judge(ctx, j.path.Checks.Before)
	if refusal != nil {
		return refusal
	}
	if holds != nil {
		if response := j.getApproval(ctx, holds); response != nil {
			return response
		}
	} else if j.awaited != nil { // Nothing holds it any more, and its approval must not serve a second time.
		checked := j.checked.Arguments
		if response := j.spend(ctx, *j.awaited); response != nil {
			return response
		}
		j.checked.Arguments = checked // The approved ones were filtered by the settings of their time.
	}
	if !j.path.useTicket(ctx, j.state.Ticket) {
		if _, refusal := j.judge(ctx, j.path.Checks.Admit); refusal != nil {
			return refusal
		}
	}
	if arguments := j.checked.Arguments; string(arguments) != string(j.params.Get("arguments")) {
		j.params = j.params.With("arguments", arguments)
		j.setHeaders(j.tool.Headers)
	}
	return nil
}

func (j *job) judge(ctx context.Context, checks []check.Check) (holds []check.Verdict, refusal *wire.Message) {
	verdicts, err := check.Judge(ctx, checks, &j.checked)
	switch {
	case err != nil:
		return nil, j.notRun(err)
	case verdicts != nil && verdicts[0].Decision == check.Deny:
		return nil, j.turnAway(audit.Refused, "The call did not run. %s", verdicts[0].Reason)
	}
	return verdicts, nil
}

// turnAway records a call that is not sent, and tells the model why.
func (j *job) turnAway(outcome audit.Outcome, format string, args ...any) *wire.Message {
	j.recordUnsent(outcome)
	return j.failure(format, args...)
}

func (j *job) notRun(err error) *wire.Message {
	return j.turnAway(audit.Refused, "The call did not run: %s.", j.wordsFor(err))
}

// wordsFor returns a fault's own words; any other error's go to the log.
func (j *job) wordsFor(err error) string {
	if fault.KindOf(err) != "" {
		return err.Error()
	}
	if !errors.Is(err, context.Canceled) {
		j.path.Logger.Error("a call could not be checked", "error", err, "request_id", j.caller.RequestID)
	}
	return "Jackfield could not check it, and its log says why"
}

// checkResult returns a tool's final result as the caller may have it.
func (j *job) checkResult(ctx context.Context, result wire.Object) (_ wire.Object, err error) {
	for _, after := range j.path.Checks.After {
		if result, err = after(ctx, &j.checked, result); err != nil {
			return j.withheld(err), err
		}
	}
	return result, nil
}
