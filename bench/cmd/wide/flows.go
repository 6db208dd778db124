package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

// widgetOrigin is only named: nothing dials it.
const widgetOrigin = "https://shop.invalid"

// walkFlows times what has several steps, or another party. Each flow removes what would outlast its stand-in.
func (s *site) walkFlows() {
	if !s.only.MatchString(s.face) {
		return
	}
	for _, flow := range []func(){
		s.timeHostSignIn, s.timeServerSignIn, s.timeCompanySignIn, s.timeSCIM, s.timeWidget, s.timeWebhook, s.timeGitHub, s.timeMailbox,
		s.timeChannels, s.timeSandboxes, s.timeReviews,
	} {
		s.noteFailure("preparing", attempt(flow))
	}
}

// timeAPI times the owner's request with a template of its body. ids gives what takes the place of {id}, each time.
func (s *site) timeAPI(name, body string, ids func() string) {
	s.time(name, func() action {
		route, _, _ := strings.Cut(name, ", ")
		if ids != nil {
			route = strings.Replace(route, "{id}", ids(), 1)
		}
		return s.request(s.OwnerKey, route, body)()
	})
}

func same(id string) func() string { return func() string { return id } }

// create sends a template of a body, and returns the id in the reply.
func (s *site) create(route, body string) string { return s.api(route, "%s", s.expand(body)).ID }

// removeAll deletes the things of a list that have a text.
func (s *site) removeAll(path, having string) {
	for _, item := range decode[struct{ Items []json.RawMessage }](s.rest(s.OwnerKey, "GET "+path+"?limit=1000", "")).Items {
		if bytes.Contains(item, []byte(having)) {
			s.api("DELETE "+strings.TrimPrefix(path, "/me")+"/"+decode[reply](item).ID, "")
		}
	}
}

// await returns once something has happened in the background.
func (s *site) await(what string, hasHappened func() bool) []byte {
	for deadline := time.Now().Add(child.Patience); !hasHappened(); time.Sleep(time.Millisecond) {
		if must(s.ctx.Err()); time.Now().After(deadline) {
			must(fmt.Errorf("gave up waiting for %s", what))
		}
	}
	return nil
}

func (s *site) prepared(route, body string, header http.Header) action {
	return func() []byte {
		text, _ := s.send(route, body, header)
		return text
	}
}

func (s *site) timeWidget() {
	for _, what := range []string{"look", "messages"} {
		s.time("POST /widgets/{id}/"+what, func() action {
			return s.prepared(s.expand("POST /widgets/$widget/"+what), s.expand(`{"text":"$query"}`), http.Header{"Origin": {widgetOrigin}})
		})
	}
}

func (s *site) timeWebhook() {
	s.time("POST /hooks/{id}", func() action {
		s.settle() // The last delivery's run.
		secret, body := s.api(s.expand("POST /webhook-triggers/$trigger/secret"), "").Secret, s.expand(`{"id":"$n","text":"$text"}`)
		return s.prepared(s.expand("POST /hooks/$trigger"), body, http.Header{"Content-Type": {"application/json"}, "X-Hub-Signature-256": {testkit.Sign(secret, body)}})
	})
	s.settle()
}

func (s *site) timeGitHub() {
	connection := s.create("POST /rest-apis", testkit.JSON(s.github.Connection("github-$n")))
	trigger := s.create("POST /webhook-triggers", `{"agent":"agent-0","prompt":"$text","events":["issues.opened"]}`)
	target := fmt.Sprintf(`{"connection_id":%q,"repository":"example/repo-000"}`, connection)
	s.timeAPI("GET /github-connections/{id}/repositories", "", same(connection))
	s.timeAPI("PUT /webhook-triggers/{id}/github", target, same(trigger))
	s.timeAPI("DELETE /webhook-triggers/{id}/github", "", func() string {
		s.create("PUT /webhook-triggers/"+trigger+"/github", target)
		return trigger
	})
	s.api("DELETE /mcp-connections/"+connection, "")
}

func (s *site) timeMailbox() {
	if s.dovecot == nil {
		s.skip("mailbox triggers", "It needs Dovecot 2.3")
		return
	}
	defer s.removeAll("/triggers", `"mailbox":`)
	fields := testkit.MailboxAt(s.dovecot.TLS, "help")
	fields["agent"], fields["prompt"], fields["password"] = "agent-0", "$query", testkit.DovecotPassword
	s.timeAPI("POST /mailbox-triggers", testkit.JSON(fields), nil)
	s.removeAll("/triggers", `"mailbox":`)
	id := s.create("POST /mailbox-triggers", testkit.JSON(fields))
	s.timeAPI("PATCH /mailbox-triggers/{id}", `{"poll_seconds":3600}`, same(id))
	s.timeAPI("POST /mailbox-triggers/{id}/check, with a new message", "", func() string {
		s.settle()
		s.dovecot.Deliver("help", "INBOX", s.expand("From: a@example.com\nMessage-ID: <$n@example.com>\nSubject: $query\n\n$text\n"))
		return id
	})
	s.settle()

	s.dovecot.Provider.AddClient("mail", "its-secret")
	signIn := fmt.Sprintf(`{"client_id":"mail","client_secret":"its-secret","issuer":%q,"scopes":["mail"]}`, s.dovecot.Provider.Issuer())
	s.timeAPI("POST /mailbox-triggers/{id}/oauth", signIn, same(id))
	s.timeAPI("POST /mailbox-triggers/{id}/oauth/complete", `{"callback_url":"$callback"}`, func() string {
		s.Things["callback"] = s.dovecot.Provider.Consent(s.api("POST /mailbox-triggers/"+id+"/oauth", "%s", signIn).AuthorizationURL, "help")
		return id
	})
}

// timeChannels has each message come from another person, since replies to one are paced.
func (s *site) timeChannels() {
	defer s.removeAll("/channels", "")
	newBot := func() string { return testkit.JSON(s.telegram.NewBot(s.expand("b${n}_bot")).Channel("agent-0")) }
	s.time("POST /channels", func() action { return s.request(s.OwnerKey, "POST /channels", newBot())() })
	s.timeAPI("DELETE /channels/{id}", "", func() string { return s.create("POST /channels", newBot()) })

	slack, telegram := s.slack.NewBot("bot"), s.telegram.NewBot("the_bot")
	for _, fields := range []map[string]any{slack.Channel("agent-0"), telegram.Channel("agent-0")} {
		fields["audience"] = "visitors"
		s.Things["channel"] = s.create("POST /channels", testkit.JSON(fields))
		s.await("the bot's connection", func() bool { return s.api(s.expand("GET /channels/$channel"), "").Status == "connected" })
	}
	// converse times a message until the whole answer is in the chat.
	converse := func(name string, say func(person, text string), chatOf func(person string) any) {
		s.time(name+" message, until its answer is posted", func() action {
			s.settle()
			text := s.expand("$query")
			person := fmt.Sprint(1000 + s.draws)
			return func() []byte {
				say(person, text)
				return s.await("an answer", func() bool { return strings.Contains(fmt.Sprint(chatOf(person)), lastWord) })
			}
		})
	}
	converse("Slack", func(p, text string) { slack.Send(slack.Message("U"+p, "D"+p, "", text)) }, func(p string) any { return slack.Messages("D" + p) })
	converse("Telegram", func(p, text string) { telegram.Say(p, p, "", text) }, func(p string) any { return telegram.Messages(p) })
	s.timeAPI("DELETE /me/chat-accounts/{id}", "", func() string {
		code := s.api("POST /me/chat-accounts/code", "").Code
		slack.Link(strings.ToUpper(s.expand("U$n")), code)
		return s.api("GET /me/chat-accounts", "").Items[0].ID
	})
	s.timeAPI("GET /channels/{id}", "", same(s.Things["channel"]))
	s.timeAPI("PATCH /channels/{id}", `{"public_answers":false}`, same(s.Things["channel"]))
}

// publishNew returns the slug of a new agent that has a model, and more members of its object.
func (s *site) publishNew(more string) string {
	slug := s.api("POST /agents", "%s", s.expand(`{"slug":"a-$n","name":"$query","model":"chat",`+more+`}`)).Slug
	s.api("POST /agents/"+slug+"/publish", "")
	return slug
}

// timeSandboxes proves each tool's work by downloading the file that it wrote.
func (s *site) timeSandboxes() {
	config := `{"mode":"service","include_execute":true}`
	if !s.hasSandboxes {
		config = "{}"
		s.skip("execute", "It needs bubblewrap")
	}
	run := "POST /agents/" + s.publishNew(`"capabilities":[{"id":"sandbox","config":`+config+`}]`) + "/runs"
	conversation := ""
	turn := func(tool, arguments, in string) action {
		input := askFor(tool, s.expand(arguments))
		return func() []byte {
			conversation = s.api(run, `{"input":%q,"conversation_id":%q}`, input, in).ConversationID
			return nil
		}
	}
	download := func(path string) string {
		return "GET /conversations/" + conversation + "/file?path=" + url.QueryEscape(path)
	}
	s.time("write_file, in a turn", func() action { return turn("write_file", `{"path":"notes.md","content":"$text"}`, "") })
	s.timeRequest("GET /conversations/{id}/file", download("notes.md"), "")
	if !s.hasSandboxes {
		return
	}
	s.time("execute, in a turn that starts its sandbox", func() action { return turn("execute", `{"command":"echo $n > first"}`, "") })
	s.rest(s.OwnerKey, download("first"), "")
	turn("execute", fmt.Sprintf(`{"command":"seq %d | split -l 500 -d -a 4"}`, 500*s.count(files)), conversation)()
	s.time("execute, in a turn among the files", func() action { return turn("execute", `{"command":"cat x0001 > copy; echo $n > last"}`, conversation) })
	s.rest(s.OwnerKey, download("copy"), "")
	s.timeAPI("GET /conversations/{id}/files, among the files", "", same(conversation))
}

// timeReviews times what a person does about a call or a change that has been kept for them.
func (s *site) timeReviews() {
	run := "POST /agents/" + s.publishNew(`"mcp_servers":[`+s.bind(0, 1, "all")+`]`) + "/runs"
	s.timeAPI("POST /runs/{id}/answer", `{"action":"accept"}`, func() string { return s.create(run, `{"input":"$query"}`) })

	define := func() { s.changing.SetTools(testkit.Tool("lookup", s.expand(`"description":"$text"`))) }
	define()
	id := s.create("POST /mcp-connections", fmt.Sprintf(`{"name":"s-$n","url":%q,"on_change":"hold"}`, s.changing.URL()))
	path := " /mcp-connections/" + id
	defer s.api("DELETE"+path, "")
	s.timeAPI("POST /mcp-connections/{id}/changes/accept", `{"ids":["$review"]}`, func() string {
		define()
		s.api("POST"+path+"/test", "")
		s.Things["review"] = s.api("GET"+path+"/changes", "").ID
		return id
	})
	s.api("PUT"+path+"/capture", `{"enabled":true}`)
	s.timeAPI("POST /calls/{id}/reveal", "", func() string {
		s.create("POST"+path+"/tools/lookup/call", arguments)
		return s.api("GET"+path+"/calls?limit=1", "").Items[0].ID
	})

	const webhook = `{"url":"$peers/notices"}`
	s.timeAPI("PUT /me/notice-webhook", webhook, nil)
	s.timeAPI("DELETE /me/notice-webhook", "", func() string { return s.create("PUT /me/notice-webhook", webhook) })
}
