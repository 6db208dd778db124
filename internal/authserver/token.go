package authserver

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"golang.org/x/oauth2"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// idleLifetime is how long a grant lasts without a refresh.
const idleLifetime = 90 * 24 * time.Hour

// grant is a consent that still holds.
type grant struct {
	KeyID, ClientID, Resource string
	ReadOnly                  bool
	RedirectURI, Challenge    string
	RefreshDigest             string // empty until the code is exchanged
	Rotations                 db.List[int64]
	LapsesAt                  db.Time
}

var (
	errNoGrant = refuse(invalidGrant, "this code or token is unknown, has expired or was revoked; sign in again")
	// errReplayed means that two parties hold one grant, and that nobody can tell which is the app.
	errReplayed = refuse(invalidGrant, "this code or token was used before, so the sign-in has ended; sign in again")
)

// grantWhere returns the client's grant that meets a condition on $1.
func grantWhere(ctx context.Context, q db.Querier, clientID, condition, value string) (grant, error) {
	g, err := db.One[grant](ctx, q, "grant", `
		SELECT g.key_id, g.client_id, k.resource, k.read_only, g.redirect_uri, g.challenge,
			COALESCE(g.refresh_digest, '') AS refresh_digest, g.rotations, g.lapses_at
		FROM app_grants g JOIN api_keys k ON k.id = g.key_id
		WHERE `+condition+` AND g.lapses_at > $2 AND k.revoked_at IS NULL`, value, db.Now())
	if fault.KindOf(err) == fault.NotFound {
		err = errNoGrant
	} else if err == nil && g.ClientID != clientID {
		err = refuse(invalidGrant, "this code or token was issued to another client")
	}
	return g, err
}

type tokens struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

// redemption is one grant type's part of a token request.
type redemption struct {
	parameter, condition string
	finder               func(secret string) string
	// redeem returns the refresh token to issue, having updated the grant for it.
	redeem func(g *grant, form url.Values) (string, error)
}

func (s *Server) token(r *http.Request, clientID string) (any, error) {
	form := r.PostForm
	var by redemption
	switch form.Get("grant_type") {
	case "authorization_code":
		by = redemption{"code", `g.code_digest = $1`, func(code string) string { return code }, redeemCode}
	case "refresh_token":
		by = redemption{"refresh_token", `g.family_digest = $1`, familyOf, s.redeemRefreshToken}
	case "":
		return nil, refuse(invalidRequest, "grant_type is missing")
	default:
		return nil, refuse("unsupported_grant_type", "grant_type must be %s", strings.Join(grantTypes, " or "))
	}
	if form.Get(by.parameter) == "" {
		return nil, refuse(invalidRequest, "%s is missing", by.parameter)
	}
	resource, err := s.resourceOf(form)
	if err != nil {
		return nil, err
	}
	// Anyone may ask, so what is unknown must not queue for the one writer.
	ctx, key := r.Context(), digestOf(by.finder(form.Get(by.parameter))).String()
	g, err := grantWhere(ctx, s.DB.Read, clientID, by.condition, key)
	if err != nil {
		return nil, err
	} else if resource != "" && resource != g.Resource {
		return nil, refuse(invalidTarget, "this sign-in is for %s only", s.issuer+g.Resource)
	}

	out := tokens{TokenType: "Bearer", ExpiresIn: int(s.TokenLifetime.Seconds()), Scope: accessOf(g.ReadOnly).scope()}
	var dropped []byte
	err = s.DB.Transact(ctx, func(tx *sqlx.Tx) (err error) {
		if g, err = grantWhere(ctx, tx, clientID, by.condition, key); err != nil {
			return err
		}
		if out.RefreshToken, err = by.redeem(&g, form); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE app_grants SET family_digest = $1, refresh_digest = $2, rotations = $3, lapses_at = $4 WHERE key_id = $5`,
			digestOf(familyOf(out.RefreshToken)).String(), digestOf(out.RefreshToken).String(), g.Rotations, after(idleLifetime), g.KeyID)
		if err == nil {
			out.AccessToken, dropped, err = s.issueAccessToken(ctx, tx, g.KeyID)
		}
		return err
	})
	if dropped != nil { // Even after an error, since a commit whose caller has left may have happened.
		s.forget(dropped)
		s.Node.Settle(ctx)
	}
	if errors.Is(err, errReplayed) {
		if err := s.Directory.EndApp(ctx, g.KeyID, by.parameter+"_reused"); err != nil {
			return nil, err
		}
	}
	return out, err
}

var codeVerifier = regexp.MustCompile(`^[\w.~-]{43,128}$`)

// redeemCode counts only a valid request as a replay: otherwise whoever saw the code could end the grant.
func redeemCode(g *grant, form url.Values) (string, error) {
	switch verifier := form.Get("code_verifier"); {
	case !codeVerifier.MatchString(verifier) || oauth2.S256ChallengeFromVerifier(verifier) != g.Challenge:
		return "", refuse(invalidGrant, "code_verifier does not match the code_challenge")
	case form.Get("redirect_uri") != "" && form.Get("redirect_uri") != g.RedirectURI:
		return "", refuse(invalidGrant, "redirect_uri is not the one that the code was sent to")
	case g.RefreshDigest != "":
		return "", errReplayed
	}
	return firstRefreshToken(), nil
}

// revoke is RFC 7009. Either kind of token ends its whole grant, and an unknown one is no error, but another client's is.
func (s *Server) revoke(r *http.Request, clientID string) (any, error) {
	token, condition := r.PostForm.Get("token"), `g.key_id IN (SELECT key_id FROM app_tokens WHERE digest = $1)`
	if token == "" {
		return nil, refuse(invalidRequest, "token is missing")
	} else if !strings.HasPrefix(token, identity.AccessTokenPrefix) {
		token, condition = familyOf(token), `g.family_digest = $1`
	}
	g, err := grantWhere(r.Context(), s.DB.Read, clientID, condition, digestOf(token).String())
	if errors.Is(err, errNoGrant) {
		return object{}, nil
	} else if err != nil {
		return nil, err
	}
	return object{}, s.Directory.EndApp(r.Context(), g.KeyID, "signed_out")
}
