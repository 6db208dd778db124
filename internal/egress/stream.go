package egress

import (
	"context"
	"crypto/tls"
	"io"
	"math"
	"net"
	"net/url"
)

// Stream connects to a host and port for a protocol other than HTTP, through the guard, which c must have, and by the proxy
// for https if there is one. The connection is not yet secured: the caller does that, with the configuration that is returned.
func (c *Client) Stream(ctx context.Context, hostPort string) (net.Conn, *tls.Config, error) {
	target := &url.URL{Scheme: "https", Host: hostPort}
	proxy, err := c.dialer.proxyFor(target)
	if err != nil {
		return nil, nil, err
	}
	cn, err := c.dialer.dialGuarded(ctx, &url.URL{Scheme: "http", Host: hostPort}, proxy)
	if err != nil {
		return nil, nil, err
	}
	cn.limited.N = math.MaxInt64
	return stream{cn.Conn, cn.r}, &tls.Config{ServerName: hostname(target), RootCAs: c.dialer.Roots}, nil
}

// stream reads through the buffer, in which a server's greeting may have come together with the proxy's answer.
type stream struct {
	net.Conn
	buffered io.Reader
}

func (s stream) Read(p []byte) (int, error) { return s.buffered.Read(p) }
