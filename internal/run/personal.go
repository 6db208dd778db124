package run

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

// HasPersonalCalls reports whether a conversation has a call that acts as a person, whose result any later message may repeat.
func (s *Runs) HasPersonalCalls(ctx context.Context, orgID, conversationID string) (bool, error) {
	// The pattern only narrows.
	bodies, err := db.All[body](ctx, s.DB.Read, `SELECT body FROM messages WHERE org_id = $1 AND conversation_id = $2 AND role = $3 AND body LIKE '%is_personal%'`,
		orgID, conversationID, model.Assistant)
	for _, b := range bodies {
		for _, target := range b.Targets {
			if target.IsPersonal && target.Server != "" { // Without a server it reads on in the result of another call.
				return true, nil
			}
		}
	}
	return false, err
}
