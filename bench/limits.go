package main

import (
	"context"
	"net/http"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// limitCalls sets a rate limit and a shared daily quota, both too high to be reached.
func (j *jackfield) limitCalls(ctx context.Context) error {
	for _, terms := range []string{`{"calls":1000000000,"period":"minute"}`, `{"calls":1000000000,"period":"day","per":"all"}`} {
		if _, err := control.Fetch(ctx, http.MethodPost, j.url("/api/v1/limits"), j.ownerKey, terms); err != nil {
			return err
		}
	}
	return nil
}
