package app

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/authserver"
)

// startAuthServer lets hosts sign in.
func (a *App) startAuthServer() {
	options := authserver.Options{
		DB: a.db, Directory: a.Directory, Node: a.node, Vault: a.vault, Logger: a.logger, PublicURL: a.publicURL, Proxies: a.proxies,
		TokenLifetime: a.settings.TokenLifetime, RefreshGrace: a.settings.RefreshGrace,
	}
	if a.settings.ClientDocuments {
		options.Documents = a.guarded.HTTP
	}
	a.AuthServer = authserver.New(options)
	a.Directory.Issued = a.AuthServer.ActorOf
	a.every(10*time.Minute, "lapsed sign-ins could not be removed", func(ctx context.Context, _ time.Time) error { return a.AuthServer.Sweep(ctx) })
}
