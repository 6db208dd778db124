package app

import (
	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/channel/slack"
	"github.com/jackfield-mcp/jackfield/internal/channel/telegram"
)

func (a *App) chatServices() []channel.Service {
	return []channel.Service{slack.Service(a.settings.SlackURL), telegram.Service(a.settings.TelegramURL)}
}
