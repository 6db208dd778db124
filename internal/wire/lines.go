package wire

import (
	"bufio"
	"bytes"
	"errors"
)

var byteOrderMark = []byte("\ufeff")

// ReadLine returns the next line of the stdio transport in new bytes, trimmed.
// A line past the limit is consumed, and its start is returned with ErrTooLarge.
func ReadLine(r *bufio.Reader, limit int) ([]byte, error) {
	const ending = len("\r\n")
	var line []byte
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= limit+ending {
			line = append(grow(line, len(part), limit+ending+r.Size()), part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case len(line) > limit && len(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))) > limit:
			return line, ErrTooLarge
		case err != nil && len(line) == 0:
			return nil, err
		default:
			return bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)), nil
		}
	}
}
