package trigger

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const maxPerOrganization = 200

// Basics is what every new trigger needs.
type Basics struct {
	Agent   string `json:"agent" doc:"The slug of a published agent that has a model."`
	Prompt  string `json:"prompt" doc:"What the agent is told with each event, in a new conversation."`
	Name    string `json:"name,omitempty" doc:"Default: the prompt's first words."`
	Enabled *bool  `json:"enabled,omitempty" doc:"Default: true."`
}

// Amendment is the fields of a trigger to replace.
type Amendment struct {
	Name     *string   `json:"name,omitempty"`
	Prompt   *string   `json:"prompt,omitempty"`
	Events   *[]string `json:"events,omitempty" doc:"A webhook's: such as push, or issues.opened for one action. Empty is all."`
	Enabled  *bool     `json:"enabled,omitempty" doc:"What comes while it is paused starts nothing, then or later."`
	TakeOver bool      `json:"take_over,omitempty" doc:"Have it run with your rights from now on."`
}

func (r *row) apply(in Amendment) error {
	var nameErr, promptErr, eventsErr error
	if in.Prompt != nil {
		r.Prompt, promptErr = routine.CheckPrompt(*in.Prompt)
	}
	if in.Name != nil {
		r.Name, nameErr = routine.CheckName(*in.Name, r.Prompt)
	}
	if in.Events != nil {
		eventsErr = r.setEvents(*in.Events)
	}
	if in.Enabled != nil {
		if r.Enabled = *in.Enabled; r.Enabled {
			r.OffReason = ""
		}
	}
	return errors.Join(nameErr, promptErr, eventsErr)
}

// details leave out the prompt, which is the creator's words.
func (r row) details() audit.Details {
	details := audit.Details{"kind": r.Kind, "agent": r.Agent, "enabled": r.Enabled}
	if m := r.Mailbox; m != nil {
		details["host"], details["username"], details["folder"], details["credential"] = m.Address(), m.Username, m.Folder, m.Credential
	} else {
		details["events"] = r.Events
	}
	return details
}

// newRow returns a trigger for an agent that the actor may run.
func (s *Triggers) newRow(ctx context.Context, actor *identity.Actor, kind Kind, in Basics, events []string) (row, error) {
	if err := requireManager(actor); err != nil {
		return row{}, err
	}
	spec, err := s.Routines.Agents.Runnable(ctx, actor, in.Agent)
	if err != nil {
		return row{}, err
	} else if spec.Model == "" {
		return row{}, fault.Field("agent", "the published version of %s has no model, so no event can run it", in.Agent)
	}
	r := row{Trigger: Trigger{ID: db.NewID("trg"), Kind: kind, Agent: in.Agent, CreatedBy: actor.MemberID, CreatedAt: db.Now()}, OrgID: actor.OrgID}
	err = r.apply(Amendment{Name: &in.Name, Prompt: &in.Prompt, Events: &events, Enabled: cmp.Or(in.Enabled, new(true))})
	return r, err
}

// create stores a trigger, together with what rest stores for its kind.
func (s *Triggers) create(ctx context.Context, actor *identity.Actor, r row, rest func(*identity.Tx)) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if r.AgentID, err = db.One[string](tx.Ctx, tx, "agent", `SELECT id FROM agents WHERE org_id = $1 AND slug = $2`, r.OrgID, r.Agent); err != nil {
			return err
		}
		if tx.Any(`SELECT 1 FROM triggers WHERE org_id = $1 LIMIT 1 OFFSET $2`, r.OrgID, maxPerOrganization-1) {
			return fault.New(fault.Conflict, "an organization has at most %d triggers; delete one first", maxPerOrganization)
		}
		tx.DoNamed(`
			INSERT INTO triggers (id, org_id, agent_id, kind, name, prompt, events, enabled, off_reason, revision, created_by, created_at)
			VALUES (:id, :org_id, :agent_id, :kind, :name, :prompt, :events, :enabled, '', 0, :created_by, :created_at)`, r)
		rest(tx)
		tx.AffectsOnly("")
		tx.Record("trigger.create", r.ID, r.details())
		return nil
	})
}

// steerable is find, for a change that decides what the agent hears: so the actor must be one who may run it.
func (s *Triggers) steerable(ctx context.Context, actor *identity.Actor, id string, kind Kind) (row, error) {
	r, err := s.find(ctx, s.DB.Read, actor, id, kind)
	if err == nil && actor.ReadOnly { // Change would refuse too, but only after a server was asked.
		err = identity.ErrReadOnly
	}
	if err == nil {
		_, err = s.Routines.Agents.Runnable(ctx, actor, r.Agent)
	}
	return r, err
}

// change stores what edit makes of a trigger. The details are added to the audit event's.
func (s *Triggers) change(ctx context.Context, actor *identity.Actor, id, action string, edit func(*identity.Tx, *row, audit.Details) error) (r row, err error) {
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if r, err = s.find(tx.Ctx, tx, actor, id, ""); err != nil {
			return err
		}
		more := audit.Details{}
		if err := edit(tx, &r, more); err != nil {
			return err
		}
		r.Revision++
		tx.DoNamed(`
			UPDATE triggers SET name = :name, prompt = :prompt, events = :events, enabled = :enabled, off_reason = :off_reason,
				created_by = :created_by, revision = :revision
			WHERE org_id = :org_id AND id = :id`, r)
		maps.Copy(more, r.details())
		tx.AffectsOnly("")
		tx.Record(action, id, more)
		return nil
	})
	return r, err
}

// Update changes a trigger, and has its GitHub hook follow.
func (s *Triggers) Update(ctx context.Context, actor *identity.Actor, id string, in Amendment) (Trigger, error) {
	resumes := in.Enabled != nil && *in.Enabled
	r, err := s.find(ctx, s.DB.Read, actor, id, "")
	if err == nil && (in.Prompt != nil || in.Events != nil || in.TakeOver || resumes) {
		r, err = s.steerable(ctx, actor, id, "")
	}
	if err == nil && resumes && !r.Enabled && !in.TakeOver {
		var lost routine.Reason
		if _, lost, err = s.creatorOf(ctx, r); lost != "" {
			err = errRightsGone
		}
	}
	if err != nil {
		return Trigger{}, err
	}
	var before row
	r, err = s.change(ctx, actor, id, "trigger.update", func(tx *identity.Tx, r *row, details audit.Details) error {
		before = *r
		if err := r.apply(in); err != nil {
			return err
		}
		if in.TakeOver {
			r.CreatedBy, r.OffReason, details["taken_from"] = actor.MemberID, "", before.CreatedBy
		}
		if r.Mailbox != nil && r.Enabled && !before.Enabled {
			r.Mailbox.startAfresh()
			r.Mailbox.store(tx)
		}
		if !slices.Equal(r.hookEvents(), before.hookEvents()) {
			r.outdateHook(tx)
		}
		details["prompt_changed"] = r.Prompt != before.Prompt
		return nil
	})
	switch {
	case err != nil:
		return Trigger{}, err
	case r.Mailbox != nil && r.Enabled && !before.Enabled:
		return s.checked(ctx, actor, r)
	case r.GitHub != nil && r.GitHub.Problem != "" && in.Events != nil:
		s.refreshHook(ctx, actor, r)
	}
	return s.Get(ctx, actor, id)
}

// Delete removes a trigger with its deliveries and then, best effort, its GitHub hook or OAuth grant. Its runs stay.
func (s *Triggers) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := s.find(tx.Ctx, tx, actor, id, "")
		if err == nil {
			tx.AffectsOnly("")
			s.remove(tx, r)
		}
		return err
	})
}

// AgentRemoving deletes the triggers of an agent that is being deleted.
func (s *Triggers) AgentRemoving(tx *identity.Tx, agentID string) {
	rows, err := db.All[row](tx.Ctx, tx, selectTriggers+` WHERE t.org_id = $1 AND t.agent_id = $2`, tx.Actor.OrgID, agentID)
	tx.Check(err)
	for _, r := range rows {
		if err := s.complete(tx.Ctx, tx, &r); err != nil {
			tx.Check(err)
			return
		}
		s.remove(tx, r)
	}
}

func (s *Triggers) remove(tx *identity.Tx, r row) {
	if r.Mailbox != nil {
		s.dropCredential(tx, *r.Mailbox)
	} else {
		tx.Check(vault.Delete(tx.Ctx, tx, r.secretItem()))
		tx.Then(func() { s.tryToUnregister(tx.Ctx, r.GitHub) })
	}
	tx.DoNamed(`DELETE FROM triggers WHERE org_id = :org_id AND id = :id`, r)
	tx.Record("trigger.delete", r.ID, r.details())
}
