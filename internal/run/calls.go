package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	maxParallel = 16
	// client is how runs appear in the call log.
	client = "jackfield-run"

	notRunAtEnd    = "The call did not run: the run ended first."
	outcomeUnknown = "The outcome is unknown: the call was interrupted, and may have run. It has not been repeated. Check before repeating a change."
)

// toolCall is one of the calls of the latest step.
type toolCall struct {
	*worker
	setting setting
	said    entry // the message that has it
	part    model.Part
}

func paramsOf(call model.Part) wire.Object {
	arguments := cmp.Or(strings.TrimSpace(call.Arguments), string(wire.EmptyObject))
	return wire.Object{{Name: "name", Value: wire.String(call.Tool)}, {Name: "arguments", Value: wire.Raw(arguments)}}
}

func targetOf(t *toolset.Toolset, call model.Part) Target {
	if call.Tool == toolset.ReadResult { // Whose result it continues is not known here.
		return Target{IsPersonal: true}
	}
	tool := t.Called(paramsOf(call), 0)
	if tool == nil || tool.Hidden {
		return Target{}
	}
	p := tool.Part
	return Target{p.Name, p.Label, tool.Name, p.Scope == connection.Personal || p.Name == connection.BuiltinPrefix+builtin.Platform}
}

// latestStep returns this run's latest message from the model, and those of its calls that have no result.
func (w *worker) latestStep() (said entry, open []model.Part) {
	for i, e := range slices.Backward(w.history) {
		if e.Role == model.Assistant && e.RunID == w.ID {
			results := resultsIn(w.history[i+1:])
			return e, slices.DeleteFunc(e.calls(), func(call model.Part) bool { return results[call.CallID].Kind != "" })
		}
	}
	return said, nil
}

func (w *worker) inParallel(s setting, calls []model.Part, f func(*toolCall) error) error {
	said, _ := w.latestStep()
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for _, part := range calls {
		group.Go(func() error { return guarded(func() error { return f(&toolCall{w, s, said, part}) }) })
	}
	return group.Wait()
}

func (t *toolCall) target() Target { return t.said.Body.Targets[t.part.CallID] }

func (t *toolCall) begin(ctx context.Context) error {
	if ctx.Err() != nil {
		return t.finish(toolError("The call did not run: the run was interrupted first."))
	} else if t.part.Tool == toolset.ConnectAccount && !t.IsVisitor {
		return t.askForAccount()
	}
	return t.send(ctx, round{})
}

// round is how far a call's exchange with its server has come.
type round struct {
	number  int
	state   wire.Raw
	answers wire.Object
}

// witness hears from the path how a call ended. A parked call tells it from another goroutine.
type witness struct {
	sync.Mutex
	outcome    audit.Outcome
	approvalID string
}

func (w *witness) hear(outcome audit.Outcome, approvalID string) {
	w.Lock()
	defer w.Unlock()
	w.outcome, w.approvalID = outcome, approvalID
}

// requestID is the same for each round, and for the repetition after an approval.
func (t *toolCall) requestID() string {
	position := slices.IndexFunc(t.said.Body.Parts, func(p model.Part) bool { return p.Kind == model.Call && p.CallID == t.part.CallID })
	return fmt.Sprintf("%s.%d.%d", t.ID, t.said.Seq, position)
}

// send takes the call down the path as a stateless host would, whose every pause is a response that can be stored.
func (t *toolCall) send(ctx context.Context, r round) error {
	heard, params := new(witness), paramsOf(t.part)
	caller := &call.Caller{
		Caller: connection.Caller{Host: t.host, Capabilities: t.capabilities()}, Actor: t.actor, Client: client, Revision: wire.Stateless,
		RequestID: t.requestID(), Peer: call.Deaf{}, Conversation: t.ConversationID, RunID: t.ID, Impatient: true, Witness: heard.hear,
	}
	if malformed := t.Limits.CheckArguments(params.Get("arguments")); malformed != nil {
		t.Path.Refuse(caller, t.setting.tools.Scope, wire.ToolsCall, params.Without("arguments"))
		return t.finishRefused(toolError("The call did not run: " + malformed.Message))
	}
	params = params.With("_meta", call.WantsProgress).With("requestState", r.state).With("inputResponses", r.answers.OrAbsent())
	response := t.Path.Do(ctx, caller, t.setting.tools, wire.ToolsCall, params)

	heard.Lock()
	outcome, approvalID := heard.outcome, heard.approvalID
	heard.Unlock()
	switch {
	case approvalID != "":
		return t.waitForApproval(ctx, approvalID)
	case outcome == audit.Cancelled, r.state != nil && response.Error != nil && outcome == audit.Refused:
		return t.finish(toolError(outcomeUnknown))
	case outcome == audit.Refused && response.Error != nil:
		return t.finishRefused(toolError(response.Error.Message))
	case response.Error != nil:
		return t.finish(toolError(response.Error.Message))
	case response.Body.Text("resultType") == wire.InputRequired:
		return t.takeQuestions(ctx, response.Body, r.number+1)
	case outcome == audit.Refused:
		return t.finishRefused(resultOf(response.Body))
	case outcome == audit.Unavailable || outcome == audit.Unknown:
		t.noteLost()
	}
	return t.finish(resultOf(response.Body))
}

func (t *toolCall) noteLost() {
	t.state.Lock()
	defer t.state.Unlock()
	if p := t.setting.tools.Part(t.target().Server); p != nil && p.Builtin == nil && p.Server.Status().State != connection.NeedsAuthorization {
		t.lost[p.Name] = cmp.Or(p.Server.Status().Reason, "a call to it has just failed")
	}
}

func (w *worker) resultEntry(said entry, call, result model.Part) *entry {
	result.CallID, result.Tool = call.CallID, call.Tool
	return w.newEntry(model.Tool, body{Parts: []model.Part{result}, Targets: map[string]Target{call.CallID: said.Body.Targets[call.CallID]}})
}

func (t *toolCall) finish(result model.Part) error {
	return t.commit(change{entries: []*entry{t.resultEntry(t.said, t.part, result)}, settled: t.part.CallID})
}

func (t *toolCall) finishRefused(result model.Part) error {
	refusal := t.resultEntry(t.said, t.part, result)
	refusal.Body.IsRefused = true
	return t.commit(change{entries: []*entry{refusal}, settled: t.part.CallID})
}

func (t *toolCall) newWait(b waitBody) waitRow {
	w := &b.Wait
	w.ID, w.CallID, w.Target = db.NewID("wait"), t.part.CallID, t.target()
	if w.ExpiresAt.IsZero() {
		w.ExpiresAt = db.Time{Time: db.Now().Add(t.Approvals.Life).Truncate(time.Microsecond)}
	}
	return waitRow{ID: w.ID, OrgID: t.OrgID, RunID: t.ID, Kind: w.Kind, Body: b, ExpiresAt: w.ExpiresAt}
}

func (t *toolCall) waitForApproval(ctx context.Context, id string) error {
	a, err := t.Approvals.Standing(context.WithoutCancel(ctx), t.OrgID, id)
	if err != nil {
		return err
	}
	return t.commit(change{waits: []waitRow{t.newWait(waitBody{Wait: Wait{Kind: ForApproval, ApprovalID: id, URL: t.Approvals.Link(id), ExpiresAt: a.ExpiresAt}})}})
}

// closeCalls returns results for the calls that an ending run leaves open, which the conversation's next turn needs.
func (w *worker) closeCalls() (results []*entry) {
	said, open := w.latestStep()
	for _, call := range open {
		text := outcomeUnknown
		if waits := w.waitsFor(call); len(waits) > 0 && waits[0].Body.State == "" {
			text = notRunAtEnd
		}
		results = append(results, w.resultEntry(said, call, toolError(text)))
	}
	return results
}

func (w *worker) waitsFor(call model.Part) []waitRow {
	w.state.Lock()
	defer w.state.Unlock()
	return slices.DeleteFunc(slices.Clone(w.waits), func(wait waitRow) bool { return wait.Body.Wait.CallID != call.CallID })
}
