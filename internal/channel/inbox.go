package channel

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

const (
	maxBurst     = 20
	messageEvery = 5 * time.Second
	warnEvery    = time.Minute
	maxOpen      = 50 // messages of one sender
	maxBytes     = 160 << 10
)

// message is one that a bot was sent.
type message struct {
	ID, OrgID, ChannelID, EventID string
	Place
	IsDirect                   bool
	SenderID, Author, Language string
	Text, RunID, Answer        string
	ConversationID             *string
	CreatedAt, EndedAt         db.Time
}

type inbox struct {
	*line
	connected func()
}

func (i inbox) Connected() { i.connected() }

var errNotStored = errors.New("an event could not be stored, and the log says why")

func (i inbox) Take(ctx context.Context, e Event) (string, error) {
	answer, err := i.take(ctx, e)
	if err != nil {
		if ctx.Err() == nil {
			i.Logger.Error("a channel's event could not be stored", "channel", i.id, "error", err)
		}
		return "", errNotStored
	}
	return strings.TrimSpace(answer.Text + " " + answer.Link), nil
}

// keyOf names a sender to a limiter.
func (l *line) keyOf(senderID string) string {
	return strings.Join([]string{l.orgID, l.service.Key, l.bot.WorkspaceID, senderID}, " ")
}

func (l *line) take(ctx context.Context, e Event) (Message, error) {
	e.Text = strings.TrimSpace(db.Text(e.Text))
	from, err := l.senderOf(ctx, e.SenderID)
	switch {
	case err != nil:
		return Message{}, err
	case e.Kind == Pressed:
		return l.press(ctx, from, e.Text)
	case e.Kind == Commanded:
		return l.obey(ctx, e, from)
	}
	return Message{}, l.receive(ctx, e, from)
}

// obey returns the answer to a command, or nothing if the text is none.
func (l *line) obey(ctx context.Context, e Event, from sender) (Message, error) {
	t := wordsIn(from.language())
	command, argument, _ := strings.Cut(strings.Join(strings.Fields(e.Text), " "), " ")
	switch command = strings.ToLower(command); {
	case command == "/link":
		return l.link(ctx, e, from, argument)
	case command == "/start":
		return l.link(ctx, e, from, "")
	case command == "/new" && argument == "":
		_, err := l.DB.Exec(ctx, `DELETE FROM channel_conversations WHERE channel_id = $1 AND chat = $2 AND thread = $3 AND sender_id = $4`,
			l.id, e.Place.Chat, e.Place.Thread, e.SenderID)
		return Message{Text: t("Your next message begins a new conversation.")}, err
	}
	return Message{}, nil
}

// receive queues a message for a run, or answers it without one.
func (l *line) receive(ctx context.Context, e Event, from sender) error {
	isKnown, err := db.Any(ctx, l.DB.Read, `SELECT 1 FROM channel_messages WHERE channel_id = $1 AND event_id = $2`, l.id, e.ID)
	if isKnown || err != nil {
		return err
	}
	// These are the statuses of the runs, in this thread, of the sender's open messages.
	open, err := db.All[run.Status](ctx, l.DB.Read, `
		SELECT COALESCE(r.status, '') FROM channel_messages m LEFT JOIN runs r ON r.id = m.run_id AND m.chat = $3 AND m.thread = $4
		WHERE m.channel_id = $1 AND m.ended_at IS NULL AND m.sender_id = $2 ORDER BY m.id`, l.id, e.SenderID, e.Place.Chat, e.Place.Thread)
	if err != nil {
		return err
	}
	t, who := wordsIn(from.language()), l.keyOf(e.SenderID)
	var answer Message
	switch {
	case len(open) >= maxOpen || l.messages.Take(who) > 0:
		if l.warnings.Take(who) > 0 {
			return nil
		}
		answer.Text = t("You are writing faster than I can answer, so I am leaving out your messages for a moment.")
	case e.Text == "":
		answer.Text = t("I can only read text. Write what you would like.")
	case len(e.Text) > maxBytes:
		answer.Text = t("This message is too long for me to read.")
	default:
		if answer, err = l.obey(ctx, e, from); err != nil {
			return err
		}
	}

	m := message{
		ID: db.NewID("chm"), OrgID: l.orgID, ChannelID: l.id, EventID: e.ID, Place: e.Place, IsDirect: e.IsDirect, SenderID: e.SenderID,
		Language: from.language(), Text: e.Text, CreatedAt: db.Now(),
	}
	if answer.Text != "" {
		m.Text, m.EndedAt = "", m.CreatedAt
	} else if cmp.Or(open...) == run.Waiting {
		answer.Text = t("Your earlier message is still waiting for someone. I will answer this one after it.")
	}
	defer l.turnsDue.ring()
	defer l.postsDue.ring()
	return l.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		result, err := tx.NamedExecContext(ctx, `
			INSERT INTO channel_messages (id, org_id, channel_id, event_id, chat, thread, reply_to, is_direct, sender_id, author, language, text,
				run_id, answer, created_at, ended_at)
			VALUES (:id, :org_id, :channel_id, :event_id, :chat, :thread, :reply_to, :is_direct, :sender_id, '', :language, :text, '', '', :created_at, :ended_at)
			ON CONFLICT DO NOTHING`, m)
		if err != nil || answer.Text == "" {
			return err
		} else if stored, err := result.RowsAffected(); stored == 0 {
			return err
		}
		return queue(ctx, tx, m.post("receipt", answer))
	})
}
