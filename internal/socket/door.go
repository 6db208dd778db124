package socket

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
)

// Door is a TCP listener that can stop taking connections without the server that accepts from it noticing.
type Door struct {
	*net.TCPListener
	isShut atomic.Bool
	closed chan struct{}
	close  sync.Once
}

// Listen opens a door.
func Listen(ctx context.Context, address string) (*Door, error) {
	var config net.ListenConfig
	config.SetMultipathTCP(false) // Such a socket takes no filter.
	l, err := config.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &Door{TCPListener: l.(*net.TCPListener), closed: make(chan struct{})}, nil
}

// Accept implements net.Listener. Once the door is shut, it waits for Close.
func (d *Door) Accept() (net.Conn, error) {
	c, err := d.TCPListener.Accept()
	if err != nil && d.isShut.Load() {
		<-d.closed
	}
	return c, err
}

// Shut has new connections refused, which tells a balancer that it is safe to try elsewhere.
// Merely closing would reset those that the kernel has taken and the server has not, whose requests are already sent.
func (d *Door) Shut(ctx context.Context) {
	emptyBacklog(ctx, d.TCPListener)
	d.isShut.Store(true)
	_ = d.TCPListener.Close()
}

// Close implements net.Listener.
func (d *Door) Close() error {
	d.close.Do(func() { close(d.closed) })
	if d.isShut.Load() {
		return nil
	}
	return d.TCPListener.Close()
}
