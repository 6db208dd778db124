package socket

import (
	"context"
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// handshakeTime is more than a connection from a balancer nearby takes to open.
const handshakeTime = 20 * time.Millisecond

// dropOpenings is a socket filter that drops packets with SYN set. Their sender repeats them a second later.
var dropOpenings = []unix.SockFilter{
	{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: 13}, // the TCP header's flags
	{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: 0x02, Jf: 1},
	{Code: unix.BPF_RET | unix.BPF_K, K: 0},
	{Code: unix.BPF_RET | unix.BPF_K, K: ^uint32(0)},
}

// emptyBacklog keeps further connections from opening, and waits until those that have are accepted.
func emptyBacklog(ctx context.Context, l *net.TCPListener) {
	raw, err := l.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		filter := unix.SockFprog{Len: uint16(len(dropOpenings)), Filter: &dropOpenings[0]}
		if unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &filter) != nil {
			return
		}
		for ctx.Err() == nil {
			time.Sleep(handshakeTime)
			// For a listener, Unacked is the length of its queue.
			if info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO); err != nil || info.Unacked == 0 {
				return
			}
		}
	})
}
