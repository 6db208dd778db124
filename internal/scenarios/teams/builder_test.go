package teams

import (
	"fmt"
	"net/http"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// visitorAs signs a new member in to the console.
func (tm team) visitorAs(name, role string) *kit.Visitor {
	v := tm.Visitor()
	v.Post("/join", "token", tm.owner.invite(name, role), "name", name, "password", "a long enough passphrase")
	return v
}

func TestRemovingAServerTwiceRemovesNoOther(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	kept := tm.owner.connect("kept", tm.other)
	tm.owner.publish("helper", shared(tm.owner.connect("removed", tm.up)), shared(kept))
	v, draft := tm.SetUp(), tm.owner.ok("GET /agents/helper", nil).text("draft_id")
	v.Header.Set("Hx-Request", "true")
	for _, want := range []int{http.StatusNoContent, http.StatusConflict} {
		reply := v.Post("/agents/helper/draft", "draft_id", draft, "name", "Helper", "remove", "0")
		equal(t, "status", reply.Status, want)
		draft = reply.Header.Get("Jackfield-Draft") // as the page's script does before a queued request
	}
	equal(t, "the server that is left", tm.owner.ok("GET /agents/helper", nil).text("mcp_servers", 0, "connection_id"), kept)
}

func TestTheBuilderCanSendBackAllThatItHolds(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	hidden := tm.owner.connect("hidden", tm.up, object{"visibility": "restricted", "catalog_key": service})
	tm.owner.publish("helper", shared(hidden, object{"catalog_key": service}))
	tm.owner.ok("PATCH /agents/helper", object{"description": "One.\nTwo."})
	contains(t, tm.visitorAs("bea", "builder").Get("/agents/helper").Body, `<option value="`+hidden+`" selected>`, "One.\nTwo.</textarea>")
}

func TestTheBuilderDrawsManyServersInTurn(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	var bindings []object
	for i := range 27 {
		bindings = append(bindings, shared(tm.owner.connect(fmt.Sprint("s", i), tm.up), object{"approval": "all"}))
	}
	tm.owner.publish("helper", bindings...)
	v := tm.SetUp()
	page, rest := v.Get("/agents/helper").Body, v.Get("/agents/helper/cards?from=25").Body
	contains(t, page, `id="cost-24"`, `hx-get="/agents/helper/cards?from=25"`)
	lacks(t, page, `id="cost-25"`)
	contains(t, rest, `id="cost-25"`, `name="mcp_servers[26].approval"`)
	lacks(t, rest, `id="cost-24"`, "/cards")
	contains(t, page, `hx-get="/agents/helper/context"`)
	figure := v.Get("/agents/helper/context").Body
	contains(t, figure, fmt.Sprint(len(tm.owner.ok("GET /agents/helper/tools", nil).each("name")), " tools and the instructions"))
	equal(t, "past the end", v.Get("/agents/helper/cards?from=99").Body, "")

	v.Header.Set("Hx-Request", "true")
	saved := v.Post("/agents/helper/draft", "name", "Helper", "mcp_servers[25].approval", "writes").Body
	contains(t, saved, `id="cost-25"`, figure)
	lacks(t, saved, `id="cost-26"`)
	draft := tm.owner.ok("GET /agents/helper", nil)
	are(t, "approvals", []string{draft.text("mcp_servers", 25, "approval"), draft.text("mcp_servers", 26, "approval")}, "writes", "all")
}

func TestConnectionsAreListedByName(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	tm.owner.connect("docs", tm.up)
	id := tm.owner.connect("docs-2", tm.other)
	page := tm.owner.ok("GET /mcp-connections?name=docs-2&limit=1", nil)
	are(t, "the page", []string{page.text("items", 0, "id"), page.text("next_cursor")}, id, "")
}

func TestAPublisherPublishesOnlyTheDraftThatWasShown(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	tm.owner.publish("helper")
	tm.owner.ok("POST /roles", object{"name": "publisher", "permissions": object{"agents:view": "all", "agents:publish": "all"}})
	v := tm.visitorAs("pia", "publisher")
	v.Header.Set("Hx-Request", "true")
	publish := func(draft string) int { return v.Post("/agents/helper/publish", "draft_id", draft).Status }

	shown := tm.owner.ok("PATCH /agents/helper", object{"instructions": "Reviewed."}).text("draft_id")
	unseen := tm.owner.ok("PATCH /agents/helper", object{"instructions": "Slipped in."}).text("draft_id")
	equal(t, "from a stale page", publish(shown), http.StatusConflict)
	equal(t, "from a fresh one", publish(unseen), http.StatusNoContent)
}

// A search keeps the ticks that it is sent, and a form that may only be read sends none.
func TestASharingPageDoesNotSearchByItself(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.owner.add("ann", "member")
	id := tm.owner.connect("docs", tm.up)
	tm.owner.ok("PUT /mcp-connections/"+id+"/sharing", only("use", ann.id))
	page := tm.SetUp().Get("/mcp-servers/" + id + "/sharing").Body
	contains(t, page, `value="`+ann.id+`" checked`)
	lacks(t, page, "intersect")
}
