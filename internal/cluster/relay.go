package cluster

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"sync"
)

// clientHeader has the address from which a relayed request came to the first replica.
const clientHeader = "Jackfield-Client"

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

type copyBuffer [8 << 10]byte

var spareBuffers = sync.Pool{New: func() any { return new(copyBuffer) }}

func (copyBuffers) Get() []byte  { return spareBuffers.Get().(*copyBuffer)[:] }
func (copyBuffers) Put(b []byte) { spareBuffers.Put((*copyBuffer)(b)) }

// Relay has another replica serve a request whose body has been read, and streams the response. After an error nothing
// has been written, and unless it is ErrUnreachable the request may have been served. A response that breaks off aborts the handler.
func (n *Node) Relay(w http.ResponseWriter, r *http.Request, id string, body []byte) (err error) {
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
		Transport:    roundTripper(func(r *http.Request) (*http.Response, error) { return n.roundTrip(r, id) }),
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, failure error) { err = failure },
		ErrorLog:     slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
	}
	proxy.ServeHTTP(w, r)
	return err
}
