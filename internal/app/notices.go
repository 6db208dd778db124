package app

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/health"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/notice"
)

func newMailer(s Settings) (*notice.Mailer, error) {
	outbound, err := Outbound(s.CAFile)
	if err != nil {
		return nil, err
	}
	return notice.NewMailer(s.Mail, outbound.Roots)
}

func (a *App) startNotices(mailer *notice.Mailer) {
	a.Notices = notice.New(notice.Options{
		DB: a.db, Vault: a.vault, Directory: a.Directory, Node: a.node, Logger: a.logger, PublicURL: a.URL,
		Mailer: mailer, Guard: a.guard, HTTP: a.guarded.HTTP, FirstRetry: a.settings.NoticeRetry,
	})
	a.undo = append(a.undo, a.Notices.Close)
}

// leaving ends what a removed member had.
func (a *App) leaving(tx *identity.Tx, personID string, last bool) error {
	tx.Check(notice.Leaving(tx, personID))
	channel.Leaving(tx)
	return a.Connections.Leaving(tx, personID, last)
}

func (a *App) monitorHealth(ctx context.Context) error {
	monitor, err := health.Start(ctx, health.Options{
		DB: a.db, Connections: a.Connections, Notices: a.Notices, Logger: a.logger, Interval: a.settings.HealthInterval, Grace: a.settings.OutageGrace,
	})
	if err == nil {
		a.undo = append(a.undo, monitor.Close)
	}
	return err
}
