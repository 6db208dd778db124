package app

import (
	"time"

	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

func (a *App) startTriggers() {
	a.Triggers = &trigger.Triggers{
		DB: a.db, Vault: a.vault, Directory: a.Directory, Routines: a.Routines, Connections: a.Connections, Guards: a.Guards,
		HTTP: a.guarded.HTTP, Logger: a.logger, PublicURL: a.URL,
	}
	a.Connections.Deleting = a.Triggers.ConnectionDeleting
	a.Agents.Removing = append(a.Agents.Removing, a.Triggers.AgentRemoving)
	a.undo = append(a.undo, func() error {
		a.Triggers.AwaitPolls()
		return nil
	})
	a.every(time.Second, "triggers' runs could not be started", a.Triggers.Tick)
	a.every(time.Second, "mailboxes could not be polled", a.Triggers.Poll)
	a.every(time.Hour, "triggers' old deliveries could not be forgotten", a.Triggers.Forget)
}
