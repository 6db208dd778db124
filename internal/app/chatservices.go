package app

import "github.com/jackfield-mcp/jackfield/internal/channel"

func (a *App) chatServices() []channel.Service {
	return nil
}
