package testkit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

func (b *TelegramBot) user(id string) telegramObject {
	if id == b.ID {
		return telegramObject{"id": json.Number(id), "is_bot": true, "first_name": "Bot", "username": b.Name}
	}
	return telegramObject{"id": json.Number(id), "is_bot": false, "first_name": "User", "username": "user" + id}
}

func telegramChatOf(id string) telegramObject {
	kind := "private"
	if strings.HasPrefix(id, "-100") {
		kind = "supergroup"
	} else if strings.HasPrefix(id, "-") {
		kind = "group"
	}
	return telegramObject{"id": json.Number(id), "type": kind}
}

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }

var telegramAddress = regexp.MustCompile(`(?:^|[^\pL\pN_])(@\w{2,32}|/\w{1,64}(?:@\w{3,32})?)\b`)

// addressesIn finds mentions and commands, as Telegram does in every message.
func addressesIn(text string) (found []TelegramEntity) {
	for _, at := range telegramAddress.FindAllStringSubmatchIndex(text, -1) {
		kind := map[byte]string{'@': "mention", '/': "bot_command"}[text[at[2]]]
		found = append(found, TelegramEntity{kind, utf16Length(text[:at[2]]), at[3] - at[2]})
	}
	return found
}

// Say has a person write in a chat, or in a forum's topic, and returns the message's id. more replaces fields of the message.
func (b *TelegramBot) Say(user, chat, topic, text string, more ...map[string]any) (id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	c := b.chat(chat)
	id, c.topics[topic] = c.nextID(), true
	m := telegramObject{"message_id": json.Number(id), "from": b.user(user), "chat": telegramChatOf(chat), "text": text, "entities": addressesIn(text)}
	if topic != "" {
		m["message_thread_id"], m["is_topic_message"] = json.Number(topic), true
		m["reply_to_message"] = telegramObject{"message_id": json.Number(topic), "from": b.user(b.ID), "forum_topic_created": telegramObject{"name": "Topic"}}
	}
	for _, fields := range more {
		maps.Copy(m, fields)
	}
	b.push(telegramObject{"message": m})
	return id
}

// ReplyTo returns the fields of a reply to one of the bot's messages.
func (b *TelegramBot) ReplyTo(m TelegramMessage) map[string]any {
	fields := telegramObject{"reply_to_message": telegramObject{"message_id": json.Number(m.ID), "from": b.user(b.ID), "text": m.Text}}
	if m.Thread == "" && strings.HasPrefix(m.Chat, "-100") {
		fields["message_thread_id"] = json.Number(m.ID)
	}
	return fields
}

// Repeat delivers a message again, as happens when its confirmation was lost.
func (b *TelegramBot) Repeat(user, chat, topic, text, id string) {
	b.Say(user, chat, topic, text, telegramObject{"message_id": json.Number(id)})
}

// Press has a person's client send a button's value, and returns the bot's answer.
func (b *TelegramBot) Press(user, value string) (answer string) {
	b.t.Helper()
	b.mu.Lock()
	id := fmt.Sprint("press", len(b.presses))
	b.presses[id] = nil
	b.push(telegramObject{"callback_query": telegramObject{"id": id, "from": b.user(user), "chat_instance": "1", "data": value}})
	b.mu.Unlock()
	Eventually(b.t, "the answer to a press", func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.presses[id] != nil {
			answer = *b.presses[id]
		}
		return b.presses[id] != nil
	})
	return answer
}

func (b *TelegramBot) answerPress(in telegramArguments) (any, *telegramError) {
	if answer, isKnown := b.presses[in.PressID]; !isKnown || answer != nil {
		return nil, badRequest("query is too old and response timeout expired or query ID is invalid")
	} else if utf8.RuneCountInString(in.Text) > 200 {
		b.t.Errorf("Telegram refuses the answer to a press: %s", in.Text)
		return nil, badRequest("MESSAGE_TOO_LONG")
	}
	b.presses[in.PressID] = &in.Text
	return true, nil
}

// AwaitConfirmation returns once the bot has confirmed every update.
func (b *TelegramBot) AwaitConfirmation() {
	b.t.Helper()
	Eventually(b.t, "the confirmation of all updates", func() bool { return b.Unconfirmed() == 0 })
}

// Unconfirmed counts the updates that the next poll would get.
func (b *TelegramBot) Unconfirmed() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.updates)
}

func (b *TelegramBot) push(update telegramObject) {
	b.lastID++
	update["update_id"], b.updates = b.lastID, append(b.updates, update)
	close(b.news)
	b.news = make(chan struct{})
}

func (b *TelegramBot) endPoll() {
	if b.poll != nil {
		close(b.poll)
		b.poll = nil
	}
}

// getUpdates lets go of the lock while it waits.
func (b *TelegramBot) getUpdates(ctx context.Context, in telegramArguments) (any, *telegramError) {
	const mostAtOnce = 100
	conflict := func() *telegramError {
		if b.webhook != "" {
			return &telegramError{status: http.StatusConflict, description: "can't use getUpdates method while webhook is active"}
		}
		return &telegramError{status: http.StatusConflict, description: "terminated by other getUpdates request"}
	}
	if b.webhook != "" {
		return nil, conflict()
	}
	b.updates = slices.DeleteFunc(b.updates, func(u telegramObject) bool { return u["update_id"].(int64) < in.Offset })
	if len(b.updates) == 0 && in.Timeout > 0 {
		b.endPoll()
		ours, news := make(chan struct{}), b.news
		b.poll = ours
		b.mu.Unlock()
		select {
		case <-ours:
		case <-news:
		case <-ctx.Done():
		case <-time.After(time.Duration(in.Timeout) * time.Second):
		}
		if b.mu.Lock(); b.poll != ours {
			return nil, conflict()
		}
		b.poll = nil
	}
	return append([]telegramObject{}, b.updates[:min(len(b.updates), mostAtOnce)]...), nil
}
