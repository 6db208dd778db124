// Package slack is Slack as a chat service: its Web API, and events over Socket Mode.
package slack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/egress"
)

const (
	maxReply       = 1 << 20
	requestTimeout = 10 * time.Second
)

// Service returns Slack, with its Web API at an address.
func Service(baseURL string) channel.Service {
	return channel.Service{
		Key: "slack", Name: "Slack", HasAppToken: true, HasWorkspaces: true,
		// Slack asks for at most 4,000 characters, to which escapes add, and for one message a second in a channel, with short bursts.
		Limits: channel.Limits{Text: 3500, Verbatim: 3000, Burst: 3, Interval: time.Second},
		Client: func(http *egress.Client, tokens channel.Tokens) channel.Client {
			return &client{http: http, baseURL: strings.TrimRight(baseURL, "/"), tokens: tokens}
		},
	}
}

type client struct {
	http    *egress.Client
	baseURL string
	tokens  channel.Tokens
}

// refusalsOfAMessage are the errors that neither waiting nor a new token mends.
var refusalsOfAMessage = []string{
	"channel_not_found", "not_in_channel", "is_archived", "is_inactive", "cannot_dm_bot", "cannot_reply_to_message", "messages_tab_disabled",
	"restricted_action", "restricted_action_read_only_channel", "restricted_action_thread_locked", "restricted_action_non_threadable_channel",
	"restricted_action_thread_only_channel", "slack_connect_file_link_sharing_blocked", "slack_connect_canvas_sharing_blocked", "slack_connect_lists_sharing_blocked",
	"no_text", "msg_too_long", "msg_blocks_too_long", "invalid_blocks", "invalid_arguments", "message_not_found", "cant_update_message", "edit_window_closed",
}

// refusalsOfAToken leave a message to be sent once the token has been replaced.
var refusalsOfAToken = []string{"invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type", "missing_scope"}

// call sends a form, which every method takes, and decodes the reply into out.
func (c *client) call(ctx context.Context, token, method string, form url.Values, out any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+"/"+method, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/x-www-form-urlencoded"}, "User-Agent": {"Jackfield"}}
	resp, err := c.http.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode == http.StatusTooManyRequests {
		seconds, _ := strconv.ParseUint(resp.Header.Get("Retry-After"), 10, 16)
		return &channel.Failure{Reason: method + " is rate limited", RetryAfter: time.Duration(max(seconds, 1)) * time.Second}
	} else if resp.StatusCode != http.StatusOK {
		return &channel.Failure{Reason: fmt.Sprintf("%s answered HTTP %d", method, resp.StatusCode)}
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err != nil {
		return err
	}
	var outcome struct {
		OK    bool
		Error string
	}
	switch {
	case json.Unmarshal(body, &outcome) != nil:
		return &channel.Failure{Reason: method + " did not answer with JSON"}
	case !outcome.OK:
		return refusal{&channel.Failure{Reason: method + " answered " + outcome.Error, IsFinal: slices.Contains(refusalsOfAMessage, outcome.Error)}, outcome.Error}
	case out == nil:
		return nil
	}
	return json.Unmarshal(body, out)
}

// refusal is a failure with Slack's code for it.
type refusal struct {
	*channel.Failure
	code string
}

func (r refusal) Unwrap() error { return r.Failure }

const botToken, appToken = "the bot token", "the app-level token"

// blame names the token that Slack has refused, if that is what err says.
func blame(err error, which string) error {
	if r, ok := errors.AsType[refusal](err); ok && slices.Contains(refusalsOfAToken, r.code) {
		return &channel.Failure{Reason: fmt.Sprintf("%s does not work (%s)", which, r.code), IsFinal: true, IsOfAppToken: which == appToken}
	}
	return err
}

func (c *client) Identify(ctx context.Context) (channel.Bot, error) {
	var self struct {
		User, Team string
		UserID     string `json:"user_id"`
		TeamID     string `json:"team_id"`
		BotID      string `json:"bot_id"`
	}
	if err := c.call(ctx, c.tokens.Bot, "auth.test", nil, &self); err != nil {
		return channel.Bot{}, blame(err, botToken)
	} else if self.BotID == "" || self.UserID == "" || self.TeamID == "" {
		return channel.Bot{}, &channel.Failure{Reason: "this is not a bot's token, which begins with xoxb-", IsFinal: true}
	}
	_, err := c.socketURL(ctx)
	return channel.Bot{ID: self.UserID, Name: self.User, WorkspaceID: self.TeamID, Workspace: self.Team}, err
}

// IsInside is false for guests, and for people of other organizations in a shared channel.
func (c *client) IsInside(ctx context.Context, workspaceID, userID string) (bool, error) {
	var reply struct {
		User struct {
			TeamID         string `json:"team_id"`
			Deleted        bool
			IsGuest        bool `json:"is_restricted"`
			IsChannelGuest bool `json:"is_ultra_restricted"`
			IsStranger     bool `json:"is_stranger"`
			// In an Enterprise organization, a person is in several workspaces.
			Enterprise struct{ Teams []string } `json:"enterprise_user"`
		}
	}
	err := c.call(ctx, c.tokens.Bot, "users.info", url.Values{"user": {userID}}, &reply)
	u := reply.User
	return (u.TeamID == workspaceID || slices.Contains(u.Enterprise.Teams, workspaceID)) && !u.Deleted && !u.IsGuest && !u.IsChannelGuest && !u.IsStranger, err
}

func (c *client) Post(ctx context.Context, to channel.Place, m channel.Message) (channel.Posted, error) {
	form := formOf(to.Chat, m)
	form.Set("unfurl_links", "false")
	form.Set("unfurl_media", "false")
	form.Set("mrkdwn", strconv.FormatBool(m.IsMarkdown))
	if to.Thread != "" {
		form.Set("thread_ts", to.Thread)
	}
	// For a user's id, the reply has that of the direct conversation, which an edit needs.
	var posted struct{ Channel, TS string }
	err := c.call(ctx, c.tokens.Bot, "chat.postMessage", form, &posted)
	return channel.Posted{Chat: posted.Channel, ID: posted.TS}, err
}

func (c *client) Edit(ctx context.Context, posted channel.Posted, m channel.Message) error {
	form := formOf(posted.Chat, m)
	form.Set("ts", posted.ID)
	return c.call(ctx, c.tokens.Bot, "chat.update", form, nil)
}
