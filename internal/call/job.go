package call

import (
	"context"
	"fmt"
	"net/http"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/pin"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/tracing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// job is one request on its way to a server.
type job struct {
	path    *Path
	caller  *Caller
	toolset *toolset.Toolset
	method  string
	asked   wire.Object // the params as the host sent them

	part     *toolset.Part
	tool     *toolset.Tool // if it is a tool call
	taskTool *toolset.Tool // that began the task, if it is about one
	params   wire.Object   // as the server gets them
	header   http.Header
	state    requestState  // from the round before, if any
	span     *tracing.Span // nil unless requests are traced
	weight   int           // what it counts for among its member's open calls

	// The rest is for a tool call.
	record   *audit.Call
	checked  check.Call
	awaited  *approval.Approval // that was given while the call waited
	approval *approval.Approval // that it is sent under
	heldBy   string             // the id of the approval that it was not sent for
}

// find looks something up by its exposed name. Before it gives up, it lets the
// likely server finish starting or listing, and looks again.
func (j *job) find(ctx context.Context, name string, lookUp func() bool) bool {
	if lookUp() {
		return true
	}
	likely := j.toolset.LikelyPart(name)
	if likely == nil {
		return false
	}
	likely.Server.Settle(ctx, j.caller.Caller)
	if current, err := j.path.Toolsets.For(ctx, j.caller.Actor, j.toolset.Scope, j.caller.Caller); err == nil {
		j.toolset = current
	}
	return lookUp()
}

// unknown is the error for a name that nothing offered has.
func (j *job) unknown(kind, name string) *wire.Message {
	text := fmt.Sprintf("Unknown %s: %.128s", kind, name)
	if signIn, needed := j.toolset.SignInFor(name); needed {
		if elicited := j.elicitSignIn(signIn); elicited != nil {
			return elicited
		}
		text += ". Its server needs authorization. " + signIn.Advice()
	} else if j.toolset.IsHeld(pin.Kind(kind), name) {
		text += ". It is new or has changed, and waits for someone who manages its server to accept that."
	} else if likely := j.toolset.LikelyPart(name); likely != nil && likely.Listing.Digest == "" {
		text += fmt.Sprintf(". The server %q is unavailable: %s.", likely.Name, likely.Outage())
	}
	return invalid("%s", text)
}

// forward sends the request on, and returns the response as the host should get it.
func (j *job) forward(ctx context.Context) *wire.Message {
	if refusal := j.openState(); refusal != nil {
		j.refuse()
		return refusal
	}
	if j.state.Handle != "" {
		return j.resume(ctx)
	}
	if !j.enter() {
		return j.tooManyOpen()
	}
	defer j.leave()
	if j.tool != nil {
		if response := j.clear(ctx); response != nil {
			return response
		}
	}
	if err := j.begin(); err != nil {
		return j.unrecorded()
	}
	// An older server asks in mid-call, and a stateless host can be asked only by ending the response.
	server := j.part.Server
	if j.caller.stateless() && j.takesInput() && server.Dialect().Revision != wire.Stateless &&
		server.Relayed(j.caller.Capabilities)&wire.AnyInput != 0 {
		return j.runParked(ctx)
	}
	r := j.newRelay(ctx, j.caller.Peer)
	return r.run()
}

// takesInput reports whether the method may be answered with input_required.
func (j *job) takesInput() bool {
	return j.method == wire.ToolsCall || j.method == wire.PromptsGet || j.method == wire.ResourcesRead
}

// failure reports a problem of ours or the server's: to a model as a tool error, and otherwise as a JSON-RPC error.
func (j *job) failure(format string, args ...any) *wire.Message {
	if j.method == wire.ToolsCall {
		return &wire.Message{Body: wire.ToolError(fmt.Sprintf(format, args...))}
	}
	return failed(wire.NewError(wire.CodeInternal, format, args...))
}
