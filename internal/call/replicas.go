package call

import (
	"bytes"
	"context"
	"encoding/gob"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// What replicas ask of each other's paths.
const (
	askTicket   = "call.ticket"
	askPage     = "call.page"
	askKeepRest = "call.rest"
	askOnce     = "call.once"
)

// peerPatience is how long a call waits for what another replica has in memory.
const peerPatience = 5 * time.Second

func (p *Path) answerPeers() {
	handle(p.Node, askTicket, func(_ context.Context, ticket string) (bool, error) { return p.tickets.use(ticket), nil })
	handle(p.Node, askPage, p.pageHere)
	handle(p.Node, askKeepRest, p.inheritRest)
	handle(p.Node, askOnce, p.onceForPeer)
}

// NeedsSeat reports whether a request must be served at its member's seat, because a server's state may bear on it.
func NeedsSeat(t *toolset.Toolset, capabilities wire.Capabilities, method string, params wire.Object) bool {
	var part *toolset.Part
	switch method {
	case wire.ToolsCall:
		if tool := t.Called(params, capabilities); tool != nil {
			part = tool.Part
		}
	case wire.PromptsGet:
		if prompt := t.Prompt(params.Text("name")); prompt != nil {
			part = prompt.Part
		}
	case wire.ResourcesRead:
		part, _ = t.Resource(params.Text("uri"))
	}
	if part != nil {
		return part.Server.KeepsState()
	}
	return slices.ContainsFunc(t.Parts, func(p *toolset.Part) bool { return p.Server.KeepsState() })
}

// HeldBy returns a name that says which replica has the thing, where there may be several.
func HeldBy(node *cluster.Node, name string) string {
	if !node.Shared() {
		return name
	}
	return node.ID + "." + name
}

// Holder returns the replica in a name that HeldBy made, such as a parked call's requestState, or "".
func Holder(name string) string {
	if replica, _, found := strings.Cut(name, "."); found {
		return replica
	}
	return ""
}

// ask and handle carry values as gob, which unlike JSON leaves any bytes in a string as they are.
func ask[Answer any](ctx context.Context, node *cluster.Node, replica, name string, question any) (answer Answer, err error) {
	payload, err := encode(question)
	if err == nil {
		payload, err = node.Ask(ctx, replica, name, payload)
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(payload)).Decode(&answer)
	}
	return answer, err
}

func handle[Question, Answer any](node *cluster.Node, name string, f func(context.Context, Question) (Answer, error)) {
	node.Handle(name, func(ctx context.Context, payload []byte) ([]byte, error) {
		var question Question
		if err := gob.NewDecoder(bytes.NewReader(payload)).Decode(&question); err != nil {
			return nil, err
		}
		answer, err := f(ctx, question)
		if err != nil {
			return nil, err
		}
		return encode(answer)
	})
}

func encode(value any) ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(value)
	return encoded.Bytes(), err
}
