package connection

import (
	"context"
	"net/http"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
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
	if identity.InBatch(ctx) { // What is read may be undone, so it is not brought to life. That leaves out a sign-in.
		_, access, err := r.loadOnce(ctx, row)
		return loanOf(access), err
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
			if req.Header["Authorization"] = token.Authorization; token.Sign != nil {
				return token.Sign(req)
			}
			return nil
		}
	}
	return loan, nil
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
func (r *Registry) beforeDeleting(ctx context.Context, actor *identity.Actor, id string) error {
	if _, err := r.editable(ctx, r.db.Read, actor, id); err != nil || r.Deleting == nil || actor.ReadOnly {
		return err
	}
	lastUse, err := r.Deleting(ctx, id)
	if err == nil && !identity.Postpone(ctx, "last use of "+id, lastUse) {
		lastUse(ctx)
	}
	return err
}
