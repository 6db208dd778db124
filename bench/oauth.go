package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

// signInBothSides has Jackfield sign in to the upstream, and gives the load an access token in place of its key.
func (j *jackfield) signInBothSides(ctx context.Context, up *upstream) error {
	client := fmt.Sprintf(`{"name":%q,"url":%q,"grant_type":"client_credentials","client_id":"bench","client_secret":"bench"}`, upstreamName, up.url())
	if _, err := control.Fetch(ctx, http.MethodPost, j.url("/api/v1/mcp-connections/oauth/start"), j.ownerKey, client); err != nil {
		return err
	}

	_, token, err := control.SignIn(ctx, j.url(""), j.endpoint(), j.ownerKey)
	if err == nil {
		j.agentKey = token.AccessToken
	}
	return err
}
