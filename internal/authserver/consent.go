package authserver

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	codeLifetime  = 5 * time.Minute
	maxStateBytes = 4096
)

// Request is an authorization request whose client and redirect URI are in order.
type Request struct {
	Name      string   // as the app gives it, which nothing proves
	Publisher string   // the host that serves its metadata, if any does
	Redirect  *url.URL // where the answer goes
	Resource  string   // its path below the public URL
	Access    Access   // the most that it asks for

	issuer, clientID, redirectURI, state, challenge string
	refused                                         *refusal
}

// IsLocal reports whether the answer goes to a program on the person's computer, which may be any program.
func (r *Request) IsLocal() bool { return r.Redirect.Scheme != "https" || isLoopback(r.Redirect) }

// Destination is the origin that gets the answer.
func (r *Request) Destination() string { return r.Redirect.Scheme + "://" + r.Redirect.Host }

// DenialURL tells the app that it gets nothing, and why.
func (r *Request) DenialURL() string {
	why := cmp.Or(r.refused, &refusal{"access_denied", "the person declined"})
	return r.answer(url.Values{"error": {why.Code}, "error_description": {why.Description}})
}

func (r *Request) answer(params url.Values) string {
	if params.Set("iss", r.issuer); r.state != "" {
		params.Set("state", r.state)
	}
	if strings.Contains(r.redirectURI, "?") {
		return r.redirectURI + "&" + params.Encode()
	}
	return r.redirectURI + "?" + params.Encode()
}

// Review reads the query of an authorization request for the person who will
// decide it; nobody else can have a document fetched. If it returns both a
// request and an error, the app may be told of the error at DenialURL.
func (s *Server) Review(ctx context.Context, actor *identity.Actor, query url.Values) (*Request, error) {
	if err := actor.RequireMayConsent(); err != nil {
		return nil, err
	}
	r, err := s.addressed(ctx, query)
	if err == nil {
		err = s.readTerms(r, query)
	}
	refused, isRefusal := errors.AsType[*refusal](err)
	if !isRefusal {
		return r, err
	} else if r != nil {
		r.refused = refused
	}
	return r, fault.New(fault.Invalid, "%s", refused.Description)
}

// addressed reads who asks, and where the answer goes.
func (s *Server) addressed(ctx context.Context, query url.Values) (*Request, error) {
	if err := refuseRepeats(query); err != nil {
		return nil, err
	}
	if len(query.Get("state")) > maxStateBytes {
		return nil, refuse(invalidRequest, "state is longer than %d bytes", maxStateBytes)
	}
	c, err := s.clientByID(ctx, query.Get("client_id"))
	if err != nil {
		return nil, err
	}
	r := &Request{issuer: s.issuer, clientID: c.ID, state: query.Get("state")}
	if r.Redirect, err = c.redirectFor(query.Get("redirect_uri")); err != nil {
		return nil, err
	}
	r.redirectURI, r.Name = cmp.Or(query.Get("redirect_uri"), c.RedirectURIs[0]), cmp.Or(c.Name, r.Destination())
	if published, err := url.Parse(c.ID); err == nil {
		r.Publisher = published.Host
	}
	return r, nil
}

var s256Challenge = regexp.MustCompile(`^[\w-]{43}$`)

func (s *Server) readTerms(r *Request, query url.Values) (err error) {
	r.challenge, r.Access = query.Get("code_challenge"), askedAccess(query.Get("scope"))
	switch {
	case query.Get("response_type") == "":
		return refuse(invalidRequest, "response_type is missing")
	case query.Get("response_type") != "code":
		return refuse("unsupported_response_type", "response_type must be code")
	case query.Get("code_challenge_method") != "S256" || !s256Challenge.MatchString(r.challenge):
		return refuse(invalidRequest, "PKCE is required: send a code_challenge, with code_challenge_method=S256")
	}
	r.Resource, err = s.resourceOf(query)
	r.Resource = cmp.Or(r.Resource, defaultResource)
	return err
}

// Consent is a person's yes to an app.
type Consent struct {
	URL    string `json:"url" doc:"The address that the app opened, or asks you to open."`
	Access Access `json:"access,omitempty" enum:"read,write" doc:"Default: what the app asks for."`
}

// AppAnswer is what the app is told.
type AppAnswer struct {
	ID          string `json:"id"`
	RedirectURL string `json:"redirect_url" doc:"Open it where the app runs, within five minutes."`
}

// Allow grants an app's request, in the actor's organization.
func (s *Server) Allow(ctx context.Context, actor *identity.Actor, in Consent) (answer AppAnswer, err error) {
	_, rawQuery, _ := strings.Cut(strings.TrimSpace(in.URL), "?")
	query, _ := url.ParseQuery(rawQuery) // What it cannot read is then missed by name.
	r, err := s.Review(ctx, actor, query)
	if err != nil {
		return AppAnswer{}, err
	}
	access := cmp.Or(in.Access, r.Access)
	if access != Read && access != r.Access {
		return AppAnswer{}, fault.Field("access", "access must be read, or write if the app asks for that")
	}

	code, origin := newSecret("jfc_"), r.Destination()
	if r.Publisher != "" {
		origin = "https://" + r.Publisher
	}
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		answer.ID = tx.InsertKeyless(identity.Keyless{Kind: identity.KindApp, Name: r.Name, Resource: r.Resource, ReadOnly: access == Read})
		tx.Do(`
			INSERT INTO app_grants (key_id, client_id, origin, redirect_uri, challenge, code_digest, rotations, lapses_at)
			VALUES ($1, $2, $3, $4, $5, $6, '[]', $7)`,
			answer.ID, r.clientID, origin, r.redirectURI, r.challenge, digestOf(code).String(), after(codeLifetime))
		tx.Do(`UPDATE app_clients SET is_used = TRUE WHERE id = $1`, r.clientID)
		tx.AffectsOnly("")
		tx.Record("app.connect", answer.ID, audit.Details{
			"name": r.Name, "client_id": r.clientID, "redirect": r.Destination(), "resource": r.Resource, "access": access,
		})
		return nil
	})
	if err != nil {
		return AppAnswer{}, err
	}
	answer.RedirectURL = r.answer(url.Values{"code": {code}})
	return answer, nil
}

func after(d time.Duration) db.Time { return db.Time{Time: db.Now().Add(d)} }
