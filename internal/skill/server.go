package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const loadTool = "load_skill"

type loadInput struct {
	Name string `json:"name" maxLength:"64" doc:"The skill's name."`
}

// Server gives an agent its skills: their names and descriptions at once, and their content by a tool or as prompts.
// Whoever may use the agent has them, whoever they are shared with.
func (s *Skills) Server() *builtin.Server {
	return &builtin.Server{
		ID: "skills", Title: "Skills",
		IsUsedBy: func(spec agent.Spec) bool { return len(spec.SkillIDs) > 0 },
		Check:    checkBindable, Offer: s.offer,
		Tools: []*builtin.Tool{builtin.NewTool(builtin.About{
			Name: loadTool, Title: "Load a skill", Effect: builtin.Reads,
			Description: "Returns the full instructions of one of this agent's skills. Call it before a task that a skill's description fits, and then follow them.",
		}, func(ctx context.Context, c *builtin.Call, in loadInput) (string, error) {
			return s.load(ctx, c, in.Name)
		})},
	}
}

func checkBindable(tx *identity.Tx, spec agent.Spec, _ builtin.Config) error {
	var problems []error
	for i, id := range spec.SkillIDs {
		if found, err := find(tx.Ctx, tx, tx.Actor, id, identity.ViewSkills); err != nil && fault.KindOf(err) == "" {
			return err
		} else if found.ID != id || !found.MayBind {
			problems = append(problems, fault.Field(fmt.Sprintf("skill_ids[%d]", i), "%.63q is not the id of a skill that you may use (%s)", id, identity.ViewSkills))
		}
	}
	return errors.Join(problems...)
}

func (s *Skills) bound(ctx context.Context, orgID string, spec agent.Spec) ([]Heading, error) {
	list, args := db.Among(spec.SkillIDs, orgID)
	bound, err := db.All[Heading](ctx, s.DB.Read, `SELECT `+headingColumns+` FROM skills WHERE org_id = $1 AND id IN `+list, args...)
	slices.SortFunc(bound, func(a, b Heading) int { return cmp.Compare(a.Name, b.Name) })
	return bound, err
}

func (s *Skills) offer(ctx context.Context, use builtin.Use) (offer builtin.Offer, err error) {
	bound, err := s.bound(ctx, use.Actor.OrgID, use.Spec)
	lines := []string{"You have these skills. When a task fits one, first call " + loadTool + " with its name, and follow what that returns."}
	for _, h := range bound {
		lines = append(lines, "- "+h.Name+": "+strings.Join(strings.Fields(h.Description), " "))
		offer.Prompts = append(offer.Prompts, builtin.Prompt{
			Name: h.Name, Description: h.Description,
			Text: func(ctx context.Context, c *builtin.Call) (string, error) { return s.load(ctx, c, h.Name) },
		})
	}
	offer.Instructions = strings.Join(lines, "\n")
	return offer, err
}

func (s *Skills) load(ctx context.Context, c *builtin.Call, name string) (string, error) {
	found, err := stored(ctx, s.DB.Read, c.Actor.OrgID, name)
	if err == nil && slices.Contains(c.Spec.SkillIDs, found.ID) {
		return cmp.Or(found.Content, found.Description), nil
	}
	bound, listErr := s.bound(ctx, c.Actor.OrgID, c.Spec)
	if listErr != nil || err != nil && fault.KindOf(err) == "" {
		return "", cmp.Or(listErr, err)
	}
	var names []string
	for _, h := range bound {
		names = append(names, h.Name)
	}
	return "", fault.New(fault.NotFound, "this agent has no skill %.64q; it has %s", name, strings.Join(names, ", "))
}
