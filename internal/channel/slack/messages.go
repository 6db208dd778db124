package slack

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

// escape leaves no way to mention anyone: Slack reads mentions only between angle brackets, unless it is asked to look for names.
var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// formOf returns the arguments that give a message its content.
func formOf(chat string, m channel.Message) url.Values {
	form := url.Values{"channel": {chat}, "parse": {"none"}, "link_names": {"false"}}
	if m.IsMarkdown {
		form.Set("text", mrkdwn(m.Text))
		return form
	}
	// Beside blocks, the text is only for notifications.
	const notified = 300
	form.Set("text", escape(fmt.Sprintf("%.*s", notified, m.Text)))
	blocks, _ := json.Marshal(blocksOf(m)) // Strings always encode.
	form.Set("blocks", string(blocks))
	return form
}

// block is a block of Block Kit, or an element of one.
type block struct {
	Type     string  `json:"type"`
	Elements []block `json:"elements,omitempty"`
	Text     any     `json:"text,omitempty"`
	URL      string  `json:"url,omitempty"`
	Value    string  `json:"value,omitempty"`
	Style    string  `json:"style,omitempty"`
}

// blocksOf uses rich text, whose text elements Slack shows as they are.
func blocksOf(m channel.Message) []block {
	holding := func(kind string, element block) block { return block{Type: kind, Elements: []block{element}} }
	content := holding("rich_text", holding("rich_text_section", block{Type: "text", Text: m.Text}))
	if m.Verbatim != "" {
		content.Elements = append(content.Elements, holding("rich_text_preformatted", block{Type: "text", Text: m.Verbatim}))
	}
	if m.Link != "" {
		content.Elements = append(content.Elements, holding("rich_text_section", block{Type: "link", URL: m.Link}))
	}
	if len(m.Buttons) == 0 {
		return []block{content}
	}
	actions := block{Type: "actions"}
	for _, b := range m.Buttons {
		button := block{Type: "button", Text: block{Type: "plain_text", Text: b.Label}, Value: b.Value}
		if b.IsPrimary {
			button.Style = "primary"
		}
		actions.Elements = append(actions.Elements, button)
	}
	return []block{content, actions}
}
