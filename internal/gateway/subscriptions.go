package gateway

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// maxTopics bounds the resources and tasks that one session or one listen follows.
const maxTopics = 1000

var errTooManyTopics = wire.NewError(wire.CodeInvalidParams, "At most %d resources and tasks can be followed at once.", maxTopics)

// subscriptions holds what one session or one listen follows.
type subscriptions struct {
	mu      sync.Mutex
	byTopic map[upstream.Topic]*call.Subscription
	closed  bool
}

func (x *exchange) subscribe(
	ctx context.Context, all *subscriptions, caller *call.Caller, t *toolset.Toolset, topic upstream.Topic, notify func(*wire.Message),
) *wire.Error {
	all.mu.Lock()
	full := len(all.byTopic) >= maxTopics
	all.mu.Unlock()
	if full {
		return errTooManyTopics
	}
	s, refusal := x.Path.Subscribe(ctx, caller, t, topic, notify)
	if refusal != nil {
		return refusal
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byTopic == nil {
		all.byTopic = map[upstream.Topic]*call.Subscription{}
	}
	if all.closed || all.byTopic[topic] != nil {
		go s.Stop()
	} else {
		all.byTopic[topic] = s
	}
	return nil
}

func (all *subscriptions) remove(topic upstream.Topic) {
	all.mu.Lock()
	s := all.byTopic[topic]
	delete(all.byTopic, topic)
	all.mu.Unlock()
	if s != nil {
		s.Stop()
	}
}

func (all *subscriptions) uris() (uris []string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for topic := range all.byTopic {
		uris = append(uris, topic.URI)
	}
	return uris
}

// replace takes over what another replica followed. Nothing is followed here until renew.
func (all *subscriptions) replace(path *call.Path, uris []string, notify func(*wire.Message)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byTopic {
		go s.Stop()
	}
	all.byTopic = map[upstream.Topic]*call.Subscription{}
	for _, uri := range uris {
		all.byTopic[upstream.Topic{URI: uri}] = path.NewSubscription(upstream.Topic{URI: uri}, notify)
	}
}

// renew has each follow a changed toolset. One that cannot is tried again at the next change.
func (all *subscriptions) renew(ctx context.Context, caller *call.Caller, t *toolset.Toolset) {
	all.mu.Lock()
	current := slices.Collect(maps.Values(all.byTopic))
	all.mu.Unlock()
	for _, s := range current {
		_ = s.Renew(ctx, caller, t)
	}
}

// close does not wait for the servers.
func (all *subscriptions) close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, s := range all.byTopic {
		go s.Stop()
	}
	all.byTopic, all.closed = nil, true
}
