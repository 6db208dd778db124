package widget

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	prefix     = "/widgets/"
	scriptName = "widget.js"
	// maxBody has room for the longest message with every character escaped as a surrogate pair.
	maxBody = 32 << 10

	readBurst = 100
	readEvery = 2 * time.Second
)

var (
	//go:embed static/widget.js
	script []byte
	//go:embed static/widget.css
	styles string

	scriptTag = sync.OnceValue(func() string { return fmt.Sprintf(`"%x"`, sha256.Sum256(script)) })
)

// ChecksOrigin reports whether a path is a widget's, where that widget's own list of origins holds.
func ChecksOrigin(path string) bool { return strings.HasPrefix(path, prefix+idPrefix+"_") }

// entrance answers the script.
type entrance struct {
	*Widgets
	logger  *slog.Logger
	proxies throttle.Proxies
	reads   *throttle.Limiter // by conversation
}

// request is what the script sends.
type request struct {
	Token string `json:"token"`
	Text  string `json:"text"`
	From  int    `json:"from"`

	widget  row
	address string
}

// Mount adds what visitors' browsers use to mux. All but the script are POSTs without cookies or headers of
// their own: a browser sends those with no preflight, and names the page's origin even if it is Jackfield's.
func (s *Widgets) Mount(mux *http.ServeMux, logger *slog.Logger, proxies throttle.Proxies) {
	e := &entrance{s, logger, proxies, throttle.NewShared(s.Node, "widget reads", readBurst, readEvery)}
	mux.HandleFunc("GET "+prefix+"{id}/"+scriptName, serveScript)
	mux.Handle("POST "+prefix+"{id}/look", e.handler(e.serveLook))
	mux.Handle("POST "+prefix+"{id}/messages", e.handler(e.serveMessage))
	mux.Handle("POST "+prefix+"{id}/turns", e.handler(e.serveTurns))
}

func serveScript(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Type", "text/javascript; charset=utf-8")
	header.Set("Cache-Control", "public, max-age=300")
	header.Set("Cross-Origin-Resource-Policy", "cross-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Etag", scriptTag())
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(script))
}

func (e *entrance) handler(serve func(context.Context, http.ResponseWriter, request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		in, err := e.read(w, r)
		if err == nil {
			err = serve(r.Context(), w, in)
		}
		if err == nil {
			return
		}
		refused, ok := errors.AsType[*refusal](err)
		if !ok {
			refused = errUnavailable
			e.report(r.Context(), in.widget, err)
		}
		if refused.RetryAfter > 0 {
			w.Header().Set("Retry-After", strconv.FormatInt(refused.RetryAfter, 10))
		}
		answer(w, refused.status, refused)
	})
}

// report logs what a visitor is not told. A fault would be repeated for each of them, and shows on the widget's page.
func (e *entrance) report(ctx context.Context, r row, err error) {
	if fault.KindOf(err) != "" {
		e.logger.Debug("a widget's visitor was refused", "widget", r.ID, "error", err)
	} else if ctx.Err() == nil {
		e.logger.Error("a widget's request failed", "widget", r.ID, "error", err)
	}
}

func (e *entrance) read(w http.ResponseWriter, r *http.Request) (in request, err error) {
	in.widget, err = db.One[row](r.Context(), e.DB.Read, "widget", selectWidgets+` WHERE w.id = $1`, r.PathValue("id"))
	origin := r.Header.Get("Origin")
	switch {
	case fault.KindOf(err) == fault.NotFound:
		return in, errNoWidget
	case err != nil:
		return in, err
	case !slices.Contains(in.widget.Origins, origin):
		return in, errOrigin
	}
	if w.Header().Set("Access-Control-Allow-Origin", origin); !in.widget.Enabled {
		return in, errNoWidget
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, isTooLong := errors.AsType[*http.MaxBytesError](err); isTooLong {
		return in, errTooLong
	} else if err != nil || json.Unmarshal(body, &in) != nil || in.From < 0 {
		return in, errMalformed
	}
	in.address = e.proxies.ClientAddress(r)
	return in, nil
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", wire.JSONType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // Only the visitor's leaving fails it.
}

func (e *entrance) serveLook(_ context.Context, w http.ResponseWriter, in request) error {
	answer(w, http.StatusOK, map[string]any{
		"name": in.widget.Name, "greeting": in.widget.Greeting, "color": in.widget.Color, "styles": styles, "max_characters": maxCharacters,
	})
	return nil
}

func (e *entrance) serveMessage(ctx context.Context, w http.ResponseWriter, in request) error {
	given, err := e.say(ctx, in.widget, in.address, in.Token, in.Text)
	if err == nil {
		answer(w, http.StatusCreated, given)
	}
	return err
}

// serveTurns streams a conversation from one turn on. If that fails halfway it just ends, and the script asks again.
func (e *entrance) serveTurns(ctx context.Context, w http.ResponseWriter, in request) error {
	runs, err := in.widget.runsOf(ctx, e.DB.Read, in.Token)
	if err != nil {
		return err
	} else if wait := e.reads.Take(runs[0].ConversationID); wait > 0 {
		return tooMany(codeTooFast, wait)
	}
	payer, err := e.payerOf(ctx, in.widget)
	if err != nil {
		return err
	}
	wire.SetStreamHeaders(w.Header().Set)
	send := func(t *turn) error {
		event := ":\n\n"
		if t != nil {
			encoded, _ := json.Marshal(t) // It holds only strings and a number.
			event = "data: " + string(encoded) + "\n\n"
		}
		_, _ = io.WriteString(w, event) // Flush reports a failure.
		return http.NewResponseController(w).Flush()
	}
	for i := in.From; i < len(runs) && err == nil; i++ {
		err = e.follow(ctx, payer, runs[i].ID, i, send)
	}
	if err != nil {
		e.report(ctx, in.widget, err)
	}
	return nil
}
