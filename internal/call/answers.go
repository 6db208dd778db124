package call

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

func (j *job) checkAnswer(ctx context.Context, body wire.Object, aside bool) (_ wire.Object, err error) {
	answer := check.Answer{Actor: j.caller.Actor, Conversation: j.caller.Conversation, Part: j.part, Tool: cmp.Or(j.tool, j.taskTool), Aside: aside}
	for _, each := range j.path.Checks.Answers {
		if body, err = each(ctx, answer, body); err != nil {
			return nil, err
		}
	}
	return body, nil
}

// checkResponse makes a server's response what the caller may have, and reports whether it was withheld.
func (j *job) checkResponse(ctx context.Context, response *wire.Message) (withheld bool) {
	var err error
	switch e := response.Error; {
	case e != nil && e.Code == wire.CodeURLElicitation, response.Body.Text("resultType") == wire.InputRequired:
		// A question is for the person, who must see what they agree to.
	case e != nil:
		var checked wire.Object
		checked, err = j.checkAnswer(ctx, e.Object(), j.method == wire.Completion)
		e.Message, e.Data = checked.Text("message"), checked.Get("data")
	case j.method == wire.TasksGet, response.Body.Text("resultType") == wire.TaskCreated:
		response.Body = j.checkTask(ctx, response.Body)
	default:
		response.Body, err = j.checkAnswer(ctx, response.Body, j.method == wire.Completion)
	}
	if err == nil {
		return false
	}
	if j.method == wire.ToolsCall {
		response.Body, response.Error = j.withheld(err), nil
	} else {
		response.Body, response.Error = nil, wire.NewError(wire.CodeInternal, "The server's answer is withheld: %s.", j.wordsFor(err))
	}
	return true
}

// checkTask lets a task whose state is withheld go on, and end in a tool error.
func (j *job) checkTask(ctx context.Context, task wire.Object) wire.Object {
	checked, err := j.checkAnswer(ctx, task, false)
	if err == nil {
		return checked
	}
	for _, m := range task {
		switch m.Name {
		case "resultType", "taskId", "status", "createdAt", "lastUpdatedAt", "ttlMs", "pollIntervalMs", "inputRequests":
			checked = append(checked, m)
		case "result":
			checked = checked.With("result", j.withheld(err).Raw())
		case "error":
			checked = checked.With("error", wire.NewError(wire.CodeInternal, "The task's error is withheld: %s.", j.wordsFor(err)).Object().Raw())
		}
	}
	return checked
}

// checkTaskUpdate is for a subscription, which outlasts the settings that it began under.
func (j *job) checkTaskUpdate(task wire.Object) (_ wire.Object, ok bool) {
	now, caller, ctx := *j, *j.caller, j.caller.Actor.Life()
	actor, err := j.path.Directory.Current(ctx, caller.Actor)
	if err != nil {
		return nil, false
	}
	caller.Actor, now.caller = actor, &caller
	return now.checkTask(ctx, task), true
}

func (j *job) withheld(why error) wire.Object {
	return wire.ToolError(fmt.Sprintf("The call ran, but its result is withheld: %s.", j.wordsFor(why)))
}
