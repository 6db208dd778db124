package gateway

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/socket"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// maxQueued bounds what waits for a slow reader; further notifications are dropped.
	maxQueued = 4 << 20
	// A reader gets this long for each write, and more for a large one.
	writePatience = 30 * time.Second
	slowestReader = 64 << 10 // bytes a second
	// smallWrite fits in a socket's buffer, so it needs no deadline.
	smallWrite = 16 << 10
	// selfMeasured is a body so short that net/http gives its length, at less cost.
	selfMeasured = 1 << 10
)

var contentJSON = []string{wire.JSONType}

// stream is an HTTP response. It is one JSON message, unless something must be
// sent before that, which makes it an event stream. Sending never blocks: a
// goroutine writes while there is something to write.
type stream struct {
	w         http.ResponseWriter
	request   *http.Request
	keepAlive time.Duration
	jsonOnly  bool

	writer sync.WaitGroup

	mu      sync.Mutex
	queue   []byte
	events  bool // it has become an event stream
	writing bool // the writer is running, or is held back
	started bool // the header is written
	closed  bool
	timer   *time.Timer
}

// send queues a message, and reports whether the host can get it.
func (s *stream) send(m *wire.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A response has been waited for, and there is only one for each request.
	if s.closed || s.jsonOnly || len(s.queue) > maxQueued && (!m.IsResponse() || len(s.queue) > 16*maxQueued) {
		return false
	}
	s.enqueue(wire.AppendEvent(s.queue, m))
	return true
}

// sendText queues bytes that are already in the stream's format.
func (s *stream) sendText(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.enqueue(append(s.queue, text...))
}

// enqueue needs s.mu.
func (s *stream) enqueue(queue []byte) {
	s.queue, s.events = queue, true
	if !s.writing {
		s.writing = true
		s.writer.Go(s.drain)
	}
}

// hold keeps what is sent in the queue, until release puts its message ahead of that.
func (s *stream) hold() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writing = true
}

func (s *stream) release(first *wire.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writing = false
	s.enqueue(append(wire.AppendEvent(nil, first), s.queue...))
}

// keepOpen sends comments from now on, so that nothing between us and the host gives up on a quiet response.
func (s *stream) keepOpen() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.jsonOnly {
		return
	}
	s.timer = time.AfterFunc(s.keepAlive, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.closed {
			s.enqueue(append(s.queue, wire.KeepAlive...))
			s.timer.Reset(s.keepAlive)
		}
	})
}

func (s *stream) drain() {
	for {
		s.mu.Lock()
		queue, first := s.queue, !s.started
		s.queue, s.started, s.writing = nil, true, len(queue) > 0
		s.mu.Unlock()
		if len(queue) == 0 {
			return
		}
		if first {
			wire.SetStreamHeaders(s.w.Header().Set)
		}
		// A failed write ends the request's context, which ends its handler.
		s.allowTimeFor(len(queue))
		if _, err := s.w.Write(queue); err != nil || s.flush() != nil {
			s.mu.Lock()
			s.closed, s.queue = true, nil
			s.mu.Unlock()
			return
		}
	}
}

// flush also lifts the deadline, which over HTTP/2 would end a stream that is merely quiet.
func (s *stream) flush() error {
	controller := http.NewResponseController(s.w)
	err := controller.Flush()
	if s.request.ProtoMajor > 1 {
		_ = controller.SetWriteDeadline(time.Time{})
	}
	return err
}

func (s *stream) allowTimeFor(size int) {
	_ = http.NewResponseController(s.w).SetWriteDeadline(time.Now().Add(writePatience + time.Duration(size/slowestReader)*time.Second))
}

// close waits for what is queued, and reports whether this is an event stream. Nothing can be sent afterwards.
func (s *stream) close() (events bool) {
	s.mu.Lock()
	s.closed, events = true, s.events
	if s.timer != nil {
		s.timer.Stop()
	}
	s.mu.Unlock()
	if events {
		s.writer.Wait()
		s.allowTimeFor(0)
	}
	return events
}

// finish ends the response with a message, which it releases.
func (s *stream) finish(status int, m *wire.Message) {
	buffer := wire.NewBuffer()
	defer buffer.Release()
	defer m.Release()
	if s.close() {
		buffer.B = wire.AppendEvent(buffer.B, m)
		s.write(buffer.B)
		return
	}
	before, large, after := m.AppendAround(buffer.B, smallWrite)
	buffer.B = before
	s.beginJSON(status, len(before)+len(large)+len(after))
	if large == nil {
		s.write(before)
		return
	}
	defer socket.Cork(s.request.Context())()
	s.write(before)
	s.write(large)
	s.write(after)
	_ = http.NewResponseController(s.w).Flush()
}

func (s *stream) beginJSON(status, size int) {
	header := s.w.Header()
	if header["Content-Type"] = contentJSON; size > selfMeasured {
		header["Content-Length"] = []string{strconv.Itoa(size)}
	}
	s.w.WriteHeader(status)
}

func (s *stream) write(data []byte) {
	if len(data) > smallWrite {
		s.allowTimeFor(len(data))
	}
	_, _ = s.w.Write(data) // A host that has left needs no report.
}
