package channel

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

var errOvertaken = errors.New("another replica has started this message's run")

// takeTurns answers for the runs that have ended or wait, and starts the next of each sender's messages in a thread.
func (l *line) takeTurns(ctx context.Context) error {
	r, err := find(ctx, l.DB.Read, l.orgID, l.id)
	if fault.KindOf(err) != "" { // It has just been deleted.
		return nil
	} else if err != nil {
		return err
	}
	collecting := l.collect(ctx, r)
	queued, err := db.All[message](ctx, l.DB.Read, `
		SELECT m.* FROM channel_messages m WHERE m.id IN (
			SELECT MIN(id) FROM channel_messages WHERE channel_id = $1 AND ended_at IS NULL AND run_id = '' GROUP BY chat, thread, sender_id)
		AND NOT EXISTS (
			SELECT 1 FROM channel_conversations c JOIN runs r ON r.conversation_id = c.conversation_id AND r.due_at IS NOT NULL
			WHERE c.channel_id = m.channel_id AND c.chat = m.chat AND c.thread = m.thread AND c.sender_id = m.sender_id)
		ORDER BY m.id`, l.id)
	for _, m := range queued {
		if problem := l.start(ctx, r, m); !errors.Is(problem, errOvertaken) {
			err = errors.Join(err, problem)
		}
	}
	return errors.Join(collecting, err)
}

// start runs a message as its author or, if they are not linked, as a stranger for whom the sponsor pays.
func (l *line) start(ctx context.Context, r row, m message) error {
	from, err := l.senderOf(ctx, m.SenderID)
	if err != nil {
		return err
	}
	m.Author, m.Language = from.member, from.language()
	t, actor, isVisitor := wordsIn(m.Language), from.actor, false
	if actor == nil {
		if r.Audience == Members {
			return l.end(ctx, m, "", m.post("refusal", Message{Text: "I only answer people who have linked their account. Send me /link first."}))
		}
		isVisitor = r.Audience != Workspace || !l.isInside(ctx, r, m.SenderID)
		actor, err = l.Directory.StandInForStranger(ctx, r.OrgID, r.SponsorID)
	}
	if err == nil {
		err = l.begin(ctx, r, m, actor, isVisitor)
	}
	switch {
	case fault.KindOf(err) == "":
		return err
	case from.actor == nil:
		l.report(ctx, "", "a run could not be started with the sponsor's rights: "+err.Error())
		return l.end(ctx, m, "", m.post("refusal", Message{Text: "I cannot answer just now."}))
	}
	return l.end(ctx, m, "", m.post("refusal", Message{Text: t("I cannot answer: %s.", t.refusal(err))}))
}

// isInside takes someone about whom the service cannot be asked for an outsider.
func (l *line) isInside(ctx context.Context, r row, userID string) bool {
	asking, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	isInside, err := l.client.IsInside(asking, cmp.Or(r.WorkspaceID, r.GroupID), userID)
	if err != nil && ctx.Err() == nil {
		l.report(ctx, "", "a sender counted as a visitor, since they could not be looked up: "+err.Error())
	}
	return isInside && err == nil
}

func (l *line) begin(ctx context.Context, r row, m message, actor *identity.Actor, isVisitor bool) error {
	c, err := l.conversationOf(ctx, m, actor, isVisitor)
	if err != nil {
		return err
	}
	isNew := c.ConversationID == ""
	input, err := l.withThread(ctx, &c, m)
	if err != nil {
		return err
	}
	started, err := l.Runs.Start(ctx, actor, run.Start{
		Turn: run.Turn{Input: input, ConversationID: c.ConversationID}, Agent: r.Agent, Surface: r.Service, Unattended: m.Author == "", Visitor: isVisitor,
		Before: func(id string) error {
			// The sponsor may go on with a visitor's conversation, and then with tools.
			if c.ConversationID = id; input == m.Text && !isVisitor {
				return nil
			}
			return l.Guards.NoteUntrusted(ctx, actor, id, l.service.Name)
		},
		Within: func(tx *identity.Tx, runID string) error {
			claimed, err := db.All[string](tx.Ctx, tx, `
				UPDATE channel_messages SET run_id = $1, conversation_id = $2, author = $3, language = $4 WHERE id = $5 AND run_id = '' AND ended_at IS NULL RETURNING id`,
				runID, c.ConversationID, m.Author, m.Language, m.ID)
			if len(claimed) == 0 {
				return cmp.Or(err, errOvertaken)
			}
			if c.store(tx); m.Author != "" {
				return nil
			}
			// The run's own event names only the sponsor.
			tx.Record("channel.unlinked_run", runID, audit.Details{"channel": l.id, "service": r.Service, "user_id": m.SenderID, "visitor": isVisitor})
			if !isNew {
				return nil
			}
			tx.Then(l.postsDue.ring)
			return queue(tx.Ctx, tx.Tx, m.post("unlinked", invitation(isVisitor)))
		},
	})
	if err == nil {
		l.work.Go(func() { // Only for haste: the message's row is looked at every second.
			_, _ = l.Runs.Await(ctx, actor, started.ID)
			l.turnsDue.ring()
		})
	}
	return err
}

// invitation is in English: nothing says which language an unlinked sender reads.
func invitation(isVisitor bool) Message {
	if isVisitor {
		return Message{Text: "I am answering you as a visitor, without tools. If you are a member, send me /link first."}
	}
	return Message{Text: "To use your own accounts, send me /link first."}
}
