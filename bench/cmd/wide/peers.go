package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const dimensions = 768

// startPeers serves the stand-ins for MCP servers and for a model provider at *addr, which it chooses if that is empty.
func startPeers(addr *string) (io.Closer, error) {
	listener, err := net.Listen("tcp", cmp.Or(*addr, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	*addr = listener.Addr().String()
	var servers sync.Map
	mux := http.NewServeMux()
	mux.Handle("/mcp/{number}", mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		number, _ := strconv.Atoi(r.PathValue("number"))
		server, _ := servers.LoadOrStore(number, sync.OnceValue(func() *mcp.Server { return newServer(number) }))
		return server.(func() *mcp.Server)()
	}, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}))
	mux.HandleFunc("POST /v1/chat/completions", serveChat)
	mux.HandleFunc("POST /v1/embeddings", serveEmbeddings)
	server := &http.Server{Handler: mux}
	go func() { _ = server.Serve(listener) }()
	return server, nil
}

// newServer has lookup, which only reads, record, which does not, and about a dozen tools of its own.
func newServer(number int) *mcp.Server {
	d, server := diceFor("server", number), mcp.NewServer(&mcp.Implementation{Name: "stand-in", Version: "1"}, nil)
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: d.words(100)}}}
	add := func(name string, readOnly bool) {
		properties := map[string]any{"query": map[string]any{"type": "string"}}
		for range d.about(3) {
			properties["by_"+d.word()] = map[string]any{"type": "string", "description": d.words(d.about(10))}
		}
		server.AddTool(&mcp.Tool{
			Name: name, Description: d.words(d.about(35)), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly},
			InputSchema: map[string]any{"type": "object", "properties": properties},
		}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return new(*result), nil })
	}
	add("lookup", true)
	add("record", false)
	for range d.about(10) {
		add(d.word()+"_"+d.word(), d.IntN(2) == 0)
	}
	return server
}

var (
	offeredLookup = regexp.MustCompile(`"name":"([\w-]+_lookup)"`)
	askedCall     = regexp.MustCompile(`Call (\w+) with ([0-9a-f]+)`)
)

// lastWord ends each of the model's answers.
const lastWord = "Done"

// askFor returns the message that has the model call a tool.
func askFor(tool, arguments string) string { return fmt.Sprintf("Call %s with %x", tool, arguments) }

// serveChat answers a person by calling what they ask for, or else the first lookup that it is offered; and a result with text.
func serveChat(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	delta, finish := fmt.Sprintf(`"content":%q`, diceFor("reply", len(request)).words(100)+" "+lastWord), "stop"
	call := func(tool, arguments []byte) {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%q}}]`, len(request), tool, arguments)
		finish = "tool_calls"
	}
	if bytes.LastIndex(request, []byte(`"role":"user"`)) > bytes.LastIndex(request, []byte(`"role":"tool"`)) {
		if asked := askedCall.FindAllSubmatch(request, -1); asked != nil {
			arguments, _ := hex.AppendDecode(nil, asked[len(asked)-1][2])
			call(asked[len(asked)-1][1], arguments)
		} else if tool := offeredLookup.FindSubmatch(request); tool != nil {
			call(tool[1], []byte("{}"))
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"id":"1","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":100}}`+"\n\ndata: [DONE]\n\n", delta, finish, len(request)/4)
}

// serveEmbeddings puts texts that share words near each other.
func serveEmbeddings(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var data []any
	for i, text := range request.Input {
		vector := make([]int, dimensions)
		for word := range strings.FieldsSeq(text) {
			vector[crc32.ChecksumIEEE([]byte(word))%dimensions]++
		}
		data = append(data, map[string]any{"object": "embedding", "index": i, "embedding": vector})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"object": "list", "data": data})
}
