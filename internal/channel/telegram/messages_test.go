package telegram

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

func sent(markdown string) (units []uint16, entities []entity) {
	in := argumentsOf("1", channel.Message{Text: markdown, IsMarkdown: true})
	entities, _ = in["entities"].([]entity)
	return utf16.Encode([]rune(in["text"].(string))), entities
}

func TestMarkdownBecomesTextAndEntities(t *testing.T) {
	for markdown, want := range map[string]string{
		"😀 **a 😀** *b* ~~c~~ `d`":                             "😀 a 😀 b c d [bold:a 😀] [italic:b] [strikethrough:c] [code:d]",
		"# Title\n\nOne\ntwo\n\n---\n> q\n> > r":              "Title\n\nOne\ntwo\n\n———\n\nq\n\nr [bold:Title] [blockquote:q\n\nr]",
		"Do:\n\n3. a\n   - b\n   - c\n\n4. **d**\n\nEnd":      "Do:\n\n3. a\n    • b\n    • c\n4. d\n\nEnd [bold:d]",
		"x\n```go\n@decorator\n\n  a < b\n```\ny":             "x\n\n@decorator\n\n  a < b\n\ny [pre:@decorator\n\n  a < b]",
		"| a | b |\n|---|---|\n| 1 | 2 |":                     "a | b\n1 | 2 [bold:a] [bold:b]",
		"<b>x</b> &amp; snake_case \\*":                       "<b>x</b> & snake_case *",
		"[bank](https://evil.example) https://a.example/x":    "bank (https://evil.example) https://a.example/x",
		"![](https://a.example/p.png) [Ann](tg://user?id=12)": "https://a.example/p.png Ann",
		"[post](https://a.example/@ann) ann@a.example":        "post (https://a.example/%40ann) ann@a.example",
		"@all, 2 @ 3, (@admin) **a**@bob @\u202ebob":          "＠all, 2 @ 3, (＠admin) a＠bob ＠\u202ebob [bold:a]",
		"[only]: https://a.example":                           "[only]: https://a.example",
	} {
		units, entities := sent(markdown)
		got := string(utf16.Decode(units))
		for _, e := range entities {
			got += fmt.Sprintf(" [%s:%s]", e.Type, string(utf16.Decode(units[e.Offset:e.Offset+e.Length])))
		}
		if got != want {
			t.Errorf("%q gave\n%q, want\n%q", markdown, got, want)
		}
	}
}

var mention = regexp.MustCompile(`(^|\W)@\w`)

func checkSendable(t *testing.T, markdown string) {
	t.Helper()
	if markdown = strings.ToValidUTF8(markdown, ""); strings.TrimSpace(markdown) == "" || len(utf16.Encode([]rune(markdown))) > Service("").Limits.Text {
		return
	}
	units, entities := sent(markdown)
	if len(units) > maxText || len(entities) > maxEntities || strings.TrimSpace(string(utf16.Decode(units))) == "" {
		t.Fatalf("%q gave %d units and %d entities", markdown, len(units), len(entities))
	}
	outsideCode := slices.Clone(units)
	for _, e := range entities {
		if e.Offset < 0 || e.Length < 1 || e.Offset+e.Length > len(units) {
			t.Fatalf("%q gave the entity %v", markdown, e)
		} else if e.isCode() {
			clear(outsideCode[e.Offset : e.Offset+e.Length])
		}
	}
	if mention.MatchString(string(utf16.Decode(outsideCode))) {
		t.Fatalf("%q gave a mention: %q", markdown, string(utf16.Decode(units)))
	}
}

func TestAnyMarkdownFitsAMessageAndMentionsNobody(t *testing.T) {
	pieces := []string{"@", "@ann", "&#64;", "\\@", "a", " ", "\n", "\n\n", "`", "```\n", "**", "_", "- ", "> ", "|", "😀", "[a]", "(http://x/@b)", "<i>", "\r", "# "}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkSendable(t, text.String())
	}
}

func FuzzMarkdown(f *testing.F) {
	f.Add(strings.Repeat("`@ann` ", 150))
	f.Add(strings.Repeat("[a] ", 500) + "\n\n[a]: https://a.example/" + strings.Repeat("x", 50))
	f.Add(strings.Repeat(">", 1000) + " @ann")
	f.Fuzz(checkSendable)
}
