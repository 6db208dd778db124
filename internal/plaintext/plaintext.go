// Package plaintext turns a file's bytes into text.
package plaintext

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Reader turns what begins with a byte order mark into UTF-8 without one, and leaves the rest as it is.
func Reader(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// Unmarked is Reader for a whole file.
func Unmarked(file []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // Neither decoder fails.
	return text
}

// Repaired is Unmarked with U+FFFD in place of what is not UTF-8.
func Repaired(file []byte) []byte { return bytes.ToValidUTF8(Unmarked(file), []byte("\ufffd")) }

// Decode reads UTF-8, or what a byte order mark says. Lines end with a line feed alone.
func Decode(file []byte) (string, error) {
	if text := string(Unmarked(file)); Is(text) {
		return WithLineFeeds(text), nil
	}
	return "", fault.New(fault.Invalid, "the file is not text in UTF-8; save it with that encoding")
}

// Is reports whether a string is text that any database takes.
func Is(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithLineFeeds replaces the other ways to end a line.
func WithLineFeeds(text string) string { return lineEnds.Replace(text) }
