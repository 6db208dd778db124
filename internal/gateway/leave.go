package gateway

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// What replicas ask of each other's gateways.
const (
	askPassOn = "gateway.pass"
	askPart   = "gateway.part"
)

func (g *Gateway) joinReplicas() {
	g.shelf.wake, g.shelf.changes, g.sessions.ending = make(chan struct{}, 1), map[string]*change{}, g.noteEnd
	g.Node.Handle(askPassOn, g.takePassedOn)
	g.Node.Handle(askPart, func(_ context.Context, replica []byte) ([]byte, error) {
		g.partings.of(string(replica)).begin()
		return nil, nil
	})
	g.chores.Go(g.keepWritingShelf)
}

// askOthers returns when every other replica has had the message, or has been given up on.
func (g *Gateway) askOthers(ctx context.Context, name string, payload []byte) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	var asking sync.WaitGroup
	for _, replica := range g.Node.Others() {
		asking.Go(func() { _, _ = g.Node.Ask(ctx, replica, name, payload) }) // One that is lost has nothing left to finish.
	}
	asking.Wait()
}

// HandOver lets other replicas adopt our sessions, and ends the streams that pass
// through this one, so that their hosts open them elsewhere. Running calls go on here.
func (g *Gateway) HandOver(ctx context.Context) {
	if !g.Node.Shared() {
		return
	}
	g.shelf.isEager.Store(true)
	_ = g.writeShelf() // The sessions that it could not store are lost.
	if g.Seats.Leave(ctx); g.Seats.HasHeir() {
		g.partings.of(g.Node.ID).begin()
		g.askOthers(ctx, askPart, []byte(g.Node.ID))
	}
}

// HasStreams reports whether any GET is open, which over HTTP+SSE may have responses to carry.
func (g *Gateway) HasStreams() bool { return g.gets.Load() > 0 }

// partings say, for each replica that a host's stream may enter by, whether it is stopping.
type partings struct{ byReplica sync.Map }

type parting struct {
	begun chan struct{}
	once  sync.Once
}

func (all *partings) of(replica string) *parting {
	p, _ := all.byReplica.LoadOrStore(replica, &parting{begun: make(chan struct{})})
	return p.(*parting)
}

func (p *parting) begin() { p.once.Do(func() { close(p.begun) }) }

// parting is closed when the replica that the host is connected to stops. If the stream's own does, its seat ends.
func (x *exchange) parting() <-chan struct{} {
	if cluster.Relayed(x.r) {
		return x.partings.of(header(x.r, headerVia)).begun
	}
	return x.partings.of(x.Node.ID).begun
}

func (x *exchange) isParting() bool {
	select {
	case <-x.parting():
	case <-x.seat.Ended():
	default:
		return false
	}
	return x.actor.Life().Err() == nil
}

// part ends a standing stream whose host should go on elsewhere.
func (x *exchange) part(ctx context.Context, s *session) {
	if !s.overSSE {
		// A host may give up after a few streams that brought no event id. Older ones take the empty event for a broken message.
		if s.greeted().revision == wire.LastSession {
			x.out.sendText("id: " + rand.Text() + "\nretry: 250\ndata:\n\n")
		}
		return
	}
	// The session ends with its stream, which must first carry the responses that are due.
	const step = 50 * time.Millisecond // It also lets a host read the last of them before it sees the end.
	for isDone := false; !isDone; {
		s.mu.Lock()
		s.ending, isDone = true, len(s.calls) == 0 && s.replying.Load() == 0
		s.mu.Unlock()
		select {
		case <-time.After(step):
		case <-ctx.Done():
			return
		case <-x.life.Done():
			return
		}
	}
}
