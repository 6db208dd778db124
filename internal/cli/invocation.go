package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// invocation is one use of a command: what was typed, and the request that it becomes.
type invocation struct {
	cmd     *cobra.Command
	args    []string
	client  *client
	request request
	body    map[string]any
	labels  map[string]string  // what the person calls each field, and each item of a list
	listed  map[string][]entry // the lists that were read for names, by path
}

func newInvocation(cmd *cobra.Command, args []string, needsKey bool) (*invocation, error) {
	c, err := newClient()
	if err == nil {
		err = c.useSignIn(needsKey)
	}
	return &invocation{cmd: cmd, args: args, client: c, body: map[string]any{}, labels: map[string]string{}, listed: map[string][]entry{}}, err
}

func (o *operation) run(cmd *cobra.Command, args []string) error {
	v, err := newInvocation(cmd, args, o.needsKey())
	if err != nil {
		return err
	}
	if err := o.prepare(v); err != nil {
		return err
	}
	v.request.export = func(from io.Reader) error { return printExport(cmd, from) }
	reply, err := v.send()
	if problem, ok := errors.AsType[*huma.ErrorModel](err); ok {
		return v.explain(problem)
	} else if err != nil {
		return err
	}

	object := wire.ObjectOf(reply)
	switch {
	case !o.repliesWithJSON():
		return printFile(cmd, reply)
	case isOn(cmd, "json"):
		err = printJSON(cmd, reply)
	case o.print != nil:
		err = o.print(v, object)
	case object.Get("items") != nil:
		err = o.table.print(cmd, objectsOf(object.Get("items")))
	default:
		err = printDetails(v, object)
	}
	if parameter, value := nextPage(v.request.query, object); parameter != "" && o.isPaged() && !isOn(cmd, "json") {
		printNote(cmd, "There are more: add --all, or --%s %s", parameter, shellWord(value))
	}
	if err == nil && o.remark != nil {
		return o.remark(v, object)
	}
	return err
}

// prepare builds the request. Secrets are read last, so that nobody types one into a command that is mistaken.
func (o *operation) prepare(v *invocation) error {
	v.request = request{method: o.Method, path: o.Path, query: url.Values{}}
	var secret []input
	for i, in := range slices.Concat(o.arguments, o.flags) {
		var texts []string
		switch {
		case in.flag != "":
			texts = typedFor(v.cmd, in)
		case i < len(v.args):
			texts = v.args[i : i+1]
		case in.preset != "":
			texts = []string{in.preset}
		}
		if in.place != inPath {
			v.labels[in.name] = cmp.Or(v.labels[in.name], in.label())
		}
		switch {
		case in.isSecret && (texts == nil && in.required || texts != nil && texts[0] == "-"):
			secret = append(secret, in)
		case texts != nil:
			if err := v.set(in, texts); err != nil {
				return err
			}
		case in.required:
			return fmt.Errorf("%s is required", in.label())
		}
	}
	if o.Method == http.MethodPatch && len(v.body)+len(secret) == 0 {
		return errors.New("nothing to change; --help lists the flags")
	}
	if o.confirm != nil {
		if err := o.confirm(v); err != nil {
			return err
		}
	}
	for i, in := range secret {
		read := readSecret
		if i < len(secret)-1 && !isTerminal(v.cmd.InOrStdin()) {
			read = readSecretLine
		}
		text, err := read(v.cmd, spoken(in.name))
		if err == nil {
			err = v.set(in, []string{text})
		}
		if err != nil {
			return err
		}
	}
	var err error
	if o.sendsFields {
		v.request.content, err = json.Marshal(v.body)
	}
	return err
}

// set puts what was typed for an input in its place in the request.
func (v *invocation) set(in input, texts []string) error {
	if earlier, ok := v.body[in.name]; ok && in.place == inBody && (in.sendsNull || earlier == nil) {
		return fmt.Errorf("%s and %s contradict each other", v.labels[in.name], in.label())
	}
	value, err := v.valueOf(in, texts)
	switch {
	case err != nil && in.flag == "" && in.parse != nil:
		return err
	case err != nil:
		return fmt.Errorf("%s: %w", in.label(), err)
	}
	switch in.place {
	case inPath:
		text := fmt.Sprint(value)
		if strings.Trim(text, ".") == "" { // It would lead to another path.
			return fmt.Errorf("%s must be a name, not %q", in.label(), text)
		}
		v.request.path = strings.Replace(v.request.path, "{"+in.name+"}", url.PathEscape(text), 1)
	case inQuery:
		if in.takesMany() {
			value = strings.Join(texts, ",")
		}
		v.request.query.Set(in.name, fmt.Sprint(value))
	case inBody:
		v.body[in.name] = value
	default:
		v.request.contentType, v.request.content = in.place, value.([]byte)
	}
	return nil
}

func (v *invocation) send() ([]byte, error) {
	if !isOn(v.cmd, "all") {
		return v.client.send(v.cmd.Context(), v.request)
	}
	items, err := v.client.all(v.cmd.Context(), v.request)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = string(item)
	}
	return []byte(`{"items":[` + strings.Join(texts, ",") + `],"next_cursor":null}`), nil
}

// explain words a refusal, naming each field as the person typed it.
func (v *invocation) explain(problem *huma.ErrorModel) error {
	if len(problem.Errors) == 0 {
		return problem
	}
	lines := make([]string, len(problem.Errors))
	for i, detail := range problem.Errors {
		_, location, _ := strings.Cut(detail.Location, ".")
		item, _, _ := strings.Cut(location, ".")
		name, _, _ := strings.Cut(item, "[")
		if lines[i] = detail.Message; location != "" {
			lines[i] = cmp.Or(v.labels[item], v.labels[name], location) + ": " + detail.Message
		}
	}
	return errors.New(strings.Join(lines, "\n  "))
}
