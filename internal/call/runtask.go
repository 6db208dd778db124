package call

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// This file runs a task to its end for a host that made a plain call.

const (
	minPollInterval     = 50 * time.Millisecond
	defaultPollInterval = time.Second
	maxPollInterval     = 30 * time.Second
	cancelTimeout       = 5 * time.Second
)

// pollTask follows a task of the tasks extension.
func (r *relay) pollTask(task wire.Object) (response *wire.Message, err error) {
	id := wire.Object{{Name: "taskId", Value: task.Get("taskId")}}
	defer r.abandonTask(id, &err)
	answered := map[string]bool{}
	for {
		switch status := task.Text("status"); {
		case status == "completed" && task.Has("result"):
			return &wire.Message{Body: task.Object("result")}, nil
		case status == "failed" && task.Has("error"):
			e := task.Object("error")
			return failed(&wire.Error{Code: int(wire.IntOf(e.Get("code"))), Message: e.Text("message"), Data: e.Get("data")}), nil
		case status == "cancelled":
			return nil, stalled("its task was cancelled")
		}

		questions := slices.DeleteFunc(task.Object("inputRequests"), func(m wire.Member) bool { return answered[m.Name] })
		if len(questions) > 0 {
			answers, err := r.gather(questions)
			if err != nil {
				return nil, err
			}
			for _, m := range answers {
				answered[m.Name] = true
			}
			if response, err := r.send(wire.TasksUpdate, id.With("inputResponses", answers.Raw()), wire.Tasks); err != nil || response.Error != nil {
				return response, err
			}
		}

		interval := defaultPollInterval
		if ms := wire.IntOf(task.Get("pollIntervalMs")); ms > 0 {
			interval = max(time.Duration(min(ms, maxPollInterval.Milliseconds()))*time.Millisecond, minPollInterval)
		}
		if r.wind(0); !timing.Sleep(r.ctx, min(interval, r.path.IdleTimeout/2)) {
			return nil, r.ctx.Err()
		}
		if response, err = r.send(wire.TasksGet, id, wire.Tasks); err != nil || response.Error != nil {
			return response, err
		}
		task = response.Body
	}
}

// runSessionTask runs a tool that a 2025-11-25 server offers only as a task.
func (r *relay) runSessionTask() (response *wire.Message, err error) {
	response, err = r.send(wire.ToolsCall, r.params.With("task", wire.EmptyObject), 0)
	if err != nil || !response.Body.Object("task").Has("taskId") {
		return response, err
	}
	id := wire.Object{{Name: "taskId", Value: response.Body.Object("task").Get("taskId")}}
	defer r.abandonTask(id, &err)
	r.wind(+1) // tasks/result is silent until the task ends.
	if response, err = r.send(wire.TasksResult, id, 0); err == nil {
		response.Body = withMeta(response.Body, wire.MetaRelatedTask, nil)
	}
	return response, err
}

// abandonTask cancels a task if waiting for it failed. Whatever failed, the tool has started.
func (r *relay) abandonTask(id wire.Object, err *error) {
	if *err == nil {
		return
	}
	if failure, ok := errors.AsType[*upstream.Failure](*err); ok {
		*err = &upstream.Failure{Reason: failure.Reason, MayHaveRun: true}
	}
	caller := r.caller.Caller
	caller.Capabilities |= wire.Tasks
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), cancelTimeout)
		defer cancel()
		_, _ = r.part.Server.Do(ctx, caller, &upstream.Request{Method: wire.TasksCancel, Params: id}) // Cancelling is only a request anyway.
	}()
}
