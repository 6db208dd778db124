package apps

import (
	"encoding/base64"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/authserver"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

func TestATokenFitsOneResource(t *testing.T) {
	s := start(t)
	forAgent, forServer, forAPI := s.signIn(s.OwnerKey, agentPath), s.signIn(s.OwnerKey, serverPath+"/"), s.signIn(s.OwnerKey, "/api/v1")
	for token, want := range map[string][4]int{
		forAgent.access: {200, 401, 401, 401}, forServer.access: {401, 200, 401, 401}, forAPI.access: {401, 401, 200, 401},
		forAgent.refresh: {401, 401, 401, 401},
	} {
		equal(t, "agent, server, API and metrics", [4]int{
			s.greet(token, agentPath).Status, s.greet(token, serverPath).Status,
			s.do(token, "GET /api/v1/me", "").Status, s.do(token, "GET /metrics", "").Status,
		}, want)
	}
	s.greet(forAgent.access, serverPath).is(401, `error="invalid_token"`, "for another address")
	s.refresh(forAgent, "resource", s.URL+serverPath).is(400, "invalid_target")
	s.refresh(forAgent, "client_id", forServer.client).is(400, "invalid_grant")
	s.refresh(forAgent, "resource", strings.Replace(s.URL, "http", "HTTP", 1)+agentPath+"/").is(200)

	kit.Connect(t, s.AgentURL(), forAgent.access, kit.New).Call("up_read", `{}`)
	equal(t, "the server's Authorization", s.up.Got("tools/call")[0].R.Header.Get("Authorization"), "")
}

func TestASessionAndItsLogOutlastRefreshesAndARestart(t *testing.T) {
	s := start(t)
	g := s.signIn(s.OwnerKey, agentPath)
	host, first, events := kit.Connect(t, s.AgentURL(), g.access, kit.Old), g, len(s.events())
	equal(t, "before", host.Call("up_write", `{"n":1}`).Text(), `{"n":1}`)
	for range 40 {
		g = grantOf(g.client, s.refresh(g))
	}
	host.Key = g.access
	equal(t, "after", host.Call("up_write", `{"n":2}`).Text(), `{"n":2}`)
	id, calls := s.apps()[0].ID, s.Calls()
	equal(t, "the calls' keys", [2]string{calls[0].KeyID, calls[1].KeyID}, [2]string{id, id})
	equal(t, "audit events", len(s.events()), events)
	s.greet(first.access, agentPath).is(401) // Only the latest few are kept.

	s.Restart()
	s.greet(g.access, agentPath).is(200)
	s.SQL(`DELETE FROM app_tokens`)
	s.greet(g.access, agentPath).is(200) // It is no longer read from there.
	s.refresh(g).is(200)
	if logs := s.Logs(); strings.Contains(logs, g.access) || strings.Contains(logs, g.refresh) {
		t.Error("a token is in the log")
	}
}

func TestWindowsThatRefreshTogetherAllWorkAndALateOneEndsTheGrant(t *testing.T) {
	s := start(t)
	first := s.signIn(s.OwnerKey, agentPath)
	windows := make([]grant, 20)
	var refreshing sync.WaitGroup
	for i := range windows {
		refreshing.Go(func() { windows[i] = grantOf(first.client, s.refresh(first)) })
	}
	refreshing.Wait()
	for _, window := range windows {
		s.greet(window.access, agentPath).is(200)
		equal(t, "the refresh token", window.refresh, windows[0].refresh)
	}
	latest := grantOf(first.client, s.refresh(windows[0]))
	equal(t, "for a window that is two behind", s.refresh(first).text("refresh_token"), latest.refresh)
	if latest.refresh == windows[0].refresh || first.refresh == windows[0].refresh {
		t.Error("the refresh token did not rotate")
	}

	s.Settings.RefreshGrace = time.Millisecond
	s.Restart()
	s.refresh(first).is(400, "invalid_grant", "used before")
	s.refresh(latest).is(400, "invalid_grant")
	s.greet(latest.access, agentPath).is(401)
	event := s.events()[0]
	equal(t, "the event", [2]any{event.Action, event.Details["reason"]}, [2]any{"app.end", "refresh_token_reused"})
	equal(t, "apps", len(s.apps()), 0)
}

func TestAnAccessTokenExpires(t *testing.T) {
	s := start(t, func(s *app.Settings) { s.TokenLifetime = time.Second })
	g := s.signIn(s.OwnerKey, agentPath)
	kit.Eventually(t, "the expiry", func() bool { return s.greet(g.access, agentPath).Status == 401 })
	s.refresh(g).is(200, `"expires_in":1,`)
}

func TestACodeWorksOnceForWhoeverAskedForIt(t *testing.T) {
	s := start(t)
	request := s.request(s.register(callback), agentPath)
	exchange := exchangeOf(request, s.allow(s.OwnerKey, request).text("redirect_url"))
	mistakes := func() {
		for _, c := range [][3]string{
			{"code_verifier", strings.Repeat("a", 43), "invalid_grant"}, {"code_verifier", "", "invalid_grant"},
			{"code", "jfc_other", "invalid_grant"}, {"code", "", "invalid_request"}, {"client_id", authserver.CommandLineID, "invalid_grant"},
			{"redirect_uri", "http://localhost:1/callback", "invalid_grant"}, {"resource", s.URL + serverPath, "invalid_target"},
			{"grant_type", "client_credentials", "unsupported_grant_type"}, {"grant_type", "", "invalid_request"},
		} {
			s.post("/oauth/token", with(exchange, c[0], c[1])).is(400, c[2])
		}
	}
	mistakes()
	s.post("/oauth/token", with(exchange, "client_id", "a\x00")).is(401, "invalid_client")
	s.do("", "POST /oauth/token", `{"grant_type":"authorization_code"}`).is(400, "x-www-form-urlencoded")
	g := grantOf(request.Get("client_id"), s.post("/oauth/token", with(exchange, "redirect_uri", "", "resource", "")))
	mistakes()
	s.greet(g.access, agentPath).is(200)

	s.post("/oauth/token", exchange).is(400, "used before")
	s.greet(g.access, agentPath).is(401)

	exchange = exchangeOf(request, s.allow(s.OwnerKey, request).text("redirect_url"))
	s.SQL(`UPDATE app_grants SET lapses_at = 1`)
	s.post("/oauth/token", exchange).is(400, "expired")
}

func TestAClientWithASecretMustGiveIt(t *testing.T) {
	s := start(t)
	client := s.do("", "POST /oauth/register", kit.JSON(object{"redirect_uris": []string{callback}})).is(201, "client_secret_basic", `"client_secret_expires_at":0`)
	id, secret := client.text("client_id"), client.text("client_secret")
	request := s.request(id, agentPath)
	exchange := exchangeOf(request, s.allow(s.OwnerKey, request).text("redirect_url"))
	s.post("/oauth/token", exchange).is(401, "invalid_client")
	g := grantOf(id, s.post("/oauth/token", exchange, "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(id+":"+secret))))
	s.refresh(g, "client_secret", "wrong").is(401, "invalid_client")
	s.refresh(g, "client_secret", secret).is(200)
}

func TestEveryWayToEndAGrantEndsItsStreamAndTokens(t *testing.T) {
	s := start(t)
	s.do(s.OwnerKey, "PUT /api/v1/agents/default/sharing", `{"visibility":"everyone"}`).is(200)
	bystander := s.signIn(s.OwnerKey, agentPath)
	revoke := func(g grant, token string) {
		s.post("/oauth/revoke", with(nil, "client_id", g.client, "token", token)).is(200)
	}
	for name, end := range map[string]func(member identity.Welcome, g grant, id string){
		"itself": func(m identity.Welcome, _ grant, id string) { s.do(m.Key, "DELETE /api/v1/apps/"+id, "").is(204) },
		"admin":  func(_ identity.Welcome, _ grant, id string) { s.do(s.OwnerKey, "DELETE /api/v1/apps/"+id, "").is(204) },
		"removal": func(m identity.Welcome, _ grant, _ string) {
			s.do(s.OwnerKey, "DELETE /api/v1/members/"+m.Member.ID, "").is(204)
		},
		"access":  func(_ identity.Welcome, g grant, _ string) { revoke(g, g.access) },
		"refresh": func(_ identity.Welcome, g grant, _ string) { revoke(g, g.refresh) },
	} {
		member := s.Join(name, "operator")
		g := s.signIn(member.Key, agentPath)
		ended := kit.Connect(t, s.AgentURL(), g.access, kit.Old).Listen(t.Context(), "")
		own := kit.APIAs[struct{ Items []authserver.App }](s.Jackfield, member.Key, "GET", "/apps", "").Items
		equal(t, name+": the member's apps", len(own), 1)
		s.do(member.Key, "DELETE /api/v1/apps/"+s.apps()[0].ID, "").is(403)
		revoke(g, "unknown")
		s.post("/oauth/revoke", with(nil, "client_id", g.client, "token", bystander.refresh)).is(400, "invalid_grant", "another client")

		end(member, g, own[0].ID)
		<-ended
		s.greet(g.access, agentPath).is(401)
		s.refresh(g).is(400, "invalid_grant")
	}
	s.greet(bystander.access, agentPath).is(200)
}

func TestASweepRemovesOnlyWhatHasLapsed(t *testing.T) {
	s := start(t)
	idle := s.signIn(s.OwnerKey, serverPath)
	s.SQL(`UPDATE app_grants SET lapses_at = 1`)
	kept, unused := s.signIn(s.OwnerKey, agentPath), s.register(callback)
	s.SQL(`UPDATE app_clients SET created_at = $1`, time.Now().Add(-25*time.Hour).UnixMicro())
	recent := s.register(callback)

	s.Stop()
	d := must(db.Open(t.Context(), s.Settings.Database()))
	defer d.Close()
	sealer := must(vault.New(make([]byte, 32)))
	server := authserver.New(authserver.Options{
		DB: d, Directory: identity.NewDirectory(d, sealer), Node: cluster.Alone(), Vault: sealer, Logger: slog.Default(), PublicURL: new(url.URL),
	})
	equal(t, "the sweep", server.Sweep(t.Context()), nil)
	equal(t, "grants and tokens", must(db.All[int](t.Context(), d.Read, `SELECT COUNT(*) FROM app_grants UNION ALL SELECT COUNT(*) FROM app_tokens`)), []int{1, 1})
	s.Restart()

	s.greet(idle.access, serverPath).is(401)
	s.greet(kept.access, agentPath).is(200)
	for client, status := range map[string]int{idle.client: 201, kept.client: 201, recent: 201, unused: 400} {
		s.allow(s.OwnerKey, s.request(client, agentPath)).is(status)
	}
}
