package run

import (
	"context"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/call"
)

// resume goes on with the calls that were open when the run was last left.
func (w *worker) resume(ctx context.Context) error {
	_, open := w.latestStep()
	if len(open) == 0 {
		return nil
	}
	s, err := w.currentSetting(ctx)
	if err != nil {
		return err
	}
	return w.inParallel(s, open, func(t *toolCall) error { return t.goOn(ctx) })
}

func (t *toolCall) goOn(ctx context.Context) error {
	waits := t.waitsFor(t.part)
	switch {
	case len(waits) == 0:
		return t.finish(toolError(outcomeUnknown))
	case waits[0].Kind == ForApproval:
		return t.afterApproval(ctx, waits[0].Body.Wait.ApprovalID)
	case slices.ContainsFunc(waits, func(w waitRow) bool { return w.Answer == "" }):
		if !time.Now().Before(waits[0].ExpiresAt.Time) {
			return errExpired
		}
		return nil
	case waits[0].Kind == ForAccount:
		return t.finish(accountResult(waits[0]))
	}
	return t.giveAnswers(ctx, waits)
}

func (t *toolCall) afterApproval(ctx context.Context, id string) error {
	a, err := t.Approvals.Standing(ctx, t.OrgID, id)
	switch {
	case err != nil, a.Status == approval.Pending:
		return err
	case a.Status == approval.Expired:
		return errExpired
	case a.Status == approval.Denied: // It does not go down the path again, where the rule that held it may be gone.
		denial := t.resultEntry(t.said, t.part, toolError(call.Denial(a)))
		denial.Body.IsDenied = true
		return t.commit(change{entries: []*entry{denial}, settled: t.part.CallID})
	}
	if err := t.commit(change{settled: t.part.CallID}); err != nil {
		return err
	}
	return t.send(ctx, round{})
}
