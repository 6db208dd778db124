package runs

import (
	"testing"
)

func TestSlackSaysWhatElseARunWaitsFor(t *testing.T) {
	t.Parallel()
	w := newSlackWorld(t)
	ada := w.linked("ada", "member").Key
	for chat, c := range map[string][2]string{
		"CPAGE":   {"use desk_page {}", "ada, desk needs you to open a page"},
		"CSAMPLE": {"use desk_sample {}", "ada, desk asks to use the model"},
		"CFORM":   {"use desk_form {}", "ada, desk has a question for you"},
	} {
		w.bot.Say("UADA", chat, "", c[0])
		told := w.bot.Await(chat, c[1]).Text
		platformOmits(t, told, "pay.example.com")
		run := w.apiAs(ada, "GET /runs?conversation_id="+chatFind(t, told, `/chat/(\w+)`), "").text("items", 0, "id")
		w.apiAs(ada, "POST /runs/"+run+"/answer", `{"action":"accept","content":{"name":"Ada"}}`)
	}
	platformSays(t, w.bot.Messages("CFORM")[0].Code, "Who <b>travels</b>?")
	w.bot.Await("CFORM", `"name":"Ada"`)

	w.apiAs(ada, "PATCH /me", `{"language":"de"}`)
	w.bot.Say("UADA", "DUADA", "", `use connect_account {"service":"github"}`)
	platformSays(t, w.bot.Await("DUADA", "ada, verbinden Sie hier Ihr GitHub-Konto").Text, w.URL+"/mcp-servers?connect=github")
	w.connectGitHub(ada, "ada", "")
	w.bot.Await("DUADA", "GitHub is connected")
}
