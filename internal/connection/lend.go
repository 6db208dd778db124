package connection

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

// Loan is a connection's Authorization header, for requests that Jackfield itself makes to the connection's service.
// The borrower sees to it that they go nowhere else.
type Loan struct {
	URL    string // the connection's
	IsAPI  bool
	Issuer string // of the token, if it came by OAuth
	// Authorize puts the header on a request, if the connection has one.
	Authorize func(*http.Request) error
	Redact    func(string) string
}

// Lend returns a connection's credential, with no check of who asks. A fault completes "it cannot be used: …".
func (r *Registry) Lend(ctx context.Context, org identity.Organization, id string) (Loan, error) {
	row, err := db.One[Row](ctx, r.db.Read, "connection", `SELECT * FROM connections WHERE id = $1 AND (org_id = $2 OR scope = $3)`, id, org.ID, Personal)
	if err != nil {
		return Loan{}, err
	}
	if identity.InBatch(ctx) {
		return r.lendAsStored(ctx, row)
	}
	c, err := r.Open(ctx, org, row)
	if err != nil {
		return Loan{}, err
	}
	loan, k := loanOf(c.Server.Access), c.Server.keeper
	if grant := k.held.Load().Grant; grant != nil {
		loan.Issuer, loan.Redact = grant.Listed, c.Server.Redact
		loan.Authorize = func(req *http.Request) error {
			token, err := k.Token(req.Context())
			if err != nil || token == nil {
				return err
			}
			return authorizeWith(token, req)
		}
	}
	return loan, nil
}

// lendAsStored brings nothing to life, since what a batch reads may be undone. So a sign-in's token is not refreshed.
func (r *Registry) lendAsStored(ctx context.Context, row Row) (Loan, error) {
	_, access, err := r.loadOnce(ctx, row)
	if err != nil {
		return Loan{}, err
	}
	s, err := r.signInOf(ctx, r.db.Read, row)
	grant := s.at(access.Endpoint.URL).Grant
	if grant == nil {
		return loanOf(access), err
	}
	access.Secrets = append(access.Secrets, grant.Token.Access)
	loan, token := loanOf(access), new(keeper).tokenOf(grant)
	loan.Issuer, loan.Authorize = grant.Listed, func(req *http.Request) error { return authorizeWith(token, req) }
	return loan, nil
}

func authorizeWith(token *upstream.Token, req *http.Request) error {
	if req.Header["Authorization"] = token.Authorization; token.Sign != nil {
		return token.Sign(req)
	}
	return nil
}

func loanOf(access Access) Loan {
	return Loan{URL: access.Endpoint.URL, IsAPI: access.apiDigest != "", Redact: redactorOf(access.Secrets).Replace, Authorize: func(req *http.Request) error {
		for name, value := range access.Endpoint.Headers {
			if strings.EqualFold(name, "Authorization") {
				req.Header.Set(name, value)
			}
		}
		return nil
	}}
}

// CheckHost refuses an address that is not on an organization's list of hosts.
func CheckHost(org identity.Organization, address string) error { return checkHosts(org, address) }

// beforeDeleting lets what depends on a connection use it one last time or, in a batch, once its deletion is certain.
// Its sign-in must not be revoked before awaitUse returns, which also begins the use if the batch has not.
func (r *Registry) beforeDeleting(ctx context.Context, actor *identity.Actor, id string) (awaitUse func(), err error) {
	if _, err := r.editable(ctx, r.db.Read, actor, id); err != nil || r.Deleting == nil || actor.ReadOnly {
		return func() {}, err
	}
	lastUse, err := r.Deleting(ctx, id)
	if err != nil {
		return nil, err
	}
	awaitUse = sync.OnceFunc(func() { lastUse(r.life) })
	if !identity.Postpone(ctx, "last use of "+id, func(context.Context) { awaitUse() }) {
		awaitUse()
	}
	return awaitUse, nil
}
