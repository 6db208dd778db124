package channel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const maxPerOrganization = 100

// NewChannel asks for a channel.
type NewChannel struct {
	Service       string   `json:"service" enum:"slack,telegram"`
	Agent         string   `json:"agent" doc:"The slug of a published agent that has a model."`
	BotToken      string   `json:"bot_token" writeOnly:"true" doc:"Slack's bot token (xoxb-), or the token from Telegram's BotFather."`
	AppToken      string   `json:"app_token,omitempty" writeOnly:"true" doc:"Slack's app-level token (xapp-)."`
	Audience      Audience `json:"audience,omitempty" enum:"members,visitors,workspace" doc:"What unlinked senders get: no answer; the model without tools (the default); or, inside the workspace, the organization's accounts too."`
	GroupID       string   `json:"group_id,omitempty" doc:"On Telegram, the group whose members are the workspace."`
	PublicAnswers bool     `json:"public_answers,omitempty" doc:"Posts in the thread even an answer that used a personal account."`
}

// Changes are the fields of a channel to replace.
type Changes struct {
	BotToken      string    `json:"bot_token,omitempty" writeOnly:"true" doc:"A new token of the same bot."`
	AppToken      string    `json:"app_token,omitempty" writeOnly:"true"`
	Audience      *Audience `json:"audience,omitempty" enum:"members,visitors,workspace" doc:"Changing it makes you the sponsor."`
	GroupID       *string   `json:"group_id,omitempty"`
	PublicAnswers *bool     `json:"public_answers,omitempty"`
	Enabled       *bool     `json:"enabled,omitempty"`
}

var (
	tokenShape = regexp.MustCompile(`^[A-Za-z0-9:._-]{1,500}$`)
	groupShape = regexp.MustCompile(`^(-[0-9]{1,20})?$`)
)

// identify asks the service whose the tokens are.
func (s *Channels) identify(ctx context.Context, service Service, tokens Tokens) (Bot, error) {
	switch {
	case !tokenShape.MatchString(tokens.Bot):
		return Bot{}, fault.Field("bot_token", "paste the token alone, without quotes or spaces")
	case service.HasAppToken && !tokenShape.MatchString(tokens.App):
		return Bot{}, fault.Field("app_token", "paste the token alone, without quotes or spaces")
	case !service.HasAppToken && tokens.App != "":
		return Bot{}, fault.Field("app_token", "%s has no app-level token", service.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	bot, err := service.Client(s.HTTP, tokens).Identify(ctx)
	if failure := failureOf(err); failure.IsFinal {
		field := "bot_token"
		if failure.IsOfAppToken {
			field = "app_token"
		}
		return bot, fault.Field(field, "%s refused: %s", service.Name, tokens.without(failure.Reason))
	} else if err != nil {
		return bot, fault.New(fault.Unavailable, "%s could not be reached: %s", service.Name, tokens.without(failure.Reason))
	}
	return bot, nil
}

func (r row) checkAudience(service Service) error {
	switch {
	case r.Audience != Members && r.Audience != Visitors && r.Audience != Workspace:
		return fault.Field("audience", "the audience is members, visitors or workspace")
	case service.HasWorkspaces && r.GroupID != "":
		return fault.Field("group_id", "%s has workspaces, and needs no group to stand for one", service.Name)
	case !groupShape.MatchString(r.GroupID), !service.HasWorkspaces && r.Audience == Workspace && r.GroupID == "":
		return fault.Field("group_id", "give the id of the group whose members are the workspace, such as -1001234567890")
	}
	return nil
}

// checkSponsor refuses an actor who could not make the runs of unlinked senders themselves.
func (s *Channels) checkSponsor(ctx context.Context, actor *identity.Actor, slug string) error {
	spec, err := s.Agents.Runnable(ctx, actor, slug)
	if err == nil && spec.Model == "" {
		err = fault.Field("agent", "the published version of %s has no model, so it cannot chat", slug)
	}
	return err
}

func (r row) details() audit.Details {
	return audit.Details{
		"service": r.Service, "agent": r.Agent, "bot": r.Bot, "audience": r.Audience, "group_id": r.GroupID, "public_answers": r.PublicAnswers, "enabled": r.Enabled,
	}
}

func (s *Channels) putTokens(tx *identity.Tx, r row, tokens Tokens) {
	plain, _ := json.Marshal(tokens) // Strings always encode.
	tx.Check(s.Vault.Put(tx.Ctx, tx, r.item(), plain))
}

// Create has a bot answer as an agent, once its service has accepted the tokens.
func (s *Channels) Create(ctx context.Context, actor *identity.Actor, in NewChannel) (Channel, error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return Channel{}, err
	}
	service, tokens := s.Service(in.Service), Tokens{strings.TrimSpace(in.BotToken), strings.TrimSpace(in.AppToken)}
	if service.Name == "" {
		return Channel{}, fault.Field("service", "the service is slack or telegram")
	}
	r := row{OrgID: actor.OrgID, Channel: Channel{
		ID: db.NewID("chn"), Service: service.Key, Agent: in.Agent, Audience: cmp.Or(in.Audience, Visitors), GroupID: strings.TrimSpace(in.GroupID),
		PublicAnswers: in.PublicAnswers, SponsorID: actor.MemberID, Enabled: true, Status: Connecting, CreatedAt: db.Now(),
	}}
	if err := cmp.Or(s.checkSponsor(ctx, actor, in.Agent), r.checkAudience(service)); err != nil {
		return Channel{}, err
	}
	bot, err := s.identify(ctx, service, tokens)
	if err != nil {
		return Channel{}, err
	}
	r.BotID, r.Bot, r.WorkspaceID, r.Workspace = bot.ID, oneLine(bot.Name), bot.WorkspaceID, oneLine(bot.Workspace)
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if r.AgentID, err = db.One[string](tx.Ctx, tx, "agent", `SELECT id FROM agents WHERE org_id = $1 AND slug = $2`, r.OrgID, r.Agent); err != nil {
			return err
		}
		if tx.Any(`SELECT 1 FROM channels WHERE service = $1 AND workspace_id = $2 AND bot_id = $3`, r.Service, r.WorkspaceID, r.BotID) {
			return fault.Taken("bot_token", "this bot has a channel already; make another bot for another agent")
		} else if tx.Any(`SELECT 1 FROM channels WHERE org_id = $1 LIMIT 1 OFFSET $2`, r.OrgID, maxPerOrganization-1) {
			return fault.New(fault.Conflict, "an organization has at most %d channels; delete one first", maxPerOrganization)
		}
		tx.DoNamed(`
			INSERT INTO channels (id, org_id, agent_id, service, bot_id, bot, workspace_id, workspace, audience, group_id, public_answers, sponsor_id,
				enabled, revision, status, last_error, created_at)
			VALUES (:id, :org_id, :agent_id, :service, :bot_id, :bot, :workspace_id, :workspace, :audience, :group_id, :public_answers, :sponsor_id,
				:enabled, 0, :status, '', :created_at)`, r)
		s.putTokens(tx, r, tokens)
		s.record(tx, "channel.create", r, r.details())
		r, err = find(tx.Ctx, tx, r.OrgID, r.ID)
		return err
	})
	return r.Channel, err
}

func (s *Channels) record(tx *identity.Tx, action string, r row, details audit.Details) {
	tx.AffectsOnly("")
	tx.Record(action, r.ID, details)
	tx.Then(s.changed.ring)
}

// newTokens returns a channel's tokens with those that are given in their place, or nil if none is.
func (s *Channels) newTokens(ctx context.Context, r row, in Changes) (*Tokens, error) {
	if in.BotToken == "" && in.AppToken == "" {
		return nil, nil
	}
	old, err := s.tokensOf(ctx, r)
	if err != nil && !errors.Is(err, vault.ErrBroken) {
		return nil, err
	}
	tokens := Tokens{strings.TrimSpace(cmp.Or(in.BotToken, old.Bot)), strings.TrimSpace(cmp.Or(in.AppToken, old.App))}
	bot, err := s.identify(ctx, s.Service(r.Service), tokens)
	if err == nil && (bot.ID != r.BotID || bot.WorkspaceID != r.WorkspaceID) { // What waits to be said is for this bot's chats.
		err = fault.Field("bot_token", "this is the token of another bot; give that one a channel of its own")
	}
	return &tokens, err
}

// Update changes a channel.
func (s *Channels) Update(ctx context.Context, actor *identity.Actor, id string, in Changes) (Channel, error) {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return Channel{}, err
	}
	r, err := find(ctx, s.DB.Read, actor.OrgID, id)
	if err != nil {
		return Channel{}, err
	}
	tokens, err := s.newTokens(ctx, r, in)
	if err != nil {
		return Channel{}, err
	}
	maySponsor := s.checkSponsor(ctx, actor, r.Agent)
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if r, err = find(tx.Ctx, tx, actor.OrgID, id); err != nil {
			return err
		}
		before := r
		r.Audience, r.GroupID = *cmp.Or(in.Audience, &r.Audience), strings.TrimSpace(*cmp.Or(in.GroupID, &r.GroupID))
		r.PublicAnswers, r.Enabled = *cmp.Or(in.PublicAnswers, &r.PublicAnswers), *cmp.Or(in.Enabled, &r.Enabled)
		if err := r.checkAudience(s.Service(r.Service)); err != nil {
			return err
		}
		if r.Audience != Members && (r.Audience != before.Audience || r.GroupID != before.GroupID) {
			if r.SponsorID = actor.MemberID; maySponsor != nil {
				return maySponsor
			}
		}
		if tokens != nil {
			s.putTokens(tx, r, *tokens)
		}
		if tokens != nil || r.Enabled != before.Enabled {
			r.Revision, r.Status = r.Revision+1, map[bool]Status{true: Connecting, false: Off}[r.Enabled]
		}
		tx.DoNamed(`
			UPDATE channels SET audience = :audience, group_id = :group_id, public_answers = :public_answers, sponsor_id = :sponsor_id,
				enabled = :enabled, revision = :revision, status = :status
			WHERE org_id = :org_id AND id = :id`, r)
		details := r.details()
		details["tokens_changed"] = tokens != nil
		s.record(tx, "channel.update", r, details)
		r, err = find(tx.Ctx, tx, r.OrgID, id)
		return err
	})
	return r.Channel, err
}

// Delete removes a channel with its tokens. Its runs and their conversations stay.
func (s *Channels) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	if err := actor.Require(identity.ManageChannels); err != nil {
		return err
	}
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := find(tx.Ctx, tx, actor.OrgID, id)
		if err == nil {
			tx.AffectsOnly("")
			s.remove(tx, r)
		}
		return err
	})
}

// remove also drops the links that only this channel had a use for.
func (s *Channels) remove(tx *identity.Tx, r row) {
	tx.Check(vault.Delete(tx.Ctx, tx, r.item()))
	tx.DoNamed(`DELETE FROM channels WHERE org_id = :org_id AND id = :id`, r)
	tx.DoNamed(`
		DELETE FROM chat_accounts WHERE org_id = :org_id AND service = :service AND workspace_id = :workspace_id
		AND NOT EXISTS (SELECT 1 FROM channels c WHERE c.org_id = :org_id AND c.service = :service AND c.workspace_id = :workspace_id)`, r)
	tx.Record("channel.delete", r.ID, r.details())
	tx.Then(s.changed.ring)
}

// RemovingAgent deletes an agent's channels, within its deletion.
func (s *Channels) RemovingAgent(tx *identity.Tx, agentID string) {
	rows, err := db.All[row](tx.Ctx, tx, selectChannels+` AND c.agent_id = $2`, tx.Actor.OrgID, agentID)
	tx.Check(err)
	for _, r := range rows {
		s.remove(tx, r)
	}
}

// Leaving drops, within a removal or a reset, the links of members whose keys have ended, and closes to
// unlinked senders the channels of a sponsor who has left.
func Leaving(tx *identity.Tx) {
	for _, table := range []string{"chat_accounts", "chat_link_codes"} {
		tx.Do(`DELETE FROM `+table+` WHERE org_id = $1 AND EXISTS (SELECT 1 FROM api_keys k WHERE k.id = key_id AND k.revoked_at IS NOT NULL)`, tx.Actor.OrgID)
	}
	tx.Do(`
		UPDATE channels SET audience = $1, last_error = $2, last_error_at = $3
		WHERE org_id = $4 AND audience <> $1 AND EXISTS (SELECT 1 FROM members m WHERE m.id = sponsor_id AND m.removed_at IS NOT NULL)`,
		Members, "its sponsor has left, so it now answers only linked members", db.Now(), tx.Actor.OrgID)
}
