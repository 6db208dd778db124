package replicas

import (
	"net/http"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

func TestOneReplicaHoldsAChannelAndAnotherGoesOnWithIt(t *testing.T) {
	t.Parallel()
	slack, desk := new(kit.Slack).Start(t), new(kit.Server).Start(t)
	m := scripted.Start(t, model.Compatible, scripted.Use("desk_write", `{}`), scripted.Say("Written."))
	f := kit.Replicas(t, 2, kit.Servers{"desk": desk.Entry()}, func(s *app.Settings) { s.Drivers, s.AllowedHosts = provider.New, []string{m.Host} }, slack.Use)
	first, second, bot := f.Each[0], f.Each[1], slack.NewBot("helper")
	kit.API[any](second, http.MethodPost, "/models", kit.JSON(m.Model("main")))
	id := kit.API[struct{ Items []struct{ ID string } }](second, http.MethodGet, "/mcp-connections", "").Items[0].ID
	kit.API[any](second, http.MethodPost, "/agents",
		`{"slug":"support","name":"Support","model":"main","mcp_servers":[{"account":"organization","approval":"writes","connection_id":"`+id+`"}]}`)
	kit.API[any](second, http.MethodPost, "/agents/support/publish", "")
	made := kit.API[channel.Channel](second, http.MethodPost, "/channels", kit.JSON(bot.Channel("support")))
	bot.Link("UADA", kit.API[channel.LinkCode](second, http.MethodPost, "/me/chat-accounts/code", "").Code)
	message := bot.Message("UADA", "CTEAM", "", "write it")
	bot.Send(message)()
	card := bot.Await("CTEAM", "Approval needed")
	if open, ever := bot.Sockets(); open != 1 || ever != 1 {
		t.Fatalf("the bot has %d connections, and has had %d", open, ever)
	}

	first.Stop()
	kit.Eventually(t, "the other replica's connection", func() bool { open, ever := bot.Sockets(); return open == 1 && ever == 2 })
	bot.Send(message)()
	bot.Press("UADA", card, card.Buttons["Approve"])
	bot.Await("CTEAM", "Written.")
	bot.Await("CTEAM", "Approved by")
	if messages, calls := len(bot.Messages("CTEAM")), len(desk.Got("tools/call")); messages != 2 || calls != 1 {
		t.Errorf("%d messages and %d calls", messages, calls)
	}

	first.Restart()
	kit.API[any](first, http.MethodPatch, "/channels/"+made.ID, `{"enabled":false}`)
	kit.Eventually(t, "no connection", func() bool { open, _ := bot.Sockets(); return open == 0 })
}
