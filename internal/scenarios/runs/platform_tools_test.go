package runs

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/model"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// matchesSnapshot compares text with a file, which UPDATE_SNAPSHOTS=1 rewrites.
func matchesSnapshot(t *testing.T, name, text string) {
	t.Helper()
	path := "testdata/" + name
	if os.Getenv("UPDATE_SNAPSHOTS") != "" {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil {
		t.Fatal(err)
	} else if diff := cmp.Diff(string(want), text); diff != "" {
		t.Errorf("%s (-want +got); if that is meant, run with UPDATE_SNAPSHOTS=1:\n%s", path, diff)
	}
}

func TestWhatAModelReadsOfThePlatform(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t, func(s *app.Settings) { s.MaxBodyBytes = 4096 })
	var tools bytes.Buffer
	if err := json.Indent(&tools, kit.Field[json.RawMessage](w.owner.Do("tools/list", "").Result, "tools"), "", "  "); err != nil {
		t.Fatal(err)
	}
	matchesSnapshot(t, "platform_tools.json", tools.String()+"\n")
	platformWants(t, "an older host's tools", fmt.Sprint(kit.Connect(t, w.URL+"/mcp", w.OwnerKey, kit.Old).Tools()), fmt.Sprint(w.owner.Tools()))

	w.publish("helper")
	w.api("POST /agents", `{"slug":"broken","name":"Broken","model":"absent","skill_ids":["skl_none"],"mcp_servers":[{"account":"personal","catalog_key":"nowhere"}]}`)
	transcript := w.owner.instructions() + "\n"
	say := func(h platformHost, tool, arguments string) {
		transcript += fmt.Sprintf("\n> %s %.120s\n%s\n", tool, arguments, h.Call(tool, arguments).Text())
	}
	for _, c := range [][2]string{
		{"list_agents", `{"limit":1}`},
		{"list_agents", `{"cursor":"default"}`},
		{"list_models", `{}`},
		{"list_agents", `{"limit":1000}`},
		{"get_agent", `{"name":"helper"}`},
		{"get_agent", `{"slug":"absent"}`},
		{"create_agent_draft", `{"slug":"helper","name":"Again"}`},
		{"create_agent_draft", `{"slug":"odd","name":"Odd","max_steps":201,"model_settings":{"temperature":3},"mcp_servers":[{"account":"organization"}]}`},
		{"create_agent_draft", `{"slug":"odd","name":"Odd","max_steps":1e30}`},
		{"create_agent_draft", `{"slug":"odd","name":"Odd","capabilities":[{"id":"sandbox","settings":{}}]}`},
		{"create_agent_draft", `{"slug":"long","name":"Long","instructions":"` + strings.Repeat("a", 5000) + `"}`},
		{"update_agent_draft", `{"slug":"helper","if_draft":"stale","name":"Late"}`},
		{"test_agent_draft", `{"slug":"broken","input":"hello"}`},
		{"run_agent", `{"slug":"broken","input":"hello"}`},
		{"discard_agent_draft", `{"slug":"helper"}`},
		{"create_routine", `{"agent":"helper","cron":"every day","prompt":"Report."}`},
		{"add_document", `{"collection_id":"any","name":"a.md"}`},
		{"get_spend", `{"from":"yesterday"}`},
		{"set_my_language", `{"language":"fr"}`},
	} {
		say(w.owner, c[0], c[1])
	}
	say(w.platformAs(w.Join("vic", "viewer").Key), "create_agent_draft", `{"slug":"mine","name":"Mine"}`)
	matchesSnapshot(t, "platform_replies.txt", strings.ReplaceAll(transcript, w.URL, "URL"))
}

func TestAnUpdateKeepsWhatItOmits(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t)
	docs := w.owner.ok("search_mcp_servers", `{"query":"DOCS"}`)
	platformWants(t, "its tools", docs.json("connected", 0, "first_tools"), `["search"]`)
	w.owner.ok("create_agent_draft", `{"slug":"a","name":"A","instructions":"Kept.","budget":{"monthly_usd":5},"max_steps":7,
		"capabilities":[{"id":"sandbox","config":{"mode":"service","include_execute":true}}],
		"mcp_servers":[{"account":"organization","connection_id":"`+docs.text("connected", 0, "id")+`"}]}`)
	update := func(fields string) platformJSON { return w.owner.ok("update_agent_draft", `{"slug":"a",`+fields+`}`) }

	a := update(`"add_capabilities":["sandbox","connect"]`)
	platformWants(t, "a config that was omitted", a.json("capabilities"), `[{"id":"sandbox","config":{"include_execute":true,"mode":"service"}},{"id":"connect"}]`)
	platformSays(t, a, `"instructions":"Kept."`, `"monthly_usd":5`, `"max_steps":7`, `"account":"organization"`)
	w.owner.refused("update_agent_draft", `{"slug":"a","remove_capabilities":["connect","sandbx"]}`, `no capability "sandbx"`)
	a = update(`"add_capabilities":[{"id":"sandbox","config":{"mode":"state"}}],"remove_capabilities":["connect"]`)
	platformWants(t, "a config that was given", a.json("capabilities"), `[{"id":"sandbox","config":{"mode":"state"}}]`)
	platformWants(t, "bindings", update(`"mcp_servers":[{"account":"platform","approval":"none"}]`).json("mcp_servers"), `[{"account":"platform","approval":"writes"}]`)
	platformWants(t, "no bindings", update(`"mcp_servers":[]`).json("mcp_servers"), "")

	update(`"capabilities":["flying",{"id":"sandbox","config":{"mode":"root"}}],"mcp_servers":[{"account":"platform"},{"account":"platform"}]`)
	w.owner.refused("publish_agent", `{"slug":"a"}`, `no capability "flying"`, "capabilities[1].config", "bound twice")
	platformSays(t, w.owner.ok("list_capabilities", `{}`), `"id":"sandbox"`, `"include_execute"`)
}

func TestASpecSurvivesItsFileAndARollback(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t)
	skill := w.owner.ok("create_skill", `{"name":"triage","description":"Sorts.","content":"Label."}`).text("id")
	base := w.owner.ok("create_knowledge_base", `{"name":"Handbook"}`).text("id")
	w.publish("full", bindsPlatform, `"model_settings":{"temperature":0,"reasoning_effort":"low"},"max_steps":9,"budget":{"monthly_usd":2.5},`+
		`"capabilities":["connect",{"id":"sandbox","config":{"mode":"state"}}],"skill_ids":["`+skill+`"],"collection_ids":["`+base+`"]`)
	first, file := w.api("GET /agents/full", "").text("draft_id"), w.HTTP(w.OwnerKey, http.MethodGet, "/api/v1/agents/full/export", "").Body
	platformSays(t, file, "temperature: 0", "  - connect\n", "mode: state", "account: platform")
	apply := func(file string) kit.Reply {
		return w.HTTP(w.OwnerKey, http.MethodPut, "/api/v1/agents?publish=true", file, "Content-Type", "application/yaml")
	}
	platformSays(t, apply(file).Body, first, `"version":1`)
	platformSays(t, apply("slug: full\nname: Bare\n").Body, `"version":2`)
	platformWants(t, "rolled back", w.api("POST /agents/full/rollback", `{"version":1}`).text("draft_id"), first)

	for field, problem := range map[string]string{
		"capabilities: [{id: sandbox, settings: {}}]":         "settings not found",
		"capabilities: [connect, connect]":                    "twice",
		"capabilities: [{id: sandbox, config: {mode: .nan}}]": "only what JSON can",
		"budget: {monthly_usd: .nan}":                         "a budget is",
		"max_steps: -1":                                       "step limit",
	} {
		platformSays(t, apply("slug: full\nname: Bad\n"+field).Body, problem)
	}
}

func TestATestRunIsPaidForAndNeedsNoRightToPublish(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t)
	member := w.platformAs(w.Join("mia", "member").Key)
	member.ok("create_agent_draft", `{"slug":"mine","name":"Mine","model":"main","budget":{"monthly_usd":0.1}}`)
	member.refused("publish_agent", `{"slug":"mine"}`, "agents:publish")
	run := member.ok("test_agent_draft", `{"slug":"mine","input":"hello"}`)
	platformWants(t, "its answer", run.text("output"), "You said: hello")
	platformWants(t, "the spend", member.ok("get_spend", `{}`).json("total", "cost_usd"), "0.11")
	platformSays(t, member.Call("test_agent_draft", `{"slug":"mine","input":"again"}`).Text(), "budget of $0.1")

	docs := w.owner.ok("list_org_connections", `{}`).text("items", 0, "id")
	member.ok("update_agent_draft", `{"slug":"mine","budget":{},"mcp_servers":[{"account":"organization","connection_id":"`+docs+`"}]}`)
	member.refused("test_agent_draft", `{"slug":"mine","input":"use docs_search {}"}`, "mcp_servers[0].connection_id", "mcp:use")
	platformWants(t, "requests to the model", len(w.model.Requests()), 1)
	platformWants(t, "the calls of the owner's test", w.owner.ok("test_agent_draft", `{"slug":"mine","input":"use docs_search {}"}`).json("tools_called"), `["docs_search"]`)

	w.owner.refused("discard_agent_draft", `{"slug":"mine"}`, "only whoever made")
	member.ok("discard_agent_draft", `{"slug":"mine"}`)
	platformWants(t, "it is there", w.hasAgent("mine"), false)
}

func TestOnlyItsParentWaitsForALongRun(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	slow := scripted.Func(t, model.Compatible, func(scripted.Request) scripted.Reply { return scripted.Reply{Text: "At last.", Until: release} })
	w := newPlatformWorld(t, func(s *app.Settings) { s.RunWait, s.AllowedHosts = 50*time.Millisecond, []string{slow.Host} })
	w.api("POST /models", kit.JSON(slow.Model("slow")))
	w.api("POST /agents", `{"slug":"slow","name":"Slow","model":"slow"}`)
	w.api("POST /agents/slow/publish", "")
	w.publish("architect", bindsPlatform)

	parent := w.say(w.OwnerKey, "architect", `use run_agent {"slug":"slow","input":"hello"}`)
	w.api("POST /approvals/"+parent.text("waits", 0, "approval_id")+"/approve", "")
	kit.Eventually(t, "the nested run", func() bool { return len(slow.Requests()) == 1 })

	started := w.owner.ok("run_agent", `{"slug":"slow","input":"hello"}`)
	platformSays(t, started, `"status":"running"`, "call get_run with wait")
	waitFor := func(run platformJSON) string { return `{"id":"` + run.text("id") + `","wait":true}` }
	platformWants(t, "after a host's wait", w.owner.ok("get_run", waitFor(started)).text("status"), "running")
	platformSays(t, w.say(w.OwnerKey, "architect", "use get_run "+waitFor(started)).text("output"), `"status":"running"`)

	close(release)
	for _, run := range []platformJSON{started, parent} {
		kit.Eventually(t, "its end", func() bool { return w.owner.ok("get_run", waitFor(run)).text("status") == "completed" })
		platformSays(t, w.owner.ok("get_run", waitFor(run)).text("output"), "At last.")
	}
}

func TestNoPlatformToolGivesASecret(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t)
	for _, path := range []string{"/mcp-connections", "/me/mcp-connections"} {
		w.api("POST "+path, `{"name":"crm","url":"`+w.docs.URL()+`?key=in-the-address","auth_token":"the-token-itself"}`)
	}
	for _, tool := range []string{"list_org_connections", "list_my_connections", "search_mcp_servers"} {
		listed := w.owner.ok(tool, `{}`)
		platformSays(t, listed, `"crm"`)
		platformOmits(t, listed, "the-token-itself", "in-the-address", w.docs.URL())
	}

	invited := w.owner.ok("invite_member", `{"email":"new@example.com","role":"builder"}`)
	platformOmits(t, invited, "jfi_", `"token"`, `"url"`)
	w.owner.refused("invite_member", `{"email":"new@example.com","role":"admin"}`, "open invitation already")
	w.platformAs(w.NewMember("ann")).refused("invite_member", `{"email":"boss@example.com","role":"owner"}`, "stronger than yours")
	v := w.SetUp()
	platformSays(t, v.Get("/settings/members/invitations").Body, `name="email" value="new@example.com"`, `name="role" value="builder"`)
	platformSays(t, v.Post("/settings/members/invitations", "email", "new@example.com", "role", "builder").Body, "jfi_")
	platformWants(t, "it lacks a link", w.api("GET /invitations", "").json("items", 0, "without_link"), "false")
}

func TestProjectsConversationsAndDocumentsThroughThePlatform(t *testing.T) {
	t.Parallel()
	w := newPlatformWorld(t)
	w.publish("helper")
	project := w.owner.ok("create_project", `{"name":"Launch","instructions":"Unannounced."}`).text("id")
	platformWants(t, "the list", w.owner.ok("list_projects", `{}`).json("items"), `[{"id":"`+project+`","name":"Launch"}]`)
	run := w.owner.ok("run_agent", `{"slug":"helper","input":"private words","project_id":"`+project+`"}`)
	conversation := `{"conversation_id":"` + run.text("conversation_id") + `"}`
	platformSays(t, w.owner.ok("get_project", `{"id":"`+project+`"}`), "Unannounced.", run.text("conversation_id"))
	platformWants(t, "the reply", w.owner.ok("read_conversation", conversation).text("items", 1, "text"), "You said: private words")

	operator := w.platformAs(w.Join("oli", "operator").Key)
	operator.refused("get_project", `{"id":"`+project+`"}`, "no such project")
	operator.refused("read_conversation", conversation, "no such conversation")
	platformOmits(t, operator.ok("get_run", `{"id":"`+run.text("id")+`"}`), "private words")

	base := w.owner.ok("create_knowledge_base", `{"name":"Handbook"}`).text("id")
	add := func(name, file string) platformJSON {
		return w.owner.ok("add_document", `{"collection_id":"`+base+`","name":"`+name+`","content_base64":"`+base64.StdEncoding.EncodeToString([]byte(file))+`"}`)
	}
	platformWants(t, "status", add("leave.md", "Holiday is 26 days.").text("status"), "ready")
	platformWants(t, "the source", w.owner.ok("search_knowledge", `{"query":"holiday"}`).text("items", 0, "document"), "leave.md")
	w.owner.refused("add_document", `{"collection_id":"`+base+`","name":"leave.md","content":"Replaced."}`, "leave.md")
	platformWants(t, "a broken file's status", add("broken.docx", "PK and no more").text("status"), "failed")
}
