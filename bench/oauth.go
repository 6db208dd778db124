package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
	"github.com/jackfield-mcp/jackfield/internal/authserver"
)

// signInBothSides has Jackfield sign in to the upstream, and gives the load an access token in place of its key.
func (j *jackfield) signInBothSides(ctx context.Context, up *upstream) error {
	client := fmt.Sprintf(`{"name":%q,"url":%q,"grant_type":"client_credentials","client_id":"bench","client_secret":"bench"}`, upstreamName, up.url())
	if _, err := control.Fetch(ctx, http.MethodPost, j.url("/api/v1/mcp-connections/oauth/start"), j.ownerKey, client); err != nil {
		return err
	}

	host := oauth2.Config{
		ClientID: authserver.CommandLineID,
		Endpoint: oauth2.Endpoint{AuthURL: j.url(authserver.AuthorizePath), TokenURL: j.url(authserver.TokenPath), AuthStyle: oauth2.AuthStyleInParams},
	}
	verifier := oauth2.GenerateVerifier()
	request := host.AuthCodeURL("", oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", j.endpoint()))
	var answer authserver.AppAnswer
	if err := control.FetchJSON(ctx, http.MethodPost, j.url("/api/v1/apps"), j.ownerKey, fmt.Sprintf(`{"url":%q}`, request), &answer); err != nil {
		return err
	}
	callback, err := url.Parse(answer.RedirectURL)
	if err != nil {
		return err
	}
	token, err := host.Exchange(context.WithValue(ctx, oauth2.HTTPClient, control.Client), callback.Query().Get("code"), oauth2.VerifierOption(verifier))
	if err == nil {
		j.agentKey = token.AccessToken
	}
	return err
}
