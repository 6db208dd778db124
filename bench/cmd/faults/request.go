package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

// reply is a response as it came, for requests that no well-made client would send or get.
type reply struct {
	status int
	header http.Header
	text   string // its end, if it is long
	err    error
}

// says fails unless the reply holds one of the texts.
func (r reply) says(texts ...string) error {
	if r.err != nil {
		return r.err
	}
	return unless(containsAny(fmt.Sprintf("HTTP %d: %s", r.status, r.text), texts), "want %q, got HTTP %d: %.300s", texts, r.status, r.text)
}

// request is the owner's, unless the header has another key. A body that is no *strings.Reader is sent without its length.
func (j *jackfield) request(ctx context.Context, method, path string, header http.Header, body io.Reader) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, method, j.url(path), body)
	if err != nil {
		return nil, err
	}
	r.Header = control.Bearer(j.ownerKey)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	maps.Copy(r.Header, header)
	return r, nil
}

func (j *jackfield) send(method, path string, header http.Header, body io.Reader) reply {
	request, err := j.request(j.t.ctx, method, path, header, body)
	if err != nil {
		return reply{err: err}
	}
	response, err := control.Client.Do(request)
	if err != nil {
		return reply{err: err}
	}
	defer func() { _ = response.Body.Close() }()
	var end tail
	_, err = io.Copy(&end, response.Body)
	return reply{response.StatusCode, response.Header, string(end), err}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 8 << 10
	*t = append(*t, data[max(len(data)-kept, 0):]...)
	*t = (*t)[:copy(*t, (*t)[max(len(*t)-kept, 0):])]
	return len(data), nil
}

// toolCall is a new host's call on the default agent, which asks for progress.
type toolCall struct {
	tool, arguments string
	capabilities    string // the members of that object
	more            string // members of params, each followed by a comma
}

func statelessHeader(method, name string) http.Header {
	return http.Header{"Mcp-Protocol-Version": {mcpload.StatelessRevision}, "Mcp-Method": {method}, "Mcp-Name": {name}}
}

func statelessMessage(method, params, capabilities string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + `"_meta":{"progressToken":1,` +
		`"io.modelcontextprotocol/protocolVersion":"` + mcpload.StatelessRevision + `","io.modelcontextprotocol/clientCapabilities":{` + capabilities + `}}}}`
}

func (j *jackfield) call(c toolCall) reply {
	params := fmt.Sprintf(`"name":%q,"arguments":%s,%s`, c.tool, cmp.Or(c.arguments, "{}"), c.more)
	return j.send(http.MethodPost, defaultEndpoint, statelessHeader(mcpload.CallTool, c.tool),
		strings.NewReader(statelessMessage(mcpload.CallTool, params, c.capabilities)))
}

func saying(message string) string { return fmt.Sprintf(`{"message":%q}`, message) }

// stillHere is the one message that is sent again and again.
const stillHere = "still here"

// echoes fails unless the server answers a call.
func (j *jackfield) echoes(server string) error {
	return j.call(toolCall{tool: server + "_echo", arguments: saying(stillHere)}).says(stillHere)
}

// misbehaves has a faulty server do one of the things that bench/cmd/upstream knows.
func (j *jackfield) misbehaves(server, how string) reply {
	return j.call(toolCall{tool: server + "_misbehave", arguments: saying(how)})
}

// openSession begins an old host's session, and returns the header of its later requests.
func (j *jackfield) openSession() (http.Header, error) {
	r := j.send(http.MethodPost, defaultEndpoint, nil, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"`+
		mcpload.SessionRevision+`","capabilities":{},"clientInfo":{"name":"faults","version":"1"}}}`))
	return http.Header{"Mcp-Session-Id": r.header["Mcp-Session-Id"], "Mcp-Protocol-Version": {mcpload.SessionRevision}}, r.says("protocolVersion")
}
