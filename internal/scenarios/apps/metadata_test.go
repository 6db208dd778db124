package apps

import (
	"net/url"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
)

func TestEveryAddressUsesAPublicURLWithAPath(t *testing.T) {
	const public, resourceMetadata = "https://gw.example/tools", "/.well-known/oauth-protected-resource"
	s := start(t, func(s *app.Settings) { s.PublicURL = public })
	for _, kept := range []string{"/tools", ""} { // A proxy may remove the path.
		s.greet("", kept+agentPath).is(401, `Bearer realm="jackfield", scope="read write", resource_metadata="`+public+resourceMetadata+agentPath+`"`)
		for _, path := range []string{kept + resourceMetadata + agentPath, resourceMetadata + "/tools" + agentPath} {
			s.do("", "GET "+path, "").is(200, `"resource":"`+public+agentPath+`"`, `"authorization_servers":["`+public+`"]`)
		}
		for _, name := range []string{"/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"} {
			for _, path := range []string{kept + name, name + "/tools"} {
				s.do("", "GET "+path, "").is(200, `"issuer":"`+public+`"`, `"token_endpoint":"`+public+`/oauth/token"`, `["S256"]`)
			}
			s.do("", "GET "+name+"/other", "").is(404)
		}
	}
	s.do("", "GET /.well-known/openid-configuration", "").is(200, `"id_token_signing_alg_values_supported":["RS256"]`)
	s.do("", "GET "+resourceMetadata+"/tools/mcp", "").is(200, public+`/mcp"`)
	s.do("", "GET "+resourceMetadata+"/tools/settings", "").is(404)

	client := s.register(callback)
	s.allow(s.OwnerKey, s.request(client, agentPath)).is(201, "iss="+url.QueryEscape(public))
	s.allow(s.OwnerKey, s.request(client, agentPath, "resource", "https://gw.example"+agentPath)).is(400, public)
	s.greet(s.signIn(s.OwnerKey, agentPath, "resource", "https://GW.example:443/tools"+agentPath).access, "/tools"+agentPath).is(200)
}

func TestOnlyWhatReadsNoCookieIsOpenToOtherOrigins(t *testing.T) {
	s := start(t)
	const origin, open = "https://host.example", "Access-Control-Allow-Origin: *"
	for route, status := range map[string]int{
		"GET /.well-known/oauth-authorization-server": 200, "GET /.well-known/oauth-protected-resource" + agentPath: 200,
		"OPTIONS /oauth/register": 204, "OPTIONS /oauth/token": 204, "POST /oauth/token": 400, "POST /oauth/revoke": 400,
	} {
		s.do("", route, "", "Origin", origin).is(status, open)
		s.do("", route, "", "Host", "host.example").is(403)
	}
	for _, route := range []string{"POST /oauth/authorize", "POST " + agentPath, "GET /api/v1/apps"} {
		s.do(s.OwnerKey, route, "", "Origin", origin).is(403, "Origin")
	}
}

func TestOnlyABearerTokenIsCalledInvalid(t *testing.T) {
	s := start(t)
	for _, route := range []string{"POST " + agentPath, "GET /api/v1/me"} {
		for authorization, want := range map[string]bool{"": false, "Basic YTpi": false, "bearer jfa_unknown": true} {
			challenge := s.do("", route, "", "Authorization", authorization).is(401, "Bearer realm=").Header.Get("Www-Authenticate")
			equal(t, route+" with "+authorization, strings.Contains(challenge, `error="invalid_token"`), want)
		}
	}
}
