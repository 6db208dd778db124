//go:build !linux

package socket

import (
	"context"
	"net"
)

// emptyBacklog does nothing here.
func emptyBacklog(context.Context, *net.TCPListener) {}
