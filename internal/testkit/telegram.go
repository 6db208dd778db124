package testkit

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
)

// Telegram stands in for the Bot API, and holds its callers to what Telegram documents and its server's source does.
// Ids are text. A person's is positive, and is also their private chat's. A group's is negative, and a supergroup's begins with -100.
type Telegram struct {
	Host string

	t    testing.TB
	mu   sync.Mutex
	bots []*TelegramBot
}

// TelegramBot is a bot with privacy mode off, so it hears all that is said in its groups.
type TelegramBot struct {
	ID, Name, Token string

	*Telegram
	webhook  string
	updates  []telegramObject // those that are not confirmed
	lastID   int64
	news     chan struct{} // closed at each update
	poll     chan struct{} // closed to end the poll that is waiting
	presses  map[string]*string
	chats    map[string]*telegramChat
	refusals []int
	barredTo time.Time
}

type telegramObject = map[string]any

// telegramError is a reply that is not ok.
type telegramError struct {
	status      int
	description string
	parameters  telegramObject
}

func badRequest(description string) *telegramError {
	return &telegramError{status: http.StatusBadRequest, description: description}
}

// Start serves until the test ends.
func (s *Telegram) Start(t testing.TB) *Telegram {
	t.Helper()
	listener := listen(t, "")
	s.t, s.Host = t, listener.Addr().String()
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{token}/{method}", s.serve)
	server := &http.Server{Handler: mux}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Use has Jackfield take this for Telegram.
func (s *Telegram) Use(settings *app.Settings) {
	settings.TelegramURL, settings.AllowedHosts = "http://"+s.Host, append(settings.AllowedHosts, s.Host)
}

// NewBot does what BotFather would.
func (s *Telegram) NewBot(name string) *TelegramBot {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &TelegramBot{
		Telegram: s, ID: fmt.Sprint(7_000_000_000 + len(s.bots)), Name: name, lastID: 500_000,
		news: make(chan struct{}), presses: map[string]*string{}, chats: map[string]*telegramChat{},
	}
	b.Token, s.bots = b.ID+":"+rand.Text(), append(s.bots, b)
	return b
}

// Channel returns the body that makes a channel of the bot.
func (b *TelegramBot) Channel(agent string) map[string]any {
	return map[string]any{"service": "telegram", "agent": agent, "bot_token": b.Token}
}

// Revoke gives the bot another token.
func (b *TelegramBot) Revoke() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Token = b.ID + ":" + rand.Text()
}

// SetWebhook does what another program with the token might. An empty address removes it.
func (b *TelegramBot) SetWebhook(address string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.webhook = address
	b.endPoll()
}

// Refuse answers the bot's next messages with these statuses, of which 429 bars it for a second, and 502 is a proxy's page that names the path.
func (b *TelegramBot) Refuse(statuses ...int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refusals = append(b.refusals, statuses...)
}

type telegramArguments struct {
	Offset, Timeout int64
	ChatID          json.Number `json:"chat_id"`
	UserID          json.Number `json:"user_id"`
	MessageID       json.Number `json:"message_id"`
	ThreadID        json.Number `json:"message_thread_id"`
	PressID         string      `json:"callback_query_id"`
	Text            string
	ParseMode       string `json:"parse_mode"`
	Entities        []TelegramEntity
	Preview         struct {
		IsDisabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
	Reply struct {
		MessageID  json.Number `json:"message_id"`
		IsOptional bool        `json:"allow_sending_without_reply"`
	} `json:"reply_parameters"`
	Markup struct {
		Rows [][]struct {
			Text, Style string
			Data        string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

func (s *Telegram) serve(w http.ResponseWriter, r *http.Request) {
	var in telegramArguments
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil || r.Header.Get("Content-Type") != "application/json" {
		s.t.Errorf("Telegram cannot read the arguments of %s: %v", r.PathValue("method"), err)
	}
	s.mu.Lock()
	result, refused := s.answer(r, in)
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if refused == nil {
		_, _ = w.Write([]byte(JSON(telegramObject{"ok": true, "result": result})))
		return
	} else if refused.status == http.StatusBadGateway {
		http.Error(w, "<html>No route to "+r.URL.Path, refused.status)
		return
	}
	reply := telegramObject{"ok": false, "error_code": refused.status, "description": strings.TrimSuffix(http.StatusText(refused.status)+": "+refused.description, ": ")}
	if refused.parameters != nil {
		reply["parameters"] = refused.parameters
	}
	w.WriteHeader(refused.status)
	_, _ = w.Write([]byte(JSON(reply)))
}

func (s *Telegram) answer(r *http.Request, in telegramArguments) (any, *telegramError) {
	i := slices.IndexFunc(s.bots, func(b *TelegramBot) bool { return r.PathValue("token") == "bot"+b.Token })
	if i < 0 {
		return nil, &telegramError{status: http.StatusUnauthorized}
	}
	switch b := s.bots[i]; r.PathValue("method") {
	case "getMe":
		return b.user(b.ID), nil
	case "getWebhookInfo":
		return telegramObject{"url": b.webhook}, nil
	case "getUpdates":
		return b.getUpdates(r.Context(), in)
	case "answerCallbackQuery":
		return b.answerPress(in)
	case "getChatMember":
		return b.getChatMember(in)
	case "sendMessage":
		return b.send(in)
	case "editMessageText":
		return b.edit(in)
	}
	return nil, &telegramError{status: http.StatusNotFound, description: "method not found"}
}
