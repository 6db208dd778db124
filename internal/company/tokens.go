package company

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	maxTokenBytes   = 16 << 10
	maxCachedTokens = 50_000
)

// One answer for every reason, so that a stranger learns nothing of who is a member.
var errBadToken = fault.New(fault.Unauthenticated, "this access token has expired, or is not for this Jackfield and one of its members")

var signatureAlgorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// acceptedToken is an access token that has been checked. It holds until it expires, or its row is revoked.
type acceptedToken struct {
	ref   identity.KeyRef
	until time.Time
}

// tokenUse has a digest of the resource too, since its caller chooses how long that is.
type tokenUse struct{ token, resource [sha256.Size]byte }

type tokenCache struct {
	accepted sync.Map // by tokenUse
	stored   atomic.Int64
}

// Authenticate returns the actor of a provider's access token at an agent's or a server's endpoint,
// which resource names by its path. After its first use, a token costs two digests and no query.
func (s *Service) Authenticate(ctx context.Context, token, resource string) (*identity.Actor, error) {
	if !strings.HasSuffix(resource, "/mcp") || resource == "/mcp" { // The tools there are the REST API's operations.
		return nil, fault.New(fault.Unauthenticated, "an identity provider's access tokens count only at the endpoints of agents and servers")
	} else if len(token) > maxTokenBytes {
		return nil, errBadToken
	}
	use := tokenUse{sha256.Sum256([]byte(token)), sha256.Sum256([]byte(resource))}
	if known, ok := s.tokens.accepted.Load(use); ok {
		if accepted := known.(acceptedToken); time.Now().Before(accepted.until) {
			if actor, err := s.Directory.ActorOf(ctx, accepted.ref); fault.KindOf(err) != fault.Unauthenticated {
				return actor, err
			}
		}
		s.tokens.accepted.Delete(use)
	}
	accepted, err := s.accept(ctx, token, resource)
	if err != nil {
		return nil, err
	}
	if s.tokens.stored.Add(1)%maxCachedTokens == 0 { // Those still in use are simply checked again.
		s.tokens.accepted.Clear()
	}
	s.tokens.accepted.Store(use, accepted)
	return s.Directory.ActorOf(ctx, accepted.ref)
}

// holder is a member whom a token may stand for.
type holder struct {
	Provider
	MemberID   string
	LastLeftAt db.Time
	KeyID      string // of the member's row for such tokens, if there is one
}

// holderOf returns the one member who is linked to a token's subject, in an organization that takes its audience.
func (s *Service) holderOf(ctx context.Context, q db.Querier, token jwt.Claims, resource string) (holder, error) {
	holders, err := db.All[holder](ctx, q, `
		SELECT p.*, l.member_id, l.last_left_at,
			COALESCE((SELECT MIN(id) FROM api_keys WHERE member_id = m.id AND kind = $1 AND revoked_at IS NULL), '') AS key_id
		FROM provider_links l JOIN providers p ON p.org_id = l.org_id JOIN members m ON m.id = l.member_id
		WHERE l.issuer = $2 AND l.subject = $3 AND m.removed_at IS NULL AND p.audience <> ''`, identity.KindProvider, token.Issuer, token.Subject)
	if err != nil {
		return holder{}, err
	}
	holders = slices.DeleteFunc(holders, func(h holder) bool {
		isOurs := token.Audience.Contains(h.Audience) || token.Audience.Contains(s.PublicURL+resource)
		return !isOurs || token.Audience.Contains(h.ClientID) || !h.LastLeftAt.IsZero() && !token.IssuedAt.Time().After(h.LastLeftAt.Time)
	})
	if len(holders) != 1 {
		return holder{}, errBadToken
	}
	return holders[0], nil
}

func (s *Service) accept(ctx context.Context, raw, resource string) (acceptedToken, error) {
	// The claims only find the provider until it has verified them.
	var standard jwt.Claims
	var said claims
	parsed, err := jwt.ParseSigned(raw, signatureAlgorithms)
	if err != nil || parsed.UnsafeClaimsWithoutVerification(&standard, &said) != nil || !isAccessToken(parsed.Headers[0], said) {
		return acceptedToken{}, errBadToken
	}
	h, err := s.holderOf(ctx, s.DB.Read, standard, resource)
	if err != nil {
		return acceptedToken{}, err
	}
	r, err := s.remoteOf(ctx, h.Provider)
	if err != nil {
		return acceptedToken{}, fault.New(fault.Unavailable, "the identity provider cannot be reached")
	}
	config := &oidc.Config{SkipClientIDCheck: true, SupportedSigningAlgs: []string{parsed.Headers[0].Algorithm}}
	verified, err := r.Verifier(config).Verify(ctx, raw)
	if err != nil {
		return acceptedToken{}, errBadToken
	}
	if h.KeyID == "" {
		if h.KeyID, err = s.insertKey(ctx, standard, resource); err != nil {
			return acceptedToken{}, err
		}
	}
	until := time.Now().Add(remoteLife)
	if verified.Expiry.Before(until) {
		until = verified.Expiry
	}
	return acceptedToken{identity.RefOf(h.KeyID), until}, nil
}

// isAccessToken wants a sign of one (RFC 9068's type, or a scope), and none of an ID token or of another
// type of JWT, such as an identity assertion, which has a scope too.
// It refuses a token that is bound to a key, since no proof of that is checked.
func isAccessToken(header jose.Header, said claims) bool {
	kind, _ := header.ExtraHeaders[jose.HeaderType].(string)
	kind = strings.TrimPrefix(strings.ToLower(kind), "application/")
	hasSign := kind == "at+jwt" || !strings.HasSuffix(kind, "+jwt") && (said.has("scope") || said.has("scp"))
	return hasSign && !slices.ContainsFunc([]string{"nonce", "at_hash", "events", "cnf"}, said.has)
}

// insertKey makes the row for a member's first token. It finds them again: the settings may have changed meanwhile.
func (s *Service) insertKey(ctx context.Context, token jwt.Claims, resource string) (keyID string, err error) {
	err = s.change(ctx, nil, func(c change) error {
		h, err := s.holderOf(c.Ctx, c, token, resource)
		if keyID = h.KeyID; err != nil {
			return err
		} else if keyID != "" {
			return errHasKey
		}
		c.Actor = h.actor()
		keyID = c.InsertProviderKey(h.MemberID, h.Label)
		return nil
	})
	if errors.Is(err, errHasKey) {
		err = nil
	}
	return keyID, err
}

var errHasKey = errors.New("another request has just made the row")
