package backup

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// A file is the line magic and two gzip streams, each with its own length and checksum: the header
// as JSON, and then the rows of the header's tables. A row is its values, each a tag and what that
// calls for, and tagEnd follows a table's last. Every later release must read this.
const magic = "jackfield backup 1\n"

const (
	tagEnd byte = iota
	tagNull
	tagInteger // a signed varint; a boolean is 0 or 1
	tagReal    // the same, of its bits
	tagText    // the same, of its length, and then its bytes
	tagBytes
)

const (
	bufferSize = 256 << 10
	maxHeader  = 4 << 20
)

// ErrDamaged is the error for a file that is not as it was written.
var ErrDamaged = errors.New("the backup is damaged or cut short")

type header struct {
	Format  int64
	TakenAt time.Time
	Proof   vault.Proof
	Tables  []db.Table
}

func (h header) summary(rows int64) Summary {
	return Summary{TakenAt: h.TakenAt, Format: h.Format, Tables: len(h.Tables), Rows: rows}
}

type writer struct {
	file    *bufio.Writer
	zipped  *gzip.Writer
	pending []byte
	rows    int64
}

func newWriter(to io.Writer, h header) (*writer, error) {
	w := &writer{file: bufio.NewWriterSize(to, bufferSize)}
	_, _ = w.file.WriteString(magic) // An error stays until the flush.
	w.zipped, _ = gzip.NewWriterLevel(w.file, gzip.BestSpeed)
	err := errors.Join(json.NewEncoder(w.zipped).Encode(h), w.zipped.Close())
	w.zipped.Reset(w.file)
	return w, err
}

func (w *writer) table(next db.NextRow) error {
	for ; ; w.rows++ {
		row, err := next()
		if errors.Is(err, io.EOF) {
			w.pending = append(w.pending, tagEnd)
			return nil
		} else if err != nil {
			return err
		}
		for _, value := range row {
			if w.pending, err = appendValue(w.pending, value); err != nil {
				return err
			}
		}
		if len(w.pending) >= bufferSize {
			if _, err := w.zipped.Write(w.pending); err != nil {
				return err
			}
			w.pending = w.pending[:0]
		}
	}
}

func appendValue(to []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case nil:
		return append(to, tagNull), nil
	case bool:
		if v {
			return appendValue(to, int64(1))
		}
		return appendValue(to, int64(0))
	case int64:
		return binary.AppendVarint(append(to, tagInteger), v), nil
	case float64:
		return binary.AppendVarint(append(to, tagReal), int64(math.Float64bits(v))), nil
	case string:
		return append(binary.AppendVarint(append(to, tagText), int64(len(v))), v...), nil
	case []byte:
		return append(binary.AppendVarint(append(to, tagBytes), int64(len(v))), v...), nil
	}
	return nil, fmt.Errorf("a backup cannot hold a %T", value)
}

func (w *writer) close() error {
	if _, err := w.zipped.Write(w.pending); err != nil {
		return err
	}
	if err := w.zipped.Close(); err != nil {
		return err
	}
	return w.file.Flush()
}

// reader keeps its first error, after which it reads nothing.
type reader struct {
	file, rows *bufio.Reader
	scratch    bytes.Buffer
	err        error
}

func newReader(from io.Reader) (r *reader, h header, err error) {
	r = &reader{file: bufio.NewReaderSize(from, bufferSize)}
	start := make([]byte, len(magic))
	n, err := io.ReadFull(r.file, start)
	if string(start[:n]) != magic[:n] {
		return nil, h, errors.New("this is not a file that `jackfield db backup` wrote, or it was changed as if it were text")
	} else if err != nil {
		return nil, h, r.fail(err)
	}
	zipped, err := gzip.NewReader(r.file)
	if err != nil {
		return nil, h, r.fail(err)
	}
	zipped.Multistream(false)
	encoded, err := io.ReadAll(io.LimitReader(zipped, maxHeader))
	if err = errors.Join(err, json.Unmarshal(encoded, &h), zipped.Reset(r.file)); err != nil {
		return nil, h, r.fail(err)
	}
	r.rows = bufio.NewReaderSize(zipped, bufferSize) // Reset has made whatever follows the stream an error.
	return r, h, nil
}

func (r *reader) fail(err error) error {
	if _, unreadable := errors.AsType[*fs.PathError](err); r.err == nil && unreadable {
		r.err = err
	} else if r.err == nil && err != nil {
		r.err = ErrDamaged
	}
	return r.err
}

// table returns the rows of the next table.
func (r *reader) table(columns int) db.NextRow {
	row := make([]any, columns)
	return func() ([]any, error) {
		for i := range row {
			tag, err := r.rows.ReadByte()
			if err == nil && tag == tagEnd && i == 0 {
				return nil, io.EOF
			} else if err == nil {
				row[i], err = r.value(tag)
			}
			if err != nil {
				return nil, r.fail(err)
			}
		}
		return row, nil
	}
}

func (r *reader) value(tag byte) (any, error) {
	if tag == tagNull {
		return nil, nil
	}
	number, err := binary.ReadVarint(r.rows)
	switch {
	case err != nil:
		return nil, err
	case tag == tagInteger:
		return number, nil
	case tag == tagReal:
		return math.Float64frombits(uint64(number)), nil
	case tag != tagText && tag != tagBytes, number < 0:
		return nil, ErrDamaged
	}
	r.scratch.Reset()
	if _, err := io.CopyN(&r.scratch, r.rows, number); err != nil { // A length is not believed before its bytes have come.
		return nil, err
	} else if tag == tagText {
		return r.scratch.String(), nil
	}
	return append([]byte{}, r.scratch.Bytes()...), nil
}

// skipRest reads on to the checksum.
func (r *reader) skipRest() error {
	if r.err != nil {
		return r.err
	}
	_, err := io.Copy(io.Discard, r.rows)
	return r.fail(err)
}

// close checks that the file ends here, with the right checksum.
func (r *reader) close() error {
	switch _, err := r.rows.ReadByte(); {
	case err == nil:
		return r.fail(ErrDamaged)
	case !errors.Is(err, io.EOF):
		return r.fail(err)
	}
	return r.err
}
