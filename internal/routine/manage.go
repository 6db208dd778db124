package routine

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	maxPromptBytes = 32 << 10
	maxPerMember   = 100
)

// NewRoutine asks for a routine.
type NewRoutine struct {
	Agent   string `json:"agent" doc:"The slug of a published agent that has a model."`
	Cron    string `json:"cron" doc:"Minute, hour, day of the month, month and day of the week, in UTC: 0 9 * * 1-5 is 09:00 on weekdays."`
	Prompt  string `json:"prompt" doc:"What the agent is told each time, in a new conversation."`
	Name    string `json:"name,omitempty" doc:"Default: the prompt's first words."`
	Enabled *bool  `json:"enabled,omitempty" doc:"Default: true."`
}

// Changes are the fields of a routine to replace.
type Changes struct {
	Name    *string `json:"name,omitempty"`
	Cron    *string `json:"cron,omitempty" doc:"Five fields, in UTC."`
	Prompt  *string `json:"prompt,omitempty"`
	Enabled *bool   `json:"enabled,omitempty" doc:"Switched on again, it waits for its next tick."`
}

// apply leaves the next run alone unless the schedule changes, so that rewording a routine skips no tick that is due.
func (r *row) apply(in Changes, now time.Time) error {
	var nameErr, promptErr error
	if in.Prompt != nil {
		r.Prompt, promptErr = CheckPrompt(*in.Prompt)
	}
	if in.Name != nil {
		r.Name, nameErr = CheckName(*in.Name, r.Prompt)
	}
	before := r.Routine
	if in.Cron != nil {
		r.Cron = strings.Join(strings.Fields(*in.Cron), " ")
	}
	if in.Enabled != nil {
		r.Enabled = *in.Enabled
	}
	next, cronErr := NextTick(r.Cron, now)
	if !r.Enabled {
		r.NextRunAt = db.Time{}
	} else if !before.Enabled || r.Cron != before.Cron {
		r.NextRunAt, r.OffReason = db.Time{Time: next}, ""
	}
	return errors.Join(nameErr, cronErr, promptErr)
}

// CheckPrompt returns a mandate's prompt as it is stored.
func CheckPrompt(prompt string) (string, error) {
	prompt = strings.TrimSpace(prompt)
	if prompt == "" || len(prompt) > maxPromptBytes || !utf8.ValidString(prompt) || strings.Contains(prompt, "\x00") {
		return prompt, fault.Field("prompt", "a prompt is text of up to %d KiB, and cannot be empty", maxPromptBytes>>10)
	}
	return prompt, nil
}

// CheckName returns a mandate's name, which is its prompt's first words if it has none.
func CheckName(name, prompt string) (string, error) {
	name, err := identity.Line("name", name)
	if name == "" {
		name = firstWords(prompt)
	}
	return name, err
}

func firstWords(text string) string {
	const most = 60
	words := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " "))
	if len(words) > most {
		return string(words[:most-1]) + "…"
	}
	return string(words)
}

// details leave out the prompt, which is the creator's words.
func (r row) details() audit.Details {
	return audit.Details{"agent": r.Agent, "cron": r.Cron, "enabled": r.Enabled}
}

// Create schedules an agent that the actor may run.
func (s *Routines) Create(ctx context.Context, actor *identity.Actor, in NewRoutine) (Routine, error) {
	// A key for one agent is for a host, and its routine would go on after it was revoked.
	if err := actor.RequireUnscoped(); err != nil {
		return Routine{}, err
	}
	spec, err := s.Agents.Runnable(ctx, actor, in.Agent)
	if err != nil {
		return Routine{}, err
	} else if spec.Model == "" {
		return Routine{}, fault.Field("agent", "the published version of %s has no model, so it cannot run on a schedule", in.Agent)
	}
	r := row{Routine: Routine{ID: db.NewID("rtn"), Agent: in.Agent, CreatedBy: actor.MemberID, CreatedAt: db.Now()}, OrgID: actor.OrgID}
	if err := r.apply(Changes{&in.Name, &in.Cron, &in.Prompt, cmp.Or(in.Enabled, new(true))}, r.CreatedAt.Time); err != nil {
		return Routine{}, err
	}
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if r.AgentID, err = db.One[string](tx.Ctx, tx, "agent", `SELECT id FROM agents WHERE org_id = $1 AND slug = $2`, r.OrgID, r.Agent); err != nil {
			return err
		}
		if tx.Any(`SELECT 1 FROM routines WHERE org_id = $1 AND created_by = $2 LIMIT 1 OFFSET $3`, r.OrgID, r.CreatedBy, maxPerMember-1) {
			return fault.New(fault.Conflict, "a member has at most %d routines; delete one first", maxPerMember)
		}
		tx.DoNamed(`
			INSERT INTO routines (id, org_id, agent_id, name, prompt, cron, next_run_at, off_reason, last_run_id, revision, created_by, created_at)
			VALUES (:id, :org_id, :agent_id, :name, :prompt, :cron, :next_run_at, '', '', 0, :created_by, :created_at)`, r)
		tx.AffectsOnly("")
		tx.Record("routine.create", r.ID, r.details())
		r, err = find(tx.Ctx, tx, actor, r.ID, identity.RunAgents)
		return err
	})
	return r.Routine, err
}

// changeable also keeps a scheduler on another replica from the row until the transaction ends.
func changeable(tx *identity.Tx, id string) (row, error) {
	_, err := db.All[string](tx.Ctx, tx, `UPDATE routines SET revision = revision + 1 WHERE org_id = $1 AND id = $2 RETURNING id`, tx.Actor.OrgID, id)
	if err != nil {
		return row{}, err
	}
	r, err := find(tx.Ctx, tx, tx.Actor, id, identity.EditAgents)
	if err == nil && !r.MayChange {
		err = tx.Actor.Lacks(identity.EditAgents, r.Agent)
	}
	return r, err
}

// Update changes a routine that the actor made, or whose agent they may edit.
func (s *Routines) Update(ctx context.Context, actor *identity.Actor, id string, in Changes) (Routine, error) {
	r, err := find(ctx, s.DB.Read, actor, id, identity.EditAgents)
	if err == nil && r.MayChange && !r.Enabled && in.Enabled != nil && *in.Enabled {
		var lost Reason
		if _, lost, err = s.ActorOf(ctx, r.mandate()); lost != "" {
			err = errRightsGone
		}
	}
	if err != nil {
		return Routine{}, err
	}
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if r, err = changeable(tx, id); err != nil {
			return err
		}
		prompt := r.Prompt
		if err := r.apply(in, time.Now()); err != nil {
			return err
		}
		tx.DoNamed(`
			UPDATE routines SET name = :name, prompt = :prompt, cron = :cron, next_run_at = :next_run_at, off_reason = :off_reason
			WHERE org_id = :org_id AND id = :id`, r)
		details := r.details()
		details["prompt_changed"] = r.Prompt != prompt
		tx.AffectsOnly("")
		tx.Record("routine.update", id, details)
		return nil
	})
	return r.Routine, err
}

// Delete removes such a routine, with its history. Its runs and their conversations stay.
func (s *Routines) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := changeable(tx, id)
		if err != nil {
			return err
		}
		tx.DoNamed(`DELETE FROM routines WHERE org_id = :org_id AND id = :id`, r)
		tx.AffectsOnly("")
		tx.Record("routine.delete", id, r.details())
		return nil
	})
}
