package scenarios

import (
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestOneMembersOpenCallsAreLimitedByNumberAndSize(t *testing.T) {
	t.Parallel()
	finish := make(chan struct{})
	server := &kit.Server{Handle: func(r *kit.Request) bool {
		if r.Calls("write") {
			<-finish
		}
		return false
	}}
	j := serve(t, server, func(s *app.Settings) { s.MaxOpenCalls = 3 })
	host, other := j.Host(kit.Old), kit.Connect(t, j.AgentURL(), j.NewMember("other"), kit.New)
	large, results := kit.JSON(map[string]string{"text": strings.Repeat("x", 400<<10)}), make(chan string, 3)
	const refusal = "Too many of this person's calls are under way"

	equal(t, "a large call alone fails", host.Call("up_read", large).IsError(), false)
	for i := range 3 {
		equal(t, "a small call fails", host.Call("up_read", `{}`).IsError(), false)
		sent := len(server.Got("tools/call"))
		go func() { results <- host.Call("up_write", `{}`).Text() }()
		kit.Eventually(t, "the call", func() bool { return len(server.Got("tools/call")) > sent })
		if i == 0 {
			contains(t, host.Call("up_read", large).Text(), refusal)
		}
	}
	contains(t, j.Host(kit.New).Call("up_read", `{}`).Text(), "did not run", refusal)
	equal(t, "its record", j.Calls()[0].Outcome, "refused")
	equal(t, "another member's call fails", other.Call("up_read", `{}`).IsError(), false)

	close(finish)
	equal(t, "the open calls", <-results+<-results+<-results, `{}{}{}`)
	equal(t, "a later call fails", host.Call("up_read", large).IsError(), false)
}

func TestAParkedCallIsOpenUntilItEnds(t *testing.T) {
	t.Parallel()
	finish := make(chan struct{})
	server := &kit.Server{Revision: kit.Old, Handle: func(r *kit.Request) bool {
		if !r.Calls("write") {
			return false
		}
		r.Event(`{"jsonrpc":"2.0","id":"ask","method":"elicitation/create","params":` + form + `}`)
		<-finish
		return r.Reply(`{"content":[]}`)
	}}
	j := serve(t, server, func(s *app.Settings) { s.MaxOpenCalls = 1 })
	host := kit.Connect(t, j.AgentURL(), j.OwnerKey, kit.New, `{"elicitation":{}}`)

	equal(t, "the first call", kit.Field[string](host.Call("up_write", `{}`).Result, "resultType"), "input_required")
	refusal := host.Call("up_read", `{}`).Text()
	close(finish)
	contains(t, refusal, "Too many")
	kit.Eventually(t, "room for another call", func() bool { return !host.Call("up_read", `{}`).IsError() })
}
