// Package hostsetup says how each well-known host is pointed at an agent, knows where it keeps its servers, and edits that file.
package hostsetup

import (
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// KeyPlaceholder stands for a key that has not been made yet.
const KeyPlaceholder = "YOUR_KEY"

// Kind says what is done with a step's text.
type Kind string

// The kinds of step.
const (
	Command   Kind = "command"   // run in a terminal
	File      Kind = "file"      // merged into the file that Place names
	Editor    Kind = "editor"    // merged into the file that the editor's command Place opens
	Prompt    Kind = "prompt"    // typed in the host
	Connector Kind = "connector" // given as the address of a custom connector, which the host's maker dials
)

// Instruction is one thing to do.
type Instruction struct {
	Kind  Kind   `json:"kind" enum:"command,file,editor,prompt,connector"`
	Place string `json:"place,omitempty" doc:"The file to add the text to, or the editor's command that opens it."`
	Text  string `json:"text"`
}

// Setup is what one host needs.
type Setup struct {
	Host  string        `json:"host" example:"claude-code"`
	Name  string        `json:"name"`
	Steps []Instruction `json:"steps" nullable:"false"`
}

// server is an agent, as a host knows it.
type server struct{ name, url, key string }

func serverFor(slug, endpoint, key string) server {
	if slug == identity.DefaultAgent {
		slug = "jackfield"
	}
	return server{slug, endpoint, key}
}

var hosts = []struct {
	id, name string
	steps    func(server) []Instruction
}{
	{"claude-code", "Claude Code", claudeCode},
	{"codex", "Codex", codex},
	{"claude-desktop", "Claude Desktop", claudeDesktop},
	{"cursor", "Cursor", cursor},
	{"vscode", "VS Code", vsCode},
	{"gemini-cli", "Gemini CLI", geminiCLI},
	{"windsurf", "Windsurf", windsurf},
}

// For returns each host's setup for an agent's endpoint. Without a key, the host has its user sign in.
func For(slug, endpoint, key string) []Setup {
	s := serverFor(slug, endpoint, key)
	setups := make([]Setup, len(hosts))
	for i, h := range hosts {
		setups[i] = Setup{h.id, h.name, h.steps(s)}
	}
	return setups
}

// NameOf returns the name of the host with that id, or "".
func NameOf(id string) string {
	if i := slices.Index(Hosts(), id); i >= 0 {
		return hosts[i].name
	}
	return ""
}

// Hosts returns the hosts' ids.
func Hosts() (ids []string) {
	for _, h := range hosts {
		ids = append(ids, h.id)
	}
	return ids
}

// addCommand is in the syntax that Claude Code and Gemini CLI share. Their --header takes every word after it.
func (s server) addCommand(program string) Instruction {
	words := []string{program, "mcp", "add", "--scope", "user", "--transport", "http", s.name, s.url}
	if s.key != "" {
		words = append(words, "--header", "Authorization: Bearer "+s.key)
	}
	return command(words...)
}

// entry is a server in a host's JSON file.
type entry struct {
	Type      string            `json:"type,omitempty"`
	URL       string            `json:"url,omitempty"`
	ServerURL string            `json:"serverUrl,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	Command   string            `json:"command,omitempty"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
}

func (s server) file(section string, e entry) string {
	return jsonText(map[string]map[string]entry{section: {s.name: e}})
}

func (s server) headers() map[string]string {
	if s.key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + s.key}
}

func claudeCode(s server) []Instruction {
	if s.key == "" {
		return []Instruction{s.addCommand("claude"), command("claude", "mcp", "login", s.name)}
	}
	return []Instruction{s.addCommand("claude")}
}

// Codex's command begins a sign-in by itself, and can take a key only from the environment.
func codex(s server) []Instruction {
	if s.key == "" {
		return []Instruction{command("codex", "mcp", "add", s.name, "--url", s.url)}
	}
	return []Instruction{{File, "~/.codex/config.toml", s.codexTable()}}
}

// Claude Desktop's file takes only programs, so what cannot be a connector goes through the stdio bridge.
func claudeDesktop(s server) []Instruction {
	if s.key == "" && strings.HasPrefix(s.url, "https:") {
		return []Instruction{{Kind: Connector, Text: s.url}}
	}
	return []Instruction{{File, "claude_desktop_config.json", s.file(s.entryFor("claude-desktop", Bridge{}))}}
}

func cursor(s server) []Instruction {
	return []Instruction{{File, "~/.cursor/mcp.json", s.file(s.entryFor("cursor", Bridge{}))}}
}

func vsCode(s server) []Instruction {
	return []Instruction{{Editor, "MCP: Open User Configuration", s.file(s.entryFor("vscode", Bridge{}))}}
}

func windsurf(s server) []Instruction {
	return []Instruction{{File, "~/.codeium/windsurf/mcp_config.json", s.file(s.entryFor("windsurf", Bridge{}))}}
}

func geminiCLI(s server) []Instruction {
	if s.key == "" {
		return []Instruction{s.addCommand("gemini"), {Kind: Prompt, Text: "/mcp auth " + s.name}}
	}
	return []Instruction{s.addCommand("gemini")}
}
