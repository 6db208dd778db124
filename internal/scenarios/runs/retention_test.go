package runs

import (
	"net/http"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/sandbox"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func (w *platformWorld) pruneIn(days int) {
	w.t.Helper()
	if err := w.App().Prune(w.t.Context(), time.Now().AddDate(0, 0, days)); err != nil {
		w.t.Fatal(err)
	}
}

func TestRetentionTakesSilentConversationsAndNothingThatWaits(t *testing.T) {
	t.Parallel()
	w := routineWorld{newPlatformWorld(t, func(s *app.Settings) { s.RunRetention = 30 })}
	w.publish("helper", bindsPlatform)
	w.publish("other")
	scheduled := kit.API[routine.Routine](w.Jackfield, http.MethodPost, "/routines", `{"agent":"other","cron":"0 0 29 2 *","prompt":"Sum up."}`)
	w.api("POST /routines/"+scheduled.ID+"/run", "")
	w.history(scheduled, run.Completed)

	ended, resumed := w.say(w.OwnerKey, "helper", "Hello."), w.say(w.OwnerKey, "helper", "Hello.")
	if err := w.App().Sandboxes.Write(t.Context(), sandbox.Workspace{OrgID: w.App().Install.OrgID, ConversationID: ended.text("conversation_id")}, "note", "x"); err != nil {
		t.Fatal(err)
	}
	waiting := w.api("POST /agents/helper/runs", `{"input":"use set_my_profile {\"profile\":\"Night shift.\"}","conversation_id":"`+resumed.text("conversation_id")+`"}`)
	nested := w.say(w.OwnerKey, "other", "Hello.")
	w.SQL(`UPDATE runs SET parent_id = $1 WHERE id = $2`, waiting.text("id"), nested.text("id"))
	spend, budget := w.api("GET /spend", ""), w.api("GET /budget", "")

	w.pruneIn(29)
	w.api("GET /runs/"+ended.text("id"), "")
	w.pruneIn(31)
	w.answers(w.OwnerKey, "GET /runs/"+ended.text("id"), "", http.StatusNotFound, "")
	w.answers(w.OwnerKey, "GET /conversations/"+ended.text("conversation_id"), "", http.StatusNotFound, "")
	w.history(scheduled)
	platformWants(t, "the spend", string(w.api("GET /spend", "")), string(spend))
	platformWants(t, "the budget", string(w.api("GET /budget", "")), string(budget))
	for _, kept := range []platformJSON{resumed, nested} {
		platformWants(t, "a run that a waiting one needs", w.api("GET /runs/"+kept.text("id"), "").text("output"), "You said: Hello.")
	}
	platformWants(t, "the run that waited", w.approve(waiting).text("status"), "completed")

	w.pruneIn(31)
	d := dbtest.Open(t, w.Settings.Database())
	for _, table := range []string{"conversations", "conversation_authors", "messages", "runs", "run_waits", "sandbox_files"} {
		if left, err := db.Any(t.Context(), d.Read, `SELECT 1 FROM `+table); left || err != nil {
			t.Error(table, "has rows left", err)
		}
	}
}

func TestRunsAreKeptByDefault(t *testing.T) {
	t.Parallel()
	w := newRoutineWorld(t)
	ended := w.say(w.OwnerKey, "helper", "Hello.")
	w.pruneIn(10_000)
	platformWants(t, "the output", w.api("GET /runs/"+ended.text("id"), "").text("output"), "You said: Hello.")
}
