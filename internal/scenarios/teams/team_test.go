package teams

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// team is a Jackfield whose members may connect two scripted servers.
type team struct {
	github *kit.GitHub
	*kit.Jackfield
	slack     *kit.Slack
	owner     user
	up, other *kit.Server
	provider  *kit.IdentityProvider
}

// echoing answers every call with the credentials that came with it, reversed so that Jackfield does not take them out.
func echoing() *kit.Server {
	return &kit.Server{Handle: func(r *kit.Request) bool {
		return r.Method == "tools/call" && r.Reply(kit.Text(reversed(credentialsOf(r))))
	}}
}

func credentialsOf(r *kit.Request) string {
	return strings.TrimPrefix(r.R.Header.Get("Authorization"), "Bearer ") + r.R.Header.Get("X-Key")
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func newTeam(t *testing.T, adjust ...func(*app.Settings)) team {
	t.Helper()
	return newTeamOn(t, echoing(), nil, adjust...)
}

func newTeamOn(t *testing.T, up *kit.Server, deployed kit.Servers, adjust ...func(*app.Settings)) team {
	t.Helper()
	tm := team{github: kit.StartGitHub(t), up: up.Start(t), other: echoing().Start(t), provider: new(kit.IdentityProvider).Start(t), slack: new(kit.Slack).Start(t)}
	allow := func(s *app.Settings) { s.AllowedHosts = []string{hostOf(tm.up), hostOf(tm.other), tm.provider.Host} }
	tm.Jackfield = kit.Start(t, deployed, append([]func(*app.Settings){allow, tm.github.Allowed, tm.slack.Use, new(puppet).drives}, adjust...)...)
	tm.owner = user{t: t, j: tm.Jackfield, key: tm.OwnerKey}.identified()
	return tm
}

func hostOf(server *kit.Server) string {
	u, _ := url.Parse(server.URL())
	return u.Host
}

// user is whoever holds one key.
type user struct {
	t              *testing.T
	j              *kit.Jackfield
	key, keyID, id string
}

func (u user) with(key string) user { return user{t: u.t, j: u.j, key: key} }

func (u user) identified() user {
	u.t.Helper()
	me := u.ok("GET /me", nil)
	u.id, u.keyID = me.id(), me.text("key_id")
	return u
}

// answer is a reply of the REST API.
type answer struct {
	kit.Reply
	t     *testing.T
	route string
}

// try makes a request such as "GET /me". body is text, nil, or something to encode.
func (u user) try(route string, body any) answer {
	u.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	text, isText := body.(string)
	if !isText && body != nil {
		text = kit.JSON(body)
	}
	var headers []string
	if bare, _, _ := strings.Cut(route, "?"); bare == "PUT /agents" {
		headers = []string{"Content-Type", "application/yaml"}
	}
	return answer{u.j.HTTP(u.key, method, "/api/v1"+path, text, headers...), u.t, route}
}

// ok is try, for a request that must succeed.
func (u user) ok(route string, body any) answer {
	u.t.Helper()
	a := u.try(route, body)
	if a.Status >= http.StatusMultipleChoices {
		u.t.Fatalf("%s: %d %s", route, a.Status, a.Body)
	}
	return a
}

// is checks the status and, if any are given, the locations of the errors.
func (a answer) is(status int, locations ...string) answer {
	a.t.Helper()
	if a.Status != status || locations != nil && !slices.Equal(column(a.raw("errors"), "location"), locations) {
		a.t.Errorf("%s: want %d %v, got %d %.600s", a.route, status, locations, a.Status, a.Body)
	}
	return a
}

func (a answer) raw(path ...any) json.RawMessage {
	return kit.Field[json.RawMessage]([]byte(a.Body), path...)
}
func (a answer) text(path ...any) string    { return kit.Field[string](a.raw(path...)) }
func (a answer) json(path ...any) string    { return string(a.raw(path...)) }
func (a answer) id() string                 { return a.text("id") }
func (a answer) each(field string) []string { return column(a.raw("items"), field) }

func (u user) invite(name, role string) (token string) {
	u.t.Helper()
	return u.ok("POST /invitations", object{"email": name + "@example.com", "role": role}).text("token")
}

func (u user) accept(token string) user {
	u.t.Helper()
	return u.with(u.ok("POST /invitations/accept", object{"token": token}).text("key")).identified()
}

// add brings a new person into the user's organization.
func (u user) add(name, role string) user {
	u.t.Helper()
	return u.with("").accept(u.invite(name, role))
}

// found makes another organization, and returns the same person as its owner.
func (u user) found(name string) user {
	u.t.Helper()
	return u.with(u.ok("POST /organizations", object{"name": name}).text("key")).identified()
}

func merged(base object, more []object) object {
	for _, fields := range more {
		maps.Copy(base, fields)
	}
	return base
}

func (u user) newKey(fields ...object) user {
	u.t.Helper()
	key := u.ok("POST /api-keys", merged(object{"name": "test"}, fields))
	return user{t: u.t, j: u.j, key: key.text("key"), keyID: key.id(), id: u.id}
}

// connect makes an organization's connection, and returns its id.
func (u user) connect(name string, server *kit.Server, fields ...object) string {
	u.t.Helper()
	return u.ok("POST /mcp-connections", merged(object{"name": name, "url": server.URL()}, fields)).id()
}

// account makes a personal connection to the service that tests bind, and returns its id.
func (u user) account(server *kit.Server, token string, fields ...object) string {
	u.t.Helper()
	return u.ok("POST /me/mcp-connections", merged(object{"catalog_key": service, "url": server.URL(), "auth_token": token}, fields)).id()
}

// service is a key of the catalogue. Tests always give it an address of their own.
const service = "github"

func shared(id string, fields ...object) object {
	return merged(object{"account": "organization", "connection_id": id}, fields)
}

func personal(key string, fields ...object) object {
	return merged(object{"account": "personal", "catalog_key": key}, fields)
}

func spec(slug string, bindings ...object) object {
	return object{"slug": slug, "name": slug, "mcp_servers": append([]object{}, bindings...)}
}

// publish makes an agent that everyone may use.
func (u user) publish(slug string, bindings ...object) {
	u.t.Helper()
	u.ok("POST /agents", spec(slug, bindings...))
	u.ok("POST /agents/"+slug+"/publish", nil)
	u.ok("PUT /agents/"+slug+"/sharing", everyone)
}

// rebindHelper publishes the agent "helper" with other bindings.
func (u user) rebindHelper(bindings ...object) {
	u.t.Helper()
	u.ok("PATCH /agents/helper", object{"mcp_servers": append([]object{}, bindings...)})
	u.ok("POST /agents/helper/publish", nil)
}

var everyone = object{"visibility": "everyone"}

// only is the sharing that grants one level to these members and groups.
func only(level string, subjects ...string) object {
	grants := []object{}
	for _, id := range subjects {
		grants = append(grants, object{"subject_id": id, "level": level})
	}
	return object{"visibility": "restricted", "grants": grants}
}

func (u user) host(slug, revision string) *kit.Host {
	u.t.Helper()
	return kit.Connect(u.t, u.j.URL+"/agents/"+slug+"/mcp", u.key, revision)
}

func (u user) serverHost(name string) *kit.Host {
	u.t.Helper()
	return kit.Connect(u.t, u.j.ServerURL(name), u.key, kit.New)
}

// greets returns the status with which an MCP endpoint, such as "agents/default", meets the user.
func (u user) greets(endpoint string) int {
	u.t.Helper()
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}`
	return u.j.HTTP(u.key, http.MethodPost, "/"+endpoint+"/mcp", initialize).Status
}

// sent calls a tool of an echoing server, and returns the credentials that it got.
func sent(host *kit.Host, tool string) string {
	response := host.Call(tool, `{}`)
	if response.Status != http.StatusOK || response.Error != nil || response.IsError() {
		return fmt.Sprint(refused, ": ", response.Status, " ", response.Text())
	}
	return reversed(response.Text())
}

const refused = "refused"

// seenBy returns the header and query of every request that a server has had.
func seenBy(server *kit.Server) string {
	var seen strings.Builder
	for _, method := range []string{"", "server/discover", "initialize", "notifications/initialized", "ping", "tools/list", "tools/call"} {
		for _, r := range server.Got(method) {
			fmt.Fprintln(&seen, r.R.URL, r.R.Header)
		}
	}
	return seen.String()
}
