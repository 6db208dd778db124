package connection

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

// Started is a sign-in that has begun or, if it needs no browser, ended.
type Started struct {
	AuthorizationURL string `json:"authorization_url,omitempty" doc:"Open it in a browser. It is absent if the sign-in is complete."`
	ConnectionID     string `json:"connection_id"`
}

// Connect starts a sign-in on the connection of that name and address, the actor's own or else the
// organization's. If there is none it makes one, but not before the provider has been found.
func (r *Registry) Connect(ctx context.Context, actor *identity.Actor, personal bool, in NewSignIn) (Started, error) {
	row, err := newRow(actor, personal)
	if err != nil {
		return Started{}, err
	}
	named, err := r.find(ctx, r.db.Read, actor, `name = $3 AND (scope = $4) = $5`, in.existingName(ctx, r.db.Read), Personal, personal)
	if err != nil {
		return Started{}, err
	}
	for _, f := range named {
		if in.Inputs == nil && r.isMeant(ctx, f, in) {
			return r.Authorize(ctx, actor, f.ID, in.Authorization)
		}
	}

	fields, address, err := r.checkNew(ctx, actor, &row, in.fields())
	if err != nil {
		return Started{}, err
	}
	asStored := row
	if err := fields.applyTo(&asStored); err != nil {
		return Started{}, err
	}
	a, err := r.prepare(ctx, actor, asStored, upstream.Endpoint{URL: address}, in.Authorization)
	if err != nil {
		return Started{}, err
	}
	a.signIn.Need = needsGrant
	return r.begin(ctx, actor, a, true, func(tx *identity.Tx) (Row, error) {
		err := r.insert(tx, &row, address, fields)
		return row, err
	})
}

// isMeant reports whether a connection of the right name is the one to sign in on. One that cannot be read is not.
func (r *Registry) isMeant(ctx context.Context, f Found, in NewSignIn) bool {
	endpoint, err := r.endpointOf(ctx, r.db.Read, f.Row)
	if asked := strings.TrimSpace(*cmp.Or(in.URL, &f.ShownURL)); err != nil || !f.Visible || asked != f.ShownURL && asked != endpoint.URL {
		return false
	}
	s, err := r.signInOf(ctx, r.db.Read, f.Row)
	return !in.IsAnother || err == nil && s.Listed != "" && s.Grant == nil && !f.HasToken
}

// Authorize starts a sign-in on a connection. What it has, be it a token or an older sign-in, works until the new one lands.
func (r *Registry) Authorize(ctx context.Context, actor *identity.Actor, id string, in Authorization) (Started, error) {
	f, err := r.Managed(ctx, r.db.Read, actor, id)
	if err != nil {
		return Started{}, err
	}
	endpoint, err := r.endpointOf(ctx, r.db.Read, f.Row)
	if err == nil && f.Scope != Deployment {
		_, err = r.checkAddressOf(ctx, actor, f.Scope, endpoint.URL)
	}
	if err != nil {
		return Started{}, err
	}
	a, err := r.prepare(ctx, actor, f.Row, endpoint, in)
	if err != nil {
		return Started{}, err
	}
	return r.begin(ctx, actor, a, false, func(tx *identity.Tx) (Row, error) {
		if a.flow != nil {
			tx.AffectsOnly("")
		}
		return r.stillAt(tx, id, endpoint.URL)
	})
}

func (r *Registry) endpointOf(ctx context.Context, q db.Querier, row Row) (upstream.Endpoint, error) {
	if row.Scope != Deployment {
		d, err := r.destinationOf(ctx, q, row)
		return upstream.Endpoint{URL: d.URL}, err
	}
	c := r.living(row.ID)
	if c == nil || c.Server.isProcess() {
		return upstream.Endpoint{}, fault.New(fault.Conflict, "only a server with a url can be signed in to")
	}
	return c.Server.Endpoint, nil
}

// stillAt returns a connection that the actor manages, unless it has moved since its provider was asked.
func (r *Registry) stillAt(tx *identity.Tx, id, address string) (Row, error) {
	f, err := r.Managed(tx.Ctx, tx, tx.Actor, id)
	if err != nil {
		return Row{}, err
	}
	endpoint, err := r.endpointOf(tx.Ctx, tx, f.Row)
	if err == nil && endpoint.URL != address {
		err = fault.New(fault.Conflict, "the connection's url has changed; sign in again")
	}
	return f.Row, err
}

// attempt is a sign-in as far as it can go without the database: it has either a token or a page for the person.
type attempt struct {
	signIn signIn
	grant  oauth.Grant
	flow   *flow
	page   string
}

// discover finds the provider. remembered is the challenge of a host's request, which may be the only one that the server gives.
func (r *Registry) discover(ctx context.Context, network *oauth.Network, row Row, endpoint upstream.Endpoint, remembered oauth.Challenge, issuer string) (oauth.Offer, error) {
	met := r.knock(ctx, row.Scope, endpoint)
	challenge := met.challenge
	if challenge.Metadata = cmp.Or(challenge.Metadata, remembered.Metadata); !met.refused {
		challenge = remembered
	}
	offer, err := network.Discover(ctx, challenge, issuer)
	switch {
	case err == nil && !offer.Guessed || met.refused:
		return offer, err
	case met.failure != nil:
		return offer, fault.Field("url", "asking the server failed: %s", upstream.FailureOf(met.failure).Reason)
	case err == nil:
		return offer, fault.Field("url", "the server asks for no sign-in, and publishes none")
	}
	return offer, err
}

func (r *Registry) prepare(ctx context.Context, actor *identity.Actor, row Row, endpoint upstream.Endpoint, in Authorization) (a attempt, err error) {
	s, err := r.signInOf(ctx, r.db.Read, row)
	if err != nil {
		return a, err
	}
	if s = s.at(endpoint.URL); s.Listed == "" {
		s.URL, s.Options = endpoint.URL, catalogOptions(row.CatalogKey)
	}
	if err := in.applyTo(&s, actor); err != nil {
		return a, err
	}
	var (
		lentClient oauth.Client
		lentIssuer string
	)
	if row.Scope == Personal {
		if lentClient, lentIssuer, err = r.lent(ctx, actor.OrgID, endpoint.URL); err != nil {
			return a, err
		}
	}
	network, err := r.networkOf(ctx, row, endpoint.URL)
	if err != nil {
		return a, err
	}
	offer, err := r.discover(ctx, network, row, endpoint, s.Challenge, cmp.Or(s.Options.Issuer, lentIssuer))
	if err != nil {
		return a, err
	}
	if err := s.tieTo(offer, in); err != nil {
		return a, err
	}
	a.signIn = s
	if a.grant, err = oauth.NewGrant(offer, s.Options.Client, s.Options, s.scopesSoFar(offer, in)); err != nil {
		return a, err
	}
	if s.Options.Type() != oauth.AuthorizationCode {
		a.grant, err = network.Renew(ctx, a.grant)
		return a, err
	}

	page, err := network.CheckConsent(ctx, offer.Provider, s.Options)
	switch {
	case err != nil || a.grant.Client.ID != "":
	case lentClient.ID != "" && lentClient.Listed == offer.Listed:
		a.grant.Client = lentClient
	default:
		a.grant.Client, err = r.clientFor(ctx, network, row, offer)
	}
	if err == nil {
		a.flow = newFlow(actor, endpoint.URL)
		a.flow.Pending, a.page = oauth.Ask(page, a.grant, r.self.RedirectURL, a.flow.state)
	}
	return a, err
}

// tieTo keeps what was entered for one provider from going to another.
func (s *signIn) tieTo(offer oauth.Offer, in Authorization) (err error) {
	if s.Listed != offer.Listed && in.SubjectToken == nil {
		s.Options.SubjectToken = ""
	}
	if s.Listed = offer.Listed; s.Options.Client.ID != "" {
		s.Options.Client, err = s.Options.Client.For(offer)
	}
	return cmp.Or(err, s.Options.Check())
}

// scopesSoFar returns what was asked for before and what the server has demanded since, so that a step up loses nothing.
func (s *signIn) scopesSoFar(offer oauth.Offer, in Authorization) []string {
	if s.Grant == nil || s.Grant.Listed != offer.Listed || in.Scopes != nil {
		return nil
	}
	return oauth.Union(s.Grant.Scopes, s.Challenge.Scopes)
}

// begin stores an attempt on the row that locate gives.
func (r *Registry) begin(ctx context.Context, actor *identity.Actor, a attempt, isNew bool, locate func(*identity.Tx) (Row, error)) (Started, error) {
	var row Row
	err := r.directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if row, err = locate(tx); err != nil {
			return err
		}
		_, err = r.editSignIn(tx.Ctx, tx.Tx, row, func(s *signIn) bool {
			if s.URL != a.signIn.URL {
				*s = a.signIn
			}
			s.Options, s.Listed, s.LendsClient = a.signIn.Options, a.signIn.Listed, a.signIn.LendsClient
			return true
		})
		if tx.Check(err); a.flow == nil {
			return r.land(tx, &row, a.signIn.URL, a.grant)
		}
		r.storeFlow(tx, row, a.flow)
		tx.Record("connection.authorize_start", row.ID, grantDetails(row, a.grant))
		return nil
	})
	if err == nil && (isNew || a.flow == nil) {
		_, err = r.probed(ctx, actor, row)
	}
	return Started{a.page, row.ID}, err
}

func grantDetails(row Row, g oauth.Grant) audit.Details {
	return audit.Details{
		"scope": row.Scope, "name": row.Name, "grant_type": g.Options.Type(), "issuer": g.Provider.Issuer, "listed_issuer": g.Listed,
		"client": g.Client.Source, "scopes": g.Scopes,
	}
}

// land makes a grant the connection's credential, in place of a token or an older grant.
// That one is not revoked: many providers would end the new one with it.
func (r *Registry) land(tx *identity.Tx, row *Row, address string, g oauth.Grant) error {
	_, err := r.editSignIn(tx.Ctx, tx.Tx, *row, func(s *signIn) bool {
		*s = s.at(address)
		s.URL, s.Listed, s.Need, s.Challenge.Scopes = address, cmp.Or(s.Listed, g.Listed), "", nil
		s.Grant, s.GrantID, s.GrantedBy, s.GrantedAt = &g, db.NewID("grant"), tx.Actor.MemberID, db.Now().Time
		return true
	})
	if row.Scope != Deployment {
		r.storeDestination(tx, row, destination{URL: address})
		tx.Do(`DELETE FROM secret_uses WHERE connection_id = $1 AND LOWER(name) LIKE '%:authorization'`, row.ID)
	}
	tx.Record("connection.authorize", row.ID, grantDetails(*row, g))
	r.credentialChanged(tx, row)
	return err
}

// credentialChanged gives a connection new sessions, and has its users' toolsets made again.
func (r *Registry) credentialChanged(tx *identity.Tx, row *Row) {
	switch row.Scope {
	case Deployment:
		r.afterwards(tx, *row)
		return
	case Personal:
		tx.AffectsOnly(row.OwnerID)
	}
	row.Revision++
	tx.DoNamed(upsertRow, row)
	r.afterwards(tx, *row)
}

// SignOut ends a connection's sign-in, and revokes it at the provider. The connection and its options stay.
func (r *Registry) SignOut(ctx context.Context, actor *identity.Actor, id string) (View, error) {
	var (
		f       Found
		revoked func()
	)
	err := r.directory.Change(ctx, actor, func(tx *identity.Tx) (err error) {
		if f, err = r.Managed(ctx, tx, actor, id); err != nil {
			return err
		}
		revoked = r.signOut(tx, f.Row, true)
		tx.Record("connection.sign_out", id, audit.Details{"scope": f.Scope, "name": f.Name})
		r.credentialChanged(tx, &f.Row)
		return nil
	})
	if err != nil {
		return View{}, err
	}
	revoked()
	return r.probed(ctx, actor, f.Row)
}
