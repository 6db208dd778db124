// Package certificate keeps the certificate with which Jackfield itself serves TLS: from files, or from an ACME authority.
package certificate

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/url"
)

// Settings are the operator's choices. The zero value is no TLS.
type Settings struct {
	CertFile, KeyFile string

	ACME               bool
	ACMEURL, ACMEEmail string
}

// On reports whether Jackfield serves TLS.
func (s Settings) On() bool { return s.ACME || s.CertFile != "" }

// Check refuses choices that do not go together, or with the operator's public URL, which is nil if there is none.
func (s Settings) Check(public *url.URL) error {
	switch {
	case (s.CertFile == "") != (s.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case s.ACME && s.CertFile != "":
		return errors.New("choose either --acme, or --tls-cert and --tls-key")
	case !s.ACME && s.ACMEEmail != "":
		return errors.New("--acme-email does nothing without --acme")
	case s.On() && public != nil && public.Scheme != "https":
		return errors.New("with TLS, --public-url must begin with https://")
	case s.ACME && (public == nil || !isDomain(public.Hostname())):
		return errors.New("--acme needs a --public-url with a domain name, such as https://mcp.example.com")
	}
	return nil
}

// Source has the certificate of the moment.
type Source interface {
	Config() *tls.Config
	// Leaf returns the certificate that is served, or nil while there is none.
	Leaf() *x509.Certificate
}

const http1 = "http/1.1"
