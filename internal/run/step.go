package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/spend"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
)

// setting is the agent as it is at one step. Each step looks again, so a change or a lost right holds from the next.
type setting struct {
	agent.Current
	model *model.Ready
	tools *toolset.Toolset
}

func (w *worker) currentSetting(ctx context.Context) (s setting, err error) {
	actor, err := w.Directory.Current(ctx, w.actor)
	if fault.KindOf(err) != "" {
		return s, errRevoked
	} else if err != nil {
		return s, err
	}
	w.actor = actor
	if s.Current, err = w.versionFor(ctx, actor, w.row); err != nil {
		return s, failing(AccessLost, err)
	} else if s.AgentID != w.AgentID {
		return s, failing(AccessLost, errAgentDeleted)
	}
	if s.model, err = w.Models.Open(ctx, w.OrgID, s.Model); err != nil {
		return s, failing(ModelFailed, err)
	}
	s.tools, err = w.toolsetFor(ctx, s.model)
	return s, failing(AccessLost, err)
}

// step asks the model once, and makes the calls that it asks for.
func (w *worker) step(ctx context.Context) error {
	s, err := w.currentSetting(ctx)
	if err != nil {
		return err
	} else if w.Steps >= s.Steps() {
		return &ending{Failed, StepLimit, fmt.Sprintf("the model was still calling tools after %d steps, the agent's limit", w.Steps)}
	}
	request, err := w.request(ctx, s)
	if err != nil {
		return err
	}
	w.feed.beginReply(w.history[len(w.history)-1].Seq)
	reply, booking, err := w.ask(ctx, s, request, w.feed.write)
	if err != nil {
		return w.keepPartial(booking, err)
	}
	w.Steps++

	said := w.newEntry(model.Assistant, body{Parts: reply.Message.Parts, Origin: reply.Message.Origin, Targets: map[string]Target{}})
	calls, c := said.calls(), change{entries: []*entry{said}, booking: booking, isStep: true}
	for _, call := range calls {
		said.Body.Targets[call.CallID] = targetOf(s.tools, call)
	}
	switch {
	case reply.Stop == model.CutOff:
		c.end = &ending{Failed, OutputLimit, "the model's reply was cut off at its limit of output or context"}
	case reply.Stop == model.Declined:
		c.end = &ending{Failed, Declined, "the model declined to answer"}
	case len(calls) == 0:
		c.end = completed
	}
	for i := 0; c.end != nil && i < len(calls); i++ {
		c.entries = append(c.entries, w.resultEntry(*said, calls[i], toolError(notRunAtEnd)))
	}
	if err := w.commit(c); err != nil || c.end != nil {
		return err
	}
	return w.inParallel(s, calls, func(t *toolCall) error { return t.begin(ctx) })
}

// ask is the one way to the model, so that every request is held to the budgets. The caller stores the booking, if there is one.
func (w *worker) ask(ctx context.Context, s setting, request model.Request, onDelta func(model.Delta)) (model.Reply, *spend.Entry, error) {
	if err := spend.Check(ctx, w.DB.Read, w.OrgID, w.Agent, s.Budget.MonthlyUSD); err != nil {
		return model.Reply{}, nil, failing(OverBudget, err)
	}
	reply, err := s.model.Complete(ctx, request, onDelta)
	cost, priced := s.model.Cost(reply.Usage)
	priced = priced && (err != nil || reply.Usage != model.Usage{}) // Some compatible servers never say what a reply used.
	booking := &spend.Entry{OrgID: w.OrgID, Agent: w.Agent, Model: s.Model, MemberID: w.MemberID, Usage: reply.Usage, Cost: cost, Unpriced: !priced}
	return reply, booking, failing(ModelFailed, err)
}

// keepPartial books a request that failed, keeps what the person has seen of its reply, and returns why it failed.
func (w *worker) keepPartial(booking *spend.Entry, why error) error {
	seen, hasBegun := w.feed.written()
	if booking == nil || booking.Usage == (model.Usage{}) && !hasBegun {
		return why
	}
	booking.Unpriced = true // The provider charges for more than it has told of.
	c, interrupted := change{booking: booking}, w.interrupted.Load()
	if seen != "" && (interrupted == nil || !errors.Is(*interrupted, errStopping)) {
		c.entries = []*entry{w.newEntry(model.Assistant, body{Parts: texts(seen)})}
	}
	if err := w.commit(c); err != nil {
		return err
	}
	return why
}
