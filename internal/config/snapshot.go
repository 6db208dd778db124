package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"unicode/utf8"

	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

// maxFileBytes leaves room for ~/.claude.json, which also holds history.
const maxFileBytes = 16 << 20

var errTooLarge = fmt.Errorf("the file is larger than %d MiB", maxFileBytes>>20)

// snapshot holds, by path, what one load found on disk.
type snapshot map[string]content

type content struct {
	data []byte
	err  error
}

func (c content) equal(other content) bool {
	return bytes.Equal(c.data, other.data) && fmt.Sprint(c.err) == fmt.Sprint(other.err)
}

// text returns a file as UTF-8, reading it on first use. Errors omit the path,
// which may have come from a variable.
func (s snapshot) text(path string) ([]byte, error) {
	found, ok := s[path]
	if !ok {
		found = read(path)
		s[path] = found
	}
	if found.err != nil {
		return nil, found.err
	}
	return asText(found.data)
}

func asText(file []byte) ([]byte, error) {
	// To both parsers, a comment would run on past a lone CR.
	text := []byte(plaintext.WithLineFeeds(string(plaintext.Unmarked(file))))
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
	}
	return text, nil
}

// stale compares content, as size and time miss an edit within one clock tick.
func (s snapshot) stale() bool {
	for path, found := range s {
		if !found.equal(read(path)) {
			return true
		}
	}
	return false
}

func (s snapshot) equal(other snapshot) bool {
	return maps.EqualFunc(s, other, content.equal)
}

func read(path string) content {
	data, err := readBounded(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return content{data, err}
}

func readBounded(path string) ([]byte, error) {
	// Checked before opening, which would block on a pipe.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileBytes:
		return nil, errTooLarge
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()

	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(f, maxFileBytes+1)); err != nil {
		return nil, err
	}
	if data.Len() > maxFileBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), nil
}
