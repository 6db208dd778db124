package oauth

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestChallengesAreRead(t *testing.T) {
	for header, want := range map[string]Challenge{
		`Bearer resource_metadata="https://a/b", scope="x y x"`:                    {Metadata: "https://a/b", Scopes: []string{"x", "y"}},
		`Basic realm="a, b", bearer error=insufficient_scope, scope="more"`:        {Scopes: []string{"more"}, LacksScope: true},
		`DPoP error="use_dpop_nonce"`:                                              {WantsDPoP: true, WantsNonce: true},
		`DPoP algs="ES256", Bearer realm="a"`:                                      {},
		`Bearer realm="", resource_metadata="https://a/b", scope=""`:               {Metadata: "https://a/b"},
		`Negotiate a/b+c==, Bearer realm="a", Scope = "x"`:                         {Scopes: []string{"x"}},
		`Bearer realm="a\\", error_description="no \"DPoP\", scope=y", scope="\x"`: {Scopes: []string{"x"}},
		`Bearer resource_metadata=https://a/b?c=d , scope=x`:                       {Metadata: "https://a/b?c=d", Scopes: []string{"x"}},
		`Bearer, Basic realm="a", scope="x"`:                                       {},
		`Basic scope="x"`:                                                          {},
		`Bearer resource_metadata="unterminated`:                                   {},
	} {
		if diff := cmp.Diff(want, ParseChallenge([]string{header})); diff != "" {
			t.Errorf("%s:\n%s", header, diff)
		}
	}
}

func TestScopesSurviveAChallenge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scopes := rapid.SliceOfNDistinct(rapid.StringMatching(`[!#-\[\]-~]{1,20}`), 1, 10, rapid.ID).Draw(t, "scopes")
		if diff := cmp.Diff(scopes, ParseChallenge([]string{`Bearer realm="r", scope="` + strings.Join(scopes, " ") + `"`}).Scopes); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestTokensAreReadInEveryFormThatProvidersUse(t *testing.T) {
	now := time.Now()
	hour := Token{Access: "a", Refresh: "r", IssuedAt: now, ExpiresAt: now.Add(time.Hour)}
	for body, want := range map[string]Token{
		`{"access_token":"a","refresh_token":"r","expires_in":3600}`:                                               hour,
		`{"access_token":"a","refresh_token":"r","expires_in":"3600","scope":["x"]}`:                               hour,
		`access_token=a&refresh_token=r&expires_in=3600`:                                                           hour,
		`{"ok":true,"authed_user":{"access_token":"a","token_type":"user","refresh_token":"r","expires_in":3600}}`: hour,
		`{"access_token":"a","expires_in":1e300,"error":null}`:                                                     {Access: "a", IssuedAt: now},
	} {
		got, err := readToken(Exchanging, reply{status: http.StatusOK, body: []byte(body)}, now)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", body, err, diff)
		}
	}
}

func TestAResourceCoversItselfAndWhatIsBelow(t *testing.T) {
	server, _ := url.Parse("https://a.example/team/mcp")
	for resource, want := range map[string]bool{
		"https://a.example": true, "https://A.example:443/team/": true, "https://a.example/team/mcp/": true,
		"https://a.example/te": false, "https://a.example/team/mcp/x": false, "http://a.example": false, "https://a.example#x": false, "api://a": false, "": false,
	} {
		if covers(resource, server) != want {
			t.Errorf("%q: want %t", resource, want)
		}
	}
}

func FuzzChallenge(f *testing.F) {
	f.Add(`Bearer resource_metadata="https://a/b", scope="x \"y", DPoP error=use_dpop_nonce`)
	f.Fuzz(func(t *testing.T, header string) {
		for _, scope := range ParseChallenge([]string{header}).Scopes {
			if scope == "" || strings.ContainsAny(scope, " \"\\\r\n") {
				t.Fatalf("the scope %q", scope)
			}
		}
	})
}

func FuzzToken(f *testing.F) {
	f.Add(200, `{"authed_user":{"access_token":"a","expires_in":"0.5"}}`)
	f.Add(200, `access_token=a%0d%0ab`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		token, err := readToken(Exchanging, reply{status: status, body: []byte(body)}, time.Now())
		if err == nil && (token.Access == "" || strings.ContainsAny(token.Access, " \r\n") || token.RenewAt().After(token.ExpiresAt)) {
			t.Fatalf("%+v", token)
		}
	})
}
