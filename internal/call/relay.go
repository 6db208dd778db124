package call

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Why a relay's context ended, other than the caller's leaving.
var (
	errTimeout  = errors.New("timed out")
	errStopping = errors.New("stopping")
)

// relay is a job while the server works on it. It stands between the server and
// the host's peer, and keeps the time.
type relay struct {
	*job
	host      upstream.Peer
	ctx       context.Context //nolint:containedctx // A relay lasts for one request.
	cancel    context.CancelCauseFunc
	deadline  time.Time
	questions atomic.Int32 // that the host has yet to answer

	mu      sync.Mutex
	timer   *time.Timer
	waiting int // questions and tasks, during which silence is no fault
}

func (j *job) newRelay(ctx context.Context, host upstream.Peer) *relay {
	r := &relay{job: j, host: host, deadline: time.Now().Add(j.path.TotalTimeout)}
	patience := min(j.path.IdleTimeout, j.path.TotalTimeout)
	if c := j.caller; j.part.Builtin != nil {
		ctx = builtin.WithCaller(ctx, c.Actor, builtin.Origin{Conversation: c.Conversation, RunID: c.RunID, RequestID: c.RequestID})
		r.waiting, patience = 1, j.path.TotalTimeout // What Jackfield does itself has limits of its own.
	}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.timer = time.AfterFunc(patience, func() { r.cancel(errTimeout) })
	if j.path.track(r, true); j.caller.Actor.Life().Err() != nil {
		r.cancel(nil)
	}
	return r
}

// run carries the job to its end, and records that.
func (r *relay) run() *wire.Message {
	defer r.path.track(r, false)
	defer r.cancel(nil)
	defer r.timer.Stop()

	response, err := r.converse()
	if err != nil {
		outcome, explanation := r.explain(err)
		r.end(outcome, 0)
		return explanation
	}
	outcome, size := audit.ServerError, 0
	if response.Error == nil {
		outcome, size = outcomeOf(response.Body), response.Body.Size()
	}
	if r.checkResponse(r.ctx, response) {
		outcome = audit.Withheld
	} else if r.tool != nil && (outcome == audit.OK || outcome == audit.ToolError) {
		if response.Body, err = r.checkResult(r.ctx, response.Body); err != nil {
			outcome = audit.Withheld
		}
	}
	response = r.translate(response)
	if outcome == audit.ServerError && response.Error == nil {
		outcome = outcomeOf(response.Body)
	}
	r.end(outcome, size)
	return response
}

func outcomeOf(result wire.Object) audit.Outcome {
	switch kind := result.Text("resultType"); {
	case kind == wire.InputRequired:
		return audit.InputRequired
	case kind == wire.TaskCreated:
		return audit.Task
	case result.True("isError"):
		return audit.ToolError
	}
	return audit.OK
}

// send makes one request of the server.
func (r *relay) send(method string, params wire.Object, more wire.Capabilities) (*wire.Message, error) {
	request := &upstream.Request{Method: method, Params: params, LogLevel: r.caller.LogLevel, Peer: r, Key: r.caller.Actor.KeyID}
	if method == r.method {
		request.Header = r.header
	}
	if !r.caller.stateless() { // Stateless requests with one key may come from any number of programs.
		request.Host = r.caller.Host.ID
	}
	caller := r.caller.Caller
	caller.Capabilities |= more
	if r.span != nil {
		return r.sendTraced(caller, request)
	}
	return r.part.Server.Do(r.ctx, caller, request)
}

// wind restarts the idle time, and changes the count of reasons to be patient.
func (r *relay) wind(waiting int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	left := time.Until(r.deadline)
	if r.waiting += waiting; r.waiting == 0 {
		left = min(left, r.path.IdleTimeout)
	}
	if r.ctx.Err() == nil {
		r.timer.Reset(left)
	}
}

// Notify passes on what the server says during the call.
func (r *relay) Notify(m *wire.Message) {
	if m.Method == wire.Progress {
		r.wind(0)
	}
	if body, err := r.checkAnswer(context.WithoutCancel(r.ctx), m.Body, true); err == nil {
		m.Body = body
		r.host.Notify(m)
	}
}

// Ask puts the server's question to the host.
func (r *relay) Ask(ctx context.Context, method string, params wire.Object) (wire.Object, *wire.Error) {
	params, refusal := r.prepareQuestion(method, params)
	if refusal != nil {
		return nil, refusal
	}
	// The host knows nothing of a task that Jackfield runs for it, but the server needs the answer tied to it.
	task := params.Object("_meta").Get(wire.MetaRelatedTask)
	r.wind(+1)
	defer r.wind(-1)
	r.questions.Add(1)
	defer r.questions.Add(-1)
	answer, refusal := r.host.Ask(ctx, method, withMeta(params, wire.MetaRelatedTask, nil))
	if refusal != nil {
		return nil, refusal
	}
	if method == wire.Sample {
		answer = samplingAnswer(answer, r.part.Server.Dialect().Revision)
	}
	if task != nil {
		answer = withMeta(answer, wire.MetaRelatedTask, task)
	}
	return answer, nil
}

// withMeta sets one key of _meta or, given nil, removes it.
func withMeta(o wire.Object, key string, value wire.Raw) wire.Object {
	meta := o.Object("_meta")
	if value == nil && meta.Get(key) == nil {
		return o
	}
	return o.With("_meta", meta.With(key, value).OrAbsent())
}

// stalled is a call that cannot go on, though the server is well.
type stalled string

func (s stalled) Error() string { return string(s) }

// explain says why there is no response, in words that a model can act on.
func (r *relay) explain(err error) (audit.Outcome, *wire.Message) {
	const check = "It may have run: check before repeating a change."
	failure, cause, name := upstream.FailureOf(err), context.Cause(r.ctx), r.part.Name
	why, isStalled := errors.AsType[stalled](err)
	if cause == nil && !isStalled {
		r.path.Logger.Warn("a request failed", "connection", name, "method", r.method, "reason", failure.Reason,
			"request_id", r.caller.RequestID)
	}
	switch {
	case isStalled && cause == nil:
		return audit.ServerError, r.failure("The server %q could not finish: %s.", name, why)
	case errors.Is(cause, context.Canceled):
		return audit.Cancelled, r.failure("The call was cancelled.")
	case failure.NeedsSignIn:
		return audit.Unavailable, r.askToSignIn(failure.Reason)
	case !failure.MayHaveRun:
		return audit.Unavailable, r.failure("The server %q is unavailable: %s. The call did not run, so it is safe to try again later.",
			name, failure.Reason)
	case errors.Is(cause, errTimeout):
		return audit.Timeout, r.failure("The call to the server %q timed out, so its outcome is unknown. %s", name, check)
	case errors.Is(cause, errStopping):
		return audit.Unknown, r.failure("Jackfield stopped before the server %q answered, so the outcome is unknown. %s", name, check)
	}
	return audit.Unknown, r.failure("The server %q failed: %s. The outcome is unknown. %s", name, failure.Reason, check)
}
