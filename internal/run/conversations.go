package run

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/project"
)

// Conversation is a series of runs of one agent.
type Conversation struct {
	ID        string  `json:"id"`
	Title     string  `json:"title"`
	Agent     string  `json:"agent"`
	IsTest    bool    `json:"is_test" doc:"It runs the agent's draft."`
	ProjectID *string `json:"project_id"`
	MemberID  string  `json:"member_id" doc:"Who began it."`
	Surface   string  `json:"surface"`
	LastRunID string  `json:"last_run_id"`
	CreatedAt db.Time `json:"created_at"`
	UpdatedAt db.Time `json:"updated_at"`
	IsOwn     bool    `json:"is_own" db:"-" doc:"You began it, so you may rename, move and delete it."`
	MayWrite  bool    `json:"may_write" db:"-" doc:"False in lists."`

	OrgID   string `json:"-"`
	KeyID   string `json:"-"`
	AgentID string `json:"-"`
}

// findConversation returns one that the actor wrote in, or has through its project.
func findConversation(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (Conversation, error) {
	c, err := db.One[Conversation](ctx, q, "conversation", `SELECT * FROM conversations WHERE org_id = $1 AND id = $2`, actor.OrgID, id)
	if err != nil {
		return c, err
	}
	if c.IsOwn = wrote(actor, c.MemberID, c.KeyID); c.ProjectID != nil {
		// While it is in a project, the project says who writes in it and who else has it: whoever is taken off loses that.
		p, err := project.Find(ctx, q, actor, *c.ProjectID)
		if c.MayWrite = p.MayWrite; fault.KindOf(err) == "" {
			return c, err
		} else if c.IsOwn {
			return c, nil
		}
	} else if c.IsOwn {
		c.MayWrite = true
		return c, nil
	} else if c.MayWrite, err = db.Any(ctx, q, `SELECT 1 FROM conversation_authors WHERE conversation_id = $1 AND member_id = $2 AND ($3 OR key_id = $4)`,
		id, actor.MemberID, inPerson(actor), actor.KeyID); err != nil || c.MayWrite {
		return c, err
	}
	return Conversation{}, fault.NoSuch("conversation")
}

// Conversation returns one.
func (s *Runs) Conversation(ctx context.Context, actor *identity.Actor, id string) (Conversation, error) {
	c, err := findConversation(ctx, s.DB.Read, actor, id)
	return c, unknownTo(actor, err)
}

// ConversationFilter selects conversations.
type ConversationFilter struct {
	Agent     string `query:"agent"`
	ProjectID string `query:"project_id" doc:"All of a project's, in place of your own."`
	Surface   string `query:"surface"`
	db.Paging
}

// Conversations returns a page of the actor's own or of a project's, the latest written in first.
func (s *Runs) Conversations(ctx context.Context, actor *identity.Actor, f ConversationFilter) (db.Page[Conversation], error) {
	w := where{`SELECT * FROM conversations WHERE org_id = $1`, []any{actor.OrgID}}
	if f.ProjectID != "" {
		if _, err := project.Find(ctx, s.DB.Read, actor, f.ProjectID); err != nil {
			return db.Page[Conversation]{}, err
		}
		w.and(`project_id = ?`, f.ProjectID)
	} else if err := actor.Require(identity.ViewRuns); err != nil {
		return db.Page[Conversation]{}, err
	} else {
		w.query += ` AND (member_id = $2 OR project_id IS NULL) AND id IN (SELECT conversation_id FROM conversation_authors WHERE member_id = $2 AND ($3 OR key_id = $4))`
		w.args = append(w.args, actor.MemberID, inPerson(actor), actor.KeyID)
	}
	w.and(`agent = ?`, f.Agent)
	w.and(`surface = ?`, f.Surface)
	w.and(`last_run_id < ?`, f.Cursor)
	found, err := db.All[Conversation](ctx, s.DB.Read, w.page(`last_run_id DESC`, f.Paging), w.args...)
	for i, c := range found {
		found[i].IsOwn = wrote(actor, c.MemberID, c.KeyID)
	}
	return db.Cut(found, f.Paging, func(c Conversation) string { return c.LastRunID }), err
}

// ConversationChanges rename a conversation, or move it.
type ConversationChanges struct {
	Title     *string `json:"title,omitempty"`
	ProjectID *string `json:"project_id,omitempty" doc:"Everyone with access to the project can then read it. Empty takes it out."`
}

func ownConversation(tx *identity.Tx, id string) (Conversation, error) {
	c, err := findConversation(tx.Ctx, tx, tx.Actor, id)
	if err == nil && !c.IsOwn {
		err = fault.New(fault.Forbidden, "only whoever began a conversation can change or delete it")
	}
	return c, unknownTo(tx.Actor, err)
}

// UpdateConversation changes one that the actor began.
func (s *Runs) UpdateConversation(ctx context.Context, actor *identity.Actor, id string, in ConversationChanges) (c Conversation, err error) {
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if c, err = ownConversation(tx, id); err != nil {
			return err
		}
		if in.Title != nil {
			if c.Title, err = identity.Name("title", *in.Title); err != nil {
				return err
			}
		}
		if in.ProjectID != nil {
			if err := c.moveTo(tx, *in.ProjectID); err != nil {
				return err
			}
		}
		tx.DoNamed(`UPDATE conversations SET title = :title, project_id = :project_id WHERE org_id = :org_id AND id = :id`, c)
		tx.AffectsOnly("")
		tx.Record("conversation.update", id, audit.Details{"project_id": c.ProjectID})
		return nil
	})
	return c, err
}

var errMayNotWrite = fault.New(fault.Forbidden, "you may not write in this project")

func (c *Conversation) moveTo(tx *identity.Tx, projectID string) error {
	if c.ProjectID = nil; projectID == "" {
		return nil
	}
	p, err := project.Find(tx.Ctx, tx, tx.Actor, projectID)
	if err == nil && !p.MayWrite {
		err = errMayNotWrite
	}
	c.ProjectID = &projectID
	return err
}

// DeleteConversation removes the words of one that the actor began. Its runs and their costs stay.
func (s *Runs) DeleteConversation(ctx context.Context, actor *identity.Actor, id string) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		_, err := ownConversation(tx, id)
		if err = cmp.Or(err, checkIdle(tx, id)); err != nil {
			return err
		}
		tx.Do(`DELETE FROM conversations WHERE org_id = $1 AND id = $2`, actor.OrgID, id)
		tx.AffectsOnly("")
		tx.Record("conversation.delete", id, nil)
		return nil
	})
}

func checkIdle(tx *identity.Tx, conversationID string) error {
	if tx.Any(`SELECT 1 FROM runs WHERE org_id = $1 AND conversation_id = $2 AND due_at IS NOT NULL`, tx.Actor.OrgID, conversationID) {
		return fault.New(fault.Conflict, "this conversation has a run that has not ended; answer it, wait for it or cancel it")
	}
	return nil
}

// titleOf is the beginning of a first message, on one line.
func titleOf(input string) string {
	const most = 80
	title := []rune(strings.Join(strings.Fields(db.Text(input[:min(len(input), 8*most)])), " "))
	if len(title) > most {
		return string(title[:most-1]) + "…"
	}
	return string(title)
}
