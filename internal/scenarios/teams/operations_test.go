package teams

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/sandbox"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// operations returns every route of the OpenAPI document, as "GET /agents/{slug}".
func operations(u user) (routes []string) {
	for path, methods := range kit.Field[map[string]map[string]json.RawMessage](u.ok("GET /openapi.json", nil).raw("paths")) {
		for method := range methods {
			// A server's own name for a tool is the same in every organization.
			routes = append(routes, strings.ToUpper(method)+" "+strings.Replace(path, "tools/{name}", "tools/write", 1))
		}
	}
	if slices.Sort(routes); len(routes) == 0 {
		u.t.Fatal("the document has no operations")
	}
	return routes
}

// estate is one of every kind of thing, by the path parameter that names it. Each name has the estate's mark in it.
type estate struct {
	things map[string]string
	// bodies holds a valid body for each operation that takes one.
	bodies map[string]any
}

func furnish(tm team, u user, mark string) estate {
	secret := mark + ":X-Key"
	u.ok("PUT /secrets/"+secret, object{"value": "v"})
	connection := u.connect(mark, tm.up, object{"credentials": []string{secret}})
	u.addModel(mark, tm.up)
	u.ok("POST /agents", merged(spec(mark, shared(connection)), []object{{"model": mark}}))
	u.ok("POST /agents/"+mark+"/publish", nil)
	u.ok("PUT /agents/"+mark+"/sharing", everyone)
	run := u.ok("POST /agents/"+mark+"/runs", object{"input": mark + "_write {}"})
	files := sandbox.Workspace{OrgID: u.ok("GET /organization", nil).id(), ConversationID: run.text("conversation_id")}
	equal(u.t, "writing a file", tm.App().Sandboxes.Write(u.t.Context(), files, "note", mark), nil)
	u.ok("POST /agents", merged(spec(mark+"-scheduled"), []object{{"model": mark}}))
	u.ok("POST /agents/"+mark+"-scheduled/publish", nil)
	newRoutine := object{"agent": mark + "-scheduled", "cron": "0 0 29 2 *", "prompt": mark}
	newWidget := object{"agent": mark + "-scheduled", "origins": []string{"https://shop.example"}, "name": mark}
	bot := tm.slack.NewBot(mark)
	chat := u.ok("POST /channels", bot.Channel(mark+"-scheduled")).id()
	bot.Link("UOWNER", u.ok("POST /me/chat-accounts/code", nil).text("code"))
	u.capture(connection, true)
	u.ok("POST /agents/"+mark+"/tools/"+mark+"_write/call", `{}`)
	captured := u.ok("GET /calls?limit=1", nil).text("items", 0, "id")
	u.ok("POST /roles", object{"name": mark, "permissions": object{}})
	member := u.add(mark, "member")
	member.account(tm.up, "v", object{"label": mark})
	group := u.ok("POST /groups", object{"name": mark}).id()
	u.ok("PUT /groups/"+group+"/members/"+member.id, nil)
	consent := object{"url": "?client_id=jackfield-cli&response_type=code&code_challenge_method=S256&code_challenge=" + strings.Repeat("a", 43)}
	u.ok("PATCH /sso", object{"issuer": tm.provider.Issuer, "client_id": mark})
	u.ok("POST /scim/token", nil)
	u.ok("PUT /mcp-connections/"+connection+"/rules", object{"rules": []object{{"tool": "write", "action": "ask", "when": "has(arguments.held)"}}})
	kit.Connect(u.t, tm.URL+"/agents/"+mark+"/mcp", u.newKey(object{"name": "host"}).key, kit.New, opensPages).Call(mark+"_write", `{"held":true}`)
	base := u.ok("POST /collections", object{"name": mark}).id()
	const document = `{"openapi":"3.1.0","paths":{"/":{"get":{}}}}`
	newAPI := func(name string) object {
		return object{"name": name, "document": document, "operations": []string{"*"}, "url": tm.up.URL()}
	}
	kitFile := func(name string) string {
		return "kit: {name: " + name + "}\nskills: [{name: " + name + "-kit, description: A skill, content: Text}]"
	}
	u.ok("POST /kits", kitFile(mark))
	github := u.ok("POST /rest-apis", tm.github.Connection(mark+"-github")).id()
	newWebhook := object{"agent": mark + "-scheduled", "prompt": mark, "events": []string{"push"}}
	newMailbox := merged(kit.MailboxAt(hostOf(tm.other), mark), []object{{"agent": mark + "-scheduled", "prompt": mark, "password": "unused"}})
	return estate{
		things: map[string]string{
			"triggers/{id}":           u.ok("POST /webhook-triggers", newWebhook).id(),
			"webhook-triggers/{id}":   u.ok("POST /webhook-triggers", newWebhook).id(),
			"mailbox-triggers/{id}":   u.ok("POST /mailbox-triggers", newMailbox).id(),
			"github-connections/{id}": github,

			"agents/{slug}": mark, "tools/{tool}": mark + "_write", "api-keys/{id}": u.newKey(object{"name": mark}).keyID,
			"groups/{id}": group, "members/{id}": member.id, "members/{member_id}": member.id, "mcp-connections/{id}": connection,
			"apps/{id}":   u.ok("POST /apps", consent).id(),
			"kits/{name}": mark, "roles/{name}": mark, "secrets/{name}": secret,
			"notices/{id}":            u.ok("GET /me/notices", nil).text("items", 0, "id"),
			"approvals/{id}":          u.ok("GET /approvals", nil).text("items", 0, "id"),
			"limits/{id}":             u.ok("POST /limits", daily(1000)).id(),
			"skills/{id}":             u.ok("POST /skills", object{"name": mark, "description": mark, "content": mark}).id(),
			"collections/{id}":        base,
			"documents/{document_id}": u.ok("POST /collections/"+base+"/documents?name="+mark+".md", mark).id(),
			"rest-apis/{id}":          u.ok("POST /rest-apis", newAPI(mark+"-api")).id(),
			"server-requests/{id}":    u.ok("POST /server-requests", object{"url": tm.up.URL() + "/" + mark, "title": mark}).id(),
			"routines/{id}":           u.ok("POST /routines", newRoutine).id(),
			"widgets/{id}":            u.ok("POST /widgets", newWidget).id(),
			"channels/{id}":           chat,
			"chat-accounts/{id}":      u.ok("GET /me/chat-accounts", nil).text("items", 0, "id"),
			"runs/{id}":               run.id(),
			"conversations/{id}":      run.text("conversation_id"),
			"projects/{id}":           u.ok("POST /projects", object{"name": mark}).id(),
			"models/{id}":             u.addModel(mark+"-spare", tm.up),
			"agent-drafts/{slug}":     u.ok("POST /agents", spec(mark+"-draft")).text("slug"),
			"calls/{id}":              captured,
			"mappings/{id}":           u.ok("POST /sso/mappings", object{"provider_group": mark, "group_id": group}).id(),
			"invitations/{id}":        u.ok("POST /invitations", object{"email": mark + "-invited@example.com"}).id(),
		},
		bodies: map[string]any{
			"POST /kits":                                  kitFile("new"),
			"POST /kits/preview":                          kitFile("previewed"),
			"POST /organization/plan":                     "groups: [{name: Planned}]",
			"POST /organization/apply":                    "groups: [{name: Applied}]",
			"POST /mailbox-triggers/{id}/oauth/complete":  object{"callback_url": "?state=unknown"},
			"POST /imports":                               object{"file": kit.JSON(object{"imported": tm.up.Entry()})},
			"PATCH /agents/{slug}":                        object{"name": "Changed"},
			"PATCH /groups/{id}":                          object{"name": "Changed"},
			"PATCH /mcp-connections/{id}":                 object{"label": "Changed"},
			"PATCH /me":                                   object{"name": "Changed"},
			"PATCH /members/{id}":                         object{"role": "viewer"},
			"PATCH /organization":                         object{"name": "Changed"},
			"PATCH /sso":                                  object{"label": "Changed"},
			"POST /sso/mappings":                          object{"provider_group": "new", "role": "viewer"},
			"POST /agents":                                spec("new"),
			"POST /agents/{slug}/rollback":                object{"version": 1},
			"POST /agents/{slug}/tools/{tool}/call":       `{}`,
			"POST /mcp-connections/{id}/tools/write/call": `{}`,
			"POST /mcp-connections/{id}/changes/accept":   object{"ids": []string{"chg_unknown"}},
			// The mirror gets no entry with an address, so that the check has nothing to dial.
			"POST /mcp-catalog/check":              object{"source": "registry"},
			"POST /mcp-catalog/snapshot":           `{"results":[]}`,
			"POST /mcp-registry/file":              `[{"server":{"name":"test.example/local"}}]`,
			"POST /mcp-registry/sync":              object{"url": tm.other.URL()},
			"POST /server-requests":                object{"url": tm.up.URL()},
			"POST /server-requests/{id}/approve":   object{},
			"POST /server-requests/{id}/decline":   object{},
			"PATCH /organization/registry":         object{"open": true},
			"POST /apps":                           consent,
			"POST /api-keys":                       object{"name": "New"},
			"POST /groups":                         object{"name": "New"},
			"POST /invitations":                    object{"email": "new@example.com"},
			"POST /invitations/accept":             object{"token": u.invite(mark+"-accepts", "member")},
			"POST /mcp-connections":                object{"name": "new", "url": tm.up.URL()},
			"POST /me/mcp-connections":             object{"name": "new", "url": tm.up.URL()},
			"POST /mcp-connections/oauth/complete": object{"callback_url": "?state=unknown"},
			"POST /mcp-connections/oauth/start":    object{"name": "signed-in", "url": tm.up.URL()},
			"POST /me/mcp-connections/oauth/start": object{"name": "signed-in", "url": tm.up.URL()},
			"POST /me/mcp-connections/probe":       object{"url": tm.up.URL()},
			"POST /mcp-connections/discover":       object{"domain": "unknown.example"},
			"POST /rest-apis":                      newAPI("new-api"),
			"POST /rest-apis/preview":              object{"document": document},
			"PATCH /rest-apis/{id}":                object{"operations": []string{"get"}},
			"POST /organizations":                  object{"name": "New"},
			"POST /roles":                          object{"name": "new", "permissions": object{}},
			"PUT /agents":                          "slug: applied\nname: Applied\n",
			"PUT /agents/{slug}/sharing":           only("use"),
			"PUT /mcp-connections/{id}/sharing":    only("use"),
			"PUT /mcp-connections/{id}/capture":    object{"enabled": true},
			"PUT /mcp-connections/{id}/validation": object{"enabled": false},
			"POST /skills":                         object{"name": "new", "description": "New", "content": "New"},
			"PATCH /skills/{id}":                   object{"content": "Changed"},
			"PUT /skills":                          "---\nname: imported\ndescription: Imported\n---\n",
			"PUT /skills/{id}/sharing":             only("use"),
			"POST /collections":                    object{"name": "new"},
			"PATCH /collections/{id}":              object{"description": "Changed"},
			"PUT /collections/{id}/sharing":        only("use"),
			"POST /collections/{id}/documents":     "Some text.",
			"POST /agents/{slug}/runs":             object{"input": "[hello]"},
			"POST /runs/{id}/answer":               object{"action": "decline"},
			"PATCH /conversations/{id}":            object{"title": "Changed"},
			"POST /projects":                       object{"name": "New"},
			"PATCH /projects/{id}":                 object{"name": "Changed"},
			"PUT /projects/{id}/sharing":           only("use"),
			"PUT /budget":                          object{"monthly_usd": 100},
			"POST /models":                         object{"name": "new", "provider": "openai-compatible", "model": "m", "base_url": tm.up.URL()},
			"PATCH /models/{id}":                   object{"max_tools": 50},
			"POST /widgets":                        newWidget,
			"PATCH /widgets/{id}":                  object{"name": "Changed"},
			"PATCH /triggers/{id}":                 object{"name": "Changed"},
			"POST /webhook-triggers":               newWebhook,
			"PUT /webhook-triggers/{id}/github":    object{"connection_id": github, "repository": "example/repo-000"},
			"POST /mailbox-triggers":               newMailbox,
			"PATCH /mailbox-triggers/{id}":         object{"folder": "Changed"},
			"POST /mailbox-triggers/{id}/oauth":    object{"client_id": "mail", "issuer": tm.provider.Issuer},
			"POST /routines":                       newRoutine,
			"PATCH /routines/{id}":                 object{"name": "Changed"},
			"POST /channels":                       tm.slack.NewBot("new").Channel(mark + "-scheduled"),
			"PATCH /channels/{id}":                 object{"audience": "members"},
			"POST /limits":                         daily(1000),
			"PATCH /limits/{id}":                   object{"calls": 2000},
			"PUT /me/notice-webhook":               object{"url": tm.other.URL()},
			"PATCH /me/notice-settings":            object{"outages": []string{"app"}},
			"PUT /me/password":                     object{"new_password": "a password that is long"},
			"PUT /mcp-connections/{id}/rules":      object{"rules": []object{}},
			"PUT /mcp-connections/{id}/filters":    object{"redact_results": []string{"email"}},
			"PUT /mcp-connections/{id}/labels":     object{"reads": []string{"private_data"}},
			"PUT /agents/{slug}/guard":             object{"enabled": false},
			"PUT /roles/{name}":                    object{"permissions": object{"members:view": "all"}},
			"PUT /secrets/{name}":                  object{"value": "changed"},
		},
	}
}

var parameter = regexp.MustCompile(`[^/]+/\{[^}]+\}`)

// aim fills a route's parameters with the estate's things.
func (e estate) aim(t *testing.T, route string) string {
	t.Helper()
	return parameter.ReplaceAllStringFunc(route, func(kind string) string {
		if e.things[kind] == "" {
			t.Fatalf("%s: furnish makes nothing for %s", route, kind)
		}
		collection, _, _ := strings.Cut(kind, "/")
		return collection + "/" + e.things[kind]
	}) + requiredQueries[route]
}

var requiredQueries = map[string]string{"POST /collections/{id}/documents": "?name=new.md", "GET /conversations/{id}/file": "?path=note"}

// withThing returns the estate with one thing replaced.
func (e estate) withThing(kind, thing string) estate {
	e.things = maps.Clone(e.things)
	e.things[kind] = thing
	return e
}

// deletionsLast orders routes so that each finds its things, and the longer deletions come before their parents'.
func deletionsLast(routes []string) []string {
	rank := func(route string) int {
		if strings.HasPrefix(route, "DELETE") {
			return 100 - strings.Count(route, "/")
		}
		return 0
	}
	slices.SortStableFunc(routes, func(a, b string) int { return rank(a) - rank(b) })
	return routes
}

func TestEveryChangeLeavesAnAuditEvent(t *testing.T) {
	t.Parallel()
	provider := new(kit.Provider).Start(t)
	open := &kit.Server{Handle: func(r *kit.Request) bool { return provider.Publish(r, "http://"+r.R.Host) }}
	tm := newTeamOn(t, open, nil, allowing(provider))
	e, g := furnish(tm, tm.owner, "ours"), guarded{tm, provider}
	e.bodies["POST /mcp-connections/oauth/complete"] = object{"callback_url": g.consent(g.start(), "ann")}
	const mailSignIn = "POST /mailbox-triggers/{id}/oauth"
	provider.AddClient("mail", "")
	e.bodies[mailSignIn] = object{"client_id": "mail", "issuer": provider.Issuer()}
	tm.owner.ok("PATCH /me", object{"email": "owner@example.com"})
	changesNothing := []string{"POST /me/mcp-connections/probe", "POST /mcp-connections/{id}/test", "POST /agents/{slug}/tools/{tool}/call", "POST /mcp-connections/{id}/tools/write/call"}
	changesNothing = append(changesNothing, "POST /mcp-connections/discover", "POST /models/{id}/test", "POST /rest-apis/preview")
	changesNothing = append(changesNothing, "POST /kits/preview", "POST /organization/plan", "POST /mailbox-triggers/{id}/check", "POST /doctor")
	changesNothing = append(changesNothing, "POST /me/notices/read", "POST /me/notices/{id}/read") // but what is shown as new
	for _, route := range deletionsLast(operations(tm.owner)) {
		if route == "POST /mcp-connections/{id}/changes/accept" {
			e.bodies[route] = waitingChange(tm, e.things["mcp-connections/{id}"])
		}
		if route == "POST /mailbox-triggers/{id}/oauth/complete" {
			begun := tm.owner.ok(e.aim(t, mailSignIn), e.bodies[mailSignIn])
			e.bodies[route] = object{"callback_url": g.consent(begun, "ann")}
		}
		before := tm.owner.ok("GET /audit-events?limit=1", nil).text("items", 0, "id")
		tm.owner.ok(e.aim(t, route), e.bodies[route])
		latest := tm.owner.ok("GET /audit-events?limit=1", nil)
		changes := !strings.HasPrefix(route, "GET") && !slices.Contains(changesNothing, route)
		equal(t, route+" left an event", latest.text("items", 0, "id") != before, changes)
		if changes && route != "POST /invitations/accept" {
			are(t, route+": by", []string{latest.text("items", 0, "member_id"), latest.text("items", 0, "key_id")}, tm.owner.id, tm.owner.keyID)
		}
	}
}

func TestAnotherOrganizationsThingsDoNotExist(t *testing.T) {
	t.Parallel()
	tm := newTeamOn(t, echoing(), kit.Servers{"deployed": echoing().Start(t).Entry()})
	// One person owns both, so only the organization keeps them apart.
	owners := map[string]user{"northern": tm.owner, "southern": tm.owner.found("Other")}
	estates := map[string]estate{"northern": furnish(tm, owners["northern"], "northern"), "southern": furnish(tm, owners["southern"], "southern")}
	routes := operations(tm.owner)

	for mark, theirMark := range map[string]string{"northern": "southern", "southern": "northern"} {
		u, ours, theirs := owners[mark], estates[mark], estates[theirMark]
		eventsBefore := owners[theirMark].ok("GET /audit-events?limit=1", nil).Body
		for _, route := range routes {
			if mark == "southern" && slices.Contains([]string{"GET /mcp-catalog/check", "GET /mcp-catalog/results", "GET /mcp-registry"}, route) {
				u.try(route, nil).is(403) // They are the operator's.
			} else if strings.HasPrefix(route, "GET") {
				body := u.ok(ours.aim(t, route), nil).Body
				if lacks(t, body, slices.Collect(maps.Values(theirs.things))...); theirMark == "northern" {
					lacks(t, body, "deployed")
				}
			}
			// Filling makes a secret of that name in one's own organization.
			if route == "PUT /secrets/{name}" {
				continue
			}
			for _, kind := range parameter.FindAllString(route, -1) {
				u.try(ours.withThing(kind, theirs.things[kind]).aim(t, route), ours.bodies[route]).is(404)
				u.try(theirs.aim(t, route), ours.bodies[route]).is(404)
			}
		}
		for _, kind := range []string{"members/{id}", "groups/{id}"} {
			u.try("PUT /agents/"+mark+"/sharing", only("use", theirs.things[kind])).is(404)
			u.try(ours.aim(t, "PUT /mcp-connections/{id}/sharing"), only("use", theirs.things[kind])).is(404)
		}
		u.try("POST /api-keys", object{"name": "k", "agent": theirMark}).is(400, "body.agent")
		u.try(ours.aim(t, "PATCH /members/{id}"), object{"role": theirMark}).is(400, "body.role")
		equal(t, "their endpoints", [2]int{u.greets("agents/" + theirMark), u.greets("servers/" + theirMark)}, [2]int{404, 404})
		equal(t, "their audit log", owners[theirMark].ok("GET /audit-events?limit=1", nil).Body, eventsBefore)
	}
	second := owners["southern"]
	equal(t, "the deployment's", [2]int{second.greets("agents/default"), second.greets("servers/deployed")}, [2]int{404, 404})
	equal(t, "metrics", tm.HTTP(second.key, "GET", "/metrics", "").Status, 403)
}

func TestEveryOperationNeedsAKeyAndRefusesAnAgents(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	e := furnish(tm, tm.owner, "ours")
	key := tm.owner.newKey(object{"agent": "ours", "act_as_me": true})
	allowed := []string{"GET /me", "GET /agents/{slug}/tools", "POST /agents/{slug}/tools/{tool}/call", "POST /agents/{slug}/runs", "GET /agents/{slug}/accounts"}
	for _, route := range operations(tm.owner) {
		if route == "POST /invitations/accept" {
			continue
		}
		tm.owner.with("").try(e.aim(t, route), e.bodies[route]).is(401)
		key.try(e.aim(t, route), e.bodies[route]).is(map[bool]int{true: 200, false: 403}[slices.Contains(allowed, route)])
	}
}

func TestTextThatNoDatabaseTakesIsTheCallersFault(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	e := furnish(tm, tm.owner, "ours")
	refusedOrEmpty := func(route string, body any) {
		if a := tm.owner.try(route, body); a.Status >= 500 {
			t.Errorf("%s: %d", route, a.Status)
		}
	}
	for _, odd := range []string{"a%00", "a%ff"} {
		for _, route := range operations(tm.owner) {
			for _, kind := range parameter.FindAllString(route, -1) {
				refusedOrEmpty(e.withThing(kind, odd).aim(t, route), e.bodies[route])
			}
			if strings.HasPrefix(route, "GET") {
				refusedOrEmpty(e.aim(t, route)+"?cursor="+odd, nil)
				refusedOrEmpty(e.aim(t, route)+"?q="+odd+"&agent="+odd, nil)
			}
		}
	}
	refusedOrEmpty("PUT /agents/ours/sharing", only("use", "a\x00"))
	refusedOrEmpty("PATCH /agents/ours", object{"mcp_servers": []object{{"account": "organization", "connection": "a\x00"}}})
	refusedOrEmpty("PATCH /agents/ours", object{"instructions": "a\x00", "mcp_servers": []object{shared("a\x00")}})
	refusedOrEmpty("POST /agents/ours/publish", nil)
}
