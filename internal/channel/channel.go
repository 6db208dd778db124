// Package channel puts agents in chat services.
//
// A message is a row before it is acknowledged, and all that is to be said is a
// row before it is sent. One replica at a time listens, starts the runs and posts.
package channel

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/guard"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Options configure Channels.
type Options struct {
	DB        *db.DB
	Node      *cluster.Node
	Vault     *vault.Vault
	Directory *identity.Directory
	Agents    *agent.Agents
	Runs      *run.Runs
	Approvals *approval.Approvals
	Guards    *guard.Guards
	HTTP      *egress.Client
	Logger    *slog.Logger
	PublicURL string
	Services  []Service
}

// Channels holds the operations on channels and on members' chat accounts.
type Channels struct {
	Options
	codes                       *vault.Digester
	changed                     alarm
	guesses, messages, warnings *throttle.Limiter            // by sender
	paces, groupPaces           map[string]*throttle.Limiter // of posts, by service
}

// New returns the channels in a database. Serve connects them.
func New(o Options) *Channels {
	s := &Channels{
		Options: o, codes: o.Vault.Digester("chat link codes"), changed: newAlarm(),
		paces: map[string]*throttle.Limiter{}, groupPaces: map[string]*throttle.Limiter{},
		guesses:  throttle.NewShared(o.Node, "chat link codes", maxGuesses, guessEvery),
		messages: throttle.NewShared(o.Node, "chat messages", maxBurst, messageEvery),
		warnings: throttle.NewShared(o.Node, "chat warnings", 1, warnEvery),
	}
	for _, service := range o.Services {
		s.paces[service.Key] = throttle.NewShared(o.Node, service.Key+" posts", service.Limits.Burst, service.Limits.Interval)
		if half := service.Limits.PerMinuteInGroup / 2; half > 0 { // One half at once, and the other over the minute.
			s.groupPaces[service.Key] = throttle.NewShared(o.Node, service.Key+" group posts", half, time.Minute/time.Duration(half))
		}
	}
	return s
}

// Audience says what a sender gets who is not linked to a member.
type Audience string

// The audiences.
const (
	Members   Audience = "members"   // no answer
	Visitors  Audience = "visitors"  // the model, without tools
	Workspace Audience = "workspace" // inside the workspace, the organization's accounts too
)

// Status is how a channel's connection stands.
type Status string

// The statuses.
const (
	Connecting Status = "connecting"
	Connected  Status = "connected"
	Failing    Status = "failing"
	Off        Status = "off"
)

// Channel is a bot that answers as an agent.
type Channel struct {
	ID            string   `json:"id"`
	Service       string   `json:"service" enum:"slack,telegram"`
	Agent         string   `json:"agent"`
	Bot           string   `json:"bot" doc:"Its name in the service."`
	Workspace     string   `json:"workspace,omitempty"`
	Audience      Audience `json:"audience" enum:"members,visitors,workspace"`
	GroupID       string   `json:"group_id,omitempty"`
	PublicAnswers bool     `json:"public_answers"`
	SponsorID     string   `json:"sponsor_id" doc:"The member with whose rights the runs of unlinked senders are made."`
	Sponsor       string   `json:"sponsor"`
	Enabled       bool     `json:"enabled"`
	Status        Status   `json:"status" enum:"connecting,connected,failing,off"`
	LastError     string   `json:"last_error,omitempty" doc:"The latest failure to connect, answer or post. It stays after a recovery."`
	LastErrorAt   db.Time  `json:"last_error_at,omitzero"`
	CreatedAt     db.Time  `json:"created_at"`
}

// row is a channel as it is stored.
type row struct {
	Channel
	OrgID, AgentID, BotID, WorkspaceID string
	Revision                           int64
}

const selectChannels = `
	SELECT c.*, a.slug AS agent, p.name AS sponsor FROM channels c
	JOIN agents a ON a.id = c.agent_id JOIN members m ON m.id = c.sponsor_id JOIN people p ON p.id = m.person_id WHERE c.org_id = $1`

func find(ctx context.Context, q db.Querier, orgID, id string) (row, error) {
	return db.One[row](ctx, q, "channel", selectChannels+` AND c.id = $2`, orgID, id)
}

func (r row) item() vault.Item { return vault.Item{OwnerID: r.OrgID, Subject: r.ID} }

func (s *Channels) tokensOf(ctx context.Context, r row) (tokens Tokens, err error) {
	plain, err := s.Vault.Get(ctx, s.DB.Read, r.item())
	if err == nil {
		err = json.Unmarshal(plain, &tokens)
	}
	return tokens, err
}

// Service returns the service with a key, or one without a name.
func (s *Channels) Service(key string) Service {
	if i := slices.IndexFunc(s.Services, func(service Service) bool { return service.Key == key }); i >= 0 {
		return s.Services[i]
	}
	return Service{}
}

// Get returns a channel.
func (s *Channels) Get(ctx context.Context, actor *identity.Actor, id string) (Channel, error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return Channel{}, err
	}
	r, err := find(ctx, s.DB.Read, actor.OrgID, id)
	return r.Channel, err
}

// List returns a page of the organization's channels, oldest first.
func (s *Channels) List(ctx context.Context, actor *identity.Actor, p db.Paging) (db.Page[Channel], error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return db.Page[Channel]{}, err
	}
	rows, err := db.All[row](ctx, s.DB.Read, selectChannels+` AND c.id > $2 ORDER BY c.id LIMIT $3`, actor.OrgID, p.Cursor, p.Limit+1)
	channels := make([]Channel, len(rows))
	for i, r := range rows {
		channels[i] = r.Channel
	}
	return db.Cut(channels, p, func(c Channel) string { return c.ID }), err
}
