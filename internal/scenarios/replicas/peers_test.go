package replicas

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

const sdkPage = "test://page"

// tally counts events by name.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name]++
	return t.counts[name]
}

func (t *tally) of(name string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[name]
}

func (t *tally) await(test *testing.T, name string, count int) {
	test.Helper()
	testkit.Eventually(test, name, func() bool { return t.of(name) >= count })
}

// sdkServer is an older server of the Go SDK's, which keeps state in each session as a browser would.
type sdkServer struct {
	*mcp.Server
	tally
	url string
}

func startSDKServer(t *testing.T) *sdkServer {
	s := &sdkServer{Server: mcp.NewServer(&mcp.Implementation{Name: "stateful", Version: "1"}, &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})}
	s.AddResource(&mcp.Resource{URI: sdkPage, Name: "page"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: sdkPage, Text: "text"}}}, nil
	})
	s.tool("count", func(_ context.Context, session *mcp.ServerSession, _ string) string {
		return fmt.Sprint(s.add(session.ID()))
	})
	s.tool("echo", func(_ context.Context, _ *mcp.ServerSession, tag string) string { return tag })
	s.tool("ask", func(ctx context.Context, session *mcp.ServerSession, tag string) string {
		answer, err := session.Elicit(ctx, &mcp.ElicitParams{Message: tag, RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}})
		if err != nil {
			return err.Error()
		}
		return answer.Action + " " + tag
	})
	s.tool("hang", func(ctx context.Context, _ *mcp.ServerSession, tag string) string {
		<-ctx.Done()
		s.add("cancelled " + tag)
		return ""
	})
	listener := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.Server }, nil))
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	s.url = listener.URL
	return s
}

// tool adds one whose calls are counted by their tag.
func (s *sdkServer) tool(name string, run func(ctx context.Context, session *mcp.ServerSession, tag string) string) {
	s.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		tag := testkit.Field[string](r.Params.Arguments, "tag")
		s.add("ran " + tag)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx, r.Session, tag)}}}, nil
	})
}

// sdkFleet is three replicas in front of an sdkServer named up.
type sdkFleet struct {
	*testkit.Fleet
	server *sdkServer
	t      *testing.T
	db     *db.DB
}

func startSDKFleet(t *testing.T, adjust ...func(*app.Settings)) *sdkFleet {
	t.Parallel()
	server := startSDKServer(t)
	adjust = append(adjust, func(s *app.Settings) { s.DrainTimeout = 20 * time.Second })
	f := testkit.Replicas(t, 3, testkit.Servers{"up": {"url": server.url, "onChange": "accept"}}, adjust...)
	return &sdkFleet{f, server, t, dbtest.Open(t, f.Settings.Database())}
}

func (f *sdkFleet) column(query string) []string {
	values, err := db.All[string](f.t.Context(), f.db.Read, query)
	if err != nil {
		f.t.Fatal(err)
	}
	return values
}

// seated returns the replica that has the only member's sessions, and the others.
func (f *sdkFleet) seated() (holder *testkit.Jackfield, others []*testkit.Jackfield) {
	seats := f.column(`SELECT replica_id FROM seats`)
	for _, j := range f.Each {
		if j.App() != nil && slices.Contains(seats, j.App().Node().ID) {
			holder = j
		} else if j.App() != nil {
			others = append(others, j)
		}
	}
	if holder == nil {
		f.t.Fatalf("no replica has a seat: %v", seats)
	}
	return holder, others
}

// beginToStop returns once a replica has handed its members over.
func (f *sdkFleet) beginToStop(j *testkit.Jackfield) (awaitEnd func()) {
	var stopping sync.WaitGroup
	id := j.App().Node().ID
	stopping.Go(j.Stop)
	f.t.Cleanup(stopping.Wait)
	testkit.Eventually(f.t, "the handover", func() bool {
		return !slices.Contains(f.column(`SELECT id FROM replicas WHERE NOT leaving UNION SELECT replica_id FROM seats`), id)
	})
	return stopping.Wait
}

// The kinds of host.
const (
	sdkOld = "older"
	sdkSSE = "HTTP+SSE"
	sdkNew = "stateless"
)

var sdkKinds = []string{sdkOld, sdkSSE, sdkNew}

// sdkHost is the Go SDK's client. It accepts every question, once mayAnswer lets it.
type sdkHost struct {
	*mcp.ClientSession
	tally
	mayAnswer sync.RWMutex
}

type sdkBearer string

func (key sdkBearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

func connectSDKHost(t *testing.T, kind, url, key string) *sdkHost {
	t.Helper()
	h := new(sdkHost)
	client := mcp.NewClient(&mcp.Implementation{Name: "sdk-host", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{}, // Roots would give each host a session of its own with the server.
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			h.add("asked")
			h.mayAnswer.RLock()
			defer h.mayAnswer.RUnlock()
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{}}, nil
		},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { h.add("tools changed") },
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) { h.add("updated") },
	})
	signed, revision := &http.Client{Transport: sdkBearer(key)}, testkit.Old
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: signed}
	switch kind {
	case sdkSSE:
		transport = &mcp.SSEClientTransport{Endpoint: url, HTTPClient: signed}
	case sdkNew:
		revision = testkit.New
	}
	var err error
	if h.ClientSession, err = client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Close() })
	return h
}

// call returns a tool's text, or else the error's.
func (h *sdkHost) call(ctx context.Context, tool, tag string) string {
	result, err := h.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]string{"tag": tag}})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

// awaitUpdate has the server announce changes of the page until the host hears of one more.
func (h *sdkHost) awaitUpdate(t *testing.T, server *sdkServer) {
	t.Helper()
	before := h.of("updated")
	testkit.Eventually(t, "an update", func() bool {
		_ = server.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: sdkPage})
		return h.of("updated") > before
	})
}
