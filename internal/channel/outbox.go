package channel

import (
	"context"
	"database/sql/driver"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	// Pauses double from a second to lastRetry, so maxAttempts take about a day.
	lastRetry   = 5 * time.Minute
	maxAttempts = 300
)

// post is something that a bot is to say, or has said.
type post struct {
	ID, OrgID, ChannelID, MessageID, Topic string
	Place
	Language             string
	Body                 body
	ApprovalID           string
	IsAsking             bool
	PostedChat, PostedID string
	Attempts             int
	DueAt                db.Time
}

type body Message

// Value implements driver.Valuer.
func (b body) Value() (driver.Value, error) { return db.JSON(Message(b)) }

// Scan implements sql.Scanner.
func (b *body) Scan(src any) error { return db.ScanJSON(src, (*Message)(b)) }

// post returns one for the place of the message.
func (m message) post(topic string, said Message) post {
	return post{
		ID: db.NewID("chp"), OrgID: m.OrgID, ChannelID: m.ChannelID, MessageID: m.ID, Topic: topic, Place: m.Place, Language: m.Language, Body: body(said), DueAt: db.Now(),
	}
}

func (p post) toSenderIf(isPrivate bool, m message) post {
	if isPrivate {
		p.Place = Place{Chat: m.SenderID}
	}
	return p
}

// queue stores the posts whose topics their message has not had yet.
func queue(ctx context.Context, tx *sqlx.Tx, posts ...post) (err error) {
	for i := 0; i < len(posts) && err == nil; i++ {
		_, err = tx.NamedExecContext(ctx, `
			INSERT INTO channel_posts (id, org_id, channel_id, message_id, topic, chat, thread, reply_to, language, body, approval_id, is_asking,
				posted_chat, posted_id, attempts, due_at)
			VALUES (:id, :org_id, :channel_id, :message_id, :topic, :chat, :thread, :reply_to, :language, :body, :approval_id, FALSE, '', '', 0, :due_at)
			ON CONFLICT DO NOTHING`, posts[i])
	}
	return err
}

// deliver sends the first of each chat's posts, if it is due: one that fails holds up only those behind it in its chat.
func (l *line) deliver(ctx context.Context) error {
	if err := l.reviseCards(ctx); err != nil {
		return err
	}
	due, err := db.All[post](ctx, l.DB.Read, `
		SELECT * FROM channel_posts WHERE id IN (SELECT MIN(id) FROM channel_posts WHERE channel_id = $1 AND due_at IS NOT NULL GROUP BY chat) AND due_at <= $2
		ORDER BY id`, l.id, db.Now())
	for i := 0; i < len(due) && err == nil && ctx.Err() == nil && time.Now().After(l.quietUntil); i++ {
		if !l.takeTurnIn(due[i].Chat) {
			continue
		}
		// A stop lets the request end and its outcome be stored, or else the next start would say it again.
		if err = l.send(context.WithoutCancel(ctx), due[i]); err == nil {
			l.postsDue.ring()
		}
	}
	return err
}

// takeTurnIn reports whether the service's pace lets a chat be sent a message now, and counts it.
func (l *line) takeTurnIn(chat string) bool {
	key, isGroup := l.id+" "+chat, l.service.Limits.IsGroup
	return l.paces[l.service.Key].Take(key) == 0 && (isGroup == nil || !isGroup(chat) || l.groupPaces[l.service.Key].Take(key) == 0)
}

// reviseCards makes due again the cards whose calls have been decided, wherever that was done, or have expired.
func (l *line) reviseCards(ctx context.Context) error {
	const stale = `channel_id = $1 AND is_asking AND NOT EXISTS (SELECT 1 FROM approvals a WHERE a.id = approval_id AND a.status = $2 AND a.expires_at > $3)`
	isAny, err := db.Any(ctx, l.DB.Read, `SELECT 1 FROM channel_posts WHERE `+stale, l.id, approval.Pending, db.Now())
	if isAny {
		_, err = l.DB.Exec(ctx, `UPDATE channel_posts SET is_asking = FALSE, attempts = 0, due_at = $3 WHERE `+stale, l.id, approval.Pending, db.Now())
	}
	return err
}

func (l *line) send(ctx context.Context, p post) (err error) {
	said, posted := Message(p.Body), Posted{p.PostedChat, p.PostedID}
	if p.ApprovalID != "" {
		if said, err = l.card(ctx, p.ApprovalID, p.Language); err != nil {
			l.Logger.Error("an approval could not be read", "approval", p.ApprovalID, "error", err)
			return l.retry(ctx, p, Failure{Reason: "an approval could not be read"})
		}
	}
	sending, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if posted.ID == "" {
		posted, err = l.client.Post(sending, p.Place, said)
	} else {
		err = l.client.Edit(sending, posted, said)
	}
	if err != nil {
		return l.retry(ctx, p, failureOf(err))
	}
	_, err = l.DB.Exec(ctx, `UPDATE channel_posts SET due_at = NULL, body = '{}', posted_chat = $1, posted_id = $2, is_asking = $3 WHERE id = $4`,
		posted.Chat, posted.ID, len(said.Buttons) > 0, p.ID)
	return err
}

// retry has a post sent again later, unless that is of no use.
func (l *line) retry(ctx context.Context, p post, failure Failure) error {
	pause := min(time.Second<<min(p.Attempts, 10), lastRetry)
	if failure.RetryAfter > 0 { // It holds for the whole bot, and is nobody's fault.
		pause, l.quietUntil = failure.RetryAfter, time.Now().Add(failure.RetryAfter)
	} else {
		p.Attempts++
		l.report(ctx, "", "a message could not be sent: "+failure.Reason)
	}
	if p.DueAt.Time = time.Now().Add(pause); failure.IsFinal || p.Attempts >= maxAttempts {
		p.DueAt, p.Body = db.Time{}, body{}
	}
	_, err := l.DB.Exec(ctx, `UPDATE channel_posts SET attempts = $1, due_at = $2, body = $3 WHERE id = $4`, p.Attempts, p.DueAt, p.Body, p.ID)
	return err
}
