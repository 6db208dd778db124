// Package trigger starts runs on events from outside: deliveries to a signed webhook, and mail in a mailbox.
//
// An event becomes a queued row in the transaction that notes it as seen, and the row becomes a run in the
// transaction that takes it from the queue. So it runs once, however many processes look and wherever one stops.
package trigger

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/guard"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Triggers holds the operations on triggers.
type Triggers struct {
	DB          *db.DB
	Vault       *vault.Vault
	Directory   *identity.Directory
	Routines    *routine.Routines
	Connections *connection.Registry
	Guards      *guard.Guards
	HTTP        *egress.Client // the guarded one
	Logger      *slog.Logger
	PublicURL   string

	quietUntil sync.Map // GitHub's rate limits, as *atomic.Int64 by connection
	polling    sync.WaitGroup
	polls      atomic.Int32
}

// Kind says what a trigger listens to. It is also the surface of its runs.
type Kind string

// The kinds.
const (
	Webhook Kind = "webhook"
	Mail    Kind = "mailbox"
)

// Trigger is a prompt that an agent is given with each event.
type Trigger struct {
	ID        string         `json:"id"`
	Kind      Kind           `json:"kind" enum:"webhook,mailbox"`
	Name      string         `json:"name"`
	Agent     string         `json:"agent"`
	Prompt    string         `json:"prompt"`
	Enabled   bool           `json:"enabled"`
	OffReason routine.Reason `json:"off_reason,omitempty" enum:"creator_left,access_lost" doc:"Why Jackfield paused it."`

	URL     string          `json:"url,omitempty" db:"-" doc:"Where a webhook's sender posts."`
	Secret  string          `json:"secret,omitempty" db:"-" doc:"What it signs with; shown only when it is made."`
	Events  db.List[string] `json:"events,omitempty" doc:"Those that start a run. Absent: all."`
	GitHub  *GitHubHook     `json:"github,omitempty" db:"-" doc:"The hook that Jackfield has registered."`
	Mailbox *Mailbox        `json:"mailbox,omitempty" db:"-"`

	Queued         int     `json:"queued" doc:"Deliveries that wait for their run."`
	LastDeliveryAt db.Time `json:"last_delivery_at,omitzero"`
	CreatedBy      string  `json:"created_by" doc:"The member with whose rights it runs."`
	Creator        string  `json:"creator"`
	CreatedAt      db.Time `json:"created_at"`
}

// row is a trigger as it is stored.
type row struct {
	Trigger
	OrgID, AgentID, AgentCreatedBy string
	// Revision counts its changes, so that work which began before one is not stored after it.
	Revision int64
}

const selectTriggers = `
	SELECT t.*, a.slug AS agent, a.created_by AS agent_created_by, p.name AS creator,
		(SELECT COUNT(*) FROM trigger_deliveries d WHERE d.trigger_id = t.id AND d.status = 'queued') AS queued,
		(SELECT d.created_at FROM trigger_deliveries d WHERE d.trigger_id = t.id ORDER BY d.id DESC LIMIT 1) AS last_delivery_at
	FROM triggers t JOIN agents a ON a.id = t.agent_id JOIN members m ON m.id = t.created_by JOIN people p ON p.id = m.person_id`

// load returns a trigger with its hook or mailbox, with no check of who asks.
func (s *Triggers) load(ctx context.Context, q db.Querier, id string) (row, error) {
	r, err := db.One[row](ctx, q, "trigger", selectTriggers+` WHERE t.id = $1`, id)
	if err == nil {
		err = s.complete(ctx, q, &r)
	}
	return r, err
}

func (s *Triggers) complete(ctx context.Context, q db.Querier, r *row) error {
	if r.Kind == Mail {
		m, err := db.One[Mailbox](ctx, q, "trigger", `SELECT * FROM mailboxes WHERE org_id = $1 AND trigger_id = $2`, r.OrgID, r.ID)
		r.Mailbox = &m
		return err
	}
	r.URL = s.urlOf(r.ID)
	hooks, err := db.All[GitHubHook](ctx, q, selectHooks+` WHERE h.org_id = $1 AND h.trigger_id = $2`, r.OrgID, r.ID)
	if len(hooks) > 0 {
		r.GitHub = &hooks[0]
	}
	return err
}

func requireManager(actor *identity.Actor) error {
	return cmp.Or(actor.RequireUnscoped(), actor.Require(identity.ManageChannels))
}

// find returns one of the actor's organization's triggers, of a kind unless that is empty.
func (s *Triggers) find(ctx context.Context, q db.Querier, actor *identity.Actor, id string, kind Kind) (row, error) {
	if err := requireManager(actor); err != nil {
		return row{}, err
	}
	r, err := s.load(ctx, q, id)
	if err == nil && (r.OrgID != actor.OrgID || kind != "" && r.Kind != kind) {
		return row{}, fault.NoSuch("trigger")
	}
	return r, err
}

// Get returns a trigger.
func (s *Triggers) Get(ctx context.Context, actor *identity.Actor, id string) (Trigger, error) {
	r, err := s.find(ctx, s.DB.Read, actor, id, "")
	return r.Trigger, err
}

// List returns a page of the organization's triggers, oldest first.
func (s *Triggers) List(ctx context.Context, actor *identity.Actor, p db.Paging) (db.Page[Trigger], error) {
	if err := requireManager(actor); err != nil {
		return db.Page[Trigger]{}, err
	}
	rows, err := db.All[row](ctx, s.DB.Read, selectTriggers+` WHERE t.org_id = $1 AND t.id > $2 ORDER BY t.id LIMIT $3`, actor.OrgID, p.Cursor, p.Limit+1)
	triggers := make([]Trigger, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		err = s.complete(ctx, s.DB.Read, &rows[i])
		triggers[i] = rows[i].Trigger
	}
	return db.Cut(triggers, p, func(t Trigger) string { return t.ID }), err
}
