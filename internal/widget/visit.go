package widget

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

const (
	maxCharacters = 2000
	maxTurns      = 50
	visitLife     = 7 * 24 * time.Hour // after its latest message
)

func digestOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// visitRun is one of the runs of a visitor's conversation.
type visitRun struct {
	ID, ConversationID string
	IsVisitor          bool
	DueAt              db.Time
}

// runsOf returns the runs of a token's conversation, oldest first. The visitor loses it once its member writes in
// it or moves it to a project: the model would tell them what the member's tools returned, or the project's instructions.
func (r row) runsOf(ctx context.Context, q db.Querier, token string) ([]visitRun, error) {
	runs, err := db.All[visitRun](ctx, q, `
		SELECT r.id, r.conversation_id, r.is_visitor, r.due_at
		FROM widget_visits v JOIN conversations c ON c.id = v.conversation_id JOIN runs r ON r.conversation_id = c.id
		WHERE v.org_id = $1 AND v.widget_id = $2 AND v.digest = $3 AND v.expires_at > $4 AND c.project_id IS NULL ORDER BY r.id`,
		r.OrgID, r.ID, digestOf(token), db.Now())
	for _, one := range runs {
		if !one.IsVisitor {
			return nil, errNoVisit
		}
	}
	if err == nil && len(runs) == 0 {
		err = errNoVisit
	}
	return runs, err
}

// receipt tells a visitor where their message is.
type receipt struct {
	Token string `json:"token"`
	Turn  int    `json:"turn"`
}

// say starts the run that answers a visitor: in their token's conversation or, without one, in a new one.
func (s *Widgets) say(ctx context.Context, r row, address, token, text string) (receipt, error) {
	if text = strings.TrimSpace(db.Text(text)); text == "" {
		return receipt{}, errMalformed
	} else if utf8.RuneCountInString(text) > maxCharacters {
		return receipt{}, errTooLong
	}
	// This first look keeps a flood away from the lock that all writes share.
	sender := hex.EncodeToString(s.Senders.Sum([]byte(r.ID + " " + address)))
	if err := r.admit(ctx, s.DB.Read, sender); err != nil {
		return receipt{}, err
	}
	turn, given := run.Turn{Input: text}, receipt{Token: token}
	if token == "" {
		given.Token = rand.Text()
	} else if earlier, err := r.runsOf(ctx, s.DB.Read, token); err != nil {
		return receipt{}, err
	} else if len(earlier) >= maxTurns {
		return receipt{}, errFull
	} else if last := earlier[len(earlier)-1]; !last.DueAt.IsZero() {
		return receipt{}, errAnswering
	} else {
		turn.ConversationID = last.ConversationID
	}
	payer, err := s.payerOf(ctx, r)
	if err != nil {
		return receipt{}, err
	}
	_, err = s.Runs.Start(ctx, payer, run.Start{
		Turn: turn, Agent: r.Agent, Surface: Surface, Visitor: true, WithKnowledge: r.Knowledge, Unattended: true,
		// The member may go on with the conversation, and then with tools.
		Before: func(conversationID string) error { return s.Guards.NoteUntrusted(ctx, payer, conversationID, Surface) },
		Within: func(tx *identity.Tx, runID string) error {
			if err := r.count(tx, sender, runID); err != nil {
				return err
			}
			given.Turn, err = r.keepVisit(tx, given.Token, token == "", runID)
			return err
		},
	})
	return given, err
}

// keepVisit gives a token the conversation of a run, or more time with it, and returns the run's place there.
func (r row) keepVisit(tx *identity.Tx, token string, isNew bool, runID string) (turn int, err error) {
	expiry := db.Time{Time: time.Now().Add(visitLife)}
	if isNew {
		conversationID, err := db.One[string](tx.Ctx, tx, "run", `SELECT conversation_id FROM runs WHERE org_id = $1 AND id = $2`, r.OrgID, runID)
		tx.Do(`INSERT INTO widget_visits (digest, org_id, widget_id, conversation_id, expires_at) VALUES ($1, $2, $3, $4, $5)`,
			digestOf(token), r.OrgID, r.ID, conversationID, expiry)
		return 0, err
	}
	runs, err := r.runsOf(tx.Ctx, tx, token) // The member may have written in it since the first look.
	tx.Do(`UPDATE widget_visits SET expires_at = $1 WHERE org_id = $2 AND digest = $3`, expiry, r.OrgID, digestOf(token))
	return len(runs) - 1, err
}
