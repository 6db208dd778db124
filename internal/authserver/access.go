package authserver

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// maxAccessTokens bounds what one grant can take, however often it refreshes. Past it, the oldest end early.
const maxAccessTokens = 32

// droppedTopic carries the digests of the tokens that have ended early, one after another.
const droppedTopic = "authserver.dropped"

var errBadToken = fault.New(fault.Unauthenticated, "this access token is unknown, has expired or was revoked")

// accessToken is all that is cached of one. Whether its grant still holds is the directory's to know.
type accessToken struct {
	grant     identity.KeyRef
	expiresAt time.Time
}

// ActorOf returns the actor of one of our access tokens. Only a token's first use costs a query.
func (s *Server) ActorOf(ctx context.Context, token string) (*identity.Actor, error) {
	t, err := s.accessTokenOf(ctx, digestOf(token))
	if err != nil {
		return nil, err
	} else if time.Now().After(t.expiresAt) {
		return nil, errBadToken
	}
	actor, err := s.Directory.ActorOf(ctx, t.grant)
	if fault.KindOf(err) == fault.Unauthenticated {
		return nil, errBadToken
	}
	return actor, err
}

func (s *Server) accessTokenOf(ctx context.Context, sum digest) (*accessToken, error) {
	if err := s.Node.Current(ctx); err != nil {
		return nil, err
	}
	if known, ok := s.accessTokens.Load(sum); ok {
		return known.(*accessToken), nil
	}
	s.loading.RLock()
	defer s.loading.RUnlock()
	row, err := db.One[struct {
		KeyID     string
		ExpiresAt db.Time
	}](ctx, s.DB.Read, "token", `SELECT key_id, expires_at FROM app_tokens WHERE digest = $1`, sum.String())
	if fault.KindOf(err) == fault.NotFound {
		return nil, errBadToken
	} else if err != nil {
		return nil, err
	}
	t := &accessToken{identity.RefOf(row.KeyID), row.ExpiresAt.Time}
	s.accessTokens.Store(sum, t)
	return t, nil
}

// issueAccessToken also returns the digests of the tokens that made room, to forget after the commit.
func (s *Server) issueAccessToken(ctx context.Context, tx *sqlx.Tx, keyID string) (token string, dropped []byte, err error) {
	surplus, err := db.All[string](ctx, tx, `
		DELETE FROM app_tokens WHERE key_id = $1 AND digest NOT IN (
			SELECT digest FROM app_tokens WHERE key_id = $1 ORDER BY expires_at DESC LIMIT $2) RETURNING digest`, keyID, maxAccessTokens-1)
	if len(surplus) > 0 {
		dropped, _ = hex.DecodeString(strings.Join(surplus, "")) // We wrote them.
		err = s.Node.SignalIn(ctx, tx, droppedTopic, dropped)
	}
	if err != nil {
		return "", nil, err
	}
	token = newSecret(identity.AccessTokenPrefix)
	_, err = tx.ExecContext(ctx, `INSERT INTO app_tokens (digest, key_id, expires_at) VALUES ($1, $2, $3)`,
		digestOf(token).String(), keyID, after(s.TokenLifetime))
	return token, dropped, err
}

// forget has tokens read again from the database: all of them, if signals were lost.
func (s *Server) forget(digests []byte) {
	s.loading.Lock()
	defer s.loading.Unlock()
	if digests == nil {
		s.accessTokens.Clear()
	}
	for sum := range slices.Chunk(digests, sha256.Size) {
		s.accessTokens.Delete(digest(sum))
	}
}
