package scenarios

import (
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestMain(m *testing.M) {
	kit.ServeIfChild()
	os.Exit(m.Run())
}

var contains, lacks, inBothEras, closed = kit.Contains, kit.Lacks, kit.InBothEras, kit.Closed

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// serve starts a scripted server, and a Jackfield that knows it as "up".
func serve(t *testing.T, server *kit.Server, adjust ...func(*app.Settings)) *kit.Jackfield {
	t.Helper()
	return kit.Start(t, kit.Servers{"up": server.Start(t).Entry()}, adjust...)
}

func status(j *kit.Jackfield, name string) connection.View {
	for _, c := range kit.API[db.Page[connection.View]](j, http.MethodGet, "/mcp-connections", "").Items {
		if c.Name == name {
			return c
		}
	}
	return connection.View{}
}

func outcomes(j *kit.Jackfield) (oldestFirst []string) {
	for _, call := range j.Calls() {
		oldestFirst = append([]string{call.Outcome}, oldestFirst...)
	}
	return oldestFirst
}

// accepting is for a server whose changes are to pass without review.
func accepting(entry kit.Entry) kit.Entry { return with(entry, "onChange", "accept") }

func with(entry kit.Entry, key string, value any) kit.Entry {
	entry[key] = value
	return entry
}

func quickProbes(s *app.Settings) { s.ProbeTimeout = 1500 * time.Millisecond }
