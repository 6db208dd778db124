package cli_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/doctor"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func doctorOf(t *testing.T, j *kit.Jackfield, more ...string) result {
	return do(t, "doctor --listen "+j.Settings.Listen, append(flagsOf(j.Settings.Database()), more...)...)
}

// background runs a program that serves an address, or skips the test if there is no such program.
func background(t *testing.T, address string, env []string, program string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("it needs", program)
	}
	var out kit.Buffer
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, &out, &out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait(); t.Failed() {
			t.Log(out.String())
		}
	})
	kit.Eventually(t, program, func() bool {
		c, err := net.Dial("tcp", address)
		return err == nil && c.Close() == nil
	})
}

func TestTheDoctorTriesServersAndModels(t *testing.T) {
	down := new(kit.Server).Start(t)
	down.Stop()
	j := kit.Start(t, kit.Servers{"up": new(kit.Server).Start(t).Entry(), "down": down.Entry()}, func(s *app.Settings) {
		s.AllowedHosts = []string{kit.FreeAddress(t)}
	})
	t.Setenv("JACKFIELD_URL", j.URL)
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	kit.API[any](j, http.MethodPost, "/models",
		`{"name":"main","provider":"openai-compatible","model":"m","api_key":"hunter2","base_url":"http://`+j.Settings.AllowedHosts[0]+`"}`)
	const found = `ok +database.*ok +master key.*ok +public url.*ok +streaming.*`
	do(t, "doctor").expect(t, 1, found+`failed +server +down\s+it refuses connections\s+Check that it runs.*failed +model +main.*Failed: 2\.`).
		expect(t, 1, `ok +server +up`).lacks(t, "hunter2").lacks(t, j.OwnerKey)
	var diagnosis doctor.Diagnosis
	if out := doctorOf(t, j, "--json").out; json.Unmarshal([]byte(out), &diagnosis) != nil || diagnosis.OK || strings.Count(out, `"check":"database"`) != 1 {
		t.Error("--json gave", out)
	}

	operator := j.SetUp()
	if page := operator.Post("/settings/doctor").Body; !strings.Contains(page, "It refuses connections.") || !strings.Contains(page, "Some checks failed") {
		t.Error("the console shows", page)
	}
	t.Setenv("JACKFIELD_KEY", j.Join("builder", "builder").Key)
	do(t, "doctor").expect(t, 1, `failed +server +servers, models and replicas were not checked: .*org:settings`)
	t.Setenv("JACKFIELD_KEY", "")
	doctorOf(t, j).expect(t, 0, `^ok +settings.*`+found+`skipped +server .*JACKFIELD_KEY`)

	j.SQL(`UPDATE sealed SET value = 'x' WHERE subject LIKE 'model %'`)
	doctorOf(t, j).expect(t, 1, `some secrets do not open \(1\), among them: model `)
	t.Setenv("JACKFIELD_MASTER_KEY", "hunter2")
	doctorOf(t, j, "--data", t.TempDir(), "--database-url", "").expect(t, 1, `failed +master key .*must hold 32 bytes`).lacks(t, "hunter2")
}

func TestTheDoctorSaysWhyJackfieldDoesNotStart(t *testing.T) {
	t.Parallel()
	j, other := kit.Start(t, nil), kit.Start(t, nil)
	j.Stop()
	keyFile := filepath.Join(j.Settings.Data, "master.key")
	if err := os.Chmod(keyFile, 0o644); err != nil {
		t.Fatal(err)
	}
	doctorOf(t, j).expect(t, 1, `ok +database.*warning +master key .*0600.*failed +running .*nothing listens there\s+Start it`)
	doctorOf(t, j, "--listen", other.Settings.Listen).expect(t, 1, `failed +running .*another Jackfield answers there`)
	doctorOf(t, j, "--listen", find(new(kit.Server).Start(t).URL(), `//([^/]+)`)).expect(t, 1, `is not Jackfield's\s+.*choose another with --listen`)

	write(t, keyFile, masterKey("w"))
	j.WriteConfig(`{"mcpServers": {"odd": {"command": 1}}}`)
	doctorOf(t, j, "--config", j.Settings.Config, "--public-url", "example.com", "--trusted-proxies", "proxy", "--ca-file", keyFile).
		expect(t, 1, `--public-url must look.*--trusted-proxies: .*--ca-file: .*odd.*Correct that entry.*is not the one that this database`).lacks(t, masterKey("w"))
	doctorOf(t, j, "--database-url", "postgres://u:hunter2@"+kit.FreeAddress(t)+"/d").expect(t, 1, `failed +database +PostgreSQL at .*cannot be read`).lacks(t, "hunter2")

	dir := t.TempDir()
	doctorOf(t, j, "--data", dir, "--database-url", "").expect(t, 1, `warning +database .*holds no install yet`)
	if made, _ := os.ReadDir(dir); len(made) > 0 {
		t.Error("the doctor made", made)
	}
	doctorOf(t, j, "--data", filepath.Join(keyFile, "below"), "--database-url", "").expect(t, 1, `failed +database .*cannot be written`)
	write(t, filepath.Join(dir, "jackfield.db"), strings.Repeat("not a database ", 1000))
	doctorOf(t, j, "--data", dir, "--database-url", "").expect(t, 1, `it is damaged.*jackfield db restore`)
	j.SQL(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, TRUE)`)
	doctorOf(t, j).expect(t, 1, `a newer Jackfield wrote it`)
}

func TestTheDoctorJudgesNginx(t *testing.T) {
	t.Parallel()
	const usual = `proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;`
	front := kit.FreeAddress(t)
	j := kit.Start(t, nil, func(s *app.Settings) {
		s.PublicURL, s.TrustedProxies = "http://"+front+"/tools", []string{"127.0.0.0/8"}
	})
	untrusting := kit.Start(t, nil)
	pass := func(j *kit.Jackfield) string { return "proxy_pass http://" + j.Settings.Listen + "/;" }
	dir := t.TempDir()
	write(t, filepath.Join(dir, "nginx.conf"), fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; events {}
		http {
			access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
			server {
				listen %[1]s; proxy_http_version 1.0; %[2]s
				location /tools/ { %[3]s }
				location /buffers/ { %[3]s proxy_ignore_headers X-Accel-Buffering; }
				location /unbuffered/ { %[3]s proxy_ignore_headers X-Accel-Buffering; proxy_buffering off; gzip on; gzip_types text/event-stream; }
				location /compresses/ { %[3]s proxy_ignore_headers X-Accel-Buffering; proxy_http_version 1.1; gzip on; gzip_types text/event-stream; }
				location /strips/ { %[3]s proxy_set_header Authorization ""; }
				location /renames/ { %[3]s proxy_set_header Host other.example; }
				location /forgotten/ { %[4]s }
				location / { return 404; }
			}
		}`, front, usual, pass(j), pass(untrusting)))
	background(t, front, nil, "nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr")

	doctorOf(t, j).expect(t, 0, `warning +public url .*/\.well-known/oauth-authorization-server/tools does not reach.*ok +proxy.*ok +streaming`)
	var trying sync.WaitGroup
	defer trying.Wait()
	for path, want := range map[string]string{
		"buffers":    `streaming failed a proxy holds events back.*proxy_buffering off`,
		"compresses": `streaming failed a proxy holds events back`,
		"unbuffered": `streaming ok`,
		"strips":     `proxy failed the Authorization header does not arrive`,
		"renames":    `public_url failed Jackfield does not take this host`,
		"forgotten":  `public_url failed Jackfield tells people and hosts to use .*proxy warning .*--trusted-proxies`,
		"nowhere":    `public_url failed the answer \(HTTP 404\)`,
	} {
		trying.Go(func() {
			var got result
			found, _ := doctor.Way(t.Context(), egress.New(egress.Options{}), "http://"+front+"/"+path, nil)
			for _, f := range found {
				got.out += fmt.Sprintln(f.Check, f.Status, f.Problem, f.Advice)
			}
			got.expect(t, 0, want)
		})
	}
}

func TestTheDoctorHasEachReplicaTryTheOthers(t *testing.T) {
	t.Parallel()
	f := kit.Replicas(t, 2, nil)
	replicas := func() (got result) {
		for _, finding := range kit.API[doctor.Diagnosis](f.Each[0], http.MethodPost, "/doctor", "").Findings {
			if finding.Check == doctor.Replica {
				got.out += fmt.Sprintln(finding.Subject, finding.Status, finding.Problem)
			}
		}
		return got
	}
	kit.Eventually(t, "two healthy replicas", func() bool { return strings.Count(replicas().out, " ok ") == 2 })
	f.Each[0].SQL(`INSERT INTO replicas (id, address, leaving, seen_at) VALUES ('walled', $1, FALSE, $2)`, kit.FreeAddress(t), int64(1)<<60)
	kit.Eventually(t, "both to miss the third", func() bool { return strings.Count(replicas().out, "walled failed replica") == 2 })
}
