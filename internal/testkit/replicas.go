package testkit

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

// Fleet is several Jackfields on one database. As a Jackfield it is the balancer, which sends each request to the next of them.
type Fleet struct {
	*Jackfield
	Each []*Jackfield
}

// Replicas starts a fleet whose public URL is the balancer's, or skips the test if there is no PostgreSQL.
func Replicas(t testing.TB, count int, servers Servers, adjust ...func(*app.Settings)) *Fleet {
	t.Helper()
	if os.Getenv("JACKFIELD_TEST_POSTGRES") == "" {
		t.Skip("replicas need JACKFIELD_TEST_POSTGRES")
	}
	balancer := httptest.NewUnstartedServer(nil)
	t.Cleanup(func() {
		balancer.CloseClientConnections()
		balancer.Close()
	})
	master := make([]byte, 32)
	rand.Read(master)
	f, at := new(Fleet), dbtest.Migrated(t)
	var addresses []string
	for i := range count {
		j := launchAt(t, at, servers, append([]func(*app.Settings){func(s *app.Settings) {
			s.Data, s.MasterKey, s.PublicURL = t.TempDir(), base64.StdEncoding.EncodeToString(master), "http://"+balancer.Listener.Addr().String()
			if i > 0 {
				s.Config = f.Each[0].Settings.Config
			}
		}}, adjust...)...)
		f.Each, addresses = append(f.Each, j), append(addresses, j.Settings.Listen)
		j.OwnerKey, j.AgentKey = f.Each[0].OwnerKey, f.Each[0].AgentKey
	}
	balancer.Config.Handler = roundRobin(addresses)
	balancer.Start()
	for _, j := range f.Each {
		j.AwaitReady()
	}
	first := f.Each[0]
	f.Jackfield = &Jackfield{URL: balancer.URL, OwnerKey: first.OwnerKey, AgentKey: first.AgentKey, Settings: first.Settings, t: t}
	return f
}

// roundRobin passes over an address that refuses the connection, as any balancer does.
func roundRobin(addresses []string) http.Handler {
	var turn atomic.Uint64
	return &httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) { p.Out.URL.Scheme, p.Out.URL.Host = "http", "replicas" },
		Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, _ string) (conn net.Conn, err error) {
			for range addresses {
				if conn, err = new(net.Dialer).DialContext(ctx, network, addresses[turn.Add(1)%uint64(len(addresses))]); err == nil {
					break
				}
			}
			return conn, err
		}},
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
	}
}
