package gateway

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// statelessHosts stands in for the hosts that have no session: each key is one.
type statelessHosts struct{ byKey sync.Map }

type statelessHost struct {
	connection.Host
	last  atomic.Pointer[declaration]
	large wire.Gate // for all of the key's messages, also those in sessions
}

// declaration is what a stateless host says of itself, in the same words with every request.
type declaration struct {
	declared, info wire.Raw
	capabilities   wire.Capabilities
	client         string
}

func (h *statelessHost) read(declared, info wire.Raw) *declaration {
	const worthKeeping = 4 << 10
	if d := h.last.Load(); d != nil && bytes.Equal(d.declared, declared) && bytes.Equal(d.info, info) {
		return d
	}
	d := &declaration{capabilities: wire.CapabilitiesOf(declared, wire.Stateless), client: clientName(info)}
	if len(declared)+len(info) <= worthKeeping {
		d.declared, d.info = declared.Clone(), info.Clone()
		h.last.Store(d)
	}
	return d
}

func (h *statelessHosts) of(actor *identity.Actor) *statelessHost {
	known, ok := h.byKey.Load(actor.KeyID)
	if !ok {
		known, _ = h.byKey.LoadOrStore(actor.KeyID, &statelessHost{Host: connection.Host{ID: actor.KeyID, MemberID: actor.MemberID}})
	}
	host := known.(*statelessHost)
	host.Touch(time.Now())
	return host
}

// readMessage reads the request's body. One that is not known to be small goes through its key's gate.
func (x *exchange) readMessage() ([]byte, error) {
	if size := x.r.ContentLength; wire.IsSmall(size) {
		return wire.ReadAll(nil, x.r.Body, size, x.Limits.Bytes)
	}
	return x.hosts.of(x.actor).large.ReadAll(x.r.Context(), nil, x.r.Body, x.r.ContentLength, x.Limits.Bytes)
}

func (h *statelessHosts) expire(after time.Duration) {
	for key, host := range h.byKey.Range {
		if host.(*statelessHost).IdleFor() > after {
			h.byKey.Delete(key)
		}
	}
}
