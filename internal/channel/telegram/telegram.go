// Package telegram is Telegram as a chat service: its Bot API, with updates by long polling.
package telegram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/egress"
)

// maxReply has room for a hundred updates that each quote a whole message.
const maxReply = 16 << 20

// Service returns Telegram, with its Bot API at an address.
func Service(baseURL string) channel.Service {
	return channel.Service{
		Key: "telegram", Name: "Telegram",
		// Laying out Markdown can lengthen a text. Telegram asks for one message a second in a chat, with short bursts, and twenty a minute in a group.
		Limits: channel.Limits{
			Text: 3500, Verbatim: 3000, Burst: 3, Interval: time.Second,
			IsGroup: func(chat string) bool { return strings.HasPrefix(chat, "-") }, PerMinuteInGroup: 20,
		},
		Client: func(http *egress.Client, tokens channel.Tokens) channel.Client {
			return &client{http: http, baseURL: strings.TrimRight(baseURL, "/"), token: tokens.Bot}
		},
	}
}

type client struct {
	http           *egress.Client
	baseURL, token string
}

type arguments = map[string]any

// refusal is a failure with what Telegram said of it.
type refusal struct {
	*channel.Failure
	status     int
	migratedTo int64
}

func (r refusal) Unwrap() error { return r.Failure }

func refusalIn(err error) refusal {
	r, _ := errors.AsType[refusal](err)
	return r
}

// says reports whether Telegram found a request bad, in words that have this phrase. It has no finer codes.
func (r refusal) says(phrase string) bool {
	return r.status == http.StatusBadRequest && strings.Contains(r.Reason, phrase)
}

var tokenShape = regexp.MustCompile(`^[0-9]+:([A-Za-z0-9_-]+)$`)

// call decodes a method's result into out. The token is in the address, which a proxy or a broken reply
// may repeat, so every error is made here anew from words that have lost the token's secret half.
func (c *client) call(ctx context.Context, method string, in arguments, out any) error {
	token := tokenShape.FindStringSubmatch(c.token)
	if token == nil {
		return &channel.Failure{Reason: "this is not a bot's token, which is a number, a colon and a secret", IsFinal: true}
	}
	hide := strings.NewReplacer(token[1], "[token]").Replace
	status, body, err := c.post(ctx, method, in)
	if err != nil {
		return errors.New(hide(err.Error()))
	}
	var reply struct {
		OK          bool
		Description string
		Result      json.RawMessage
		Parameters  struct {
			RetryAfter uint32 `json:"retry_after"`
			MigratedTo int64  `json:"migrate_to_chat_id"`
		}
	}
	switch err := json.Unmarshal(body, &reply); {
	case err != nil || reply.OK && out != nil && json.Unmarshal(reply.Result, out) != nil:
		return &channel.Failure{Reason: fmt.Sprintf("%s answered HTTP %d, and not as the Bot API does", method, status)}
	case reply.OK:
		return nil
	}
	return refusal{&channel.Failure{
		Reason:     fmt.Sprintf("%s answered %s", method, cmp.Or(hide(reply.Description), "HTTP "+strconv.Itoa(status))),
		IsFinal:    status == http.StatusBadRequest || status == http.StatusForbidden, // A 401 leaves a message to be sent with the next token.
		RetryAfter: time.Duration(reply.Parameters.RetryAfter) * time.Second,
	}, status, reply.Parameters.MigratedTo}
}

func (c *client) post(ctx context.Context, method string, in arguments) (status int, body []byte, err error) {
	encoded, _ := json.Marshal(in) // It holds only strings, numbers and structs of them.
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+"/bot"+c.token+"/"+method, bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"Jackfield"}}
	resp, err := c.http.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(resp.Body, maxReply))
	return resp.StatusCode, body, err
}

// callInChat follows a group that has become a supergroup, in which its messages have other ids.
func (c *client) callInChat(ctx context.Context, method string, in arguments, out any) error {
	err := c.call(ctx, method, in, out)
	if moved := refusalIn(err).migratedTo; moved != 0 {
		in = maps.Clone(in)
		in["chat_id"] = moved
		delete(in, "reply_parameters")
		return c.call(ctx, method, in, out)
	}
	return err
}

func (c *client) self(ctx context.Context) (self user, err error) {
	err = c.call(ctx, "getMe", arguments{}, &self)
	if status := refusalIn(err).status; status == http.StatusUnauthorized || status == http.StatusNotFound {
		err = &channel.Failure{Reason: "the bot token does not work (" + http.StatusText(status) + ")", IsFinal: true}
	}
	return self, err
}

// Identify leaves a webhook alone, since removing it would take the bot away from whatever uses it now.
func (c *client) Identify(ctx context.Context) (channel.Bot, error) {
	var webhook struct{ URL string }
	self, err := c.self(ctx)
	if err == nil {
		err = c.call(ctx, "getWebhookInfo", arguments{}, &webhook)
	}
	if webhook.URL != "" {
		err = &channel.Failure{Reason: "this bot has a webhook, so another program gets its messages; remove that with deleteWebhook, or make another bot", IsFinal: true}
	}
	return channel.Bot{ID: decimal(self.ID), Name: self.Username}, err
}

// IsInside is false for a restricted member, as it is for a guest elsewhere.
func (c *client) IsInside(ctx context.Context, groupID, userID string) (bool, error) {
	var member struct{ Status string }
	err := c.callInChat(ctx, "getChatMember", arguments{"chat_id": groupID, "user_id": json.Number(userID)}, &member)
	if r := refusalIn(err); r.says("user not found") || r.says("member not found") || r.says("PARTICIPANT_ID_INVALID") {
		return false, nil
	}
	return member.Status == "creator" || member.Status == "administrator" || member.Status == "member", err
}

func (c *client) Post(ctx context.Context, to channel.Place, m channel.Message) (channel.Posted, error) {
	in := argumentsOf(to.Chat, m)
	if to.Thread != "" {
		in["message_thread_id"] = json.Number(to.Thread)
	}
	if to.ReplyTo != "" {
		in["reply_parameters"] = arguments{"message_id": json.Number(to.ReplyTo), "allow_sending_without_reply": true}
	}
	var sent message
	err := c.callInChat(ctx, "sendMessage", in, &sent)
	return channel.Posted{Chat: decimal(sent.Chat.ID), ID: decimal(sent.ID)}, err
}

func (c *client) Edit(ctx context.Context, posted channel.Posted, m channel.Message) error {
	in := argumentsOf(posted.Chat, m)
	in["message_id"] = json.Number(posted.ID)
	if err := c.call(ctx, "editMessageText", in, nil); !refusalIn(err).says("message is not modified") {
		return err
	}
	return nil
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }
