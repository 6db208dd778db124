package app

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

func (a *App) keepChannels() {
	a.Channels = channel.New(channel.Options{
		DB: a.db, Node: a.node, Vault: a.vault, Directory: a.Directory, Agents: a.Agents, Runs: a.Runs, Approvals: a.Approvals, Guards: a.Guards,
		HTTP: a.guarded.HTTP, Logger: a.logger, PublicURL: a.URL, Services: a.chatServices(),
	})
	a.Agents.Removing = append(a.Agents.Removing, a.Channels.RemovingAgent)
}

// serveChannels connects the bots, whose first message may need any server at once.
func (a *App) serveChannels() {
	a.inBackground(func(ctx context.Context) { a.node.Hold(ctx, "channels", a.Channels.Serve) })
}
