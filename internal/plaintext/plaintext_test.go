package plaintext

import (
	"io"
	"strings"
	"testing"
)

func TestAByteOrderMarkSaysTheEncodingAndIsDropped(t *testing.T) {
	for file, want := range map[string]string{
		"":                      "",
		"zł":                    "zł",
		"\xef\xbb\xbfzł":        "zł",
		"\xff\xfez\x00\x42\x01": "zł",
		"\xfe\xff\x00z\x01\x42": "zł",
		"\xff\xfez\x00\x42":     "z\ufffd",
		"caf\xe9":               "caf\xe9",
		"\xef\xbb\xbfcaf\xe9":   "caf\xe9",
	} {
		streamed, err := io.ReadAll(Reader(strings.NewReader(file)))
		if whole := Unmarked([]byte(file)); err != nil || string(streamed) != want || string(whole) != want {
			t.Errorf("%q gives %q, and as a stream %q, %v", file, whole, streamed, err)
		}
		if got := string(Repaired([]byte(file))); got != strings.ReplaceAll(want, "\xe9", "\ufffd") {
			t.Errorf("%q is repaired as %q", file, got)
		}
	}
}
