package runs

import (
	"net/http"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestSlackChannelsAreCheckedAndKeepTheirTokensSealed(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	other := w.bot.NewBot("other")
	body := other.Channel("support")
	w.api("POST /agents", `{"slug":"plain","name":"No model"}`)
	w.api("POST /agents/plain/publish", "")
	for _, c := range []struct {
		field string
		value any
		says  string
	}{
		{"bot_token", "xoxb-wrong", "the bot token does not work (invalid_auth)"},
		{"bot_token", `"` + other.BotToken + `"`, "without quotes"},
		{"app_token", other.BotToken, "the app-level token does not work (not_allowed_token_type)"},
		{"app_token", "", "paste the token alone"},
		{"bot_token", w.bot.BotToken, "has a channel already"},
		{"agent", "plain", "has no model"},
		{"group_id", "-100", "needs no group"},
	} {
		reply := w.try(w.OwnerKey, "POST /channels", body, c.field, c.value)
		platformWants(t, c.says, reply.Status/100, 4)
		platformSays(t, reply.Body, c.says)
		platformSays(t, reply.Body, "body."+c.field)
		platformOmits(t, reply.Body, other.BotToken, other.AppToken)
	}
	builder := w.Join("builder", "builder").Key
	for _, route := range []string{"POST /channels", "GET /channels", "GET " + w.channel, "DELETE " + w.channel} {
		platformSays(t, w.try(builder, route, body).Body, "channels:manage")
	}
	platformSays(t, w.try(builder, "PATCH "+w.channel, map[string]any{"enabled": false}).Body, "channels:manage")
	platformSays(t, w.try(w.OwnerKey, "PATCH "+w.channel, map[string]any{"bot_token": other.BotToken}).Body, "another bot")

	listed := w.api("GET /channels", "")
	platformSays(t, listed, `"bot":"helper"`, `"workspace":"Acme"`, `"audience":"visitors"`)
	platformOmits(t, string(listed)+string(w.api("GET /audit-events", ""))+w.Logs(), w.bot.BotToken, w.bot.AppToken)
	platformSays(t, w.api("GET /channels/slack-manifest", ""), `"socket_mode_enabled"`, `"/link"`, `"message.im"`)
}

func TestSlackChannelFollowsItsChanges(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	w.linked("ada", "member")
	platformWants(t, "switched off", w.api("PATCH "+w.channel, `{"enabled":false}`).text("status"), "off")
	kit.Eventually(t, "no connection", func() bool { open, _ := w.bot.Sockets(); return open == 0 })
	w.api("PATCH "+w.channel, `{"enabled":true}`)
	w.awaitStatus("connected")

	// An answer outlasts a token that has been revoked, and a restart.
	w.bot.Reinstall()
	w.bot.Say("UADA", "DUADA", "", "still there?")
	kit.Eventually(t, "the error", func() bool { return w.api("GET "+w.channel, "").text("last_error") != "" })
	platformSays(t, w.api("GET "+w.channel, "").text("last_error"), "could not be sent", "invalid_auth")
	w.Restart()
	w.api("PATCH "+w.channel, `{"bot_token":"`+w.bot.BotToken+`"}`)
	w.bot.Await("DUADA", "You said: still there?")
	platformWants(t, "requests to the model", len(w.model.Requests()), 1)

	w.awaitStatus("connected")
	w.bot.Announce("link_disabled")
	kit.Eventually(t, "the reason", func() bool {
		return w.api("GET "+w.channel, "").text("last_error") == "Socket Mode was switched off in the app's settings"
	})
}

func TestSlackLeavesNothingOfWhatIsDeleted(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	admin, bob := w.linked("ada", "admin"), w.linked("bob", "member")
	w.linked("cy", "member")
	w.code(admin.Key)
	w.apiAs(admin.Key, "PATCH "+w.channel, `{"audience":"workspace"}`)
	w.bot.Say("UADA", "DUADA", "", "use desk_write {}")
	w.bot.Await("DUADA", "Approval needed")

	w.api("DELETE /members/"+w.apiAs(admin.Key, "GET /me", "").text("id"), "")
	w.bot.Await("DUADA", "the access with which it began has ended")
	platformWants(t, "the card's buttons", len(w.bot.Await("DUADA", "No longer waiting").Buttons), 0)
	platformSays(t, w.api("GET "+w.channel, ""), `"audience":"members"`, "its sponsor has left")
	platformWants(t, "links and codes", [2]int{w.rows("chat_accounts"), w.rows("chat_link_codes")}, [2]int{2, 0})

	// Whoever had the account before a reset may have linked it.
	reset := w.api("POST /members/"+w.apiAs(bob.Key, "GET /me", "").text("id")+"/password-link", "").text("url")
	w.Visitor().Post("/reset", "token", chatFind(t, reset, `([\w-]+)$`), "password", kit.Password)
	platformWants(t, "links after a reset", w.rows("chat_accounts"), 1)

	sealed := "sealed WHERE subject LIKE 'chn%'"
	platformWants(t, "sealed tokens", w.rows(sealed), 1)
	w.api("DELETE /agents/support", "")
	for _, table := range []string{"channels", "channel_messages", "channel_posts", "channel_conversations", "chat_accounts", sealed} {
		platformWants(t, table, w.rows(table), 0)
	}
	kit.Eventually(t, "no connection", func() bool { open, _ := w.bot.Sockets(); return open == 0 })
}

func TestSlackIsSetUpAndLinkedInTheConsole(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	owner, bot := w.chatOwner(), w.bot.NewBot("second")
	platformSays(t, owner.Get("/channels/chat/new?service=slack").Body, "socket_mode_enabled", `name="app_token"`)
	page := owner.submit("/channels/chat", "service", "slack", "agent", "support", "bot_token", " "+bot.BotToken+"\n", "app_token", bot.AppToken, "audience", "members")
	platformOmits(t, owner.sees(page, ">Connected<"), bot.BotToken, bot.AppToken)
	owner.submit(page, "audience", "workspace", "public_answers", "on")
	owner.submit(page+"/tokens", "app_token", bot.AppToken)
	owner.submit(page + "/switch")
	platformSays(t, w.api("GET /channels", "").json("items", 1), `"audience":"workspace"`, `"public_answers":true`, `"status":"off"`)
	owner.submit(page + "/delete")
	platformOmits(t, owner.Get("/channels/chat").Body, "second")

	grace := w.chatMember("grace", "member")
	platformWants(t, "a member's first tab", grace.Get("/channels").Header.Get("Location"), "/channels/accounts")
	platformWants(t, "a member's setup page", grace.Get("/channels/chat/new?service=slack").Status, http.StatusForbidden)
	w.bot.Link("UGRACE", chatFind(t, grace.Post("/channels/accounts").Body, `/link ([A-Z0-9-]+)`))
	grace.submit(chatFind(t, grace.sees("/channels/accounts", "Slack · Acme"), `hx-post="([^"]*/delete)"`))
	grace.sees("/channels/accounts", "No linked accounts")
}
