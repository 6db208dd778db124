package connection

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// maxPersonal bounds one person's connections.
const maxPersonal = 500

var errInFile = fault.New(fault.Conflict, "this server is from the operator's file, and is changed there")

func requirePersonal(actor *identity.Actor) error {
	return cmp.Or(actor.Require(identity.PersonalServers), actor.RequirePerson())
}

// Create stores a connection, the actor's own or else the organization's, and
// probes it. One whose server fails is kept, with the reason.
func (r *Registry) Create(ctx context.Context, actor *identity.Actor, personal bool, in Fields) (View, error) {
	row, err := newRow(actor, personal)
	if err != nil {
		return View{}, err
	}
	in, address, err := r.checkNew(ctx, actor, &row, in)
	if err != nil {
		return View{}, err
	}
	if err := r.directory.Change(ctx, actor, func(tx *identity.Tx) error { return r.insert(tx, &row, address, in) }); err != nil {
		return View{}, err
	}
	return r.probed(ctx, actor, row)
}

// newRow returns a connection with its defaults, if the actor may make one.
func newRow(actor *identity.Actor, personal bool) (Row, error) {
	row := Row{
		ID: db.NewID("con"), OrgID: actor.OrgID, Scope: Organization, OwnerID: actor.OrgID,
		IsEnabled: true, Sampling: true, Elicitation: true, CreatedBy: actor.MemberID, CreatedAt: db.Now(),
	}
	if personal {
		row.Scope, row.OwnerID = Personal, actor.PersonID
		return row, requirePersonal(actor)
	}
	return row, actor.Require(identity.ManageServers)
}

// checkNew completes a new connection's fields, and returns its address as it will be dialled.
func (r *Registry) checkNew(ctx context.Context, actor *identity.Actor, row *Row, in Fields) (_ Fields, address string, err error) {
	if in.URL != nil && !row.IsAPI() {
		if address, err = r.locate(ctx, actor, *in.URL); err != nil {
			return in, "", err
		}
		in.URL = new(address)
	}
	if in, err = in.withDefaults(ctx, r.db.Read); err != nil {
		return in, "", err
	}
	row.Name = *in.CatalogKey
	address, err = r.checkAddressOf(ctx, actor, row.Scope, *in.URL)
	return in, address, err
}

func (r *Registry) insert(tx *identity.Tx, row *Row, address string, in Fields) error {
	if row.Scope != Personal {
		tx.ShareWithEveryone(row.ID)
	} else if tx.Any(`SELECT 1 FROM connections WHERE owner_id = $1 GROUP BY owner_id HAVING COUNT(*) >= $2`, row.OwnerID, maxPersonal) {
		return fault.New(fault.Conflict, "one person can have at most %d connections", maxPersonal)
	}
	return r.write(tx, "connection.create", row, destination{URL: address}, in)
}

// Update changes a connection, and probes it if that changes how it is reached.
func (r *Registry) Update(ctx context.Context, actor *identity.Actor, id string, in Fields) (View, error) {
	f, err := r.editable(ctx, r.db.Read, actor, id)
	if err != nil {
		return View{}, err
	}
	if in, err = r.withEntry(ctx, f.Row, in); err != nil {
		return View{}, err
	}
	// A client that sends back what it read has not moved the connection.
	_, unreadable := r.destinationOf(ctx, r.db.Read, f.Row)
	var address string
	if in.URL != nil && (strings.TrimSpace(*in.URL) != f.ShownURL || unreadable != nil) {
		if address, err = r.checkAddressOf(ctx, actor, f.Scope, *in.URL); err != nil {
			return View{}, err
		}
	}

	err = r.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if f, err = r.editable(ctx, tx, actor, id); err != nil {
			return err
		}
		d, err := r.destinationOf(ctx, tx, f.Row)
		if err != nil && (address == "" || !errors.Is(err, errBroken)) {
			return err
		}
		if address != "" && address != d.URL { // A credential belongs to its destination.
			d = destination{URL: address}
			tx.Do(`DELETE FROM secret_uses WHERE connection_id = $1`, id)
			tx.Do(`DELETE FROM probes WHERE connection_id = $1`, id)
			r.signOut(tx, f.Row, false)
		} else if in.AuthToken != nil && strings.TrimSpace(*in.AuthToken) != "" {
			r.signOut(tx, f.Row, true)
		}
		return r.write(tx, "connection.update", &f.Row, d, in)
	})
	if err != nil {
		return View{}, err
	}
	if address != "" || in.Inputs != nil || in.AuthToken != nil || in.Credentials != nil || in.IsEnabled != nil || in.Sampling != nil || in.Elicitation != nil || in.OnChange != "" {
		return r.probed(ctx, actor, f.Row)
	}
	return r.Get(ctx, actor, id)
}

func (r *Registry) editable(ctx context.Context, q db.Querier, actor *identity.Actor, id string) (Found, error) {
	f, err := r.Managed(ctx, q, actor, id)
	if err == nil && f.Scope == Deployment {
		err = errInFile
	}
	return f, err
}

// write applies fields to a row and its destination, and stores both.
func (r *Registry) write(tx *identity.Tx, action string, row *Row, d destination, in Fields) (err error) {
	before := *row
	if err := in.applyTo(row); err != nil {
		return err
	}
	if in.filled != nil {
		d.Headers, d.Secrets = in.filled.Headers, in.filled.Secrets
	}
	if in.AuthToken != nil {
		if d.Token, err = tokenOf(*in.AuthToken); err != nil {
			return err
		}
	}
	if row.Scope == Personal {
		tx.AffectsOnly(row.OwnerID)
		placeAmongAccounts(tx, before, row, in.Name != nil)
	}
	if isTaken(tx, *row) {
		return fault.Taken("name", "there is a connection named %q already", row.Name)
	}

	row.Revision++
	r.storeDestination(tx, row, d)
	tx.DoNamed(upsertRow, row)
	details := row.details()
	details["auth_token_set"] = in.AuthToken != nil
	if details["credentials"], err = nameSecrets(tx, *row, in.Credentials); err != nil {
		return err
	}
	tx.Record(action, row.ID, details)
	r.afterwards(tx, *row)
	if in.Visibility == "" {
		return nil
	}
	return r.share(tx, row.ID, identity.Sharing{Visibility: in.Visibility, Grants: in.Grants})
}

func isTaken(tx *identity.Tx, row Row) bool {
	return tx.Any(`SELECT 1 FROM connections WHERE owner_id = $1 AND scope = $2 AND name = $3 AND id <> $4`, row.OwnerID, row.Scope, row.Name, row.ID)
}

// placeAmongAccounts keeps a person's accounts with one service apart, and at most one of them the main one.
func placeAmongAccounts(tx *identity.Tx, before Row, row *Row, named bool) {
	const siblings = `owner_id = $1 AND catalog_key = $2 AND id <> $3`
	if row.CatalogKey == "" || !tx.Any(`SELECT 1 FROM connections WHERE `+siblings, row.OwnerID, row.CatalogKey, row.ID) {
		return
	}
	if row.Label == "" && (before.CatalogKey != row.CatalogKey || before.Label != "") {
		tx.Check(fault.Field("label", "you have another account with %s, so this one needs a label to tell them apart", row.CatalogKey))
	}
	if !named && before.Revision == 0 && isTaken(tx, *row) {
		if row.Name = accountName(row.CatalogKey, row.Label); isTaken(tx, *row) {
			row.Name += "-" + row.shortID()
		}
	}
	if row.IsMain {
		tx.Do(`UPDATE connections SET is_main = FALSE, revision = revision + 1 WHERE is_main AND `+siblings, row.OwnerID, row.CatalogKey, row.ID)
	}
}

// probed asks a connection's server, if it can be used at all, and returns the connection.
func (r *Registry) probed(ctx context.Context, actor *identity.Actor, row Row) (View, error) {
	if err := r.probe(ctx, actor, row); fault.KindOf(err) == "" && err != nil {
		return View{}, err
	}
	return r.Get(ctx, actor, row.ID)
}

func (r *Registry) probe(ctx context.Context, actor *identity.Actor, row Row) error {
	// Its status will say how that went.
	if identity.Postpone(ctx, row.ID, func(ctx context.Context) { _ = r.probe(ctx, actor, row) }) {
		return nil
	}
	org, err := identity.OrganizationByID(ctx, r.db.Read, actor.OrgID)
	if err != nil {
		return err
	}
	c, err := r.Open(ctx, org, row)
	if err == nil {
		c.Server.Probe(ctx)
	}
	return err
}

// Test asks a connection's server again.
func (r *Registry) Test(ctx context.Context, actor *identity.Actor, id string) (View, error) {
	f, err := r.Seen(ctx, r.db.Read, actor, id)
	if err != nil {
		return View{}, err
	}
	if !f.Usable && !f.Manageable {
		return View{}, actor.Lacks(identity.UseServers, f.Name)
	}
	if err := r.probe(ctx, actor, f.Row); fault.KindOf(err) != "" {
		return View{}, fault.New(fault.Conflict, "%s cannot be asked: %s", f.Name, err)
	} else if err != nil {
		return View{}, err
	}
	return r.Get(ctx, actor, id)
}

// Delete removes a connection from its agents too. The secrets that it named stay, and its sign-in is revoked.
func (r *Registry) Delete(ctx context.Context, actor *identity.Actor, id string) error {
	awaitUse, err := r.beforeDeleting(ctx, actor, id)
	if err != nil {
		return err
	}
	var revoked func()
	err = r.directory.Change(ctx, actor, func(tx *identity.Tx) error {
		f, err := r.editable(ctx, tx, actor, id)
		if err != nil {
			return err
		}
		if f.Scope == Personal {
			tx.AffectsOnly(f.OwnerID)
		} else {
			tx.Unshare(id)
			tx.Do(`INSERT INTO deleted_connections (org_id, id) VALUES ($1, $2)`, actor.OrgID, id)
		}
		revoked = r.remove(tx, f.Row, awaitUse)
		return nil
	})
	if err == nil {
		revoked()
	}
	return err
}

func (r *Registry) remove(tx *identity.Tx, row Row, beforeRevoking ...func()) (awaitRevoked func()) {
	awaitRevoked = r.signOut(tx, row, false, beforeRevoking...)
	tx.Check(vault.Delete(tx.Ctx, tx, row.item()))
	tx.Do(`DELETE FROM connections WHERE owner_id = $1 AND id = $2`, row.OwnerID, row.ID)
	tx.Record("connection.delete", row.ID, audit.Details{"scope": row.Scope, "name": row.Name, "label": row.Label})
	r.afterwards(tx, row)
	return awaitRevoked
}

// Leaving takes the organization's secrets and clients from a leaving person's connections
// and, if that was their last organization, deletes those.
func (r *Registry) Leaving(tx *identity.Tx, personID string, last bool) error {
	rows, err := db.All[Row](tx.Ctx, tx, `UPDATE connections SET revision = revision + 1 WHERE owner_id = $1 RETURNING *`, personID)
	for _, row := range rows {
		if last {
			r.remove(tx, row)
		} else {
			tx.Do(`DELETE FROM secret_uses WHERE org_id = $1 AND connection_id = $2`, tx.Actor.OrgID, row.ID)
			r.takeBackClient(tx, row)
			r.afterwards(tx, row)
		}
	}
	return err
}
