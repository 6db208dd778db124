package app

import (
	"crypto/x509"
	"fmt"

	"golang.org/x/net/http/httpproxy"

	"github.com/jackfield-mcp/jackfield/internal/certificate"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

// Outbound returns how requests leave: by the environment's proxy, trusting the roots in caFile beside the system's.
func Outbound(caFile string) (egress.Options, error) {
	options := egress.Options{Proxy: httpproxy.FromEnvironment().ProxyFunc()}
	if caFile == "" {
		return options, nil
	}
	certificates, err := certificate.ReadPEM(caFile)
	if err != nil {
		return options, fmt.Errorf("--ca-file: %w", err)
	}
	if options.Roots, err = x509.SystemCertPool(); err == nil && !options.Roots.AppendCertsFromPEM([]byte(certificates)) {
		err = fmt.Errorf("--ca-file: %s holds no certificate in PEM form", caFile)
	}
	return options, err
}

// makeDialers makes one dialer for the operator's servers, and a guarded one for everyone else's.
func (a *App) makeDialers() error {
	s := a.settings
	options, err := Outbound(s.CAFile)
	if err != nil {
		return err
	}
	if s.Dial != nil { // A proxy would lead past it.
		options.Proxy = nil
	}
	if a.guard, err = egress.NewGuard(egress.GuardOptions{AllowedHosts: s.AllowedHosts, Ceiling: s.HostCeiling, Resolve: s.Resolve, Dial: s.Dial}); err != nil {
		return err
	}
	dialer := func(guard *egress.Guard) *upstream.Dialer {
		options.ConnectTimeout, options.Guard = s.ConnectTimeout, guard
		client := egress.New(options)
		a.undo = append(a.undo, func() error {
			client.CloseIdleConnections()
			return nil
		})
		return &upstream.Dialer{HTTP: client, Limits: s.Message, Version: a.version, ProbeTimeout: s.ProbeTimeout, StartTimeout: s.StartTimeout}
	}
	a.trusting, a.guarded = dialer(nil), dialer(a.guard)
	return nil
}
