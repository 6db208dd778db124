package replicas

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestOneReplicaAppliesRetentionUntilItStops(t *testing.T) {
	t.Parallel()
	f := testkit.Replicas(t, 2, nil, func(s *app.Settings) { s.RunRetention, s.RetentionDelay = 1, time.Hour })
	first, second := f.Each[0], f.Each[1]
	leaveStale := func(id string) {
		first.SQL(`
			INSERT INTO conversations (id, org_id, member_id, key_id, agent, title, is_test, surface, last_run_id, created_at, updated_at)
			SELECT $1, id, '', '', 'gone', '', FALSE, 'api', '', 1, 1 FROM organizations`, id)
	}
	restartEager := func(j *testkit.Jackfield) {
		j.Settings.RetentionDelay = time.Nanosecond
		j.Restart()
	}
	hasPruned := func(j *testkit.Jackfield) bool {
		return strings.Contains(j.Logs(), "past their retention were deleted")
	}

	leaveStale("cnv_1")
	restartEager(first)
	testkit.Eventually(t, "the first replica's pruning", func() bool { return hasPruned(first) })

	leaveStale("cnv_2")
	restartEager(second)
	testkit.API[any](second, http.MethodPost, "/groups", `{"name": "a later write"}`)
	if hasPruned(second) {
		t.Fatal("the second replica pruned while the first had the duty")
	}
	first.Stop()
	testkit.Eventually(t, "the second replica's pruning", func() bool { return hasPruned(second) })
}
