package connection

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/pin"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// What a connection does when its server's definitions change.
const (
	Hold   = "hold"
	Accept = "accept"
)

// pinned is a connection's pins as they were stored at one time. It is immutable.
type pinned struct {
	*pin.Pins
	revision int64
	// isMoved says that the stored ones are of another host, so that these are empty.
	isMoved bool
}

// pinning is a living server's part in keeping its connection's pins.
type pinning struct {
	pins  *pinned
	holds bool
	store pinStore
}

type pinStore func(context.Context, *Server, pin.Observation) (*pinned, error)

// servedListing is what hosts get of a listing, and what that was worked out from.
type servedListing struct {
	*Listing
	pins         *pin.Pins
	capabilities wire.Capabilities
}

func (l *Listing) offer() pin.Offer {
	return pin.Offer{Tools: l.Lists[wire.Tools], Prompts: l.Lists[wire.Prompts], Instructions: l.Info.Instructions, ServerInfo: l.Info.Server}
}

// accepted returns what hosts get of a listing while changes are held, without a digest. Listings leave this package
// only through it, so a definition that was not accepted reaches nobody, however and whenever it was listed.
func (l *Listing) accepted(pins *pin.Pins, capabilities wire.Capabilities) *Listing {
	if l == nil {
		return nil
	}
	offer, withheld := pins.Serve(l.offer(), capabilities)
	served := &Listing{Dialect: l.Dialect, Info: l.Info, Lists: l.Lists, TTL: l.TTL, Notes: l.Notes, Withheld: withheld}
	served.Lists[wire.Tools], served.Lists[wire.Prompts] = offer.Tools, offer.Prompts
	served.Info.Instructions, served.Info.Server = offer.Instructions, offer.ServerInfo
	return served
}

// pinnedTo is accepted for toolsets: with a digest, and kept for the next.
func (l *Listing) pinnedTo(pins *pin.Pins, capabilities wire.Capabilities) *Listing {
	if l == nil {
		return nil
	}
	if last := l.served.Load(); last != nil && last.pins == pins && last.capabilities == capabilities {
		return last.Listing
	}
	served := l.accepted(pins, capabilities)
	served.Digest = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, digest(served), served.Withheld)))
	l.served.Store(&servedListing{served, pins, capabilities})
	return served
}

// Listing returns what this caller gets of the server, or nil if it has never said. It does not wait.
func (s *Server) Listing(c Caller) *Listing {
	capabilities := s.Relayed(c.Capabilities)
	listing := s.listed(c, capabilities)
	if s.holds.Load() {
		return listing.pinnedTo(s.pins.Load().Pins, capabilities)
	}
	return listing
}

// WasReadOnly reports whether a tool was accepted as read-only, and a change to it waits.
func (s *Server) WasReadOnly(tool string) bool { return s.pins.Load().WasReadOnly(tool) }

// setHolding follows the connection's on_change.
func (s *Server) setHolding(holds bool) {
	if s.holds.Swap(holds) != holds {
		s.announce()
		s.recheck() // The probe accepts what was waiting.
	}
}

// adopt makes stored pins the server's, unless it has newer ones.
func (s *Server) adopt(pins *pinned) {
	for current := s.pins.Load(); current.revision < pins.revision; current = s.pins.Load() {
		if s.pins.CompareAndSwap(current, pins) {
			s.announce()
		}
	}
}

// observe compares listings with the pins. If the outcome cannot be stored, whatever is new stays withheld.
func (s *Server) observe(found listings, o pin.Observation) {
	o.Offers, o.Time, o.Accepting = map[wire.Capabilities]pin.Offer{}, time.Now().UTC(), !s.holds.Load()
	o.SignedIn = len(s.Endpoint.Headers) > 0 || s.grantID != ""
	for capabilities, listing := range found {
		o.Offers[capabilities], o.HasGaps = listing.offer(), o.HasGaps || len(listing.Notes) > 0
	}
	current := s.pins.Load()
	if next, _ := current.Observe(o); next == current.Pins {
		return
	}
	pins, err := s.storePins(context.Background(), s, o)
	if err != nil {
		s.logger.Error("a server's definitions could not be stored", "error", err)
	} else if pins != nil {
		s.adopt(pins)
	}
}

// observeSession leaves out the sets of capabilities that a probe is about to try: until
// it has, what differs for them cannot be told from a change.
func (s *Server) observeSession(own listings) {
	stored := s.known.Load().listings
	own = maps.Clone(own)
	maps.DeleteFunc(own, func(capabilities wire.Capabilities, _ *Listing) bool {
		return len(stored) > 1 && len(stored) < maxListings && stored[capabilities] == nil
	})
	if len(own) > 0 {
		s.observe(own, pin.Observation{InSession: true})
	}
}
