package egress_test

import (
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/egress"
)

func TestAStreamThroughAProxyKeepsItsGreetingAndItsGuard(t *testing.T) {
	greeting := "* OK ready\r\n" + strings.Repeat("x", 2<<20) // More than a header may have.
	proxy, _ := url.Parse(serveRaw(t, func(c net.Conn, readRequest func() bool) {
		if readRequest() {
			_, _ = io.WriteString(c, "HTTP/1.1 200 OK\r\n\r\n"+greeting)
		}
		_ = c.Close()
	}))
	network := fakeNetwork{names: map[string][]string{"mail.test": {publicV4}, "inside.test": {"10.0.0.5"}}}
	c := newClient(t, egress.Options{Guard: network.guard(t, egress.GuardOptions{}), Proxy: func(*url.URL) (*url.URL, error) { return proxy, nil }})

	conn, config, err := c.Stream(t.Context(), "mail.test:143")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got, err := io.ReadAll(conn); string(got) != greeting || config.ServerName != "mail.test" {
		t.Errorf("got %d bytes from %q, and %v", len(got), config.ServerName, err)
	}
	_, _, err = c.Stream(t.Context(), "inside.test:993")
	if _, isRefused := errors.AsType[*egress.Refusal](err); !isRefused {
		t.Errorf("an internal host: %v", err)
	}
}
