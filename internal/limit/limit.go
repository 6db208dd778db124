// Package limit keeps rate limits and daily quotas on tool calls. Every limit that
// covers a call applies to it, so no limit can loosen another.
package limit

import (
	"cmp"
	"context"
	"database/sql"
	"sync"
	"sync/atomic"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	maxCalls = 1_000_000_000
	// Each authority has a share of its own, so that nobody can leave an admin no room.
	maxOfOrganization, maxOfOthers = 1000, 20
)

// Limits is the limits, and what has been used of them.
type Limits struct {
	DB          *db.DB
	Directory   *identity.Directory
	Connections *connection.Registry
	Agents      *agent.Agents
	Node        *cluster.Node

	mu     sync.Mutex // guards meters; a call takes it only after a change
	meters map[string]*meter
	saving sync.Mutex

	era        atomic.Int64 // grows whenever the replicas change, and so may an organization's Home
	takingOver sync.Mutex
}

// Per says who shares a count.
type Per string

// The ways to count.
const (
	EachPerson Per = "person"
	Together   Per = "all"
)

// Authority says whose limit it is. Admins may change any, but for those on a personal account.
type Authority string

// The authorities.
const (
	OfOrganization Authority = "organization"
	OfConnection   Authority = "connection"
	OfAgent        Authority = "agent"
)

// Terms is what a limit allows, and which calls it covers: those that match all that it names.
type Terms struct {
	Calls        int64  `json:"calls" doc:"How many calls a period allows."`
	Period       Period `json:"period" enum:"second,minute,hour,day" doc:"Periods follow the clock, in UTC."`
	Per          Per    `json:"per,omitempty" enum:"person,all" doc:"Count for each person, which is the default, or for all together."`
	MemberID     string `json:"member_id,omitempty" doc:"Cover only this member's calls."`
	Agent        string `json:"agent,omitempty" doc:"Cover only calls through this agent."`
	ConnectionID string `json:"connection_id,omitempty" doc:"Cover only calls to this connection."`
	Tool         string `json:"tool,omitempty" doc:"Cover only this tool, by its server's own name for it."`
}

// Allowance is the part of a limit that can be changed.
type Allowance struct {
	Calls int64 `json:"calls" doc:"How many calls a period allows."`
}

type row struct {
	ID, OrgID, OwnerID string
	Authority          Authority
	Terms
	AgentID  sql.NullString
	Revision int64
}

const selectRows = `
	SELECT id, org_id, owner_id, authority, calls, period, per, member_id, agent, agent_id, COALESCE(connection_id, '') AS connection_id, tool, revision
	FROM call_limits WHERE org_id = $1 AND owner_id IN ($1, $2) `

func (r row) details() audit.Details {
	return audit.Details{
		"calls": r.Calls, "period": r.Period, "per": r.Per, "authority": r.Authority,
		"member_id": r.MemberID, "agent": r.Agent, "connection_id": r.ConnectionID, "tool": r.Tool,
	}
}

func checkCalls(calls int64) error {
	if calls < 1 || calls > maxCalls {
		return fault.Field("calls", "a limit allows from 1 to %d calls", maxCalls)
	}
	return nil
}

func (t *Terms) check() (err error) {
	t.Per = cmp.Or(t.Per, EachPerson)
	switch {
	case t.Period.seconds() == 0:
		return fault.Field("period", "a period is second, minute, hour or day")
	case t.Per != EachPerson && t.Per != Together:
		return fault.Field("per", "a limit counts per person, or for all")
	case t.Per == Together && t.MemberID != "":
		return fault.Field("per", "a limit on one member counts only that person's calls")
	case t.Tool == "*":
		return fault.Field("tool", "leave the tool out to cover all of them")
	}
	t.Tool, err = identity.Line("tool", t.Tool)
	return cmp.Or(checkCalls(t.Calls), err)
}

// Create adds a limit, under the highest authority that the actor has over what it covers.
func (l *Limits) Create(ctx context.Context, actor *identity.Actor, terms Terms) (Limit, error) {
	if err := cmp.Or(actor.RequireUnscoped(), terms.check()); err != nil {
		return Limit{}, err
	}
	r, s := row{ID: db.NewID("lim"), OrgID: actor.OrgID, OwnerID: actor.OrgID, Terms: terms}, l.sightOf(actor)
	err := l.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		c, a, err := s.covered(ctx, terms)
		switch {
		case err != nil:
			return err
		case terms.ConnectionID != "" && !c.Visible:
			return fault.Field("connection_id", "there is no such connection")
		case terms.Agent != "" && a.ID == "":
			return fault.Field("agent", "there is no such agent")
		case c.Scope == connection.Personal && c.Manageable:
			r.Authority, r.OwnerID = OfConnection, c.OwnerID
		case s.isAdmin && c.Scope != connection.Personal:
			r.Authority = OfOrganization
		case c.Manageable:
			r.Authority = OfConnection
		case a.MayPublish && c.Scope != connection.Personal:
			r.Authority, r.AgentID = OfAgent, sql.NullString{String: a.ID, Valid: true}
		default:
			return fault.New(fault.Forbidden, "you can limit only a connection that you manage or an agent that you may publish")
		}
		if terms.MemberID != "" && !tx.Any(`SELECT 1 FROM members WHERE org_id = $1 AND id = $2 AND removed_at IS NULL`, r.OrgID, terms.MemberID) {
			return fault.Field("member_id", "there is no such member")
		}
		tx.DoNamed(`
			INSERT INTO call_limits (id, org_id, owner_id, authority, calls, period, per, member_id, agent, agent_id, connection_id, tool, revision)
			VALUES (:id, :org_id, :owner_id, :authority, :calls, :period, :per, :member_id, :agent, :agent_id, NULLIF(:connection_id, ''), :tool, 0)`, r)
		r.record(tx, "limit.create")
		return checkRoom(tx, r)
	})
	if err != nil {
		return Limit{}, err
	}
	return s.view(ctx, r)
}

func checkRoom(tx *identity.Tx, r row) error {
	most, column, holder := maxOfOrganization, "org_id", r.OrgID
	switch r.Authority {
	case OfConnection:
		most, column, holder = maxOfOthers, "connection_id", r.ConnectionID
	case OfAgent:
		most, column, holder = maxOfOthers, "agent_id", r.AgentID.String
	}
	if tx.Any(`SELECT 1 FROM call_limits WHERE owner_id = $1 AND authority = $2 AND `+column+` = $3 GROUP BY authority HAVING COUNT(*) > $4`, r.OwnerID, r.Authority, holder, most) {
		return fault.New(fault.Conflict, "there is room for only %d such limits", most)
	}
	return nil
}

func (r row) record(tx *identity.Tx, action string) {
	if r.OwnerID != r.OrgID {
		tx.AffectsOnly(r.OwnerID)
	}
	tx.Record(action, r.ID, r.details())
}

// changeable returns a limit that the actor may change.
func (s *sight) changeable(tx *identity.Tx, id string) (row, error) {
	if err := s.actor.RequireUnscoped(); err != nil {
		return row{}, err
	}
	r, err := db.One[row](tx.Ctx, tx, "limit", selectRows+`AND id = $3`, s.actor.OrgID, s.actor.PersonID, id)
	if err != nil {
		return r, err
	}
	switch rights, err := s.rightsOver(tx.Ctx, r); {
	case err != nil, rights.change:
		return r, err
	case !rights.see:
		return r, fault.NoSuch("limit")
	}
	return r, fault.New(fault.Forbidden, "this limit is not yours to change; an admin can change it")
}

// Update changes how many calls a limit allows, and keeps its counts. A limit that an admin changes becomes the organization's.
func (l *Limits) Update(ctx context.Context, actor *identity.Actor, id string, in Allowance) (Limit, error) {
	var r row
	s := l.sightOf(actor)
	err := l.Directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if r, err = s.changeable(tx, id); err != nil {
			return err
		}
		if r.Calls = in.Calls; s.isAdmin && r.OwnerID == r.OrgID {
			r.Authority, r.AgentID = OfOrganization, sql.NullString{}
		}
		r.Revision++
		tx.DoNamed(`UPDATE call_limits SET calls = :calls, authority = :authority, agent_id = :agent_id, revision = :revision WHERE org_id = :org_id AND id = :id`, r)
		r.record(tx, "limit.update")
		return checkCalls(r.Calls)
	})
	if err != nil {
		return Limit{}, err
	}
	return s.view(ctx, r)
}

// Delete removes a limit.
func (l *Limits) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	return l.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := l.sightOf(actor).changeable(tx, id)
		if err != nil {
			return err
		}
		tx.DoNamed(`DELETE FROM call_limits WHERE org_id = :org_id AND id = :id`, r)
		r.record(tx, "limit.delete")
		return nil
	})
}
