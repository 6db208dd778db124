package run

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Each condition is checked again as its row is deleted: someone may have written since it was listed.
const (
	// A conversation is stale once no run of it is open, has ended lately, or was started by one that is open.
	staleConversation = `conversations.updated_at < $1 AND NOT EXISTS (
		SELECT 1 FROM runs r LEFT JOIN runs parent ON parent.id = r.parent_id
		WHERE r.conversation_id = conversations.id AND (r.due_at IS NOT NULL OR r.ended_at >= $1 OR parent.due_at IS NOT NULL))`
	// A run stays for as long as its conversation does.
	staleRun = `runs.due_at IS NULL AND runs.ended_at < $1 AND NOT EXISTS (SELECT 1 FROM conversations c WHERE c.id = runs.conversation_id)`
)

// Prune deletes the conversations in which nothing has happened since a time, with their messages, files and runs.
// Spend is booked apart from runs, and stays. It returns how many conversations and runs went.
func (s *Runs) Prune(ctx context.Context, before time.Time) (conversations, runs int64, err error) {
	if conversations, err = s.prune(ctx, "conversations", staleConversation, db.Time{Time: before}); err == nil {
		runs, err = s.prune(ctx, "runs", staleRun, db.Time{Time: before})
	}
	return conversations, runs, err
}

// prune searches with a reader, and then takes the writer for a moment at a time.
func (s *Runs) prune(ctx context.Context, table, stale string, before db.Time) (deleted int64, _ error) {
	const moment = 10 * time.Millisecond
	for after := ""; ; {
		ids, err := db.All[string](ctx, s.DB.Read, `SELECT id FROM `+table+` WHERE `+stale+` AND id > $2 ORDER BY id LIMIT 1000`, before, after)
		if err != nil || len(ids) == 0 {
			return deleted, err
		}
		after = ids[len(ids)-1]
		for len(ids) > 0 {
			var count int64
			err := s.DB.TransactYielding(ctx, func(tx *sqlx.Tx) error {
				for began := time.Now(); len(ids) > 0 && time.Since(began) < moment; ids = ids[1:] {
					gone, err := db.All[string](ctx, tx, `DELETE FROM `+table+` WHERE `+stale+` AND id = $2 RETURNING id`, before, ids[0])
					if err != nil {
						return err
					}
					count += int64(len(gone))
				}
				return nil
			})
			if err != nil {
				return deleted, err
			}
			deleted += count
		}
	}
}
