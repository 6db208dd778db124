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
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// answer puts the first of a run's waits to the person. If it is refused, the run still waits, and they are asked again.
func (c *chat) answer(ctx context.Context, r run.Run) error {
	if len(r.Waits) == 0 { // It is another person's, or has just been answered elsewhere.
		timing.Sleep(ctx, time.Second)
		return ctx.Err()
	}
	w := r.Waits[0]
	printNote(c.cmd, "\n%s", describeWait(w))
	answer, err := run.Answer{}, io.EOF
	if c.isInteractive {
		answer, err = c.askAbout(ctx, w)
	}
	if errors.Is(err, io.EOF) {
		printNote(c.cmd, "The run %s waits. Answer it in the console, with `jackfield runs answer`, or with: %s", r.ID, c.resumption())
		return errReported
	} else if err != nil {
		return err
	}
	answer.WaitID = w.ID
	_, err = c.runFrom(ctx, atOnce(http.MethodPost, runPath(r.ID)+"/answer"), answer)
	switch {
	case hasStatus(err, http.StatusConflict) && w.Kind == run.ForAccount && !c.stillWaits(ctx, r.ID, w): // Connecting has answered it.
	case hasStatus(err, http.StatusConflict), hasStatus(err, http.StatusBadRequest), hasStatus(err, http.StatusForbidden):
		printNote(c.cmd, "%s", c.explained(err))
	default:
		return err
	}
	return nil
}

func (c *chat) stillWaits(ctx context.Context, runID string, w run.Wait) bool {
	r, _ := c.runFrom(ctx, atOnce(http.MethodGet, runPath(runID)), nil)
	return slices.ContainsFunc(r.Waits, func(open run.Wait) bool { return open.ID == w.ID })
}

// describeWait indents a server's words, so that they cannot pose as Jackfield's.
func describeWait(w run.Wait) string {
	switch server := oneLine(w.Server); w.Kind {
	case run.ForApproval:
		return fmt.Sprintf("The call of %s on %s needs approval: %s", oneLine(w.ServerTool), server, w.URL)
	case run.ForAccount:
		return fmt.Sprintf("The agent needs your %s account. Connect it at %s", w.Service, w.URL)
	case run.ForSampling:
		return fmt.Sprintf("The server %s asks to send this to the model, and to get its reply:\n%s", server, indent(w.Message))
	case run.ForPage:
		return fmt.Sprintf("The server %s asks you to open a page:\n%s", server, indent(w.Message+"\n"+w.URL))
	default:
		return fmt.Sprintf("The server %s has a question:\n%s", server, indent(w.Message))
	}
}

var waitQuestions = map[run.WaitKind]string{
	run.ForApproval: "Approve it?", run.ForAccount: "Is it connected? No skips it.", run.ForSampling: "Allow it?", run.ForPage: "Have you done so? No declines.", run.ForForm: "Answer it?",
}

func (c *chat) askAbout(ctx context.Context, w run.Wait) (answer run.Answer, err error) {
	if w.Kind == run.ForApproval {
		if err := c.showApproval(ctx, w.ApprovalID); err != nil {
			return answer, err
		}
	}
	// Only these words answer: a line that was typed ahead must neither approve nor deny.
	actions := map[string]string{"y": run.Accept, "yes": run.Accept, "n": run.Decline, "no": run.Decline}
	for answer.Action == "" && err == nil {
		var line string
		line, err = c.ask(ctx, waitQuestions[w.Kind]+" [y/n] ")
		answer.Action = actions[strings.ToLower(strings.TrimSpace(line))]
	}
	switch {
	case answer.Action == run.Decline && w.Kind == run.ForApproval:
		answer.Reason, err = c.ask(ctx, "Tell the model why (optional): ")
	case answer.Action == run.Accept && w.Kind == run.ForForm:
		answer.Content, err = c.fillIn(ctx, wire.ObjectOf(wire.Raw(w.Schema)))
	}
	return answer, err
}

func (c *chat) showApproval(ctx context.Context, id string) error {
	held, err := c.client.send(ctx, request{method: http.MethodGet, path: "/approvals/" + url.PathEscape(id)})
	if hasStatus(err, http.StatusForbidden) {
		printNote(c.cmd, "This key cannot decide it: %s", c.explained(err))
		return io.EOF
	} else if err == nil {
		printNote(c.cmd, "%s", indent(describeApproval(wire.ObjectOf(held))))
	}
	return err
}

// fillIn asks for each field of a form. An empty answer takes the default, or leaves the field out.
func (c *chat) fillIn(ctx context.Context, schema wire.Object) (json.RawMessage, error) {
	content := wire.Object{}
	for _, member := range schema.Object("properties") {
		property := wire.ObjectOf(member.Value)
		isRequired := slices.ContainsFunc(wire.ArrayOf(schema.Get("required")), func(name wire.Raw) bool { return wire.StringOf(name) == member.Name })
		line, err := c.ask(ctx, fieldPrompt(member.Name, property, isRequired))
		if err != nil {
			return nil, err
		}
		if value := fieldValue(property, strings.TrimSpace(line)); value != nil {
			content = append(content, wire.Member{Name: member.Name, Value: value})
		}
	}
	return json.RawMessage(content.Raw()), nil
}

func fieldPrompt(name string, property wire.Object, isRequired bool) string {
	var notes, choices []string
	if description := property.Text("description"); description != "" {
		notes = append(notes, description)
	}
	for _, holder := range []wire.Object{property, property.Object("items")} {
		for _, value := range wire.ArrayOf(holder.Get("enum")) {
			choices = append(choices, phrase("", value))
		}
		for _, choice := range slices.Concat(objectsOf(holder.Get("oneOf")), objectsOf(holder.Get("anyOf"))) {
			choices = append(choices, phrase("", choice.Get("const"))+" for "+choice.Text("title"))
		}
	}
	switch kind := property.Text("type"); {
	case kind == "boolean":
		notes = append(notes, "y or n")
	case kind == "array":
		notes = append(notes, "any of "+strings.Join(choices, ", "))
	case choices != nil:
		notes = append(notes, "one of "+strings.Join(choices, ", "))
	}
	if preset := property.Get("default"); preset != nil {
		notes = append(notes, "default: "+phrase("", preset))
	} else if isRequired {
		notes = append(notes, "required")
	}
	prompt := cmp.Or(property.Text("title"), name)
	if notes != nil {
		prompt += " (" + strings.Join(notes, "; ") + ")"
	}
	return "  " + oneLine(prompt) + ": "
}

// fieldValue leaves what does not fit as text, for the API to say what is wrong with it.
func fieldValue(property wire.Object, typed string) wire.Raw {
	truth, isTruth := map[string]bool{"y": true, "yes": true, "true": true, "n": false, "no": false, "false": false}[strings.ToLower(typed)]
	switch kind := property.Text("type"); {
	case typed == "":
		return property.Get("default")
	case kind == "boolean" && isTruth:
		return wire.Bool(truth)
	case kind == "array":
		return wire.Strings(input{}.items([]string{typed}))
	case kind != "string" && wire.Raw(typed).IsValid():
		return wire.Raw(typed)
	}
	return wire.String(typed)
}
