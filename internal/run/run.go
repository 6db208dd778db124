// Package run drives agents' models: it keeps conversations, and takes each turn
// through steps and waits that are rows, so that any process can go on with it.
package run

import (
	"cmp"
	"context"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/spend"
)

// Status is how far a run has come.
type Status string

// The statuses.
const (
	Running   Status = "running"
	Waiting   Status = "waiting"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Ended reports whether nothing more will happen.
func (s Status) Ended() bool { return s != Running && s != Waiting }

// Reason says why a run failed or was cancelled.
type Reason string

// The reasons.
const (
	OverBudget  Reason = "budget"
	StepLimit   Reason = "step_limit"
	OutputLimit Reason = "output_limit"
	Declined    Reason = "declined"
	ModelFailed Reason = "model"
	AccessLost  Reason = "access"
	Internal    Reason = "internal"
	ByRequest   Reason = "requested"
	Expired     Reason = "expired"
)

// Run is one turn of an agent.
type Run struct {
	ID     string `json:"id"`
	Status Status `json:"status" enum:"running,waiting,completed,failed,cancelled"`
	Reason Reason `json:"reason,omitempty" enum:"budget,step_limit,output_limit,declined,model,access,internal,requested,expired"`
	Error  string `json:"error,omitempty" doc:"The reason, in words."`
	Output string `json:"output" db:"-" doc:"The model's latest text. It is empty in lists, and for those who may not read the conversation."`
	Waits  []Wait `json:"waits,omitempty" db:"-" doc:"What it waits for; shown to whoever started it."`

	Agent          string `json:"agent"`
	Version        int    `json:"version" doc:"The agent's when the run began."`
	IsTest         bool   `json:"is_test" doc:"It ran the draft."`
	MemberID       string `json:"member_id"`
	Member         string `json:"member"`
	Surface        string `json:"surface" doc:"Where it was started: api, console, platform or routine."`
	ConversationID string `json:"conversation_id"`
	ParentID       string `json:"parent_id,omitempty"`
	Model          string `json:"model"`
	Steps          int    `json:"steps" doc:"Its requests to the model."`
	model.Usage
	CostUSD          float64 `json:"cost_usd" db:"-"`
	CostIsLowerBound bool    `json:"cost_is_lower_bound" doc:"Its model has no price, or did not say all that it used."`
	CreatedAt        db.Time `json:"created_at"`
	EndedAt          db.Time `json:"ended_at,omitzero"`
	MayRead          bool    `json:"may_read" db:"-" doc:"You may read its conversation. False in lists."`
	MayCancel        bool    `json:"may_cancel" db:"-"`
}

// row is a run as it is stored.
type row struct {
	Run
	OrgID, KeyID, AgentID   string
	IsVisitor, IsUnattended bool
	WithKnowledge           bool
	Depth                   int
	Cost                    int64
	IdempotencyKey          *string
	Claim                   string
	DueAt                   db.Time
	Nudged, Cancelling      bool
}

const selectRuns = `
	SELECT r.*, COALESCE(p.name, '') AS member FROM runs r LEFT JOIN members m ON m.id = r.member_id LEFT JOIN people p ON p.id = m.person_id
	WHERE r.org_id = $1`

// inPerson reports whether the actor is its member, and so has what any of the member's keys wrote.
func inPerson(actor *identity.Actor) bool {
	return actor.ActAsMe && actor.Agent == "" && cmp.Or(actor.Reach(identity.ViewRuns), actor.Reach(identity.RunAgents)) != ""
}

func wrote(actor *identity.Actor, memberID, keyID string) bool {
	return actor.KeyID == keyID || actor.MemberID == memberID && inPerson(actor)
}

func (r row) isOwn(actor *identity.Actor) bool { return wrote(actor, r.MemberID, r.KeyID) }

func (r row) view(actor *identity.Actor) Run {
	r.CostUSD = spend.Dollars(r.Cost)
	r.MayCancel = !r.Status.Ended() && (r.isOwn(actor) || actor.Agent == "" && actor.Reach(identity.RunAgents) == identity.All && actor.Reach(identity.ViewRuns) == identity.All)
	return r.Run
}

// find returns a run that the actor may know of.
func find(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (row, error) {
	r, err := db.One[row](ctx, q, "run", selectRuns+` AND r.id = $2`, actor.OrgID, id)
	if err != nil {
		return r, unknownTo(actor, err)
	}
	_, err = findConversation(ctx, q, actor, r.ConversationID)
	if r.MayRead = err == nil; err != nil && fault.KindOf(err) == "" {
		return r, err
	}
	if reach := actor.Reach(identity.ViewRuns); r.MayRead || r.isOwn(actor) || reach == identity.All || reach != "" && r.MemberID == actor.MemberID {
		return r, nil
	}
	return row{}, unknownTo(actor, fault.NoSuch("run"))
}

// unknownTo names the permission to an actor who lacks it, whether or not the thing exists.
func unknownTo(actor *identity.Actor, err error) error {
	if fault.KindOf(err) == fault.NotFound {
		return cmp.Or(actor.Require(identity.ViewRuns), err)
	}
	return err
}

// Get returns a run as it is now.
func (s *Runs) Get(ctx context.Context, actor *identity.Actor, id string) (Run, error) {
	r, err := find(ctx, s.DB.Read, actor, id)
	if err != nil {
		return Run{}, err
	}
	return s.complete(ctx, actor, r)
}

func (s *Runs) complete(ctx context.Context, actor *identity.Actor, r row) (Run, error) {
	run := r.view(actor)
	if !run.MayRead {
		return run, nil
	}
	last, err := db.All[entry](ctx, s.DB.Read, `SELECT * FROM messages WHERE org_id = $1 AND run_id = $2 AND role = $3 ORDER BY seq DESC LIMIT 1`,
		r.OrgID, r.ID, model.Assistant)
	if len(last) > 0 {
		run.Output = last[0].message().Text()
	}
	if err == nil && r.Status == Waiting && r.isOwn(actor) {
		run.Waits, err = s.openWaits(ctx, r)
	}
	return run, err
}

// Filter selects runs.
type Filter struct {
	Agent          string `query:"agent"`
	Status         Status `query:"status" enum:"running,waiting,completed,failed,cancelled"`
	MemberID       string `query:"member_id"`
	ConversationID string `query:"conversation_id"`
	db.Paging
}

// List returns a page of runs, newest first.
func (s *Runs) List(ctx context.Context, actor *identity.Actor, f Filter) (db.Page[Run], error) {
	if err := actor.Require(identity.ViewRuns); err != nil {
		return db.Page[Run]{}, err
	}
	w := where{selectRuns, []any{actor.OrgID}}
	if actor.Reach(identity.ViewRuns) != identity.All {
		w.and(`r.member_id = ?`, actor.MemberID)
	}
	if f.Status != "" && !f.Status.Ended() {
		w.query += ` AND r.due_at IS NOT NULL`
	}
	w.and(`r.agent = ?`, f.Agent)
	w.and(`r.status = ?`, string(f.Status))
	w.and(`r.member_id = ?`, f.MemberID)
	w.and(`r.conversation_id = ?`, f.ConversationID)
	w.and(`r.id < ?`, f.Cursor)
	rows, err := db.All[row](ctx, s.DB.Read, w.page(`r.id DESC`, f.Paging), w.args...)
	runs := make([]Run, len(rows))
	for i, r := range rows {
		runs[i] = r.view(actor)
	}
	return db.Cut(runs, f.Paging, func(r Run) string { return r.ID }), err
}
