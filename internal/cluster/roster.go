package cluster

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	rosterMessage = "cluster.roster"
	// databaseNow keeps the replicas' own clocks out of who counts as dead.
	databaseNow = `(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000)::BIGINT`
)

// roster is who else is there.
type roster struct {
	others atomic.Pointer[[]*peer]

	mu       sync.Mutex // held from reading the table to storing it
	watchers []func()
}

// peer is another replica, as last read.
type peer struct {
	ID      string
	Address string
	Leaving bool // or not ready yet
	SeenAt  int64

	// unreachable lasts until its next beat, which a replica that has died never makes.
	unreachable atomic.Bool
}

func (n *Node) peers() []*peer { return *n.roster.others.Load() }

func (n *Node) peer(id string) *peer {
	for _, p := range n.peers() {
		if p.ID == id {
			return p
		}
	}
	return nil
}

// Others lists the other replicas that are alive.
func (n *Node) Others() (ids []string) {
	for _, p := range n.peers() {
		ids = append(ids, p.ID)
	}
	return ids
}

// Alive reports whether a replica has neither stopped nor been silent for ten seconds. One that has just
// started may not be known yet, so a query that takes over what the dead have left reads the table replicas.
func (n *Node) Alive(id string) bool { return id == n.ID || n.peer(id) != nil }

// OnChange has f called whenever a replica comes, becomes ready, begins to leave, or is gone. It must not block.
func (n *Node) OnChange(f func()) {
	n.roster.mu.Lock()
	defer n.roster.mu.Unlock()
	n.roster.watchers = append(n.roster.watchers, f)
}

func (n *Node) takesWork() bool { return !n.leaving.Load() && n.link.handler.Load() != nil }

// Home returns the replica that keeps what belongs to a key. When a replica comes or goes, only its own share of the keys moves.
func (n *Node) Home(key string) (id string) {
	others := n.peers()
	id, best := n.ID, uint64(0)
	if len(others) > 0 && n.takesWork() {
		best = affinity(n.ID, key)
	}
	for _, p := range others {
		if score := affinity(p.ID, key); score > best && !p.Leaving && !p.unreachable.Load() {
			id, best = p.ID, score
		}
	}
	return id
}

// affinity is FNV-1a with MurmurHash3's final mix. It must be the same in every process and release.
func affinity(id, key string) uint64 {
	sum := uint64(14695981039346656037)
	for _, text := range [...]string{id, key} {
		for i := range len(text) {
			sum = (sum ^ uint64(text[i])) * 1099511628211
		}
	}
	sum = (sum ^ sum>>33) * 0xff51afd7ed558ccd
	sum = (sum ^ sum>>33) * 0xc4ceb9fe1a85ec53
	return sum ^ sum>>33
}

// beat writes this replica's row, and reads the others'.
func (n *Node) beat(ctx context.Context) error {
	if err := n.writeRow(ctx); err != nil {
		return err
	}
	return n.readRoster(ctx)
}

func (n *Node) writeRow(ctx context.Context) error {
	n.roster.mu.Lock() // An earlier state must not be written after a later one.
	defer n.roster.mu.Unlock()
	asOf, leaving := time.Since(n.started), !n.takesWork()
	renewed, err := db.All[string](ctx, n.db.Aside, `UPDATE replicas SET leaving = $2, seen_at = `+databaseNow+` WHERE id = $1 RETURNING id`, n.ID, leaving)
	if err == nil && len(renewed) == 0 {
		if n.beatenAt.Load() != 0 { // It was taken for dead, and its claims went with its row.
			n.duties.resign()
		}
		_, err = n.db.Aside.ExecContext(ctx, `INSERT INTO replicas (id, address, leaving, seen_at) VALUES ($1, $2, $3, `+databaseNow+`)`, n.ID, n.link.address, leaving)
	}
	if err == nil {
		n.beatenAt.Store(int64(asOf))
	}
	return err
}

func (n *Node) readRoster(ctx context.Context) error {
	n.roster.mu.Lock()
	now, err := db.All[*peer](ctx, n.db.Aside, `SELECT * FROM replicas WHERE id <> $1 ORDER BY id`, n.ID)
	if err != nil {
		n.roster.mu.Unlock()
		return err
	}
	for i, p := range now {
		if known := n.peer(p.ID); known != nil && known.SeenAt == p.SeenAt {
			now[i] = known
		} else if known != nil && known.unreachable.Load() && !p.Leaving {
			n.warnUnreachable(p)
		}
	}
	before, watchers := *n.roster.others.Swap(&now), n.roster.watchers
	n.roster.mu.Unlock()
	if !slices.EqualFunc(before, now, func(a, b *peer) bool { return a.ID == b.ID && a.Leaving == b.Leaving }) {
		n.duties.freed.Ring()
		for _, f := range watchers {
			f()
		}
	}
	return nil
}

func (n *Node) buryDead(ctx context.Context) error {
	dead, err := db.All[string](ctx, n.db.Aside,
		`DELETE FROM replicas WHERE id <> $1 AND seen_at < `+databaseNow+` - $2 RETURNING id`, n.ID, deadAfter.Microseconds())
	for _, id := range dead {
		n.logger.Warn("a replica fell silent, and its work is taken over", "replica", id)
	}
	return err
}
