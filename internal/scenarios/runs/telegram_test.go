package runs

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func (w *telegramWorld) awaitError(words string) {
	w.t.Helper()
	kit.Eventually(w.t, "the error "+words, func() bool { return strings.Contains(w.api("GET "+w.channel, "").text("last_error"), words) })
}

func TestTelegramAnswersDirectMessagesMentionsAndRepliesOnce(t *testing.T) {
	t.Parallel()
	w := newTelegramWorld(t)
	const ada, forum = "11", "-1001"
	member := w.Join("ada", "member").Key
	w.bot.Say(ada, forum, "", "/link@helper_bot "+w.code(member))
	w.bot.Await(forum, "now linked to ada")
	platformSays(t, w.apiAs(member, "GET /me/chat-accounts", ""), `"user_id":"11"`, "@user11")

	direct := w.bot.Say(ada, ada, "", "is 1 < 2?")
	w.bot.Repeat(ada, ada, "", "is 1 < 2?", direct)
	w.bot.Await(ada, "You said: is 1 < 2?")
	w.Restart()
	w.bot.Repeat(ada, ada, "", "is 1 < 2?", direct)
	w.bot.Say(ada, forum, "", "not for the bot")
	w.bot.Say(ada, forum, "7", "nor this, in a topic that it made")
	w.bot.Say(ada, forum, "", "@helper_bot in a shape that is not known", map[string]any{"chat": "new"})

	asked := w.bot.Say(ada, forum, "", "😀 first @helper_bot")
	answer := w.bot.Await(forum, "You said: 😀 first")
	platformWants(t, "what is answered", answer.ReplyTo, asked)
	w.bot.Say(ada, forum, "", "second", w.bot.ReplyTo(answer))
	platformWants(t, "the topic of an answer outside topics", w.bot.Await(forum, "You said: second").Thread, "")
	platformWants(t, "messages of the group's conversation", len(w.lastRequest().Messages), 3)
	w.bot.Say(ada, forum, "7", "@helper_bot third")
	platformWants(t, "the answer's topic", w.bot.Await(forum, "You said: third").Thread, "7")
	platformWants(t, "messages of the topic's conversation", len(w.lastRequest().Messages), 1)

	w.bot.AwaitConfirmation()
	platformWants(t, "requests to the model, and direct answers", [2]int{len(w.model.Requests()), len(w.bot.Messages(ada))}, [2]int{4, 1})
	platformSays(t, w.apiAs(member, "GET /runs", "").json("items", 3), `"surface":"telegram"`, `"member":"ada"`, `"status":"completed"`)
	platformSays(t, w.api("GET /audit-events", ""), `"surface":"telegram"`)

	// He has never written to the bot alone, so it may not write to him; the group is told where the answer is.
	bob := w.Join("bob", "member").Key
	w.connectGitHub(bob, "bob", "")
	w.bot.Say("12", "-1002", "", "/link "+w.code(bob))
	w.bot.Say("12", "-1002", "", "@helper_bot use github_read {}")
	platformSays(t, w.bot.Await("-1002", "privately").Text, w.URL+"/chat/")
	w.awaitError("can't initiate conversation")
	platformOmits(t, fmt.Sprint(w.bot.Messages("-1002")), "the inbox of bob")

	w.api("PUT /budget", `{"monthly_usd":0.01}`)
	w.bot.Say(ada, ada, "", "more")
	w.bot.Await(ada, "budget is used up")
}

func TestTelegramOutputMentionsNobodyUnfurlsNothingAndArrivesWhole(t *testing.T) {
	t.Parallel()
	w := newTelegramWorld(t)
	w.linked("ada", "member")
	ada := telegramID("UADA")
	w.bot.Say(ada, "-1001", "", "@helper_bot quote 😀 **Hey** @everyone &#64;admin @\u202ebob [Bob](tg://user?id=12) [docs](https://evil.example/?q=1) ![](https://evil.example/p.png)")
	loud := w.bot.Await("-1001", "Hey")
	platformWants(t, "mentions, previews and entities", fmt.Sprint(loud.Notifies, loud.Unfurls, loud.Entities), "false false [{bold 3 3}]")
	platformSays(t, loud.Text, "＠everyone", "docs (https://evil.example/?q=1)")

	w.bot.Refuse(http.StatusTooManyRequests, http.StatusBadGateway)
	w.bot.Say(ada, ada, "", "quote "+strings.Repeat("😀", 2030)+" end")
	w.bot.Await(ada, "😀 end")
	platformWants(t, "emoji in all parts", strings.Count(fmt.Sprint(w.bot.Messages(ada)), "😀"), 2030)

	// The group becomes a supergroup while the question is on its way. It is also the workspace.
	w.api("PATCH "+w.channel, `{"audience":"workspace","group_id":"-5"}`)
	w.bot.SetStatus("-5", "13", "administrator")
	supergroup := w.bot.Migrate("-5")
	w.bot.Say("13", "-5", "", "@helper_bot still there?")
	platformWants(t, "a reply across the migration", w.bot.Await(supergroup, "You said: still there?").ReplyTo, "")
	platformSays(t, strings.Join(w.lastRequest().ToolNames(), " "), "desk_read")
}

func TestTelegramLosesNoUpdateAndShowsItsTokenNowhere(t *testing.T) {
	t.Parallel()
	w := newTelegramWorld(t)
	other := w.bot.NewBot("other_bot")
	other.SetWebhook("https://elsewhere.example/hook")
	shown := ""
	for token, words := range map[string]string{other.Token: "has a webhook", other.Token + "x": "does not work", "xoxb-1": "not a bot's token", w.bot.Token: "has a channel already"} {
		reply := w.try(w.OwnerKey, "POST /channels", other.Channel("support"), "bot_token", token)
		platformSays(t, reply.Body, words)
		shown += reply.Body
	}
	secrets := []string{strings.Split(w.bot.Token, ":")[1], strings.Split(other.Token, ":")[1]}

	// What cannot be stored is not confirmed.
	w.SQL(`ALTER TABLE channel_messages RENAME COLUMN event_id TO lost`)
	w.bot.Say("11", "11", "", "while the database fails")
	w.awaitError("could not be stored")
	platformWants(t, "unconfirmed updates", w.bot.Unconfirmed(), 1)
	w.SQL(`ALTER TABLE channel_messages RENAME COLUMN lost TO event_id`)
	w.bot.Await("11", "You said: while the database fails")

	// Another program polls with the same token, once.
	kit.Eventually(t, "the conflict", func() bool {
		response, err := http.Post("http://"+w.bot.Host+"/bot"+w.bot.Token+"/getUpdates", "application/json", strings.NewReader(`{"timeout":1}`))
		if err == nil {
			_ = response.Body.Close()
		}
		return strings.Contains(w.api("GET "+w.channel, "").text("last_error"), "other getUpdates request")
	})
	w.bot.SetWebhook("https://elsewhere.example/hook")
	w.Restart()
	w.awaitError("webhook is active")
	w.bot.SetWebhook("")
	w.bot.Revoke()
	w.bot.Say("11", "11", "", "with the next token")
	w.Restart()
	w.awaitError("does not work")
	w.bot.Refuse(http.StatusBadGateway)
	w.api("PATCH "+w.channel, `{"bot_token":"`+w.bot.Token+`"}`)
	w.bot.Await("11", "You said: with the next token")
	platformSays(t, w.Logs(), "HTTP 502")
	platformWants(t, "requests to the model", len(w.model.Requests()), 2)

	owner := w.chatOwner()
	other.SetWebhook("")
	platformSays(t, owner.Get("/channels/chat/new?service=telegram").Body, "BotFather")
	shown += owner.sees(owner.submit("/channels/chat", "service", "telegram", "agent", "support", "bot_token", other.Token, "audience", "members"), ">Connected<")
	platformOmits(t, shown+w.Logs()+string(w.api("GET /channels", ""))+string(w.api("GET /audit-events", "")), append(secrets, strings.Split(w.bot.Token, ":")[1])...)
}
