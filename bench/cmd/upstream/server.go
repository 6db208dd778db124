package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	sessionVersion   = "2025-11-25"
	statelessVersion = "2026-07-28"
	serverInfo       = `{"name":"mcpload-upstream","version":"1"}`
	maxRequestBytes  = 16 << 20
)

// server answers MCP requests, whichever transport brought them.
type server struct {
	legacy, modern bool
	delay          time.Duration
	toolList       string // JSON array
	endlessList    bool

	// journal is the server's own account of what reached it. May be nil.
	journal *os.File

	// A gateway may run several stdio children and kill them at will, so their
	// calls are counted in a file that they share. May be nil.
	tally               *os.File
	calls, lists, inits atomic.Int64
}

// request is the part of a JSON-RPC request that the server reads.
type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		ProtocolVersion string
		Name            string
		Arguments       arguments
		RequestID       json.RawMessage // of a cancellation
		Meta            struct {
			ProgressToken json.RawMessage
			Version       string    `json:"io.modelcontextprotocol/protocolVersion"`
			Capabilities  *struct{} `json:"io.modelcontextprotocol/clientCapabilities"`
		} `json:"_meta"`
	}
}

// wantsAnswer is false for notifications and responses.
func (r *request) wantsAnswer() bool {
	return r.ID != nil && r.Method != ""
}

// envelope returns the start of a response to r. Its answer and "}" follow.
func (r *request) envelope() string {
	return `{"jsonrpc":"2.0","id":` + string(r.ID) + `,`
}

// answer returns the result or error member of the response, in parts so that
// large ones are not copied. It returns nil if ctx ends first.
func (s *server) answer(ctx context.Context, req *request, stateless bool) []string {
	// Fields that only the stateless revision has.
	var complete, cacheable string
	if stateless {
		complete = `"resultType":"complete",`
		cacheable = complete + `"ttlMs":0,"cacheScope":"public",`
	}

	switch {
	case stateless && req.Params.Meta.Capabilities == nil:
		return []string{`"error":{"code":-32602,"message":"_meta lacks clientCapabilities"}`}
	case !stateless && s.modern:
		return []string{`"error":{"code":-32601,"message":"only `, statelessVersion, ` is served"}`}
	case req.Method == "initialize" && !stateless:
		s.inits.Add(1)
		return []string{`"result":{"protocolVersion":"`, negotiate(req.Params.ProtocolVersion),
			`","capabilities":{"tools":{}},"serverInfo":`, serverInfo, `}`}
	case req.Method == "server/discover" && stateless:
		versions := `"` + statelessVersion + `"`
		if !s.modern {
			versions += `,"` + sessionVersion + `"`
		}
		return []string{`"result":{`, cacheable, `"supportedVersions":[`, versions,
			`],"capabilities":{"tools":{}},"_meta":{"io.modelcontextprotocol/serverInfo":`, serverInfo, `}}`}
	case req.Method == "ping" && !stateless:
		return []string{`"result":{}`}
	case req.Method == "tools/list":
		if page := s.lists.Add(1); s.endlessList {
			cacheable += `"nextCursor":"` + strconv.FormatInt(page, 10) + `",`
		}
		return []string{`"result":{`, cacheable, `"tools":`, s.toolList, `}`}
	case req.Method == "tools/call":
		text, ok := callTool(req.Params.Name, req.Params.Arguments)
		if !ok {
			return []string{`"error":{"code":-32602,"message":"unknown tool or bad arguments"}`}
		}
		appendText(s.journal, req.Params.Name, " ", req.Params.Arguments.Message, "\n")
		if s.delay > 0 {
			select {
			case <-time.After(s.delay):
			case <-ctx.Done():
				return nil
			}
		}
		s.calls.Add(1)
		appendText(s.tally, ".")
		return []string{`"result":{`, complete, `"content":[{"type":"text","text":`, text, `}]}`}
	default:
		return []string{`"error":{"code":-32601,"message":"method not found"}`}
	}
}

// appendText makes one write, so that several processes can share the file.
func appendText(file *os.File, parts ...string) {
	if file != nil {
		if _, err := file.WriteString(strings.Join(parts, "")); err != nil {
			log.Fatal(err)
		}
	}
}

// negotiate keeps a client's older revision, and otherwise offers ours.
func negotiate(asked string) string {
	if asked == "2025-03-26" || asked == "2025-06-18" {
		return asked
	}
	return sessionVersion
}
