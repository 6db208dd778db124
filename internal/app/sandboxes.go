package app

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/confine"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/sandbox"
)

func (a *App) startSandboxes() {
	a.Sandboxes = &sandbox.Sandboxes{DB: a.db, Logger: a.logger, Private: []string{a.settings.Data}}
	if key := a.settings.TLS.KeyFile; key != "" {
		a.Sandboxes.Private = append(a.Sandboxes.Private, key)
	}
	a.Sandboxes.MayRead = func(ctx context.Context, actor *identity.Actor, conversationID string) error {
		_, err := a.Runs.Conversation(ctx, actor, conversationID)
		return err
	}
	a.Builtins.Add(a.Sandboxes.Capability())
	a.undo = append(a.undo, a.Sandboxes.Close)
	a.every(time.Second, "idle sandboxes could not be stopped", a.Sandboxes.Sweep)
}

func (a *App) declareSandboxes(ctx context.Context, declared config.Sandboxes) {
	if declared.Problem != "" {
		a.logger.Warn("no sandbox runs until this is mended", "file", a.settings.Config, "problem", declared.Problem)
	}
	a.Sandboxes.Declare(ctx, a.Install.OrgID, declared)
}

// confinementOf returns nil for a server that asks for none.
func (a *App) confinementOf(server config.Server) *confine.Spec {
	if server.Sandbox == nil {
		return nil
	}
	return new(server.Sandbox.Hiding(a.Sandboxes.Private...))
}
