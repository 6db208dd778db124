package mcpload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "Mcp-Protocol-Version"
	clientInfo     = `{"name":"mcpload","version":"1"}`
)

// errMismatch marks a well-formed reply that does not answer its request.
var errMismatch = errors.New("mismatch")

// Session is one client on its own connection. It is not safe for concurrent use.
type Session struct {
	url    string
	client *http.Client
	header http.Header
	meta   string // the _meta member of every request; empty unless stateless
	lastID int
	body   bytes.Buffer // the latest reply
}

// Dial connects as a host would: with the handshake, or with server/discover.
func Dial(host Host) (*Session, error) {
	if err := host.check(); err != nil {
		return nil, err
	}
	s := &Session{url: host.URL, header: http.Header{}, client: &http.Client{
		Transport: &http.Transport{DisableCompression: true},
		Timeout:   host.Timeout,
		// A redirect could lead off loopback.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	maps.Copy(s.header, host.Header)
	s.header.Set("Content-Type", "application/json")
	s.header.Set("Accept", "application/json, text/event-stream")

	declared := make([]string, len(host.Capabilities))
	for i, name := range host.Capabilities {
		declared[i] = quote(name) + ":{}"
	}
	open := s.initialize
	if host.Revision == StatelessRevision {
		open = s.discover
	}
	if err := open("{" + strings.Join(declared, ",") + "}"); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) initialize(capabilities string) error {
	resp, err := s.request("initialize",
		`"protocolVersion":"`+SessionRevision+`","capabilities":`+capabilities+`,"clientInfo":`+clientInfo)
	if err != nil {
		return fmt.Errorf("initialize: %w", err)
	}
	s.header.Set(revisionHeader, resp.Result.ProtocolVersion)
	if _, err := s.send(http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/initialized"}`); err != nil {
		return fmt.Errorf("notifications/initialized: %w", err)
	}
	return nil
}

func (s *Session) discover(capabilities string) error {
	s.header.Set(revisionHeader, StatelessRevision)
	s.meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + StatelessRevision +
		`","io.modelcontextprotocol/clientCapabilities":` + capabilities +
		`,"io.modelcontextprotocol/clientInfo":` + clientInfo + `}`
	resp, err := s.request("server/discover", "")
	if err != nil {
		return fmt.Errorf("server/discover: %w", err)
	}
	if offered := resp.Result.SupportedVersions; !slices.Contains(offered, StatelessRevision) {
		return fmt.Errorf("server/discover: offers only %v", offered)
	}
	return nil
}

func (s *Session) stateless() bool { return s.meta != "" }

// Disconnect closes the TCP connection and leaves the session open. The next
// request connects again.
func (s *Session) Disconnect() {
	s.client.CloseIdleConnections()
}

// Close ends the session and its connection.
func (s *Session) Close() {
	if s.header.Get(sessionHeader) != "" {
		_, _ = s.send(http.MethodDelete, "") // Servers may refuse this.
	}
	s.Disconnect()
}

// Echo calls a tool that returns its message. The request's id, in Jackfield's call log, is the message too.
func (s *Session) Echo(tool, message string) error {
	s.header.Set("X-Request-Id", message)
	defer s.header.Del("X-Request-Id")
	return s.callTool(Work{Tool: tool}, message)
}

// callTool checks that message comes back, padded to work.Bytes unless that is 0.
func (s *Session) callTool(work Work, message string) error {
	tool, size := work.Tool, work.Bytes
	args := `"message":` + quote(message)
	if size > 0 {
		args += `,"bytes":` + strconv.Itoa(size)
	} else {
		size = len(message)
	}
	if work.Wrapper != "" {
		tool, args = work.Wrapper, `"name":`+quote(tool)+`,"arguments":{`+args+`}`
	}
	if s.stateless() {
		s.header.Set("Mcp-Name", tool)
		defer s.header.Del("Mcp-Name")
	}
	resp, err := s.request(CallTool, `"name":`+quote(tool)+`,"arguments":{`+args+`}`)
	if err != nil {
		return err
	}
	content := resp.Result.Content
	if resp.Result.IsError {
		return fmt.Errorf("tool error: %.200s", fmt.Sprint(content))
	}
	if len(content) != 1 || len(content[0].Text) != size || !strings.HasPrefix(content[0].Text, message) {
		return fmt.Errorf("%w: sent %q, got %.80s", errMismatch, message, fmt.Sprint(content))
	}
	return nil
}

// ListTools reads every page of the tool list, and checks that it holds at
// least minTools.
func (s *Session) ListTools(minTools int) error {
	const maxPages = 1000
	params, tools := "", 0
	for range maxPages {
		resp, err := s.request(ListTools, params)
		if err != nil {
			return err
		}
		tools += len(resp.Result.Tools)
		if resp.Result.NextCursor == "" {
			break
		}
		params = `"cursor":` + quote(resp.Result.NextCursor)
	}
	if tools < minTools {
		return fmt.Errorf("%w: %d tools, want at least %d", errMismatch, tools, minTools)
	}
	return nil
}

// Ask makes any request in a session, and returns the reply, which the next request overwrites. A tool's error is an error.
func (s *Session) Ask(method, params string) ([]byte, error) {
	resp, err := s.request(method, params)
	if err == nil && resp.Result.IsError {
		err = fmt.Errorf("tool error: %.300s", fmt.Sprint(resp.Result.Content))
	}
	return s.body.Bytes(), err
}

// Listen opens the session's stream of notifications, which lasts until it is closed.
func (s *Session) Listen() (io.Closer, error) {
	req, err := http.NewRequest(http.MethodGet, s.url, nil)
	if err != nil {
		return nil, err
	}
	req.Header = s.header.Clone()
	resp, err := s.client.Transport.RoundTrip(req)
	if err != nil {
		return nil, err
	} else if resp.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("opening the stream: HTTP %d", resp.StatusCode), resp.Body.Close())
	}
	return resp.Body, nil
}

// request makes one JSON-RPC request and checks the id of its response. params
// holds the members of the params object, without the braces.
func (s *Session) request(method, params string) (*response, error) {
	if s.stateless() {
		s.header.Set("Mcp-Method", method)
		params = strings.TrimPrefix(params+","+s.meta, ",")
	}
	s.lastID++
	id := strconv.Itoa(s.lastID)
	header, err := s.send(http.MethodPost, `{"jsonrpc":"2.0","id":`+id+`,"method":"`+method+`","params":{`+params+`}}`)
	if err != nil {
		return nil, err
	}
	if sid := header.Get(sessionHeader); sid != "" && method == "initialize" {
		s.header.Set(sessionHeader, sid)
	}
	resp, err := decode(header.Get("Content-Type"), s.body.Bytes())
	switch {
	case err != nil:
		return nil, err
	case resp.Error != nil:
		return nil, fmt.Errorf("JSON-RPC error: %.200s", resp.Error)
	case string(resp.ID) != id:
		return nil, fmt.Errorf("%w: sent id %s, got %s", errMismatch, id, resp.ID)
	case s.stateless() && resp.Result.ResultType != "complete":
		return nil, fmt.Errorf("resultType is %q, want complete", resp.Result.ResultType)
	}
	return resp, nil
}

// send makes one HTTP request and reads the whole reply into s.body.
func (s *Session) send(method, body string) (http.Header, error) {
	req, err := http.NewRequest(method, s.url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = s.header.Clone()
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	s.body.Reset()
	if _, err := s.body.ReadFrom(resp.Body); err != nil {
		return nil, err
	}
	if resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("HTTP %d: %.200s", resp.StatusCode, bytes.TrimSpace(s.body.Bytes()))
	}
	return resp.Header, nil
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string always marshals.
	return string(quoted)
}
