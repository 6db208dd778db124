package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// timeHostSignIn times each step of our own authorization server's flow. The redirect address is only named.
func (s *site) timeHostSignIn() {
	const path, redirect = "/agents/widest/mcp", "http://127.0.0.1/callback"
	s.time("GET /.well-known/oauth-protected-resource", func() action { return s.page("", "/.well-known/oauth-protected-resource"+path) })
	register := s.prepared("POST /oauth/register", `{"client_name":"Host","token_endpoint_auth_method":"none","grant_types":["authorization_code","refresh_token"],`+
		`"redirect_uris":["`+redirect+`"]}`, http.Header{"Content-Type": {"application/json"}})
	s.time("POST /oauth/register", func() action { return register })

	app, verifier := &oauth2.Config{ClientID: decode[reply](register()).ClientID, RedirectURL: redirect}, oauth2.GenerateVerifier()
	request := app.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", s.url+path))
	cookie := s.signIn(emailOf(builder))
	s.time("GET /oauth/authorize", func() action { return s.page(cookie, "/oauth/authorize"+request) })

	form := func(path string, values url.Values) action {
		values.Set("client_id", app.ClientID)
		return func() []byte {
			text, _ := s.submit(path, values)
			return text
		}
	}
	exchange := func() action {
		callback, err := url.Parse(s.as(s.Members[builder].Key, "POST /apps", `{"url":%q}`, request).RedirectURL)
		must(err)
		return form("/oauth/token", url.Values{
			"grant_type": {"authorization_code"}, "code": {callback.Query().Get("code")}, "code_verifier": {verifier}, "redirect_uri": {redirect},
		})
	}
	tokens := func() oauth2.Token { return decode[oauth2.Token](exchange()()) }
	s.time("POST /oauth/token, with a code", exchange)
	s.time("POST /oauth/token, with a refresh token", func() action {
		return form("/oauth/token", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {tokens().RefreshToken}})
	})
	s.time(path+" initialize and tools/list, with a new access token", func() action { return s.arrival(tokens().AccessToken, path) })
	s.time("POST /oauth/revoke", func() action { return form("/oauth/revoke", url.Values{"token": {tokens().RefreshToken}}) })
}

func (s *site) timeServerSignIn() {
	server := fmt.Sprintf(`{"name":"s-$n","url":%q}`, s.guarded.URL())
	for _, own := range []string{"", "/me"} {
		defer s.removeAll(own+"/mcp-connections", s.guarded.URL())
		s.timeAPI("POST "+own+"/mcp-connections/oauth/start", server, nil)
	}
	begin := func() (id string) {
		begun := s.api("POST /mcp-connections/oauth/start", "%s", s.expand(server))
		s.Things["callback"] = s.provider.Consent(begun.AuthorizationURL, "owner")
		return begun.ConnectionID
	}
	const complete, callback = "POST /mcp-connections/oauth/complete", `{"callback_url":"$callback"}`
	signIn := func() string {
		id := begin()
		s.create(complete, callback)
		return id
	}
	s.timeAPI(complete, callback, begin)
	id := signIn()
	s.timeAPI("POST /mcp-connections/{id}/tools/lookup/call, that must refresh its token", "{}", func() string {
		s.provider.EndAccess()
		return id
	})
	s.timeAPI("POST /mcp-connections/{id}/authorization", "{}", same(id))
	s.timeAPI("DELETE /mcp-connections/{id}/authorization", "", signIn)
}

func (s *site) timeCompanySignIn() {
	provider := fmt.Sprintf(`{"issuer":%q,"client_id":%q,"client_secret":%q,"default_role":"member","audience":"jackfield-mcp"}`,
		s.identity.Issuer, testkit.ProviderClientID, testkit.ProviderSecret)
	s.timeAPI("PATCH /sso", provider, nil)
	const mapping = `{"provider_group":"g-$n","group_id":"$group"}`
	s.timeAPI("POST /sso/mappings", mapping, nil)
	s.timeAPI("DELETE /sso/mappings/{id}", "", func() string { return s.create("POST /sso/mappings", mapping) })

	var claims map[string]any
	newcomer := func() action {
		name := s.expand("$n")
		claims = map[string]any{"sub": name, "name": name, "email": name + "@example.com", "email_verified": true}
		_, begun := s.submit("/sso/"+s.OrgID, nil)
		callback := strings.TrimPrefix(s.identity.Authorize(begun.Header.Get("Location"), claims), s.url)
		return func() []byte {
			text, response := s.send("GET "+callback, "", http.Header{"Cookie": {cookiesOf(begun)}})
			if next := response.Header.Get("Location"); next == "" || strings.Contains(next, "refused") {
				must(fmt.Errorf("the sign-in led to %q", next))
			}
			return text
		}
	}
	s.time("GET /sso/{org}/callback, of a newcomer", newcomer)
	s.time("/agents/agent-0/mcp initialize and tools/list, with the provider's token", func() action {
		newcomer()()
		return s.arrival(s.identity.Sign("at+jwt", claims, map[string]any{"aud": "jackfield-mcp"}), "/agents/agent-0/mcp")
	})
	s.timeAPI("DELETE /sso", "", func() string { return s.create("PATCH /sso", provider) })
}

func (s *site) timeSCIM() {
	s.timeAPI("DELETE /scim/token", "", func() string { return s.create("POST /scim/token", "") })
	s.timeAPI("POST /scim/token", "", nil)
	token := s.api("POST /scim/token", "").Token
	request := func(route, body string) action {
		header := control.Bearer(token)
		header.Set("Content-Type", "application/scim+json")
		return s.prepared(strings.Replace(route, " ", " /scim/v2", 1), body, header)
	}
	create := func(route, body string) string { return decode[reply](request(route, body)()).ID }
	timeIt := func(name, route, body string) {
		s.time(strings.Replace(name, " ", " /scim/v2", 1), func() action { return request(s.expand(route), s.expand(body)) })
	}
	const user, patch = `{"userName":"%s@example.com","displayName":"Someone"}`, `{"Operations":[%s]}`

	name := s.expand("$n")
	users := each(s, provisioned, func(i int, _ dice) string { return create("POST /Users", fmt.Sprintf(user, fmt.Sprint(name, "-", i))) })
	everyone := `{"displayName":"g-$n","members":[{"value":"` + strings.Join(users, `"},{"value":"`) + `"}]}`
	group, last := "/Groups/"+create("POST /Groups", s.expand(everyone)), "/Users/"+users[len(users)-1]
	timeIt("POST /Users", "POST /Users", fmt.Sprintf(user, "$n"))
	timeIt("GET /Users/{id}", "GET "+last, "")
	timeIt("GET /Users, the last page", fmt.Sprint("GET /Users?startIndex=", len(users)-50), "")
	timeIt("GET /Users, by name", "GET /Users?filter="+url.QueryEscape(`userName eq "`+name+`-7@example.com"`), "")
	timeIt("PATCH /Users/{id}", "PATCH "+last, fmt.Sprintf(patch, `{"op":"replace","path":"displayName","value":"$query"}`))
	timeIt("POST /Groups, of all users", "POST /Groups", everyone)
	timeIt("GET /Groups", "GET /Groups", "")
	timeIt("PUT /Groups/{id}, of all users", "PUT "+group, everyone)
	s.time("PATCH /scim/v2/Groups/{id}, adding one user", func() action {
		return request("PATCH "+group, fmt.Sprintf(patch, `{"op":"add","path":"members","value":[{"value":"`+create("POST /Users", s.expand(fmt.Sprintf(user, "$n")))+`"}]}`))
	})
	s.time("DELETE /scim/v2/Users/{id}", func() action {
		defer func() { users = users[1:] }()
		return request("DELETE /Users/"+users[0], "")
	})
	s.time("DELETE /scim/v2/Groups/{id}, of all users", func() action { return request("DELETE /Groups/"+create("POST /Groups", s.expand(everyone)), "") })
}
