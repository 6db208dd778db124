package app

import (
	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/channel/slack"
)

func (a *App) chatServices() []channel.Service {
	return []channel.Service{slack.Service(a.settings.SlackURL)}
}
