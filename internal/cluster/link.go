package cluster

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"math/big"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/socket"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	linkName    = "replica.jackfield.invalid"
	dialTimeout = 2 * time.Second
	// toHeader names the replica that a request is for: another may have its address by now.
	toHeader = "Jackfield-To"
)

// ErrUnreachable says that a replica has certainly not had the request.
var ErrUnreachable = errors.New("the replica cannot be reached")

// link is HTTP between replicas, over TLS in which both ends prove that they have the master key.
type link struct {
	address   string
	server    *http.Server
	transport *http.Transport              // HTTP/2, for messages and for any number of streams
	calls     *egress.Client               // HTTP/1.1, which costs a short request far less
	calling   chan struct{}                // has an element for each request under way through calls
	handler   atomic.Pointer[http.Handler] // for relayed requests
	answerers sync.Map                     // for messages, by name
	warnedAt  atomic.Int64
	failures  atomic.Int64
}

func (n *Node) listen(ctx context.Context, address string, v *vault.Vault) error {
	config, err := mutualTLS(ed25519.NewKeyFromSeed(v.ReplicaSeed()))
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w (choose another address with --peer-listen)", err)
	}
	l := &n.link
	l.address = advertised(listener.Addr().(*net.TCPAddr).AddrPort())
	const streams = 2000
	http2 := &http.HTTP2Config{MaxConcurrentStreams: streams, SendPingTimeout: outagePatience, PingTimeout: deadAfter}
	l.server = &http.Server{
		Handler: http.HandlerFunc(n.servePeer), TLSConfig: config.Clone(), HTTP2: http2, ReadHeaderTimeout: deadAfter,
		ErrorLog: slog.NewLogLogger(n.logger.Handler(), slog.LevelDebug),
	}
	l.transport = &http.Transport{
		ForceAttemptHTTP2: true, HTTP2: http2, DisableCompression: true, IdleConnTimeout: time.Minute,
		DialTLSContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			conn, err := dialPeer(ctx, address, config)
			if err != nil {
				return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
			}
			return conn, nil
		},
	}
	l.calls, l.calling = egress.New(egress.Options{ConnectTimeout: dialTimeout, TLS: config}), make(chan struct{}, maxCalling)
	go func() { _ = l.server.ServeTLS(directListener{listener}, "", "") }()
	return nil
}

func dialPeer(ctx context.Context, address string, config *tls.Config) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	conn := tls.Client(socket.Direct(tcp), config)
	if err := conn.HandshakeContext(ctx); err != nil {
		_ = tcp.Close()
		return nil, err
	}
	return conn, nil
}

type directListener struct{ net.Listener }

func (l directListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return socket.Direct(conn), err
}

// mutualTLS trusts one certificate, which every replica makes for itself from the same key.
func mutualTLS(key ed25519.PrivateKey) (*tls.Config, error) {
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{linkName}, NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(certificate)
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}, MinVersion: tls.VersionTLS13, NextProtos: []string{"h2"},
		ServerName: linkName, RootCAs: trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}, nil
}

// advertised is the listener's address or, if that is all of them, the machine's first.
func advertised(listening netip.AddrPort) string {
	if !listening.Addr().IsUnspecified() {
		return listening.String()
	}
	own := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
			own = prefix.Addr()
			break
		}
	}
	return netip.AddrPortFrom(own, listening.Port()).String()
}

// close lets the requests under way end, for a moment.
func (l *link) close() {
	l.transport.CloseIdleConnections()
	l.calls.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(context.Background(), trustedFor/10)
	defer cancel()
	_, _ = l.server.Shutdown(ctx), l.server.Close()
}

func (n *Node) servePeer(w http.ResponseWriter, r *http.Request) {
	handler := n.link.handler.Load()
	switch relayed := r.Header.Get(clientHeader) != ""; {
	case r.Header.Get(toHeader) != n.ID, relayed && handler == nil:
		w.WriteHeader(http.StatusMisdirectedRequest)
	case relayed:
		(*handler).ServeHTTP(w, asRelayed(r))
	default:
		n.serveMessage(w, r)
	}
}

// roundTrip sends a request to another replica, which is nil if it has gone. The request is changed.
func (n *Node) roundTrip(r *http.Request, p *peer, over http.RoundTripper) (*http.Response, error) {
	if p == nil {
		return nil, ErrUnreachable
	}
	r.URL.Scheme, r.URL.Host = "https", p.Address
	r.Header.Set(toHeader, p.ID)
	response, err := over.RoundTrip(r)
	if err == nil && response.StatusCode == http.StatusMisdirectedRequest {
		_, err = response.Body.Close(), ErrUnreachable
		response = nil
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		n.link.failures.Add(1)
	}
	if errors.Is(err, ErrUnreachable) {
		p.unreachable.Store(true)
	}
	return response, err
}

// Failures counts the requests to other replicas that got no response.
func (n *Node) Failures() int64 { return n.link.failures.Load() }

// warnUnreachable is for a replica that has gone on beating since it could not be reached.
func (n *Node) warnUnreachable(p *peer) {
	if minute := time.Now().Unix() / 60; n.link.warnedAt.Swap(minute) != minute {
		n.logger.Error("a replica is running but cannot be reached; set its --peer-listen to an address that the others can reach", "replica", p.ID, "address", p.Address)
	}
}
