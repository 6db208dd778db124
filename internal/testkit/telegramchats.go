package testkit

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// TelegramMessage is one that a bot has sent, as people see it now.
type TelegramMessage struct {
	Chat, Thread, ID, ReplyTo string
	// Text is all of it; Code is its preformatted part.
	Text, Code string
	Entities   []TelegramEntity
	Buttons    map[string]string // values by label
	// Notifies and Unfurls say whether Telegram would mention anyone, or fetch a link's preview.
	Notifies, Unfurls bool
}

// TelegramEntity marks a stretch of a text, in UTF-16 units.
type TelegramEntity struct {
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

type telegramChat struct {
	lastID     int
	topics     map[string]bool
	statuses   map[string]string
	migratedTo string
	messages   []TelegramMessage
	sentAt     []time.Time
}

func (c *telegramChat) nextID() string {
	c.lastID++
	return strconv.Itoa(c.lastID)
}

func (b *TelegramBot) chat(id string) *telegramChat {
	if b.chats[id] == nil {
		b.chats[id] = &telegramChat{topics: map[string]bool{"": true}, statuses: map[string]string{}}
	}
	return b.chats[id]
}

// SetStatus makes a person a group's creator, administrator or member, or else restricted, left or kicked.
func (b *TelegramBot) SetStatus(group, user, status string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chat(group).statuses[user] = status
}

// Migrate makes a group a supergroup, and returns its new id.
func (b *TelegramBot) Migrate(group string) (supergroup string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	old := b.chat(group)
	old.migratedTo = "-100" + group[1:]
	b.chat(old.migratedTo).statuses = old.statuses
	return old.migratedTo
}

// Messages returns what the bot has sent to a chat, oldest first.
func (b *TelegramBot) Messages(chat string) []TelegramMessage {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c := b.chats[chat]; c != nil {
		return slices.Clone(c.messages)
	}
	return nil
}

// Await returns the latest message in a chat that has a text, once there is one.
func (b *TelegramBot) Await(chat, text string) (found TelegramMessage) {
	b.t.Helper()
	defer func() {
		if found.ID == "" {
			b.t.Logf("%s has: %.3000s", chat, fmt.Sprintf("%+v", b.Messages(chat)))
		}
	}()
	Eventually(b.t, fmt.Sprintf("%q in %s", text, chat), func() bool {
		for _, m := range b.Messages(chat) {
			if strings.Contains(m.Text, text) {
				found = m
			}
		}
		return found.ID != ""
	})
	return found
}

func (b *TelegramBot) reach(id json.Number) (*telegramChat, *telegramError) {
	switch c := b.chats[id.String()]; {
	case c == nil && !strings.HasPrefix(id.String(), "-"):
		return nil, &telegramError{status: http.StatusForbidden, description: "bot can't initiate conversation with a user"}
	case c == nil:
		return nil, badRequest("chat not found")
	case c.migratedTo != "":
		return nil, &telegramError{http.StatusBadRequest, "group chat was upgraded to a supergroup chat", telegramObject{"migrate_to_chat_id": json.Number(c.migratedTo)}}
	default:
		return c, nil
	}
}

func (b *TelegramBot) getChatMember(in telegramArguments) (any, *telegramError) {
	c, refused := b.reach(in.ChatID)
	if refused != nil {
		return nil, refused
	} else if status := c.statuses[in.UserID.String()]; status != "" {
		return telegramObject{"status": status, "user": b.user(in.UserID.String())}, nil
	}
	return nil, badRequest("member not found")
}

// isFlooded holds a chat to a short burst and then one message a second, and a group to twenty a minute.
func (c *telegramChat) isFlooded(isGroup bool) bool {
	within := func(count int, period time.Duration) bool {
		return len(c.sentAt) >= count && time.Since(c.sentAt[len(c.sentAt)-count]) < period
	}
	return within(10, 4*time.Second) || isGroup && within(20, time.Minute)
}

func (b *TelegramBot) send(in telegramArguments) (any, *telegramError) {
	c, refused := b.reach(in.ChatID)
	if refused != nil {
		return nil, refused
	}
	m, refused := b.messageOf(in)
	status := 0
	switch repliedTo, _ := in.Reply.MessageID.Int64(); {
	case refused != nil:
		return nil, refused
	case !c.topics[m.Thread]:
		return nil, badRequest("message thread not found")
	case repliedTo > int64(c.lastID) && !in.Reply.IsOptional:
		return nil, badRequest("message to be replied not found")
	case time.Now().Before(b.barredTo):
		b.t.Error("Telegram was called again before its retry_after had passed")
		status = http.StatusTooManyRequests
	case len(b.refusals) > 0:
		status, b.refusals = b.refusals[0], b.refusals[1:]
	case c.isFlooded(strings.HasPrefix(m.Chat, "-")):
		b.t.Errorf("the chat %s was sent more than Telegram allows", m.Chat)
		status = http.StatusTooManyRequests
	}
	if status == http.StatusTooManyRequests {
		b.barredTo = time.Now().Add(time.Second)
		return nil, &telegramError{status, "retry after 1", telegramObject{"retry_after": 1}}
	} else if status != 0 {
		return nil, &telegramError{status: status}
	}
	m.ID = c.nextID()
	c.messages, c.sentAt = append(c.messages, m), append(c.sentAt, time.Now())
	return telegramObject{"message_id": json.Number(m.ID), "from": b.user(b.ID), "chat": telegramChatOf(m.Chat), "text": m.Text}, nil
}

func (b *TelegramBot) edit(in telegramArguments) (any, *telegramError) {
	c, refused := b.reach(in.ChatID)
	if refused != nil {
		return nil, refused
	}
	m, refused := b.messageOf(in)
	i := slices.IndexFunc(c.messages, func(old TelegramMessage) bool { return old.ID == in.MessageID.String() })
	switch {
	case refused != nil:
		return nil, refused
	case i < 0:
		return nil, badRequest("message to edit not found")
	case c.messages[i].Text == m.Text && slices.Equal(c.messages[i].Entities, m.Entities) && maps.Equal(c.messages[i].Buttons, m.Buttons):
		return nil, badRequest("message is not modified")
	}
	m.ID, m.Thread, m.ReplyTo = c.messages[i].ID, c.messages[i].Thread, c.messages[i].ReplyTo
	c.messages[i] = m
	return telegramObject{"message_id": json.Number(m.ID), "chat": telegramChatOf(m.Chat), "text": m.Text}, nil
}

var (
	telegramLink    = regexp.MustCompile(`\w\.[a-z]{2}|://`)
	telegramDropped = regexp.MustCompile(`[\r\x{2028}-\x{202e}\x{030a}\x{0333}\x{033f}]`)
)

// messageOf reads a message's content. Whatever Telegram would refuse in it fails the test.
func (b *TelegramBot) messageOf(in telegramArguments) (TelegramMessage, *telegramError) {
	const longestText, mostEntities, longestData = 4096, 100, 64
	m := TelegramMessage{
		Chat: in.ChatID.String(), Thread: in.ThreadID.String(), ReplyTo: in.Reply.MessageID.String(), Text: in.Text, Buttons: map[string]string{},
		Entities: in.Entities[:min(len(in.Entities), mostEntities)], Unfurls: !in.Preview.IsDisabled && telegramLink.MatchString(in.Text),
	}
	units, problem := utf16.Encode([]rune(in.Text)), ""
	outsideCode := slices.Clone(units)
	isBoundary := func(at int) bool {
		return at >= 0 && (at == len(units) || at < len(units) && units[at]&0xfc00 != 0xdc00)
	}
	for _, e := range m.Entities {
		if e.Length < 1 || !isBoundary(e.Offset) || !isBoundary(e.Offset+e.Length) {
			problem = "an entity ends after the text, or in the middle of a UTF-16 symbol"
			continue
		}
		if e.Type == "pre" {
			m.Code += string(utf16.Decode(units[e.Offset : e.Offset+e.Length]))
		}
		if e.Type == "pre" || e.Type == "code" {
			clear(outsideCode[e.Offset : e.Offset+e.Length])
		}
		m.Notifies = m.Notifies || e.Type == "text_mention" || e.Type == "text_link" // Such a link can name a user.
	}
	for _, e := range addressesIn(telegramDropped.ReplaceAllString(string(utf16.Decode(outsideCode)), "")) {
		m.Notifies = m.Notifies || e.Type == "mention"
	}
	for _, button := range slices.Concat(in.Markup.Rows...) {
		if m.Buttons[button.Text] = button.Data; button.Text == "" || button.Data == "" || len(button.Data) > longestData {
			problem = "BUTTON_DATA_INVALID"
		}
	}
	switch {
	case strings.TrimSpace(in.Text) == "":
		problem = "message text is empty"
	case len(units) > longestText:
		problem = "message is too long"
	case in.ParseMode != "":
		problem = "the stand-in parses no markup"
	case problem == "":
		return m, nil
	}
	b.t.Errorf("Telegram refuses a message: %s: %.500s", problem, in.Text)
	return m, badRequest(problem)
}
