package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Token is what a token endpoint gave.
type Token struct {
	Access    string    `json:"access"`
	Refresh   string    `json:"refresh,omitempty"`
	Scope     string    `json:"scope,omitempty"` // as granted, if the provider said
	Bound     bool      `json:"bound,omitempty"` // to the grant's proof key
	Serial    int64     `json:"serial"`          // counts the grant's renewals
	IssuedAt  time.Time `json:"issued_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`

	IssuedType string `json:"-"` // what an exchange says that it gave (RFC 8693)
}

// RenewAt is a while before the token expires, or zero if it does not.
func (t Token) RenewAt() time.Time {
	if t.ExpiresAt.IsZero() {
		return time.Time{}
	}
	return t.ExpiresAt.Add(-min(t.ExpiresAt.Sub(t.IssuedAt)/4, time.Minute))
}

// seconds is a number that some providers write as a string. Anything else, or more than any lifetime or date, is 0.
type seconds int64

func (s *seconds) UnmarshalJSON(data []byte) error {
	const most = 1 << 32
	if n, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64); err == nil && n > 0 && n < most {
		*s = seconds(max(n, 1))
	}
	return nil
}

type tokenReply struct {
	Access    string  `json:"access_token"`
	Refresh   string  `json:"refresh_token"`
	Type      string  `json:"token_type"`
	Scope     string  `json:"scope"`
	Issued    string  `json:"issued_token_type"`
	ExpiresIn seconds `json:"expires_in"`
	Error     any     `json:"error"`
	// User is where Slack puts a person's token.
	User *tokenReply `json:"authed_user"`
}

var sendable = regexp.MustCompile(`^[!-~]+$`)

// readToken also takes an error with status 200, and a form in place of JSON.
func readToken(step Step, r reply, asked time.Time) (Token, error) {
	var t tokenReply
	if json.Valid(r.body) {
		_ = json.Unmarshal(r.body, &t) // A field of the wrong type is skipped, which must not lose a rotated token.
	} else if form, err := url.ParseQuery(string(r.body)); err == nil {
		t = tokenReply{Access: form.Get("access_token"), Refresh: form.Get("refresh_token"), Type: form.Get("token_type"), Scope: form.Get("scope"), Error: form.Get("error")}
		_ = t.ExpiresIn.UnmarshalJSON([]byte(form.Get("expires_in")))
	}
	code, _ := t.Error.(string)
	if t.User != nil && t.User.Access != "" {
		t = *t.User
	}
	switch {
	case r.outage(step) != nil:
		return Token{}, r.outage(step)
	case code != "":
		return Token{}, refusal(step, code)
	case r.status == http.StatusUnauthorized:
		return Token{}, refusal(step, "invalid_client")
	case r.status == http.StatusBadRequest:
		return Token{}, refusal(step, "")
	case !r.ok(): // Without an error code, it may be a proxy that speaks.
		return Token{}, fail(step, Unusable, "it answered HTTP %d", r.status)
	case !sendable.MatchString(t.Access):
		return Token{}, fail(step, Unusable, "the answer holds no token")
	}
	token := Token{Access: t.Access, Refresh: t.Refresh, Scope: t.Scope, Bound: strings.EqualFold(t.Type, "DPoP"), IssuedAt: asked, IssuedType: t.Issued}
	if t.ExpiresIn > 0 {
		token.ExpiresAt = asked.Add(time.Duration(t.ExpiresIn) * time.Second)
	}
	return token, nil
}

func (n *Network) requestToken(ctx context.Context, step Step, g *Grant, form url.Values) (Token, error) {
	ctx, cancel := context.WithTimeout(ctx, TokenTimeout)
	defer cancel()
	asked := time.Now().UTC()
	r, err := n.post(ctx, step, g, g.Provider.Token, form, "")
	if nonce := r.header.Get(HeaderNonce); err == nil && g.ProofKey != "" && nonce != "" && strings.Contains(string(r.body), useNonce) {
		r, err = n.post(ctx, step, g, g.Provider.Token, form, nonce)
	}
	if err != nil {
		return Token{}, err
	}
	token, err := readToken(step, r, asked)
	token.Bound, token.Serial = token.Bound && g.ProofKey != "", g.Token.Serial+1
	return token, err
}

// post sends a form as the grant's client.
func (n *Network) post(ctx context.Context, step Step, g *Grant, address string, form url.Values, nonce string) (reply, error) {
	to, err := url.Parse(address)
	if err != nil {
		return reply{}, fail(step, Malformed, "malformed address")
	}
	form, header := maps.Clone(form), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	prover, err := g.Prover()
	if prover != nil && err == nil {
		var proof string
		proof, err = prover.Proof(http.MethodPost, to, "", nonce)
		header.Set(HeaderProof, proof)
	}
	if cmp.Or(err, g.Client.authenticate(g.Provider, form, header)) != nil {
		return reply{}, fail(step, Unusable, "the request could not be signed with the private key")
	}
	return n.send(ctx, step, address, header, []byte(form.Encode()))
}
