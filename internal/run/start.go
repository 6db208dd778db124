package run

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

const (
	// MaxDepth is how far below a run that a person started runs may start others.
	MaxDepth = 3

	maxInput   = 1 << 20
	maxOpen    = 2000 // runs of one member
	maxOnceKey = 200
)

// Turn is a message to an agent.
type Turn struct {
	Input          string `json:"input"`
	ConversationID string `json:"conversation_id,omitempty" doc:"Goes on with this conversation, in place of beginning one."`
	ProjectID      string `json:"project_id,omitempty" doc:"The project of a new conversation."`
	Draft          bool   `json:"draft,omitempty" doc:"Begins a test of the draft, which needs agents:edit on it."`
}

// Start is a turn, and where it comes from.
type Start struct {
	Turn
	Agent, Surface string
	// IdempotencyKey makes a repetition by the same actor return the first run.
	IdempotencyKey string
	// ParentID is the run whose tool starts this one.
	ParentID string
	// Unattended says that nobody is there to answer a server's questions.
	Unattended bool
	// Visitor says that the author is anonymous, so the model gets no tools. The actor only pays.
	Visitor bool
	// WithKnowledge gives a visitor's model the agent's knowledge bases and skills after all, and nothing else.
	WithKnowledge bool
	// Before runs once the turn is known to be allowed, and may refuse it.
	Before func(conversationID string) error
	// Within runs in the transaction that stores the run, and may refuse it.
	Within func(tx *identity.Tx, runID string) error
}

// Start stores a message, and begins the run that answers it.
func (s *Runs) Start(ctx context.Context, actor *identity.Actor, in Start) (_ Run, err error) {
	if actor.IsSession() {
		if actor, err = s.Directory.StandIn(ctx, actor.OrgID, actor.MemberID, true); err != nil {
			return Run{}, err
		}
	}
	r, c, err := s.prepare(ctx, actor, in)
	if err == nil && in.Before != nil {
		err = in.Before(c.ID)
	}
	if err != nil {
		return Run{}, err
	}
	first := ""
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if first, err = r.repeats(tx, in); first != "" || err != nil {
			return cmp.Or(err, errRepeated)
		}
		if err := r.insert(tx, c, in); err != nil {
			return err
		}
		tx.AffectsOnly("")
		tx.Record("run.start", r.ID, audit.Details{"agent": r.Agent, "surface": r.Surface, "draft": r.IsTest})
		if r.Claim == "" {
			tx.Then(s.kickAll)
		} else {
			tx.Then(func() { s.launch(r, actor) })
		}
		if in.Within != nil {
			return in.Within(tx, r.ID)
		}
		return nil
	})
	if first != "" {
		return s.Get(ctx, actor, first)
	}
	r.MayRead = true
	return r.view(actor), err
}

var (
	errRepeated = fault.New(fault.Conflict, "this run was started before")
	// The slug may be anyone's by now, and their tools must not get what was said to another.
	errAgentDeleted = fault.New(fault.Conflict, "the agent of this conversation was deleted; begin another with the one that has its name now")
)

// prepare checks all that needs no transaction.
func (s *Runs) prepare(ctx context.Context, actor *identity.Actor, in Start) (r row, c Conversation, err error) {
	now := db.Now()
	r = row{OrgID: actor.OrgID, KeyID: actor.KeyID, IsVisitor: in.Visitor, WithKnowledge: in.WithKnowledge, IsUnattended: in.Unattended, Claim: s.newClaim(), DueAt: leaseEnd()}
	if s.hasReplicas() { // A sweep finds out whose it is.
		r.Claim, r.DueAt = "", db.Now()
	}
	r.Run = Run{ID: db.NewID("run"), Status: Running, Agent: in.Agent, MemberID: actor.MemberID, Surface: in.Surface, ParentID: in.ParentID, CreatedAt: now}
	c = Conversation{
		ID: db.NewID("cnv"), OrgID: actor.OrgID, KeyID: actor.KeyID, MemberID: actor.MemberID, Agent: in.Agent, IsTest: in.Draft, Surface: in.Surface,
		Title: titleOf(in.Input), CreatedAt: now, MayWrite: true,
	}
	if in.ConversationID != "" {
		if c, err = findConversation(ctx, s.DB.Read, actor, in.ConversationID); err != nil {
			return r, c, err
		}
	}
	c.LastRunID, c.UpdatedAt, r.ConversationID, r.IsTest = r.ID, now, c.ID, c.IsTest

	version, err := s.versionFor(ctx, actor, r)
	r.AgentID, r.Version, r.Model = version.AgentID, version.Number, version.Model
	if in.ConversationID == "" {
		c.AgentID = r.AgentID
	}
	switch {
	case err != nil:
	case r.Model == "":
		err = fault.New(fault.Invalid, "the agent %s has no model, so it only gives its tools to outside hosts", in.Agent)
	case strings.TrimSpace(in.Input) == "":
		err = fault.Field("input", "a message cannot be empty")
	case len(in.Input) > maxInput:
		err = fault.Field("input", "a message has at most %d bytes", maxInput)
	case len(in.IdempotencyKey) > maxOnceKey:
		err = fault.New(fault.Invalid, "an idempotency key has at most %d characters", maxOnceKey)
	case !c.MayWrite:
		err = errMayNotWrite
	case c.Agent != in.Agent:
		err = fault.Field("conversation_id", "this conversation is with the agent %s", c.Agent)
	case c.AgentID != r.AgentID:
		err = errAgentDeleted
	case in.Draft && !c.IsTest:
		err = fault.Field("draft", "this conversation runs the published agent; begin another to test the draft")
	case in.ConversationID != "" && in.ProjectID != "" && (c.ProjectID == nil || *c.ProjectID != in.ProjectID):
		err = fault.Field("project_id", "this conversation is not in that project")
	case in.ParentID != "":
		err = s.descend(ctx, &r)
	}
	if in.IdempotencyKey != "" {
		r.IdempotencyKey = new(db.Text(in.IdempotencyKey))
	}
	return r, c, err
}

func (s *Runs) descend(ctx context.Context, r *row) error {
	parent, err := db.One[row](ctx, s.DB.Read, "run", selectRuns+` AND r.id = $2`, r.OrgID, r.ParentID)
	if r.Depth = parent.Depth + 1; err == nil && r.Depth > MaxDepth {
		err = fault.New(fault.Forbidden, "runs may start runs only %d deep", MaxDepth)
	}
	return err
}

type publishedVersion string // of the agent with this slug

// versionFor returns the spec that a run follows now, if the actor may still run it.
func (s *Runs) versionFor(ctx context.Context, actor *identity.Actor, r row) (agent.Current, error) {
	read := func() (agent.Current, error) { return s.Agents.ForRun(ctx, actor, r.Agent, r.IsTest) }
	if r.IsTest { // Editing a draft outdates nobody.
		return read()
	}
	return check.Remembered(actor, publishedVersion(r.Agent), read)
}

// repeats returns the id of the run that has this one's idempotency key, if any. It must have been started with the same turn.
func (r row) repeats(tx *identity.Tx, in Start) (string, error) {
	if r.IdempotencyKey == nil {
		return "", nil
	}
	type earlier struct {
		ID, Agent, ConversationID, ProjectID string
		IsTest, IsOpening, HasSameInput      bool
	}
	found, err := db.All[earlier](tx.Ctx, tx, `
		SELECT r.id, r.agent, r.conversation_id, COALESCE(c.project_id, '') AS project_id, r.is_test, e.seq = 1 AS is_opening, e.body = $4 AS has_same_input
		FROM runs r JOIN conversations c ON c.id = r.conversation_id JOIN messages e ON e.conversation_id = c.id AND e.run_id = r.id
		WHERE r.org_id = $1 AND r.key_id = $2 AND r.idempotency_key = $3 ORDER BY e.seq LIMIT 1`,
		r.OrgID, r.KeyID, *r.IdempotencyKey, body{Parts: texts(in.Input)})
	if len(found) == 0 {
		return "", err
	}
	first := found[0]
	inSamePlace := first.ConversationID == in.ConversationID && !first.IsOpening
	if in.ConversationID == "" {
		inSamePlace = first.IsOpening && first.ProjectID == in.ProjectID && first.IsTest == in.Draft
	}
	if first.Agent != in.Agent || !first.HasSameInput || !inSamePlace {
		return "", fault.New(fault.Conflict, "this idempotency key was used for another request, which started the run %s", first.ID)
	}
	return first.ID, nil
}

func (r row) insert(tx *identity.Tx, c Conversation, in Start) error {
	open, err := db.One[int](tx.Ctx, tx, "", `SELECT COUNT(*) FROM runs WHERE member_id = $1 AND due_at IS NOT NULL`, r.MemberID)
	switch {
	case err != nil:
	case open >= maxOpen:
		err = fault.New(fault.RateLimited, "%d of your runs have not ended; wait for some, or cancel them", maxOpen)
	case in.ConversationID != "":
		if err = checkIdle(tx, c.ID); !tx.Any(`SELECT 1 FROM conversations WHERE org_id = $1 AND id = $2`, c.OrgID, c.ID) {
			err = fault.NoSuch("conversation")
		}
	default:
		err = c.moveTo(tx, in.ProjectID)
	}
	if err != nil {
		return err
	}
	tx.DoNamed(`
		INSERT INTO conversations (id, org_id, member_id, key_id, agent, agent_id, project_id, title, is_test, surface, last_run_id, created_at, updated_at)
		VALUES (:id, :org_id, :member_id, :key_id, :agent, :agent_id, :project_id, :title, :is_test, :surface, :last_run_id, :created_at, :updated_at)
		ON CONFLICT (id) DO UPDATE SET last_run_id = excluded.last_run_id, updated_at = excluded.updated_at`, c)
	tx.Do(`INSERT INTO conversation_authors (conversation_id, org_id, member_id, key_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		c.ID, r.OrgID, r.MemberID, r.KeyID)
	tx.DoNamed(`
		INSERT INTO runs (id, org_id, conversation_id, member_id, key_id, agent, agent_id, version, is_test, is_visitor, is_unattended, surface, parent_id, depth, model,
			status, reason, error, steps, input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, cost, cost_is_lower_bound,
			with_knowledge, idempotency_key, claim, due_at, nudged, cancelling, created_at)
		VALUES (:id, :org_id, :conversation_id, :member_id, :key_id, :agent, :agent_id, :version, :is_test, :is_visitor, :is_unattended, :surface, :parent_id, :depth, :model,
			:status, '', '', 0, 0, 0, 0, 0, 0, FALSE, :with_knowledge, :idempotency_key, :claim, :due_at, FALSE, FALSE, :created_at)`, r)
	tx.Check(r.newEntry(model.User, body{Parts: texts(in.Input)}).insert(tx.Ctx, tx.Tx))
	return nil
}

func texts(text string) []model.Part { return []model.Part{{Kind: model.Text, Text: text}} }

// Cancel ends a run, and those that it started. Cancelling one that has ended changes nothing.
func (s *Runs) Cancel(ctx context.Context, actor *identity.Actor, id string) (Run, error) {
	err := s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := find(ctx, tx, actor, id)
		if err != nil {
			return err
		} else if !r.Status.Ended() && !r.view(actor).MayCancel {
			return fault.New(fault.Forbidden, "a run is cancelled by whoever started it, or by someone who may run and see everything")
		}
		tx.Do(`UPDATE runs SET cancelling = TRUE WHERE org_id = $1 AND id = $2`, r.OrgID, id)
		tx.AffectsOnly("")
		tx.Record("run.cancel", id, audit.Details{"agent": r.Agent})
		s.Nudge(tx, id)
		return nil
	})
	if err != nil {
		return Run{}, err
	}
	return s.Await(ctx, actor, id)
}
