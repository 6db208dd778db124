// Package egress is the one way out: the HTTP client for every request to a
// server that someone configured.
//
// It speaks HTTP/1.1 with net/http's own encoder and parser, but keeps its own
// connections, for two reasons. A round trip runs on the caller's goroutine,
// where http.Transport hands each one through two more. And it never resends,
// and says whether a failed request can have reached the server.
package egress

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxRedirects = 5

// ErrUnsent marks a failure before the server had the whole request.
var ErrUnsent = errors.New("request not sent")

// Options configure a Client. The zero value is usable.
type Options struct {
	ConnectTimeout time.Duration                    // default 3 s, for TCP, proxy and TLS each
	Roots          *x509.CertPool                   // default: the system's
	Proxy          func(*url.URL) (*url.URL, error) // default: none
	Guard          *Guard                           // applied on every dial; default: none
	TLS            *tls.Config                      // replaces Roots and the name that is checked, for peers that want a certificate of ours
}

// Client is an http.RoundTripper.
type Client struct {
	dialer dialer
	pool   pool
}

// New returns a client.
func New(options Options) *Client {
	if options.ConnectTimeout == 0 {
		options.ConnectTimeout = 3 * time.Second
	}
	return &Client{
		dialer: dialer{Options: options, sessions: tls.NewLRUClientSessionCache(0)},
		pool:   pool{idle: map[origin][]*conn{}},
	}
}

// Do sends req, and follows redirects that keep its method and origin. Any
// other redirect is returned as it is, so credentials never follow one.
func (c *Client) Do(req *http.Request) (*http.Response, error) {
	for redirects := 0; ; redirects++ {
		resp, err := c.RoundTrip(req)
		if err != nil || !keepsMethod(req.Method, resp.StatusCode) || redirects == maxRedirects {
			return resp, err
		}
		target, err := resp.Location()
		if err != nil || !SameOrigin(req.URL, target) || !canRepeat(req) {
			return resp, nil //nolint:nilerr // The caller reports the status.
		}
		_ = resp.Body.Close()
		req = req.Clone(req.Context())
		req.URL = target
		if req.GetBody != nil {
			if req.Body, err = req.GetBody(); err != nil {
				return nil, errors.Join(ErrUnsent, err)
			}
		}
	}
}

// RoundTrip sends req once. The request's context also bounds reading the body.
func (c *Client) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := req.Context().Err(); err != nil {
		return nil, errors.Join(ErrUnsent, err)
	}
	to := origin{req.URL.Scheme, req.URL.Host}
	cn := c.pool.take(to)
	if cn == nil {
		var err error
		if cn, err = c.dialer.dial(req.Context(), req.URL); err != nil {
			return nil, errors.Join(ErrUnsent, err)
		}
		cn.pool, cn.origin = &c.pool, to
	}
	return cn.roundTrip(req)
}

// CloseIdleConnections closes the connections that no request is using.
func (c *Client) CloseIdleConnections() { c.pool.sweep(time.Now().Add(2 * maxIdleTime)) }

// SameOrigin reports whether two URLs have one scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(hostPort(a), hostPort(b))
}

// canRepeat reports whether req's body can be read a second time.
func canRepeat(req *http.Request) bool {
	return req.Body == nil || req.Body == http.NoBody || req.GetBody != nil
}

func keepsMethod(method string, status int) bool {
	switch status {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	case http.StatusMovedPermanently, http.StatusFound:
		return method == http.MethodGet
	}
	return false
}
