package runs

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/backup"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	releasesDir = "testdata/releases"

	// The files of one release.
	releaseDatabase = "jackfield.db.gz"
	releaseBackup   = "jackfield.backup"
	releaseKey      = "master.key"
	releaseContents = "contents.json"

	releaseToken    = "the-sealed-token"
	releaseSecret   = "the-named-secret"
	releaseDelivery = `{"action":"opened"}`
)

// release says what a kept install holds. Its keys open nothing else.
type release struct {
	OwnerKey, MemberKey, AgentKey, RevokedKey string
	CapturedCall, WaitingRun, Widget          string
	Webhook, WebhookSecret                    string
	Checkpoint                                string
	Sealed                                    int
	// Shows has, for paths of the API, a text that their reply must hold.
	Shows map[string]string
}

func (r release) webhook() trigger.Trigger {
	return trigger.Trigger{ID: r.Webhook, URL: "/hooks/" + r.Webhook, Secret: r.WebhookSecret}
}

func releaseMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func putFiles(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// newReleaseWorld serves a database. Its peers have fixed names, which lead to this test's own listeners, so no port is stored.
func newReleaseWorld(t *testing.T, at db.Location, adjust ...func(*app.Settings)) (*platformWorld, *kit.Telegram) {
	t.Helper()
	w := &platformWorld{t: t, model: scripted.Func(t, model.Compatible, obeyMessages), docs: new(kit.Server).Start(t)}
	telegram := new(kit.Telegram).Start(t)
	names := []string{"docs.internal", "model.internal", "telegram.internal"}
	listeners := []string{strings.Split(w.docs.URL(), "/")[2], w.model.Host, telegram.Host}
	w.Jackfield = kit.Start(t, nil, append(adjust, func(s *app.Settings) {
		s.Data, s.DatabaseURL, s.PublicURL, s.Retention = at.Dir, at.URL, "https://jackfield.example", audit.Retention{}
		s.Drivers, s.AllowedHosts, s.TelegramURL = provider.New, names, "http://telegram.internal"
		s.Resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
			if i := slices.Index(names, strings.TrimSuffix(host, ".")); i >= 0 {
				return []netip.Addr{netip.AddrFrom4([4]byte{10, 0, byte(i), 1})}, nil
			}
			return nil, fmt.Errorf("%s is not this test's", host)
		}
		s.Dial = func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", listeners[to.Addr().As4()[2]])
		}
	})...)
	return w, telegram
}

// openSealed opens every sealed row with the key file beside the database.
func openSealed(t *testing.T, at db.Location) []vault.Item {
	t.Helper()
	d := releaseMust(db.Open(t.Context(), at))
	defer d.Close()
	v := releaseMust(vault.Load(t.Context(), d, at.Dir, ""))
	items := releaseMust(db.All[vault.Item](t.Context(), d.Read, `SELECT owner_id, subject FROM sealed`))
	for _, item := range items {
		if _, err := v.Get(t.Context(), d.Read, item); err != nil {
			t.Errorf("%s: %v", item.Subject, err)
		}
	}
	return items
}

// If this fails for a release that is out, mend the code or add a migration: its files stand for its users' databases.
func TestEveryReleasesDatabaseOpens(t *testing.T) {
	t.Parallel()
	if name := os.Getenv("JACKFIELD_WRITE_RELEASE"); name != "" {
		writeRelease(t, filepath.Join(releasesDir, name))
	}
	kept := releaseMust(filepath.Glob(filepath.Join(releasesDir, "*", releaseContents)))
	if len(kept) == 0 {
		t.Fatal("no release is kept in", releasesDir)
	}
	for _, contents := range kept {
		dir := filepath.Dir(contents)
		file := func(name string) []byte { return releaseMust(os.ReadFile(filepath.Join(dir, name))) }
		var r release
		if err := json.Unmarshal(file(releaseContents), &r); err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(dir)+" as a file", func(t *testing.T) {
			t.Parallel()
			at := db.Location{Dir: t.TempDir()}
			database := releaseMust(io.ReadAll(releaseMust(gzip.NewReader(bytes.NewReader(file(releaseDatabase))))))
			putFiles(t, at.Dir, map[string][]byte{releaseKey: file(releaseKey), "jackfield.db": database})
			r.expectWhole(t, at)
		})
		t.Run(filepath.Base(dir)+" as a backup", func(t *testing.T) {
			t.Parallel()
			at := dbtest.Location(t)
			putFiles(t, at.Dir, map[string][]byte{releaseKey: file(releaseKey)})
			if _, err := backup.Restore(t.Context(), bytes.NewReader(file(releaseBackup)), at, ""); err != nil {
				t.Fatal(err)
			}
			r.expectWhole(t, at)
		})
	}
}

func (r release) expectWhole(t *testing.T, at db.Location) {
	if sealed := openSealed(t, at); len(sealed) < r.Sealed {
		t.Errorf("of %d sealed rows, there are %v", r.Sealed, sealed)
	}
	w, _ := newReleaseWorld(t, at)
	w.OwnerKey = r.OwnerKey
	for path, text := range r.Shows {
		w.answers(r.OwnerKey, "GET "+path, "", http.StatusOK, text)
	}
	w.answers(r.MemberKey, "GET /me/mcp-connections", "", http.StatusOK, `"notes"`)
	w.answers(r.RevokedKey, "GET /me", "", http.StatusUnauthorized, "")
	owner := w.Visitor()
	if reply := owner.Post("/sign-in", "email", kit.OwnerEmail, "password", kit.Password); owner.Session == nil {
		t.Error("the owner's password gives", reply.Status)
	}
	platformSays(t, w.api("POST /calls/"+r.CapturedCall+"/reveal", ""), "captured")

	platformWants(t, "the run that waited", w.approve(w.api("GET /runs/"+r.WaitingRun, "")).text("output"), `{"page":"waited"}`)
	w.agentAs(r.AgentKey, "helper").ok("docs_read", `{}`)
	calls := w.docs.Got("tools/call")
	platformWants(t, "the server's calls", len(calls), 2)
	for _, call := range calls {
		platformWants(t, "the credentials", call.R.Header.Get("Authorization")+", "+call.R.Header.Get("X-Key"), "Bearer "+releaseToken+", "+releaseSecret)
	}
	for _, request := range w.model.Requests() {
		platformWants(t, "the model's key", request.Header.Get("Authorization"), "Bearer "+scripted.Key)
	}

	w.api("POST /agents/helper/rollback", `{"version":1}`)
	platformSays(t, w.agentAs(r.AgentKey, "helper").instructions(), "The first version.")

	triggerWorld{w}.accepts(r.webhook(), "duplicate", releaseDelivery)
	triggerWorld{w}.accepts(r.webhook(), "queued", `{"action":"closed"}`)
	triggerWorld{w}.deliveries(r.webhook(), run.Completed, run.Completed)
	platformSays(t, (&widgetGuest{w: w, id: r.Widget}).ask("Again."), "You said: Again.")

	v := kit.API[audit.Verification](w.Jackfield, http.MethodGet, "/audit/verification?checkpoint="+url.QueryEscape(r.Checkpoint), "")
	if !v.Intact || !v.Calls.TailProven || !v.Events.TailProven {
		t.Errorf("the chains: %+v", v)
	}
}
