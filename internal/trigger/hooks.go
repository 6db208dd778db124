package trigger

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/github"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// lastUseTimeout is how long a connection's deletion waits for GitHub.
const lastUseTimeout = 20 * time.Second

// GitHubHook is a trigger's webhook at GitHub.
type GitHubHook struct {
	ConnectionID string `json:"connection_id"`
	Connection   string `json:"connection"`
	API          string `json:"api" db:"api"`
	Repository   string `json:"repository"`
	HookID       int64  `json:"hook_id"`
	Problem      string `json:"problem,omitempty" doc:"Why it lacks the trigger's present secret or events. Register it again."`

	TriggerID string `json:"-"`
	OrgID     string `json:"-"`
}

const selectHooks = `SELECT h.*, c.name AS connection FROM github_hooks h JOIN connections c ON c.id = h.connection_id`

// HookTarget says where to register a trigger's hook.
type HookTarget struct {
	ConnectionID string `json:"connection_id"`
	Repository   string `json:"repository" doc:"As owner/name."`
}

var (
	errNeedsEvents = fault.Field("events", "a trigger with a GitHub hook must name its events, such as issues.opened")
	errOutdated    = fault.New(fault.Conflict, "GitHub has not been told of the trigger's latest change")
	errMoved       = fault.New(fault.Conflict, "the connection now leads to another GitHub than the one that has the hook")
)

// hookEvents are the trigger's events without their actions, which GitHub cannot subscribe to singly.
func (r row) hookEvents() (events []string) {
	for _, event := range r.Events {
		name, _, _ := strings.Cut(event, ".")
		events = append(events, name)
	}
	slices.Sort(events)
	return slices.Compact(events)
}

// Register has a repository send the trigger's events, in place of any that did before.
func (s *Triggers) Register(ctx context.Context, actor *identity.Actor, id string, in HookTarget) (Trigger, error) {
	r, err := s.steerable(ctx, actor, id, Webhook)
	if err != nil {
		return Trigger{}, err
	} else if len(r.Events) == 0 {
		return Trigger{}, errNeedsEvents
	}
	h := GitHubHook{TriggerID: id, OrgID: r.OrgID, ConnectionID: in.ConnectionID}
	if h.Repository, err = github.CheckRepository(in.Repository); err != nil {
		return Trigger{}, err
	}
	client, err := s.clientFor(ctx, actor, in.ConnectionID)
	if err != nil {
		return Trigger{}, err
	}
	if h.API = client.URL; r.GitHub != nil && r.GitHub.API == h.API && strings.EqualFold(r.GitHub.Repository, h.Repository) {
		h.HookID = r.GitHub.HookID
	}
	ctx = context.WithoutCancel(ctx) // A hook that was made must not be forgotten.
	if h.HookID, err = s.put(ctx, client, r, h); err != nil {
		return Trigger{}, err
	}

	former := r.GitHub
	now, err := s.change(ctx, actor, id, "trigger.register", func(tx *identity.Tx, now *row, details audit.Details) error {
		if _, err := s.Connections.ByID(tx.Ctx, tx, actor, h.ConnectionID); err != nil {
			return err
		}
		if now.Revision != r.Revision {
			h.Problem = errOutdated.Error()
		}
		former, now.GitHub = now.GitHub, &h
		tx.DoNamed(`DELETE FROM github_hooks WHERE org_id = :org_id AND trigger_id = :trigger_id`, h)
		tx.DoNamed(`
			INSERT INTO github_hooks (trigger_id, org_id, connection_id, api, repository, hook_id, problem)
			VALUES (:trigger_id, :org_id, :connection_id, :api, :repository, :hook_id, :problem)`, h)
		details["connection_id"], details["repository"] = h.ConnectionID, h.Repository
		return nil
	})
	switch isNew := former == nil || former.API != h.API || former.HookID != h.HookID; {
	case err != nil && isNew:
		s.noteLeft(h, s.unregister(ctx, client, h))
	case isNew:
		s.tryToUnregister(ctx, former)
	}
	if err != nil {
		return Trigger{}, err
	} else if h.Problem != "" {
		s.refreshHook(ctx, actor, now)
	}
	return s.Get(ctx, actor, id)
}

// outdateHook says, until refreshHook is done, that the hook is behind. So a stop between the two does not go unseen.
func (r *row) outdateHook(tx *identity.Tx) {
	if r.GitHub != nil {
		r.GitHub.Problem = errOutdated.Error()
		tx.DoNamed(`UPDATE github_hooks SET problem = :problem WHERE org_id = :org_id AND trigger_id = :trigger_id`, r.GitHub)
	}
}

// refreshHook tells GitHub of a change, and stores how that went. Of two changes at once, GitHub may hear the earlier last, so that one then repeats the later.
func (s *Triggers) refreshHook(ctx context.Context, actor *identity.Actor, r row) {
	const tries = 3
	ctx = context.WithoutCancel(ctx)
	for try, isDone := 1, false; r.GitHub != nil && !isDone; try++ {
		h, told := *r.GitHub, r.Revision
		client, failure := s.clientFor(ctx, actor, h.ConnectionID)
		if failure == nil && client.URL != h.API {
			failure = errMoved
		}
		if failure == nil {
			var id int64
			if id, failure = s.put(ctx, client, r, h); failure == nil {
				h.HookID = id
			}
		}
		if err := s.DB.Transact(ctx, func(tx *sqlx.Tx) (err error) {
			if r, err = s.load(ctx, tx, r.ID); err != nil {
				return err
			}
			if isDone = r.Revision == told || try == tries; r.Revision != told {
				failure = errOutdated
			}
			h.Problem = s.problemOf(r.ID, failure)
			_, err = tx.NamedExecContext(ctx, `
				UPDATE github_hooks SET hook_id = :hook_id, problem = :problem
				WHERE org_id = :org_id AND trigger_id = :trigger_id AND api = :api AND repository = :repository`, h)
			return err
		}); err != nil {
			s.Logger.Warn("the state of a GitHub hook was not stored", "trigger", h.TriggerID, "error", err)
			return
		}
	}
}

// Unregister removes a trigger's hook from GitHub. Its address and secret go on working.
func (s *Triggers) Unregister(ctx context.Context, actor *identity.Actor, id string) error {
	r, err := s.find(ctx, s.DB.Read, actor, id, Webhook)
	switch {
	case err != nil:
		return err
	case actor.ReadOnly:
		return identity.ErrReadOnly
	case r.GitHub == nil:
		return fault.New(fault.NotFound, "this trigger has no GitHub hook")
	}
	h := *r.GitHub
	client, err := s.clientOf(ctx, h.OrgID, h.ConnectionID)
	if err == nil {
		err = s.unregister(ctx, client, h)
	}
	if err == nil {
		_, err = s.change(ctx, actor, id, "trigger.unregister", func(tx *identity.Tx, _ *row, details audit.Details) error {
			tx.DoNamed(`DELETE FROM github_hooks WHERE org_id = :org_id AND trigger_id = :trigger_id AND hook_id = :hook_id`, h)
			details["connection_id"], details["repository"] = h.ConnectionID, h.Repository
			return nil
		})
	}
	return err
}

// unregister needs no right to the connection: it takes away only what Jackfield put there.
func (s *Triggers) unregister(ctx context.Context, client *github.Client, h GitHubHook) error {
	if client.URL != h.API {
		return errMoved
	}
	return client.Delete(ctx, github.Hook{Repository: h.Repository, ID: h.HookID, URL: s.urlOf(h.TriggerID)})
}

func (s *Triggers) tryToUnregister(ctx context.Context, h *GitHubHook) {
	if h == nil {
		return
	}
	client, err := s.clientOf(ctx, h.OrgID, h.ConnectionID)
	if err == nil {
		err = s.unregister(ctx, client, *h)
	}
	s.noteLeft(*h, err)
}

func (s *Triggers) noteLeft(h GitHubHook, err error) {
	if err != nil {
		s.Logger.Warn("a hook is left at GitHub", "trigger", h.TriggerID, "repository", h.Repository, "hook", h.HookID, "reason", err)
	}
}

// ConnectionDeleting returns the unregistering of the hooks that were registered through a connection, whose rows go with it.
func (s *Triggers) ConnectionDeleting(ctx context.Context, connectionID string) (lastUse func(context.Context), err error) {
	hooks, err := db.All[GitHubHook](ctx, s.DB.Read, selectHooks+` WHERE h.connection_id = $1`, connectionID)
	clients, failures := map[string]*github.Client{}, map[string]error{} // A person's may have hooks in several organizations.
	for _, h := range hooks {
		if _, isKnown := clients[h.OrgID]; !isKnown {
			clients[h.OrgID], failures[h.OrgID] = s.clientOf(ctx, h.OrgID, connectionID)
		}
	}
	return func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastUseTimeout)
		defer cancel()
		for _, h := range hooks {
			failure := failures[h.OrgID]
			if failure == nil {
				failure = s.unregister(ctx, clients[h.OrgID], h)
			}
			s.noteLeft(h, failure)
		}
		s.quietUntil.Delete(connectionID)
	}, err
}
