package run

import (
	"context"
	"database/sql/driver"
	"slices"
	"strconv"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

// entry is a message as it is stored. Each result of a tool is one, in the order in which they came.
type entry struct {
	ConversationID, OrgID, RunID, MemberID string
	Seq                                    int64
	Role                                   model.Role
	Body                                   body
	CreatedAt                              db.Time

	KeyID string // its run's
}

type body struct {
	Parts  []model.Part `json:"parts"`
	Origin string       `json:"origin,omitempty"`
	// Targets are by the id of each call or result.
	Targets map[string]Target `json:"targets,omitempty"`
	// IsDenied says that the result is a person's denial.
	IsDenied bool `json:"is_denied,omitempty"`
	// IsRefused says that Jackfield did not let the call through.
	IsRefused bool `json:"is_refused,omitempty"`
}

// Value implements driver.Valuer.
func (b body) Value() (driver.Value, error) { return db.JSON(b) }

// Scan implements sql.Scanner.
func (b *body) Scan(src any) error { return db.ScanJSON(src, b) }

// Target is where a call goes.
type Target struct {
	Server     string `json:"server,omitempty" doc:"The connection's name; empty if no server has the tool."`
	Label      string `json:"server_label,omitempty"`
	ServerTool string `json:"server_tool,omitempty" doc:"The server's own name for the tool, also if it was called through tool search."`
	IsPersonal bool   `json:"is_personal,omitempty" doc:"It acts as the message's author, so only they see its arguments and result."`
}

func (e entry) message() model.Message {
	return model.Message{Role: e.Role, Parts: e.Body.Parts, Origin: e.Body.Origin}
}

// hides reports whether a call or its result is another's own. Their model gets no more than they may read.
func (e entry) hides(part model.Part, from *identity.Actor) bool {
	return e.Body.Targets[part.CallID].IsPersonal && !wrote(from, e.MemberID, e.KeyID)
}

func (e entry) calls() []model.Part {
	return slices.DeleteFunc(slices.Clone(e.Body.Parts), func(p model.Part) bool { return p.Kind != model.Call })
}

func (e *entry) insert(ctx context.Context, tx *sqlx.Tx) error {
	return tx.GetContext(ctx, &e.Seq, `
		INSERT INTO messages (conversation_id, seq, org_id, run_id, member_id, role, body, created_at)
		VALUES ($1, (SELECT COALESCE(MAX(seq), 0) + 1 FROM messages WHERE conversation_id = $1), $2, $3, $4, $5, $6, $7) RETURNING seq`,
		e.ConversationID, e.OrgID, e.RunID, e.MemberID, e.Role, e.Body, e.CreatedAt)
}

func (r row) newEntry(role model.Role, b body) *entry {
	return &entry{ConversationID: r.ConversationID, OrgID: r.OrgID, RunID: r.ID, MemberID: r.MemberID, KeyID: r.KeyID, Role: role, Body: b, CreatedAt: db.Now()}
}

// Message is one entry of a conversation. A tool's is one result, and follows the assistant's that has its call.
type Message struct {
	Seq       int64      `json:"seq"`
	RunID     string     `json:"run_id"`
	Role      model.Role `json:"role" enum:"user,assistant,tool"`
	MemberID  string     `json:"member_id" doc:"The author of the run's message."`
	Member    string     `json:"member"`
	Pieces    []Piece    `json:"parts" nullable:"false"`
	CreatedAt db.Time    `json:"created_at"`
}

// Piece is a part of a message, as a reader gets it.
type Piece struct {
	model.Part
	Target
	IsHidden  bool `json:"is_hidden,omitempty" doc:"It is another person's own, so its arguments or content are left out."`
	IsDenied  bool `json:"is_denied,omitempty" doc:"It is the result of a call that a person denied."`
	IsRefused bool `json:"is_refused,omitempty" doc:"It is the result of a call that a rule, a limit or another check did not let through."`
}

type authored struct {
	entry
	Member string
}

const selectMessages = `
	SELECT e.*, COALESCE(p.name, '') AS member, r.key_id FROM messages e JOIN runs r ON r.id = e.run_id
	LEFT JOIN members m ON m.id = e.member_id LEFT JOIN people p ON p.id = m.person_id WHERE e.org_id = $1`

func (e authored) view(actor *identity.Actor) Message {
	m := Message{Seq: e.Seq, RunID: e.RunID, Role: e.Role, MemberID: e.MemberID, Member: e.Member, Pieces: []Piece{}, CreatedAt: e.CreatedAt}
	for _, part := range e.Body.Parts {
		piece := Piece{Part: part, Target: e.Body.Targets[part.CallID], IsDenied: e.Body.IsDenied, IsRefused: e.Body.IsRefused}
		if piece.Opaque = ""; e.hides(part, actor) {
			piece.Arguments, piece.Content, piece.IsHidden = "", nil, true
		}
		if piece.Text != "" || piece.Kind != model.Text && piece.Kind != model.Reasoning {
			m.Pieces = append(m.Pieces, piece)
		}
	}
	return m
}

// MessageFilter asks for a page of a conversation.
type MessageFilter struct {
	NewestFirst bool `query:"newest_first"`
	db.Paging
}

// Messages returns a page of a conversation.
func (s *Runs) Messages(ctx context.Context, actor *identity.Actor, id string, f MessageFilter) (db.Page[Message], error) {
	if _, err := s.Conversation(ctx, actor, id); err != nil {
		return db.Page[Message]{}, err
	}
	w, order, beyond := where{selectMessages + ` AND e.conversation_id = $2`, []any{actor.OrgID, id}}, "e.seq", ">"
	if f.NewestFirst {
		order, beyond = "e.seq DESC", "<"
	}
	if f.Cursor != "" {
		seq, err := strconv.ParseInt(f.Cursor, 10, 64)
		if err != nil {
			return db.Page[Message]{}, fault.Field("cursor", "this is not the cursor of a page of messages")
		}
		w.query, w.args = w.query+` AND e.seq `+beyond+` $3`, append(w.args, seq)
	}
	entries, err := db.All[authored](ctx, s.DB.Read, w.page(order, f.Paging), w.args...)
	messages := make([]Message, len(entries))
	for i, e := range entries {
		messages[i] = e.view(actor)
	}
	return db.Cut(messages, f.Paging, func(m Message) string { return strconv.FormatInt(m.Seq, 10) }), err
}
