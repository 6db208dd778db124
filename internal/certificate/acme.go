package certificate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// LetsEncrypt is the directory of the usual authority.
const LetsEncrypt = acme.LetsEncryptURL

// retryAfter keeps below Let's Encrypt's five failed validations an hour.
const retryAfter = 15 * time.Minute

func isDomain(host string) bool { return strings.Contains(host, ".") && net.ParseIP(host) == nil }

// ACME gets and renews a certificate for one domain. It proves the domain by tls-alpn-01, so it needs no second port.
type ACME struct {
	manager  *autocert.Manager
	domain   string
	logger   *slog.Logger
	leaf     atomic.Pointer[x509.Certificate]
	failedAt atomic.Int64
}

// NewACME returns a source that has asked for nothing yet. It agrees to the authority's terms.
func NewACME(s Settings, domain string, transport http.RoundTripper, d *db.DB, v *vault.Vault, logger *slog.Logger) *ACME {
	return &ACME{domain: domain, logger: logger, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, Email: s.ACMEEmail, HostPolicy: autocert.HostWhitelist(domain), Cache: sealedCache{d, v, s.ACMEURL},
		Client: &acme.Client{DirectoryURL: s.ACMEURL, HTTPClient: &http.Client{Transport: transport}, UserAgent: "jackfield"},
	}}
}

var errWaiting = errors.New("there is no certificate yet")

// Obtain returns the certificate, asking the authority if there is none.
func (a *ACME) Obtain() (*tls.Certificate, error) {
	if time.Since(time.Unix(a.failedAt.Load(), 0)) < retryAfter {
		return nil, errWaiting
	}
	// One certificate serves all, whatever name they ask for: a balancer's health check names none.
	pair, err := a.manager.GetCertificate(&tls.ClientHelloInfo{ServerName: a.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}})
	if err != nil {
		a.failedAt.Store(time.Now().Unix())
		a.logger.Error("no TLS certificate was issued; the domain's port 443 must lead to --listen, and --ca-file must trust a private authority",
			"domain", a.domain, "retry_after", retryAfter, "error", err)
		return nil, err
	}
	if before := a.leaf.Swap(pair.Leaf); !pair.Leaf.Equal(before) {
		a.logger.Info("a TLS certificate is in use", "domain", a.domain, "expires", pair.Leaf.NotAfter)
	}
	return pair, nil
}

// Leaf implements Source.
func (a *ACME) Leaf() *x509.Certificate { return a.leaf.Load() }

// Config implements Source.
func (a *ACME) Config() *tls.Config {
	return &tls.Config{NextProtos: []string{http1, acme.ALPNProto}, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) { // It is the authority, which has come to validate.
			return a.manager.GetCertificate(hello)
		}
		return a.Obtain()
	}}
}

// sealedCache keeps the account, certificates and open challenges in the vault, where every replica and every backup has them.
type sealedCache struct {
	db        *db.DB
	vault     *vault.Vault
	directory string // so that a trial authority's certificate does not outlast the trial
}

func (c sealedCache) item(name string) vault.Item {
	return vault.Item{OwnerID: "deployment", Subject: "acme " + c.directory + " " + name}
}

func (c sealedCache) Get(ctx context.Context, name string) ([]byte, error) {
	value, err := c.vault.Get(ctx, c.db.Read, c.item(name))
	if errors.Is(err, vault.ErrBroken) {
		return nil, autocert.ErrCacheMiss
	}
	return value, err
}

func (c sealedCache) Put(ctx context.Context, name string, value []byte) error {
	return c.db.Transact(ctx, func(tx *sqlx.Tx) error { return c.vault.Put(ctx, tx, c.item(name), value) })
}

func (c sealedCache) Delete(ctx context.Context, name string) error {
	return c.db.Transact(ctx, func(tx *sqlx.Tx) error { return vault.Delete(ctx, tx, c.item(name)) })
}
