package upstream

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// dialSSE opens the HTTP+SSE transport: a GET whose first event says where to POST.
func dialSSE(ctx context.Context, s *Session, e Endpoint) error {
	r, err := newRemote(s, e)
	if err != nil {
		return err
	}
	// The stream outlives ctx, once it is open.
	defer context.AfterFunc(ctx, func() { s.end(ctx.Err()) })()
	body, err := r.events(r.request(s.life, http.MethodGet, r.url, r.headerFor(false), nil))
	if err != nil {
		return timeoutOr(ctx, err)
	}
	events := s.eventsOf(s.life, body)
	postTo, err := readEndpoint(events, r.url)
	if err != nil {
		_ = body.Close()
		return timeoutOr(ctx, err)
	}

	link := &duplex{session: s, release: func() {}, lastWords: func() string { return "" }}
	link.write = func(ctx context.Context, message []byte) error {
		err := r.deliver(r.request(ctx, http.MethodPost, postTo, r.headerFor(true), message))
		if failure, ok := errors.AsType[*Failure](err); ok && failure.status == http.StatusNotFound {
			failure.Stale = true
		}
		return err
	}
	s.link = link
	go func() {
		defer func() { _ = body.Close() }()
		for {
			event, err := events.Next()
			if err != nil {
				s.end(FailureOf(err))
				return
			}
			if event.Name == "message" {
				link.dispatch(event.Data, nil)
			} else {
				s.pace.spend(s.life, noticeCost, len(event.Data))
			}
		}
	}()
	return nil
}

func timeoutOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func readEndpoint(events *wire.EventReader, base *url.URL) (*url.URL, error) {
	for {
		event, err := events.Next()
		if err != nil {
			return nil, notMCP("its event stream names no endpoint")
		}
		if event.Name != "endpoint" {
			continue
		}
		endpoint, err := base.Parse(strings.TrimSpace(string(event.Data)))
		if err != nil || !egress.SameOrigin(base, endpoint) {
			return nil, &Failure{Reason: "it asked for messages at another origin, which would get its credential"}
		}
		return endpoint, nil
	}
}
