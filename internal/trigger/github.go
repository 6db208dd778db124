package trigger

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/github"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// GitHubConnection is a connection through which hooks can be registered.
type GitHubConnection struct {
	ID    string           `json:"id"`
	Name  string           `json:"name"`
	Label string           `json:"label,omitempty"`
	Scope connection.Scope `json:"scope" enum:"deployment,organization,personal"`
	API   string           `json:"api" doc:"Where its credential is sent."`
}

// GitHubConnections returns those that the actor may use and that are enabled. It dials nothing.
func (s *Triggers) GitHubConnections(ctx context.Context, actor *identity.Actor) ([]GitHubConnection, error) {
	if err := requireManager(actor); err != nil {
		return nil, err
	}
	visible, err := s.Connections.Visible(ctx, actor)
	var found []GitHubConnection
	for _, f := range visible {
		if api, isGitHubs := github.APIOf(f.ShownURL, f.IsAPI()); isGitHubs && f.Usable && f.IsEnabled {
			found = append(found, GitHubConnection{f.ID, f.Name, f.Label, f.Scope, api.URL})
		}
	}
	return found, err
}

// Repositories returns a page of those that a connection's account can see.
func (s *Triggers) Repositories(ctx context.Context, actor *identity.Actor, connectionID, cursor string) (db.Page[github.Repository], error) {
	if err := requireManager(actor); err != nil {
		return db.Page[github.Repository]{}, err
	}
	client, err := s.clientFor(ctx, actor, connectionID)
	if err != nil {
		return db.Page[github.Repository]{}, err
	}
	return client.Repositories(ctx, cursor)
}

// clientFor returns the client of a connection that the actor may use.
func (s *Triggers) clientFor(ctx context.Context, actor *identity.Actor, connectionID string) (*github.Client, error) {
	f, err := s.Connections.Usable(ctx, actor, connectionID)
	if err != nil {
		return nil, err
	} else if _, isGitHubs := github.APIOf(f.ShownURL, f.IsAPI()); !isGitHubs { // Before it is opened, which may dial it.
		return nil, errNotGitHubs
	}
	return s.clientOf(ctx, actor.OrgID, connectionID)
}

var errNotGitHubs = fault.Field("connection_id", "this connection is neither to GitHub's own MCP server nor to its REST API")

// clientOf returns a connection's client, with no check of who asks.
func (s *Triggers) clientOf(ctx context.Context, orgID, connectionID string) (*github.Client, error) {
	org, err := identity.OrganizationByID(ctx, s.DB.Read, orgID)
	if err != nil {
		return nil, err
	}
	loan, err := s.Connections.Lend(ctx, org, connectionID)
	api, isGitHubs := github.APIOf(loan.URL, loan.IsAPI)
	switch {
	case err != nil:
	case !isGitHubs:
		return nil, errNotGitHubs
	case !api.Takes(loan.Issuer):
		return nil, fault.New(fault.Conflict, "the connection's token was not issued by GitHub, so it is not sent to GitHub's API")
	default:
		err = connection.CheckHost(org, api.URL)
	}
	if fault.KindOf(err) != "" {
		return nil, fault.New(fault.Conflict, "the GitHub connection cannot be used: %s", err)
	} else if err != nil {
		return nil, err
	}
	quietUntil, _ := s.quietUntil.LoadOrStore(connectionID, new(atomic.Int64))
	return &github.Client{API: api, HTTP: s.HTTP, Authorize: loan.Authorize, Redact: loan.Redact, QuietUntil: quietUntil.(*atomic.Int64)}, nil
}

// put gives a repository the trigger's hook as it is at r's revision.
func (s *Triggers) put(ctx context.Context, client *github.Client, r row, h GitHubHook) (int64, error) {
	secret, err := s.Vault.Get(ctx, s.DB.Read, r.secretItem())
	if err != nil {
		return 0, err
	}
	discreet := *client
	discreet.Redact = func(text string) string { return strings.ReplaceAll(client.Redact(text), string(secret), "[redacted]") }
	return discreet.Put(ctx, github.Hook{Repository: h.Repository, ID: h.HookID, URL: r.URL, Secret: string(secret), Events: r.hookEvents()})
}

// problemOf returns what may be shown of an error, and logs any other.
func (s *Triggers) problemOf(id string, err error) string {
	if shown, isFault := errors.AsType[*fault.Error](err); isFault {
		return db.Text(shown.Message)
	} else if err == nil {
		return ""
	}
	s.Logger.Error("a trigger failed", "trigger", id, "error", err)
	return "Jackfield failed; its log says why."
}
