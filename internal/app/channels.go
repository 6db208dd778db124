package app

import "github.com/jackfield-mcp/jackfield/internal/channel"

func (a *App) keepChannels() {
	a.Channels = &channel.Channels{Options: channel.Options{HTTP: a.guarded.HTTP, Services: a.chatServices()}}
}
