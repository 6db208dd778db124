package wire

import (
	"errors"
	"io"
	"slices"
	"sync"
)

// ErrTooLarge is returned for input past the size limit.
var ErrTooLarge = errors.New("message too large")

// maxPooled keeps one huge message from pinning its memory.
const maxPooled = 2 << 20

// Buffer is a recyclable run of bytes.
type Buffer struct{ B []byte }

var buffers = sync.Pool{New: func() any { return &Buffer{B: make([]byte, 0, 1024)} }}

// NewBuffer returns an empty buffer.
func NewBuffer() *Buffer { return buffers.Get().(*Buffer) }

// Release recycles b. Calling it is optional.
func (b *Buffer) Release() {
	if cap(b.B) <= maxPooled {
		b.B = b.B[:0]
		buffers.Put(b)
	}
}

// grow makes room for n more bytes, or up to atMost in all. A large buffer doubles, where append
// would copy it five times over, and never passes the limit that ends its message anyway.
func grow(b []byte, n, atMost int) []byte {
	if len(b)+n <= cap(b) {
		return b
	}
	size := max(2*cap(b), len(b)+n)
	if size > atMost/4*3 { // That spares a last copy for a few bytes.
		size = max(atMost, len(b)+1)
	}
	return append(make([]byte, 0, size), b...)
}

// ReadAll appends all of r to dst, up to limit bytes. size is the length that
// r announced, or -1.
func ReadAll(dst []byte, r io.Reader, size int64, limit int) ([]byte, error) {
	if size > int64(limit) {
		return dst, ErrTooLarge
	}
	// An announced size is believed only so far: it costs its sender nothing.
	dst = slices.Grow(dst, int(min(size, maxPooled))+1)
	for {
		if len(dst) == cap(dst) {
			dst = grow(dst, 512, limit+1)
		}
		n, err := r.Read(dst[len(dst):cap(dst)])
		switch dst = dst[:len(dst)+n]; {
		case len(dst) > limit:
			return dst, ErrTooLarge
		case errors.Is(err, io.EOF):
			return dst, nil
		case err != nil:
			return dst, err
		}
	}
}
