package slack

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxText is where Slack cuts a message off. Only repeated references and deep nesting make one grow that far.
const maxText = 40_000

var (
	markdownParser = sync.OnceValue(func() parser.Parser {
		return goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Linkify)).Parser()
	})
	webAddress = regexp.MustCompile(`^https?://[^\s<>|]+$`)
)

// mrkdwn puts Markdown in Slack's own markup. A link always shows its address, and nothing else gets angle brackets.
func mrkdwn(markdown string) string {
	s := source(markdown)
	converted := s.blocks(markdownParser().Parse(text.NewReader(s)), "\n\n")
	if len(converted) > maxText || strings.TrimSpace(converted) == "" {
		return escape(markdown)
	}
	return converted
}

// source is the Markdown into which nodes point.
type source []byte

func (s source) blocks(parent ast.Node, gap string) string {
	var blocks []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if converted := s.block(node); converted != "" {
			blocks = append(blocks, converted)
		}
	}
	return strings.Join(blocks, gap)
}

func (s source) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		return "*" + s.inlines(node) + "*"
	case *ast.ThematicBreak:
		return "———"
	case *ast.Blockquote:
		return "&gt; " + strings.ReplaceAll(s.blocks(node, "\n"), "\n", "\n&gt; ")
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return "```\n" + s.lines(node) + "\n```"
	case *ast.HTMLBlock:
		if node.HasClosure() {
			return s.lines(node) + "\n" + escape(strings.TrimSpace(string(node.ClosureLine.Value(s))))
		}
		return s.lines(node)
	case *ast.List:
		var items []string
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			marker := "• "
			if node.IsOrdered() {
				marker = fmt.Sprintf("%d. ", node.Start+len(items))
			}
			items = append(items, marker+strings.ReplaceAll(s.blocks(item, "\n"), "\n", "\n    "))
		}
		return strings.Join(items, "\n")
	}
	return s.inlines(node)
}

func (s source) lines(node ast.Node) string {
	return escape(strings.TrimSuffix(string(node.Lines().Value(s)), "\n"))
}

func (s source) inlines(parent ast.Node) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(s.inline(node))
	}
	return out.String()
}

func (s source) inline(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Text:
		value := node.Value(s)
		if !node.IsRaw() {
			value = resolved(value)
		}
		if node.SoftLineBreak() || node.HardLineBreak() {
			return escape(string(value)) + "\n"
		}
		return escape(string(value))
	case *ast.RawHTML:
		return escape(string(node.Segments.Value(s)))
	case *ast.CodeSpan:
		return "`" + s.inlines(node) + "`"
	case *ast.Emphasis:
		mark := map[int]string{1: "_", 2: "*"}[node.Level]
		return mark + s.inlines(node) + mark
	case *extended.Strikethrough:
		return "~" + s.inlines(node) + "~"
	case *ast.AutoLink:
		return link("", string(node.URL(s)))
	case *ast.Link:
		return link(s.inlines(node), string(resolved(node.Destination)))
	case *ast.Image:
		return link(s.inlines(node), string(resolved(node.Destination)))
	}
	return s.inlines(node)
}

func resolved(value []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
}

func link(label, address string) string {
	shown := escape(address)
	if label == shown {
		label = ""
	}
	if webAddress.MatchString(address) {
		shown = "<" + shown + ">"
	}
	if label == "" || address == "" {
		return label + shown
	}
	return label + " (" + shown + ")"
}
