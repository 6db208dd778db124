package runs

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// botWorld has a bot for the agent support. That binds the organization's server desk and each person's
// GitHub, whose tool read tells whose token it got; the writes of both wait for approval.
// Its model obeys a message's first paragraph, and also "quote TEXT", "count N" and "fail".
type botWorld struct {
	*platformWorld
	bot     chatUsers
	mail    *kit.Mailbox
	github  *kit.Server
	channel string // its path
}

// chatUsers are the people of a chat service. A user's name begins with U and a group's with C; a direct chat is D and its user.
// UGUEST is only a guest in the workspace, and UOUT is not in it.
type chatUsers interface {
	// Say writes to the bot in a thread or, without one, begins a thread and returns it.
	Say(user, chat, thread, text string) string
	// Link sends /link with a text, and returns the answer.
	Link(user, text string) string
	// Account returns fields that a user's linked account has.
	Account(user string) []string
	Press(user string, card botMessage, value string)
	// PressIsRefused wants that user alone to be told why.
	PressIsRefused(user string, card botMessage, value, why string)
	Await(chat, text string) botMessage
	Messages(chat string) []botMessage
}

// botMessage is what a bot has said, in Slack's terms whichever the service.
type botMessage = kit.SlackMessage

func onEachService(t *testing.T, scenario func(*testing.T, *botWorld)) {
	t.Run("Slack", func(t *testing.T) {
		t.Parallel()
		scenario(t, newSlackWorld(t).botWorld)
	})
	t.Run("Telegram", func(t *testing.T) {
		t.Parallel()
		scenario(t, newTelegramWorld(t).botWorld)
	})
}

func botModel(r scripted.Request) scripted.Reply {
	order, _, _ := strings.Cut(r.Last().Text, "\n\n[")
	var count int
	if _, err := fmt.Sscanf(order, "count %d", &count); err == nil {
		var lines []string
		for i := range count {
			lines = append(lines, fmt.Sprintf("line %04d %s", i, strings.Repeat("x", 90)))
		}
		return scripted.Say("```\n" + strings.Join(lines, "\n") + "\n```")
	}
	switch quoted, isQuote := strings.CutPrefix(order, "quote "); {
	case order == "fail":
		return scripted.Reply{Status: http.StatusBadRequest, Text: "the provider's own words"}
	case isQuote:
		return scripted.Say(quoted)
	}
	r.Messages = append(r.Messages[:0:0], r.Messages...)
	r.Messages[len(r.Messages)-1].Text = order
	return obeyMessages(r)
}

func newBotWorld(t *testing.T, users chatUsers, channel map[string]any, adjust ...func(*app.Settings)) *botWorld {
	t.Helper()
	w := &botWorld{platformWorld: &platformWorld{t: t, docs: newChatDesk(t), model: scripted.Func(t, model.Compatible, botModel)}, bot: users}
	w.mail = new(kit.Mailbox).Start(t)
	w.github = (&kit.Server{Handle: func(r *kit.Request) bool {
		return r.Calls("read") && r.Reply(kit.Text("the inbox of "+strings.TrimPrefix(r.R.Header.Get("Authorization"), "Bearer token-of-")))
	}}).Start(t)
	w.Jackfield = kit.Start(t, kit.Servers{"desk": w.docs.Entry()}, append(adjust, w.mail.Use, func(s *app.Settings) {
		s.Drivers, s.AllowedHosts = provider.New, append(s.AllowedHosts, w.model.Host, strings.Split(w.github.URL(), "/")[2])
	})...)
	main := w.model.Model("main")
	main["prices"] = map[string]any{"input": 1000, "output": 1000}
	w.api("POST /models", kit.JSON(main))
	desk := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.publish("support", `"mcp_servers":[{"account":"organization","approval":"writes","connection_id":"`+desk+`"},{"account":"personal","approval":"writes","catalog_key":"github"}]`)
	w.api("PUT /agents/support/sharing", `{"visibility":"everyone"}`)
	w.channel = "/channels/" + w.api("POST /channels", kit.JSON(channel)).text("id")
	w.awaitStatus("connected")
	return w
}

func (w *botWorld) awaitStatus(status string) (channel platformJSON) {
	w.t.Helper()
	kit.Eventually(w.t, "the status "+status, func() bool {
		channel = w.api("GET "+w.channel, "")
		return channel.text("status") == status
	})
	return channel
}

func (w *botWorld) code(key string) string {
	w.t.Helper()
	return w.apiAs(key, "POST /me/chat-accounts/code", "").text("code")
}

// linked adds a member who is U and their name, in capitals, in the chat.
func (w *botWorld) linked(name, role string) identity.Welcome {
	w.t.Helper()
	member := w.Join(name, role)
	platformSays(w.t, w.bot.Link("U"+strings.ToUpper(name), w.code(member.Key)), "now linked to "+name)
	return member
}

func (w *botWorld) connectGitHub(key, owner, label string) {
	w.t.Helper()
	w.apiAs(key, "POST /me/mcp-connections", kit.JSON(map[string]string{"catalog_key": "github", "url": w.github.URL(), "auth_token": "token-of-" + owner, "label": label}))
}

// try returns the reply to a request that may be refused.
func (w *botWorld) try(key, route string, body map[string]any, changes ...any) kit.Reply {
	body = maps.Clone(body)
	for i := 0; i < len(changes); i += 2 {
		body[changes[i].(string)] = changes[i+1]
	}
	method, path, _ := strings.Cut(route, " ")
	return w.HTTP(key, method, "/api/v1"+path, kit.JSON(body))
}

func (w *botWorld) lastRequest() scripted.Request {
	requests := w.model.Requests()
	return requests[len(requests)-1]
}

// rows counts those that a query has, for what no operation shows.
func (w *botWorld) rows(from string) int {
	w.t.Helper()
	count, err := db.One[int](w.t.Context(), w.App().Channels.DB.Read, "", `SELECT COUNT(*) FROM `+from)
	if err != nil {
		w.t.Fatal(err)
	}
	return count
}
