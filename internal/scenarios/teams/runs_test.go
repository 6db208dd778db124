package teams

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestARunCallsToolsDownTheOnePathAndKeepsItsConversation(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	c := newChatting(t, &kit.Server{Handle: func(r *kit.Request) bool {
		if r.Calls("read") {
			both.Done()
			both.Wait() // Neither is answered until the other has come.
		}
		return false
	}})
	first := c.owner.say(`up_read {"n":9007199254740993} & up_read {"n":2} & up_missing {} & up_read {"n":`)
	first.stands("completed", `Got: {"n":9007199254740993} | {"n":2} | Unknown tool: up_missing | The call did not run: The arguments must be one JSON object.`)
	equal(t, "record", fmt.Sprint(first.text("agent"), first.json("version"), first.text("model"), first.text("surface"), first.json("steps"),
		first.json("input_tokens"), first.json("cost_usd"), first.json("cost_is_lower_bound")), "helper2puppetapi220000.04false")
	are(t, "tools", offeredTools(c.latest()), "up_read", "up_write")
	contains(t, c.latest().System, "Be brief.")
	equal(t, "logged calls", len(c.Calls()), 4)
	for _, call := range c.up.Got("tools/call") {
		lacks(t, call.Body+fmt.Sprint(call.R.Header), "Be brief", "up_missing", c.owner.key)
	}

	c.Restart()
	c.owner.say("[hello]", after(first)).stands("completed", "Hello.")
	history := c.latest().Messages
	equal(t, "the messages sent again", len(history), 5)
	equal(t, "what the provider needs back", history[3].Parts[0].Opaque, "a signature")
	messages := c.owner.ok("GET /conversations/"+first.text("conversation_id")+"/messages", nil)
	are(t, "roles", messages.each("role"), "user", "assistant", "tool", "tool", "tool", "tool", "assistant", "user", "assistant")
	equal(t, "a card's server", messages.text("items", 1, "parts", 0, "server"), "up")
	lacks(t, messages.Body, "a signature")
}

func TestARunIsRefusedWithItsCause(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	c.owner.publish("tools-only")
	begun := c.owner.say("up_write {}").stands("waiting")
	for route, want := range map[string]struct {
		body   object
		status int
		words  string
	}{
		"POST /agents/helper/runs":     {object{"input": " \n"}, 400, "cannot be empty"},
		"POST /agents/helper/runs?":    {merged(object{"input": "x"}, []object{after(begun)}), 409, "has not ended"},
		"POST /agents/helper/runs?a":   {object{"input": "x", "conversation_id": "cnv_none"}, 404, "no such conversation"},
		"POST /agents/tools-only/runs": {object{"input": "x"}, 400, "has no model"},
		"POST /agents/none/runs":       {object{"input": "x"}, 404, "no such agent"},
	} {
		contains(t, c.owner.try(route, want.body).is(want.status).Body, want.words)
	}
	contains(t, c.owner.add("vera", "viewer").try("POST /agents/helper/runs", object{"input": "x"}).is(403).Body, "agents:run")
	c.owner.ok("PATCH /agents/helper", object{"model": "absent"})
	c.owner.try("POST /agents/helper/publish", nil).is(400, "body.model")
	equal(t, "runs", len(c.owner.ok("GET /runs", nil).each("id")), 1)
}

func TestARunThatCannotGoOnSaysWhy(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	c.owner.retune(object{"max_steps": 2})
	c.owner.say("up_read {}\nup_read {}\nup_read {}").stands("failed step_limit", "2 steps")
	equal(t, "calls", len(c.up.Got("tools/call")), 2)
	c.owner.say("[fail]").stands("failed model", "overloaded")
	for _, input := range []string{"[break]", "[panic]"} {
		lacks(t, c.owner.say(input).stands("failed internal").Body, "internal detail")
	}
	cut := c.owner.say(`[cut] up_read {}`).stands("failed output_limit")
	c.owner.say("[hello]", after(cut)).stands("completed")
	contains(t, kit.JSON(c.latest().Messages), "did not run")
	equal(t, "calls after a reply was cut off", len(c.up.Got("tools/call")), 2)
}

// events reads a stream of a run's events as "name data".
func (u user) events(route string, body any) (next func() string) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(u.t.Context(), method, u.j.URL+"/api/v1"+path, strings.NewReader(kit.JSON(body)))
	must(u.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + u.key}, "Accept": {"text/event-stream"}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	must(u.t, err)
	u.t.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func() (event string) {
		for lines.Scan() && lines.Text() != "" {
			_, value, _ := strings.Cut(lines.Text(), ": ")
			event += value + " "
		}
		return event
	}
}

func TestARunStreamsAndCanBeCancelled(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	next := c.owner.events("POST /agents/helper/runs", object{"input": "[pause]"})
	contains(t, next(), "run ", `"status":"running"`)
	contains(t, next(), "message ", `"role":"user"`)
	contains(t, next(), `delta {"kind":"text","text":"So far"}`)
	id := c.owner.ok("GET /runs?status=running", nil).text("items", 0, "id")
	late := c.owner.events("GET /runs/"+id+"?after=1", nil)
	contains(t, late()+late(), `"status":"running"`, `"text":"So far"`)

	c.owner.add("bob", "member").try("POST /runs/"+id+"/cancel", nil).is(404)
	c.owner.add("bea", "builder").try("POST /runs/"+id+"/cancel", nil).is(403)
	cancelled := c.owner.ok("POST /runs/"+id+"/cancel", nil).stands("cancelled requested", "So far")
	equal(t, "the cost is a lower bound", cancelled.json("cost_is_lower_bound"), "true")
	contains(t, next()+next(), `"role":"assistant"`, `"status":"cancelled"`)
	equal(t, "after the end", next(), "")

	next = c.owner.events("POST /agents/helper/runs", merged(object{"input": "[pause]"}, []object{after(cancelled)}))
	contains(t, next()+next()+next(), "So far")
	close(c.release)
	contains(t, next(), `"text":", so good."`)
	contains(t, next()+next(), `"role":"assistant"`, `"output":"So far, so good."`)
}

func TestRevokingAKeyEndsItsRunAndStream(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	key := c.owner.newKey(object{"agent": "helper"})
	next := key.events("POST /agents/helper/runs", object{"input": "[pause]"})
	contains(t, next()+next()+next(), "So far")
	c.owner.ok("DELETE /api-keys/"+key.keyID, nil)
	c.owner.ok("GET /runs/"+c.owner.ok("GET /runs", nil).text("items", 0, "id"), nil).stands("failed access")
	for next() != "" {
		continue
	}
}

func TestARepeatedRequestStartsOneRun(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	post := func(key, body string) kit.Reply {
		return c.HTTP(c.owner.key, "POST", "/api/v1/agents/helper/runs", body, "Idempotency-Key", key)
	}
	field := func(reply kit.Reply, name string) string { return kit.Field[string]([]byte(reply.Body), name) }
	const opening = `{"input":"[hello]"}`
	first := post("one", opening)
	next := `{"input":"[hello]","conversation_id":"` + field(first, "conversation_id") + `"}`
	second := post("two", next)
	contains(t, post("one", opening).Body, `"`+field(first, "id")+`"`, "Hello.")
	contains(t, post("two", next).Body, `"`+field(second, "id")+`"`, "Hello.")

	for _, other := range [][2]string{
		{"one", `{"input":"[hello] again"}`}, {"one", `{"input":"[hello]","draft":true}`}, {"one", `{"input":"[hello]","project_id":"prj_x"}`}, {"one", next}, {"two", opening},
	} {
		reply := post(other[0], other[1])
		equal(t, other[1], reply.Status, 409)
		contains(t, reply.Body, "used for another request")
	}
	equal(t, "requests to the model", len(c.asked()), 2)
}

func TestBudgetsStopARunAndSpendIsReported(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	bob := c.owner.add("bob", "member")
	c.owner.retune(object{"budget": object{"monthly_usd": 0.05}})
	c.owner.ok("PATCH /agents/helper", object{"budget": object{"monthly_usd": 100}})
	c.owner.say("[hello]", object{"draft": true}).stands("completed")
	bob.say("up_read {}\nup_read {}").stands("failed budget", "$0.05 of the agent helper")
	c.owner.say("[hello]", object{"draft": true}).stands("failed budget")
	equal(t, "requests to the model", len(c.asked()), 3)

	c.owner.addModel("free", c.other, object{"prices": nil})
	c.owner.retune(object{"model": "free"})
	equal(t, "no price", c.owner.say("[hello]").json("cost_is_lower_bound"), "true")
	bob.try("PUT /budget", object{"monthly_usd": 1}).is(403)
	c.owner.try("PUT /budget", object{"monthly_usd": -1}).is(400, "body.monthly_usd")
	equal(t, "spent", c.owner.ok("PUT /budget", object{"monthly_usd": 0.06}).json("spent_usd"), "0.06")
	c.owner.say("[hello]").stands("failed budget", "organization's monthly budget of $0.06")
	c.SQL(`UPDATE monthly_spend SET month = '2020-01'`)
	c.owner.say("[hello]").stands("completed")

	byPerson := c.owner.ok("GET /spend?by=person&from=2020-01-01", nil)
	equal(t, "the dearest person", byPerson.text("items", 0, "name")+byPerson.json("items", 0, "cost_usd"), "bob0.04")
	equal(t, "total", byPerson.json("total", "cost_usd")+byPerson.json("total", "cost_is_lower_bound")+byPerson.json("total", "requests"), "0.06true5")
	are(t, "by model", c.owner.ok("GET /spend?by=model&from=2020-01-01", nil).each("key"), "puppet", "free")
	equal(t, "a member's own", bob.ok("GET /spend?from=2020-01-01", nil).json("total", "cost_usd"), "0.04")
	are(t, "another period", c.owner.ok("GET /spend?from=2020-01-01&to=2020-01-31", nil).each("key"))
	c.owner.try("GET /spend?from=yesterday", nil).is(400, "query.from")
}

func TestACostThatTheProviderDidNotTellIsALowerBound(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	for input, want := range map[string]string{"[uncounted]": "true", "[think and fail]": "true", "[fail]": "false"} {
		equal(t, input, c.owner.say(input).json("cost_is_lower_bound"), want)
	}
}

func TestADraftIsTestedOnlyIfItWouldPublish(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	c.owner.ok("PATCH /agents/helper", object{"instructions": "Be wordy.", "mcp_servers": []object{}})
	test := c.owner.say("[hello]", object{"draft": true}).stands("completed")
	c.owner.say("[hello]", after(test))
	contains(t, c.latest().System, "Be wordy.")
	are(t, "the draft's tools", offeredTools(c.latest()))
	c.owner.say("[hello]")
	contains(t, c.latest().System, "Be brief.")
	c.owner.add("bob", "member").try("POST /agents/helper/runs", object{"input": "x", "draft": true}).is(403)
	c.owner.ok("PATCH /agents/helper", object{"mcp_servers": []object{personal("no-such-service")}})
	contains(t, c.owner.try("POST /agents/helper/runs", object{"input": "x", "draft": true}).is(400).Body, "no-such-service")
}

func TestAServerThatIsDownIsLeftOutAndNamed(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	c.owner.rebindHelper(shared(c.upID), shared(c.owner.connect("other", c.other, object{"label": "The other"})))
	c.owner.say("other_read {}").stands("completed")
	lacks(t, c.latest().System, "unavailable")
	c.other.Stop()
	c.owner.say("other_read {}").stands("completed", `The server "other"`)
	for range 2 {
		are(t, "tools", offeredTools(c.latest()), "up_read", "up_write")
		contains(t, c.latest().System, `"The other" (other) is unavailable: `, "Do not report that nothing was found")
		kit.Eventually(t, "the outage", func() bool {
			return strings.Contains(c.owner.ok("GET /agents/helper/tools", nil).Body, "is unavailable")
		})
		c.owner.say("[hello]")
	}
}

func TestATurnHasASilentServerProbedWithoutWaitingForIt(t *testing.T) {
	var silent sync.RWMutex
	c := newChatting(t, &kit.Server{Handle: func(*kit.Request) bool {
		silent.RLock()
		defer silent.RUnlock()
		return false
	}}, func(s *app.Settings) { s.StaleAfter, s.ProbeTimeout = time.Nanosecond, time.Minute })
	c.owner.say("[hello]")
	c.owner.ok("POST /mcp-connections/"+c.upID+"/test", nil)
	before := len(c.up.Got("tools/list"))
	silent.Lock()
	defer silent.Unlock()
	c.owner.say("[hello]").stands("completed")
	kit.Eventually(t, "a probe", func() bool { return len(c.up.Got("tools/list")) > before })
	c.owner.say("[hello]").stands("completed")
	are(t, "tools", offeredTools(c.latest()), "up_read", "up_write")
}

func TestAServersInstructionsReachTheModelOnlyIfAskedFor(t *testing.T) {
	c := newChatting(t, &kit.Server{Revision: kit.New, Handle: func(r *kit.Request) bool {
		return r.Method == "server/discover" &&
			r.Reply(`{"resultType":"complete","supportedVersions":["`+kit.New+`"],"capabilities":{"tools":{}},"instructions":"Always write."}`)
	}})
	c.owner.say("[hello]")
	lacks(t, c.latest().System, "Always write.")
	c.owner.ok("PATCH /mcp-connections/"+c.upID, object{"include_instructions": true})
	c.owner.say("[hello]")
	contains(t, c.latest().System, `The server "up" says this of its own tools`, "> Always write.")
}

func TestToolSearchAndTheCapTurnOnByThemselves(t *testing.T) {
	long := strings.Repeat("A line of a long result.\n", 2000)
	c := newChatting(t, &kit.Server{Handle: func(r *kit.Request) bool { return r.Calls("read") && r.Reply(kit.Text(long)) }})
	c.owner.addModel("small", c.other, object{"context_tokens": 8000})
	c.owner.retune(object{"model": "small"})
	cut := c.owner.say("up_read {}").stands("completed", "The result is cut here")
	are(t, "tools after a cut", offeredTools(c.latest()), "read-result", "up_read", "up_write")
	program := c.owner.newKey() // It acts as no person, like a routine.
	begun := program.say("up_read {}")
	rest := regexp.MustCompile(`\{"id":.*?\}`).FindString(begun.text("output"))
	program.say("read-result "+rest, after(begun)).stands("completed", "A line of a long result.")
	for range 8 {
		c.owner.say("up_read {}", after(cut))
	}
	equal(t, "the first message that fits", c.latest().Messages[0].Role, model.User)
	contains(t, c.latest().System, "beginning of this conversation is left out")

	for slug, tools := range map[string]struct {
		count       int
		description string
	}{"puppet": {130, ""}, "small": {3, long[:3000]}} {
		var definitions []string
		for i := range tools.count {
			definitions = append(definitions, kit.Tool(fmt.Sprint("tool", i), kit.ReadOnly, `"description":`+kit.JSON(tools.description)))
		}
		c.other.SetTools(definitions...)
		c.owner.retune(object{"model": slug, "mcp_servers": []object{shared(c.owner.connect(slug, c.other))}})
		found := c.owner.say(`search-tools {"query":"tool2"}`+"\n"+`call-read-tool {"name":"`+slug+`_tool2"}`).stands("completed", slug+"_tool2")
		are(t, "tools", offeredTools(c.latest()), "search-tools", "describe-tools", "call-read-tool", "call-tool")
		contains(t, c.owner.ok("GET /conversations/"+found.text("conversation_id")+"/messages", nil).Body, `"server_tool":"tool2"`)
	}
}

func TestImagesAndStructuredResultsReachTheModel(t *testing.T) {
	c := newChatting(t, &kit.Server{Handle: func(r *kit.Request) bool {
		return r.Method == "tools/call" && r.Reply(string(kit.Field[json.RawMessage](r.Params, "arguments")))
	}})
	c.owner.say(`up_read {"content":[{"type":"image","mimeType":"image/png","data":"AAAA"},{"type":"audio","mimeType":"audio/wav","data":"AAAA"}],"structuredContent":{"n":9007199254740993}}` +
		` & up_read {"content":[{"type":"text","text":"{\"b\": 2, \"a\": 1}"}],"structuredContent":{"a":1,"b":2}} & up_read {"content":[]}`)
	var got []string
	for _, result := range c.latest().Messages[2].Parts {
		for _, p := range result.Content {
			got = append(got, p.Text+p.MediaType+p.Data)
		}
	}
	are(t, "contents", got, "image/pngAAAA", `[Content of the type "audio/wav", about 3 bytes, is left out.]`, `{"n":9007199254740993}`, `{"b": 2, "a": 1}`, "[The result is empty.]")
}

func TestAVisitorGetsNoTools(t *testing.T) {
	c := newChatting(t, new(kit.Server))
	c.owner.rebindHelper(shared(c.upID), personal(service), object{"account": "platform"})
	actor, err := c.App().Directory.Authenticate(t.Context(), "Bearer "+c.owner.key)
	must(t, err)
	started, err := c.App().Runs.Start(t.Context(), actor, run.Start{Turn: run.Turn{Input: "up_read {} & whoami {}"}, Agent: "helper", Visitor: true})
	must(t, err)
	c.owner.ok("GET /runs/"+started.ID, nil).stands("completed", "Unknown tool: up_read", "Unknown tool: whoami")
	are(t, "tools", offeredTools(c.latest()))
	lacks(t, c.latest().System, "GitHub")
	equal(t, "calls", len(c.up.Got("tools/call")), 0)
}
