package upstream

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// maxErrorBytes bounds the body of an HTTP error, which is read only for a JSON-RPC error in it.
	maxErrorBytes = 64 << 10
	// defaultRetry is the pause before resuming a stream whose server named none.
	defaultRetry = 100 * time.Millisecond
)

// streamable is the Streamable HTTP transport, of either era.
type streamable struct {
	*remote
	session   *Session
	sessionID []string // set by the handshake, before the link is used by anyone else
	calls     sync.Map // of *keptCall: by tool for a stateless server, and otherwise one
	gate      wire.Gate
}

// keptCall is a tool's request, good for as long as its token.
type keptCall struct {
	post  *egress.Post
	token *Token
}

func dialStreamable(s *Session, e Endpoint) error {
	r, err := newRemote(s, e)
	s.link = &streamable{remote: r, session: s}
	return err
}

func (l *streamable) headerFor(hasBody bool) http.Header {
	header := l.remote.headerFor(hasBody)
	header[wire.HeaderVersion] = []string{string(*l.session.revision.Load())}
	if l.sessionID != nil {
		header[wire.HeaderSession] = l.sessionID
	}
	return header
}

func (l *streamable) request(ctx context.Context, method string, body []byte) *http.Request {
	return l.remote.request(ctx, method, l.url, l.headerFor(body != nil), body)
}

// requestOf returns the request that carries m. Its header is kept for the tool's next call, so only a clone's may be changed.
func (l *streamable) requestOf(ctx context.Context, f *flight, m *wire.Message, token *Token) *http.Request {
	stateless, name := l.session.stateless(), ""
	if param := wire.NameParam(m.Method); stateless && param != "" {
		name = m.Body.Text(param)
	}
	reusable := m.Method == wire.ToolsCall && (!stateless || len(f.Header) == 0) && (token == nil || token.Sign == nil)
	if known, ok := l.calls.Load(name); ok && reusable && known.(*keptCall).token == token {
		return known.(*keptCall).post.Request(ctx, m.Bytes())
	}

	header := l.headerFor(true)
	if token != nil {
		header["Authorization"] = token.Authorization
	}
	if stateless {
		if header[wire.HeaderMethod] = []string{m.Method}; name != "" {
			header[wire.HeaderName] = []string{wire.EncodeHeader(name)}
		}
		maps.Copy(header, f.Header)
	} else if m.Method == wire.Initialize {
		delete(header, wire.HeaderVersion) // It is yet to be agreed.
	}
	req := l.remote.request(ctx, http.MethodPost, l.url, header, m.Bytes())
	if reusable {
		l.calls.Store(name, &keptCall{egress.NewPost(req), token})
	}
	return req
}

func (l *streamable) send(ctx context.Context, m *wire.Message) error {
	return l.deliver(l.request(ctx, http.MethodPost, m.Bytes()))
}

func (l *streamable) close() {
	if l.sessionID != nil && !l.session.Failure().Stale {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = l.deliver(l.request(ctx, http.MethodDelete, nil)) // A server may refuse, and expire it later.
	}
}

func (l *streamable) roundTrip(ctx context.Context, f *flight, m *wire.Message) (*wire.Message, error) {
	token, err := l.token(ctx)
	if err != nil {
		return nil, err
	}
	resp, err := l.doWith(token, l.requestOf(ctx, f, m, token))
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if !succeeded(resp) {
		return l.refusal(ctx, f, resp)
	}
	if m.Method == wire.Initialize {
		l.sessionID = resp.Header[wire.HeaderSession]
	}
	response, err := l.readReply(ctx, f, resp)
	if errors.Is(err, wire.ErrTooLarge) {
		l.session.pace.overran()
	}
	return response, err
}

func (l *streamable) readReply(ctx context.Context, f *flight, resp *http.Response) (_ *wire.Message, err error) {
	body, limit := resp.Body, l.session.dialer.Limits.Bytes
	if free := l.session.pace.freeBytes(limit); free < limit {
		body = &pacedReader{ReadCloser: body, ctx: ctx, pace: &l.session.pace, free: free}
	}
	if isEventStream(resp) {
		return l.readStream(ctx, f, body)
	}

	buffer := wire.NewBuffer()
	if buffer.B, err = l.gate.ReadAll(ctx, buffer.B, body, resp.ContentLength, limit); err != nil {
		return nil, err
	}
	response, err := l.dispatch(ctx, f, buffer.B, buffer)
	if response == nil && err == nil {
		err = notMCP("the reply holds no response to the request")
	}
	return response, err
}

// dispatch hands on the messages in data, and returns f's response if it is among them.
func (l *streamable) dispatch(ctx context.Context, f *flight, data []byte, buffer *wire.Buffer) (response *wire.Message, err error) {
	messages := messagesIn(data)
	for _, raw := range messages {
		m, invalid := l.session.dialer.Limits.FromServer(raw)
		switch {
		case invalid != nil:
			err = notMCP(invalid.Message)
		case !m.IsResponse():
			l.session.receive(m, f)
		case f != nil && (m.ID == nil || l.session.flights.byID(m.ID) == f):
			if response = m; len(messages) == 1 {
				m.Own(buffer)
			}
			continue
		}
		l.session.pace.spend(ctx, l.session.costOf(m), len(raw))
	}
	if response != nil {
		return response, nil
	}
	return nil, err
}

// refusal makes sense of an HTTP error.
func (l *streamable) refusal(ctx context.Context, f *flight, resp *http.Response) (*wire.Message, error) {
	failure := statusFailure(resp)
	if !failure.dialect || failure.MayHaveRun {
		return nil, failure
	}
	data, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes))
	m, invalid := l.session.dialer.Limits.FromServer(data)
	answered := invalid == nil && m.Error != nil && l.session.flights.byID(m.ID) == f

	switch {
	case answered && (f.Method == wire.Initialize || f.Method == wire.Discover || m.Error.Code == wire.CodeMethodNotFound):
		return m, nil
	case f.Method == wire.Initialize || f.Method == wire.Discover || f.Method == wire.Ping:
		return nil, failure
	case answered && l.session.stateless() && m.Error.Code != wire.CodeBadVersion && m.Error.Code != -32000:
		return m, nil
	// An error that answers this very request may be the tool's own, after it ran.
	case failure.status == http.StatusNotFound && l.sessionID != nil && !answered, l.forgotten(ctx):
		return nil, &Failure{Reason: "it has forgotten the session", Stale: true}
	case answered:
		return m, nil
	}
	return nil, failure
}

// forgotten reports whether the server refuses even a heartbeat. Many answer an
// unknown session with 400 instead of 404, and one that changed its revision does too.
func (l *streamable) forgotten(ctx context.Context) bool {
	response, err := l.session.Do(ctx, l.session.heartbeat())
	if err == nil {
		return l.session.stateless() && response.Error != nil // Every stateless server has server/discover.
	}
	return FailureOf(err).dialect && !FailureOf(err).MayHaveRun
}

// readStream reads events until f's response. Before the stateless revision a
// server may end the stream early, and deliver the rest when asked.
func (l *streamable) readStream(ctx context.Context, f *flight, body io.ReadCloser) (*wire.Message, error) {
	var at position
	for {
		response, err := l.readEvents(ctx, f, body, &at)
		_ = body.Close()
		if _, final := errors.AsType[*Failure](err); response != nil || final || errors.Is(err, wire.ErrTooLarge) {
			return response, err
		}
		if at.lastID == "" || l.session.stateless() || !timing.Sleep(ctx, cmp.Or(at.retry, defaultRetry)) {
			return nil, err
		}
		var resumeErr error
		if body, resumeErr = l.get(ctx, at); resumeErr != nil {
			return nil, err
		}
	}
}

// position is where and when a stream may be resumed.
type position struct {
	lastID string
	retry  time.Duration
}

func (l *streamable) get(ctx context.Context, at position) (io.ReadCloser, error) {
	req := l.request(ctx, http.MethodGet, nil)
	if at.lastID != "" {
		req.Header.Set("Last-Event-Id", at.lastID)
	}
	return l.events(req)
}

// readEvents reads until f's response or, with a nil f, until the stream ends.
func (l *streamable) readEvents(ctx context.Context, f *flight, body io.Reader, at *position) (*wire.Message, error) {
	gated := l.gate.Reader(ctx, body)
	events := l.session.eventsOf(ctx, gated)
	events.LastID, events.Retry = at.lastID, at.retry
	defer func() {
		*at = position{events.LastID, events.Retry}
		events.Release()
	}()
	var garbled error
	for {
		event, err := events.Next()
		gated.EndMessage()
		switch {
		case err == nil && ctx.Err() != nil: // What is buffered would be read without pause.
			return nil, ctx.Err()
		case err != nil:
			return nil, cmp.Or(garbled, err)
		case event.Name == "endpoint" && f != nil:
			return nil, notMCP("it speaks HTTP+SSE")
		case event.Name != "message":
			l.session.pace.spend(ctx, noticeCost, len(event.Data))
			continue
		}
		response, err := l.dispatch(ctx, f, event.Data, event.Buffer)
		if response != nil {
			return response, nil
		}
		garbled = cmp.Or(garbled, err)
	}
}

// openStream starts reading the stream on which a session's server speaks unasked, if it offers one.
func (l *streamable) openStream(ctx context.Context) {
	s, answered := l.session, make(chan struct{})
	settle := sync.OnceFunc(func() { close(answered) })
	var (
		at      position
		offered bool
	)
	go s.keepOpen(s.life, func() bool {
		body, err := l.get(s.life, at)
		settle()
		if err == nil {
			offered = true
			_, _ = l.readEvents(s.life, nil, body, &at)
			_ = body.Close()
			return timing.Sleep(s.life, at.retry)
		}
		at.lastID = ""
		if !FailureOf(err).dialect {
			return true
		}
		if offered && l.forgotten(s.life) {
			s.end(&Failure{Reason: "it has forgotten the session", Stale: true})
		}
		return offered
	})
	awaitBriefly(ctx, answered)
}
