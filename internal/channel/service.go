package channel

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
)

// Service is a chat service. Its package only translates: what is said, to whom and when is decided here.
type Service struct {
	// Key names it in the API, and is the surface of its runs.
	Key  string
	Name string
	// HasAppToken says that it takes a second token, for the connection.
	HasAppToken bool
	// HasWorkspaces says that a bot lives in one. Otherwise a channel names the group that stands for it.
	HasWorkspaces bool
	Limits        Limits
	// Client returns a bot's client, without dialling.
	Client func(*egress.Client, Tokens) Client
}

// Limits are a service's. Lengths are in UTF-16 units, before any escaping.
type Limits struct {
	// Text is the longest Message.Text.
	Text int
	// Verbatim is the longest Message.Verbatim, which comes with a Text and a Link of up to 1,000 together.
	Verbatim int
	// A chat is sent Burst messages at once, and then one in each Interval.
	Burst    int
	Interval time.Duration
	// A chat that IsGroup, unless that is nil, is also sent at most PerMinuteInGroup messages in any minute.
	IsGroup          func(chat string) bool
	PerMinuteInGroup int
}

// Tokens are a bot's credentials.
type Tokens struct {
	Bot string `json:"bot"`
	App string `json:"app,omitempty"`
}

// Client is one bot's use of its service. Its methods are called concurrently, each with a deadline except Listen.
// An error that the service gave is a *Failure.
type Client interface {
	// Identify tries the tokens, and returns whose they are.
	Identify(ctx context.Context) (Bot, error)
	// Listen gives the inbox the bot's events, in order, until ctx ends or the connection fails.
	// It leaves out what bots wrote, and what in a group is not addressed to this one.
	Listen(ctx context.Context, bot Bot, inbox Inbox) error
	// IsInside reports whether a user is a full member of the bot's workspace, or of the group that stands for one.
	IsInside(ctx context.Context, workspaceOrGroup, userID string) (bool, error)
	// Post sends a message in which nobody is mentioned and no link is unfurled, whatever its text.
	Post(ctx context.Context, to Place, m Message) (Posted, error)
	// Edit replaces a message, with its buttons.
	Edit(ctx context.Context, posted Posted, m Message) error
}

// Bot is who a channel's tokens belong to.
type Bot struct {
	// ID is its id as a user, which no other bot of the service has.
	ID, Name string
	// WorkspaceID and Workspace are empty if the service has none.
	WorkspaceID, Workspace string
}

// Inbox takes a bot's events.
type Inbox interface {
	// Connected says that the service has accepted the connection.
	Connected()
	// Take stores or carries out an event. Only then may it be acknowledged: after an error it must come again,
	// and a repetition does no harm. The answer, to a command or a press, is plain text that only the sender is to see.
	Take(ctx context.Context, e Event) (answer string, err error)
}

// EventKind says what a person did.
type EventKind int

// The kinds of event.
const (
	// Said is a message. One that is /link, /link CODE, /new or /start is answered by Jackfield, through Post.
	Said EventKind = iota
	// Commanded is a command that is no message, and so has no place in which to answer.
	Commanded
	// Pressed is the press of a button.
	Pressed
)

// Event is something that a person did.
type Event struct {
	Kind EventKind
	// ID is the same for each delivery of a message, and no other message to this bot has it.
	ID string
	// SenderID is the person's id, and Sender a name by which they would know their account, if the service gives one.
	SenderID, Sender string
	// Place is where to answer a message.
	Place Place
	// IsDirect says that only the sender and the bot see the place.
	IsDirect bool
	// Text is a message without the bot's mention and the service's escapes, a command with its slash, or a button's value.
	Text string
}

// Place is where a message goes. All that is said in one Chat and Thread is one discussion.
type Place struct {
	// Chat is a chat's id or, for a private message, a user's.
	Chat   string
	Thread string
	// ReplyTo is the message that is answered, for a service that shows that.
	ReplyTo string
}

// Message is what a bot says: its text, then its verbatim part, link and buttons if it has them.
type Message struct {
	Text string
	// IsMarkdown says that Text is a model's CommonMark. Such a message has nothing else.
	IsMarkdown bool
	// Verbatim is shown exactly, in a fixed font.
	Verbatim string
	// Link is an address, shown as it is. It may be one that only the organization can reach.
	Link    string
	Buttons []Button
}

// Button is one that comes back as a Pressed event with its Value, which has at most 64 bytes.
type Button struct {
	Label, Value string
	IsPrimary    bool
}

// Posted names a message that was sent.
type Posted struct{ Chat, ID string }

// Failure is a service's refusal.
type Failure struct {
	// Reason is shown to admins, so it holds no token.
	Reason string
	// IsFinal says that the same request would be refused again.
	IsFinal bool
	// IsOfAppToken says that it is the second token that was refused.
	IsOfAppToken bool
	// RetryAfter is how long the service has asked to be left alone.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Reason }
