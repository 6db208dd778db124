package certificate

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/plaintext"
)

const rereadAfter = time.Second

// Files serves a certificate from PEM files, and takes up a renewed one within a second.
type Files struct {
	certFile, keyFile string
	logger            *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	texts   [2]string // of which current was made
	readAt  time.Time
	problem string // the last that was logged
}

// FromFiles reads a certificate, with its chain, and its key.
func FromFiles(certFile, keyFile string, logger *slog.Logger) (*Files, error) {
	f := &Files{certFile: certFile, keyFile: keyFile, logger: logger}
	_, err := f.read()
	return f, err
}

// ReadPEM returns a file's text, however it was saved.
func ReadPEM(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := plaintext.Decode(content)
	if err != nil || !strings.Contains(text, "-----BEGIN ") {
		return "", fmt.Errorf("%s is not in PEM form", path)
	}
	return plaintext.WithLineFeeds(text), nil
}

func (f *Files) read() (renewed bool, err error) {
	f.readAt = time.Now()
	chain, err := ReadPEM(f.certFile)
	if err != nil {
		return false, fmt.Errorf("--tls-cert: %w", err)
	}
	key, err := ReadPEM(f.keyFile)
	switch {
	case err != nil:
		return false, fmt.Errorf("--tls-key: %w", err)
	case f.texts == [2]string{chain, key}:
		return false, nil
	case strings.Contains(key, "ENCRYPTED PRIVATE KEY"), strings.Contains(key, "4,ENCRYPTED"):
		return false, errors.New("--tls-key: the key has a passphrase; `openssl pkey` writes it without")
	}
	pair, err := tls.X509KeyPair([]byte(chain), []byte(key))
	if err != nil {
		return false, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	f.current, f.texts = &pair, [2]string{chain, key}
	return true, nil
}

// certificate keeps the last good pair while the files make none, as they do in the middle of a renewal.
func (f *Files) certificate() *tls.Certificate {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.readAt) < rereadAfter {
		return f.current
	}
	switch renewed, err := f.read(); {
	case renewed:
		f.problem = ""
		f.logger.Info("the TLS certificate was reloaded", "expires", f.current.Leaf.NotAfter)
	case err != nil && err.Error() != f.problem:
		f.problem = err.Error()
		f.logger.Warn("the TLS certificate was not reloaded; the earlier one stays", "error", err)
	}
	return f.current
}

// Leaf implements Source.
func (f *Files) Leaf() *x509.Certificate { return f.certificate().Leaf }

// Config implements Source.
func (f *Files) Config() *tls.Config {
	return &tls.Config{
		NextProtos:     []string{http1},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.certificate(), nil },
	}
}
