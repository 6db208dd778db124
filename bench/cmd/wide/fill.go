package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	fillers = 4 // requests at once

	// service is a key of the catalogue, for members' own accounts. Their address is always the stand-in's.
	service = "linear"
)

// amount is how many of something an install of the usual size has.
type amount struct {
	what  string
	usual int
}

var amounts []amount

func usually(usual int, what string) amount {
	amounts = append(amounts, amount{what, usual})
	return amount{what, usual}
}

var (
	members     = usually(300, "members, each with a key")
	groups      = usually(15, "groups")
	keys        = usually(100, "more keys")
	connections = usually(100, "connections, with about 15 tools each")
	accounts    = usually(30, "personal accounts")
	secrets     = usually(10, "secrets")
	agents      = usually(20, "agents")
	versions    = usually(5, "versions of one")
	bindings    = usually(20, "servers bound to the widest")
	limits      = usually(20, "limits")
	skills      = usually(30, "skills")
	documents   = usually(15, "documents in each of two knowledge bases, one with embeddings, of about 40 sections")
	projects    = usually(20, "projects")
	routines    = usually(20, "routines")
	widgets     = usually(5, "widgets")
	triggers    = usually(10, "webhook triggers")
	runs        = usually(100, "conversations")
	turns       = usually(15, "turns in the longest, each with a tool call")
	approvals   = usually(50, "approvals, each with its notices")
	provisioned = usually(50, "more members from SCIM")
	files       = usually(100, "files in one sandbox")
	entries     = usually(1000, "entries in the registry's mirror")
	calls       = usually(100_000, "calls")
)

// organization is what later requests need to know of a filled install.
type organization struct {
	OwnerKey, Schema, Peers string
	OrgID                   string
	Members                 []member
	Groups, Connections     []string
	Skills, Projects        []string
	// Things has the largest of each kind, by the name that a request's template gives it.
	Things map[string]string

	FillTime     time.Duration
	BytesPerCall float64
}

type member struct{ ID, Key string }

// The roles of the first members. Of the rest, one in fifty is an admin and one in ten a builder.
const (
	plainMember = 1
	builder     = 10
)

func (s *site) count(a amount) int { return a.usual * s.scale }

// each makes the things of a kind, several at once.
func each[T any](s *site, a amount, create func(i int, d dice) T) []T {
	began, made := time.Now(), make([]T, s.count(a))
	group, ctx := errgroup.WithContext(s.ctx)
	group.SetLimit(fillers)
	for i := 0; i < len(made) && ctx.Err() == nil; i++ {
		must(s.schema.KeepAnalyzed(s.ctx))
		group.Go(func() error { return attempt(func() { made[i] = create(i, diceFor(a.what, i)) }) })
	}
	must(cmp.Or(group.Wait(), s.ctx.Err()))
	if took := time.Since(began); took > time.Second {
		s.note(fmt.Sprintf("%d %s took %.1f s", len(made), a.what, took.Seconds()))
	}
	return made
}

var setupToken = regexp.MustCompile(`/setup#([\w-]+)`)

// fill makes everything but calls through the API.
func (s *site) fill() {
	s.note("filling")
	began := time.Now()
	s.restart("fill")
	var link []string
	must(s.server.Await(s.ctx, func() error {
		if link = setupToken.FindStringSubmatch(s.server.Output()); link == nil {
			return errors.New("the link to set it up was not printed")
		}
		return nil
	}))
	s.submit("/setup", url.Values{"token": {link[1]}, "name": {"Owner"}, "email": {ownerEmail}, "password": {s.OwnerKey}})
	s.OrgID, s.Things = s.api("GET /me", "").OrganizationID, map[string]string{}
	s.fillPeople()
	s.fillServers()
	s.fillKnowledge()
	s.fillAgents()
	s.fillWork()
	s.fillCatalog()
	s.awaitIndexing()
	must(s.stop())
	s.fillCalls()
	if s.schema != nil {
		must(s.schema.Vacuum(s.ctx))
	}
	s.FillTime = time.Since(began)
}

func (s *site) join(email, name, role string) member {
	token := s.api("POST /invitations", `{"email":%q,"role":%q}`, email, role).Token
	welcome := decode[struct {
		Key    string
		Member struct{ ID string }
	}](s.rest("", "POST /invitations/accept", fmt.Sprintf(`{"token":%q,"name":%q}`, token, name)))
	return member{welcome.Member.ID, welcome.Key}
}

func emailOf(member int) string { return fmt.Sprintf("member-%d@example.com", member) }

func (s *site) fillPeople() {
	s.Groups = each(s, groups, func(i int, _ dice) string { return s.api("POST /groups", `{"name":"group-%d"}`, i).ID })
	s.Members = each(s, members, func(i int, d dice) member {
		role := "member"
		if i%50 == 0 {
			role = "admin"
		} else if i%builder == 0 {
			role = "builder"
		}
		m := s.join(emailOf(i), d.words(2), role)
		// A third of them are in the first group, so that one group grows with the organization.
		s.api("PUT /groups/"+s.Groups[min(i%3, 1)*d.IntN(len(s.Groups))]+"/members/"+m.ID, "")
		return m
	})
	each(s, keys, func(i int, d dice) reply { return s.as(s.someone(d).Key, "POST /api-keys", `{"name":"key-%d"}`, i) })
	for _, i := range []int{plainMember, builder} {
		s.as(s.Members[i].Key, "PUT /me/password", `{"new_password":%q}`, s.OwnerKey)
	}
	s.api("POST /roles", `{"name":"auditor","permissions":{"audit:read":"all"}}`)
	s.Things["group"], s.Things["member"] = s.Groups[0], s.Members[len(s.Members)-1].ID
}

func (s *site) someone(d dice) member { return s.Members[d.skewed(len(s.Members))] }

// sharing is the members of an object that shares every other thing with everyone, the first among them, and each with a group and a member.
func (s *site) sharing(i int, d dice) string {
	return fmt.Sprintf(`"visibility":%q,"grants":[{"subject_id":%q,"level":"use"},{"subject_id":%q,"level":"use"}]`,
		[]string{"everyone", "restricted"}[i%2], s.Groups[d.skewed(len(s.Groups))], s.someone(d).ID)
}

func (s *site) share(path string, i int, d dice) {
	s.api("PUT "+path+"/sharing", "{%s}", s.sharing(i, d))
}

func (s *site) serverURL(number int) string { return s.peer(fmt.Sprint("/mcp/", number)) }

func (s *site) fillServers() {
	s.Connections = each(s, connections, func(i int, d dice) string {
		return s.api("POST /mcp-connections", `{"name":"server-%d","label":%q,"url":%q,"auth_token":"a-token-to-send",%s}`, i, d.words(2), s.serverURL(i), s.sharing(i, d)).ID
	})
	each(s, accounts, func(i int, _ dice) reply {
		return s.as(s.Members[i].Key, "POST /me/mcp-connections", `{"catalog_key":%q,"url":%q,"auth_token":"token-of-%d"}`, service, s.serverURL(0), i)
	})
	each(s, secrets, func(i int, d dice) reply {
		return s.api(fmt.Sprintf("PUT /secrets/secret-%d:X-Key", i), `{"value":%q}`, d.words(5))
	})
	s.Things["limit"] = each(s, limits, func(_ int, d dice) string {
		return s.api("POST /limits", `{"calls":1000000,"period":"day","connection_id":%q}`, s.Connections[d.IntN(len(s.Connections))]).ID
	})[0]
	s.Things["connection"] = s.Connections[0]
	s.Things["model"] = s.api("POST /models", `{"name":"chat","provider":"openai-compatible","model":"m","base_url":%q,"prices":{"input":1,"output":5}}`, s.peer("/v1")).ID
	s.api("POST /models", `{"name":"embedding","kind":"embedding","provider":"openai-compatible","model":"e","base_url":%q}`, s.peer("/v1"))
}

func (s *site) fillKnowledge() {
	s.Skills = each(s, skills, func(i int, d dice) string {
		id := s.api("POST /skills", `{"name":"skill-%d","description":%q,"content":%q}`, i, d.words(20), d.markdown(d.about(5))).ID
		s.share("/skills/"+id, i, d)
		return id
	})
	s.Things["skill"] = s.Skills[0]
	for name, model := range map[string]string{"words": "", "meaning": "embedding"} {
		id := s.api("POST /collections", `{"name":%q,"embedding_model":%q}`, name, model).ID
		s.share("/collections/"+id, 0, diceFor(name, 0))
		s.Things[name], s.Things[name+"_document"] = id, each(s, documents, func(i int, d dice) string {
			return s.api(fmt.Sprintf("POST /collections/%s/documents?name=document-%d.md", id, i), "%s", d.markdown(d.about(30))).ID
		})[0]
	}
}

func (s *site) awaitIndexing() {
	for _, base := range []string{"words", "meaning"} {
		has := func(status string) bool {
			return len(s.api("GET /collections/"+s.Things[base]+"/documents?limit=1&status="+status, "").Items) > 0
		}
		for has("queued") || has("indexing") {
			time.Sleep(100 * time.Millisecond)
		}
		if has("failed") {
			must(fmt.Errorf("a document of the base %s could not be indexed", base))
		}
	}
}

// bind returns the bindings of so many connections, from the first on.
func (s *site) bind(first, count int, approval string) string {
	var list []string
	for i := range count {
		list = append(list, fmt.Sprintf(`{"account":"organization","connection_id":%q,"approval":%q}`, s.Connections[(first+i)%len(s.Connections)], approval))
	}
	return strings.Join(list, ",")
}

func (s *site) fillAgents() {
	publish := func(slug string, i int, d dice, fields string, args ...any) {
		s.api("POST /agents", `{"slug":%q,"name":%q,"description":%q,"instructions":%q,%s}`, slug, d.words(2), d.words(15), d.words(d.about(200)), fmt.Sprintf(fields, args...))
		s.api("POST /agents/"+slug+"/publish", "")
		s.share("/agents/"+slug, i, d)
	}
	each(s, agents, func(i int, d dice) (_ struct{}) {
		publish(fmt.Sprint("agent-", i), i, d, `"model":"chat","skill_ids":[%q],"collection_ids":[%q],"mcp_servers":[%s]`,
			s.Skills[d.IntN(len(s.Skills))], s.Things["meaning"], s.bind(i*connections.usual/agents.usual, min(d.about(4), 20), "none"))
		return
	})
	d := diceFor("special agents", 0)
	publish("widest", 0, d, `"mcp_servers":[%s]`, s.bind(0, s.count(bindings), "none"))
	publish("searching", 0, d, `"tool_search":true,"mcp_servers":[%s]`, s.bind(0, s.count(bindings), "none"))
	publish("careful", 0, d, `"mcp_servers":[%s]`, s.bind(0, 1, "writes"))
	publish("personal", 0, d, `"mcp_servers":[%s,{"account":"personal","catalog_key":%q}]`, s.bind(0, 5, "none"), service)
	for range s.count(versions) - 1 {
		s.api("PATCH /agents/agent-0", `{"instructions":%q}`, d.words(200))
		s.api("POST /agents/agent-0/publish", "")
	}
}

// say makes a turn that must complete. where is more members of its object, each after a comma.
func (s *site) say(key, agent, where string, d dice) reply {
	run := s.as(key, "POST /agents/"+agent+"/runs", `{"input":%q%s}`, d.words(d.about(20)), where)
	if run.Status != "completed" {
		must(fmt.Errorf("the run %s of %s is %s", run.ID, agent, run.Status))
	}
	return run
}

// hold makes a call that waits for approval.
func (s *site) hold(key string, d dice) {
	s.rest(key, "POST /agents/careful/tools/server_0_record/call", fmt.Sprintf(`{"query":"%s %d"}`, d.words(5), d.Uint32()))
}

func (s *site) fillWork() {
	sharedAgent := func(d dice) string { return fmt.Sprint("agent-", 2*d.skewed(s.count(agents)/2)) }
	s.Projects = each(s, projects, func(i int, d dice) string {
		id := s.api("POST /projects", `{"name":"project-%d","description":%q,"instructions":%q}`, i, d.words(15), d.words(d.about(100))).ID
		s.share("/projects/"+id, i, d)
		return id
	})
	s.Things["routine"] = each(s, routines, func(i int, d dice) string {
		admin := s.Members[i/routines.usual*50]
		return s.as(admin.Key, "POST /routines", `{"name":"routine-%d","agent":%q,"cron":"0 0 29 2 *","prompt":%q}`, i, sharedAgent(d), d.words(30)).ID
	})[0]
	s.Things["widget"] = each(s, widgets, func(_ int, d dice) string {
		return s.api("POST /widgets", `{"agent":%q,"origins":[%q],"visitor_hourly":10000,"hourly":10000}`, sharedAgent(d), widgetOrigin).ID
	})[0]
	s.Things["trigger"] = each(s, triggers, func(_ int, d dice) string {
		return s.api("POST /webhook-triggers", `{"agent":%q,"prompt":%q}`, sharedAgent(d), d.words(30)).ID
	})[0]
	each(s, runs, func(i int, d dice) reply {
		if i%5 == 0 {
			return s.say(s.OwnerKey, sharedAgent(d), fmt.Sprintf(`,"project_id":%q`, s.Projects[0]), d)
		}
		return s.say(s.someone(d).Key, sharedAgent(d), "", d)
	})
	d := diceFor("longest", 0)
	last := s.say(s.OwnerKey, "agent-0", "", d)
	for range s.count(turns) - 1 {
		last = s.say(s.OwnerKey, "agent-0", fmt.Sprintf(`,"conversation_id":%q`, last.ConversationID), d)
	}
	s.Things["project"], s.Things["run"], s.Things["conversation"] = s.Projects[0], last.ID, last.ConversationID

	each(s, approvals, func(_ int, d dice) (_ struct{}) {
		s.hold(s.someone(d).Key, d)
		return
	})
	pending := s.api("GET /approvals?status=pending&limit=1000", "").Items
	for _, held := range slices.Backward(pending[len(pending)/5:]) {
		s.api("POST /approvals/"+held.ID+"/deny", "{}")
	}
	s.Things["approval"] = pending[0].ID
}

// registryFile has entries whose addresses are under .invalid, which nothing resolves.
func registryFile(first, count int) string {
	var records []string
	for i := first; i < first+count; i++ {
		d := diceFor(entries.what, i)
		name := fmt.Sprint(d.word(), "-", i)
		records = append(records, fmt.Sprintf(`{"server":{"name":"invalid.%s/%s","description":%q,"version":"1.0.0","remotes":[{"type":"streamable-http","url":"https://%[1]s.invalid/mcp"}]}}`,
			name, d.word(), d.words(12)))
	}
	return "[" + strings.Join(records, ",") + "]"
}

func (s *site) fillCatalog() {
	s.rest(s.OwnerKey, "POST /mcp-registry/file", registryFile(0, s.count(entries)))
}
