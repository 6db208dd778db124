// Package approval decides which calls wait for a person, and keeps them while they do.
package approval

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// keptFor is how long an approval, with its arguments, can be looked at after it would have expired.
const keptFor = 7 * 24 * time.Hour

// Status is how far an approval has come. Each step is one conditional update, so none is taken twice.
type Status string

// The statuses.
const (
	Pending  Status = "pending"
	Approved Status = "approved"
	Denied   Status = "denied"
	Expired  Status = "expired"
	Sent     Status = "sent"
	Done     Status = "done"
	Unknown  Status = "unknown" // it was sent, and no answer came
)

// Approval is a call that waits for a person, or did.
type Approval struct {
	ID     string `json:"id"`
	OrgID  string `json:"-"`
	Status Status `json:"status" enum:"pending,approved,denied,expired,sent,done,unknown"`

	ConnectionID string          `json:"connection_id"`
	Connection   string          `json:"connection"`
	Account      string          `json:"account,omitempty" doc:"Which account acts, if it has a label or siblings."`
	IsPersonal   bool            `json:"is_personal"`
	Tool         string          `json:"tool" doc:"The server's own name for it."`
	Arguments    json.RawMessage `json:"arguments" db:"-" doc:"Exactly what the server will get."`
	Reasons      db.List[Reason] `json:"reasons" nullable:"false"`

	MemberID string `json:"member_id"`
	Member   string `json:"member"`
	KeyID    string `json:"key_id"`
	Key      string `json:"key" doc:"The key's name."`
	Client   string `json:"client"`
	Agent    string `json:"agent"`
	RunID    string `json:"run_id,omitempty" doc:"The run that waits for it, if Jackfield drives the model."`

	Approvers  db.List[string] `json:"approvers,omitempty" doc:"Groups that an approver must be in."`
	NotCaller  bool            `json:"not_caller"`
	MayApprove bool            `json:"may_approve"`
	MayDeny    bool            `json:"may_deny"`

	CreatedAt db.Time `json:"created_at"`
	ExpiresAt db.Time `json:"expires_at"`
	DecidedBy string  `json:"decided_by,omitempty" doc:"A member's id."`
	Decider   string  `json:"decider,omitempty"`
	DecidedAt db.Time `json:"decided_at,omitzero"`
	Denial    string  `json:"denial_reason,omitempty"`

	Digest *string `json:"-"`
	Round  int     `json:"-"`
}

// Reason is why a call waits.
type Reason struct {
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
}

func (a Approval) item() vault.Item { return vault.Item{OwnerID: a.OrgID, Subject: a.ID} }

// Options configure Approvals.
type Options struct {
	DB          *db.DB
	Vault       *vault.Vault
	Directory   *identity.Directory
	Node        *cluster.Node
	Connections *connection.Registry
	Agents      *agent.Agents
	Logger      *slog.Logger
	PublicURL   string
	Life        time.Duration // in which a call can be decided, and then again in which it can be made
	// Held is told of each new approval.
	Held func(context.Context, Approval)
	// Decided runs inside the decision on a run's call.
	Decided func(tx *identity.Tx, runID string)
}

// Approvals holds the operations on approvals and rules.
type Approvals struct {
	Options
	calls  *vault.Digester
	trials trials

	mu      sync.Mutex
	waiters map[string]*waiter // by the approval's id

	stop    context.CancelFunc
	stopped chan struct{}
}

// New starts keeping approvals.
func New(o Options) *Approvals {
	ctx, stop := context.WithCancel(context.Background())
	s := &Approvals{Options: o, calls: o.Vault.Digester("approvals"), waiters: map[string]*waiter{}, stop: stop, stopped: make(chan struct{})}
	s.answerReplicas()
	go s.tidy(ctx)
	return s
}

// Close stores what is still in memory.
func (s *Approvals) Close() error {
	s.stop()
	<-s.stopped
	return s.saveTrials(context.Background())
}

// Link returns the page on which an approval is decided.
func (s *Approvals) Link(id string) string { return s.PublicURL + "/approvals/" + id }

func (s *Approvals) tidy(ctx context.Context) {
	defer close(s.stopped)
	const purgeEvery = 60 // minutes, from the first: a process may not live for an hour
	minutes := 0
	timing.AfterEach(ctx, time.Minute, func(ctx context.Context) {
		err := s.saveTrials(ctx)
		if minutes%purgeEvery == 0 {
			err = errors.Join(err, s.purge(ctx))
		}
		if err != nil && ctx.Err() == nil {
			s.Logger.Warn("approvals could not be tidied", "error", err)
		}
		minutes++
	})
}

func (s *Approvals) purge(ctx context.Context) error {
	return s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM rule_trials WHERE last_at < $1`, db.Time{Time: time.Now().Add(-trialsKeptFor)}); err != nil {
			return err
		}
		old, err := db.All[Approval](ctx, tx, `DELETE FROM approvals WHERE expires_at < $1 RETURNING id, org_id`, db.Time{Time: time.Now().Add(-keptFor)})
		for i := 0; i < len(old) && err == nil; i++ {
			err = vault.Delete(ctx, tx, old[i].item())
		}
		return err
	})
}
