package runs

import (
	"context"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/cli"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// chatCommand is a command line that is running.
type chatCommand struct {
	t        *testing.T
	out, err kit.Buffer
	status   chan int
}

func newChatTerminal(t *testing.T) *platformWorld {
	w := newChatWorld(t)
	t.Setenv("JACKFIELD_URL", w.URL)
	t.Setenv("JACKFIELD_KEY", w.OwnerKey)
	return w
}

func startChatCommand(ctx context.Context, t *testing.T, in io.Reader, args ...string) *chatCommand {
	c := &chatCommand{t: t, status: make(chan int, 1)}
	go func() { c.status <- cli.Run(ctx, args, in, &c.out, &c.err) }()
	return c
}

// chatLine runs a line of words, and then more that may have spaces.
func chatLine(t *testing.T, input, line string, more ...string) *chatCommand {
	return startChatCommand(t.Context(), t, strings.NewReader(input), append(strings.Fields(line), more...)...)
}

// ends checks the status and each stream's pattern, and that nothing could steer a terminal.
func (c *chatCommand) ends(status int, out, notes string) *chatCommand {
	c.t.Helper()
	got := <-c.status
	if got != status || !regexp.MustCompile("(?s)"+out).MatchString(c.out.String()) || !regexp.MustCompile("(?s)"+notes).MatchString(c.err.String()) {
		c.t.Errorf("want %d, %s and %s; got %d:\n%s\n---\n%s", status, out, notes, got, c.out.String(), c.err.String())
	}
	platformOmits(c.t, c.out.String()+c.err.String(), "\x1b", "\u009b", "\r", "\u202e")
	return c
}

func (c *chatCommand) prints(text string) {
	c.t.Helper()
	kit.Eventually(c.t, text, func() bool { return strings.Contains(c.out.String()+c.err.String(), text) })
}

func TestChatCommandPrintsRepliesAndGoesOn(t *testing.T) {
	w := newChatTerminal(t)
	chatLine(t, "", "chat support -c again").ends(1, `^$`, `no conversation with support`)
	chatLine(t, "\ufeffred \x1b[31m\u009b\u202e\r\ntwo", "chat support").ends(0, `^You said: red �\[31m��\ntwo\n$`, `^\[completed; main, 100 tokens in, 10 out, \$0.1100\]\n$`)
	chatLine(t, "", "chat support --continue", `use desk_read {"n":1}`).ends(0, `^\{"n":1\}\n$`, `^\[desk read \{"n":1\}\]\n`)
	platformWants(t, "messages in the second turn", len(w.model.Requests()[1].Messages), 3)

	chatLine(t, "one\n\nthink\nfail\n", "chat support -i --reasoning").ends(0, `^You said: one\nThought.\n$`, `Pondering\..*failed: .*no such luck.*--conversation cnv_`)
	chatLine(t, "", "chat support fail").ends(1, `^$`, `no such luck`)
	chatLine(t, "", "chat support").ends(1, `^$`, `MESSAGE: a message cannot be empty`)
	chatLine(t, "hello\n", "chat nobody -i").ends(1, `^$`, `agent`)

	w.api("PATCH /agents/support", `{"instructions":"Only in the draft."}`)
	chatLine(t, "", "projects create Launch --instructions", "Be brief.").ends(0, `Launch`, ``)
	chatLine(t, "", "chat support --draft --project launch plan").ends(0, `plan`, ``)
	requests := w.model.Requests()
	platformSays(t, requests[len(requests)-1].System, "Only in the draft.", "Be brief.")
}

func TestChatCommandAnswersWaits(t *testing.T) {
	w := newChatTerminal(t)
	for _, c := range []struct{ message, typed, out, notes string }{
		{`use desk_write {"n":1}`, "typed ahead\ny\n", `^\{"n":1\}`, `write on desk needs approval.*"n": 1.*Approve it.*Approve it`},
		{`use desk_write {"n":2}`, "n\nNot today.\n", `Not today\.`, `desk write was denied`},
		{"use desk_form {}", "y\nAda\n4\n\n\n\ny\n007\n\ny\nw\nsoup, cake\n", `"name":"007","bags":1,"pet":true,"seat":"w","meals":\["soup","cake"\]`,
			`desk has a question:\n  Who.*Full name \(required\).*w for Window.*bags.*Answer it`},
		{"use desk_page {}", "n\n", `decline`, `\n  https://pay.example.com/1`},
		{"use desk_sample {}", "y\n", `You said: A word\?`, `user: A word\?`},
		{`use connect_account {"service":"notion"}`, "y\nn\n", `skipped`, `connect=notion.*Notion is not connected yet`},
	} {
		chatLine(t, c.typed, "chat support -i", c.message).ends(0, c.out, c.notes)
	}

	// With nobody to ask, it leaves the run waiting.
	chatLine(t, "", "chat support", `use desk_write {"n":3}`).ends(1, `^$`, `The run run_\w+ waits`)
	typed, keyboard := io.Pipe()
	resumed := startChatCommand(t.Context(), t, typed, "chat", "support", "-i", "-c")
	resumed.prints("Approve it?")
	w.Restart()
	_, _ = io.WriteString(keyboard, "y\n")
	_ = keyboard.Close()
	resumed.ends(0, `^\{"n":3\}\n$`, `completed`)
}

func TestInterruptingTheChatCommandCancelsItsRun(t *testing.T) {
	w := newChatTerminal(t)
	ctx, interrupt := context.WithCancel(t.Context())
	c := startChatCommand(ctx, t, strings.NewReader(""), "chat", "support", "hang")
	c.prints("So **far**")
	interrupt()
	c.ends(1, `^So \*\*far\*\* \n$`, `cancelled`)
	platformWants(t, "the run", w.api("GET /runs", "").text("items", 0, "status"), "cancelled")
}

func TestRunCommandsReadWell(t *testing.T) {
	newChatTerminal(t)
	started := chatLine(t, "", "runs start support", "use desk_form {}").ends(0, `^$`, `waiting.*desk has a question.*runs answer run_\w+ accept\|decline --wait wait_`)
	run, conversation := chatFind(t, started.err.String(), `(run_\w+)`), chatFind(t, started.err.String(), `(cnv_\w+)`)
	chatLine(t, "", "runs answer "+run+` accept --content {"name":"Ada"}`).ends(0, `"name":"Ada"`, `completed`)
	chatLine(t, "fail", "runs start support -").ends(1, `^$`, `no such luck`)
	chatLine(t, "", "projects create Launch").ends(0, `Launch`, ``)
	for _, c := range [][2]string{
		{"runs list", `^TIME +AGENT +MEMBER +STATUS +REASON +TOKENS +COST +ID\n.* failed +model .* support +Owner +completed +- +220 +\$0.2200 +run_`},
		{"conversations messages " + conversation, `^Owner:\n  use desk_form \{\}\nagent:\n  \[desk form \{\}\]\n  \[desk form returned: `},
		{"conversations update " + conversation + " --project Launch", `prj_`},
		{"conversations list --project Launch", `support +use desk_form \{\} +cnv_\w+\n$`},
		{"conversations update " + conversation + " --project=", `title`},
		{"conversations list --project Launch", `^No conversations`},
		{"projects list", `Launch +- +- +restricted +prj_`},
		{"agents accounts support", `Notion +- +unconnected +http`},
		{"spend --by model", `MODEL +REQUESTS +TOKENS-IN +TOKENS-OUT +COST\nmain +2 +200 +20 +\$0.2200\ntotal `},
		{"budget set 2.5", `^\$0.22 of \$2.50 is spent`},
	} {
		chatLine(t, "", c[0]).ends(0, c[1], `^$`)
	}
}

func TestChatCommandRepeatsNothingAfterItsStreamBreaks(t *testing.T) {
	w := newChatTerminal(t)
	target, _ := url.Parse(w.URL)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, ErrorLog: log.New(io.Discard, "", 0)})
	t.Cleanup(proxy.Close)
	t.Setenv("JACKFIELD_URL", proxy.URL)
	c := chatLine(t, "", "chat support hang")
	c.prints("So **far**")
	proxy.CloseClientConnections()
	w.api("POST /runs/"+w.api("GET /runs", "").text("items", 0, "id")+"/cancel", "")
	c.ends(1, `^So \*\*far\*\* \n$`, `cancelled`)
}
