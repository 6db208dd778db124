package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// restartPatience is how long a run is looked for after its stream breaks: it outlasts a restart of Jackfield.
	restartPatience = time.Minute
	retryEvery      = 500 * time.Millisecond
	maxRunEvent     = 256 << 20
)

// shownRun is a run, and how much of it has been printed.
type shownRun struct {
	*chat
	run.Run
	seq int64
	// Of the reply after seq: what is printed, and how many bytes the present stream has sent. Each starts it from its beginning.
	printed  map[model.Kind][]byte
	received map[model.Kind]int
	openLine io.Writer // where the last line has not been ended
}

// follow prints the run until it ends or waits.
func (s *shownRun) follow(ctx context.Context) error {
	for lastHeard := time.Now(); ; {
		s.Status, s.received = run.Running, map[model.Kind]int{}
		query := url.Values{"stream": {"true"}, "after": {strconv.FormatInt(s.seq, 10)}}
		_, err := s.client.send(ctx, request{method: http.MethodGet, path: runPath(s.ID), query: query, export: func(from io.Reader) error {
			defer func() { lastHeard = time.Now() }()
			return s.read(from)
		}})
		problem, _ := errors.AsType[*huma.ErrorModel](err)
		switch {
		case s.Status != run.Running:
			return nil
		case problem != nil && problem.Status < http.StatusInternalServerError, errors.Is(err, errOutput):
			return err
		case time.Since(lastHeard) > restartPatience:
			return fmt.Errorf("%w\nThe run may still go on: %s", err, s.resumption())
		}
		if !timing.Sleep(ctx, retryEvery) {
			return ctx.Err()
		}
	}
}

var errOutput = errors.New("the reply cannot be written")

func (s *shownRun) read(from io.Reader) error {
	for events := wire.NewEventReader(from, maxRunEvent); ; {
		event, err := events.Next()
		if err != nil {
			return err
		}
		switch event.Name {
		case "delta":
			var delta run.Delta
			if err = json.Unmarshal(event.Data, &delta); err == nil {
				err = s.printDelta(delta)
			}
		case "message":
			var m run.Message
			if err = json.Unmarshal(event.Data, &m); err == nil {
				s.printMessage(m)
			}
		case "run":
			s.Run = run.Run{ID: s.ID, Status: run.Running}
			err = json.Unmarshal(event.Data, &s.Run)
		case "error":
			problem := new(huma.ErrorModel)
			err = cmp.Or[error](json.Unmarshal(event.Data, problem), problem)
		}
		if err != nil {
			return err
		}
	}
}

func (s *shownRun) printDelta(delta run.Delta) error {
	to := s.cmd.OutOrStdout()
	if delta.Kind == model.Reasoning {
		if to = s.cmd.ErrOrStderr(); !s.showsReasoning {
			return nil
		}
	}
	printed, from := s.printed[delta.Kind], s.received[delta.Kind]
	s.received[delta.Kind] += len(delta.Text)
	repeated := min(len(printed)-from, len(delta.Text))
	rest := delta.Text[repeated:]
	if string(printed[from:from+repeated]) != delta.Text[:repeated] { // After a crash, the model writes its reply anew.
		s.endLine()
		printed, rest = nil, string(printed[:from])+delta.Text
	}
	if rest == "" {
		return nil
	} else if s.openLine != to {
		s.endLine()
	}
	if s.printed[delta.Kind], s.openLine = append(printed, rest...), to; strings.HasSuffix(rest, "\n") {
		s.openLine = nil
	}
	// A line's end may be split between two deltas.
	if _, err := io.WriteString(to, printable(strings.ReplaceAll(rest, "\r", ""))); err != nil {
		return fmt.Errorf("%w: %w", errOutput, err)
	}
	return nil
}

func (s *shownRun) endLine() {
	if s.openLine != nil {
		_, _ = fmt.Fprintln(s.openLine)
		s.openLine = nil
	}
}

func (s *shownRun) printMessage(m run.Message) {
	s.seq = m.Seq
	clear(s.printed)
	clear(s.received)
	s.endLine()
	for _, piece := range m.Pieces {
		if piece.Kind == model.Call || piece.IsError {
			printNote(s.cmd, "%s", toolLine(piece))
		}
	}
}
