package cluster

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
)

const (
	// clientHeader has the address from which a relayed request came to the first replica.
	clientHeader = "Jackfield-Client"
	// watchAfter is how long a relayed call lasts before its replica is watched, with a waitMessage that is never answered.
	watchAfter  = time.Second
	waitMessage = "cluster.wait"
	// maxCalling bounds the calls that have a connection each, since a burst of handshakes would time out.
	maxCalling = 128
)

type relayedKey struct{}

// Relayed reports whether a request came from another replica, which has checked its Host. It is not to be relayed again.
func Relayed(r *http.Request) bool { return r.Context().Value(relayedKey{}) != nil }

func asRelayed(r *http.Request) *http.Request {
	r = r.WithContext(context.WithValue(r.Context(), relayedKey{}, true))
	r.RemoteAddr = r.Header.Get(clientHeader)
	return r
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// copyBuffers spares each relayed request an allocation larger than all its others.
type copyBuffers struct{}

type copyBuffer [16 << 10]byte // one TLS record

var spareBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

func (copyBuffers) Get() []byte  { return spareBuffers.Get().(*copyBuffer)[:] }
func (copyBuffers) Put(b []byte) { spareBuffers.Put((*copyBuffer)(b)) }

// Relay has another replica serve a request whose body has been read, and streams the response. After an error nothing
// has been written, and unless it is ErrUnreachable the request may have been served. A response that breaks off aborts the handler.
func (n *Node) Relay(w http.ResponseWriter, r *http.Request, id string, body []byte) error {
	return n.relay(w, r, n.peer(id), body, n.link.transport)
}

// RelayCall is Relay for a request that usually ends soon. It costs less while it can have a connection to itself.
func (n *Node) RelayCall(w http.ResponseWriter, r *http.Request, id string, body []byte) error {
	err := n.relayAlone(w, r, n.peer(id), body)
	if errors.Is(err, egress.ErrUnsent) && r.Context().Err() == nil { // Only the shared connection tells that a replica is unreachable.
		return n.Relay(w, r, id, body)
	}
	return err
}

func (n *Node) relayAlone(w http.ResponseWriter, r *http.Request, p *peer, body []byte) error {
	select {
	case n.link.calling <- struct{}{}:
		defer func() { <-n.link.calling }()
	default:
		return egress.ErrUnsent
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	watch := time.AfterFunc(watchAfter, func() {
		n.awaitLoss(ctx, p)
		cancel()
	})
	defer watch.Stop()
	return n.relay(w, r.WithContext(ctx), p, body, n.link.calls)
}

// awaitLoss returns when a replica has stopped answering, or ctx ends. HTTP/1.1 cannot tell a frozen replica from a slow call,
// but a request that waits over HTTP/2 fails with that connection's pings.
func (n *Node) awaitLoss(ctx context.Context, p *peer) {
	for range deadAfter / dialTimeout {
		if _, err := n.askPeer(ctx, p, waitMessage, nil); !errors.Is(err, ErrUnreachable) || ctx.Err() != nil {
			return
		}
	}
}

func keepWaiting(ctx context.Context, _ []byte) ([]byte, error) {
	<-ctx.Done()
	return nil, nil
}

func (n *Node) relay(w http.ResponseWriter, r *http.Request, to *peer, body []byte, over http.RoundTripper) (err error) {
	proxy := httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.Header["X-Forwarded-For"] = p.In.Header["X-Forwarded-For"]
			for _, name := range [...]string{"Connection", "Upgrade", "Expect"} { // They were for the first hop, and HTTP/2 refuses an upgrade.
				p.Out.Header.Del(name)
			}
			p.Out.Header.Set(clientHeader, p.In.RemoteAddr)
			p.Out.Body, p.Out.ContentLength, p.Out.TransferEncoding = nil, int64(len(body)), nil
			if len(body) > 0 { // GetBody is used only for a request that the replica has refused unread.
				p.Out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
				p.Out.Body, _ = p.Out.GetBody()
			}
		},
		BufferPool:   copyBuffers{},
		Transport:    roundTripper(func(r *http.Request) (*http.Response, error) { return n.roundTrip(r, to, over) }),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, failure error) { err = failure },
		ErrorLog:     slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
	}
	proxy.ServeHTTP(w, r)
	return err
}
