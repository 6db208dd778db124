package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
)

// jackfield is a deployment as an operator would run it: default settings, a
// key that can use only one agent, an allow-list and the call log.
type jackfield struct {
	rig                *rig
	addr, dir          string
	allowedHost, agent string
	ownerKey, agentKey string
	wrapper            string // the tool through which clients call, if any
	profilePath        string // empty for no profile
	process            *child.Process
}

// startJackfield sets up a new deployment in front of up. With -profile, it is
// profiled under profileName unless that is empty.
func (r *rig) startJackfield(ctx context.Context, up *upstream, profileName string) (*jackfield, error) {
	addr, err := loopback.FreeAddr()
	if err != nil {
		return nil, err
	}
	j := &jackfield{rig: r, addr: addr, ownerKey: rand.Text() + rand.Text(), allowedHost: up.addr, agent: "default"}
	if j.dir, err = os.MkdirTemp(r.workDir, "jackfield-"); err != nil {
		return nil, err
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
	if err := j.launch(); err != nil {
		return nil, err
	}
	if err := j.process.Await(ctx, func() error {
		_, err := control.Fetch(ctx, http.MethodGet, j.url("/readyz"), "", "")
		return err
	}); err != nil {
		return nil, err
	}

	var created struct{ Key string }
	if err := control.FetchJSON(ctx, http.MethodPost, j.url("/api/v1/api-keys"), j.ownerKey, `{"name":"bench","agent":"default"}`, &created); err != nil {
		return nil, j.process.Explain(err)
	}
	j.agentKey = created.Key
	return j, nil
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
		"--listen", j.addr, "--data", filepath.Join(j.dir, "data"), "--config", j.configPath())
	cmd.Env = append(child.Environment(), "JACKFIELD_OWNER_KEY="+j.ownerKey)
	cmd.Env = append(cmd.Env, "JACKFIELD_ALLOWED_HOSTS="+strings.TrimSuffix(j.allowedHost+","+j.rig.alsoAllowed, ","))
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
