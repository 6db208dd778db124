package teams

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestToolsAreTheIntersectionAtCallTime(t *testing.T) {
	inBothEras(t, func(t *testing.T, revision string) {
		tm := newTeamOn(t, echoing().SetTools(kit.Tool("a"), kit.Tool("b"), kit.Tool("c")), nil)
		crm := tm.owner.connect("crm", tm.up, object{"allowed_tools": []string{"a", "b"}})
		tm.owner.publish("helper", shared(crm, object{"allowed_tools": []string{"b", "c"}}))
		host := tm.owner.host("helper", revision)
		codes := func() (codes [3]int) {
			for i, tool := range []string{"crm_a", "crm_b", "crm_c"} {
				codes[i] = host.Call(tool, `{}`).Code()
			}
			return codes
		}
		are(t, "tools", host.Tools(), "crm_b")
		equal(t, "calls", codes(), [3]int{-32602, 0, -32602})
		tm.owner.ok("PATCH /mcp-connections/"+crm, object{"allowed_tools": []string{"a", "c"}})
		equal(t, "calls, with no new listing", codes(), [3]int{-32602, -32602, 0})
		tm.owner.try("POST /agents/helper/tools/crm_b/call", `{}`).is(404)
		equal(t, "on its own endpoint", tm.owner.serverHost("crm").Call("b", `{}`).Code(), -32602)
		equal(t, "calls at the server", len(tm.up.Got("tools/call")), 2)
	})
}

func TestAStreamFollowsAMemberWhomAProviderPartsFromTheirPerson(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	away := tm.owner.found("Other")
	member := tm.owner.add("both", "member").accept(away.invite("both", "member"))
	away.publish("helper", personal(service))
	f := tm.connectProvider(away, object{"default_role": "member"})
	f.signedIn(employee("early")) // A provider must have been used before it can be required.
	away.ok("PATCH /sso", object{"required": true})
	host := member.host("helper", kit.New)
	host.Listen(t.Context(), `{"toolsListChanged":true}`)
	heard := func() int { return len(host.Heard("notifications/tools/list_changed")) }
	equal(t, "who signs in", f.signedIn(employee("both")).member(), member.id)

	account := "/mcp-connections/" + member.account(tm.other, "own")
	member.ok("PATCH "+account, object{"on_change": "accept"})
	for i := range 3 { // The earlier changes could still wake the stream for the first.
		before := heard()
		tm.other.SetTools(kit.Tool(fmt.Sprint("new", i)))
		member.ok("POST "+account+"/test", nil)
		kit.Eventually(t, "a notification", func() bool { return heard() > before })
	}
}

func TestHostsHearOfEveryChangeToTheirToolset(t *testing.T) {
	inBothEras(t, func(t *testing.T, revision string) {
		locked := &kit.Server{Handle: func(r *kit.Request) bool { return r.R.Header.Get("X-Key") == "" && r.Status(401, "no key") }}
		tm := newTeamOn(t, locked, nil)
		owner, member := tm.owner, tm.owner.add("member", "member")
		crm := owner.connect("crm", tm.other, object{"allowed_tools": []string{"read"}, "on_change": "accept"})
		path := "/mcp-connections/" + crm
		owner.publish("helper", shared(crm), personal(service, object{"allowed_tools": []string{"read"}}))
		host := member.host("helper", revision)
		host.Listen(t.Context(), `{"toolsListChanged":true}`)
		after := func(what string, change func(), want ...string) {
			t.Helper()
			heard := func() int { return len(host.Heard("notifications/tools/list_changed")) }
			before := heard()
			change()
			kit.Eventually(t, "a notification after "+what, func() bool { return heard() > before })
			are(t, "tools after "+what, host.Tools(), want...)
		}
		do := func(u user, route string, body any) func() { return func() { u.ok(route, body) } }

		var account string
		after("a new list", do(owner, "PATCH "+path, object{"allowed_tools": []string{"write"}}), "crm_write")
		after("a new name", do(owner, "PATCH "+path, object{"name": "sales"}), "sales_write")
		after("disabling", do(owner, "PATCH "+path, object{"is_enabled": false}))
		after("enabling", do(owner, "PATCH "+path, object{"is_enabled": true}), "sales_write")
		after("a new account", func() { account = member.account(tm.other, "own") }, "sales_write", "github_read")
		member.ok("PATCH /mcp-connections/"+account, object{"on_change": "accept"})
		after("a probe of that account", func() {
			tm.other.SetTools(kit.Tool("read", `"description":"new"`), kit.Tool("write"))
			member.ok("POST /mcp-connections/"+account+"/test", nil)
		}, "sales_write", "github_read")
		after("its deletion", do(member, "DELETE /mcp-connections/"+account, nil), "sales_write")
		after("publishing", func() { owner.rebindHelper() })
		after("a rollback", do(owner, "POST /agents/helper/rollback", object{"version": 1}), "sales_write")
		after("a list of hosts", do(owner, "PATCH /organization", object{"hosts": []string{"example.test"}}))
		after("lifting it", do(owner, "PATCH /organization", object{"hosts": []string{}}), "sales_write")
		after("a move", do(owner, "PATCH "+path, merged(object{"url": tm.up.URL()}, []object{namingIt})))
		after("a filled secret", func() { owner.fill("key", crm) }, "sales_write")
		after("a probe", func() {
			tm.up.SetTools(kit.Tool("write", `"description":"new"`))
			owner.ok("POST "+path+"/test", nil)
		}, "sales_write")
		after("deleting", do(owner, "DELETE "+path, nil))
	})
}

func TestALaterCollisionKeepsTheFirstServerThatAnswers(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	tm := newTeamOn(t, &kit.Server{Handle: func(r *kit.Request) bool { return down.Load() && r.Status(401, "no") || echoing().Handle(r) }}, nil)
	crm := tm.owner.connect("crm", tm.up, object{"auth_token": "team"})
	tm.owner.publish("helper", personal(service), shared(crm))
	tm.owner.account(tm.other, "own")
	tm.owner.ok("PATCH /mcp-connections/"+crm, object{"name": service})
	host := tm.owner.host("helper", kit.New)
	are(t, "tools", host.Tools(), "github_read", "github_write")
	equal(t, "with both well", sent(host, "github_read"), "team")
	contains(t, instructions(host), "Two servers have the prefix github_")

	down.Store(true)
	tm.owner.ok("POST /mcp-connections/"+crm+"/test", nil)
	equal(t, "with the first down", sent(host, "github_read"), "own")
}

func TestASlowListingHidesNoLaterFailure(t *testing.T) {
	t.Parallel()
	var announced, down atomic.Bool
	failed := make(chan struct{})
	tm := newTeamOn(t, &kit.Server{Revision: kit.New, Handle: func(r *kit.Request) bool {
		switch {
		case r.Calls("write"):
			announced.Store(true)
			r.Notify("notifications/tools/list_changed", "{}")
		case r.Method == "tools/list" && announced.Load():
			if down.Swap(true) {
				return r.Status(500, "no")
			}
			select {
			case <-failed:
			case <-r.R.Context().Done():
			}
		}
		return false
	}}, nil)
	crm := tm.owner.connect("crm", tm.up)
	host := tm.owner.serverHost("crm")
	host.Call("write", `{}`)
	kit.Eventually(t, "the slow listing", down.Load)
	tm.owner.ok("POST /mcp-connections/"+crm+"/test", nil)
	close(failed)
	host.Call("unlisted", `{}`) // This waits for lists that are being read.
	_, since, found := strings.Cut(tm.Logs(), "server is unavailable")
	equal(t, "failed", found, true)
	lacks(t, since, "server is ready")
}

func TestAServersInstructionsArePassedOnOnlyIfAsked(t *testing.T) {
	t.Parallel()
	tm := newTeamOn(t, &kit.Server{Revision: kit.New, Handle: func(r *kit.Request) bool {
		return r.Method == "server/discover" &&
			r.Reply(`{"resultType":"complete","supportedVersions":["`+kit.New+`"],"capabilities":{"tools":{}},"instructions":"Search first."}`)
	}}, nil)
	eu := tm.owner.connect("crm-eu", tm.up, object{"label": "Europe"})
	tm.owner.publish("helper", shared(eu), shared(tm.owner.connect("crm-us", tm.up)))
	tm.owner.ok("PATCH /agents/helper", object{"instructions": "Be brief."})
	tm.owner.ok("POST /agents/helper/publish", nil)
	told := instructions(tm.owner.host("helper", kit.Old))
	contains(t, told, "Be brief.", `crm_eu_ is "Europe" (crm-eu)`, "crm_us_ is")
	lacks(t, told, "Search first.")
	tm.owner.ok("PATCH /mcp-connections/"+eu, object{"include_instructions": true})
	equal(t, "times that they are passed on", strings.Count(instructions(tm.owner.host("helper", kit.Old)), "Search first."), 1)
}

func TestASubscriptionFollowsANewTokenAndEndsWithItsBinding(t *testing.T) {
	inBothEras(t, func(t *testing.T, revision string) {
		var streams sync.Map // of channels, by token
		updates := func(token string) chan struct{} {
			c, _ := streams.LoadOrStore(token, make(chan struct{}, 1))
			return c.(chan struct{})
		}
		tm := newTeamOn(t, &kit.Server{Capabilities: `{"resources":{"subscribe":true}}`, Handle: func(r *kit.Request) bool {
			if r.R.Method != http.MethodGet {
				return strings.HasSuffix(r.Method, "subscribe") && r.Reply(`{}`) ||
					r.Method == "resources/list" && r.Reply(`{"resources":[{"uri":"note://1","name":"note"}]}`)
			}
			for r.Stream(": open\n\n"); ; {
				select {
				case <-r.R.Context().Done():
					return true
				case <-updates(credentialsOf(r) + r.Session):
					r.Notify("notifications/resources/updated", `{"uri":"note://1"}`)
				}
			}
		}}, nil)
		notes := tm.owner.connect("notes", tm.up, object{"auth_token": "old"})
		tm.owner.publish("helper", shared(notes))
		host := tm.owner.host("helper", revision)
		uri := kit.JSON(kit.Field[string](host.Do("resources/list", "").Result, "resources", 0, "uri"))
		if host.Listen(t.Context(), `{"resourceSubscriptions":[`+uri+`]}`); revision == kit.Old {
			equal(t, "subscribing", host.Do("resources/subscribe", `"uri":`+uri).Code(), 0)
		}
		with := func(method, token string) *kit.Request {
			all := tm.up.Got(method)
			if i := slices.IndexFunc(all, func(r *kit.Request) bool { return credentialsOf(r) == token }); i >= 0 {
				return all[i]
			}
			return nil
		}
		for i, token := range []string{"old", "new"} {
			tm.owner.ok("PATCH /mcp-connections/"+notes, object{"auth_token": token})
			kit.Eventually(t, "a subscription with the "+token+" token", func() bool { return with("resources/subscribe", token) != nil })
			updates(token + with("resources/subscribe", token).Session) <- struct{}{}
			kit.Eventually(t, "an update", func() bool { return len(host.Heard("notifications/resources/updated")) == i+1 })
		}
		tm.owner.rebindHelper()
		kit.Eventually(t, "its end at the server", func() bool { return with("resources/unsubscribe", "new") != nil })
	})
}

func TestChangesBesideCallsHoldAtOnceAndMixNobodyUp(t *testing.T) {
	t.Parallel()
	const rounds = 12
	tm := newTeam(t)
	crm := tm.owner.connect("crm", tm.up, object{"auth_token": "team"})
	tm.owner.publish("helper", shared(crm), personal(service))
	var all sync.WaitGroup
	for i, revision := range []string{kit.Old, kit.New, kit.Old} {
		name := fmt.Sprint("member", i)
		member := tm.owner.add(name, "member")
		account, host := member.account(tm.other, name), member.host("helper", revision)
		host.Listen(t.Context(), `{"toolsListChanged":true}`)
		all.Go(func() {
			for round := range rounds {
				token := fmt.Sprint(name, "-", round)
				member.try("PATCH /mcp-connections/"+account, object{"auth_token": token}).is(200)
				equal(t, "their own, just changed", sent(host, "github_read"), token)
			}
		})
		all.Go(func() {
			for range 4 * rounds {
				if got := sent(host, "crm_write"); !strings.HasPrefix(got, "team") {
					t.Errorf("a call beside a change: %s", got)
				}
			}
		})
	}
	host := tm.owner.host("helper", kit.New)
	for round := range rounds {
		token := fmt.Sprint("team-", round)
		tm.owner.ok("PATCH /mcp-connections/"+crm, object{"auth_token": token})
		equal(t, "the organization's, just changed", sent(host, "crm_read"), token)
		tm.owner.ok("POST /agents/helper/publish", nil)
	}
	all.Wait()
}
