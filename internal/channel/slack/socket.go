package slack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

const (
	maxEnvelope = 4 << 20
	pingEvery   = 20 * time.Second
	// lingering is how long a connection is read after Slack has said that it will end, which it does about ten seconds before.
	lingering = 30 * time.Second
	// shortestLife keeps a Slack that ends each connection at once from being asked for another without a pause.
	shortestLife = time.Second
)

// envelope is what Slack sends over the socket.
type envelope struct {
	Type, Reason    string
	ID              string `json:"envelope_id"`
	AcceptsResponse bool   `json:"accepts_response_payload"`
	Payload         json.RawMessage
}

// socketURL returns an address that is good for one connection.
func (c *client) socketURL(ctx context.Context) (string, error) {
	var opened struct{ URL string }
	err := c.call(ctx, c.tokens.App, "apps.connections.open", nil, &opened)
	return opened.URL, blame(err, appToken)
}

func (c *client) dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	address, err := c.socketURL(ctx)
	if err != nil {
		return nil, err
	}
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: c.http.Upgrading()}) //nolint:bodyclose // The library closes it.
	if withAddress, ok := errors.AsType[*url.Error](err); ok {                                           // The address holds a ticket.
		err = withAddress.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the socket could not be opened: %w", err)
	}
	conn.SetReadLimit(maxEnvelope)
	return conn, nil
}

// Listen opens the next connection as soon as Slack announces the end of one, and reads both until then, so that no event finds none.
func (c *client) Listen(ctx context.Context, bot channel.Bot, inbox channel.Inbox) error {
	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	defer work.Wait()
	defer cancel()
	for {
		conn, err := c.dial(ctx)
		if err != nil {
			return err
		}
		s := &socket{client: c, conn: conn, bot: bot, inbox: inbox, work: &work, over: make(chan error, 1)}
		work.Go(func() { s.serve(ctx) })
		earliest := time.After(shortestLife)
		if err := <-s.over; err != nil {
			return err
		}
		select {
		case <-earliest:
		case <-ctx.Done():
		}
	}
}

// socket is one connection.
type socket struct {
	*client
	conn  *websocket.Conn
	bot   channel.Bot
	inbox channel.Inbox
	work  *sync.WaitGroup
	// over receives once: nil when another connection is to follow at once, or else what went wrong.
	over   chan error
	ending sync.Once
}

func (s *socket) end(err error) { s.ending.Do(func() { s.over <- err }) }

func (s *socket) serve(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() { _ = s.conn.CloseNow() }()
	s.work.Go(func() { s.keepPinging(ctx) })
	for {
		_, data, err := s.conn.Read(ctx)
		if err != nil {
			s.end(fmt.Errorf("the connection was lost: %w", err))
			return
		}
		var e envelope
		switch {
		case json.Unmarshal(data, &e) != nil:
		case e.Type == "hello":
			s.inbox.Connected()
		case e.Type == "disconnect" && e.Reason == "link_disabled":
			err = &channel.Failure{Reason: "Socket Mode was switched off in the app's settings"}
		case e.Type == "disconnect":
			s.end(nil)
			time.AfterFunc(lingering, cancel)
		case e.ID != "":
			err = s.handle(ctx, e)
		}
		if err != nil {
			s.end(err)
			return
		}
	}
}

// keepPinging notices a connection that a network has dropped without a word.
func (s *socket) keepPinging(ctx context.Context) {
	for ticks := time.Tick(pingEvery); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		waiting, cancel := context.WithTimeout(ctx, pingEvery)
		err := s.conn.Ping(waiting)
		if cancel(); err != nil {
			s.end(errors.New("the connection was lost: a ping got no answer"))
			_ = s.conn.CloseNow()
			return
		}
	}
}

// handle acknowledges an envelope once the inbox has it. Slack sends an event again that is not acknowledged.
func (s *socket) handle(ctx context.Context, e envelope) error {
	ack := map[string]any{"envelope_id": e.ID}
	if event, ok := eventOf(e, s.bot); ok {
		answer, err := s.inbox.Take(ctx, event)
		switch {
		case err != nil:
			return err
		case answer == "":
		case event.Kind == channel.Commanded && e.AcceptsResponse:
			ack["payload"] = map[string]string{"response_type": "ephemeral", "text": escape(answer)}
		default:
			s.work.Go(func() { s.whisper(ctx, event, answer) })
		}
	}
	writing, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return wsjson.Write(writing, s.conn, ack)
}

// whisper shows a text to an event's sender alone. If it fails, they press again.
func (s *socket) whisper(ctx context.Context, e channel.Event, text string) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	form := formOf(e.Place.Chat, channel.Message{Text: text})
	if form.Set("user", e.SenderID); e.Place.Thread != "" {
		form.Set("thread_ts", e.Place.Thread)
	}
	_ = s.call(ctx, s.tokens.Bot, "chat.postEphemeral", form, nil)
}
