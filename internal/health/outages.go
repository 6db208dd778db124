package health

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/notice"
)

// suspect is a server that has been other than people were last told.
type suspect struct {
	target
	since db.Time
}

// note takes in how a server was found, and returns since when that has been news, if it is.
func (m *Monitor) note(h connection.Health) (since db.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A connection that has never worked is still being set up, by someone who sees its error.
	wentDown := !m.isDown[h.ID] && h.State == connection.Failing && (h.HasListed || m.hasWorked[h.ID])
	if cameBack := m.isDown[h.ID] && h.State == connection.OK; !wentDown && !cameBack {
		delete(m.suspects, h.ID)
	} else if _, known := m.suspects[h.ID]; !known {
		m.suspects[h.ID] = suspect{target{h.OrgID, h.ID}, db.Now()}
	}
	return m.suspects[h.ID].since
}

// judgeSuspects takes in what calls and other probes have found. What has been news for the whole grace is probed again, and then told.
func (m *Monitor) judgeSuspects(ctx context.Context) error {
	if err := m.recall(ctx, &m.isDown, selectDown); err != nil {
		return err
	}
	for _, c := range m.Connections.Living() {
		if c.Scope != connection.Personal {
			m.note(c.Health())
		}
	}
	hasLasted := func(since db.Time) bool { return !since.IsZero() && time.Since(since.Time) >= m.Grace }
	var ripe []target
	m.mu.Lock()
	for _, s := range m.suspects {
		if hasLasted(s.since) {
			ripe = append(ripe, s.target)
		}
	}
	m.mu.Unlock()

	m.probeAll(ctx, ripe, func(h connection.Health) {
		since, isDown := m.note(h), h.State == connection.Failing
		if !hasLasted(since) {
			return
		}
		err := m.DB.Transact(ctx, func(tx *sqlx.Tx) error {
			if isDown {
				return m.beginOutage(ctx, tx, h, since)
			}
			return m.endOutage(ctx, tx, h)
		})
		if m.report(ctx, err); err == nil {
			m.mu.Lock()
			defer m.mu.Unlock()
			m.isDown[h.ID] = isDown
			delete(m.suspects, h.ID)
		}
	})
	return nil
}

// outage is a row that exists from the one notice to the other. Whoever inserts or deletes it sends that notice.
type outage struct {
	ID      string
	BeganAt db.Time
	Told    db.List[listener]
}

// listener is a member who hears of an outage, and the page where it concerns them.
type listener struct {
	MemberID string `json:"member_id"`
	Path     string `json:"path"`
}

func (m *Monitor) beginOutage(ctx context.Context, tx *sqlx.Tx, h connection.Health, since db.Time) error {
	listeners, err := listenersOf(ctx, tx, h.Row)
	if err != nil {
		return err
	}
	begun, err := db.All[outage](ctx, tx, `
		INSERT INTO outages (connection_id, org_id, id, began_at, told) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING id, began_at, told`,
		h.ID, h.OrgID, db.NewID("out"), since, listeners)
	if len(begun) == 0 {
		return err
	}
	return m.tell(ctx, tx, notice.ServerDown, begun[0], h)
}

func (m *Monitor) endOutage(ctx context.Context, tx *sqlx.Tx, h connection.Health) error {
	ended, err := db.All[outage](ctx, tx, `DELETE FROM outages WHERE org_id = $1 AND connection_id = $2 RETURNING id, began_at, told`, h.OrgID, h.ID)
	if len(ended) == 0 {
		return err
	}
	return m.tell(ctx, tx, notice.ServerRecovered, ended[0], h)
}

func (m *Monitor) tell(ctx context.Context, tx *sqlx.Tx, kind notice.Kind, o outage, h connection.Health) error {
	facts := notice.Facts{ConnectionID: h.ID, Connection: h.Name, Reason: h.Reason, Since: o.BeganAt}
	for _, l := range o.Told {
		if err := m.Notices.Post(ctx, tx, notice.Message{To: []string{l.MemberID}, Kind: kind, Key: o.ID, Facts: facts, Path: l.Path}); err != nil {
			return err
		}
	}
	return nil
}

// listenersOf returns the admins, and the owners of the published agents that use a connection, who may not be able to see it.
func listenersOf(ctx context.Context, q db.Querier, row connection.Row) (listeners db.List[listener], err error) {
	admins, err1 := identity.Admins(ctx, q, row.OrgID)
	dependents, err2 := agent.Dependents(ctx, q, row.OrgID, row.ID)
	for _, id := range admins {
		listeners = append(listeners, listener{id, "/mcp-servers/" + row.ID})
	}
	for _, d := range dependents {
		if !slices.ContainsFunc(listeners, func(l listener) bool { return l.MemberID == d.CreatedBy }) {
			listeners = append(listeners, listener{d.CreatedBy, "/agents/" + d.Slug})
		}
	}
	return listeners, cmp.Or(err1, err2)
}
