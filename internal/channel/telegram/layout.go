package telegram

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/net/html"

	"github.com/jackfield-mcp/jackfield/internal/markdown"
)

var entityOfElement = map[string]string{
	"strong": "bold", "em": "italic", "del": "strikethrough", "code": "code", "pre": "pre", "blockquote": "blockquote", "th": "bold",
	"h1": "bold", "h2": "bold", "h3": "bold", "h4": "bold", "h5": "bold", "h6": "bold",
}

// layout turns the HTML that the console would show into text and entities.
type layout struct {
	formatted
	breaks    int  // line ends that are owed before the next text
	isAtStart bool // of the text or of a list's item, where none is owed
	lists     int
	within    map[string]bool // the entities that are open
}

func layOut(text string) formatted {
	l := &layout{isAtStart: true, within: map[string]bool{}}
	if document, err := html.Parse(strings.NewReader(markdown.HTML(text))); err == nil { // It refuses very deep nesting.
		l.children(document)
	}
	return l.formatted
}

func (l *layout) text(text string) {
	l.write(strings.Repeat("\n", l.breaks) + text)
	l.breaks, l.isAtStart = 0, l.isAtStart && text == ""
}

func (l *layout) gap(breaks int) {
	if l.lists > 0 {
		breaks = 1
	}
	if !l.isAtStart {
		l.breaks = max(l.breaks, breaks)
	}
}

func (l *layout) children(parent *html.Node) {
	for node := range parent.ChildNodes() {
		if node.Type == html.ElementNode {
			l.element(node)
		} else if text := strings.Trim(node.Data, "\n"); text != "" { // The line ends between tags are only the HTML's own.
			l.text(text)
		}
	}
}

func (l *layout) element(node *html.Node) {
	switch node.Data {
	case "br", "tr":
		l.gap(1)
		l.children(node)
	case "hr":
		l.gap(2)
		l.text("———")
		l.gap(2)
	case "ul", "ol":
		l.gap(2)
		l.list(node)
		l.gap(2)
	case "p", "pre", "blockquote", "table", "h1", "h2", "h3", "h4", "h5", "h6":
		l.gap(2)
		l.marked(node)
		l.gap(2)
	case "td", "th":
		if node.PrevSibling != nil && node.PrevSibling.PrevSibling != nil {
			l.text(" | ")
		}
		l.marked(node)
	case "a":
		l.link(node)
	default:
		l.marked(node)
	}
}

// marked gives an element its entity, unless it is inside one of that kind or inside a block of code.
func (l *layout) marked(node *html.Node) {
	kind := entityOfElement[node.Data]
	if kind == "" || l.within[kind] || l.within["pre"] {
		l.children(node)
		return
	}
	if l.breaks > 0 {
		l.text("")
		l.isAtStart = true
	}
	offset := len(l.units)
	l.within[kind] = true
	l.children(node)
	l.within[kind] = false
	l.markFrom(offset, kind)
}

func (l *layout) list(node *html.Node) {
	number, _ := strconv.Atoi(cmp.Or(attribute(node, "start"), "1"))
	l.lists++
	for item := range node.ChildNodes() {
		if item.Type != html.ElementNode {
			continue
		}
		marker := "• "
		if node.Data == "ol" {
			marker, number = fmt.Sprintf("%d. ", number), number+1
		}
		l.text(strings.Repeat("    ", l.lists-1) + marker)
		l.isAtStart = true
		l.children(item)
		l.isAtStart = false
		l.gap(1)
	}
	l.lists--
}

// link shows its address, which Telegram makes clickable. An entity would hide where it leads, and can be a mention.
func (l *layout) link(node *html.Node) {
	l.text("")
	offset, address := len(l.units), strings.TrimPrefix(attribute(node, "href"), "mailto:")
	l.children(node)
	if string(utf16.Decode(l.units[offset:])) == address && !strings.Contains(address, "/@") {
		return
	}
	l.text(" (" + strings.ReplaceAll(address, "/@", "/%40") + ")") // An at sign there would be disarmed, and the link broken.
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
