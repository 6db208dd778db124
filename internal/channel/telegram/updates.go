package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

const (
	// longPoll is below the minute after which proxies commonly close a quiet request.
	longPoll       = 25 * time.Second
	requestTimeout = 10 * time.Second
	maxAlert       = 200
)

type update struct {
	ID      int64 `json:"update_id"`
	Message *message
	Press   *struct {
		ID, Data string
		From     user
	} `json:"callback_query"`
}

type user struct {
	ID        int64
	IsBot     bool   `json:"is_bot"`
	FirstName string `json:"first_name"`
	Username  string
}

func (u user) name() string {
	if u.Username != "" {
		return "@" + u.Username
	}
	return u.FirstName
}

type message struct {
	ID       int64 `json:"message_id"`
	ThreadID int64 `json:"message_thread_id"`
	IsTopic  bool  `json:"is_topic_message"`
	From     user
	Chat     struct {
		ID   int64
		Type string
	}
	ReplyTo *message `json:"reply_to_message"`

	Text, Caption   string
	Entities        []entity
	CaptionEntities []entity `json:"caption_entities"`

	SenderChat    present `json:"sender_chat"`
	ForwardOrigin present `json:"forward_origin"`
	TopicCreated  present `json:"forum_topic_created"`
	VideoNote     present `json:"video_note"`

	Photo, Video, Voice, Audio, Document, Sticker, Location, Contact, Poll present
}

// present is a field of which only the presence matters.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

// isFromAPerson is false for notices such as a pin, and for whoever writes as a chat: all of those share one made-up sender.
func (m *message) isFromAPerson() bool {
	hasMedia := cmp.Or(m.Photo, m.Video, m.VideoNote, m.Voice, m.Audio, m.Document, m.Sticker, m.Location, m.Contact, m.Poll)
	return m.From.ID != 0 && !m.From.IsBot && !bool(m.SenderChat) && (m.Text+m.Caption != "" || bool(hasMedia))
}

// Listen confirms an update only by the poll after the inbox has taken it, so Telegram repeats whatever a crash has lost.
func (c *client) Listen(ctx context.Context, _ channel.Bot, inbox channel.Inbox) error {
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	self, err := c.self(asking) // Its name may have changed since the channel was made.
	if err != nil {
		return err
	}
	for offset, wait := int64(0), time.Duration(0); ; wait = longPoll {
		updates, err := c.poll(ctx, offset, wait)
		if err != nil {
			return err
		} else if wait == 0 {
			inbox.Connected()
		}
		offset = 0 // It has done its work, and after a quiet week the ids begin anew, perhaps below it.
		for _, raw := range updates {
			var u update
			// One of a shape that we do not know must not hold up those after it.
			if json.Unmarshal(raw, &u) == nil {
				if err := c.deliver(ctx, self, u, inbox); err != nil {
					return err
				}
			}
			offset = u.ID + 1
		}
	}
}

func (c *client) poll(ctx context.Context, offset int64, wait time.Duration) (updates []json.RawMessage, err error) {
	ctx, cancel := context.WithTimeout(ctx, wait+requestTimeout)
	defer cancel()
	err = c.call(ctx, "getUpdates", arguments{"offset": offset, "timeout": int(wait.Seconds()), "allowed_updates": []string{"message", "callback_query"}}, &updates)
	return updates, err
}

func (c *client) deliver(ctx context.Context, self user, u update, inbox channel.Inbox) error {
	if e, isForUs := eventOf(self, u.Message); isForUs {
		_, err := inbox.Take(ctx, e)
		return err
	} else if u.Press == nil {
		return nil
	}
	answer, err := inbox.Take(ctx, channel.Event{Kind: channel.Pressed, SenderID: decimal(u.Press.From.ID), Sender: u.Press.From.name(), Text: u.Press.Data})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// The press has had its effect, and Telegram refuses the answer to one that has waited.
	_ = c.call(ctx, "answerCallbackQuery", arguments{"callback_query_id": u.Press.ID, "text": channel.Clip(answer, maxAlert), "show_alert": answer != ""}, nil)
	return nil
}

func eventOf(self user, m *message) (e channel.Event, isForUs bool) {
	if m == nil || !m.isFromAPerson() {
		return e, false
	}
	e = channel.Event{
		ID: decimal(m.Chat.ID) + ":" + decimal(m.ID), SenderID: decimal(m.From.ID), Sender: m.From.name(),
		Place: channel.Place{Chat: decimal(m.Chat.ID)}, IsDirect: m.Chat.Type == "private",
	}
	if m.IsTopic { // Any reply in a supergroup has a thread's id too, to which nothing can be sent.
		e.Place.Thread = decimal(m.ThreadID)
	}
	if !e.IsDirect {
		e.Place.ReplyTo = decimal(m.ID)
	}
	if m.ForwardOrigin { // These are another's words, so they are no command and call nobody.
		if e.Text = m.Text + m.Caption; e.Text != "" {
			e.Text = "Forwarded message:\n" + e.Text
		}
		return e, e.IsDirect
	}
	// In a topic, a message that answers nothing counts as a reply to the topic's creation.
	isReply := m.ReplyTo != nil && m.ReplyTo.From.ID == self.ID && !bool(m.ReplyTo.TopicCreated)
	var to addressee
	e.Text, to = withoutAddress(self, m.Text+m.Caption, slices.Concat(m.Entities, m.CaptionEntities))
	return e, e.IsDirect || to == thisBot || isReply && to != anotherBot
}

type addressee int

const (
	nobody addressee = iota
	thisBot
	anotherBot
)

// ownCommands need no bot's name after them, since that is how people are told to send them.
var ownCommands = []string{"/link", "/new"}

// withoutAddress takes the bot's name out of a text, and says whom the text addresses. Entities come in order.
func withoutAddress(self user, text string, entities []entity) (_ string, to addressee) {
	units := utf16.Encode([]rune(text))
	var kept []uint16
	from := 0
	for _, e := range entities {
		if e.Offset < from || e.Length < 1 || e.Length > len(units)-e.Offset {
			continue
		}
		end := e.Offset + e.Length
		command, name, isNamed := strings.Cut(string(utf16.Decode(units[e.Offset:end])), "@")
		isCommand := e.Type == "bot_command" && e.Offset == 0
		switch {
		case (isCommand || e.Type == "mention") && isNamed && strings.EqualFold(name, self.Username):
			kept, from, to = append(append(kept, units[from:e.Offset]...), utf16.Encode([]rune(command))...), end, thisBot
		case isCommand && isNamed:
			return text, anotherBot
		case isCommand && slices.Contains(ownCommands, strings.ToLower(command)):
			to = thisBot
		}
	}
	return strings.TrimSpace(string(utf16.Decode(append(kept, units[from:]...)))), to
}
