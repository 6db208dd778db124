package bridge

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	firstBackOff = 100 * time.Millisecond
	maxBackOff   = 5 * time.Second
	// openPatience is how long requests wait for the stream that would carry their effects.
	openPatience = time.Second
)

// openStream starts the session's standing GET stream, unless it has one.
func (b *bridge) openStream(s *session) {
	if s == nil || s.id == "" {
		return
	}
	s.listen.Do(func() {
		tried := make(chan struct{})
		b.streams.Go(func() { b.keepStream(s, sync.OnceFunc(func() { close(tried) })) })
		select {
		case <-tried:
		case <-time.After(openPatience):
		}
	})
}

// keepStream reads and reopens the stream for as long as s is the session.
func (b *bridge) keepStream(s *session, tried func()) {
	var lastID string
	for backOff, first := firstBackOff, true; ; backOff, first = min(2*backOff, maxBackOff), false {
		header := s.header()
		if lastID != "" {
			header.Set("Last-Event-ID", lastID)
		}
		resp, err := b.do(s.life, http.MethodGet, header, nil)
		tried()
		_, notOffered := refusedWith(err, http.StatusMethodNotAllowed)
		var retry time.Duration
		switch {
		case notOffered, first && isLost(s, err):
			// A 404 for a session just opened means that GET is not routed: renewing would never end.
			return
		case isLost(s, err):
			_, err = b.renew(s)
		case err == nil:
			opened := time.Now()
			events := wire.NewEventReader(resp.Body, b.limits.Bytes)
			events.LastID = lastID
			err = b.readEvents(s, events, func(message) bool { return false })
			lastID, retry = events.LastID, events.Retry
			events.Release()
			_ = resp.Body.Close()
			if time.Since(opened) > maxBackOff {
				backOff = firstBackOff
			}
		}
		if err != nil && s.life.Err() == nil {
			b.Logger.Debug("the notification stream is down", "reason", b.explain(err).Message)
		}
		// Jitter keeps the bridges of a restarted gateway from returning together.
		wait := backOff/2 + rand.N(backOff/2) //nolint:gosec // It is no secret.
		if !timing.Sleep(s.life, max(wait, retry)) {
			return
		}
	}
}
