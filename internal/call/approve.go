package call

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// MetaApproval is the key of _meta under which the result of a held call has its approval's id.
	MetaApproval = "jackfield/approval"
	// approvalKey names Jackfield's own question among a stateless host's answers.
	approvalKey = "jackfield-approval"
)

// getApproval returns nil once a held call has spent its approval, and otherwise the response.
func (j *job) getApproval(ctx context.Context, holds []check.Verdict) *wire.Message {
	approvals, orgID := j.path.Approvals, j.caller.Actor.OrgID
	if s := j.state; s.Approval != "" {
		if continued, err := approvals.Continue(ctx, orgID, s.Approval, s.Round); err != nil {
			return j.notRun(err)
		} else if continued {
			j.approval = &approval.Approval{ID: s.Approval, OrgID: orgID, Round: s.Round + 1}
			return nil
		}
	}
	a, err := approvals.Request(ctx, &j.checked, Label(j.caller.Client), holds)
	if err != nil {
		return j.notRun(err)
	}
	if a.Status == approval.Approved {
		return j.spend(ctx, a)
	}
	if a.Status == approval.Pending && !j.caller.Impatient && j.awaited == nil {
		answer := j.asked.Object("inputResponses").Object(approvalKey)
		if answer == nil && j.caller.stateless() && j.caller.Capabilities.Has(wire.ElicitURL) {
			j.recordUnsent(audit.Held)
			return ownQuestion(approvalKey, j.approvalPage(a))
		}
		if answer == nil || answer.Text("action") == "accept" {
			a, err = j.await(ctx, a)
		}
	}

	switch {
	case errors.Is(err, approval.ErrSuperseded):
		return j.turnAway(audit.Held, "The call did not run here: it was repeated, and the repetition waits for its approval.")
	case err != nil:
		return j.notRun(err)
	case a.Status == approval.Approved:
		return j.beginAgain(ctx, a)
	case a.Status == approval.Denied:
		if err := approvals.Told(ctx, a); err != nil {
			return j.notRun(err)
		}
		return j.turnAway(audit.Refused, "%s", Denial(a))
	case a.Status == approval.Expired:
		return j.turnAway(audit.Refused, "The call did not run: nobody approved it in time.")
	case a.Status != approval.Pending:
		return j.turnAway(audit.Refused, "The call did not run here: a repetition of it used its approval.")
	}
	j.heldBy = a.ID
	response := j.turnAway(audit.Held, "The call has not run: it needs a person's approval. Give the person this link: %s "+
		"Once it is approved, repeat the call with exactly the same arguments, and it will run once.", approvals.Link(a.ID))
	response.Body = withMeta(response.Body, MetaApproval, wire.String(a.ID))
	return response
}

// Denial is what a model is told of a denied call.
func Denial(a approval.Approval) string {
	const denied = "The call did not run: a person denied it. "
	if a.Denial == "" {
		return denied + "Do not repeat it unless you are asked to."
	}
	return denied + "Their reason: " + a.Denial
}

func (j *job) spend(ctx context.Context, a approval.Approval) *wire.Message {
	if a.ConnectionID != j.part.ID { // Its name has passed to another connection while it waited.
		return j.turnAway(audit.Refused, "The call did not run: it was approved for another account than the one that its tool uses now.")
	}
	arguments, err := j.path.Approvals.Spend(ctx, a)
	if err != nil {
		return j.notRun(err)
	}
	a.Round++
	j.approval, j.checked.Arguments = &a, arguments
	return nil
}

// beginAgain takes an approved call from the top: the caller's rights, the toolset and the rules may have changed while it waited.
func (j *job) beginAgain(ctx context.Context, a approval.Approval) *wire.Message {
	caller, again := *j.caller, &job{path: j.path, method: j.method, asked: j.asked, span: j.span, awaited: &a}
	var err error
	if caller.Actor, err = j.path.Directory.Current(ctx, caller.Actor); err == nil {
		again.caller = &caller
		again.toolset, err = j.path.Toolsets.For(ctx, caller.Actor, j.toolset.Scope, caller.Caller)
	}
	if err != nil {
		return j.notRun(err)
	}
	j.leave()
	return again.callTool(ctx)
}

func (j *job) approvalPage(a approval.Approval) wire.Object {
	return pageToOpen(j.path.Approvals.Link(a.ID), fmt.Sprintf("A call to %s needs approval.", Label(j.tool.Exposed)))
}

// await waits for a decision for as long as the host can be expected to. A host that has left must not have its call run unseen.
func (j *job) await(ctx context.Context, a approval.Approval) (approval.Approval, error) {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, stop := context.WithTimeout(ctx, j.path.ApprovalWait)
	defer stop()
	helpers.Go(func() {
		defer stop()
		select {
		case <-j.caller.Gone:
		case <-j.caller.Actor.Life().Done():
		case <-j.path.draining:
		case <-ctx.Done():
		}
	})

	elicits, id := !j.caller.stateless() && j.caller.Capabilities.Has(wire.ElicitURL), wire.String(a.ID)
	if elicits {
		helpers.Go(func() {
			answer, refusal := j.caller.Peer.Ask(ctx, wire.Elicit, j.approvalPage(a).With("elicitationId", id))
			if refusal == nil && answer.Text("action") != "accept" {
				stop()
			}
		})
	}
	a, err := j.path.Approvals.Await(ctx, a, j.reportWaiting(a))
	if elicits && err == nil && a.Status != approval.Pending {
		j.caller.Peer.Notify(&wire.Message{Method: wire.ElicitationComplete, Body: wire.Object{{Name: "elicitationId", Value: id}}})
	}
	return a, err
}

// reportWaiting returns what to call each second. Its progress stays tiny, so that the server's own still grows from it.
func (j *job) reportWaiting(a approval.Approval) func() {
	const every = 5
	token, ticks := j.asked.Object("_meta").Get("progressToken"), 0
	return func() {
		if ticks++; token != nil && ticks%every == 1 {
			j.caller.Peer.Notify(&wire.Message{Method: wire.Progress, Body: wire.Object{
				{Name: "progressToken", Value: token}, {Name: "progress", Value: fmt.Appendf(nil, "%de-9", ticks)},
				{Name: "message", Value: wire.String("Waiting for approval at " + j.path.Approvals.Link(a.ID))},
			}})
		}
	}
}
