package upstream

import (
	"context"
	"errors"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Topic is one resource or one task whose updates are wanted.
type Topic struct{ URI, TaskID string }

// Follow has the server send a topic's updates to the session's owner until stop is called.
func (s *Session) Follow(ctx context.Context, topic Topic) (stop func(), err error) {
	if s.stateless() {
		return s.listenTo(ctx, topic)
	}
	params := wire.Object{{Name: "uri", Value: wire.String(topic.URI)}}
	if _, err := s.Call(ctx, &Request{Method: wire.Subscribe, Params: params}); err != nil {
		return nil, err
	}
	return func() {
		ctx, cancel := context.WithTimeout(s.life, sendTimeout)
		defer cancel()
		_, _ = s.Do(ctx, &Request{Method: wire.Unsubscribe, Params: params}) // Updates that still come are dropped.
	}, nil
}

func (s *Session) listenTo(ctx context.Context, topic Topic) (func(), error) {
	filter, name, capabilities := "resourceSubscriptions", topic.URI, wire.Capabilities(0)
	if topic.TaskID != "" {
		filter, name, capabilities = "taskIds", topic.TaskID, wire.Tasks
	}
	stop, err := s.listen(ctx, wire.Object{{Name: filter, Value: wire.Array(wire.String(name))}}, capabilities)
	if s.Dialect.Transport != Stdio {
		return stop, err
	}
	if err != nil {
		go s.renewLists()
		return nil, err
	}
	return func() {
		stop()
		go s.renewLists()
	}, nil
}

// renewLists subscribes to list changes afresh. A server on the Go SDK forgets
// them when any subscription of the same process ends.
func (s *Session) renewLists() {
	const settle = 100 * time.Millisecond // for the cancellations to be handled
	s.listsMu.Lock()
	defer s.listsMu.Unlock()
	if s.stopLists == nil {
		return
	}
	s.stopLists()
	if timing.Sleep(s.life, settle) {
		s.followLists(s.life)
		s.options.Owner.Interrupted()
	}
}

// followLists asks a stateless server for the list changes that an older one sends unasked.
func (s *Session) followLists(ctx context.Context) {
	var filter wire.Object
	for _, list := range wire.Lists {
		if capability, _ := s.Info.Offers(list.Capability); capability.True("listChanged") {
			filter = filter.With(list.Filter, wire.Bool(true))
		}
	}
	if !s.stateless() || filter == nil {
		return
	}
	// The first listing should come after the subscription, so that no change falls between them.
	subscribed := make(chan struct{})
	wanted, stop := context.WithCancel(s.life)
	s.stopLists = stop
	go func() {
		defer close(subscribed)
		if stop, err := s.listen(wanted, filter, 0); err == nil {
			context.AfterFunc(wanted, stop)
		} else if wanted.Err() == nil {
			s.options.Logger.Debug("the server does not report list changes", "reason", FailureOf(err).Reason)
		}
	}()
	awaitBriefly(ctx, subscribed)
}

// awaitBriefly waits for something that is useful but not needed.
func awaitBriefly(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(250 * time.Millisecond):
	}
}

// acknowledgement receives the subset of a filter that the server granted.
type acknowledgement chan wire.Object

func (a acknowledgement) Notify(m *wire.Message) {
	if m.Method == wire.Acknowledged {
		select {
		case a <- m.Body.Object("notifications"):
		default:
		}
	}
}

func (acknowledgement) Ask(context.Context, string, wire.Object) (wire.Object, *wire.Error) {
	return nil, wire.NewError(wire.CodeInvalidRequest, "A subscription takes no requests.")
}

// listen holds a subscription open, renewing it whenever it ends. It returns once the first is granted.
func (s *Session) listen(ctx context.Context, filter wire.Object, capabilities wire.Capabilities) (func(), error) {
	life, stop := context.WithCancel(s.life)
	granted, ended := make(acknowledgement, 1), make(chan error, 1)
	request := &Request{
		Method: wire.Listen, Params: wire.Object{{Name: "notifications", Value: filter.Raw()}},
		Capabilities: capabilities, Peer: granted,
	}
	go s.keepOpen(life, func() bool {
		_, err := s.Call(life, request)
		select {
		case ended <- err:
		default:
		}
		_, refused := errors.AsType[*wire.Error](err)
		return !refused
	})

	var err error
	select {
	case subset := <-granted:
		for _, m := range subset {
			if string(m.Value) == "true" || len(wire.ArrayOf(m.Value)) > 0 {
				return stop, nil
			}
		}
	case err = <-ended:
	case <-ctx.Done():
		err = ctx.Err()
	}
	stop()
	if err == nil {
		err = wire.NewError(wire.CodeInvalidParams, "The server did not grant the subscription.")
	}
	return nil, err
}

// keepOpen runs a stream again whenever it ends, until stream returns false or ctx ends.
func (s *Session) keepOpen(ctx context.Context, stream func() (again bool)) {
	const first, longest = 100 * time.Millisecond, 30 * time.Second
	for pause := first; ; pause = min(2*pause, longest) {
		opened := time.Now()
		if !stream() {
			return
		}
		if time.Since(opened) > 5*time.Second {
			pause = first
		}
		if !timing.Sleep(ctx, pause) {
			return
		}
		s.options.Owner.Interrupted()
	}
}
