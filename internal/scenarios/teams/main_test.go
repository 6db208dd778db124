package teams

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

type object = map[string]any

var contains, lacks, inBothEras, closed = kit.Contains, kit.Lacks, kit.InBothEras, kit.Closed

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// are compares a list with the rest of its arguments.
func are(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	equal(t, what, got, want)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func instructions(host *kit.Host) string { return kit.Field[string](host.Greeting, "instructions") }

// column returns one field of each object in an array.
func column(array json.RawMessage, field string) (values []string) {
	for _, element := range kit.Field[[]json.RawMessage](array) {
		values = append(values, kit.Field[string](element, field))
	}
	return values
}
