package runs

import (
	"fmt"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestAnUnlinkedSenderGetsNoneOfTheSponsorsStanding(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	desk := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.api("PUT /mcp-connections/"+desk+"/rules", `{"rules":[{"tool":"read","action":"deny","when":"caller.role != 'owner' && !('staff' in groups)"}]}`)
	w.api("PATCH /agents/support", `{"capabilities":["connect"]}`)
	w.api("POST /agents/support/publish", "")
	w.api("PATCH "+w.channel, `{"audience":"workspace"}`)
	platformWants(t, "the sponsor's own call", w.say(w.OwnerKey, "support", "use desk_read {}").text("output"), "{}")

	w.bot.Say("UANN", "C1", "", "use desk_read {}")
	w.bot.Await("C1", "A rule denies this call")
	w.bot.Say("UANN", "C2", "", `use connect_mcp_server {"name":"more","url":"`+w.github.URL()+`"}`)
	w.bot.Await("C2", "connecting a server needs mcp:manage")

	w.bot.Say("UANN", "C3", "", "use desk_write {}")
	card := w.bot.Await("C3", "Approval needed")
	w.botWorld.bot.PressIsRefused("UANN", card, card.Buttons["Approve"], "Only a linked member")
	platformWants(t, "whom an approver sees", w.api("GET /approvals", "").text("items", 0, "key"), "unlinked sender")
	platformSays(t, w.api("GET /audit-events", ""), "channel.unlinked_run", `"user_id":"UANN"`)
	w.api("POST /approvals/"+w.api("GET /approvals", "").text("items", 0, "id")+"/approve", "")
	kit.Eventually(t, "the approved call", func() bool { return len(w.docs.Got("tools/call")) == 2 })
}

func TestAVisitorLosesAConversationToWhichTheSponsorAdds(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	w.connectGitHub(w.OwnerKey, "the-sponsor", "")
	ask := func(text string) (heard, conversation string) {
		w.bot.Say("UANN", "DUANN", "1.1", text)
		w.bot.Await("DUANN", "You said: "+text)
		return fmt.Sprint(w.lastRequest()), w.api("GET /conversations?surface=slack", "").text("items", 0, "id")
	}
	ask("alpha")
	heard, conversation := ask("beta")
	platformSays(t, heard, "alpha")

	platformSays(t, w.api("POST /agents/support/runs", `{"conversation_id":"`+conversation+`","input":"use github_read {}"}`), "the inbox of the-sponsor")
	heard, conversation = ask("gamma")
	platformOmits(t, heard, "the inbox")

	project := w.api("POST /projects", `{"name":"Inside","instructions":"For the team alone."}`).text("id")
	w.api("PATCH /conversations/"+conversation, `{"project_id":"`+project+`"}`)
	heard, _ = ask("delta")
	platformOmits(t, heard, "For the team alone")
}

func TestOthersWordsInAChatHoldTheWayOut(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	w.linked("ada", "member")
	desk := w.api("GET /mcp-connections", "").text("items", 0, "id")
	w.api("PUT /mcp-connections/"+desk+"/labels", `{"tools":[{"name":"read","labels":["private_data","way_out"]}]}`)

	// Her own words hold nothing, however often she reads.
	thread := w.bot.Say("UADA", "CTEAM", "", `use desk_read {"n":1}`)
	w.bot.Say("UADA", "CTEAM", thread, `use desk_read {"n":2}`)
	w.bot.Await("CTEAM", `{"n":2}`)
	platformOmits(t, fmt.Sprint(w.bot.Messages("CTEAM")), "Approval needed")

	w.bot.Say("UANN", "CTEAM", thread, "planted")
	w.bot.Await("CTEAM", "You said: planted")
	w.bot.Say("UADA", "CTEAM", thread, `use desk_read {"n":3}`)
	platformSays(t, w.bot.Await("CTEAM", "Approval needed").Text, "untrusted content")

	// So do a visitor's, when the sponsor goes on with their conversation.
	w.bot.Say("UANN", "DUANN", "", "in private")
	w.bot.Await("DUANN", "You said: in private")
	turn := `{"conversation_id":"` + w.api("GET /conversations?surface=slack", "").text("items", 0, "id") + `","input":"use desk_read {}"}`
	platformWants(t, "the first reading", w.api("POST /agents/support/runs", turn).text("status"), "completed")
	platformWants(t, "the way out", w.api("POST /agents/support/runs", turn).text("status"), "waiting")
}
