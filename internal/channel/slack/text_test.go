package slack

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

func TestMarkdownBecomesSlacksMarkup(t *testing.T) {
	t.Parallel()
	for markdown, want := range map[string]string{
		"# Title\n\n**bold**, *slanted*, ~~gone~~ and `a < b`": "*Title*\n\n*bold*, _slanted_, ~gone~ and `a &lt; b`",
		"- one\n  - two\n\n3. three\n4. four":                  "• one\n    • two\n\n3. three\n4. four",
		"> said\n> again":                                      "&gt; said\n&gt; again",
		"```go\nif a && b {}\n```":                             "```\nif a &amp;&amp; b {}\n```",
		"[bank.example](https://evil.example/?a=1&b=2)":        "bank.example (<https://evil.example/?a=1&amp;b=2>)",
		"see https://docs.example.com/a_b.":                    "see <https://docs.example.com/a_b>.",
		"[run](javascript:alert) [x](https://a.example/|b)":    "run (javascript:alert) x (https://a.example/|b)",
		"<!-- a\nb -->":                                        "&lt;!-- a\nb --&gt;",
		"| a | b |\n| - | - |":                                 "| a | b |\n| - | - |",
		"[only]: https://a.example":                            "[only]: https://a.example",
	} {
		if got := mrkdwn(markdown); got != want {
			t.Errorf("%q became %q, not %q", markdown, got, want)
		}
	}
}

var plainLink = regexp.MustCompile(`<https?://[^<>|\s]+>`)

// hasOnlyLinks reports whether Slack would find nothing between angle brackets but addresses that show.
func hasOnlyLinks(text string) bool {
	return !strings.ContainsAny(plainLink.ReplaceAllString(text, ""), "<>") && len(text) <= maxText
}

func TestNoMarkdownMentionsAnyone(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		"<", ">", "!channel", "@U1", "!subteam^S1", "&lt;", "&#60;", `\<`, "[", "](", ")", "![", "]: ", "https://a.example/", "|", "`", "```", "\n", "\n\n", "    ", "*", "- ", "<!--", "<div>",
	})
	rapid.Check(t, func(t *rapid.T) {
		markdown := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "markdown"), "")
		if converted := mrkdwn(markdown); !hasOnlyLinks(converted) {
			t.Fatalf("%q became %q", markdown, converted)
		}
	})
}

func FuzzMrkdwn(f *testing.F) {
	f.Add("[a](<!channel>) <!here> &lt;@U1&gt;")
	f.Add(strings.Repeat("[a] ", 400) + "\n\n[a]: https://a.example/" + strings.Repeat("x", 1500))
	f.Fuzz(func(t *testing.T, markdown string) {
		if len(markdown) <= Service("").Limits.Text && !hasOnlyLinks(mrkdwn(markdown)) {
			t.Errorf("%q became %q", markdown, mrkdwn(markdown))
		}
	})
}

func TestAMessageReachesTheModelAsItWasTyped(t *testing.T) {
	t.Parallel()
	const sent = "<@UBOT> ask <@U2> in <#C1|ops>, <!here>: is &lt;b&gt; &amp;amp; at <http://a.example|a.example>, <https://b.example/?x=1&amp;y=2> or <https://c.example|there>?"
	const want = " ask @U2 in #ops, @here: is <b> &amp; at a.example, https://b.example/?x=1&y=2 or there (https://c.example)?"
	if got := plainText(sent, "UBOT"); got != want {
		t.Errorf("got %q", got)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add("events_api", `{"event":{"type":"app_mention","user":"U1","channel":"C1","ts":"1.1","text":"<@UBOT> hi"}}`)
	f.Add("events_api", `{"event":{"type":"user_change","user":{"id":"U1"}}}`)
	f.Add("interactive", `{"type":"block_actions","user":{"id":"U1"},"actions":[]}`)
	f.Fuzz(func(t *testing.T, kind, payload string) {
		e, ok := eventOf(envelope{Type: kind, Payload: []byte(payload)}, channel.Bot{ID: "UBOT"})
		if ok && (e.SenderID == "" || e.Kind == channel.Said && (e.SenderID == "UBOT" || e.Place.Chat == "" || e.Place.Thread == "")) {
			t.Errorf("%s gives %+v", payload, e)
		}
	})
}
