package hostsetup

import (
	"cmp"
	"maps"

	"github.com/jackfield-mcp/jackfield/internal/config"
)

// Installation points one host at an agent. Without a key, the host has its user sign in.
type Installation struct {
	Host, Slug, Endpoint, Key string
	Bridge
}

// Bridge is what a host that needs one must be told: a desktop application may not have the shell's PATH, nor its other variables.
type Bridge struct{ Program, CAFile string }

func (in Installation) server() server { return serverFor(in.Slug, in.Endpoint, in.Key) }

// Name is what the host will call the agent.
func (in Installation) Name() string { return in.server().name }

// Text returns what is added to the host's file.
func (in Installation) Text() string {
	s := in.server()
	if in.Host == "codex" {
		return s.codexTable()
	}
	return s.file(s.entryFor(in.Host, in.Bridge))
}

// Into returns the host's file with the agent in it.
func (in Installation) Into(file []byte) ([]byte, error) {
	s := in.server()
	if in.Host == "codex" {
		return config.SetCodex(file, s.name, s.codexTable())
	}
	section, e := s.entryFor(in.Host, in.Bridge)
	return config.SetJSON(file, section, s.name, e)
}

// Afterwards returns what is left for the user to do in the host, if they are to sign in.
func (in Installation) Afterwards() string {
	return map[string]string{
		"claude-code": "claude mcp login " + in.Name(), "codex": "codex mcp login " + in.Name(), "gemini-cli": "/mcp auth " + in.Name(),
	}[in.Host]
}

// entryFor returns the server as a host's JSON file has it, and the section that it goes in.
func (s server) entryFor(host string, bridge Bridge) (section string, e entry) {
	switch host {
	case "claude-desktop":
		e = entry{Command: cmp.Or(bridge.Program, "jackfield"), Args: []string{"connect", s.url}}
		e.Env = map[string]string{"JACKFIELD_KEY": s.key, "JACKFIELD_CA_FILE": bridge.CAFile}
		maps.DeleteFunc(e.Env, func(_, value string) bool { return value == "" })
		return "mcpServers", e
	case "vscode":
		return "servers", entry{Type: "http", URL: s.url, Headers: s.headers()}
	case "cursor":
		return "mcpServers", entry{URL: s.url, Headers: s.headers()}
	case "windsurf":
		return "mcpServers", entry{ServerURL: s.url, Headers: s.headers()}
	}
	return "mcpServers", entry{Type: "http", URL: s.url, Headers: s.headers()}
}

func (s server) codexTable() string {
	table := "[mcp_servers." + s.name + "]\nurl = " + tomlString(s.url)
	if s.key != "" {
		table += "\nhttp_headers = { Authorization = " + tomlString("Bearer "+s.key) + " }"
	}
	return table
}
