package testkit

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/coder/websocket"
)

const (
	mostSlackSockets = 10
	mostSlackRetries = 3
)

type slackSocket struct {
	*websocket.Conn
	isEnding bool
}

// slackEnvelope is something for a bot. An event that is not acknowledged goes to the next connection, in place of Slack's later retries.
type slackEnvelope struct {
	kind    string
	payload any
	ids     []string // one for each attempt
	sentOn  *slackSocket
	isAcked bool
	answer  string
}

func (s *slackSocket) send(message slackReply) {
	_ = s.Write(context.Background(), websocket.MessageText, []byte(JSON(message))) // Its reader notices a broken connection.
}

func (s *Slack) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	ticket := r.URL.Query().Get("ticket")
	b := s.tickets[ticket]
	delete(s.tickets, ticket)
	isAllowed := b != nil && len(b.sockets) < mostSlackSockets
	s.mu.Unlock()
	if !isAllowed {
		http.Error(w, "this ticket is of no use", http.StatusUnauthorized)
		return
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	socket := &slackSocket{Conn: conn}
	s.mu.Lock()
	b.sockets, b.opened = append(b.sockets, socket), b.opened+1
	socket.send(slackReply{"type": "hello", "num_connections": len(b.sockets)})
	b.flush()
	s.mu.Unlock()
	for err == nil {
		var ack []byte
		if _, ack, err = conn.Read(context.Background()); err == nil {
			b.acknowledge(ack)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	b.sockets = slices.DeleteFunc(b.sockets, func(other *slackSocket) bool { return other == socket })
	b.flush()
}

func (b *SlackBot) acknowledge(ack json.RawMessage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.envelopes {
		if slices.Contains(e.ids, Field[string](ack, "envelope_id")) {
			e.isAcked, e.answer = true, Field[string](ack, "payload", "text")
		}
	}
}

// flush sends what no open connection has had, by the oldest: that may be one whose end has been announced.
func (b *SlackBot) flush() {
	for _, e := range b.envelopes {
		mayRetry := e.kind == "events_api" && len(e.ids) <= mostSlackRetries
		if len(b.sockets) == 0 || e.isAcked || slices.Contains(b.sockets, e.sentOn) || e.sentOn != nil && !mayRetry {
			continue
		}
		e.sentOn, e.ids = b.sockets[0], append(e.ids, rand.Text())
		e.sentOn.send(slackReply{
			"type": e.kind, "envelope_id": e.ids[len(e.ids)-1], "payload": e.payload, "accepts_response_payload": e.kind != "events_api", "retry_attempt": len(e.ids) - 1,
		})
	}
}

func (b *SlackBot) enqueue(kind string, payload any) *slackEnvelope {
	e := &slackEnvelope{kind: kind, payload: payload}
	b.envelopes = append(b.envelopes, e)
	b.flush()
	return e
}

func (b *SlackBot) deliver(event map[string]any) *slackEnvelope {
	return b.enqueue("events_api", slackReply{"type": "event_callback", "team_id": SlackWorkspace, "event_id": "Ev" + rand.Text(), "event": event})
}

// Send delivers an event, and returns what waits for its acknowledgement.
func (b *SlackBot) Send(event map[string]any) (await func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e := b.deliver(event)
	return func() {
		b.t.Helper()
		b.awaitAck(e)
	}
}

func (b *SlackBot) awaitAck(e *slackEnvelope) (answer string) {
	b.t.Helper()
	Eventually(b.t, "an acknowledgement", func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		answer = e.answer
		return e.isAcked
	})
	return answer
}

// Message returns the event of a direct message or, in a channel, of a mention. thread may be empty.
func (b *SlackBot) Message(user, chat, thread, text string) map[string]any {
	b.mu.Lock()
	defer b.mu.Unlock()
	text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	event := map[string]any{"type": "app_mention", "user": user, "channel": chat, "text": "<@" + b.ID + "> " + text, "ts": b.timestamp()}
	if strings.HasPrefix(chat, "D") {
		event["type"], event["channel_type"], event["text"] = "message", "im", text
	}
	if thread != "" {
		event["thread_ts"] = thread
	}
	return event
}

// Say has a user write to the bot, and returns the message's timestamp once it is acknowledged.
func (b *SlackBot) Say(user, chat, thread, text string) (ts string) {
	b.t.Helper()
	event := b.Message(user, chat, thread, text)
	b.Send(event)()
	return event["ts"].(string)
}

func (b *SlackBot) interact(kind string, payload slackReply) string {
	b.t.Helper()
	b.mu.Lock()
	e := b.enqueue(kind, payload)
	b.mu.Unlock()
	return b.awaitAck(e)
}

// Link has a user send /link with a text, and returns what only they are shown.
func (b *SlackBot) Link(user, text string) string {
	b.t.Helper()
	return b.interact("slash_commands", slackReply{
		"command": "/link", "text": text, "user_id": user, "user_name": strings.ToLower(user[1:]), "team_id": SlackWorkspace, "channel_id": "CGENERAL",
	})
}

// Press has a user press the button with a value on a message.
func (b *SlackBot) Press(user string, m SlackMessage, value string) {
	b.t.Helper()
	b.interact("interactive", slackReply{
		"type": "block_actions", "user": slackReply{"id": user}, "channel": slackReply{"id": m.Chat}, "message": slackReply{"ts": m.TS, "thread_ts": m.Thread},
		"actions": []slackReply{{"type": "button", "value": value}},
	})
}

// Sockets returns how many connections the bot has now, and how many it has ever had.
func (b *SlackBot) Sockets() (open, ever int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.sockets), b.opened
}

// Announce tells each connection that it will end, and why.
func (b *SlackBot) Announce(reason string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, socket := range b.sockets {
		socket.isEnding = true
		socket.send(slackReply{"type": "disconnect", "reason": reason})
	}
}

// Drop cuts the connections whose end was announced or, if there is none, all.
func (b *SlackBot) Drop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	isAnyEnding := slices.ContainsFunc(b.sockets, func(s *slackSocket) bool { return s.isEnding })
	b.sockets = slices.DeleteFunc(b.sockets, func(s *slackSocket) bool {
		if s.isEnding != isAnyEnding {
			return false
		}
		go func() { _ = s.CloseNow() }()
		return true
	})
}
