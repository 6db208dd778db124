package document

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// sink takes a document's text in order.
type sink interface {
	write(text string)
	heading(level int, title string)
}

// wholeText is a sink that splits nothing.
type wholeText struct{ strings.Builder }

func (w *wholeText) write(text string)           { w.WriteString(text) }
func (w *wholeText) heading(_ int, title string) { w.WriteString(title + "\n\n") }

// TextOfHTML returns the words of a page, in paragraphs.
func TextOfHTML(source string) string {
	var text wholeText
	readHTML(source, &text)
	return strings.TrimSpace(clean(text.String()))
}

// page collects the text of an HTML file, token by token: a tree would take many times the file's size.
type page struct {
	sink
	paragraph    strings.Builder
	gap          string // what goes before the next text
	level        int    // of the heading that is open, or 0
	preformatted bool
	raised       bool // a superscript has just begun
}

func readHTML(source string, s sink) {
	p := &page{sink: s}
	for tokens := html.NewTokenizer(strings.NewReader(source)); ; {
		switch kind := next(tokens); kind {
		case html.ErrorToken: // From a string, that is only its end.
			p.endParagraph("")
			return
		case html.TextToken:
			p.text(string(tokens.Text()))
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			if tag := atom.Lookup(name); kind == html.StartTagToken && isNoContent(tag) {
				skipElement(tokens, tag)
			} else {
				p.tag(tag, kind != html.EndTagToken)
			}
		default:
		}
	}
}

// next lets <title/> and <script/> close themselves, as they do in SVG and XHTML. The tokenizer would take the rest of the file for their content.
func next(tokens *html.Tokenizer) html.TokenType {
	kind := tokens.Next()
	if kind == html.SelfClosingTagToken {
		tokens.NextIsNotRawText()
	}
	return kind
}

func isNoContent(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Noframes, atom.Noembed, atom.Iframe, atom.Svg, atom.Nav:
		return true
	}
	return false
}

func skipElement(tokens *html.Tokenizer, tag atom.Atom) {
	for depth := 1; depth > 0; {
		kind := next(tokens)
		if kind == html.ErrorToken {
			return
		} else if kind != html.StartTagToken && kind != html.EndTagToken {
			continue
		}
		switch name, _ := tokens.TagName(); {
		case atom.Lookup(name) != tag:
		case kind == html.StartTagToken:
			depth++
		default:
			depth--
		}
	}
}

func (p *page) text(text string) {
	if p.raised && p.gap == "" {
		markRaised(&p.paragraph, text)
	}
	p.raised = false
	for _, r := range text {
		switch {
		case !p.preformatted && unicode.IsSpace(r):
			if p.gap == "" {
				p.gap = " "
			}
			continue
		case p.paragraph.Len() > 0:
			p.paragraph.WriteString(p.gap)
		}
		p.paragraph.WriteRune(r)
		p.gap = ""
	}
}

func (p *page) tag(tag atom.Atom, opens bool) {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if p.endParagraph("\n\n"); opens {
			p.level = int(tag.String()[1] - '0')
		}
	case atom.Sup:
		p.raised = opens
	case atom.Br:
		p.gap = "\n"
	case atom.Td, atom.Th:
		p.gap = cellGap
	case atom.Li, atom.Dt, atom.Dd, atom.Tr, atom.Option:
		p.endParagraph("\n")
	case atom.Pre:
		p.endParagraph("\n\n")
		p.preformatted = opens
	case atom.P, atom.Div:
		if p.gap != cellGap && p.level == 0 { // Word processors put one in each cell.
			p.gap = "\n\n"
		}
	case atom.Title, atom.Body, atom.Main, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Address, atom.Blockquote, atom.Figure,
		atom.Figcaption, atom.Table, atom.Caption, atom.Ul, atom.Ol, atom.Dl, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Center, atom.Hr:
		p.endParagraph("\n\n")
	}
}

// cellGap goes between the cells of a table's row.
const cellGap = " | "

func (p *page) endParagraph(with string) {
	if p.level > 0 {
		p.heading(p.level, p.paragraph.String())
	} else if p.paragraph.Len() > 0 {
		p.write(p.paragraph.String() + with)
	}
	p.paragraph.Reset()
	p.gap, p.level = "", 0
}
