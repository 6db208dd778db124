// Package company lets an organization's identity provider say who its members
// are: at sign-in (OpenID Connect), by provisioning (SCIM) and in access tokens.
//
// Any admin can configure a provider that asserts anything, so a provider speaks
// only for people who are in no other organization, and never with more rights
// than whoever configured it.
package company

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// SCIMPath begins the path of every SCIM request.
const SCIMPath = "/scim/v2"

// BySCIM marks the audit events of changes that SCIM asked for.
const BySCIM = "scim"

// Options configure a Service.
type Options struct {
	DB        *db.DB
	Vault     *vault.Vault
	Directory *identity.Directory
	Node      *cluster.Node
	// HTTP must have a guard.
	HTTP      *egress.Client
	Logger    *slog.Logger
	PublicURL string
}

// Service holds every organization's provider.
type Service struct {
	Options
	remotes sync.Map // by the organization's id
	tokens  tokenCache
	// returns limits the codes that a stranger can have Jackfield take to a provider in vain.
	returns *throttle.Limiter
}

// New returns a service.
func New(o Options) *Service {
	return &Service{Options: o, returns: throttle.NewShared(o.Node, "returns from providers", 30, 10*time.Second)}
}

// change is a transaction that outdates only the people whom it touches, so
// that provisioning thousands of users does not empty everyone else's caches.
type change struct {
	*identity.Tx
	touched map[string]bool // by the person's id
}

func (s *Service) change(ctx context.Context, actor *identity.Actor, f func(change) error) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		c := change{tx, map[string]bool{}}
		err := f(c)
		tx.AffectsAmong(c.touched)
		return err
	})
}

// all is db.All within a change, which it fails on an error.
func all[T any](c change, query string, args ...any) []T {
	rows, err := db.All[T](c.Ctx, c, query, args...)
	c.Check(err)
	return rows
}

// first is all, for a query that has one row or none.
func first[T any](c change, query string, args ...any) (row T, found bool) {
	if rows := all[T](c, query, args...); len(rows) > 0 {
		return rows[0], true
	}
	return row, false
}
