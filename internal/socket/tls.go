package socket

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"syscall"
)

// TLS returns a listener of TLS connections for Serve, which then sees only their plain text: so they
// rest as others do, and keep their session meanwhile. The server does not learn of TLS, and speaks HTTP/1.1.
func TLS(inner net.Listener, config *tls.Config) net.Listener { return tlsListener{inner, config} }

type tlsListener struct {
	net.Listener
	config *tls.Config
}

func (l tlsListener) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return secured{tls.Server(Direct(c), l.config)}, nil
}

// secured shakes hands at its first read, and so within the server's time for a request's header.
type secured struct{ *tls.Conn }

func (c secured) Read(p []byte) (int, error) {
	err := c.Handshake()
	if err == nil {
		return c.Conn.Read(p)
	}
	if plain, ok := errors.AsType[tls.RecordHeaderError](err); ok && plain.Conn != nil {
		_, _ = io.WriteString(plain.Conn, "HTTP/1.0 400 Bad Request\r\n\r\nThis address speaks TLS: begin the URL with https://\n")
	}
	return 0, io.EOF // The failure lasts, so a timeout must not invite another read.
}

// SyscallConn is for Cork.
func (c secured) SyscallConn() (syscall.RawConn, error) {
	if raw, ok := c.NetConn().(syscall.Conn); ok {
		return raw.SyscallConn()
	}
	return nil, errors.ErrUnsupported
}
