package telegram

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

const (
	maxText = 4096
	// maxEntities is about where Telegram begins to drop them without a word.
	maxEntities = 100
)

// entity marks a stretch of a text, in UTF-16 units.
type entity struct {
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

func (e entity) isCode() bool { return e.Type == "pre" || e.Type == "code" }

// formatted is a text with its formatting beside it, so that nothing in the text is markup.
type formatted struct {
	units    []uint16
	entities []entity
}

func (f *formatted) write(text string) { f.units = append(f.units, utf16.Encode([]rune(text))...) }

func (f *formatted) markFrom(offset int, kind string) {
	if len(f.units) > offset {
		f.entities = append(f.entities, entity{kind, offset, len(f.units) - offset})
	}
}

func (f *formatted) String() string { return string(utf16.Decode(f.units)) }

// argumentsOf returns those that give a message its content. Without a keyboard, an edit removes the one that was there.
func argumentsOf(chat string, m channel.Message) arguments {
	f := contentOf(m)
	f.entities = f.entities[:min(len(f.entities), maxEntities)]
	f.disarmMentions()
	in := arguments{"chat_id": chat, "text": f.String(), "link_preview_options": arguments{"is_disabled": true}}
	if len(f.entities) > 0 {
		in["entities"] = f.entities
	}
	var row []arguments
	for _, b := range m.Buttons {
		button := arguments{"text": b.Label, "callback_data": b.Value}
		if row = append(row, button); b.IsPrimary {
			button["style"] = "primary"
		}
	}
	if row != nil {
		in["reply_markup"] = arguments{"inline_keyboard": [][]arguments{row}}
	}
	return in
}

func contentOf(m channel.Message) (f formatted) {
	if m.IsMarkdown {
		// Repeated references can outgrow a message, and definitions alone leave nothing. Then it is sent as it was written.
		if f := layOut(m.Text); len(f.units) <= maxText && strings.TrimSpace(f.String()) != "" {
			slices.SortStableFunc(f.entities, func(a, b entity) int { return cmp.Compare(a.Offset, b.Offset) })
			return f
		}
	}
	if f.write(m.Text); m.Verbatim != "" {
		f.write("\n")
		offset := len(f.units)
		f.write(m.Verbatim)
		f.markFrom(offset, "pre")
	}
	if m.Link != "" {
		f.write("\n" + m.Link)
	}
	return f
}

// disarmMentions puts a full-width at sign wherever Telegram might find a mention, which it looks for in all but code.
// It first drops some invisible characters, so only a space after the sign is safe, or a word before it, as in a mail address.
func (f *formatted) disarmMentions() {
	for i, unit := range f.units {
		if unit != '@' || i+1 == len(f.units) || f.units[i+1] == ' ' {
			continue
		}
		isInCode, isAtEdge := false, false
		for _, e := range f.entities {
			isInCode = isInCode || e.isCode() && e.Offset <= i && i+1 < e.Offset+e.Length
			isAtEdge = isAtEdge || i == e.Offset || i == e.Offset+e.Length
		}
		if !isInCode && (isAtEdge || i == 0 || !isWordUnit(f.units[i-1])) {
			f.units[i] = '＠'
		}
	}
}

func isWordUnit(unit uint16) bool {
	return unit == '_' || '0' <= unit && unit <= '9' || 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z'
}
