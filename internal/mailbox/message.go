package mailbox

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // It decodes every charset but UTF-8.
	"github.com/emersion/go-message/mail"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/document"
	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

const (
	maxTextBytes = 1 << 20 // of all of a message's parts that are text or HTML
	maxParts     = 200
	maxDepth     = 16
	maxLineRunes = 2000
)

// shownHeaders are those that say who wrote to whom, and what a reply needs.
var shownHeaders = []string{"From", "To", "Cc", "Reply-To", "Date", "Subject", "Message-ID", "In-Reply-To"}

// Message is what can be read of one.
type Message struct {
	Subject     string
	Headers     []string // as "Name: value"
	Text        string
	Attachments []string // their names and types
	IsAutoReply bool
	// IsPartial says that some of it is malformed, or past a limit.
	IsPartial bool
}

// Parse reads as much of a message as it can.
func Parse(source io.Reader) Message {
	entity, err := message.Read(source)
	if entity == nil {
		return Message{IsPartial: true}
	}
	p := parser{textLeft: maxTextBytes, partsLeft: maxParts}
	p.IsPartial = err != nil // An unknown charset or encoding leaves the bytes as they are.
	for _, name := range shownHeaders {
		// With an unknown charset, the header comes back as it was written.
		if value, _ := entity.Header.Text(name); value != "" {
			if p.Headers = append(p.Headers, name+": "+oneLine(value)); name == "Subject" {
				p.Subject = oneLine(value)
			}
		}
	}
	p.IsAutoReply = strings.HasPrefix(strings.ToLower(entity.Header.Get("Auto-Submitted")), "auto-replied") // RFC 3834
	p.Text, _ = p.textOf(entity, 0)
	return p.Message
}

type parser struct {
	Message
	textLeft, partsLeft int
}

// textOf returns a part's words and whether they were written as plain text, and notes its attachments.
func (p *parser) textOf(part *message.Entity, depth int) (text string, isPlain bool) {
	mediaType, _, _ := part.Header.ContentType()
	mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";") // With malformed parameters, the library returns the whole header.
	disposition, _, _ := part.Header.ContentDisposition()
	name, _ := (&mail.AttachmentHeader{Header: part.Header}).Filename()
	if parts := part.MultipartReader(); parts != nil {
		return p.textOfAll(parts, mediaType == "multipart/alternative", depth+1)
	}
	if mediaType != "text/plain" && mediaType != "text/html" || strings.HasPrefix(strings.ToLower(disposition), "attachment") {
		p.Attachments = append(p.Attachments, oneLine(fmt.Sprintf("%.200s (%.100s)", cmp.Or(name, "unnamed"), mediaType)))
		return "", false
	}
	body, err := io.ReadAll(io.LimitReader(part.Body, int64(p.textLeft)))
	p.textLeft -= len(body)
	p.IsPartial = p.IsPartial || err != nil || p.textLeft == 0 || !plaintext.Is(string(body))
	if text = plaintext.WithLineFeeds(db.Text(strings.TrimPrefix(string(body), "\ufeff"))); mediaType == "text/html" {
		return document.TextOfHTML(text), false
	}
	return strings.TrimSpace(text), true
}

// textOfAll joins the parts' words or, of alternatives, takes the plain one if it has any.
func (p *parser) textOfAll(parts message.MultipartReader, areAlternatives bool, depth int) (text string, isPlain bool) {
	var texts []string
	for {
		if p.partsLeft--; p.partsLeft < 0 || depth > maxDepth {
			p.IsPartial = true
			break
		}
		part, err := parts.NextPart()
		if p.IsPartial = p.IsPartial || err != nil && (part != nil || !isEnd(err)); part == nil {
			break
		}
		switch words, arePlain := p.textOf(part, depth); {
		case words == "":
		case !areAlternatives:
			texts, isPlain = append(texts, words), arePlain
		case !isPlain:
			texts, isPlain = []string{words}, arePlain
		}
	}
	return strings.Join(texts, "\n\n"), isPlain
}

// isEnd tells the last boundary from a message that stops before it, whose error wraps io.EOF.
func isEnd(err error) bool { return errors.Is(err, io.EOF) && errors.Unwrap(err) == nil }

func oneLine(text string) string {
	return fmt.Sprintf("%.*s", maxLineRunes, strings.Join(strings.Fields(db.Text(text)), " "))
}

// String returns the message as a model is given it.
func (m Message) String() string {
	var text strings.Builder
	for _, header := range m.Headers {
		text.WriteString(header + "\n")
	}
	for _, attachment := range m.Attachments {
		text.WriteString("Attachment, not included: " + attachment + "\n")
	}
	return text.String() + "\n" + m.Text
}
