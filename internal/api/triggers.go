package api

import (
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/github"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

func (s *server) addTriggers() {
	reply(s, op("GET /triggers", "triggers list", "List the webhooks and mailboxes that start runs"),
		func(ctx cx, a actor, in *db.Paging) (db.Page[trigger.Trigger], error) {
			return s.Triggers.List(ctx, a, *in)
		})
	reply(s, op("GET /triggers/{id}", "triggers get", "Show a trigger"), func(ctx cx, a actor, in *ByID) (trigger.Trigger, error) {
		return s.Triggers.Get(ctx, a, in.ID)
	})
	reply(s, op("PATCH /triggers/{id}", "triggers update", "Change a trigger, pause or resume it, or take it over"),
		func(ctx cx, a actor, in *idAnd[trigger.Amendment]) (trigger.Trigger, error) {
			return s.Triggers.Update(ctx, a, in.ID, in.Body)
		})
	act(s, op("DELETE /triggers/{id}", "triggers delete", "Delete a trigger and its GitHub hook; its runs stay"), func(ctx cx, a actor, in *ByID) error {
		return s.Triggers.Delete(ctx, a, in.ID)
	})
	reply(s, op("GET /triggers/{id}/deliveries", "triggers deliveries", "List what has reached a trigger, newest first"),
		func(ctx cx, a actor, in *idPage) (db.Page[trigger.Delivery], error) {
			return s.Triggers.Deliveries(ctx, a, in.ID, in.Paging)
		})
	s.addWebhookTriggers()
	s.addMailboxTriggers()
}

type repositoryPage struct {
	ByID
	Cursor string `query:"cursor" maxLength:"300" doc:"The next_cursor of the page before."`
}

func (s *server) addWebhookTriggers() {
	reply(s, op("POST /webhook-triggers", "triggers create-webhook", "Make an address whose signed deliveries run an agent", created),
		func(ctx cx, a actor, in *body[trigger.NewWebhook]) (trigger.Trigger, error) {
			return s.Triggers.CreateWebhook(ctx, a, in.Body)
		})
	reply(s, op("POST /webhook-triggers/{id}/secret", "triggers rotate-secret", "Replace a webhook's secret, at GitHub too"),
		func(ctx cx, a actor, in *ByID) (trigger.Trigger, error) {
			return s.Triggers.RotateSecret(ctx, a, in.ID)
		})
	reply(s, op("PUT /webhook-triggers/{id}/github", "triggers register", "Register a webhook with a GitHub repository"),
		func(ctx cx, a actor, in *idAnd[trigger.HookTarget]) (trigger.Trigger, error) {
			return s.Triggers.Register(ctx, a, in.ID, in.Body)
		})
	act(s, op("DELETE /webhook-triggers/{id}/github", "triggers unregister", "Remove a webhook from its GitHub repository"),
		func(ctx cx, a actor, in *ByID) error { return s.Triggers.Unregister(ctx, a, in.ID) })
	reply(s, op("GET /github-connections", "triggers github-connections", "List the connections through which you can register a webhook"),
		func(ctx cx, a actor, _ *none) (db.Page[trigger.GitHubConnection], error) {
			found, err := s.Triggers.GitHubConnections(ctx, a)
			return db.Whole(found), err
		})
	reply(s, op("GET /github-connections/{id}/repositories", "triggers repositories", "List a GitHub connection's repositories"),
		func(ctx cx, a actor, in *repositoryPage) (db.Page[github.Repository], error) {
			return s.Triggers.Repositories(ctx, a, in.ID, in.Cursor)
		})
}

func (s *server) addMailboxTriggers() {
	reply(s, op("POST /mailbox-triggers", "triggers create-mailbox", "Have each new message in a mailbox run an agent", created),
		func(ctx cx, a actor, in *body[trigger.NewMailbox]) (trigger.Trigger, error) {
			return s.Triggers.CreateMailbox(ctx, a, in.Body)
		})
	reply(s, op("PATCH /mailbox-triggers/{id}", "triggers set-mailbox", "Change a mailbox's server, folder or password"),
		func(ctx cx, a actor, in *idAnd[trigger.MailboxChanges]) (trigger.Trigger, error) {
			return s.Triggers.UpdateMailbox(ctx, a, in.ID, in.Body)
		})
	reply(s, op("POST /mailbox-triggers/{id}/check", "triggers check", "Read a mailbox now"),
		func(ctx cx, a actor, in *ByID) (trigger.Trigger, error) { return s.Triggers.Check(ctx, a, in.ID) })
	reply(s, op("POST /mailbox-triggers/{id}/oauth", "triggers sign-in", "Begin signing in to a mailbox with OAuth"),
		func(ctx cx, a actor, in *idAnd[trigger.MailSignIn]) (trigger.Consent, error) {
			return s.Triggers.SignIn(ctx, a, in.ID, in.Body)
		})
	reply(s, op("POST /mailbox-triggers/{id}/oauth/complete", "triggers complete", "Finish such a sign-in with the address that the browser ended at"),
		func(ctx cx, a actor, in *idAnd[connection.Callback]) (trigger.Trigger, error) {
			return s.Triggers.CompleteSignIn(ctx, a, in.ID, in.Body.Answer())
		})
}
