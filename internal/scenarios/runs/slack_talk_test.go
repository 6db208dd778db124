package runs

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestSlackMessagesStartOneOrdinaryRunEach(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	ada := w.linked("ada", "member")
	direct := w.bot.Message("UADA", "DUADA", "", "is 1 < 2 & 3?")
	w.bot.Send(direct)()
	w.bot.Send(direct)()
	platformWants(t, "the answer's thread", w.bot.Await("DUADA", "You said: is 1 &lt; 2 &amp; 3?").Thread, direct["ts"].(string))
	w.Restart()
	w.bot.Send(direct)()

	for _, change := range []map[string]any{{"bot_id": "BOTHER"}, {"user": w.bot.ID}, {"user": "USLACKBOT"}, {"subtype": "message_changed"}, {"channel_type": "channel"}} {
		ignored := w.bot.Message("UADA", "DUADA", "", "not for the model")
		maps.Copy(ignored, change)
		w.bot.Send(ignored)()
	}
	thread := w.bot.Say("UADA", "CTEAM", "", "first")
	w.bot.Say("UADA", "CTEAM", thread, "second")
	w.bot.Say("UADA", "CTEAM", thread, "use desk_read {}")
	platformWants(t, "the answer's thread", w.bot.Await("CTEAM", "{}").Thread, thread)
	said := w.lastRequest().Messages
	platformWants(t, "the thread's conversation", said[0].Text+", "+said[2].Text, "first, second")
	platformWants(t, "requests to the model", len(w.model.Requests()), 5)
	platformWants(t, "direct answers", len(w.bot.Messages("DUADA")), 1)

	platformSays(t, w.apiAs(ada.Key, "GET /runs", "").json("items", 3), `"surface":"slack"`, `"member":"ada"`, `"status":"completed"`)
	platformSays(t, w.api("GET /audit-events", ""), `"surface":"slack"`)
	kit.Eventually(t, "the call's record", func() bool { return len(w.Calls()) == 1 })

	w.bot.Say("UADA", "CTEAM", thread, "/new")
	w.bot.Say("UADA", "CTEAM", thread, "fail")
	platformOmits(t, w.bot.Await("CTEAM", "could not finish").Text, "provider's own words")
	platformWants(t, "messages of a new conversation", len(w.lastRequest().Messages), 1)
	w.api("PUT /budget", `{"monthly_usd":0.01}`)
	w.bot.Say("UADA", "DUADA", "", "more")
	w.bot.Await("DUADA", "budget is used up")
	w.api("PUT /agents/support/sharing", `{"visibility":"restricted"}`)
	w.bot.Say("UADA", "DUADA", "", "and now?")
	w.bot.Await("DUADA", "I cannot answer: there is no")

	w.SQL(`UPDATE channel_messages SET ended_at = ended_at - $1`, (7 * 24 * time.Hour).Microseconds())
	w.Restart()
	kit.Eventually(t, "a week's old words to go", func() bool { return w.rows("channel_messages")+w.rows("channel_posts") == 0 })
}

func TestSlackOutputMentionsNobodyUnfurlsNothingAndArrivesWhole(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	w.linked("ada", "member")
	w.bot.Say("UADA", "CTEAM", "", "quote **Hey** <!channel> <!everyone> <!subteam^S1> <@UBOB> &lt;!here&gt; @here [all](!here) [docs](https://evil.example/?q=1) ![](https://evil.example/p.png)")
	loud := w.bot.Await("CTEAM", "*Hey*")
	platformWants(t, "mentions and previews", [2]bool{loud.Notifies, loud.Unfurls}, [2]bool{})
	platformSays(t, loud.Text, "&lt;!channel&gt;", "docs (<https://evil.example/?q=1>)")

	w.bot.Refuse("429", "503")
	w.bot.Say("UADA", "DUADA", "", "count 100")
	w.bot.Await("DUADA", "line 0099")
	var lines []string
	for _, part := range w.bot.Messages("DUADA") {
		code := strings.Split(part.Text, "\n")
		platformWants(t, "a part's fences, within 4,000 characters", fmt.Sprint(code[0], code[len(code)-1], len(part.Text) <= 4000), "``````true")
		lines = append(lines, code[1:len(code)-1]...)
	}
	platformWants(t, "lines", len(lines), 100)
	for i, line := range lines {
		platformSays(t, line, fmt.Sprintf("line %04d", i))
	}

	w.bot.Refuse("slack_connect_file_link_sharing_blocked", "not_in_channel")
	w.bot.Say("UADA", "CGONE", "1.1", "blocked")
	w.bot.Say("UADA", "CGONE", "1.1", "lost")
	w.bot.Say("UADA", "CGONE", "1.1", "next")
	w.bot.Await("CGONE", "You said: next")
	platformWants(t, "messages after a final refusal", len(w.bot.Messages("CGONE")), 1)
	platformSays(t, w.api("GET "+w.channel, "").text("last_error"), "not_in_channel")
}

func TestSlackLosesNoEvent(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	w.linked("ada", "member")
	w.bot.Announce("warning")
	kit.Eventually(t, "a second connection", func() bool { open, _ := w.bot.Sockets(); return open == 2 })
	w.bot.Say("UADA", "C1", "", "on the old one")
	w.bot.Drop()
	w.bot.Say("UADA", "C2", "", "on the new one")
	platformWants(t, "an error from a refresh", w.api("GET "+w.channel, "").text("last_error"), "")
	w.bot.Await("C1", "on the old one")
	w.bot.Await("C2", "on the new one")

	// What cannot be stored is not acknowledged.
	w.SQL(`ALTER TABLE channel_messages RENAME COLUMN event_id TO lost`)
	acknowledged := w.bot.Send(w.bot.Message("UADA", "C3", "", "while the database fails"))
	platformSays(t, w.awaitStatus("failing").text("last_error"), "could not be stored")
	w.SQL(`ALTER TABLE channel_messages RENAME COLUMN lost TO event_id`)
	acknowledged()
	w.bot.Await("C3", "while the database fails")

	// The socket's address is Slack's choice, and passes the guard like any other.
	unlisted := new(kit.Server).Start(t)
	w.bot.MoveSockets("ws://" + strings.Split(unlisted.URL(), "/")[2])
	w.bot.Drop()
	kit.Eventually(t, "the guard's refusal", func() bool {
		return strings.Contains(w.api("GET "+w.channel, "").text("last_error"), "--allowed-hosts")
	})
	platformOmits(t, w.Logs(), "ticket=")
}
