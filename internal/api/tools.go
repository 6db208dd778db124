package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Toolset is what an agent offers the caller.
type Toolset struct {
	db.Page[Tool]
	Notes []toolset.Note `json:"notes" nullable:"false" doc:"What is missing, and why."`

	Tokens              int `json:"tokens" doc:"An estimate of what the list that hosts get adds to a model's context."`
	TokensWithoutSearch int `json:"tokens_without_search" doc:"The same for a plain list of all the tools."`
}

type toolQuery struct {
	BySlug
	Query  string `query:"query" maxLength:"500" doc:"Only the tools that match these words, best first, as tool search ranks them."`
	InRuns bool   `query:"in_runs" doc:"With the tools that only a run has."`
	Draft  bool   `query:"draft" doc:"Those of the draft, which needs agents:edit on it."`
}

// Tool is one tool of an agent.
type Tool struct {
	Name        string          `json:"name"`
	Connection  string          `json:"connection"`
	Tool        string          `json:"tool" doc:"The server's own name for it."`
	Description string          `json:"description"`
	ReadOnly    bool            `json:"read_only"`
	InputSchema json.RawMessage `json:"input_schema"`
}

// ToolDetails is one tool of a connection, whole.
type ToolDetails struct {
	connection.ToolSummary
	Definition json.RawMessage `json:"definition" doc:"As hosts get it, under the server's name for it."`
}

type connectionTool struct {
	ByID
	Tool string `path:"name"`
}

// CallHeaders are those that the call log takes from.
type CallHeaders struct {
	Client    string `header:"User-Agent"`
	RequestID string `header:"X-Request-Id"`
}

type agentCall struct {
	BySlug
	CallHeaders
	Tool    string `path:"tool"`
	RawBody []byte `contentType:"application/json"`
}

type connectionCall struct {
	ByID
	CallHeaders
	Tool    string `path:"name"`
	RawBody []byte `contentType:"application/json"`
}

type toolResult struct {
	ContentType string `header:"Content-Type"`
	RequestID   string `header:"X-Request-Id"`
	Body        []byte
}

func (s *server) addTools() {
	reply(s, op("GET /agents/{slug}/tools", "tools", "List the tools that an agent offers you"), s.listTools)
	reply(s, op("GET /mcp-connections/{id}/tools/{name}", "connections tool", "Show a tool's whole definition"),
		func(ctx cx, a actor, in *connectionTool) (ToolDetails, error) {
			view, err := s.Connections.Get(ctx, a, in.ID)
			tool, missing := view.Tool(in.Tool)
			return ToolDetails{tool, json.RawMessage(tool.Definition)}, cmp.Or(err, missing)
		})
	addCall(s, "/agents/{slug}/tools/{tool}/call", "call", "Call a tool", func(ctx cx, a actor, in *agentCall) (*toolResult, error) {
		return s.callTool(ctx, a, toolset.Scope{Agent: in.Slug}, in.Tool, in.CallHeaders, in.RawBody)
	})
	addCall(s, "/mcp-connections/{id}/tools/{name}/call", "connections call", "Call a connection's tool, without an agent",
		func(ctx cx, a actor, in *connectionCall) (*toolResult, error) {
			return s.callTool(ctx, a, toolset.Scope{ConnectionID: in.ID}, in.Tool, in.CallHeaders, in.RawBody)
		})
}

func addCall[In any](s *server, path, command, summary string, handle handler[In, *toolResult]) {
	anyObject := map[string]*huma.MediaType{wire.JSONType: {Schema: &huma.Schema{Type: huma.TypeObject}}}
	register(s, op("POST "+path, command, summary, func(o *huma.Operation) {
		o.Description, o.SkipValidateBody = "The body is the tool's arguments, and the reply is its MCP result.", true
		o.Metadata = map[string]any{checksAccessItself: true}
		o.Responses = map[string]*huma.Response{"200": {Description: "The tool's result, which may have isError set.", Content: anyObject}}
	}), handle)
	if item := s.huma.OpenAPI().Paths[path]; item != nil {
		item.Post.RequestBody.Content = anyObject
	}
}

func (s *server) listTools(ctx context.Context, actor *identity.Actor, in *toolQuery) (Toolset, error) {
	t, err := s.Toolsets.For(ctx, actor, toolset.Scope{Agent: in.Slug, Run: in.InRuns, Draft: in.Draft}, call.Visitor(actor).Caller)
	if err != nil {
		return Toolset{}, err
	}
	out := Toolset{Page: db.Whole([]Tool{}), Notes: t.Notes(), Tokens: t.ListTokens(t.Use), TokensWithoutSearch: t.ListTokens(agent.ContextUse{})}
	var tools []*toolset.Tool
	if in.Query != "" {
		tools = t.Search(in.Query, nil)
	} else {
		for _, p := range t.Parts {
			tools = append(tools, p.Tools...)
		}
	}
	for _, tool := range tools {
		out.Items = append(out.Items, Tool{
			Name: tool.Exposed, Connection: tool.Part.Name, Tool: tool.Name, Description: tool.Definition.Text("description"),
			ReadOnly: tool.ReadOnly, InputSchema: json.RawMessage(tool.Definition.Get("inputSchema")),
		})
	}
	return out, nil
}

func (s *server) callTool(ctx cx, actor actor, scope toolset.Scope, tool string, in CallHeaders, arguments []byte) (*toolResult, error) {
	exchange, err := s.Path.Once(ctx, actor, call.Single{
		Scope: scope, Tool: tool, Client: in.Client, RequestID: in.RequestID, Limits: s.Limits,
		Arguments: bytes.Clone(arguments), // huma reuses the body's memory, and a cancelled call may still be writing it.
	})
	if err != nil {
		return nil, err
	} else if e := exchange.Response.Error; e != nil {
		return nil, fault.New(fault.Invalid, "the server refused the call: %s", e)
	}
	return &toolResult{ContentType: wire.JSONType, RequestID: exchange.RequestID, Body: exchange.Response.Body.Raw()}, nil
}
