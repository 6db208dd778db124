package backup

import (
	"bufio"
	"bytes"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func rowsOf(encoded []byte) *reader { return &reader{rows: bufio.NewReader(bytes.NewReader(encoded))} }

func TestValuesAreReadAsTheyWereWritten(t *testing.T) {
	bytesOf := rapid.SliceOf(rapid.Byte())
	values := rapid.OneOf(rapid.Just[any](nil), rapid.Int64().AsAny(), rapid.Float64().AsAny(), bytesOf.AsAny(),
		rapid.Map(bytesOf, func(b []byte) any { return string(b) }))
	rapid.Check(t, func(t *rapid.T) {
		row := rapid.SliceOfN(values, 1, 8).Draw(t, "row")
		var encoded []byte
		for _, value := range row {
			encoded, _ = appendValue(encoded, value)
		}
		if got, err := rowsOf(encoded).table(len(row))(); err != nil || !reflect.DeepEqual(got, row) {
			t.Fatalf("got %#v, %v", got, err)
		}
		if _, err := rowsOf(encoded[:len(encoded)-1]).table(len(row))(); err == nil {
			t.Fatal("a short row was read")
		}
	})
}

// FuzzRows gets past the checksum, at which FuzzRestore's changes mostly end.
func FuzzRows(f *testing.F) {
	f.Add([]byte{tagText, 2, 'a', tagBytes, 0xfe, 0xff, 0xff, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, encoded []byte) {
		next := rowsOf(encoded).table(2)
		for range len(encoded) + 1 {
			if _, err := next(); err != nil {
				return
			}
		}
		t.Fatal("there are more rows than bytes")
	})
}
