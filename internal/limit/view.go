package limit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Limit is a limit with its use in the current period.
type Limit struct {
	ID string `json:"id"`
	Terms
	Member     string    `json:"member,omitempty"`
	Connection string    `json:"connection,omitempty"`
	Authority  Authority `json:"authority" enum:"organization,connection,agent" doc:"Who can change it besides admins: nobody, the connection's managers, or the agent's publishers."`
	MayChange  bool      `json:"may_change"`
	Used       int64     `json:"used" doc:"In this period. Where each person has a count: the named member's, or else yours."`
	Busiest    []Spender `json:"busiest,omitempty" doc:"The five highest counts, if each person has one and you may change the limit."`
	ResetsAt   time.Time `json:"resets_at"`
}

// Spender is one person's count.
type Spender struct {
	MemberID string `json:"member_id"`
	Member   string `json:"member"`
	Used     int64  `json:"used"`
}

// Filter asks for a page of limits.
type Filter struct {
	ConnectionID string `query:"connection_id" doc:"Only those that name this connection."`
	Agent        string `query:"agent" doc:"Only those that name this agent."`
	db.Paging
}

// sight is what one actor knows of the things that limits name, for one operation.
type sight struct {
	*Limits
	actor       *identity.Actor
	isAdmin     bool
	connections map[string]connection.Found
	agents      map[string]agent.Agent
}

func (l *Limits) sightOf(actor *identity.Actor) *sight {
	return &sight{l, actor, actor.Reach(identity.OrgSettings) != "", map[string]connection.Found{"": {}}, map[string]agent.Agent{"": {}}}
}

// lookUp asks once for each key. What the actor may not know of is the zero value.
func lookUp[T any](known map[string]T, key string, find func() (T, error)) (T, error) {
	if _, ok := known[key]; !ok {
		found, err := find()
		if err != nil {
			if found = *new(T); fault.KindOf(err) == "" {
				return found, err
			}
		}
		known[key] = found
	}
	return known[key], nil
}

func (s *sight) covered(ctx context.Context, t Terms) (connection.Found, agent.Agent, error) {
	c, err1 := lookUp(s.connections, t.ConnectionID, func() (connection.Found, error) { return s.Connections.Seen(ctx, s.DB.Read, s.actor, t.ConnectionID) })
	a, err2 := lookUp(s.agents, t.Agent, func() (agent.Agent, error) { return s.Agents.Get(ctx, s.actor, t.Agent) })
	return c, a, cmp.Or(err1, err2)
}

// readConnections spares covered a query for each row.
func (s *sight) readConnections(ctx context.Context, rows []row) error {
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.ConnectionID
	}
	found, err := s.Connections.ByIDs(ctx, s.DB.Read, s.actor, ids)
	for id, f := range found {
		if s.connections[id] = f; !f.Visible {
			s.connections[id] = connection.Found{}
		}
	}
	return err
}

type rights struct{ see, change bool }

func (s *sight) rightsOver(ctx context.Context, r row) (rights, error) {
	c, a, err := s.covered(ctx, r.Terms)
	change := s.isAdmin && r.OwnerID == r.OrgID || r.Authority == OfConnection && c.Manageable || r.Authority == OfAgent && a.MayPublish
	knowsWhatItNames := (r.ConnectionID == "" || c.Visible) && (r.Agent == "" || a.ID != "")
	isConcerned := r.MemberID == "" || r.MemberID == s.actor.MemberID || c.Manageable || a.MayPublish
	return rights{change || knowsWhatItNames && isConcerned, change}, err
}

func (s *sight) view(ctx context.Context, r row) (Limit, error) {
	views, err := s.views(ctx, []row{r})
	if err != nil {
		return Limit{}, err
	}
	return views[0], nil
}

// views asks the other replicas once for all the rows.
func (s *sight) views(ctx context.Context, rows []row) (views []Limit, err error) {
	if !identity.InBatch(ctx) {
		err = s.collect(ctx, s.metersOf(rows...))
	}
	views = make([]Limit, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		views[i], err = s.describe(ctx, rows[i])
	}
	return views, err
}

func (s *sight) describe(ctx context.Context, r row) (Limit, error) {
	rights, err := s.rightsOver(ctx, r)
	if err != nil || identity.InBatch(ctx) { // A meter must not follow a change that may be undone.
		return Limit{ID: r.ID, Terms: r.Terms, Authority: r.Authority, MayChange: rights.change}, err
	}
	m := s.metersOf(r)[0]
	used, endsAt := m.read(time.Now())
	v := Limit{
		ID: r.ID, Terms: r.Terms, Connection: s.connections[r.ConnectionID].Name, Authority: r.Authority, MayChange: rights.change,
		Used: used[m.counterOf(cmp.Or(r.MemberID, s.actor.MemberID))], ResetsAt: time.Unix(endsAt, 0).UTC(),
	}
	var named []string
	if r.MemberID != "" {
		named = append(named, r.MemberID)
	} else if r.Per == EachPerson && rights.change {
		v.Busiest = busiest(used)
	}
	for _, spender := range v.Busiest {
		named = append(named, spender.MemberID)
	}
	people, err := s.Directory.Subjects(ctx, s.actor, named...)
	v.Member = people[r.MemberID].Name
	for i := range v.Busiest {
		v.Busiest[i].Member = people[v.Busiest[i].MemberID].Name
	}
	return v, err
}

func busiest(used map[string]int64) (spenders []Spender) {
	const shown = 5
	for id, n := range used {
		spenders = append(spenders, Spender{MemberID: id, Used: n})
	}
	slices.SortFunc(spenders, func(a, b Spender) int {
		return cmp.Or(cmp.Compare(b.Used, a.Used), strings.Compare(a.MemberID, b.MemberID))
	})
	return spenders[:min(len(spenders), shown)]
}

// List returns the limits that the actor may change, and those that could cover their own calls and name nothing hidden from them.
func (l *Limits) List(ctx context.Context, actor *identity.Actor, f Filter) (db.Page[Limit], error) {
	rows, err := db.All[row](ctx, l.DB.Read, selectRows+`AND id > $3 AND ($4 = '' OR connection_id = $4) AND ($5 = '' OR agent = $5) ORDER BY id`,
		actor.OrgID, actor.PersonID, f.Cursor, f.ConnectionID, f.Agent)
	if err := cmp.Or(actor.RequireUnscoped(), err); err != nil {
		return db.Page[Limit]{}, err
	}
	var seen []row
	s := l.sightOf(actor)
	const atOnce = 100
	for i := 0; i < len(rows) && len(seen) <= f.Limit; i++ {
		if i%atOnce == 0 {
			err = s.readConnections(ctx, rows[i:min(i+atOnce, len(rows))])
		}
		rights, rightsErr := s.rightsOver(ctx, rows[i])
		if err := cmp.Or(err, rightsErr); err != nil {
			return db.Page[Limit]{}, err
		} else if rights.see {
			seen = append(seen, rows[i])
		}
	}
	views, err := s.views(ctx, seen)
	return db.Cut(views, f.Paging, func(v Limit) string { return v.ID }), err
}
