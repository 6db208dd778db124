package call

import (
	"bytes"
	"context"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// maxHeard bounds the bytes of the notifications that are kept of one call.
const maxHeard = 256 << 10

// Single is a tool call by someone who is no MCP host.
type Single struct {
	Scope             toolset.Scope
	Tool              string
	Arguments         []byte
	Limits            wire.Limits
	Client, RequestID string
	Impatient         bool
}

// Exchange is the messages of a call, as a host would have sent and got them.
type Exchange struct {
	RequestID         string
	Request, Response *wire.Message
	Notifications     []wire.Raw
}

// Visitor returns a caller that stays for one request, and can be asked nothing.
func Visitor(actor *identity.Actor) *Caller {
	host := &connection.Host{ID: actor.KeyID, MemberID: actor.MemberID}
	host.Touch(time.Now())
	return &Caller{Caller: connection.Caller{Host: host}, Actor: actor, Revision: wire.LastSession}
}

// WantsProgress is a _meta that lets a long tool that reports progress outlast the idle limit.
var WantsProgress = wire.Raw(`{"progressToken":0}`)

// Once makes a single call. A fault says that it was refused; a server's own error is in the response.
func (p *Path) Once(ctx context.Context, actor *identity.Actor, in Single) (Exchange, error) {
	in.Arguments, in.RequestID = bytes.TrimSpace(in.Arguments), p.RequestID(in.RequestID)
	caller, request := in.caller(actor), &wire.Message{ID: wire.Int(1), Method: wire.ToolsCall, Body: in.params()}
	defer caller.Host.Leave()

	t, err := p.Toolsets.For(ctx, actor, in.Scope, caller.Caller)
	if malformed := in.Limits.CheckArguments(in.Arguments); err == nil && malformed != nil {
		err = fault.New(fault.Invalid, "%s", malformed.Message)
	}
	if err != nil {
		p.Refuse(caller, in.Scope, request.Method, request.Body)
		return Exchange{}, err
	}
	response, heard := p.doSeated(ctx, caller, t, in)
	if tool := t.Called(request.Body, 0); tool != nil && tool.NeedsWrite {
		return Exchange{}, identity.ErrReadOnly
	} else if response.Error != nil && (tool == nil || tool.Hidden) {
		return Exchange{}, fault.New(fault.NotFound, "%s", response.Error.Message)
	}
	response.ID = request.ID
	return Exchange{caller.RequestID, request, response, heard}, nil
}

func (in Single) caller(actor *identity.Actor) *Caller {
	caller := Visitor(actor)
	caller.Client, caller.RequestID, caller.Impatient = in.Client, in.RequestID, in.Impatient
	return caller
}

func (in Single) params() wire.Object {
	return wire.Object{{Name: "name", Value: wire.String(in.Tool)}, {Name: "arguments", Value: in.Arguments}, {Name: "_meta", Value: WantsProgress}}
}

func (p *Path) doSingle(ctx context.Context, caller *Caller, t *toolset.Toolset, in Single) (response *wire.Message, notifications []wire.Raw) {
	heard := new(listener)
	caller.Peer = heard
	response = p.Do(ctx, caller, t, wire.ToolsCall, in.params())
	heard.mu.Lock()
	defer heard.mu.Unlock()
	return response, heard.notifications
}

// listener is a peer that keeps what it is told, and answers nothing.
type listener struct {
	Deaf
	mu            sync.Mutex
	notifications []wire.Raw
	size          int
}

func (l *listener) Notify(m *wire.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.size += m.Body.Size(); l.size <= maxHeard {
		l.notifications = append(l.notifications, m.Bytes())
	}
}

// Deaf is a peer that keeps nothing, and answers nothing.
type Deaf struct{}

// Notify implements upstream.Peer.
func (Deaf) Notify(*wire.Message) {}

// Ask implements upstream.Peer.
func (Deaf) Ask(context.Context, string, wire.Object) (wire.Object, *wire.Error) {
	return nil, wire.NewError(wire.CodeMethodNotFound, "This caller cannot be asked.")
}
