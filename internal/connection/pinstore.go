package connection

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/pin"
)

const (
	// maxHistory bounds the accepted changes that are kept of one connection.
	maxHistory = 100
	// maxNamed bounds the changes that one audit event names.
	maxNamed = 50
)

// originOf says which server a connection's pins are of. Paths, queries and arguments can hold
// credentials, and a new credential must not accept a change, so only the host counts.
func originOf(row Row) string {
	var host string
	if u, err := url.Parse(row.ShownURL); err == nil {
		host = strings.ToLower(u.Host)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(host)))
}

type storedPins struct {
	ConnectionID, Origin string
	Revision             int64
	Content              []byte
}

var acceptedPins = &db.Lookup[storedPins]{
	Query: `SELECT connection_id, origin, revision, content FROM pins WHERE org_id = $1 AND connection_id IN`, KeyOf: func(p storedPins) string { return p.ConnectionID },
}

// loadPins returns a connection's pins, which are empty if it has moved to another host.
func loadPins(ctx context.Context, q db.Querier, row Row) (*pinned, error) {
	found, err := acceptedPins.Get(ctx, q, row.ID, row.OrgID)
	if err != nil || len(found) == 0 {
		return &pinned{Pins: new(pin.Pins)}, err
	}
	stored := found[0]
	pins := &pinned{Pins: new(pin.Pins), revision: stored.Revision}
	if pins.isMoved = stored.Origin != originOf(row); pins.isMoved {
		return pins, nil
	}
	return pins, json.Unmarshal(stored.Content, pins.Pins, verbatim)
}

// savePins stores pins, with the changes that were accepted on the way to them.
func savePins(ctx context.Context, tx *sqlx.Tx, row Row, pins *pinned, accepted []pin.Change, memberID string) error {
	content, err := json.Marshal(pins.Pins, verbatim)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO pins (connection_id, org_id, origin, revision, tools, content) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (connection_id) DO UPDATE SET origin = excluded.origin, revision = excluded.revision,
			tools = excluded.tools, content = excluded.content`,
		row.ID, row.OrgID, originOf(row), pins.revision, db.List[string](pins.ProbedTools()), content)
	if err != nil || len(accepted) == 0 {
		return err
	}
	now := db.Now()
	for _, change := range accepted[:min(len(accepted), maxHistory)] {
		if content, err = json.Marshal(change, verbatim); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO definition_changes (id, connection_id, org_id, member_id, accepted_at, content) VALUES ($1, $2, $3, $4, $5, $6)`,
			db.NewID("def"), row.ID, row.OrgID, memberID, now, content)
		if err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `
		DELETE FROM definition_changes WHERE org_id = $1 AND connection_id = $2 AND id NOT IN (
			SELECT id FROM definition_changes WHERE org_id = $1 AND connection_id = $2 ORDER BY id DESC LIMIT $3)`, row.OrgID, row.ID, maxHistory)
	return err
}

// changeDetails describes changes for an audit event. Admins read those, so a personal server's are only counted.
func changeDetails(row Row, changes []pin.Change) audit.Details {
	details := audit.Details{"count": len(changes)}
	if row.Scope != Personal {
		var named []string
		for _, c := range changes[:min(len(changes), maxNamed)] {
			kind, name := c.Key.Split()
			named = append(named, strings.TrimSuffix(fmt.Sprintf("%s %s %+.80q", c.Effect, kind, name), ` ""`))
		}
		details["changes"] = named
	}
	return details
}

// pinningOf prepares a new server's part in keeping its connection's pins.
func (r *Registry) pinningOf(ctx context.Context, row Row) (pinning, error) {
	pins, err := loadPins(ctx, r.db.Read, row)
	store := func(ctx context.Context, s *Server, o pin.Observation) (*pinned, error) {
		return r.storeObservation(ctx, row, s, o)
	}
	return pinning{pins, row.OnChange == Hold, store}, err
}

// storeObservation applies an observation to the stored pins, and returns them; or nil, if another server has replaced this one.
func (r *Registry) storeObservation(ctx context.Context, row Row, s *Server, o pin.Observation) (pins *pinned, err error) {
	var news pin.News
	err = r.storeLearnt(ctx, row.ID, func(tx *sqlx.Tx) (bool, error) {
		// The connection may have been renamed or deleted since its server came to life.
		names, err := db.All[string](ctx, tx, `SELECT name FROM connections WHERE org_id = $1 AND id = $2`, row.OrgID, row.ID)
		if err != nil || len(names) == 0 || s.replaced.Load() {
			return false, err
		}
		row.Name = names[0]
		if pins, err = loadPins(ctx, tx, row); err != nil {
			return false, err
		}
		var next *pin.Pins
		if next, news = pins.Observe(o); next == pins.Pins {
			return false, nil
		}
		pins = &pinned{Pins: next, revision: pins.revision + 1}
		record := func(action string, changes []pin.Change) {
			if err == nil && len(changes) > 0 {
				err = r.directory.Chain.Append(ctx, tx, audit.Event{OrgID: row.OrgID, Action: action, Target: row.ID, Details: changeDetails(row, changes)})
			}
		}
		err = savePins(ctx, tx, row, pins, news.Taken, "")
		record("definitions.change", news.Taken)
		record("definitions.hold", news.Held)
		if err != nil || len(news.Held) == 0 {
			return true, err
		}
		return true, r.tellManagers(ctx, tx, row, pins)
	})
	if err == nil && len(news.Held) > 0 {
		s.logger.Warn("a server's changed definitions wait for review", "changes", pins.Waiting())
	}
	return pins, err
}

func (r *Registry) tellManagers(ctx context.Context, tx *sqlx.Tx, row Row, pins *pinned) error {
	managers, err := Managers(ctx, tx, row)
	if err != nil {
		return err
	}
	return r.notices.Post(ctx, tx, notice.Message{
		To: managers, Kind: notice.DefinitionsChanged, Key: fmt.Sprint(row.ID, " ", pins.revision), Path: "/mcp-servers/" + row.ID + "/definitions",
		Facts: notice.Facts{ConnectionID: row.ID, Connection: row.Name, Changes: pins.Waiting()},
	})
}
