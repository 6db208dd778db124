package call

import (
	"context"
	"crypto/rand"
	"sync"
)

// maxTickets bounds each generation of tickets.
const maxTickets = 10_000

// tickets let the next round of an admitted call in, once. A host can send a sealed state any number of
// times, so the state alone proves nothing. A round whose ticket is used or forgotten is admitted as a new call.
type tickets struct {
	mu           sync.Mutex
	newer, older map[string]bool
}

func (p *Path) issueTicket() string {
	ticket := HeldBy(p.Node, rand.Text())
	p.tickets.add(ticket)
	return ticket
}

// useTicket spends a ticket at the replica that issued it.
func (p *Path) useTicket(ctx context.Context, ticket string) bool {
	issuer := Holder(ticket)
	if issuer == "" || issuer == p.Node.ID {
		return p.tickets.use(ticket)
	}
	ctx, cancel := context.WithTimeout(ctx, peerPatience)
	defer cancel()
	isValid, err := ask[bool](ctx, p.Node, issuer, askTicket, ticket)
	return err == nil && isValid
}

func (t *tickets) add(ticket string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.newer == nil || len(t.newer) == maxTickets {
		t.newer, t.older = map[string]bool{}, t.newer
	}
	t.newer[ticket] = true
}

func (t *tickets) use(ticket string) bool {
	if ticket == "" {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	isValid := t.newer[ticket] || t.older[ticket]
	delete(t.newer, ticket)
	delete(t.older, ticket)
	return isValid
}
