package testkit

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
)

// SlackWorkspace is the id of the stand-in's one workspace.
const SlackWorkspace = "T0ACME"

// Slack stands in for Slack's Web API and Socket Mode, and holds its callers to what Slack documents.
// A user whose id begins with UGUEST is a guest, and with UOUT of another workspace. A user's direct conversation is D and their id.
type Slack struct {
	Host string

	t    testing.TB
	pace *throttle.Limiter

	mu      sync.Mutex
	bots    []*SlackBot
	tickets map[string]*SlackBot
	clock   int
}

// SlackBot is an app that is installed in the workspace.
type SlackBot struct {
	ID, Name           string
	BotToken, AppToken string

	*Slack
	sockets   []*slackSocket
	opened    int
	envelopes []*slackEnvelope
	messages  []SlackMessage
	refusals  []string
	barredTo  time.Time
	socketURL string
}

// SlackMessage is one that a bot has sent, as people see it now.
type SlackMessage struct {
	Chat, Thread, TS string
	// OnlyFor is the user who alone sees an ephemeral message.
	OnlyFor string
	// Text has all of its words and links; Code is its preformatted part.
	Text, Code string
	Buttons    map[string]string // values by label
	// Notifies and Unfurls say whether Slack would mention anyone, or fetch a link's preview.
	Notifies, Unfurls bool
}

// Start serves until the test ends.
func (s *Slack) Start(t testing.TB) *Slack {
	t.Helper()
	listener := listen(t, "")
	s.t, s.Host, s.tickets = t, listener.Addr().String(), map[string]*SlackBot{}
	s.pace = throttle.NewShared(cluster.Alone(), "slack", 5, time.Second) // One a second in a channel, with a short burst.
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{method}", s.serveMethod)
	mux.HandleFunc("GET /link/", s.serveSocket)
	server := &http.Server{Handler: mux}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Use has Jackfield take this for Slack.
func (s *Slack) Use(settings *app.Settings) {
	settings.SlackURL, settings.AllowedHosts = "http://"+s.Host+"/api", append(settings.AllowedHosts, s.Host)
}

// NewBot installs an app.
func (s *Slack) NewBot(name string) *SlackBot {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &SlackBot{
		Slack: s, ID: fmt.Sprint("UBOT", len(s.bots)), Name: name, BotToken: "xoxb-" + rand.Text(), AppToken: "xapp-" + rand.Text(), socketURL: "ws://" + s.Host,
	}
	s.bots = append(s.bots, b)
	return b
}

// Channel returns the body that makes a channel of the bot.
func (b *SlackBot) Channel(agent string) map[string]any {
	return map[string]any{"service": "slack", "agent": agent, "bot_token": b.BotToken, "app_token": b.AppToken}
}

// Reinstall revokes the bot token, and gives the bot another.
func (b *SlackBot) Reinstall() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.BotToken = "xoxb-" + rand.Text()
}

// Refuse answers the bot's next posts with these errors, of which "429" bars it for a second and "503" is that status.
func (b *SlackBot) Refuse(errors ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refusals = append(b.refusals, errors...)
}

// MoveSockets names another place for the bot's sockets.
func (b *SlackBot) MoveSockets(base string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.socketURL = base
}

// Messages returns what the bot has sent to a chat, oldest first.
func (b *SlackBot) Messages(chat string) []SlackMessage {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.messages), func(m SlackMessage) bool { return m.Chat != chat })
}

// Await returns the latest message in a chat that has a text, once there is one.
func (b *SlackBot) Await(chat, text string) (found SlackMessage) {
	b.t.Helper()
	defer func() {
		if found.TS == "" {
			b.t.Logf("%s has: %.3000s", chat, fmt.Sprintf("%+v", b.Messages(chat)))
		}
	}()
	Eventually(b.t, fmt.Sprintf("%q in %s", text, chat), func() bool {
		for _, m := range b.Messages(chat) {
			if strings.Contains(m.Text, text) {
				found = m
			}
		}
		return found.TS != ""
	})
	return found
}

type slackReply = map[string]any

func slackError(code string) slackReply { return slackReply{"ok": false, "error": code} }

func (s *Slack) timestamp() string {
	s.clock++
	return fmt.Sprintf("1700000000.%06d", s.clock)
}

func (s *Slack) serveMethod(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm()
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := s.answer(r.PathValue("method"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.PostForm)
	switch w.Header().Set("Content-Type", "application/json"); reply["error"] {
	case nil:
		reply["ok"] = true
	case "429":
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		reply = slackError("ratelimited")
	case "503":
		w.WriteHeader(http.StatusServiceUnavailable)
		reply = slackError("service_unavailable")
	}
	_, _ = w.Write([]byte(JSON(reply)))
}

func (s *Slack) answer(method, token string, form url.Values) slackReply {
	i := slices.IndexFunc(s.bots, func(b *SlackBot) bool { return token == b.BotToken || token == b.AppToken })
	if i < 0 {
		return slackError("invalid_auth")
	}
	b := s.bots[i]
	if (method == "apps.connections.open") != (token == b.AppToken) {
		return slackError("not_allowed_token_type")
	}
	switch user := form.Get("user"); method {
	case "auth.test":
		return slackReply{"team": "Acme", "team_id": SlackWorkspace, "user": b.Name, "user_id": b.ID, "bot_id": "B" + b.ID}
	case "apps.connections.open":
		ticket := rand.Text()
		s.tickets[ticket] = b
		return slackReply{"url": b.socketURL + "/link/?ticket=" + ticket}
	case "users.info":
		team := map[bool]string{true: "T0OTHER", false: SlackWorkspace}[strings.HasPrefix(user, "UOUT")]
		return slackReply{"user": slackReply{"id": user, "team_id": team, "is_restricted": strings.HasPrefix(user, "UGUEST")}}
	case "chat.postMessage":
		return b.post(form, "")
	case "chat.postEphemeral":
		return b.post(form, user)
	case "chat.update":
		return b.update(form)
	}
	return slackError("unknown_method")
}

func (b *SlackBot) post(form url.Values, onlyFor string) slackReply {
	m, problem := slackMessageOf(form)
	if m.OnlyFor = onlyFor; strings.HasPrefix(m.Chat, "U") {
		m.Chat = "D" + m.Chat
	}
	switch {
	case problem != "":
		b.t.Errorf("Slack refuses a message with %s: %.500v", problem, form)
		return slackError(problem)
	case onlyFor != "":
	case time.Now().Before(b.barredTo):
		b.t.Error("Slack was called again before its Retry-After had passed")
		return slackError("429")
	case len(b.refusals) > 0:
		if problem, b.refusals = b.refusals[0], b.refusals[1:]; problem == "429" {
			b.barredTo = time.Now().Add(time.Second)
		}
		return slackError(problem)
	case b.pace.Take(b.ID+m.Chat) > 0:
		b.barredTo = time.Now().Add(time.Second)
		return slackError("429")
	}
	m.TS = b.timestamp()
	if b.messages = append(b.messages, m); onlyFor == "" && strings.HasPrefix(m.Chat, "D") { // An app hears its own direct messages.
		b.deliver(slackReply{"type": "message", "channel_type": "im", "channel": m.Chat, "user": b.ID, "bot_id": "B" + b.ID, "text": m.Text, "ts": m.TS})
	}
	return slackReply{"channel": m.Chat, "ts": m.TS}
}

func (b *SlackBot) update(form url.Values) slackReply {
	const longestText = 4000
	m, problem := slackMessageOf(form)
	i := slices.IndexFunc(b.messages, func(old SlackMessage) bool {
		return old.Chat == m.Chat && old.TS == form.Get("ts") && old.OnlyFor == ""
	})
	switch {
	case i < 0:
		problem = "message_not_found"
	case utf8.RuneCountInString(form.Get("text")) > longestText:
		problem = "msg_too_long"
	case !strings.Contains(form.Get("blocks"), `"rich_text"`):
		problem = "block_mismatch"
	}
	if problem != "" {
		b.t.Errorf("Slack refuses an update with %s: %.500v", problem, form)
		return slackError(problem)
	}
	m.TS, m.Thread = b.messages[i].TS, b.messages[i].Thread
	b.messages[i] = m
	return slackReply{"channel": m.Chat, "ts": m.TS}
}

type slackBlock struct {
	Type, URL, Value string
	Text             json.RawMessage
	Elements         []slackBlock
}

var (
	slackMention = regexp.MustCompile(`<[!@]`)
	slackName    = regexp.MustCompile(`(^|\s)@\w`)
)

// slackMessageOf reads a message's arguments, and says what Slack would object to.
func slackMessageOf(form url.Values) (m SlackMessage, problem string) {
	const longestText, mostBlocks = 40_000, 50
	text := form.Get("text")
	looksForNames := form.Get("parse") == "full" || slices.Contains([]string{"true", "1"}, form.Get("link_names"))
	m = SlackMessage{Chat: form.Get("channel"), Thread: form.Get("thread_ts"), Buttons: map[string]string{}}
	m.Notifies = slackMention.MatchString(text) || looksForNames && slackName.MatchString(text)
	var blocks []slackBlock
	switch {
	case m.Chat == "":
		problem = "channel_not_found"
	case utf8.RuneCountInString(text) > longestText:
		problem = "msg_too_long"
	case !form.Has("blocks"):
		if m.Text = text; strings.TrimSpace(text) == "" {
			problem = "no_text"
		}
	case json.Unmarshal([]byte(form.Get("blocks")), &blocks) != nil || len(blocks) > mostBlocks || !m.read(blocks, ""):
		problem = "invalid_blocks"
	}
	m.Unfurls = strings.Contains(m.Text, "://") && (form.Get("unfurl_links") == "true" || form.Get("unfurl_media") != "false")
	return m, problem
}

// slackNesting says what each kind of block may hold, of those that the stand-in knows.
var slackNesting = map[string]string{
	"": "rich_text actions", "actions": "button", "rich_text": "rich_text_section rich_text_preformatted",
	"rich_text_section": "text link user usergroup broadcast", "rich_text_preformatted": "text link",
}

func (m *SlackMessage) read(blocks []slackBlock, parent string) (isValid bool) {
	const longestLabel, longestValue, mostButtons = 75, 2000, 25
	isValid = len(blocks) > 0 && (parent != "actions" || len(blocks) <= mostButtons)
	for _, b := range blocks {
		isValid = isValid && slices.Contains(strings.Fields(slackNesting[parent]), b.Type)
		switch text := cmp.Or(Field[string](b.Text), b.URL); b.Type {
		case "button":
			label := Field[string](b.Text, "text")
			m.Buttons[label] = b.Value
			isValid = isValid && Field[string](b.Text, "type") == "plain_text" && label != "" && len(label) <= longestLabel && len(b.Value) <= longestValue
		case "text", "link":
			if m.Text, isValid = m.Text+text+"\n", isValid && text != ""; parent == "rich_text_preformatted" {
				m.Code += text
			}
		case "user", "usergroup", "broadcast":
			m.Notifies = true
		default:
			isValid = m.read(b.Elements, b.Type) && isValid
		}
	}
	return isValid
}
