package socket_test

import (
	"errors"
	"io"
	"net"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/socket"
)

func TestAShutDoorResetsNobodyWhoWasAlreadyConnected(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux is the backlog emptied")
	}
	door, err := socket.Listen(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer door.Close()
	var waiting []net.Conn
	for range 5 {
		c, err := net.Dial("tcp", door.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		waiting = append(waiting, c)
	}

	shut, served := make(chan struct{}), make(chan error)
	go func() {
		defer close(shut)
		door.Shut(t.Context())
	}()
	// A connection that is begun now must not join them, or the backlog might never be empty.
	for {
		c, err := net.DialTimeout("tcp", door.Addr().String(), 50*time.Millisecond)
		if errors.Is(err, syscall.ECONNREFUSED) {
			t.Fatal("the door closed on its backlog")
		} else if err != nil {
			break
		}
		_ = c.Close()
	}
	go func() {
		for {
			c, err := door.Accept()
			if err != nil {
				served <- err
				return
			}
			_, _ = io.WriteString(c, "served")
			_ = c.Close()
		}
	}()
	for _, c := range waiting {
		if got, err := io.ReadAll(c); string(got) != "served" {
			t.Errorf("got %q, %v", got, err)
		}
	}

	<-shut
	if _, err := net.Dial("tcp", door.Addr().String()); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("a new connection: %v", err)
	}
	_ = door.Close()
	if err := <-served; !errors.Is(err, net.ErrClosed) {
		t.Errorf("Accept: %v", err)
	}
}
