package approval

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/rule"
)

// trialsKeptFor is how long a dry run's count outlasts its last call.
const trialsKeptFor = 30 * 24 * time.Hour

// Trial is what a rule in dry-run mode would have done with the calls to one tool.
type Trial struct {
	Server        string      `json:"server"`
	Tool          string      `json:"tool"`
	Rule          string      `json:"rule"`
	Would         rule.Action `json:"would" enum:"allow,ask,deny" doc:"Deny also where the condition failed."`
	Calls         int64       `json:"calls"`
	LastAt        db.Time     `json:"last_at"`
	LastRequestID string      `json:"last_request_id"`
}

type trialKey struct {
	orgID, holder, server, tool string
	rule                        rule.Rule
	would                       rule.Action
}

// trials counts in memory, so that a dry run makes no call wait for the database.
type trials struct {
	mu      sync.Mutex
	unsaved map[trialKey]Trial
}

func (t *trials) note(c *check.Call, holder string, match rule.Match) {
	key := trialKey{c.Actor.OrgID, holder, c.Tool.Part.Name, c.Tool.Name, match.Rule, match.Does()}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unsaved == nil {
		t.unsaved = map[trialKey]Trial{}
	}
	t.unsaved[key] = Trial{Calls: t.unsaved[key].Calls + 1, LastAt: db.Now(), LastRequestID: c.RequestID}
}

func (s *Approvals) saveTrials(ctx context.Context) error {
	s.trials.mu.Lock()
	unsaved := s.trials.unsaved
	s.trials.unsaved = nil
	s.trials.mu.Unlock()
	if unsaved == nil {
		return nil
	}
	return s.DB.Transact(context.WithoutCancel(ctx), func(tx *sqlx.Tx) error {
		for key, t := range unsaved {
			digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", key.server, key.tool, key.rule, key.would))
			_, err := tx.Exec(`
				INSERT INTO rule_trials (org_id, holder, digest, server, tool, rule, would, calls, last_at, last_request_id)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (org_id, holder, digest)
				DO UPDATE SET calls = rule_trials.calls + excluded.calls, last_at = excluded.last_at, last_request_id = excluded.last_request_id`,
				db.Storable([]any{key.orgID, key.holder, hex.EncodeToString(digest[:]), key.server, key.tool, key.rule.String(), key.would, t.Calls, t.LastAt, t.LastRequestID})...)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// ConnectionTrials returns what a connection's dry runs would have done, the latest first.
func (s *Approvals) ConnectionTrials(ctx context.Context, actor *identity.Actor, id string) ([]Trial, error) {
	f, err := s.Connections.Managed(ctx, s.DB.Read, actor, id)
	if err != nil {
		return nil, err
	}
	return s.trialsOf(ctx, actor, id, f.CreatedAt)
}

// AgentTrials does the same for an agent's.
func (s *Approvals) AgentTrials(ctx context.Context, actor *identity.Actor, slug string) ([]Trial, error) {
	a, err := s.Agents.Get(ctx, actor, slug)
	if err != nil {
		return nil, err
	} else if !a.MayEdit {
		return nil, actor.Lacks(identity.EditAgents, slug)
	}
	return s.trialsOf(ctx, actor, slug, a.CreatedAt) // An earlier agent may have had its slug.
}

func (s *Approvals) trialsOf(ctx context.Context, actor *identity.Actor, holder string, since db.Time) ([]Trial, error) {
	s.Node.AskOthers(ctx, trialsMessage, nil)
	if err := s.saveTrials(ctx); err != nil {
		return nil, err
	}
	return db.All[Trial](ctx, s.DB.Read, `
		SELECT server, tool, rule, would, calls, last_at, last_request_id FROM rule_trials
		WHERE org_id = $1 AND holder = $2 AND last_at >= $3 ORDER BY last_at DESC LIMIT 200`, actor.OrgID, holder, since)
}
