package run

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// listShare and resultShare are the parts of a model's context that the list of tools, and one result, may fill.
	listShare, resultShare = 5, 10
	bytesPerToken          = 4
	// ownTools are those that a run adds to the servers'.
	ownTools = 2
)

func (r row) scope() toolset.Scope {
	return toolset.Scope{Agent: r.Agent, Draft: r.IsTest, Run: true, OnlyKnowledge: r.IsVisitor}
}

// capabilities are what servers are told that they may ask.
func (r row) capabilities() wire.Capabilities {
	if r.IsUnattended {
		return 0
	}
	return wire.AnyElicitation | wire.Sampling
}

type plainSize struct{}

// toolsetFor returns the toolset that fits a model. It dials nothing.
func (w *worker) toolsetFor(ctx context.Context, m *model.Ready) (*toolset.Toolset, error) {
	if w.IsVisitor && !w.WithKnowledge {
		return &toolset.Toolset{Scope: w.scope()}, nil
	}
	scope, caller := w.scope(), connection.Caller{Host: w.host, Capabilities: w.capabilities()}
	scope.Defaults.ResultCap = min(m.ContextTokens/resultShare*bytesPerToken, agent.MaxResultCap)
	t, err := w.Toolsets.For(ctx, w.actor, scope, caller)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, p := range t.Parts {
		count += len(p.Tools)
		if p.Builtin == nil {
			p.Server.Freshen(w.StaleAfter)
		}
	}
	if t.Use.ToolSearch || count+ownTools <= m.MaxTools && remembered(t, plainSize{}, func() int { return t.ListTokens(agent.ContextUse{}) }) <= m.ContextTokens/listShare {
		return t, nil
	}
	scope.Defaults.ToolSearch = true
	return w.Toolsets.For(ctx, w.actor, scope, caller)
}

func remembered[T any](t *toolset.Toolset, key any, compute func() T) T {
	known, ok := t.Memo.Load(key)
	if !ok {
		known, _ = t.Memo.LoadOrStore(key, compute())
	}
	return known.(T)
}

// offering is what a list of tools for a model depends on, besides its toolset.
type offering struct {
	lost           string
	hasRest, asked bool
}

// offered is a list of tools, with its size in tokens.
type offered struct {
	tools  *model.Tools
	tokens int
}

// offer returns the tools that the model is given: not those of a server that is down, nor the one that reads on before a result was cut.
func (w *worker) offer(t *toolset.Toolset, hasRest bool) offered {
	key := offering{fmt.Sprintf("%q", slices.Sorted(maps.Keys(w.lost))), hasRest, len(w.wantedAccounts(t)) > 0}
	return remembered(t, key, func() offered {
		o := offered{tools: new(model.Tools)}
		add := func(name string, definition wire.Object) {
			o.tools.List = append(o.tools.List, model.Definition{Name: name, Description: definition.Text("description"), Input: definition.Get("inputSchema")})
			o.tokens += toolset.Tokens([]wire.Object{definition})
		}
		for _, definition := range t.OwnTools() {
			if name := definition.Text("name"); name != toolset.ReadResult || hasRest {
				add(name, definition)
			}
		}
		for _, p := range t.Parts {
			if _, isLost := w.lost[p.Name]; isLost || p.Outage() != "" || t.Use.ToolSearch {
				continue
			}
			for _, tool := range p.Tools {
				if !tool.IsForPage() {
					add(tool.Exposed, tool.Definition)
				}
			}
		}
		if key.asked {
			add(toolset.ConnectAccount, connectAccountTool(w.wantedAccounts(t)))
		}
		return o
	})
}
