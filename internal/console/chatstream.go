package console

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/markdown"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// turnUpdate lists a turn's parts in their order. Those that the page already has come without their HTML.
type turnUpdate struct {
	Parts []partUpdate `json:"parts"`
	Ended bool         `json:"ended"`
}

type partUpdate struct {
	ID      string `json:"id"`
	Version string `json:"version"`
	HTML    string `json:"html,omitempty"`
}

// turnStream keeps one page up to date with a turn.
type turnStream struct {
	*visit
	sent map[string]string // versions, by the part's id
}

// streamTurn sends the events "turn" and, where only a whole page can say what has happened, "reload".
// After any other failure it just ends, and the page asks again.
func streamTurn(ctx context.Context, v *visit) error {
	wire.SetStreamHeaders(v.w.Header().Set)
	s := turnStream{v, map[string]string{}}
	if err := s.follow(ctx); fault.KindOf(err) != "" {
		_ = s.send("reload", struct{}{})
	} else if err != nil && ctx.Err() == nil {
		v.Logger.Warn("a chat could not be followed", "error", err)
	}
	return nil
}

func (s turnStream) follow(ctx context.Context) error {
	if s.actor == nil {
		return fault.NoSuch("conversation")
	}
	latest, err := s.latestTurn(ctx, s.param("id"))
	if err != nil {
		return err
	} else if latest.ID != s.query("run") {
		return fault.NoSuch("run")
	}
	_, err = s.Runs.Follow(ctx, s.actor, latest.ID, latest.following(), func(e run.Event) error {
		latest.apply(e)
		err := s.update(ctx, latest)
		if err == nil && e.Delta != nil { // What is written meanwhile comes as one delta.
			time.Sleep(markdown.Pause(len(latest.Writing.Reasoning) + len(latest.Writing.Text)))
		}
		return err
	})
	return err
}

func (s turnStream) update(ctx context.Context, latest *turn) error {
	update := turnUpdate{Ended: latest.Status.Ended()}
	for _, part := range latest.parts() {
		var html strings.Builder
		if version, known := s.sent[part.ID]; !known || version != part.Version {
			if err := turnPartFrame(part).Render(ctx, &html); err != nil {
				return err
			}
		}
		s.sent[part.ID] = part.Version
		update.Parts = append(update.Parts, partUpdate{part.ID, part.Version, html.String()})
	}
	return s.send("turn", update)
}

func (s turnStream) send(event string, data any) error {
	if _, err := fmt.Fprintf(s.w, "event: %s\ndata: ", event); err != nil {
		return err
	}
	encoder := json.NewEncoder(s.w)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(data); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(s.w) // Flush reports a failure.
	return http.NewResponseController(s.w).Flush()
}

// leaveToStream answers a form whose effect the page's stream will show.
func (v *visit) leaveToStream() error {
	if !v.isPartial() {
		return v.reload("")
	}
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}
