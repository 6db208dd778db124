package app

import (
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/widget"
)

func (a *App) startWidgets() {
	a.Widgets = &widget.Widgets{
		DB: a.db, Directory: a.Directory, Agents: a.Agents, Runs: a.Runs, Node: a.node, Guards: a.Guards,
		Senders: a.vault.Digester("widget senders"), PublicURL: a.URL,
	}
	a.every(time.Minute, "widgets' use could not be booked", a.Widgets.Tidy)
}

func (a *App) isWidgets(path string) bool {
	if below, ok := strings.CutPrefix(path, a.publicURL.Path+"/"); ok {
		path = "/" + below
	}
	return widget.ChecksOrigin(path)
}
