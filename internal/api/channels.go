package api

import (
	"encoding/json"

	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/channel/slack"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

func (s *server) addChannels() {
	reply(s, op("GET /channels", "channels list", "List the Slack and Telegram bots"), func(ctx cx, a actor, in *db.Paging) (db.Page[channel.Channel], error) {
		return s.Channels.List(ctx, a, *in)
	})
	reply(s, op("POST /channels", "channels create", "Have a Slack or Telegram bot answer as an agent", created),
		func(ctx cx, a actor, in *body[channel.NewChannel]) (channel.Channel, error) {
			return s.Channels.Create(ctx, a, in.Body)
		})
	reply(s, op("GET /channels/slack-manifest", "channels slack-manifest", "Show the manifest from which to make a Slack app"),
		func(_ cx, a actor, _ *struct{}) (json.RawMessage, error) {
			return json.RawMessage(slack.Manifest), a.Require(identity.ManageChannels)
		})
	reply(s, op("GET /channels/{id}", "channels get", "Show a channel, and how its connection stands"), func(ctx cx, a actor, in *ByID) (channel.Channel, error) {
		return s.Channels.Get(ctx, a, in.ID)
	})
	reply(s, op("PATCH /channels/{id}", "channels update", "Change a channel, or switch it on or off"),
		func(ctx cx, a actor, in *idAnd[channel.Changes]) (channel.Channel, error) {
			return s.Channels.Update(ctx, a, in.ID, in.Body)
		})
	act(s, op("DELETE /channels/{id}", "channels delete", "Delete a channel; its runs stay"), func(ctx cx, a actor, in *ByID) error {
		return s.Channels.Delete(ctx, a, in.ID)
	})

	reply(s, op("GET /me/chat-accounts", "chat-accounts list", "List the Slack and Telegram accounts that act as you"),
		func(ctx cx, a actor, _ *struct{}) (db.Page[channel.ChatAccount], error) {
			return s.Channels.Accounts(ctx, a)
		})
	reply(s, op("POST /me/chat-accounts/code", "chat-accounts link", "Get a code to send to a bot with /link", created),
		func(ctx cx, a actor, _ *struct{}) (channel.LinkCode, error) { return s.Channels.NewCode(ctx, a) })
	act(s, op("DELETE /me/chat-accounts/{id}", "chat-accounts unlink", "Stop a chat account from acting as you"), func(ctx cx, a actor, in *ByID) error {
		return s.Channels.Unlink(ctx, a, in.ID)
	})
}
