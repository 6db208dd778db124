package oauth

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"
)

// Grant is a sign-in, with all that it takes to keep it going. It is secret.
type Grant struct {
	Provider Provider `json:"provider"`
	Listed   string   `json:"listed"`
	Client   Client   `json:"client"`
	Options  Options  `json:"options"`
	Resource string   `json:"resource"`
	Scopes   []string `json:"scopes"` // that were asked for
	ProofKey string   `json:"proof_key,omitempty"`
	Token    Token    `json:"token"`
}

// NewGrant returns a grant that has no token yet. more holds scopes that the server has turned out to need.
func NewGrant(offer Offer, client Client, o Options, more []string) (g Grant, err error) {
	g = Grant{Provider: offer.Provider, Listed: offer.Listed, Client: client, Options: o, Resource: offer.Resource, Scopes: Union(offer.Scopes, more)}
	if len(o.Scopes) > 0 {
		g.Scopes = Union(o.Scopes, more)
	}
	if offer.DPoP {
		g.ProofKey, err = newProofKey()
	}
	return g, err
}

func (g *Grant) addTarget(to url.Values, scopes []string) {
	if !g.Options.OmitResource {
		to.Set("resource", g.Resource)
	}
	if len(scopes) > 0 {
		to.Set("scope", strings.Join(scopes, " "))
	}
}

// CanRenew reports whether a new token can be had without a person.
func (g *Grant) CanRenew() bool {
	return g.Token.Refresh != "" || g.Options.Type() != AuthorizationCode
}

// RenewTimeout bounds Renew, which may make several requests.
const RenewTimeout = 2 * TokenTimeout

// Renew returns the grant with a new token, or its first if it needs no consent.
func (n *Network) Renew(ctx context.Context, g Grant) (Grant, error) {
	ctx, cancel := context.WithTimeout(ctx, RenewTimeout)
	defer cancel()
	if old := g.Token; old.Refresh != "" {
		form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {old.Refresh}}
		g.addTarget(form, nil)
		token, err := n.requestToken(ctx, Refreshing, &g, form)
		if err == nil {
			token.Refresh, token.Scope = cmp.Or(token.Refresh, old.Refresh), cmp.Or(token.Scope, old.Scope)
			g.Token = token
		}
		if err == nil || !Final(err) || g.Options.Type() == AuthorizationCode {
			return g, err
		}
	}
	form, err := n.formWithoutConsent(ctx, &g)
	if err != nil {
		return g, err
	}
	g.addTarget(form, g.Scopes)
	g.Token, err = n.requestToken(ctx, Exchanging, &g, form)
	return g, err
}

// Final reports whether the provider itself said no, so that asking again would not help.
func Final(err error) bool {
	kind := KindOf(err)
	return kind == Refused || kind == UnknownClient || kind == Denied
}

func (n *Network) formWithoutConsent(ctx context.Context, g *Grant) (url.Values, error) {
	switch o := g.Options; {
	case o.Type() == ClientCredentials:
		return url.Values{"grant_type": {string(ClientCredentials)}}, nil
	case o.Type() == JWTBearer:
		return url.Values{"grant_type": {bearerGrant}, "assertion": {o.SubjectToken}}, nil
	case o.Type() == TokenExchange && o.IdentityIssuer == "":
		return o.exchange("access_token", "access_token"), nil
	case o.Type() == TokenExchange:
		assertion, err := n.identityAssertion(ctx, g)
		return url.Values{"grant_type": {bearerGrant}, "assertion": {assertion}}, err
	}
	return nil, fail(Refreshing, Refused, "the provider gave no refresh token")
}

func (o Options) exchange(defaultType, wanted string) url.Values {
	return url.Values{
		"grant_type": {exchangeGrant}, "requested_token_type": {tokenTypes + wanted},
		"subject_token": {o.SubjectToken}, "subject_token_type": {tokenTypes + cmp.Or(o.SubjectTokenType, defaultType)},
	}
}

// identityAssertion has the company's identity provider vouch for the subject to the server's provider.
func (n *Network) identityAssertion(ctx context.Context, g *Grant) (string, error) {
	identity, err := n.provider(ctx, g.Options.IdentityIssuer, "")
	if err != nil {
		return "", err
	}
	form := g.Options.exchange("id_token", "id-jag")
	form.Set("audience", g.Provider.Issuer)
	g.addTarget(form, g.Scopes)
	token, err := n.requestToken(ctx, Exchanging, &Grant{Provider: identity, Client: g.Options.IdentityClient}, form)
	if err == nil && token.IssuedType != form.Get("requested_token_type") { // Any other token is not for the server's provider to see.
		return "", fail(Exchanging, Unusable, "the identity provider gave something other than an identity assertion")
	}
	return token.Access, err
}

// Revoke tells the provider that the grant's tokens are finished with (RFC 7009), if it wants to know.
func (n *Network) Revoke(ctx context.Context, g Grant) (failure error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for _, token := range [][2]string{{"refresh_token", g.Token.Refresh}, {"access_token", g.Token.Access}} {
		if token[1] == "" || g.Provider.Revocation == "" {
			continue
		}
		r, err := n.post(ctx, Revoking, &g, g.Provider.Revocation, url.Values{"token_type_hint": {token[0]}, "token": {token[1]}}, "")
		if err == nil && !r.ok() {
			err = fail(Revoking, Refused, "it answered HTTP %d", r.status)
		}
		failure = cmp.Or(failure, err)
	}
	return failure
}
