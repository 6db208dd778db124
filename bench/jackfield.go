package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
	"github.com/jackfield-mcp/jackfield/bench/internal/schema"
)

// jackfield is a deployment as an operator would run it: default settings, a
// key that can use only one agent, an allow-list and the call log.
type jackfield struct {
	rig                *rig
	addr, dir, data    string
	allowedHost, agent string
	ownerKey, agentKey string
	wrapper            string // the tool through which clients call, if any
	profilePath        string // empty for no profile
	process            *child.Process

	// These are for PostgreSQL.
	schema    *schema.Schema
	masterKey string
	others    []*jackfield // replicas
}

// startJackfield sets up a new deployment in front of up. With -profile, it is
// profiled under profileName unless that is empty.
func (r *rig) startJackfield(ctx context.Context, up *upstream, profileName string) (*jackfield, error) {
	return r.startDeployment(ctx, up, profileName, 0)
}

// startDeployment is startJackfield with so many replicas on PostgreSQL. With none, it is one process on SQLite.
func (r *rig) startDeployment(ctx context.Context, up *upstream, profileName string, replicas int) (*jackfield, error) {
	addr, err := loopback.FreeAddr()
	if err != nil {
		return nil, err
	}
	j := &jackfield{rig: r, addr: addr, ownerKey: rand.Text() + rand.Text(), allowedHost: up.addr, agent: "default"}
	if j.dir, err = os.MkdirTemp(r.workDir, "jackfield-"); err != nil {
		return nil, err
	}
	if j.data = filepath.Join(j.dir, "data"); replicas > 0 {
		if j.schema, err = schema.Open(ctx, r.postgres, "bench_"+strings.ToLower(rand.Text())); err != nil {
			return nil, err
		}
		r.schemas, j.masterKey = append(r.schemas, j.schema), base64.StdEncoding.EncodeToString([]byte(j.ownerKey[:32]))
	}
	if r.profileDir != "" && profileName != "" {
		j.profilePath = filepath.Join(r.profileDir, profileName+".pprof")
		if err := os.MkdirAll(r.profileDir, 0o750); err != nil {
			return nil, err
		}
	}
	if err := j.writeConfig(up); err != nil {
		return nil, err
	}
	if err := j.start(ctx); err != nil {
		return nil, err
	}

	var created struct{ Key string }
	if err := control.FetchJSON(ctx, http.MethodPost, j.url("/api/v1/api-keys"), j.ownerKey, `{"name":"bench","agent":"default"}`, &created); err != nil {
		return nil, j.process.Explain(err)
	}
	j.agentKey = created.Key
	return j, j.addReplicas(ctx, replicas)
}

// start is launch, and waits until the server is ready.
func (j *jackfield) start(ctx context.Context) error {
	if err := j.launch(); err != nil {
		return err
	}
	return j.process.Await(ctx, func() error {
		_, err := control.Fetch(ctx, http.MethodGet, j.url("/readyz"), "", "")
		return err
	})
}

func (j *jackfield) writeConfig(up *upstream) error {
	entry := map[string]any{"allowedTools": up.toolNames()}
	if up.stdio {
		entry["command"], entry["args"] = up.command[0], up.command[1:]
	} else {
		entry["url"] = up.url()
	}
	config, err := json.Marshal(map[string]any{"mcpServers": map[string]any{upstreamName: entry}})
	if err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Dir(j.configPath()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(j.configPath(), config, 0o600)
}

// launch starts the server, and does not wait for it.
func (j *jackfield) launch() (err error) {
	cmd := exec.Command(j.rig.jackfieldBinary, "serve",
		"--listen", j.addr, "--data", j.data, "--config", j.configPath())
	cmd.Env = append(child.Environment(), "JACKFIELD_OWNER_KEY="+j.ownerKey)
	cmd.Env = append(cmd.Env, "JACKFIELD_ALLOWED_HOSTS="+strings.TrimSuffix(j.allowedHost+","+j.rig.alsoAllowed, ","))
	if j.schema != nil {
		cmd.Env = append(cmd.Env, "JACKFIELD_DATABASE_URL="+j.schema.URL, "JACKFIELD_MASTER_KEY="+j.masterKey)
	}
	if j.profilePath != "" {
		cmd.Env = append(cmd.Env, "JACKFIELD_CPU_PROFILE="+j.profilePath)
	}
	j.process, err = j.rig.start(cmd)
	return err
}

// configPath is apart from the logs and tallies, whose every write would wake
// a watcher of the file's directory.
func (j *jackfield) configPath() string {
	return filepath.Join(j.dir, "config", "servers.json")
}

func (j *jackfield) url(path string) string { return "http://" + j.addr + path }

func (j *jackfield) endpoint() string { return j.url("/agents/" + j.agent + "/mcp") }
