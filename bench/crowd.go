package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

const (
	crowdConnections = 1_000
	crowdMembers     = 10_000
)

// populate has the load go through a member's connection, bound to an agent. With
// crowd, many others are made too, and each member uses their key once so that it is cached.
func (j *jackfield) populate(ctx context.Context, up *upstream, crowd bool) (err error) {
	var reply struct {
		ID, Key, Token string
		Status         string `json:"last_status"`
	}
	api := func(method, path, key, body string, args ...any) {
		if err == nil {
			err = control.FetchJSON(ctx, method, j.url("/api/v1"+path), key, fmt.Sprintf(body, args...), &reply)
		}
	}
	connect := func(name string) {
		api(http.MethodPost, "/mcp-connections", j.ownerKey, `{"name":%q,"url":%q,"auth_token":"a-token-to-send"}`, name, up.url())
		if err == nil && reply.Status != "ok" {
			err = fmt.Errorf("the probe of %s failed", name)
		}
	}
	for i := 1; crowd && i < crowdConnections; i++ {
		connect(fmt.Sprint("other-", i))
	}
	var memberKeys []string
	for i := 1; crowd && i < crowdMembers; i++ {
		api(http.MethodPost, "/invitations", j.ownerKey, `{"email":"member-%d@example.com"}`, i)
		api(http.MethodPost, "/invitations/accept", "", `{"token":%q}`, reply.Token)
		memberKeys = append(memberKeys, reply.Key)
	}
	connect(upstreamName)
	j.agent = "bench"
	api(http.MethodPost, "/agents", j.ownerKey,
		`{"slug":%q,"name":"Bench","mcp_servers":[{"account":"organization","connection_id":%q,"allowed_tools":["echo"]}]}`, j.agent, reply.ID)
	api(http.MethodPost, "/agents/"+j.agent+"/publish", j.ownerKey, "")
	api(http.MethodPost, "/api-keys", j.ownerKey, `{"name":"bench","agent":%q}`, j.agent)
	j.agentKey = reply.Key
	for _, key := range memberKeys {
		api(http.MethodGet, "/me", key, "")
	}
	return err
}
