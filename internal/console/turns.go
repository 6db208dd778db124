package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
)

// turn is a person's message, and all that its run has made of it so far.
type turn struct {
	run.Run
	Messages []run.Message
	Writing  utterance
}

// utterance is what the model thought and said in one step.
type utterance struct{ Reasoning, Text string }

func (u *utterance) add(kind model.Kind, text string) {
	switch kind {
	case model.Reasoning:
		u.Reasoning += text
	case model.Text:
		u.Text += text
	}
}

// turns returns at most so many whole turns before a cursor, oldest first, and the cursor of those before them.
func (v *visit) turns(ctx context.Context, conversationID, cursor string, most int) (turns []*turn, earlier string, err error) {
	var messages []run.Message
	for next := &cursor; next != nil && len(turns) < most; {
		page, err := v.Runs.Messages(ctx, v.actor, conversationID, run.MessageFilter{NewestFirst: true, Paging: db.Paging{Limit: pageSize, Cursor: *next}})
		if err != nil {
			return nil, "", err
		}
		next = page.NextCursor
		for _, m := range page.Items {
			if messages = append(messages, m); m.Role == model.User && len(turns) < most {
				slices.Reverse(messages)
				turns, messages = append(turns, &turn{Messages: messages}), nil
			}
		}
	}
	slices.Reverse(turns)
	for _, each := range turns {
		if each.Run, err = v.Runs.Get(ctx, v.actor, each.Messages[0].RunID); err != nil {
			return nil, "", err
		}
	}
	if len(turns) == 0 {
		return nil, "", nil
	}
	if first := turns[0].Messages[0].Seq; first > 1 {
		earlier = strconv.FormatInt(first, 10)
	}
	return turns, earlier, v.completeTurn(ctx, turns[len(turns)-1])
}

// completeTurn adds the last messages of a run that ended between the reading of its messages and of its status.
func (v *visit) completeTurn(ctx context.Context, last *turn) error {
	if !last.Status.Ended() {
		return nil
	}
	_, err := v.Runs.Follow(ctx, v.actor, last.ID, last.following(), func(e run.Event) error {
		last.apply(e)
		return nil
	})
	return err
}

func (v *visit) latestTurn(ctx context.Context, conversationID string) (*turn, error) {
	turns, _, err := v.turns(ctx, conversationID, "", 1)
	if len(turns) == 0 {
		return nil, cmp.Or(err, fault.NoSuch("conversation"))
	}
	return turns[0], err
}

func (tn *turn) following() run.Following {
	return run.Following{After: tn.Messages[len(tn.Messages)-1].Seq, ThroughWaits: true}
}

func (tn *turn) apply(e run.Event) {
	switch {
	case e.Delta != nil:
		tn.Writing.add(e.Delta.Kind, e.Delta.Text)
	case e.Message != nil:
		tn.Messages, tn.Writing = append(tn.Messages, *e.Message), utterance{}
	case e.Run != nil:
		tn.Run = *e.Run
	}
}

// turnPart is a piece of a turn that a page replaces when its version changes, and otherwise leaves as the person has it.
type turnPart struct {
	ID, Version string
	Content     templ.Component
}

func (tn *turn) parts() (parts []turnPart) {
	add := func(id string, version any, content templ.Component) {
		parts = append(parts, turnPart{tn.ID + "-" + id, fmt.Sprint(version), content})
	}
	say := func(seq int64, u utterance, isWriting bool) {
		if isThinking := isWriting && u.Text == ""; u.Reasoning != "" {
			add(fmt.Sprint(seq, "-reasoning"), []any{len(u.Reasoning), isThinking}, reasoningPart(u.Reasoning, isThinking))
		}
		if u.Text != "" {
			add(fmt.Sprint(seq, "-text"), len(u.Text), markdownText(u.Text))
		}
	}
	for i, m := range tn.Messages {
		var said utterance
		for _, piece := range m.Pieces {
			said.add(piece.Kind, piece.Text)
		}
		switch m.Role {
		case model.User:
			add("input", "", personsMessage(m, said.Text))
		case model.Assistant:
			say(m.Seq, said, false)
			for j, use := range tn.toolUses(i) {
				if !tn.waitStandsFor(use) {
					add(fmt.Sprint(m.Seq, "-call-", j), use.state().Word, toolCard(use))
				}
			}
		}
	}
	if tn.Status == run.Running {
		say(tn.following().After+1, tn.Writing, true)
	}
	for _, w := range tn.Waits {
		add(w.ID, "", waitCard(tn.ID, w))
	}
	add("status", []any{tn.Status, len(tn.Waits)}, turnStatus(tn.Run))
	return parts
}

// toolUse is a call, with its result once it has one.
type toolUse struct {
	run.Piece
	Result    *run.Piece
	IsWaiting bool
}

// toolUses returns the calls of one message. Their ids are unique only within it.
func (tn *turn) toolUses(message int) (uses []toolUse) {
	results := map[string]*run.Piece{}
	for _, m := range tn.Messages[message+1:] {
		if m.Role != model.Tool {
			break
		}
		for _, piece := range m.Pieces {
			results[piece.CallID] = &piece
		}
	}
	for _, piece := range tn.Messages[message].Pieces {
		if piece.Kind == model.Call {
			uses = append(uses, toolUse{piece, results[piece.CallID], tn.Status == run.Waiting})
		}
	}
	return uses
}

// waitStandsFor reports whether a wait's card says all that the call's would.
func (tn *turn) waitStandsFor(use toolUse) bool {
	return use.Result == nil && slices.ContainsFunc(tn.Waits, func(w run.Wait) bool {
		return w.CallID == use.CallID && (w.Kind == run.ForApproval || w.Kind == run.ForAccount)
	})
}

// tonedWord is what a badge says.
type tonedWord struct {
	Tone string
	Word phrase
}

func (u toolUse) state() tonedWord {
	switch {
	case u.Result == nil && u.IsWaiting:
		return runStatuses[run.Waiting]
	case u.Result == nil:
		return runStatuses[run.Running]
	case u.Result.IsDenied:
		return tonedWord{"", "Denied"}
	case u.Result.IsRefused:
		return tonedWord{"warn", "Refused"}
	case u.Result.IsError:
		return runStatuses[run.Failed]
	}
	return tonedWord{"good", "Succeeded"}
}

// serverName is how a call's or a question's server is named to a person.
func serverName(target run.Target) string {
	return summaryOf(cmp.Or(target.Label, target.Server, "Jackfield"))
}
