package control

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
)

// SignIn has the command line's client sign in to the Jackfield at base, for one endpoint. The key's member consents.
func SignIn(ctx context.Context, base, endpoint, key string) (*oauth2.Config, *oauth2.Token, error) {
	app := &oauth2.Config{
		ClientID: "jackfield-cli",
		Endpoint: oauth2.Endpoint{AuthURL: base + "/oauth/authorize", TokenURL: base + "/oauth/token", AuthStyle: oauth2.AuthStyleInParams},
	}
	verifier := oauth2.GenerateVerifier()
	request := app.AuthCodeURL("", oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", endpoint))
	var answer struct {
		RedirectURL string `json:"redirect_url"`
	}
	if err := FetchJSON(ctx, http.MethodPost, base+"/api/v1/apps", key, fmt.Sprintf(`{"url":%q}`, request), &answer); err != nil {
		return nil, nil, err
	}
	callback, err := url.Parse(answer.RedirectURL)
	if err != nil {
		return nil, nil, err
	}
	token, err := app.Exchange(context.WithValue(ctx, oauth2.HTTPClient, Client), callback.Query().Get("code"), oauth2.VerifierOption(verifier))
	return app, token, err
}
