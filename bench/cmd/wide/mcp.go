package main

import (
	"fmt"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/mcpload"
)

// host is a client of an MCP endpoint.
type host struct{ *mcpload.Session }

func (s *site) dial(key, path string) host {
	session, err := mcpload.Dial(mcpload.Host{URL: s.url + path, Header: control.Bearer(key), Revision: mcpload.SessionRevision, Timeout: child.Patience})
	must(err)
	return host{session}
}

func (h host) ask(method, params string) []byte {
	text, err := h.Ask(method, params)
	must(err)
	return text
}

func (h host) list() []byte { return h.ask(mcpload.ListTools, "") }

func (h host) call(tool, arguments string) []byte {
	return h.ask(mcpload.CallTool, fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments))
}

func (s *site) arrival(key, path string) action {
	return func() []byte {
		h := s.dial(key, path)
		defer h.Disconnect()
		return h.list()
	}
}

func (s *site) timeCall(h host, path, tool, template string) {
	s.time(path+" "+tool, func() action {
		arguments := s.expand(template)
		return func() []byte { return h.call(tool, arguments) }
	})
}

// changeSomething makes a change that may matter to anyone in the organization.
func (s *site) changeSomething() {
	s.api("PATCH /mcp-connections/"+s.Connections[len(s.Connections)-1], "%s", s.expand(`{"label":"$n"}`))
}

func (s *site) walkMCP() {
	own := [][2]string{{"server_0_lookup", arguments}, {"server_0_record", arguments}}
	for _, endpoint := range []struct {
		path  string
		calls [][2]string
	}{
		{"/agents/agent-0/mcp", own},
		{"/agents/widest/mcp", own},
		{"/agents/personal/mcp", [][2]string{{service + "_lookup", arguments}}},
		{"/agents/searching/mcp", [][2]string{
			{"search-tools", arguments}, {"describe-tools", `{"names":["server_0_lookup"]}`}, {"call-read-tool", `{"name":"server_0_lookup","arguments":{}}`},
		}},
		{"/servers/server-0/mcp", [][2]string{{"lookup", arguments}}},
		{"/mcp", nil},
	} {
		path, key := endpoint.path, s.Members[builder].Key
		s.time(path+" initialize and tools/list", func() action { return s.arrival(key, path) })
		h := s.dial(key, path)
		for _, call := range endpoint.calls {
			s.timeCall(h, path, call[0], call[1])
		}
		s.time(path+" tools/list, after a change", func() action {
			s.changeSomething()
			return h.list
		})
		h.Close()
	}
	s.walkPlatform()
}

// walkPlatform times every tool of Jackfield's own.
func (s *site) walkPlatform() {
	h := s.dial(s.OwnerKey, "/mcp")
	defer h.Close()
	type tool struct {
		Name        string
		InputSchema struct{ Required []string }
	}
	for _, t := range decode[struct{ Result struct{ Tools []tool } }](h.list()).Result.Tools {
		if template, known := platformArguments[t.Name]; known {
			s.timeCall(h, "/mcp", t.Name, template)
		} else if len(t.InputSchema.Required) == 0 {
			s.timeCall(h, "/mcp", t.Name, "{}")
		} else {
			s.skip(t.Name, "The benchmark has no input for it")
		}
	}
}

var platformArguments = map[string]string{
	"set_my_language":       `{"language":"en"}`,
	"set_my_profile":        `{"profile":"$query"}`,
	"invite_member":         `{"email":"$n@example.com"}`,
	"get_agent":             `{"slug":"widest"}`,
	"create_agent_draft":    newAgent,
	"update_agent_draft":    `{"slug":"widest","instructions":"$text"}`,
	"discard_agent_draft":   `{"slug":"${new agents}"}`,
	"publish_agent":         `{"slug":"$edited"}`,
	"test_agent_draft":      `{"slug":"agent-0","input":"$query"}`,
	"run_agent":             `{"slug":"agent-0","input":"$query"}`,
	"get_run":               `{"id":"$run"}`,
	"read_conversation":     `{"conversation_id":"$conversation"}`,
	"get_project":           `{"id":"$project"}`,
	"create_project":        `{"name":"p-$n"}`,
	"create_routine":        bodies["POST /routines"],
	"update_routine":        `{"id":"$routine","prompt":"$text"}`,
	"delete_routine":        `{"id":"${new routines}"}`,
	"run_routine_now":       `{"id":"${new routines}"}`,
	"search_mcp_servers":    `{"query":"$word"}`,
	"search_knowledge":      arguments,
	"create_knowledge_base": `{"name":"c-$n"}`,
	"add_document":          `{"collection_id":"$words","name":"$n.md","content":"$text"}`,
	"create_skill":          bodies["POST /skills"],
}
