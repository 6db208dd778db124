package socket_test

import (
	"bufio"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/socket"
)

func TestATLSConnectionRestsAndAStalledHandshakeEnds(t *testing.T) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, IdleTimeout: time.Hour, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer socket.Cork(r.Context())()
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, r.Method+" "+string(body))
	})}
	defer server.Close()
	go func() { _ = socket.Serve(server, socket.TLS(listener, donor.TLS), restAfter) }()
	conn, err := tls.Dial("tcp", listener.Addr().String(), donor.Client().Transport.(*http.Transport).TLSClientConfig)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	c := &client{Conn: conn, t: t, replies: bufio.NewReader(conn)}
	for range 3 {
		c.send(post)
		c.expectEcho()
		awaitRest()
	}

	if listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	impatient := &http.Server{ReadHeaderTimeout: restAfter}
	defer impatient.Close()
	go func() { _ = socket.Serve(impatient, socket.TLS(listener, donor.TLS), restAfter) }()
	silent, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	_ = silent.SetDeadline(time.Now().Add(time.Minute))
	(&client{Conn: silent, t: t, replies: bufio.NewReader(silent)}).expectEnd()
}
