package app

import (
	"crypto/x509"
	"log/slog"
	"net"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/certificate"
	"github.com/jackfield-mcp/jackfield/internal/socket"
)

// readCertificate returns nil unless the settings name files.
func (s *Settings) readCertificate(logger *slog.Logger) (certificate.Source, error) {
	if s.TLS.CertFile == "" {
		return nil, nil
	}
	files, err := certificate.FromFiles(s.TLS.CertFile, s.TLS.KeyFile, logger)
	if err != nil {
		return nil, err
	}
	return files, nil
}

// nameIn returns host if a certificate is for it, and otherwise the first name that it is for.
func nameIn(leaf *x509.Certificate, host string) string {
	i := slices.IndexFunc(leaf.DNSNames, func(name string) bool { return !strings.HasPrefix(name, "*") })
	if i < 0 || leaf.VerifyHostname(host) == nil {
		return host
	}
	return leaf.DNSNames[i]
}

// secured returns the listener to serve on, with TLS if the operator has asked for it.
func (a *App) secured() net.Listener {
	if a.settings.TLS.ACME {
		authority := certificate.NewACME(a.settings.TLS, a.publicURL.Hostname(), a.trusting.HTTP, a.db, a.vault, a.logger)
		a.certificate = authority
		go func() { _, _ = authority.Obtain() }() // So that the first visitor does not wait. It logs a failure.
	}
	if a.certificate == nil {
		return a.listener
	}
	return socket.TLS(a.listener, a.certificate.Config())
}

// servedCertificate is nil without TLS, and until an authority has issued one.
func (a *App) servedCertificate() *x509.Certificate {
	if a.certificate == nil {
		return nil
	}
	return a.certificate.Leaf()
}
