package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// HoldReason is on the card of a held way out, before the names of the three tools.
const HoldReason = "The caller has read private data and untrusted content, and this tool is a way out. Check that the arguments give nothing away."

// readLabels are the two that reading leaves on a caller.
var readLabels = [...]Label{Private, Untrusted}

type switchOfAgent string

// HoldWayOut is the check that asks a person before a caller who has read both kinds of data sends any.
func (g *Guards) HoldWayOut(ctx context.Context, c *check.Call) (check.Verdict, error) {
	s, err := g.remembered(ctx, c.Actor, c.Tool.Part.Connection)
	if err != nil || !s.labels.carries(c.Tool, WayOut) {
		return check.Verdict{}, err
	}
	sources, err := g.recall(ctx, readerOf(c.Actor, c.Conversation))
	if err != nil || slices.Contains(sources[:], "") {
		return check.Verdict{}, err
	}
	off, err := check.Remembered(c.Actor, switchOfAgent(c.Toolset.Agent), func() (bool, error) {
		return db.Any(ctx, g.DB.Read, `SELECT 1 FROM unguarded_agents u JOIN agents a ON a.id = u.agent_id WHERE a.org_id = $1 AND a.slug = $2`,
			c.Actor.OrgID, c.Toolset.Agent)
	})
	if err != nil || off {
		return check.Verdict{}, err
	}
	detail := fmt.Sprintf("%s + %s → %s", sources[0], sources[1], sourceName(c.Tool.Part, c.Tool))
	return check.Verdict{Decision: check.Hold, Reason: HoldReason, Detail: detail}, nil
}

// NoteReading is the check that remembers what a caller is about to read. What cannot be remembered is withheld.
func (g *Guards) NoteReading(ctx context.Context, a check.Answer, body wire.Object) (wire.Object, error) {
	s, err := g.remembered(ctx, a.Actor, a.Part.Connection)
	if err != nil || a.Aside {
		return body, err
	}
	for i, label := range readLabels {
		if a.Tool == nil && slices.Contains(s.labels.Reads, label) || a.Tool != nil && s.labels.carries(a.Tool, label) {
			if err := g.remember(ctx, readerOf(a.Actor, a.Conversation), i, sourceName(a.Part, a.Tool)); err != nil {
				return nil, err
			}
		}
	}
	return body, nil
}

// PassOn has one conversation count as having read what another has, since words go from that one to it. "" is the actor's outside host.
func (g *Guards) PassOn(ctx context.Context, actor *identity.Actor, from, to string) error {
	sources, err := g.recall(ctx, readerOf(actor, from))
	for i := 0; i < len(sources) && err == nil; i++ {
		if sources[i] != "" {
			err = g.remember(ctx, readerOf(actor, to), i, sources[i])
		}
	}
	return err
}

// NoteUntrusted has a conversation count as having read what outsiders wrote. source names that on an approver's card.
func (g *Guards) NoteUntrusted(ctx context.Context, actor *identity.Actor, conversation, source string) error {
	return g.remember(ctx, readerOf(actor, conversation), slices.Index(readLabels[:], Untrusted), source)
}

// carries is Has for an offered tool. One whose server has withdrawn readOnlyHint keeps the labels of reads until that is accepted.
func (l *Labels) carries(tool *toolset.Tool, label Label) bool {
	if own := tool.Part.Builtin; own != nil {
		return slices.Contains(labelsOfOwn(own.ServerID(), own.About(tool.Name)), label)
	}
	return l.Has(label, tool.Name, tool.ReadOnly, tool.Definition) ||
		l.Has(label, tool.Name, true, nil) && tool.Part.Server.WasReadOnly(tool.Name)
}

// labelsOfOwn returns the labels of one of Jackfield's own tools.
func labelsOfOwn(serverID string, tool builtin.About) []Label {
	switch {
	case tool.OpenWorld && serverID != builtin.Platform: // The platform reaches out only by starting runs, to which readings are passed on.
		return []Label{Untrusted, WayOut}
	case tool.IsReadOnly():
		return []Label{Private}
	}
	return nil
}

// sourceName names a tool or, for a resource or a prompt, the connection. It is printable whatever the server calls its tools.
func sourceName(part *toolset.Part, tool *toolset.Tool) string {
	if tool == nil {
		return part.Name
	} else if part.Builtin != nil {
		return tool.Exposed
	}
	return part.Name + "_" + strings.Trim(fmt.Sprintf("%.80q", tool.Name), `"`)
}
