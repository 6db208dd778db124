package main

import (
	"context"
	"net/http"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// captureContent has every connection's arguments and results kept.
func (j *jackfield) captureContent(ctx context.Context) error {
	return j.setOnConnections(ctx, "capture", `{"enabled":true}`)
}

// addRule denies every call but those that a condition on the caller and the arguments allows.
func (j *jackfield) addRule(ctx context.Context) error {
	return j.setOnConnections(ctx, "rules",
		`{"rules":[{"tool":"echo","action":"allow","when":"caller.role == 'owner' && size(arguments.message) < 1000"},{"tool":"*","action":"deny"}]}`)
}

func (j *jackfield) setOnConnections(ctx context.Context, setting, body string) error {
	var connections struct{ Items []struct{ ID string } }
	if err := control.FetchJSON(ctx, http.MethodGet, j.url("/api/v1/mcp-connections"), j.ownerKey, "", &connections); err != nil {
		return err
	}
	for _, c := range connections.Items {
		if _, err := control.Fetch(ctx, http.MethodPut, j.url("/api/v1/mcp-connections/"+c.ID+"/"+setting), j.ownerKey, body); err != nil {
			return err
		}
	}
	return nil
}
