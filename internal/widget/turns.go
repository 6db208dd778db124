package widget

import (
	"context"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/markdown"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

// turn is all that a visitor sees of a run: no reasoning, call, result, cost or reason.
type turn struct {
	Turn     int    `json:"turn"`
	Question string `json:"question"`
	Answer   string `json:"answer"` // HTML that loads and runs nothing
	State    string `json:"state"`
}

func stateOf(r run.Run) string {
	switch {
	case !r.Status.Ended():
		return "writing"
	case r.Status == run.Completed:
		return "done"
	case r.Reason == run.OverBudget || r.Reason == run.AccessLost:
		return "unavailable"
	}
	return "failed"
}

// transcript gathers the words of a run from its events.
type transcript struct {
	question string
	said     []string
	writing  strings.Builder
}

func (t *transcript) add(e run.Event) {
	if e.Delta != nil && e.Delta.Kind == model.Text {
		t.writing.WriteString(e.Delta.Text)
	}
	if e.Message == nil {
		return
	}
	var text string
	for _, piece := range e.Message.Pieces {
		if piece.Kind == model.Text {
			text += piece.Text
		}
	}
	if t.writing.Reset(); e.Message.Role == model.User {
		t.question = text
	} else if e.Message.Role == model.Assistant {
		t.said = append(t.said, text)
	}
}

func (t *transcript) answer() string {
	return strings.TrimSpace(strings.Join(t.said, "\n\n") + "\n\n" + t.writing.String())
}

// follow gives send a run's turn whenever that has changed, until the run ends or Jackfield stops. Nil only keeps the stream open.
func (s *Widgets) follow(ctx context.Context, payer *identity.Actor, runID string, place int, send func(*turn) error) error {
	var (
		words  transcript
		sent   turn // with its answer as Markdown
		isLive bool // An ended run is sent once, whole.
	)
	update := func(state string) error {
		now := turn{place, words.question, words.answer(), state}
		if now == sent || now.Question == "" {
			return nil
		}
		sent, now.Answer = now, markdown.HTML(now.Answer)
		return send(&now)
	}
	last, err := s.Runs.Follow(ctx, payer, runID, run.Following{ThroughWaits: true}, func(e run.Event) error {
		if e == (run.Event{}) {
			return send(nil)
		} else if words.add(e); e.Run != nil {
			isLive = !e.Run.Status.Ended()
		}
		if !isLive {
			return nil
		}
		err := update(stateOf(run.Run{Status: run.Running}))
		if err == nil && e.Delta != nil {
			time.Sleep(markdown.Pause(len(sent.Answer)))
		}
		return err
	})
	if err != nil {
		return err
	}
	return update(stateOf(last))
}
