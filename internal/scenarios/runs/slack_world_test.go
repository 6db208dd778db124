package runs

import (
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

type slackWorld struct {
	*botWorld
	bot *kit.SlackBot
}

func newSlackWorld(t *testing.T) *slackWorld {
	t.Helper()
	slack := new(kit.Slack).Start(t)
	bot := slack.NewBot("helper")
	return &slackWorld{newBotWorld(t, slackUsers{bot, t}, bot.Channel("support"), slack.Use), bot}
}

type slackUsers struct {
	*kit.SlackBot
	t *testing.T
}

func (slackUsers) Account(user string) []string {
	return []string{`"user_id":"` + user + `"`, `"workspace":"Acme"`}
}

func (u slackUsers) PressIsRefused(user string, card botMessage, value, why string) {
	u.t.Helper()
	u.Press(user, card, value)
	platformWants(u.t, "who is told "+why, u.Await(card.Chat, why).OnlyFor, user)
}
