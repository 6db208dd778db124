package scenarios

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}`

func TestAKeyIsRequiredAndAnAgentsKeyOpensNothingElse(t *testing.T) {
	t.Parallel()
	j := serve(t, new(kit.Server))
	for _, c := range []struct {
		method, path, body string
		asAgent, asOwner   int
	}{
		{"POST", "/agents/default/mcp", initialize, 200, 200},
		{"POST", "/agents/other/mcp", initialize, 403, 404},
		{"POST", "/servers/up/mcp", initialize, 403, 200},
		{"POST", "/servers/other/mcp", initialize, 403, 404},
		{"GET", "/api/v1/agents/default/tools", "", 200, 200},
		{"GET", "/api/v1/calls", "", 403, 200},
		{"GET", "/api/v1/mcp-connections", "", 403, 200},
		{"GET", "/api/v1/api-keys", "", 403, 200},
		{"POST", "/api/v1/api-keys", `{"name":"wider"}`, 403, 201},
		{"DELETE", "/api/v1/api-keys/key_none", "", 403, 404},
		{"GET", "/metrics", "", 403, 200},
	} {
		for key, want := range map[string]int{"": 401, "wrong": 401, j.AgentKey: c.asAgent, j.OwnerKey: c.asOwner} {
			reply := j.HTTP(key, c.method, c.path, c.body)
			equal(t, fmt.Sprintf("%s %s with key %.5q", c.method, c.path, key), reply.Status, want)
			if want == http.StatusUnauthorized {
				contains(t, reply.Header.Get("WWW-Authenticate"), "Bearer")
			}
		}
	}
}

func TestRevokingAKeyEndsItsRequestsAndStreams(t *testing.T) {
	inBothEras(t, func(t *testing.T, revision string) {
		j := serve(t, new(kit.Server))
		key := kit.API[identity.Key](j, http.MethodPost, "/api-keys", `{"name":"laptop","agent":"default"}`)
		host := kit.Connect(t, j.AgentURL(), key.Secret, revision)
		stream := host.Listen(t.Context(), `{"toolsListChanged":true}`)
		kit.API[any](j, http.MethodDelete, "/api-keys/"+key.ID, "")
		equal(t, "status", host.Call("up_read", `{}`).Status, http.StatusUnauthorized)
		kit.Eventually(t, "the end of the stream", closed(stream))
	})
}

func TestHostAndOriginAreChecked(t *testing.T) {
	t.Parallel()
	j := serve(t, new(kit.Server), func(s *app.Settings) { s.PublicURL = "https://gw.example/tools/" })
	for _, c := range []struct {
		path, host, origin string
		want               int
	}{
		{"", "127.0.0.1:1", "", 200},
		{"", "localhost:1", "http://localhost:1", 200},
		{"", "gw.example", "https://gw.example", 200},
		{"/tools", "gw.example", "", 200},
		{"", "evil.example", "", 403},
		{"", "evil.example", "http://evil.example", 403},
		{"", "gw.example", "https://evil.example", 403},
		{"", "localhost:1", "http://localhost:2", 403},
		{"", "localhost:1", "null", 403},
	} {
		headers := []string{"Host", c.host}
		if c.origin != "" {
			headers = append(headers, "Origin", c.origin)
		}
		equal(t, fmt.Sprint(c), j.HTTP(j.OwnerKey, http.MethodPost, c.path+"/agents/default/mcp", initialize, headers...).Status, c.want)
	}
}

func TestASessionWorksOnlyForWhoOpenedIt(t *testing.T) {
	t.Parallel()
	j := serve(t, new(kit.Server))
	session := j.Host(kit.Old).Session
	use := func(key, method, path string) int {
		return j.HTTP(key, method, path, `{"jsonrpc":"2.0","id":1,"method":"ping"}`, "Mcp-Session-Id", session).Status
	}
	for _, method := range []string{"POST", "GET", "DELETE"} {
		equal(t, method+" with no key", use("", method, "/agents/default/mcp"), 401)
		equal(t, method+" with another key", use(j.AgentKey, method, "/agents/default/mcp"), 404)
		equal(t, method+" on another endpoint", use(j.OwnerKey, method, "/servers/up/mcp"), 404)
	}
	equal(t, "by its opener", use(j.OwnerKey, "POST", "/agents/default/mcp"), 200)
	equal(t, "ending it", use(j.OwnerKey, "DELETE", "/agents/default/mcp"), 204)
	equal(t, "once ended", use(j.OwnerKey, "POST", "/agents/default/mcp"), 404)

	session = j.Host(kit.Old).Session
	j.Restart()
	want := 404
	if j.App().Node().Shared() { // Its successor adopts it, as another replica would.
		equal(t, "with another key, after a restart", use(j.AgentKey, "POST", "/agents/default/mcp"), 404)
		want = 200
	}
	equal(t, "after a restart", use(j.OwnerKey, "POST", "/agents/default/mcp"), want)
}

func TestMalformedRequestsGetTheRightError(t *testing.T) {
	t.Parallel()
	server := new(kit.Server)
	j := serve(t, server, func(s *app.Settings) { s.Message.Bytes = 10_000 })
	host := j.Host(kit.Old)
	call := func(params string) string {
		return `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":` + params + `}`
	}
	for body, want := range map[string][2]int{
		`{"jsonrpc":`: {400, -32700},
		`"text"`:      {400, -32600},
		`{"jsonrpc":"2.0","id":null,"method":"ping"}`:          {400, -32600},
		`{"id":1,"method":"ping"}`:                             {400, -32600},
		`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`:           {400, -32600},
		`{"jsonrpc":"2.0","id":1,"method":"nope"}`:             {200, -32601},
		call(`{"name":"nope"}`):                                {200, -32602},
		call(`{}`):                                             {200, -32602},
		call(`{"name":"up_read","arguments":[]}`):              {200, -32602},
		call(`{"name":"up_read","arguments":{"a":1,"a":2}}`):   {400, -32600},
		call(`{"name":"up_read","Arguments":{}}`):              {400, -32600},
		call(`{"name":"` + strings.Repeat("x", 10_000) + `"}`): {413, -32600},
		call(`{"name":"up_read","arguments":{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}}`): {400, -32600},
	} {
		response := host.Send(t.Context(), body)
		equal(t, fmt.Sprintf("%.90s", body), [2]int{response.Status, response.Code()}, want)
	}
	equal(t, "a form", host.Send(t.Context(), call(`{"name":"up_read"}`), "Content-Type", "text/plain").Status, 415)
	equal(t, "calls at the server", len(server.Got("tools/call")), 0)
}

func TestAStatelessRequestsHeadersMustMatchItsBody(t *testing.T) {
	t.Parallel()
	server := new(kit.Server).SetTools(`{"name":"in","inputSchema":{"type":"object","properties":{"n":{"type":"integer","x-mcp-header":"N"}}}}`)
	host := serve(t, server).Host(kit.New)
	for headers, want := range map[[4]string]int{
		{"Mcp-Param-N", "42"}:                                  0,
		{"Mcp-Param-N", "41"}:                                  -32020,
		{"Mcp-Param-Other", ""}:                                -32020,
		{"Mcp-Param-N", "42", "Mcp-Name", "up_other"}:          -32020,
		{"Mcp-Param-N", "42", "Mcp-Method", "tools/list"}:      -32020,
		{"Mcp-Param-N", "42", "Mcp-Protocol-Version", kit.Old}: -32020,
	} {
		sent := headers[:]
		if headers[2] == "" {
			sent = headers[:2]
		}
		response := host.Do("tools/call", `"name":"up_in","arguments":{"n":42.0}`, sent...)
		equal(t, fmt.Sprint(headers), [2]int{response.Code(), response.Status}, [2]int{want, map[bool]int{true: 200, false: 400}[want == 0]})
	}
	equal(t, "a removed method", host.Do("ping", "").Status, http.StatusNotFound)
	equal(t, "calls at the server", len(server.Got("tools/call")), 1)
}

func TestABatchIsServedInTheRevisionThatHasThem(t *testing.T) {
	t.Parallel()
	j := serve(t, new(kit.Server))
	replies := j.Host("2025-03-26").Send(t.Context(), `[
		{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"up_write","arguments":{"n":1}}},
		{"jsonrpc":"2.0","method":"notifications/roots/list_changed"},
		{"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"up_write","name":"up_read"}}]`).Result
	equal(t, "replies", len(kit.Field[[]any](replies)), 2)
	equal(t, "the good one", kit.Field[string](replies, 0, "result", "content", 0, "text"), `{"n":1}`)
	equal(t, "the bad one", kit.Field[int](replies, 1, "error", "code"), -32600)
	equal(t, "logged", len(j.Calls()), 2)
}

func TestHangingUpInASessionCancelsAReadButNotAChange(t *testing.T) {
	t.Parallel()
	finish := make(chan struct{})
	server := &kit.Server{Handle: func(r *kit.Request) bool {
		if r.Calls("write") {
			<-finish
		}
		return r.Calls("read") && r.Hang()
	}}
	j := serve(t, server)
	host := j.Host(kit.Old)
	for i, tool := range []string{"up_write", "up_read"} {
		ctx, hangUp := context.WithCancel(t.Context())
		go host.DoContext(ctx, "tools/call", `"name":"`+tool+`"`)
		kit.Eventually(t, "the call", func() bool { return len(server.Got("tools/call")) == i+1 })
		hangUp()
	}
	kit.Eventually(t, "a cancellation", func() bool { return len(server.Got("notifications/cancelled")) == 1 })
	equal(t, "what was cancelled", kit.Field[json.RawMessage](server.Got("notifications/cancelled")[0].Params, "requestId"), server.Got("tools/call")[1].ID)
	close(finish)
	kit.Eventually(t, "both outcomes", func() bool { return strings.Join(outcomes(j), " ") == "ok cancelled" })
}

// post sends a stateless call on a connection of its own, which the caller may leave unread.
func post(t *testing.T, j *kit.Jackfield, tool string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(j.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","_meta":{"progressToken":1,` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	fmt.Fprintf(conn, "POST /agents/default/mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
		"Mcp-Protocol-Version: %s\r\nMcp-Method: tools/call\r\nMcp-Name: %s\r\nContent-Length: %d\r\n\r\n%s", j.OwnerKey, kit.New, tool, len(body), body)
	return conn
}

func TestAQuietCallCarriesKeepAlives(t *testing.T) {
	t.Parallel()
	j := serve(t, &kit.Server{Handle: func(r *kit.Request) bool { return r.Method == "tools/call" && r.Hang() }},
		func(s *app.Settings) { s.KeepAlive = 10 * time.Millisecond })
	resp, err := http.ReadResponse(bufio.NewReader(post(t, j, "up_read")), nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "buffering", resp.Header.Get("X-Accel-Buffering"), "no")
	lines := bufio.NewScanner(resp.Body)
	for _, want := range []string{": keep-alive", "", ": keep-alive"} {
		lines.Scan()
		equal(t, "line", lines.Text(), want)
	}
}

func TestASlowReaderLosesNotificationsButNotItsResult(t *testing.T) {
	t.Parallel()
	const sent = 600
	j := serve(t, &kit.Server{Handle: func(r *kit.Request) bool {
		token := kit.Field[json.RawMessage](r.Params, "_meta", "progressToken")
		for i := 0; token != nil && i < sent; i++ {
			r.Notify("notifications/progress", fmt.Sprintf(`{"progressToken":%s,"progress":%d,"message":"%s"}`, token, i, strings.Repeat("x", 64<<10)))
		}
		return false
	}})
	conn := post(t, j, "up_read")
	kit.Eventually(t, "the server to finish, though nobody reads", func() bool { return strings.Join(outcomes(j), "") == "ok" })

	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	lines, received, last := bufio.NewScanner(resp.Body), 0, ""
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "data: ") {
			received, last = received+1, lines.Text()
		}
	}
	equal(t, "some were dropped rather than buffered", received < sent, true)
	contains(t, last, `"result"`)
}
