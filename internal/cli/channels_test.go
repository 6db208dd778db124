package cli_test

import (
	"net/http"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestChannelsFromTheCommandLine(t *testing.T) {
	slack := new(kit.Slack).Start(t)
	j, bot := kit.Start(t, nil, slack.Use), slack.NewBot("helpbot")
	t.Setenv("JACKFIELD_URL", j.URL)
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	kit.API[any](j, http.MethodPost, "/models", `{"name":"main","provider":"openai-compatible","model":"m","base_url":"http://`+slack.Host+`/unused"}`)
	do(t, "agents create helper --name Helper --model main").expect(t, 0, ``)
	do(t, "agents publish helper").expect(t, 0, ``)

	do(t, "channels slack-manifest").expect(t, 0, `"socket_mode_enabled": ?true`)
	run(t, bot.AppToken+"\r\n"+bot.BotToken+"\r\n", "channels", "create", "slack", "helper", "--bot-token", "-", "--app-token", "-").expect(t, 0, `helpbot +slack +Acme +helper +visitors`)
	bot.Link("UADA", find(do(t, "chat-accounts link").expect(t, 0, `/link `).out, `/link (\S+)`))
	do(t, "chat-accounts list").expect(t, 0, `ada +slack +Acme`)
	do(t, "chat-accounts unlink ada").expect(t, 0, ``)
	do(t, "channels update helpbot --audience members --enabled=false").expect(t, 0, `members +off`)
	do(t, "channels delete helpbot").expect(t, 0, ``)
	do(t, "channels list").expect(t, 0, `No channels`)
}
