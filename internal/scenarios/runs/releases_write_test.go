package runs

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

// writeRelease makes an install with today's code, and keeps it in a new directory.
func writeRelease(t *testing.T, dir string) {
	if _, err := os.Stat(dir); err == nil {
		t.Fatal(dir, "exists, and what a release wrote is never replaced")
	}
	at := db.Location{Dir: t.TempDir()}
	w, telegram := newReleaseWorld(t, at, func(s *app.Settings) { s.ApprovalLife = 100 * 365 * 24 * time.Hour })
	r := w.furnishRelease(telegram)
	w.Stop()
	r.Sealed = len(openSealed(t, at))

	var backup, zipped bytes.Buffer
	releaseMust(app.Backup(t.Context(), w.Settings, &backup))
	database := releaseMust(os.ReadFile(filepath.Join(at.Dir, "jackfield.db")))
	platformOmits(t, database, filepath.Dir(at.Dir), w.Settings.Listen, w.model.Host, telegram.Host, releaseToken, releaseSecret, scripted.Key, r.WebhookSecret)
	zipper := releaseMust(gzip.NewWriterLevel(&zipped, gzip.BestCompression))
	releaseMust(zipper.Write(database))
	if err := zipper.Close(); err != nil || t.Failed() {
		t.Fatal("nothing was written", err)
	}
	putFiles(t, dir, map[string][]byte{
		releaseDatabase: zipped.Bytes(), releaseBackup: backup.Bytes(), releaseContents: append(releaseMust(json.MarshalIndent(r, "", "  ")), '\n'),
		releaseKey: releaseMust(os.ReadFile(filepath.Join(at.Dir, releaseKey))),
	})
}

// furnishRelease makes one of each thing through the API. Nothing that is checked later expires or falls due.
func (w *platformWorld) furnishRelease(telegram *kit.Telegram) release {
	r := release{OwnerKey: w.OwnerKey, MemberKey: w.Join("Zoë", "member").Key, Shows: map[string]string{}}
	// made notes a text that the thing, or a path below it, must show.
	made := func(path, body, below, text string) platformJSON {
		thing := w.api("POST "+path, body)
		r.Shows[path+"/"+thing.text("id")+below] = text
		return thing
	}
	w.SetUp()
	member := w.apiAs(r.MemberKey, "GET /me", "").text("id")
	w.api("PUT /groups/"+made("/groups", `{"name":"Support"}`, "/members", "Zoë").text("id")+"/members/"+member, "")
	w.api("POST /roles", `{"name":"auditor","permissions":{"members:view":"all"}}`)
	w.api("POST /limits", `{"calls":123456,"period":"day"}`)
	w.api("PUT /budget", `{"monthly_usd":4321}`)
	r.Shows["/roles"], r.Shows["/limits"], r.Shows["/budget"] = "auditor", "123456", "4321"

	w.api("PUT /secrets/docs:X-Key", `{"value":"`+releaseSecret+`"}`)
	docs := made("/mcp-connections", `{"name":"docs","url":"http://docs.internal/mcp","auth_token":"`+releaseToken+`","credentials":["docs:X-Key"]}`, "", "docs:X-Key").text("id")
	w.api("PUT /mcp-connections/"+docs+"/capture", `{"enabled":true}`)
	w.apiAs(r.MemberKey, "POST /me/mcp-connections", `{"name":"notes","url":"http://docs.internal/notes","auth_token":"`+releaseToken+`"}`)

	for name, kind := range map[string]any{"main": model.Chat, "meaning": model.Embedding} {
		m := w.model.Model(name)
		m["kind"], m["base_url"] = kind, strings.Replace(w.model.URL, w.model.Host, "model.internal", 1)
		m["prices"] = map[string]any{"input": 1, "output": 1}
		made("/models", kit.JSON(m), "", name)
	}
	base := w.api("POST /collections", `{"name":"handbook","embedding_model":"meaning"}`).text("id")
	librarian{Jackfield: w.Jackfield, t: w.t, key: w.OwnerKey}.shelve(base, "leave.md", "# Leave\nEveryone has 26 days of leave.")
	r.Shows["/collections/"+base+"/search?q=leave"] = "26 days"
	skill := made("/skills", `{"name":"greeting","description":"How to greet","content":"Say zażółć."}`, "", "Say zażółć.").text("id")
	made("/projects", `{"name":"Migration"}`, "", "Migration")

	binding := `"mcp_servers":[{"account":"organization","connection_id":"` + docs + `","approval":"writes"}]`
	w.publish("helper", binding, `"instructions":"The first version."`, `"collection_ids":["`+base+`"]`, `"skill_ids":["`+skill+`"]`)
	w.api("PATCH /agents/helper", `{"instructions":"The second version."}`)
	w.api("POST /agents/helper/publish", "")
	w.api("PUT /agents/helper/sharing", `{"visibility":"everyone"}`)
	r.Shows["/agents/helper"] = "The second version."
	r.AgentKey = w.newKey(`"agent":"helper"`)
	revoked := w.api("POST /api-keys", `{"name":"lost"}`)
	w.api("DELETE /api-keys/"+revoked.text("id"), "")
	r.RevokedKey = revoked.text("key")

	w.agentAs(r.AgentKey, "helper").ok("docs_read", `{"page":"captured"}`)
	kit.Eventually(w.t, "the call's record", func() bool { return len(w.Calls()) == 1 })
	r.CapturedCall = w.api("GET /calls", "").text("items", 0, "id")
	r.Shows["/calls/"+r.CapturedCall], r.Shows["/audit-events?limit=1000"] = `"ok"`, "agent.publish"
	finished := w.say(w.OwnerKey, "helper", `use docs_read {"page":"finished"}`)
	r.Shows["/runs/"+finished.text("id")], r.Shows["/conversations/"+finished.text("conversation_id")+"/messages"] = `"completed"`, "finished"
	r.WaitingRun = w.say(w.OwnerKey, "helper", `use docs_write {"page":"waited"}`).text("id")

	w.publish("plain")
	scheduled := made("/routines", `{"agent":"plain","cron":"0 0 29 2 *","prompt":"Sum up."}`, "/history", `"completed"`).text("id")
	w.api("POST /routines/"+scheduled+"/run", "")
	routineWorld{w}.history(routine.Routine{ID: scheduled}, run.Completed)
	w.api("PATCH /routines/"+scheduled, `{"enabled":false}`)

	webhook := triggerWorld{w}.webhook(triggerFields{"agent": "plain"})
	r.Webhook, r.WebhookSecret, r.Shows["/triggers/"+webhook.ID+"/deliveries"] = webhook.ID, webhook.Secret, `"completed"`
	triggerWorld{w}.accepts(r.webhook(), "queued", releaseDelivery)
	triggerWorld{w}.deliveries(webhook, run.Completed)

	guest := w.newWidget("plain", `"name":"Shop"`)
	guest.ask("Hello.")
	r.Widget, r.Shows["/widgets/"+guest.id] = guest.id, widgetSite
	w.api("PATCH /channels/"+made("/channels", kit.JSON(telegram.NewBot("release_bot").Channel("plain")), "", "release_bot").text("id"), `{"enabled":false}`)

	r.Checkpoint = w.api("GET /audit/checkpoint", "").text("checkpoint")
	return r
}
