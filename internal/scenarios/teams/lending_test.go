package teams

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/identity"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestALentCredentialSaysWhoIssuedIt(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), nil)
	borrow := func(id string) (issuer string, req *http.Request) {
		loan, err := g.App().Connections.Lend(t.Context(), identity.Organization{ID: g.App().Install.OrgID}, id)
		equal(t, "lending", err, nil)
		req = httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		equal(t, "authorizing", loan.Authorize(req), nil)
		return loan.Issuer, req
	}
	issuer, req := borrow(g.signIn("ann"))
	grant, isValid := g.provider.GrantOf(req)
	equal(t, "a sign-in", [3]any{issuer, grant.Subject, isValid}, [3]any{g.provider.Issuer(), "ann", true})

	g.owner.ok("PUT /secrets/other:X-Key", object{"value": "not for lending"})
	issuer, req = borrow(g.owner.connect("other", g.other, object{"auth_token": "pasted", "credentials": []string{"other:X-Key"}}))
	equal(t, "a pasted token", [3]any{issuer, req.Header.Get("Authorization"), len(req.Header)}, [3]any{"", "Bearer pasted", 1})
}

func TestASignInIsUsedOneLastTimeWhenApplyDeletesItsConnection(t *testing.T) {
	g := newGuarded(t, new(kit.Provider), nil)
	g.signIn("ann")
	connections, req := g.App().Connections, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
	var validUses []string
	connections.Deleting = func(ctx context.Context, id string) (func(context.Context), error) {
		loan, err := connections.Lend(ctx, identity.Organization{ID: g.App().Install.OrgID}, id)
		return func(context.Context) {
			if loan.Issuer == "" || loan.Authorize(req) != nil {
				return
			}
			if grant, isValid := g.provider.GrantOf(req); isValid {
				validUses = append(validUses, grant.Subject)
			}
		}, err
	}
	equal(t, "applying", g.HTTP(g.OwnerKey, http.MethodPost, "/api/v1/organization/apply?prune=true", "connections: []").Status, http.StatusOK)
	equal(t, "uses", validUses, []string{"ann"})
	kit.Eventually(t, "the sign-in is revoked", func() bool {
		_, isValid := g.provider.GrantOf(req)
		return !isValid
	})
}
