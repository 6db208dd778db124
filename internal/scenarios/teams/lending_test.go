package teams

import (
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
