package throttle

import "net/http"

// Peer returns the address that a request's connection is from, and whether that is a trusted proxy's.
func (p Proxies) Peer(r *http.Request) (address string, trusted bool) {
	peer, _ := parseHop(r.RemoteAddr)
	return peer.String(), p.has(peer)
}
