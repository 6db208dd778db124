package doctor

import (
	"context"
	"crypto/x509"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const checksAtOnce = 16

// Options are the parts of a running Jackfield.
type Options struct {
	Location    db.Location
	MasterKey   string // if it was supplied
	Vault       *vault.Vault
	Log         *audit.Log
	Node        *cluster.Node
	Connections *connection.Registry
	Models      *model.Models
	HTTP        *egress.Client // not guarded: the public URL is the operator's own
	Certificate func() *x509.Certificate
	PublicURL   string
	Version     string
}

// Doctor examines the Jackfield that it is part of.
type Doctor struct{ Options }

// New returns a doctor that other replicas' can ask.
func New(o Options) *Doctor {
	d := &Doctor{o}
	d.answerReplicas()
	return d
}

// Permit refuses all but operators.
func Permit(actor *identity.Actor) error { return actor.RequireOperator(identity.OrgSettings) }

// Examine makes every check. Of servers and models it tries those of the actor's organization, as their own tests do.
func (d *Doctor) Examine(ctx context.Context, actor *identity.Actor) (Diagnosis, error) {
	if err := Permit(actor); err != nil {
		return Diagnosis{}, err
	}
	checks := []func() ([]Finding, error){
		func() ([]Finding, error) { return d.store(ctx), nil },
		func() ([]Finding, error) {
			found, _ := Way(ctx, d.HTTP, d.PublicURL, d.Vault)
			return append(found, Expiry(d.Certificate())...), nil
		},
		func() ([]Finding, error) { return d.replicas(ctx), nil },
	}
	servers, err := d.Connections.Visible(ctx, actor)
	if err != nil {
		return Diagnosis{}, err
	}
	recalling := connection.Recalling(ctx, actor, servers)
	for _, s := range servers {
		if s.Scope != connection.Personal && s.IsEnabled {
			checks = append(checks, func() ([]Finding, error) { return d.server(recalling, actor, s) })
		}
	}
	models, err := d.Models.List(ctx, actor)
	if err != nil {
		return Diagnosis{}, err
	}
	for _, m := range models.Items {
		checks = append(checks, func() ([]Finding, error) { return d.model(ctx, actor, m) })
	}

	var group errgroup.Group
	group.SetLimit(checksAtOnce)
	found := make([][]Finding, len(checks))
	for i, check := range checks {
		group.Go(func() (err error) {
			found[i], err = check()
			return err
		})
	}
	err = group.Wait()
	return Diagnose(slices.Concat(found...)), err
}

func (d *Doctor) store(ctx context.Context) []Finding {
	found, _ := Store(ctx, d.Location, d.MasterKey)
	if !d.Log.Writable() {
		name := d.Location.String()
		return append([]Finding{logStuck.Of(name)}, slices.DeleteFunc(found, func(f Finding) bool { return f.Check == Database && f.Status == OK })...)
	}
	return found
}

func (d *Doctor) server(ctx context.Context, actor *identity.Actor, s connection.Found) ([]Finding, error) {
	view, err := d.Connections.Test(ctx, actor, s.ID)
	switch {
	case fault.KindOf(err) == fault.Conflict:
		return []Finding{serverDown.Of(s.Name, err.Error())}, nil
	case err != nil:
		return nil, err
	case view.LastStatus == connection.NeedsAuthorization:
		return []Finding{serverSignIn.Of(s.Name)}, nil
	case view.LastStatus == connection.Failing:
		return []Finding{serverDown.Of(s.Name, view.Reason)}, nil
	}
	return []Finding{Server.Well(s.Name)}, nil
}

func (d *Doctor) model(ctx context.Context, actor *identity.Actor, m model.Model) ([]Finding, error) {
	test, err := d.Models.Test(ctx, actor, m.ID)
	if !test.OK {
		return []Finding{modelDown.Of(m.Name, test.Problem)}, err
	}
	return []Finding{Model.Well(m.Name)}, err
}
