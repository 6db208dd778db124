package connection

import (
	"context"
	"slices"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/rule"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Spec is one server of the operator's file.
type Spec struct {
	Name         string
	AllowedTools []string // nil allows all
	BlockedTools []string
	OnChange     string
	Approval     rule.Level
	Access
}

// Spec returns a deployment connection as it was specified.
func (c *Connection) Spec() Spec {
	return Spec{c.Name, c.AllowedTools, c.blockedTools, c.OnChange, c.Approval, c.Server.Access}
}

// Deployed returns the operator's servers in their file's order. The slice must not be changed.
func (r *Registry) Deployed() []*Connection { return *r.deployed.Load() }

// Deploy makes specs the operator's servers, which belong to the given organization. One whose
// access is unchanged keeps its sessions; one that goes finishes its calls first, and keeps its row.
func (r *Registry) Deploy(ctx context.Context, orgID string, specs []Spec) error {
	rows, err := r.deployedRows(ctx, orgID, specs)
	if err != nil {
		return err
	}
	for _, spec := range specs {
		if err := r.signOutIfMoved(ctx, rows[spec.Name], spec.Endpoint.URL); err != nil {
			return err
		}
	}
	r.changing.Lock()
	defer r.changing.Unlock()
	defer r.directory.Outdate()
	next := make([]*Connection, len(specs))
	for i, spec := range specs {
		row := rows[spec.Name]
		row.AllowedTools, row.ShownURL = spec.AllowedTools, redactorOf(spec.Secrets).Replace(shown(spec.Endpoint.URL))
		row.Approval = spec.Approval
		row.OnChange = spec.OnChange
		row.Sampling, row.Elicitation = spec.Permitted.Has(wire.Sampling), spec.Permitted.Has(wire.ElicitForm)
		if next[i], err = r.install(ctx, &Connection{Row: row, blockedTools: spec.BlockedTools}, spec.Access); err != nil {
			return err
		}
	}
	for _, old := range *r.deployed.Swap(&next) {
		if !slices.ContainsFunc(next, func(c *Connection) bool { return c.ID == old.ID }) {
			r.retire(old.ID)
		}
	}
	return nil
}

// signOutIfMoved drops a sign-in that was for another address than the file now gives.
func (r *Registry) signOutIfMoved(ctx context.Context, row Row, address string) error {
	s, err := r.signInOf(ctx, r.db.Read, row)
	if err != nil || s.URL == "" || s.URL == address {
		return err
	}
	err = r.db.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		s, err = r.endSignIn(ctx, tx, row, false)
		return err
	})
	if err == nil {
		r.revokeLater(row, s)
	}
	return err
}

// redeploy has one of the operator's servers follow a change of its sign-in.
func (r *Registry) redeploy(ctx context.Context, id string) {
	r.changing.Lock()
	defer r.changing.Unlock()
	defer r.directory.Outdate()
	next := slices.Clone(r.Deployed())
	for i, old := range next {
		if old.ID != id || r.life.Err() != nil {
			continue
		}
		c, err := r.install(ctx, &Connection{Row: old.Row, blockedTools: old.blockedTools}, old.Server.Access)
		if err != nil {
			r.env.logger.Error("a server's sign-in could not be loaded", "connection", old.Name, "error", err)
			return
		}
		next[i] = c
	}
	r.deployed.Store(&next)
}

// deployedRows returns the rows that give the operator's servers their ids, by name.
func (r *Registry) deployedRows(ctx context.Context, orgID string, specs []Spec) (map[string]Row, error) {
	rows := map[string]Row{}
	findMissing := func(q db.Querier) ([]Spec, error) {
		stored, err := db.All[Row](ctx, q, `SELECT * FROM connections WHERE owner_id = $1 AND scope = $2`, orgID, Deployment)
		for _, row := range stored {
			rows[row.Name] = row
		}
		return slices.DeleteFunc(slices.Clone(specs), func(spec Spec) bool { return rows[spec.Name].ID != "" }), err
	}
	if missing, err := findMissing(r.db.Read); err != nil || len(missing) == 0 {
		return rows, err
	}
	return rows, r.db.Transact(ctx, func(tx *sqlx.Tx) error {
		missing, err := findMissing(tx) // Another replica may have come first.
		if err != nil {
			return err
		}
		for _, spec := range missing {
			row := Row{ID: db.NewID("con"), OrgID: orgID, Scope: Deployment, OwnerID: orgID, Name: spec.Name, IsEnabled: true, OnChange: spec.OnChange, CreatedAt: db.Now()}
			if _, err := tx.NamedExecContext(ctx, upsertRow, row); err != nil {
				return err
			}
			if err := r.directory.Chain.Append(ctx, tx, audit.Event{OrgID: orgID, Action: "connection.create", Target: row.ID, Details: row.details()}); err != nil {
				return err
			}
			rows[spec.Name] = row
		}
		return nil
	})
}
