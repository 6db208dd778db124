package runs

import (
	"fmt"
	"strings"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestBotApprovalIsPressedOnlyByAMemberWithTheRight(t *testing.T) {
	t.Parallel()
	onEachService(t, func(t *testing.T, w *botWorld) {
		w.linked("ada", "member")
		w.linked("bob", "member")
		w.linked("olga", "operator")
		const arguments = "{\"to\":\"<!channel> ```\u202e\",\"n\":9007199254740993}"
		thread := w.bot.Say("UADA", "CTEAM", "", "use desk_write "+arguments)
		card := w.bot.Await("CTEAM", "Approval needed: write in desk")
		platformWants(t, "the arguments", card.Code, "{\n  \"to\": \"<!channel> ```\\u202e\",\n  \"n\": 9007199254740993\n}")
		platformWants(t, "its thread, and mentions", fmt.Sprint(card.Thread, card.Notifies), fmt.Sprint(thread, false))

		// Her wait holds up her own next message, and nobody else's.
		w.bot.Say("UADA", "CTEAM", thread, "afterwards")
		w.bot.Await("CTEAM", "still waiting")
		w.bot.Say("UBOB", "CTEAM", thread, "meanwhile")
		w.bot.Await("CTEAM", "You said: meanwhile")

		w.Restart()
		w.bot.PressIsRefused("USTRANGER", card, card.Buttons["Approve"], "Only a linked member")
		w.bot.PressIsRefused("UBOB", card, card.Buttons["Approve"], "You may not decide")
		platformWants(t, "calls before the approval", len(w.docs.Got("tools/call")), 0)
		w.bot.Press("UOLGA", card, card.Buttons["Approve"])
		decided := w.bot.Await("CTEAM", "Approved by olga: write in desk")
		platformWants(t, "the same card, without buttons", fmt.Sprint(decided.TS, decided.Code, decided.Buttons), fmt.Sprint(card.TS, card.Code, map[string]string{}))
		w.bot.Await("CTEAM", "You said: afterwards")
		w.bot.PressIsRefused("UADA", card, card.Buttons["Deny"], "or no longer")
		calls := w.docs.Got("tools/call")
		platformWants(t, "calls", len(calls), 1)
		platformSays(t, calls[0].Body, arguments)
	})
}

func TestBotOffersNoApprovalOfWhatItCannotShow(t *testing.T) {
	t.Parallel()
	onEachService(t, func(t *testing.T, w *botWorld) {
		ada := w.linked("ada", "member").Key
		w.bot.Say("UADA", "DUADA", "", `use desk_write {"text":"`+strings.Repeat("a", 3000)+`"}`)
		card := w.bot.Await("DUADA", "too long to show here")
		id := w.apiAs(ada, "GET /approvals", "").text("items", 0, "id")
		platformSays(t, card.Text, w.URL+"/approvals/"+id)
		platformWants(t, "what it offers", fmt.Sprint(card.Code, card.Buttons), "map[Deny:deny "+id+"]")
		w.bot.PressIsRefused("UADA", card, "approve "+id, "cannot be decided here")
		w.apiAs(ada, "POST /approvals/"+id+"/approve", "")
		w.bot.Await("DUADA", "Approved by ada")
		w.bot.Await("DUADA", strings.Repeat("a", 3000))

		// Nor of a call that it has never shown.
		unseen := w.say(ada, "support", "use desk_write {}").text("waits", 0, "approval_id")
		w.bot.PressIsRefused("UADA", botMessage{Chat: "CTEAM"}, "approve "+unseen, "cannot be decided here")

		w.bot.Say("UADA", "CDENY", "", "use desk_write {}")
		card = w.bot.Await("CDENY", "Approval needed")
		w.bot.Press("UADA", card, card.Buttons["Deny"])
		w.bot.Await("CDENY", "Denied by ada")

		w.bot.Say("UADA", "CLATE", "", "use desk_write {}")
		w.bot.Await("CLATE", "Approval needed")
		w.SQL(`UPDATE approvals SET expires_at = 1 WHERE status = 'pending'`)
		w.SQL(`UPDATE runs SET due_at = 1 WHERE status = 'waiting'`)
		w.bot.Await("CLATE", "No longer waiting")
		w.bot.Await("CLATE", "nobody answered in time")
		platformWants(t, "calls", len(w.docs.Got("tools/call")), 1)
	})
}

func TestBotAsksPrivatelyAndNamesAPersonalAccount(t *testing.T) {
	t.Parallel()
	onEachService(t, func(t *testing.T, w *botWorld) {
		ada := w.linked("ada", "member").Key
		w.linked("root", "admin")
		w.connectGitHub(ada, "ada", "Work")
		w.apiAs(ada, "PATCH /me/notice-settings", `{"own_approvals":["email"]}`)
		w.api("PATCH "+w.channel, `{"public_answers":true}`)

		w.bot.Say("UADA", "CTEAM", "", `use github_write {"body":"for her eyes"}`)
		card := w.bot.Await("DUADA", "Approval needed: write in GitHub as Work")
		platformSays(t, card.Code, "for her eyes")
		platformOmits(t, w.bot.Await("CTEAM", "sent it to ada privately").Text, "for her eyes", "Work")
		kit.Eventually(t, "the mail", func() bool { return len(w.mail.For("ada@example.com")) > 0 })
		platformSays(t, w.mail.For("ada@example.com")[0].Body, "It would act as Work")

		w.bot.PressIsRefused("UROOT", card, card.Buttons["Approve"], "You may not decide")
		w.bot.Press("UADA", card, card.Buttons["Approve"])
		w.bot.Await("DUADA", "Approved by ada: write in GitHub as Work")
		w.bot.Await("CTEAM", "for her eyes")

		// An account that is unlinked while its run waits is told nothing more.
		w.bot.Say("UADA", "DUADA", "", `use github_write {"body":"a later secret"}`)
		card = w.bot.Await("DUADA", "a later secret")
		w.apiAs(ada, "DELETE /me/chat-accounts/"+w.apiAs(ada, "GET /me/chat-accounts", "").text("items", 0, "id"), "")
		w.apiAs(ada, "POST /approvals/"+strings.Fields(card.Buttons["Approve"])[1]+"/approve", "")
		w.bot.Await("DUADA", "the access with which it began has ended")
	})
}
