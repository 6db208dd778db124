package wire

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"sync"
	"time"
)

// Media types of MCP over HTTP.
const (
	JSONType = "application/json"
	SSEType  = "text/event-stream"
)

// KeepAlive is a comment, which keeps a quiet event stream open.
const KeepAlive = ": keep-alive\n\n"

// AppendEvent appends m to dst as a server-sent event.
func AppendEvent(dst []byte, m *Message) []byte {
	return append(m.Append(append(dst, "event: message\ndata: "...)), "\n\n"...)
}

// Event is one server-sent event that has data.
type Event struct {
	Name   string // "message" unless the stream named another
	Data   []byte
	Buffer *Buffer // holds Data
}

// EventReader reads a stream of server-sent events, as the HTML standard defines them.
type EventReader struct {
	// LastID and Retry say where and when the stream may be resumed.
	LastID string
	Retry  time.Duration
	// Skipped, if set, is told now and then how many bytes that are no event's data have been read in one call of Next.
	Skipped func(size int)

	r       *bufio.Reader
	limit   int
	started bool
	afterCR bool
}

// skippedStep is more than the other fields of an ordinary event take.
const skippedStep = 512

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 8<<10) }}

// NewEventReader reads events of at most limit bytes from r.
func NewEventReader(r io.Reader, limit int) *EventReader {
	buffered := readers.Get().(*bufio.Reader)
	buffered.Reset(r)
	return &EventReader{r: buffered, limit: limit}
}

// Release recycles the reader's memory. Calling it is optional.
func (e *EventReader) Release() {
	e.r.Reset(nil)
	readers.Put(e.r)
	e.r = nil
}

// Next returns the next event that has data. An event cut off by the end of the
// stream is dropped.
func (e *EventReader) Next() (Event, error) {
	// Each line is read onto the end of the data, and then kept or cut off again.
	b, name, id := NewBuffer(), "message", e.LastID
	start := 0 // the data begins here, which spares moving its first line
	for skipped := 0; ; {
		end := len(b.B)
		var err error
		if b.B, err = e.appendLine(b.B); err != nil {
			b.Release()
			return Event{}, err
		}
		line := b.B[end:]
		if !e.started {
			line, e.started = bytes.TrimPrefix(line, byteOrderMark), true
		}
		if e.Skipped != nil && !bytes.HasPrefix(line, []byte("data:")) {
			if skipped += len(line) + 1; skipped >= skippedStep {
				e.Skipped(skipped)
				skipped = 0
			}
		}
		if len(line) == 0 {
			e.LastID = id
			if end-start > 1 {
				return Event{Name: name, Data: b.B[start : end-1], Buffer: b}, nil
			}
			b.B, name, start = b.B[:0], "message", 0
			continue
		}

		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			if end == 0 {
				start = len(b.B) - len(value)
				b.B = append(b.B, '\n')
			} else {
				b.B = append(append(b.B[:end], value...), '\n')
			}
			continue
		case "event":
			if name = "message"; len(value) > 0 && string(value) != name {
				name = string(value)
			}
		case "id":
			if bytes.IndexByte(value, 0) < 0 {
				id = string(value)
			}
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				e.Retry = time.Duration(ms) * time.Millisecond
			}
		}
		b.B = b.B[:end]
	}
}

// appendLine appends the next line, which may end in CR, LF or both.
func (e *EventReader) appendLine(dst []byte) ([]byte, error) {
	const framing = 16 // a field's name and the line ending
	for {
		if _, err := e.r.Peek(1); err != nil {
			return dst, err
		}
		chunk, _ := e.r.Peek(e.r.Buffered())
		if e.afterCR {
			if e.afterCR = false; chunk[0] == '\n' {
				_, _ = e.r.Discard(1)
				continue
			}
		}
		end := bytes.IndexByte(chunk, '\n')
		if end < 0 {
			end = len(chunk)
		}
		if cr := bytes.IndexByte(chunk[:end], '\r'); cr >= 0 {
			end, e.afterCR = cr, true
		}
		if len(dst)+end > e.limit+framing {
			return dst, ErrTooLarge
		}
		dst = append(grow(dst, end, e.limit+framing+1), chunk[:end]...)
		_, _ = e.r.Discard(min(end+1, len(chunk)))
		if end < len(chunk) {
			return dst, nil
		}
	}
}
