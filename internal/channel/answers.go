package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

// maxParts is how many messages one answer may fill.
const maxParts = 10

// started is a message with the key of its run.
type started struct {
	message
	KeyID string
}

// collect queues what there is to say of the runs that have ended, or have begun to wait.
func (l *line) collect(ctx context.Context, r row) error {
	messages, err := db.All[started](ctx, l.DB.Read, `
		SELECT m.*, COALESCE(r.key_id, '') AS key_id FROM channel_messages m LEFT JOIN runs r ON r.id = m.run_id
		WHERE m.channel_id = $1 AND m.ended_at IS NULL AND m.run_id <> '' AND (r.due_at IS NULL OR r.status = $2 AND EXISTS (
			SELECT 1 FROM run_waits w WHERE w.run_id = r.id AND NOT EXISTS (SELECT 1 FROM channel_posts p WHERE p.message_id = m.id AND p.topic = w.id)))
		ORDER BY m.id`, l.id, run.Waiting)
	for _, m := range messages {
		err = errors.Join(err, l.answer(ctx, r, m))
	}
	return err
}

// runOf returns a message's run, unless its sender is no longer who they were when it began.
func (l *line) runOf(ctx context.Context, m started) (run.Run, error) {
	actor, err := l.Directory.Acting(ctx, l.orgID, m.KeyID)
	if err != nil {
		return run.Run{}, err
	}
	if m.Author != "" {
		if from, err := l.senderOf(ctx, m.SenderID); from.actor == nil || from.actor.KeyID != m.KeyID {
			return run.Run{}, cmp.Or(err, fault.NoSuch("chat account"))
		}
	}
	return l.Runs.Get(ctx, actor, m.RunID)
}

func (l *line) answer(ctx context.Context, r row, m started) error {
	t := wordsIn(m.Language)
	now, err := l.runOf(ctx, m)
	if fault.KindOf(err) != "" {
		return l.end(ctx, m.message, "", m.post("ending", Message{Text: t("I cannot go on with this: the access with which it began has ended.")}))
	} else if err != nil {
		return err
	}
	// Whatever the model says or asks for, once it has had a personal result, may repeat that.
	isPrivate := false
	if !m.IsDirect && !r.PublicAnswers && m.Author != "" {
		if isPrivate, err = l.Runs.HasPersonalCalls(ctx, l.orgID, now.ConversationID); err != nil {
			return err
		}
	}
	page := ""
	if m.Author != "" {
		page = l.PublicURL + "/chat/" + now.ConversationID
	}
	if !now.Status.Ended() {
		var posts []post
		for _, w := range now.Waits {
			posts = append(posts, l.postsFor(m.message, w, page, isPrivate)...)
		}
		defer l.postsDue.ring()
		return l.DB.Transact(ctx, func(tx *sqlx.Tx) error { return queue(ctx, tx, posts...) })
	}

	if now.Status != run.Completed && now.Reason != run.OutputLimit { // It is what the model said on the way.
		now.Output = ""
	}
	var posts []post
	for i, said := range l.wordsOf(now, m.message, page) {
		posts = append(posts, m.post(fmt.Sprint("answer ", i), said).toSenderIf(isPrivate, m.message))
	}
	if !isPrivate {
		return l.end(ctx, m.message, now.Output, posts...)
	}
	note := Message{Text: t("The answer draws on an account of %s, so I have sent it to them privately.", m.Author), Link: page}
	return l.end(ctx, m.message, "", append(posts, m.post("ending", note))...)
}

// wordsOf returns the messages that tell of a run that has ended.
func (l *line) wordsOf(ended run.Run, m message, page string) (messages []Message) {
	t := wordsIn(m.Language)
	parts, isWhole := split(ended.Output, l.service.Limits.Text, maxParts)
	for _, part := range parts {
		messages = append(messages, Message{Text: part, IsMarkdown: true})
	}
	var note string
	switch {
	case !isWhole:
		note = t("The rest of this answer is too long for a chat.")
	case ended.Reason == run.OutputLimit:
		note = t("The answer was cut off at the model's limit.")
	case ended.Reason == run.OverBudget:
		note = t("I cannot answer: this month's budget is used up.")
	case ended.Reason == run.Expired:
		note = t("I have stopped: nobody answered in time.")
	case ended.Status == run.Cancelled:
		note = t("I have stopped: the run was cancelled.")
	case ended.Status == run.Failed: // A provider's words are not for a whole thread.
		note = t("I could not finish this answer.")
	case len(parts) == 0:
		note = t("I have finished, and have nothing to add.")
	default:
		return messages
	}
	return append(messages, Message{Text: note, Link: page})
}

// postsFor returns what a wait has to say. The first post has the wait's id for its topic.
func (l *line) postsFor(m message, w run.Wait, page string, isPrivate bool) []post {
	t, server := wordsIn(m.Language), oneLine(cmp.Or(w.Label, w.Server))
	isPrivate = !m.IsDirect && (isPrivate || w.IsPersonal)
	said := Message{Link: page}
	switch w.Kind {
	case run.ForApproval:
		card := m.post(w.ID, Message{}).toSenderIf(isPrivate, m)
		if card.ApprovalID = w.ApprovalID; !isPrivate {
			return []post{card}
		}
		return []post{card, m.post(w.ID+" note", Message{Text: t("A call waits for approval. I have sent it to %s privately.", m.Author), Link: w.URL})}
	case run.ForAccount:
		said = Message{Text: t("%s, connect your %s account here, and I will go on by myself:", m.Author, oneLine(w.Service)), Link: w.URL}
	case run.ForPage: // A server's page may be for this person alone, so it is left to the console.
		said.Text = t("%s, %s needs you to open a page. You will find it here:", m.Author, server)
	case run.ForSampling:
		said.Text = t("%s, %s asks to use the model. Allow or refuse that here:", m.Author, server)
	default:
		if said.Text = t("%s, %s has a question for you. Answer it here:", m.Author, server); !isPrivate {
			said.Verbatim = Clip(w.Message, l.service.Limits.Verbatim)
		}
	}
	return []post{m.post(w.ID, said)}
}

// end closes a message with its last posts. answer is what the whole thread gets to see.
func (l *line) end(ctx context.Context, m message, answer string, posts ...post) error {
	if m.IsDirect { // There is nobody else to tell.
		answer = ""
	}
	defer l.turnsDue.ring()
	defer l.postsDue.ring()
	return l.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		ended, err := db.All[string](ctx, tx, `
			UPDATE channel_messages SET ended_at = $1, answer = $2, text = CASE WHEN is_direct OR run_id = '' THEN '' ELSE text END
			WHERE id = $3 AND run_id = $4 AND ended_at IS NULL RETURNING id`, db.Now(), Clip(answer, maxHeardText), m.ID, m.RunID)
		if len(ended) == 0 {
			return err
		}
		return queue(ctx, tx, posts...)
	})
}
