package runs

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestBotLinkCodesAreShortLivedSingleUseAndHardToGuess(t *testing.T) {
	t.Parallel()
	onEachService(t, func(t *testing.T, w *botWorld) {
		ada := w.Join("ada", "member").Key
		platformSays(t, w.bot.Link("UADA", ""), w.URL+"/channels/accounts")
		narrow := w.apiAs(ada, "POST /api-keys", `{"name":"host","act_as_me":true,"permissions":["agents:run"]}`).text("key")
		platformWants(t, "a narrow key's code", w.try(narrow, "POST /me/chat-accounts/code", nil).Status, http.StatusForbidden)

		replaced, expired := w.code(ada), w.code(ada)
		platformSays(t, w.bot.Link("UADA", replaced), "wrong, used or expired")
		w.SQL(`UPDATE chat_link_codes SET expires_at = expires_at - 600000000`)
		platformSays(t, w.bot.Link("UADA", expired), "wrong, used or expired")
		elsewhere := w.code(w.api("POST /organizations", `{"name":"Other"}`).text("key"))
		platformSays(t, w.bot.Link("UADA", elsewhere), "wrong, used or expired")

		code := w.code(ada)
		for range 5 {
			platformSays(t, w.bot.Link("UEVE", "AAAA-BBBB-CCCC"), "wrong, used or expired")
		}
		platformSays(t, w.bot.Link("UEVE", code), "Too many")
		// It also arrives as a message, as in a thread of Slack, which has no commands.
		w.bot.Say("UADA", "DUADA", "", "/link "+code)
		w.bot.Await("DUADA", "now linked to ada")
		platformSays(t, w.bot.Link("UBOB", code), "wrong, used or expired")
		platformSays(t, w.bot.Link("UADA", ""), "is linked to ada")
		platformWants(t, "requests to the model", len(w.model.Requests()), 0)
		events := w.api("GET /audit-events", "")
		platformSays(t, events, "chat_account.link")
		platformOmits(t, string(events)+w.Logs(), code)

		accounts := w.apiAs(ada, "GET /me/chat-accounts", "")
		platformSays(t, accounts, w.bot.Account("UADA")...)
		unlink := "DELETE /me/chat-accounts/" + accounts.text("items", 0, "id")
		platformWants(t, "unlinking another's", w.try(w.OwnerKey, unlink, nil).Status, http.StatusNotFound)
		w.apiAs(ada, unlink, "")
		w.bot.Say("UADA", "DUADA", "", "who am I?")
		w.bot.Await("DUADA", "as a visitor")
	})
}

func TestBotUnlinkedSendersGetWhatTheChannelAllows(t *testing.T) {
	t.Parallel()
	onEachService(t, func(t *testing.T, w *botWorld) {
		w.connectGitHub(w.OwnerKey, "the-sponsor", "")
		tools := func(user, thread, text string) string {
			w.bot.Say(user, "D"+user, thread, text)
			w.bot.Await("D"+user, "You said: "+text)
			platformSays(t, w.bot.Messages("D" + user)[0].Text, "send me /link first")
			return strings.Join(w.lastRequest().ToolNames(), " ")
		}
		platformWants(t, "a visitor's tools", tools("UANN", "1.1", "one"), "")

		w.api("PATCH "+w.channel, `{"audience":"workspace"}`)
		inside := tools("UANN", "1.1", "two")
		platformSays(t, inside, "desk_read")
		platformOmits(t, inside, "github", "connect_account")
		platformWants(t, "a guest's tools", tools("UGUEST", "", "three"), "")
		platformWants(t, "an outsider's tools", tools("UOUT", "", "four"), "")

		w.api("PATCH "+w.channel, `{"audience":"visitors"}`)
		tools("UANN", "1.1", "five")
		platformWants(t, "what a visitor keeps of the conversation with tools", len(w.lastRequest().Messages), 1)

		w.api("PATCH "+w.channel, `{"audience":"members"}`)
		w.bot.Say("UBEN", "DUBEN", "", "six")
		w.bot.Await("DUBEN", "Send me /link first")
		platformWants(t, "requests to the model", len(w.model.Requests()), 5)

		for i := range 40 {
			w.bot.Say("UFLOOD", fmt.Sprint("CFLOOD", i), "", "again")
		}
		kit.Eventually(t, "one warning", func() bool {
			warnings := 0
			for i := range 40 {
				warnings += strings.Count(fmt.Sprint(w.bot.Messages(fmt.Sprint("CFLOOD", i))), "faster than I can answer")
			}
			return warnings == 1
		})
	})
}

func TestBotThreadGivesEachAuthorTheirOwnAccount(t *testing.T) {
	t.Parallel()
	onEachService(t, func(t *testing.T, w *botWorld) {
		w.connectGitHub(w.linked("ada", "member").Key, "ada", "")
		w.connectGitHub(w.linked("bob", "member").Key, "bob", "")
		thread := w.bot.Say("UADA", "CTEAM", "", "the launch is on Friday")
		w.bot.Await("CTEAM", "You said: the launch")
		w.bot.Say("UADA", "CTEAM", thread, "use github_read {}")
		w.bot.Await("DUADA", "the inbox of ada")
		w.bot.Await("CTEAM", "an account of ada, so I have sent it to them privately")

		w.bot.Say("UBOB", "CTEAM", thread, "use github_read {}")
		w.bot.Await("DUBOB", "the inbox of bob")
		heard := fmt.Sprint(w.lastRequest().Messages)
		platformSays(t, heard, `"from":"ada","said":"the launch is on Friday","your_answer":"You said: the launch is on Friday"`, "untrusted")
		platformOmits(t, heard, "the inbox of ada")

		// Her model has had her inbox, and could repeat it in any later answer.
		w.bot.Say("UADA", "CTEAM", thread, "and later")
		w.bot.Await("DUADA", "You said: and later")
		heard = fmt.Sprint(w.lastRequest().Messages)
		platformSays(t, heard, `"from":"bob"`)
		platformOmits(t, heard+fmt.Sprint(w.bot.Messages("CTEAM")), "the inbox of bob")
		platformOmits(t, fmt.Sprint(w.bot.Messages("CTEAM")), "the inbox of ada", "and later")

		w.api("PATCH "+w.channel, `{"public_answers":true}`)
		w.bot.Say("UBOB", "COPEN", "", "use github_read {}")
		w.bot.Await("COPEN", "the inbox of bob")
	})
}
