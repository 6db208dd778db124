package trigger

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

const formType = "application/x-www-form-urlencoded"

// The three values are the ones that GitHub publishes for testing an implementation.
func TestGitHubsOwnSignatureIsAccepted(t *testing.T) {
	t.Parallel()
	header := http.Header{signatureHeader: {"sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}}
	if _, err := readSigned(header, strings.NewReader("Hello, World!"), []byte("It's a Secret to Everybody")); err != nil {
		t.Error(err)
	}
}

func TestTheActionIsTheTopLevelOne(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		action, other := rapid.String().Draw(t, "action"), rapid.String().Draw(t, "other")
		body, _ := json.Marshal(map[string]any{"a": "action", "aa": []any{map[string]string{"action": other}}, "action": action, "z": other})
		text := textOf(formType, "payload="+url.QueryEscape(string(body)))
		if got := actionOf(text[:len(text)-2]); got != action || text != string(body) {
			t.Fatalf("got %q of %s", got, text)
		}
	})
}

func TestAFormMayBeCutAnywhere(t *testing.T) {
	t.Parallel()
	for shift := range 3 {
		body := ("payload=" + strings.Repeat("a", shift) + strings.Repeat("%7B", keptBytes))[:keptBytes]
		if text := textOf(formType, body); strings.Trim(text, "a{") != "" || len(text) <= maxPayloadBytes {
			t.Errorf("got %d bytes: %.20s", len(text), text)
		}
	}
}

func FuzzPayload(f *testing.F) {
	f.Add("issues", `{"action":"opened"}`)
	f.Add("\xff", "payload=%7B%22action%22%3A%22%00%22%")
	f.Fuzz(func(t *testing.T, event, body string) {
		p := posted{event: event, text: textOf(formType, body)}
		p.action = actionOf(p.text)
		if d := p.delivery(); !plaintext.Is(d.Subject+d.Payload) || len(d.Payload) > maxPayloadBytes {
			t.Errorf("got %+v", d)
		}
	})
}

func TestABodyIsDecodedOrMarkedAsUnreadable(t *testing.T) {
	t.Parallel()
	const text = `{"action":"opened"}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for body, isReadable := range map[string]bool{"\ufeff" + text: true, utf16: true, "caf\xe9": false} {
		if d := (posted{text: textOf("application/json", body)}).delivery(); d.IsPartial == isReadable || isReadable && d.Payload != text {
			t.Errorf("%q: got %+v", body, d)
		}
	}
}
