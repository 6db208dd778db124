package egress

import (
	"context"
	"errors"
	"math"
	"net/http"
)

// Upgrading returns a client for WebSocket handshakes, which dials as c does and follows no redirect.
// The body of its response is the connection, which outlives the request's context.
func (c *Client) Upgrading() *http.Client {
	return &http.Client{Transport: upgrader{c}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

type upgrader struct{ *Client }

func (u upgrader) RoundTrip(req *http.Request) (*http.Response, error) {
	cn, err := u.dialer.dial(req.Context(), req.URL)
	if err != nil {
		return nil, errors.Join(ErrUnsent, err)
	}
	stop := context.AfterFunc(req.Context(), cn.abort)
	defer stop()
	var resp *http.Response
	if cn.limited.N, err = maxHeaderBytes, cn.write(req); err == nil {
		resp, err = http.ReadResponse(cn.r, req)
	}
	if err != nil {
		cn.abort()
		return nil, blameContext(req, err)
	}
	if cn.limited.N, resp.Body = math.MaxInt64, (upgraded{cn}); resp.StatusCode != http.StatusSwitchingProtocols {
		cn.abort()
		resp.Body, resp.ContentLength = http.NoBody, 0
	}
	return resp, nil
}

// upgraded reads through the buffer, which may hold what followed the handshake.
type upgraded struct{ *conn }

func (u upgraded) Read(p []byte) (int, error) { return u.r.Read(p) }

func (u upgraded) Close() error { return u.tcp.Close() }
