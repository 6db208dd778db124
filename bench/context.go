package main

import (
	"context"
	"net/http"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// saveContext moves the clients to an agent with tool search and a result cap.
func (j *jackfield) saveContext(ctx context.Context) error {
	const spec = `{"slug":"lean","name":"Lean","tool_search":true,"result_cap":20000,
		"mcp_servers":[{"account":"organization","connection":"` + upstreamName + `"}]}`
	for _, step := range [][2]string{{"/agents", spec}, {"/agents/lean/publish", ""}} {
		if _, err := control.Fetch(ctx, http.MethodPost, j.url("/api/v1"+step[0]), j.ownerKey, step[1]); err != nil {
			return err
		}
	}
	var created struct{ Key string }
	err := control.FetchJSON(ctx, http.MethodPost, j.url("/api/v1/api-keys"), j.ownerKey, `{"name":"lean","agent":"lean"}`, &created)
	j.agent, j.agentKey, j.wrapper = "lean", created.Key, "call-read-tool"
	return err
}
