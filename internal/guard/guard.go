// Package guard keeps data where it belongs. It filters secrets and personal
// identifiers, and holds a call that could send out what a caller has read.
package guard

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/check"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Guards holds the checks, and the operations on their settings.
type Guards struct {
	DB          *db.DB
	Directory   *identity.Directory
	Connections *connection.Registry
	Agents      *agent.Agents
	Builtins    *builtin.Registry
	Node        *cluster.Node

	memories  sync.Map     // of *memory, by the member's id
	nextSweep atomic.Int64 // in Unix seconds
}

// settings is a connection's.
type settings struct {
	filters Filters
	labels  Labelling
}

type settingsOfConnection struct{ *connection.Connection }

func (g *Guards) remembered(ctx context.Context, actor *identity.Actor, c *connection.Connection) (*settings, error) {
	return check.Remembered(actor, settingsOfConnection{c}, func() (*settings, error) { return settingsOf(ctx, g.DB.Read, c.Row) })
}

func settingsOf(ctx context.Context, q db.Querier, row connection.Row) (*settings, error) {
	s := &settings{labels: defaultsOf(row)}
	stored, err := connectionGuards.Get(ctx, q, row.ID)
	for _, r := range stored {
		if r.Filters.Valid {
			err = json.Unmarshal([]byte(r.Filters.String), &s.filters)
		}
		if r.Labels.Valid {
			s.labels = Labelling{}
			err = errors.Join(err, json.Unmarshal([]byte(r.Labels.String), &s.labels.Labels))
		}
	}
	return s, err
}

type storedSettings struct {
	ConnectionID    string
	Filters, Labels sql.NullString
}

var connectionGuards = &db.Lookup[storedSettings]{
	Query: `SELECT connection_id, filters, labels FROM connection_guards WHERE connection_id IN`, KeyOf: func(s storedSettings) string { return s.ConnectionID },
}

func (g *Guards) seen(ctx context.Context, actor *identity.Actor, connectionID string) (*settings, error) {
	f, err := g.Connections.Seen(ctx, g.DB.Read, actor, connectionID)
	if err != nil {
		return new(settings), err
	}
	return settingsOf(ctx, g.DB.Read, f.Row)
}

// change stores one column of a connection's settings, as edit makes it from the present ones. Nil clears it.
func (g *Guards) change(ctx context.Context, actor *identity.Actor, connectionID, column string, edit func(*settings) (any, error)) (now *settings, err error) {
	now = new(settings)
	err = g.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		f, err := g.Connections.Managed(ctx, tx, actor, connectionID)
		if err != nil {
			return err
		}
		if now, err = settingsOf(ctx, tx, f.Row); err != nil {
			return err
		}
		value, err := edit(now)
		if err != nil {
			return err
		}
		var stored any
		if value != nil {
			stored, err = db.JSON(value)
			tx.Check(err)
		}
		if f.Scope == connection.Personal {
			tx.AffectsOnly(f.OwnerID)
		}
		tx.Do(`INSERT INTO connection_guards (connection_id, `+column+`) VALUES ($1, $2)
			ON CONFLICT (connection_id) DO UPDATE SET `+column+` = excluded.`+column, f.ID, stored)
		tx.Record("connection."+column, f.ID, audit.Details{"name": f.Name, column: value})
		now, err = settingsOf(ctx, tx, f.Row)
		return err
	})
	return now, err
}
