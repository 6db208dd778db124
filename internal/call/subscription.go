package call

import (
	"context"
	"errors"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Subscription passes on the updates of one resource or task, for as long as the caller's toolset has it.
type Subscription struct {
	path   *Path
	topic  upstream.Topic // as the host names it
	notify func(*wire.Message)

	mu      sync.Mutex
	server  *connection.Server
	stop    func()
	stopped bool
}

// Subscribe has notify called with the updates of a topic, named as the host knows it.
func (p *Path) Subscribe(
	ctx context.Context, caller *Caller, t *toolset.Toolset, topic upstream.Topic, notify func(*wire.Message),
) (*Subscription, *wire.Error) {
	s := p.NewSubscription(topic, notify)
	return s, s.Renew(ctx, caller, t)
}

// NewSubscription returns one that follows nothing until it is renewed.
func (p *Path) NewSubscription(topic upstream.Topic, notify func(*wire.Message)) *Subscription {
	return &Subscription{path: p, topic: topic, notify: notify}
}

// Renew follows the topic to the server that has it in this toolset, if any does.
func (s *Subscription) Renew(ctx context.Context, caller *Caller, t *toolset.Toolset) *wire.Error {
	j := &job{path: s.path, caller: caller, toolset: t}
	topic, refusal := j.findTopic(ctx, s.topic)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped || refusal == nil && j.part.Server == s.server {
		return nil
	}
	if s.leave(); refusal != nil {
		return refusal
	}

	stop, err := j.part.Server.Follow(ctx, caller.Caller, topic, func(m *wire.Message) {
		update := withMeta(m.Body, wire.MetaSubscription, nil)
		switch {
		case topic.TaskID != "":
			checked, ok := j.checkTaskUpdate(update)
			if !ok {
				return
			}
			update = j.exposeTask(checked)
		case update.Text("uri") == topic.URI:
			update = update.With("uri", wire.String(s.topic.URI))
		default:
			update = t.ExposeField(j.part, update, "uri")
		}
		s.notify(&wire.Message{Method: m.Method, Body: update})
	})
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal
	} else if err != nil {
		return wire.NewError(wire.CodeInternal, "The server %q is unavailable: %s.", j.part.Name, upstream.FailureOf(err).Reason)
	}
	s.server, s.stop = j.part.Server, stop
	return nil
}

// findTopic returns the server's name for a topic, and sets j.part.
func (j *job) findTopic(ctx context.Context, exposed upstream.Topic) (topic upstream.Topic, refusal *wire.Error) {
	if exposed.TaskID != "" {
		topic.TaskID, refusal = j.findTask(ctx, exposed.TaskID)
		return topic, refusal
	}
	switch j.part, topic.URI = j.toolset.Resource(exposed.URI); {
	case j.part == nil || topic.URI == "":
		return topic, noSuchResource(j.caller.Revision, exposed.URI)
	case !j.part.Subscribable():
		return topic, wire.NewError(wire.CodeInvalidParams, "This resource's server does not send updates.")
	}
	return topic, nil
}

// Stop ends the subscription, at the server too.
func (s *Subscription) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.leave()
}

func (s *Subscription) leave() {
	if s.stop != nil {
		s.stop()
	}
	s.server, s.stop = nil, nil
}
