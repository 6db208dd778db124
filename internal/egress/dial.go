package egress

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/idna"

	"github.com/jackfield-mcp/jackfield/internal/socket"
)

// ErrProxy marks a failure of the outbound proxy rather than of the server.
var ErrProxy = errors.New("the outbound proxy did not connect")

type dialer struct {
	Options
	sessions tls.ClientSessionCache
}

func (d *dialer) dial(ctx context.Context, target *url.URL) (*conn, error) {
	proxy, err := d.proxyFor(target)
	switch {
	case err != nil:
		return nil, err
	case d.Guard != nil:
		return d.dialGuarded(ctx, target, proxy)
	case target.Scheme != "http" && target.Scheme != "https":
		return nil, fmt.Errorf("unsupported scheme %q", target.Scheme)
	case proxy == nil:
		return d.direct(ctx, target)
	case target.Scheme == "http":
		c, err := d.direct(ctx, proxy)
		if err != nil {
			return nil, errors.Join(ErrProxy, err)
		}
		c.proxied = proxyHeader(proxy)
		return c, nil
	}
	c, err := d.tunnel(ctx, proxy, hostPort(target))
	if err != nil {
		return nil, err
	}
	return d.secure(ctx, c.Conn, c.tcp, hostname(target))
}

// proxyFor returns nil when target is to be dialled directly.
func (d *dialer) proxyFor(target *url.URL) (*url.URL, error) {
	if d.Proxy == nil {
		return nil, nil
	}
	proxy, err := d.Proxy(target)
	if err != nil {
		return nil, fmt.Errorf("%w: its address is not valid", ErrProxy)
	}
	if proxy != nil && proxy.Scheme != "http" && proxy.Scheme != "https" {
		return nil, fmt.Errorf("%w: only http and https proxies are supported", ErrProxy)
	}
	return proxy, nil
}

func (d *dialer) direct(ctx context.Context, to *url.URL) (*conn, error) {
	tcp, err := (&net.Dialer{Timeout: d.ConnectTimeout}).DialContext(ctx, "tcp", hostPort(to))
	if err != nil {
		return nil, err
	}
	if tcp = socket.Direct(tcp); to.Scheme == "https" {
		return d.secure(ctx, tcp, tcp, hostname(to))
	}
	return newConn(tcp, tcp), nil
}

func (d *dialer) secure(ctx context.Context, over, tcp net.Conn, serverName string) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, d.ConnectTimeout)
	defer cancel()
	config := &tls.Config{ServerName: serverName, RootCAs: d.Roots}
	if d.TLS != nil {
		config = d.TLS.Clone()
	}
	config.ClientSessionCache, config.NextProtos = d.sessions, []string{"http/1.1"}
	secured := tls.Client(over, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = tcp.Close()
		return nil, err
	}
	return newConn(secured, tcp), nil
}

// tunnel returns a connection to address through the proxy.
func (d *dialer) tunnel(ctx context.Context, proxy *url.URL, address string) (*conn, error) {
	c, err := d.direct(ctx, proxy)
	if err != nil {
		return nil, errors.Join(ErrProxy, err)
	}
	if err := d.askForTunnel(ctx, c, proxy, address); err != nil {
		c.abort()
		return nil, errors.Join(ErrProxy, err)
	}
	return c, nil
}

func (d *dialer) askForTunnel(ctx context.Context, c *conn, proxy *url.URL, address string) error {
	ctx, cancel := context.WithTimeout(ctx, d.ConnectTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, c.abort)()
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: proxyHeader(proxy)}
	if err := c.write(req); err != nil {
		return err
	}
	resp, err := c.read(req) //nolint:bodyclose // The body is the tunnel.
	if err == nil && resp.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered HTTP %d", resp.StatusCode)
	}
	return err
}

func proxyHeader(proxy *url.URL) http.Header {
	if proxy.User == nil {
		return http.Header{}
	}
	return http.Header{"Proxy-Authorization": {BasicAuth(proxy.User)}}
}

// BasicAuth returns the authorization value for a URL's user and password.
func BasicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}

func hostname(u *url.URL) string {
	if ascii, err := idna.Lookup.ToASCII(u.Hostname()); err == nil {
		return ascii
	}
	return u.Hostname() // an IPv6 address, or a name with an underscore
}

func hostPort(u *url.URL) string {
	if u.Scheme == "https" {
		return net.JoinHostPort(hostname(u), cmp.Or(u.Port(), "443"))
	}
	return net.JoinHostPort(hostname(u), cmp.Or(u.Port(), "80"))
}
