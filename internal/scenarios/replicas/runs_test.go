package replicas

import (
	"bufio"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// agentFleet has the agent helper, whose model follows a script, and whose server is up.
func agentFleet(t *testing.T, up *kit.Server, approval string, script ...scripted.Reply) (*kit.Fleet, *scripted.Server) {
	t.Parallel()
	up.Start(t)
	m := scripted.Start(t, model.Compatible, script...)
	f := kit.Replicas(t, 3, nil, func(s *app.Settings) { s.Drivers, s.AllowedHosts = provider.New, []string{m.Host, hostOf(up)} })
	made := kit.API[struct{ ID string }](f.Jackfield, http.MethodPost, "/mcp-connections", `{"name": "up", "url": "`+up.URL()+`"}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/models", kit.JSON(m.Model("main")))
	kit.API[any](f.Jackfield, http.MethodPost, "/agents", `{"slug": "helper", "name": "Helper", "model": "main",
		"mcp_servers": [{"account": "organization", "connection_id": "`+made.ID+`", "approval": "`+approval+`"}]}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/agents/helper/publish", "")
	return f, m
}

// awaitEvent opens a stream of a run's events, and returns the first line that has a text.
func awaitEvent(t *testing.T, j *kit.Jackfield, method, path, body, text string) string {
	t.Helper()
	return openEvents(t, j, method, path, body)(text)
}

// openEvents returns what reads on in a stream of a run's events, to the next line that has a text.
func openEvents(t *testing.T, j *kit.Jackfield, method, path, body string) func(text string) string {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), method, j.URL+"/api/v1"+path, strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + j.OwnerKey}, "Accept": {"text/event-stream"}, "Content-Type": {"application/json"}}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request) //nolint:bodyclose // The test's end closes it.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func(text string) string {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return strings.TrimPrefix(lines.Text(), "data: ")
			}
		}
		t.Fatalf("%s %s (%s) had no event with %q", method, path, response.Status, text)
		return ""
	}
}

func TestARunStreamsAndIsCancelledAtEveryReplica(t *testing.T) {
	f, m := agentFleet(t, new(kit.Server), "none", scripted.Hang("Well"), scripted.Hang("Well"), scripted.Hang("Well"))
	for i, j := range f.Each {
		id := kit.Field[string]([]byte(awaitEvent(t, f.Each[0], http.MethodPost, "/agents/helper/runs", `{"input": "Hello"}`, `"running"`)), "id")
		awaitEvent(t, j, http.MethodGet, "/runs/"+id, "", `{"kind":"text","text":"W`)
		if ended := kit.API[run.Run](j, http.MethodPost, "/runs/"+id+"/cancel", ""); ended.Status != run.Cancelled || len(m.Requests()) != i+1 {
			t.Fatalf("run %d is %s, after %d requests to the model", i, ended.Status, len(m.Requests()))
		}
	}
}

func TestAWaitingRunGoesOnOnceAfterEveryReplicaHasRestarted(t *testing.T) {
	up := new(kit.Server)
	f, _ := agentFleet(t, up, "all", scripted.Use("up_write", `{"n":1}`), scripted.Say("Done."))
	waiting := kit.API[run.Run](f.Jackfield, http.MethodPost, "/agents/helper/runs", `{"input": "Write"}`)
	if waiting.Status != run.Waiting {
		t.Fatalf("the run is %s", waiting.Status)
	}
	for _, j := range f.Each {
		j.Restart()
	}
	ended := kit.API[run.Run](f.Jackfield, http.MethodPost, "/runs/"+waiting.ID+"/answer", `{"action": "accept"}`)
	if sent := len(up.Got("tools/call")); ended.Output != "Done." || sent != 1 {
		t.Errorf("the call was sent %d times, and the run is %+v", sent, ended)
	}
}

func TestAnOlderServersFormInARunIsAnsweredAtEveryReplica(t *testing.T) {
	m := scripted.Func(t, model.Compatible, func(r scripted.Request) scripted.Reply {
		if results := r.Results(); len(results) > 0 {
			return scripted.Say(results[0])
		}
		return scripted.Use("up_ask", `{"tag":"form"}`)
	})
	f := startSDKFleet(t, func(s *app.Settings) { s.Drivers, s.AllowedHosts = provider.New, []string{m.Host} })
	kit.API[any](f.Jackfield, http.MethodPost, "/models", kit.JSON(m.Model("main")))
	kit.API[any](f.Jackfield, http.MethodPost, "/agents", `{"slug": "helper", "name": "Helper", "model": "main",
		"mcp_servers": [{"account": "organization", "connection_id": "`+f.column(`SELECT id FROM connections`)[0]+`", "approval": "none"}]}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/agents/helper/publish", "")
	for i, j := range f.Each {
		waiting := kit.API[run.Run](f.Each[0], http.MethodPost, "/agents/helper/runs", `{"input": "Ask"}`)
		ended := kit.API[run.Run](j, http.MethodPost, "/runs/"+waiting.ID+"/answer", `{"action": "decline"}`)
		if sent := f.server.of("ran form"); !strings.Contains(ended.Output, "decline form") || sent != i+1 {
			t.Errorf("after %d calls, run %d is %+v", sent, i, ended)
		}
	}
}

func TestARoutineRunsOnceAmongReplicas(t *testing.T) {
	f, m := agentFleet(t, new(kit.Server), "none", scripted.Say("One."), scripted.Say("Two."))
	r := kit.API[routine.Routine](f.Jackfield, http.MethodPost, "/routines", `{"agent": "helper", "name": "Daily", "prompt": "Sum up.", "cron": "0 0 29 2 *"}`)
	for tick := 1; tick <= 2; tick++ {
		f.SQL(`UPDATE routines SET next_run_at = $1`, db.Now())
		kit.Eventually(t, "the routine's run", func() bool {
			now := kit.API[routine.Routine](f.Jackfield, http.MethodGet, "/routines/"+r.ID, "")
			return len(m.Requests()) >= tick && now.LastStatus == run.Completed
		})
	}
	if runs := kit.API[db.Page[run.Run]](f.Jackfield, http.MethodGet, "/runs", ""); len(runs.Items) != 2 {
		t.Errorf("two ticks made %d runs", len(runs.Items))
	}
}
