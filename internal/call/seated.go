package call

import (
	"context"
	"errors"

	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// What a caller is told when the replica that has their sessions cannot be found, and when it is lost during a request.
const (
	NoSeat   = "Jackfield's replicas cannot reach each other. The request did not run, so it is safe to try again later."
	SeatLost = "The replica of Jackfield that had this request was lost, so the outcome is unknown. It may have run: check before repeating a change."
)

// singleForPeer is a single call on its way to the member's seat.
type singleForPeer struct {
	OrgID, KeyID string
	Single       Single
}

type singleOutcome struct {
	HasMoved      bool
	Result        wire.Raw
	Error         *wire.Error
	Notifications []wire.Raw
}

// doSeated makes a single call where the member's other calls to its server are made.
func (p *Path) doSeated(ctx context.Context, caller *Caller, t *toolset.Toolset, in Single) (response *wire.Message, heard []wire.Raw) {
	if !NeedsSeat(t, 0, wire.ToolsCall, in.params()) {
		return p.doSingle(ctx, caller, t, in)
	}
	actor := caller.Actor
	err := p.Seats.Visit(ctx, actor.OrgID, actor.MemberID, func(s *seat.Seat) error {
		if s.IsHere() {
			response, heard = p.doSingle(ctx, caller, t, in)
			return nil
		}
		outcome, err := ask[singleOutcome](ctx, p.Node, s.Replica, askOnce, singleForPeer{actor.OrgID, actor.KeyID, in})
		if outcome.HasMoved {
			return seat.ErrMoved
		}
		response, heard = &wire.Message{Body: wire.ObjectOf(outcome.Result), Error: outcome.Error}, outcome.Notifications
		return err
	})
	switch {
	case errors.Is(err, seat.ErrMoved):
		return &wire.Message{Body: wire.ToolError(NoSeat)}, nil
	case err != nil:
		return &wire.Message{Body: wire.ToolError(SeatLost)}, nil
	}
	return response, heard
}

func (p *Path) onceForPeer(ctx context.Context, q singleForPeer) (outcome singleOutcome, err error) {
	var (
		actor  *identity.Actor
		caller *Caller
		t      *toolset.Toolset
	)
	if actor, err = p.Directory.Acting(ctx, q.OrgID, q.KeyID); err == nil {
		caller = q.Single.caller(actor)
		defer caller.Host.Leave()
		t, err = p.Toolsets.For(ctx, actor, q.Single.Scope, caller.Caller)
	}
	if err != nil {
		unsent := job{path: p, caller: &Caller{RequestID: q.Single.RequestID}}
		return singleOutcome{Result: wire.ToolError("The call did not run: " + unsent.wordsFor(err) + ".").Raw()}, nil
	}
	isHere := p.Seats.Receive(ctx, actor.OrgID, actor.MemberID, func(*seat.Seat) {
		response, heard := p.doSingle(ctx, caller, t, q.Single)
		outcome = singleOutcome{Result: response.Body.Raw(), Error: response.Error, Notifications: heard}
	})
	outcome.HasMoved = !isHere
	return outcome, nil
}
