package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/bench/internal/loopback"
	"github.com/jackfield-mcp/jackfield/bench/internal/schema"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	sqlite, postgres = "SQLite", "PostgreSQL"
	ownerEmail       = "owner@example.com"
)

// site is one install, with the server that runs on it.
type site struct {
	options
	results
	organization
	standIns
	ctx context.Context //nolint:containedctx // It is the measurement's.

	home, url string
	schema    *schema.Schema // nil on SQLite
	server    *child.Process
	draws     int // counts the inputs made up so far
	// commandsCPU is what the commands that were timed have used.
	commandsCPU time.Duration
}

// abort carries the error of a request that nothing can go on without, up to attempt.
type abort struct{ error }

func must(err error) {
	if err != nil {
		panic(abort{err})
	}
}

func attempt(f func()) (err error) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case abort:
			err = caught.error
		default:
			panic(caught)
		}
	}()
	f()
	return nil
}

func (s *site) measure() (err error) {
	s.home, s.harness = filepath.Join(s.dir, fmt.Sprint(s.database, "-", s.scale)), &harness{ctx: s.ctx}
	defer func() {
		if err = errors.Join(err, s.stop(), s.close()); s.schema != nil {
			err = errors.Join(err, s.schema.Close(s.keep))
		}
	}()
	return attempt(func() {
		isKept := s.recall()
		peers, err := startPeers(&s.Peers)
		must(err)
		defer func() { _ = peers.Close() }()
		s.startStandIns()
		if s.database == postgres {
			s.schema, err = schema.Open(s.ctx, s.postgres, s.Schema)
			must(err)
		}
		if !isKept {
			s.fill()
			s.remember()
		}
		if s.look {
			s.restart("")
			fmt.Printf("Sign in at %s as %s with %s\n", s.url, ownerEmail, s.OwnerKey)
			<-s.ctx.Done()
			return
		}
		for _, face := range faces {
			s.note("timing " + face.name)
			s.face = face.name
			s.restart(face.name)
			face.walk(s)
		}
	})
}

var faces = []struct {
	name string
	walk func(*site)
}{
	{"MCP", (*site).walkMCP}, {console, (*site).walkConsole}, {"CLI", (*site).walkCLI}, {"REST", (*site).walkREST}, {"Flows", (*site).walkFlows},
	{"Crowd", (*site).measureCrowd},
}

func (s *site) note(what string) { log.Printf("%s: %s", s.title(), what) }

func (s *site) notesPath() string { return filepath.Join(s.home, "organization.json") }

// recall reads what an earlier run kept, or else clears the way for a new install.
func (s *site) recall() (isKept bool) {
	notes, err := os.ReadFile(s.notesPath())
	if errors.Is(err, fs.ErrNotExist) {
		s.OwnerKey, s.Schema = rand.Text()+rand.Text(), db.NewID("wide")
		must(errors.Join(os.RemoveAll(s.home), os.MkdirAll(s.home, 0o700)))
		return false
	}
	must(errors.Join(err, json.Unmarshal(notes, &s.organization)))
	return true
}

func (s *site) remember() {
	notes, err := json.Marshal(s.organization)
	must(errors.Join(err, os.WriteFile(s.notesPath(), notes, 0o600)))
}

func (s *site) location() db.Location {
	at := db.Location{Dir: filepath.Join(s.home, "data")}
	if s.schema != nil {
		at.URL = s.schema.URL
	}
	return at
}

func (s *site) stop() (err error) {
	if s.server != nil {
		err, s.server = s.server.Stop(), nil
	}
	return err
}

// restart leaves a server that has nothing cached. With -profile, it is profiled under that name.
func (s *site) restart(profile string) {
	addr, err := loopback.FreeAddr()
	must(errors.Join(err, s.stop()))
	at := s.location()
	cmd := exec.Command(s.binary, "serve", "--listen", addr, "--data", at.Dir, "--database-url", at.URL, "--host-ceiling", "127.0.0.1",
		"--registry-url", s.peer("/registry"), "--health-interval", "0", "--approval-wait", "1ms")
	if cmd.Args = append(cmd.Args, s.flags()...); s.profileDir != "" {
		must(os.MkdirAll(s.profileDir, 0o750))
		cmd.Args = append(cmd.Args, "--cpu-profile", filepath.Join(s.profileDir, fmt.Sprintf("%s-%d-%s.pprof", s.database, s.scale, profile)))
	}
	cmd.Env = append(child.Environment(), "JACKFIELD_OWNER_KEY="+s.OwnerKey)
	s.url = "http://" + addr
	s.server, err = child.Start(s.home, cmd)
	must(err)
	must(s.server.Await(s.ctx, func() error { return attempt(func() { s.send("GET /readyz", "", http.Header{}) }) }))
}

func (s *site) peer(path string) string { return "http://" + s.Peers + path }

var client = &http.Client{
	Transport: &http.Transport{MaxIdleConnsPerHost: fillers, DisableCompression: true}, Timeout: 2 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// refusal is a reply with a status from 400 on.
type refusal struct {
	route, text string
	status      int
}

func (r refusal) Error() string { return fmt.Sprintf("%s: HTTP %d: %.300s", r.route, r.status, r.text) }

// isHidden reports whether err only says that something is not the caller's to see.
func isHidden(err error) bool {
	r, _ := errors.AsType[refusal](err)
	return r.status == http.StatusForbidden || r.status == http.StatusNotFound
}

func (s *site) send(route, body string, header http.Header) ([]byte, *http.Response) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.ctx, method, s.url+path, strings.NewReader(body))
	must(err)
	request.Header = header
	response, err := client.Do(request)
	must(err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = refusal{route, string(text), response.StatusCode}
	}
	must(err)
	return text, response
}

// rest makes a request of the API.
func (s *site) rest(key, route, body string) []byte {
	header := control.Bearer(key)
	if key == "" {
		clear(header)
	}
	header.Set("Content-Type", "application/json")
	text, _ := s.send(strings.Replace(route, " ", " /api/v1", 1), body, header)
	return text
}

// reply has the fields of the API's replies that later requests need.
type reply struct {
	ID, Key, Token, Slug, Name, Status, Secret, Code string
	ClientID                                         string `json:"client_id"`
	ConnectionID                                     string `json:"connection_id"`
	AuthorizationURL                                 string `json:"authorization_url"`
	RedirectURL                                      string `json:"redirect_url"`
	OrganizationID                                   string `json:"organization_id"`
	ConversationID                                   string `json:"conversation_id"`
	Items                                            []reply
}

func decode[T any](text []byte) (value T) {
	if len(text) > 0 {
		must(json.Unmarshal(text, &value))
	}
	return value
}

// as formats a body, and sends it with a key.
func (s *site) as(key, route, body string, args ...any) reply {
	return decode[reply](s.rest(key, route, fmt.Sprintf(body, args...)))
}

func (s *site) api(route, body string, args ...any) reply {
	return s.as(s.OwnerKey, route, body, args...)
}

func (s *site) submit(path string, form url.Values) ([]byte, *http.Response) {
	return s.send("POST "+path, form.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
}
