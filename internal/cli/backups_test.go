package cli_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func flagsOf(at db.Location) []string { return []string{"--data", at.Dir, "--database-url", at.URL} }

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// withSealedToken starts an install that has a connection with a token, and an agent for it.
func withSealedToken(t *testing.T, adjust ...func(*app.Settings)) (*kit.Jackfield, *kit.Server) {
	server := new(kit.Server).Start(t)
	j := kit.Start(t, nil, append(adjust, func(s *app.Settings) { s.AllowedHosts = []string{find(server.URL(), `//([^/]+)`)} })...)
	made := kit.API[struct{ ID string }](j, http.MethodPost, "/mcp-connections", `{"name":"docs","auth_token":"s3cret","url":"`+server.URL()+`"}`)
	kit.API[any](j, http.MethodPost, "/agents", `{"slug":"helper","name":"Helper","mcp_servers":[{"account":"organization","connection_id":"`+made.ID+`"}]}`)
	kit.API[any](j, http.MethodPost, "/agents/helper/publish", "")
	return j, server
}

// expectWhole serves a database in the place of j's own, and checks its keys, its secret and its chains.
func expectWhole(t *testing.T, j *kit.Jackfield, server *kit.Server, at db.Location, leastCalls int) {
	t.Helper()
	j.Settings.Data, j.Settings.DatabaseURL = at.Dir, at.URL
	j.Restart()
	if v := kit.API[audit.Verification](j, http.MethodGet, "/audit/verification", ""); !v.Intact || v.Calls.Rows < leastCalls || v.Events.Rows == 0 {
		t.Errorf("want %d calls in an intact chain, got %+v", leastCalls, v)
	}
	server.Forget()
	kit.Connect(t, j.URL+"/agents/helper/mcp", j.OwnerKey, kit.New).Call("docs_read", `{}`)
	expectHeader(t, server, "Authorization", "Bearer s3cret")
	j.Stop()
}

func TestABackupTakenUnderLoadIsRestored(t *testing.T) {
	t.Parallel()
	target := dbtest.Location(t)
	j, server := withSealedToken(t)
	source, file := j.Settings.Database(), filepath.Join(t.TempDir(), "one.backup")

	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	var made atomic.Int64
	for range 2 {
		host := kit.Connect(t, j.URL+"/agents/helper/mcp", j.OwnerKey, kit.New)
		load.Go(func() {
			for ; ctx.Err() == nil; made.Add(1) {
				if r := host.Call("docs_write", `{}`); r.Error != nil || r.IsError() {
					t.Error("a call failed during the backup:", r.Text())
				}
			}
		})
	}
	kit.Eventually(t, "some calls", func() bool { return made.Load() >= 20 })
	before := int(made.Load())
	do(t, "db backup "+file, flagsOf(source)...).expect(t, 0, `Wrote \d+ rows.*master key is not in the backup.*master\.key`)
	stop()
	load.Wait()

	if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Error("the file is", info, err)
	}
	do(t, "db backup "+file, flagsOf(source)...).expect(t, 1, `exists; name a new file`)
	do(t, "db restore "+file, flagsOf(source)...).expect(t, 1, `nothing was restored: .*(stop it first|is not empty)`)
	j.Stop()
	do(t, "db restore "+file, flagsOf(source)...).expect(t, 1, `nothing was restored: .*(never overwritten|is not empty)`)

	keyFile := filepath.Join(target.Dir, "master.key")
	do(t, "db restore "+file, flagsOf(target)...).expect(t, 1, `needs its master key: restore .*master\.key`)
	write(t, keyFile, masterKey("w"))
	do(t, "db restore "+file, flagsOf(target)...).expect(t, 1, `master key in .*master\.key is not the one`).lacks(t, masterKey("w"))
	write(t, keyFile, textIn(t, filepath.Join(source.Dir, "master.key")))
	whole := textIn(t, file)
	run(t, whole[:len(whole)-9], append([]string{"db", "restore", "-"}, flagsOf(target)...)...).expect(t, 1, `damaged or cut short`)
	if out := do(t, "db restore --json "+file, flagsOf(target)...).expect(t, 0, `in force again`).out; kit.Field[int](json.RawMessage(out), "rows") < before {
		t.Error("the summary is", out)
	}
	expectWhole(t, j, server, target, before)
}

func TestAFailedBackupLeavesNoFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	do(t, "db backup "+filepath.Join(dir, "a"), flagsOf(dbtest.Location(t))...).expect(t, 1, `no database in|holds no Jackfield install`)
	do(t, "db backup "+filepath.Join(dir, "absent", "a")).expect(t, 1, `absent.a cannot be written`)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Error("it left", left)
	}
}

// The file was written from a database of format 21. Never replace it.
func TestAnEarlierFormatsBackupIsRestoredAndMigrated(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	write(t, filepath.Join(at.Dir, "master.key"), masterKey("f"))
	do(t, "db restore testdata/format21.backup", flagsOf(at)...).expect(t, 0, `Restored`)
	j := kit.Start(t, nil, func(s *app.Settings) { s.Data, s.DatabaseURL = at.Dir, at.URL })
	j.OwnerKey = "the-owner-key-of-the-backup-fixture"
	kit.API[any](j, http.MethodGet, "/agents/helper", "")
	kit.API[any](j, http.MethodGet, "/secrets/docs:X-Key", "")
	if !kit.API[audit.Verification](j, http.MethodGet, "/audit/verification", "").Intact {
		t.Error("the chain is broken")
	}
	if reply := j.HTTP(j.OwnerKey, http.MethodPost, "/api/v1/doctor", ""); !strings.Contains(reply.Body, `"ok":true`) || strings.Contains(reply.Body, "format") {
		t.Error("the doctor says", reply.Body)
	}
}

func TestAnInstallMovesToPostgreSQL(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	if at.URL == "" {
		t.Skip("it needs JACKFIELD_TEST_POSTGRES")
	}
	j, server := withSealedToken(t, func(s *app.Settings) { s.Data, s.DatabaseURL = at.Dir, "" })
	kit.Connect(t, j.URL+"/agents/helper/mcp", j.OwnerKey, kit.New).Call("docs_write", `{}`)
	kit.Connect(t, j.URL+"/agents/helper/mcp", j.OwnerKey, kit.New).Call(`odd\u0000`, `{}`)
	do(t, "db copy --data "+at.Dir).expect(t, 1, `name the empty PostgreSQL database`)
	do(t, "db copy", flagsOf(at)...).expect(t, 1, `nothing was copied: another Jackfield is using .*stop it first`)
	j.Stop()
	do(t, "db copy --data "+at.Dir+" --database-url postgres://u:hunter2@"+kit.FreeAddress(t)+"/d").expect(t, 1, `nothing was copied`).lacks(t, "hunter2")
	do(t, "audit verify", flagsOf(at)...).expect(t, 1, `holds no Jackfield install`)
	do(t, "db copy", flagsOf(at)...).expect(t, 0, `Copied \d+ rows.*still in .*master\.key`)
	do(t, "db copy", flagsOf(at)...).expect(t, 1, `is not empty`)
	expectWhole(t, j, server, at, 1)
	expectWhole(t, j, server, db.Location{Dir: at.Dir}, 1)
}
