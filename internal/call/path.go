// Package call is the one path from a caller to a server: every use of a tool,
// prompt, resource or task is checked, recorded, forwarded and translated here.
package call

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/overflow"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/tracing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/vault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Caller is who makes a request, and how to reach them while it lasts.
type Caller struct {
	connection.Caller
	Actor     *identity.Actor
	Client    string // as the host names itself
	Revision  wire.Revision
	LogLevel  wire.LogLevel
	RequestID string

	// Peer gets the request's progress, logs and questions.
	Peer upstream.Peer
	// Header is a stateless HTTP request's, whose Mcp-Param-* values must match the arguments.
	Header http.Header
	// Transport is the header of any HTTP request, which may name the caller's span.
	Transport http.Header

	// Conversation and RunID are set when Jackfield drives the model.
	Conversation, RunID string
	// Gone is closed when nobody can get the response any more, even if that does not cancel the request.
	Gone <-chan struct{}
	// Impatient has a held call answered at once, not after a wait for its approval.
	Impatient bool
	// Witness, if set, is told how a tool call ended, and which approval holds it, if one does. No server can forge that.
	Witness func(outcome audit.Outcome, approvalID string)

	wrapper string // the tool of tool search through which the call came, if any
}

func (c *Caller) stateless() bool { return c.Revision == wire.Stateless }

// Options configure a Path.
type Options struct {
	Directory *identity.Directory
	Toolsets  *toolset.Resolver
	Log       *audit.Log
	DB        *db.DB
	Vault     *vault.Vault
	Node      *cluster.Node
	Seats     *seat.Seats
	Logger    *slog.Logger
	Checks    check.Set
	Approvals *approval.Approvals
	Tracer    *tracing.Tracer // nil if there is no collector
	// Observe is told of each tool call that has ended; c is nil if no tool was found.
	Observe func(c *connection.Connection, outcome audit.Outcome, took time.Duration)

	MaxOpenCalls int           // of one member
	IdleTimeout  time.Duration // without progress
	TotalTimeout time.Duration
	InputTimeout time.Duration // for a stateless host to come back with its answers
	ApprovalWait time.Duration // before a held call is answered with its link
}

// Path carries calls.
type Path struct {
	Options
	arguments *vault.Digester
	open      openCalls
	parking   parking
	tickets   tickets
	rests     overflow.Store

	instance string // makes request ids unique across restarts
	requests atomic.Uint64

	mu      sync.Mutex
	running map[*relay]struct{}

	draining chan struct{}
	drain    sync.Once
}

// NewPath returns a path.
func NewPath(o Options) *Path {
	p := &Path{
		Options: o, arguments: o.Vault.Digester("arguments"), running: map[*relay]struct{}{}, draining: make(chan struct{}),
		instance: "req_" + strings.ToLower(rand.Text()[:8]), parking: parking{byHandle: map[string]*parked{}, byMember: map[string]int{}},
		open: openCalls{byMember: map[string]int{}},
	}
	p.answerPeers()
	return p
}

// HeaderRequestID carries a request's id in both directions.
const HeaderRequestID = "X-Request-Id"

// RequestID returns the id that a caller or its proxy offered, if it is short and plain, and otherwise a new one.
func (p *Path) RequestID(offered string) string {
	if offered != "" && len(offered) <= 128 && httpguts.ValidHeaderFieldName(offered) {
		return offered
	}
	return string(strconv.AppendUint(append(make([]byte, 0, 32), p.instance...), p.requests.Add(1), 36))
}

// Handles reports whether the method is one that Do takes.
func Handles(method string) bool { return wire.NameParam(method) != "" || method == wire.Completion }

// Do answers a request for one of the toolset's servers. The response has no id.
// Ending ctx cancels the request at the server.
func (p *Path) Do(ctx context.Context, caller *Caller, t *toolset.Toolset, method string, params wire.Object) *wire.Message {
	j := &job{path: p, caller: caller, toolset: t, method: method, asked: params}
	if t.Use.ToolSearch && method == wire.ToolsCall {
		j.unwrap()
	}
	if p.Tracer != nil {
		return j.traced(ctx)
	}
	return j.do(ctx)
}

func (j *job) do(ctx context.Context) *wire.Message {
	switch j.method {
	case wire.ToolsCall:
		return j.callTool(ctx)
	case wire.PromptsGet:
		return j.getPrompt(ctx)
	case wire.ResourcesRead:
		return j.readResource(ctx)
	case wire.Completion:
		return j.complete(ctx)
	}
	return j.useTask(ctx)
}

// Drain returns when no call is running. Those left when ctx ends are cancelled.
func (p *Path) Drain(ctx context.Context) {
	p.drain.Do(func() { close(p.draining) })
	for {
		relayed := p.Seats.HasHeir() // Hosts' answers can still come, by way of a replica that stays.
		p.mu.Lock()
		left := len(p.running)
		for r := range p.running {
			if ctx.Err() != nil || r.questions.Load() > 0 && (!relayed || r.caller.RunID != "") {
				r.cancel(errStopping)
			}
		}
		p.mu.Unlock()
		if left == 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// CancelRevoked cancels the running calls whose keys have ended.
func (p *Path) CancelRevoked() {
	p.cancelWhere(func(c *Caller) bool { return c.Actor.Life().Err() != nil })
}

// AbandonCall cancels what is parked of one call of a run.
func (p *Path) AbandonCall(runID, requestID string) {
	p.cancelWhere(func(c *Caller) bool { return c.RunID == runID && c.RequestID == requestID })
}

// AbandonRun cancels what is parked of all calls of a run.
func (p *Path) AbandonRun(runID string) {
	p.cancelWhere(func(c *Caller) bool { return c.RunID == runID })
}

func (p *Path) cancelWhere(isMeant func(*Caller) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for r := range p.running {
		if isMeant(r.caller) {
			r.cancel(nil)
		}
	}
}

func (p *Path) track(r *relay, running bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if running {
		p.running[r] = struct{}{}
	} else {
		delete(p.running, r)
	}
}

func failed(e *wire.Error) *wire.Message { return &wire.Message{Error: e} }

func invalid(format string, args ...any) *wire.Message {
	return failed(wire.NewError(wire.CodeInvalidParams, format, args...))
}
