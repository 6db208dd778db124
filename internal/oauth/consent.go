package oauth

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
)

const (
	s256    = "S256"
	offline = "offline_access"
)

// Pending is a grant that waits for a person's consent.
type Pending struct {
	Grant       Grant  `json:"grant"`
	Verifier    string `json:"verifier"`
	RedirectURL string `json:"redirect_url"`
}

// CheckConsent refuses a provider that a person cannot safely be sent to, and returns its page's address.
func (n *Network) CheckConsent(ctx context.Context, p Provider, o Options) (*url.URL, error) {
	switch {
	case p.Authorization == "":
		return nil, fail(FindingProvider, Unusable, "it has no consent page; it may take another grant_type")
	case !slices.Contains(p.PKCEMethods, s256) && (!o.AssumePKCE || len(p.PKCEMethods) > 0):
		return nil, fail(FindingProvider, Unusable, "it does not offer PKCE with S256")
	}
	// Nobody should consent to a flow that cannot end.
	if _, err := n.check(ctx, Exchanging, p.Token); err != nil {
		return nil, err
	}
	return n.check(ctx, Consenting, p.Authorization)
}

// Ask returns the address at which a person consents, given the page from CheckConsent.
func Ask(page *url.URL, g Grant, redirectURL, state string) (Pending, string) {
	pending := Pending{Grant: g, Verifier: oauth2.GenerateVerifier(), RedirectURL: redirectURL}
	query, scopes := page.Query(), g.Scopes
	for _, name := range ownParams {
		query.Del(name)
	}
	// Alone, it would take the place of the provider's default scopes.
	if len(scopes) > 0 && slices.Contains(g.Provider.Scopes, offline) {
		scopes = Union(scopes, []string{offline})
	}
	if slices.Contains(scopes, offline) {
		query.Set("prompt", "consent") // OpenID Connect ignores the scope without it.
	}
	for name, value := range g.Options.AuthorizeParams {
		query.Set(name, value)
	}
	g.addTarget(query, scopes)
	query.Set("response_type", "code")
	query.Set("client_id", g.Client.ID)
	query.Set("redirect_uri", redirectURL)
	query.Set("state", state)
	query.Set("code_challenge", oauth2.S256ChallengeFromVerifier(pending.Verifier))
	query.Set("code_challenge_method", s256)
	address := *page
	address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return pending, address.String()
}

// Redeem takes the query with which the person came back, and gets the token.
func (n *Network) Redeem(ctx context.Context, pending Pending, answer url.Values) (Grant, error) {
	g := pending.Grant
	// RFC 9207: before anything else in the answer is believed, and with no normalisation.
	if issuers := answer["iss"]; (len(issuers) > 0 || g.Provider.SendsIssuer) && !slices.Equal(issuers, []string{g.Provider.Issuer}) {
		return g, fail(Consenting, Mismatch, "the answer does not name the provider that was asked")
	}
	if answer.Has("error") {
		return g, refusal(Consenting, answer.Get("error"))
	}
	if len(answer["code"]) != 1 || answer.Get("code") == "" {
		return g, fail(Consenting, Unusable, "the answer holds no code")
	}
	form := url.Values{
		"grant_type": {string(AuthorizationCode)}, "code": answer["code"], "code_verifier": {pending.Verifier}, "redirect_uri": {pending.RedirectURL},
	}
	g.addTarget(form, nil)
	var err error
	g.Token, err = n.requestToken(ctx, Exchanging, &g, form)
	return g, err
}
