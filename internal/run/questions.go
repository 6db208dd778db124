package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// maxAsked bounds the bytes of one round of a server's questions: a person has to read them.
const maxAsked = 1 << 20

// takeQuestions turns a server's questions into waits.
func (t *toolCall) takeQuestions(ctx context.Context, result wire.Object, number int) error {
	questions, state := result.Object("inputRequests"), result.Get("requestState")
	switch {
	case state == nil: // The path's own question, which needs none.
		return t.finish(toolError("The call did not run: the person must sign in to its service. To ask them, call " + toolset.ConnectAccount + "."))
	case number > call.MaxRounds, len(questions) > call.MaxQuestions, result.Size() > maxAsked:
		return t.abandon("The server asked for more input than a person can be asked for, so the call was given up.")
	case len(questions) == 0: // It only wants to be asked again.
		timing.Sleep(ctx, time.Duration(number)*100*time.Millisecond)
		return t.send(ctx, round{number: number, state: state})
	}
	var waits []waitRow
	for _, m := range questions {
		question := wire.ObjectOf(m.Value)
		params := question.Object("params")
		wait, err := waitFor(question.Text("method"), params)
		if err != nil {
			return t.abandon(fmt.Sprintf("The call was given up: %s.", err))
		}
		wait.Message = strings.TrimPrefix(wait.Message, "["+t.target().Server+"] ") // The card names the server.
		waits = append(waits, t.newWait(waitBody{Wait: wait, Question: m.Name, Params: string(params.Raw()), State: string(state), Round: number}))
	}
	return t.commit(change{waits: waits})
}

func waitFor(method string, params wire.Object) (Wait, error) {
	switch {
	case method == wire.Sample:
		return Wait{Kind: ForSampling, Message: transcript(samplingRequest(params))}, nil
	case params.Text("mode") != "url":
		return Wait{Kind: ForForm, Message: params.Text("message"), Schema: []byte(params.Object("requestedSchema").Raw())}, nil
	}
	page, err := url.Parse(params.Text("url"))
	if err != nil || page.Host == "" || page.Scheme != "https" && page.Scheme != "http" {
		return Wait{}, errors.New("the server wants a page opened whose address is not a web address")
	}
	return Wait{Kind: ForPage, Message: params.Text("message"), URL: page.String()}, nil
}

// abandon ends a call whose server may still be waiting for an answer.
func (t *toolCall) abandon(why string) error {
	t.Path.AbandonCall(t.ID, t.requestID())
	return t.finish(toolError(why))
}

// giveAnswers sends the call's next round.
func (t *toolCall) giveAnswers(ctx context.Context, waits []waitRow) error {
	next := round{number: waits[0].Body.Round, state: wire.Raw(waits[0].Body.State)}
	for _, w := range waits {
		if w.Kind == ForSampling && !w.accepted() { // The protocol has no answer that refuses.
			return t.abandon("The person did not let the server use the model, so the call was given up.")
		}
	}
	for _, w := range waits {
		answer := wire.Raw(w.Answer)
		if w.Kind == ForSampling {
			var err error
			answer, err = t.sample(ctx, wire.ObjectOf(wire.Raw(w.Body.Params)))
			if end, ok := errors.AsType[*ending](err); ok && end.reason == ModelFailed { // The server wrote that request, so it says nothing of the run's own.
				return t.abandon(fmt.Sprintf("The server's request to the model failed, so the call was given up: %s.", end))
			} else if err != nil {
				return err
			}
		}
		next.answers = append(next.answers, wire.Member{Name: w.Body.Question, Value: answer})
	}
	if err := t.commit(change{settled: t.part.CallID}); err != nil {
		return err
	}
	return t.send(ctx, next)
}

// samplingRequest has only what the server wrote: none of the conversation, the agent's instructions or its tools.
func samplingRequest(params wire.Object) model.Request {
	request := model.Request{System: params.Text("systemPrompt"), Settings: model.Settings{MaxOutputTokens: int(max(wire.IntOf(params.Get("maxTokens")), 0))}}
	for _, raw := range wire.ArrayOf(params.Get("messages")) {
		m, role := wire.ObjectOf(raw), model.User
		if m.Text("role") == string(model.Assistant) {
			role = model.Assistant
		}
		blocks := []wire.Raw{m.Get("content")}
		if blocks[0].Kind() == '[' {
			blocks = wire.ArrayOf(blocks[0])
		}
		request.Messages = append(request.Messages, model.Message{Role: role, Parts: partsOf(blocks)})
	}
	return request
}

func transcript(request model.Request) string {
	var lines []string
	if request.System != "" {
		lines = append(lines, "system: "+request.System)
	}
	for _, m := range request.Messages {
		for _, p := range m.Parts {
			lines = append(lines, string(m.Role)+": "+cmp.Or(p.Text, "["+p.MediaType+"]"))
		}
	}
	return strings.Join(lines, "\n\n")
}

func (t *toolCall) sample(ctx context.Context, params wire.Object) (wire.Raw, error) {
	request := samplingRequest(params)
	if most := t.setting.ModelSettings.MaxOutputTokens; most > 0 {
		request.Settings.MaxOutputTokens = min(most, cmp.Or(request.Settings.MaxOutputTokens, most))
	}
	reply, booking, err := t.ask(ctx, t.setting, request, func(model.Delta) {})
	if booking != nil {
		err = cmp.Or(t.commit(change{booking: booking}), err)
	}
	stop := "endTurn"
	if reply.Stop == model.CutOff {
		stop = "maxTokens"
	}
	return wire.Object{
		{Name: "role", Value: wire.String(string(model.Assistant))}, {Name: "content", Value: wire.TextBlock(reply.Message.Text()).Raw()},
		{Name: "model", Value: wire.String(t.setting.model.Model)}, {Name: "stopReason", Value: wire.String(stop)},
	}.Raw(), err
}
