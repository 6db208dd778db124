// Package authserver is the OAuth authorization server by which hosts and the
// command line sign in: the code flow with S256, and opaque tokens stored as digests.
//
// A person's consent is a grant, which is a row of api_keys. Tokens only lead to
// that row, so an app stays one actor across refreshes, and ends with the row.
package authserver

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// The endpoints, below the public URL. The console serves the first.
const (
	AuthorizePath = "/oauth/authorize"
	TokenPath     = "/oauth/token"
	RevokePath    = "/oauth/revoke"
	RegisterPath  = "/oauth/register"
)

// Options configure a Server.
type Options struct {
	DB        *db.DB
	Directory *identity.Directory
	Node      *cluster.Node
	Vault     *vault.Vault
	Logger    *slog.Logger
	PublicURL *url.URL

	// Documents fetches client ID metadata documents, through the guard. With none, clients must register.
	Documents http.RoundTripper
	Proxies   throttle.Proxies

	TokenLifetime time.Duration
	RefreshGrace  time.Duration // for which a replaced refresh token still works
}

// Server issues and checks tokens.
type Server struct {
	Options
	issuer        string
	successors    *vault.Digester
	documents     documents
	registrations *throttle.Limiter

	// loading keeps a token that was read just before it was dropped from being cached just after.
	loading      sync.RWMutex
	accessTokens sync.Map // of accessToken, by digest
}

// New returns a server.
func New(o Options) *Server {
	s := &Server{
		Options: o, issuer: o.PublicURL.String(), successors: o.Vault.Digester("refresh tokens"),
		registrations: throttle.NewShared(o.Node, "registrations", registrationBurst, registrationInterval),
	}
	o.Node.On(droppedTopic, s.forget)
	return s
}

type digest [sha256.Size]byte

func digestOf(secret string) digest { return sha256.Sum256([]byte(secret)) }

func (d digest) String() string { return hex.EncodeToString(d[:]) }

func newSecret(prefix string) string { return prefix + strings.ToLower(rand.Text()+rand.Text()[:14]) }
