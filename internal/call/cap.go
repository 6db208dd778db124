package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/overflow"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// noticeRoom is the part of a cap that is left for saying that there was a cut.
const noticeRoom = 250

// capped cuts a result that has passed every check, and is as the host would get it, to the toolset's cap.
func (j *job) capped(result wire.Object) wire.Object {
	limit := j.toolset.Use.ResultCap
	if limit == 0 || result.Size() <= limit || j.tool != nil && j.caller.Capabilities.Has(wire.Apps) && j.tool.IsForPage() {
		return result
	}
	cut, isOver := overflow.Split(result, limit, noticeRoom)
	if !isOver {
		return result
	}
	notice := "[To fit the size limit, the structured content is left out. The text has all of it.]"
	if cut.Rest != "" {
		rest := overflow.Rest{Reader: j.reader(), ConnectionID: j.part.ID, Tool: cmp.Or(j.tool, j.taskTool).Name, Text: cut.Rest}
		notice = moreToRead(j.path.rests.Keep(rest), 0, len(cut.Rest))
	}
	return result.Without("structuredContent").With("content", wire.Array(append(cut.Blocks, wire.TextBlock(notice).Raw())...))
}

func moreToRead(id string, offset, left int) string {
	return fmt.Sprintf(`[The result is cut here, and %d bytes remain. If you need them, call %s with {"id":%q,"offset":%d}. Do not repeat the call for them.]`,
		left, toolset.ReadResult, id, offset)
}

func (j *job) reader() overflow.Reader {
	actor := j.caller.Actor
	return overflow.Reader{MemberID: actor.MemberID, KeyID: actor.KeyID, Agent: j.toolset.Agent, Conversation: j.caller.Conversation}
}

func (j *job) readResult(ctx context.Context, a ownArguments) ([]string, error) {
	id, badID := a.text("id")
	if err := cmp.Or(a.only("id", "offset"), badID); err != nil {
		return nil, err
	}
	offset, _ := a.integer("offset", 0, 0, math.MaxInt32) // It is checked below, when the rest's size is known.
	rest := j.path.findPage(ctx, pageWanted{j.reader(), id, offset, j.toolset.Use.ResultCap - noticeRoom})
	stillOffered := func(p *toolset.Part) bool {
		return p.ID == rest.ConnectionID && p.Allows(rest.Tool)
	}
	source := slices.IndexFunc(j.toolset.Parts, stillOffered)
	if rest.Size == 0 || source < 0 {
		return nil, fmt.Errorf("no result of yours has that id. The rest of one is kept for at most %.0f minutes", overflow.Life.Minutes())
	}
	if _, err := a.integer("offset", 0, 0, rest.Size-1); err != nil {
		return nil, err
	}
	// The text was filtered whole, so the checks get none of it. They must still learn that it is read now.
	reading := job{path: j.path, caller: j.caller, part: j.toolset.Parts[source]}
	reading.tool = toolNamed(reading.part, rest.Tool)
	if _, err := reading.checkAnswer(ctx, nil, false); err != nil {
		return nil, errors.New(j.wordsFor(err))
	}
	switch {
	case rest.Next < rest.Size:
		return []string{rest.Text, moreToRead(id, rest.Next, rest.Size-rest.Next+rest.Lost)}, nil
	case rest.Lost > 0:
		return []string{rest.Text, fmt.Sprintf("[The last %d bytes of the result were too many to keep. Ask the tool for less.]", rest.Lost)}, nil
	}
	return []string{rest.Text, "[This is the end of the result.]"}, nil
}
