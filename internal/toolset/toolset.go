// Package toolset compiles connections into what one caller gets from one
// endpoint: immutable snapshots, with every list encoded ahead of time.
package toolset

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Scope names an endpoint: an agent, or one server with nothing renamed.
type Scope struct {
	Agent, Server string
	ConnectionID  string // in place of Server, whose name several connections may have
	Platform      bool   // Jackfield's own tools, in place of a server
	// Draft is an agent's draft, for a test. Run says that Jackfield drives the model.
	Draft, Run bool
	// OnlyKnowledge leaves out all that an agent has but its knowledge bases and skills, for someone anonymous.
	OnlyKnowledge bool
	// Defaults hold for an agent where its own spec sets nothing.
	Defaults agent.ContextUse
}

// Toolset is what a caller can use. It is immutable.
type Toolset struct {
	Scope
	Parts []*Part
	Use   agent.ContextUse
	// Memo holds what others derive from it.
	Memo sync.Map

	instructions string // the agent's own
	remarks      []Note
	unconnected  []SignIn
	nameBudget   int

	tools    map[string]*Tool // by exposed name, the hidden ones too
	appTools map[string]*Tool // by the server's name for it; nil where that is ambiguous
	prompts  map[string]*Prompt
	schemes  map[string]*Part // who lists resources with each URI scheme; nil where several do
	lists    [2][len(wire.Lists)]func() *List

	searchable func() searchable
}

// Part is one connection's share of a toolset.
type Part struct {
	binding
	Listing *connection.Listing // empty, if the server has never answered
	Status  connection.Status
	Tools   []*Tool  // that are offered, in the server's order
	Notes   []string // what is withheld, and why

	prompts []*Prompt
}

// Allows reports whether both the connection and the binding let the tool through.
func (p *Part) Allows(tool string) bool {
	return p.Connection.Allows(tool) && (p.allowedTools == nil || slices.Contains(p.allowedTools, tool))
}

// AllowsTaskOf reports whether the caller may follow and steer a task that the tool began.
func (p *Part) AllowsTaskOf(tool string) bool {
	return p.Allows(tool) && (!p.readOnly || slices.ContainsFunc(p.Tools, func(offered *Tool) bool { return offered.Name == tool }))
}

// Prompt is a prompt as it is offered.
type Prompt struct {
	Part          *Part
	Name, Exposed string
	definition    wire.Object
}

// renames reports whether names from several servers must be kept apart.
func (s Scope) renames() bool { return s.Agent != "" }

func compile(scope Scope, parts []*Part, nameBudget int, isReserved func(string) bool) *Toolset {
	t := &Toolset{
		Scope: scope, Parts: parts, tools: map[string]*Tool{}, appTools: map[string]*Tool{}, prompts: map[string]*Prompt{},
		schemes: schemesOf(parts), nameBudget: nameBudget,
	}
	for _, p := range inNamingOrder(parts) {
		for _, raw := range p.Listing.Lists[wire.Tools] {
			tool, err := newTool(p, raw)
			tool.Exposed = t.expose(p, tool.Name, func(name string) bool {
				return t.tools[name] != nil || p.Builtin == nil && (isReserved(name) || t.Run && name == ConnectAccount)
			})
			t.tools[tool.Exposed] = tool
			tool.NeedsWrite = p.readOnly && !tool.ReadOnly && err == nil && p.Allows(tool.Name)
			if tool.Hidden = err != nil || !p.Allows(tool.Name) || tool.NeedsWrite; !tool.Hidden {
				p.Tools = append(p.Tools, tool)
			} else if err != nil && p.Allows(tool.Name) {
				p.Notes = append(p.Notes, fmt.Sprintf("the tool %.80q is left out: %v", tool.Name, err))
			}
		}
		for _, raw := range p.Listing.Lists[wire.Prompts] {
			prompt := &Prompt{Part: p, definition: withoutNulls(wire.ObjectOf(raw))}
			prompt.Name = prompt.definition.Text("name")
			prompt.Exposed = t.expose(p, prompt.Name, func(name string) bool { return t.prompts[name] != nil })
			t.prompts[prompt.Exposed], p.prompts = prompt, append(p.prompts, prompt)
		}
		t.indexAppTools(p)
	}
	t.prepareLists()
	t.searchable = sync.OnceValue(t.indexTools)
	return t
}

func (t *Toolset) expose(p *Part, name string, taken func(string) bool) string {
	if !t.renames() {
		return name
	} else if p.Builtin != nil {
		return t.exposeBuiltin(p, name, taken)
	}
	return fit(p.Name, name, t.nameBudget, taken)
}

// indexAppTools remembers the server's own names for its tools, if it has an app: an embedded page calls them by those.
func (t *Toolset) indexAppTools(p *Part) {
	hasApp := false
	for _, tool := range p.Tools {
		hasApp = hasApp || wire.Mentions(tool.Definition.Get("_meta"), appScheme)
	}
	if !hasApp {
		return
	}
	for _, tool := range p.Tools {
		if _, taken := t.appTools[tool.Name]; taken {
			t.appTools[tool.Name] = nil
		} else {
			t.appTools[tool.Name] = tool
		}
	}
}

// Tool returns the tool that a caller with these capabilities means by name, or nil. It may be hidden.
func (t *Toolset) Tool(name string, capabilities wire.Capabilities) *Tool {
	if tool := t.tools[name]; tool != nil || !capabilities.Has(wire.Apps) {
		return tool
	}
	return t.appTools[name]
}

// IsReadOnly reports whether the params of a tools/call would run a tool that is marked as changing nothing.
func (t *Toolset) IsReadOnly(params wire.Object) bool {
	tool := t.Called(params, 0)
	return tool != nil && tool.ReadOnly
}

// Prompt returns the prompt of that exposed name, or nil.
func (t *Toolset) Prompt(name string) *Prompt { return t.prompts[name] }

// Part returns the named connection's part, or nil.
func (t *Toolset) Part(name string) *Part {
	for _, p := range t.Parts {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// LikelyPart returns the part that would have a tool or prompt of that name, or nil.
func (t *Toolset) LikelyPart(name string) (likely *Part) {
	for _, p := range t.Parts {
		if (!t.renames() || strings.HasPrefix(name, prefixOf(p.Name)+"_")) && (likely == nil || len(p.Name) > len(likely.Name)) {
			likely = p
		}
	}
	return likely
}
