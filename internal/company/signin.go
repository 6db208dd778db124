package company

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// AttemptLife is how long someone has to sign in at the provider.
const AttemptLife = 10 * time.Minute

// Attempt is a sign-in that has begun. The browser keeps Ticket in a cookie, and goes to URL.
type Attempt struct{ URL, Ticket string }

// ticket is all the state of an attempt. It is sealed, so a stranger who begins one costs no storage.
type ticket struct {
	Revision, State, Nonce, Verifier, Next string
	// LinkingKeyID is the session that asked to link its member, if one did.
	LinkingKeyID string
	ExpiresAt    time.Time
}

const ticketContext = "provider sign-in"

// Outcome is how an attempt ended. Next and WasLinking are set after a refusal too, if they are known.
type Outcome struct {
	Session    identity.Session
	Next       string
	WasLinking bool
}

// Begin starts a sign-in to an organization. next comes back in the outcome.
func (s *Service) Begin(ctx context.Context, orgID, next string) (Attempt, error) {
	return s.begin(ctx, orgID, ticket{Next: next})
}

// BeginLink starts a sign-in that links the actor's member to whoever signs in at the provider.
func (s *Service) BeginLink(ctx context.Context, actor *identity.Actor, next string) (Attempt, error) {
	if !actor.IsSession() {
		return Attempt{}, fault.New(fault.Forbidden, "linking is done in the console")
	}
	return s.begin(ctx, actor.OrgID, ticket{Next: next, LinkingKeyID: actor.KeyID})
}

func (s *Service) begin(ctx context.Context, orgID string, t ticket) (Attempt, error) {
	p, err := providerOf(ctx, s.DB.Read, orgID)
	if err != nil {
		return Attempt{}, err
	}
	r, err := s.remoteOf(ctx, p)
	if err != nil {
		return Attempt{}, err
	}
	mapsGroups, err := s.mapsGroups(ctx, p)
	if err != nil {
		return Attempt{}, err
	}
	client := s.client(p, r)
	if mapsGroups && slices.Contains(r.Scopes, "groups") { // Some providers refuse a scope that they do not know.
		client.Scopes = append(client.Scopes, "groups")
	}
	t.Revision, t.State, t.Nonce, t.Verifier, t.ExpiresAt = p.Revision, rand.Text(), rand.Text(), oauth2.GenerateVerifier(), time.Now().Add(AttemptLife)
	plain, err := json.Marshal(t)
	return Attempt{
		URL:    client.AuthCodeURL(t.State, oidc.Nonce(t.Nonce), oauth2.S256ChallengeOption(t.Verifier)),
		Ticket: s.Vault.Seal(plain, ticketContext, orgID),
	}, err
}

func (s *Service) client(p Provider, r *remote) *oauth2.Config {
	endpoint := r.Endpoint()
	// Left to guess, the library would send the code a second time.
	if endpoint.AuthStyle = oauth2.AuthStyleInHeader; !p.HasSecret || r.AuthMethods != nil && !slices.Contains(r.AuthMethods, "client_secret_basic") {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{ClientID: p.ClientID, Endpoint: endpoint, RedirectURL: s.redirectURL(p.OrgID), Scopes: []string{oidc.ScopeOpenID, "email", "profile"}}
}

// Finish ends an attempt with the query that the provider sent to the organization's
// redirect URL. signedIn is the browser's session, or nil. An error may be a Refusal.
func (s *Service) Finish(ctx context.Context, orgID, sealedTicket, clientAddress string, query url.Values, signedIn *identity.Actor) (Outcome, error) {
	var t ticket
	plain, err := s.Vault.Open(sealedTicket, ticketContext, orgID)
	if err != nil || json.Unmarshal(plain, &t) != nil {
		return Outcome{}, Expired
	}
	outcome := Outcome{Next: t.Next, WasLinking: t.LinkingKeyID != ""}
	p, err := providerOrBlank(ctx, s.DB.Read, orgID)
	if err != nil {
		return outcome, err
	}
	spent, err := db.Any(ctx, s.DB.Read, selectSpent, t.State)
	switch {
	case err != nil:
		return outcome, err
	case spent, query.Get("state") != t.State, time.Now().After(t.ExpiresAt), p.Revision != t.Revision,
		outcome.WasLinking && (signedIn == nil || signedIn.KeyID != t.LinkingKeyID):
		return outcome, Expired
	}
	if s.returns.Take(clientAddress) > 0 {
		return outcome, TooMany
	}
	who, err := s.redeem(ctx, p, t, query)
	if err == nil {
		err = s.spend(ctx, p, t)
	}
	if err != nil {
		return outcome, err
	}
	s.returns.Return(clientAddress)
	if !outcome.WasLinking {
		signedIn = nil
	}
	outcome.Session, err = s.signIn(ctx, p, who, signedIn)
	return outcome, err
}

const selectSpent = `SELECT 1 FROM spent_states WHERE state = $1`

// spend uses up the attempt, whoever it turns out to be, and notes that the provider works.
func (s *Service) spend(ctx context.Context, p Provider, t ticket) error {
	if _, err := s.DB.Exec(ctx, `DELETE FROM spent_states WHERE expires_at < $1`, db.Now()); err != nil {
		return err
	}
	inserted, err := db.Returning[string](ctx, s.DB,
		`INSERT INTO spent_states (state, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING state`, t.State, db.Time{Time: t.ExpiresAt})
	if err != nil {
		return err
	} else if len(inserted) == 0 {
		return Expired
	}
	_, err = s.DB.Exec(ctx,
		`UPDATE providers SET verified_at = $1 WHERE org_id = $2 AND revision = $3 AND verified_at IS NULL`, db.Now(), p.OrgID, p.Revision)
	return err
}

// redeem trades the code for what the provider says of the person.
func (s *Service) redeem(ctx context.Context, p Provider, t ticket, query url.Values) (claimed, error) {
	r, err := s.remoteOf(ctx, p)
	switch {
	case err != nil:
		return claimed{}, err
	case (query.Has("iss") || r.SendsIssuer) && !slices.Equal(query["iss"], []string{p.Issuer}): // RFC 9207, which covers errors too
		return claimed{}, BadToken
	case query.Get("code") == "":
		return claimed{}, Denied
	}
	client := s.client(p, r)
	if p.HasSecret {
		secret, err := s.secretOf(ctx, p)
		if err != nil {
			return claimed{}, err
		}
		client.ClientSecret = secret
	}
	ctx = r.context(ctx)
	tokens, err := client.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(t.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.Response.StatusCode < 500 {
		return claimed{}, BadClient
	} else if err != nil {
		return claimed{}, Unreachable
	}
	raw, _ := tokens.Extra("id_token").(string)
	idToken, err := r.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	var said claims
	if err != nil || idToken.Nonce != t.Nonce || idToken.Claims(&said) != nil || !isSubject(idToken.Subject) {
		return claimed{}, BadToken
	}
	// The library takes any further audiences. We trust them only in a token that says it was issued to us.
	if (said.has("azp") || len(idToken.Audience) > 1) && said.text("azp") != p.ClientID {
		return claimed{}, BadToken
	}

	mapsGroups, err := s.mapsGroups(ctx, p)
	if err != nil {
		return claimed{}, err
	}
	if r.UserInfoEndpoint() != "" && (!said.has("email") || !said.has("email_verified") && !p.TrustEmail || mapsGroups && !said.has(p.GroupsClaim)) {
		info, err := r.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
		if err != nil {
			return claimed{}, Unreachable
		}
		var more claims
		if info.Subject != idToken.Subject || info.Claims(&more) != nil {
			return claimed{}, BadToken
		}
		said.complete(more)
	}
	return said.about(idToken.Subject, p), nil
}

// secretOf checks the revision after reading, so that a secret saved for a new issuer never goes to the former one.
func (s *Service) secretOf(ctx context.Context, p Provider) (string, error) {
	secret, secretErr := s.Vault.Get(ctx, s.DB.Read, p.secret())
	if now, err := providerOrBlank(ctx, s.DB.Read, p.OrgID); err != nil {
		return "", err
	} else if now.Revision != p.Revision {
		return "", Expired
	}
	return string(secret), secretErr
}
