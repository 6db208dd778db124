package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"golang.org/x/sync/singleflight"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// shelfPause between two writes leaves the database's one writer to the call log.
	shelfPause = 20 * time.Millisecond
	// shelfPatience bounds one write.
	shelfPatience = 5 * time.Second
	shelfBatch    = 200
)

// shelf keeps a row for each session over Streamable HTTP, from which another
// replica can adopt it. Rows are written behind the requests that change them.
type shelf struct {
	wake     chan struct{}
	isEager  atomic.Bool // a change is stored before it is acknowledged, since the session is about to move
	adopting singleflight.Group
	writing  sync.Mutex

	mu      sync.Mutex
	changes map[string]*change // by session; each is listed until it is committed
}

type change struct {
	session  *session
	hasEnded bool
}

// shelved is what a row says of a session.
type shelved struct {
	Revision     wire.Revision     `json:"revision"`
	Capabilities wire.Capabilities `json:"capabilities"`
	Client       string            `json:"client"`
	Level        int32             `json:"level"`
	Followed     []string          `json:"followed"`
	Lists        listDigests       `json:"lists"`
}

// sealContext makes a row open only for its session's key and endpoint.
func sealContext(id, keyID string, scope toolset.Scope) []string {
	return []string{"host session", id, keyID, scope.Agent, scope.Server, fmt.Sprint(scope.Platform)}
}

func (sh *shelf) note(s *session, hasEnded bool) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if pending := sh.changes[s.host.ID]; pending == nil || !pending.hasEnded {
		sh.changes[s.host.ID] = &change{s, hasEnded}
	}
	select {
	case sh.wake <- struct{}{}:
	default:
	}
}

func (sh *shelf) isPending(id string) bool {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	return sh.changes[id] != nil
}

// shelve has a session's row follow a change.
func (g *Gateway) shelve(s *session) {
	if at := s.seat.Load(); at != nil {
		if g.shelf.note(s, false); g.shelf.isEager.Load() || at.HasEnded() {
			_ = g.writeShelf() // It is tried again.
		}
	}
}

// unshelve returns when no replica can adopt the session any more.
func (g *Gateway) unshelve(s *session) error {
	if s.seat.Load() == nil {
		return nil
	}
	g.shelf.note(s, true)
	return g.writeShelf()
}

// noteEnd has an ended session's row go, unless the session may live on at another replica.
func (g *Gateway) noteEnd(s *session) {
	if at := s.seat.Load(); at != nil && !at.HasEnded() {
		g.shelf.note(s, true)
	}
}

func (g *Gateway) keepWritingShelf() {
	timing.Every(g.life, time.Second, g.shelf.wake, func(ctx context.Context) {
		pause := shelfPause
		if g.writeShelf() != nil {
			pause = time.Second
		}
		timing.Sleep(ctx, pause)
	})
	_ = g.writeShelf()
}

// writeShelf commits the changes that were noted before it was called.
func (g *Gateway) writeShelf() error {
	sh := &g.shelf
	sh.writing.Lock()
	defer sh.writing.Unlock()
	sh.mu.Lock()
	changes := slices.Collect(maps.Values(sh.changes))
	sh.mu.Unlock()
	for batch := range slices.Chunk(changes, shelfBatch) {
		if err := g.commit(batch); err != nil {
			g.Logger.Warn("hosts' sessions could not be stored", "error", err)
			return err
		}
	}
	return nil
}

func (g *Gateway) commit(batch []*change) error {
	ctx, cancel := context.WithTimeout(context.Background(), shelfPatience)
	defer cancel()
	now := time.Now()
	err := g.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		for _, c := range batch {
			if err := g.writeRow(ctx, tx, c, now); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	g.shelf.mu.Lock()
	defer g.shelf.mu.Unlock()
	for _, c := range batch {
		if c.session.shelvedAt.Store(now.UnixMicro()); g.shelf.changes[c.session.host.ID] == c {
			delete(g.shelf.changes, c.session.host.ID)
		}
	}
	return nil
}

func (g *Gateway) writeRow(ctx context.Context, tx *sqlx.Tx, c *change, now time.Time) error {
	s := c.session
	if c.hasEnded {
		_, err := tx.ExecContext(ctx, `DELETE FROM host_sessions WHERE org_id = $1 AND id = $2`, s.orgID, s.host.ID)
		return err
	}
	s.mu.Lock()
	state := shelved{Revision: s.revision, Capabilities: s.capabilities, Client: s.client, Level: s.level.Load(), Lists: s.lists}
	s.mu.Unlock()
	state.Followed = s.subscriptions.uris()
	plain, err := json.Marshal(state)
	if err != nil {
		return err
	}
	// Only the first write inserts, so that a late one cannot bring back a session that has ended elsewhere.
	statement := `UPDATE host_sessions SET sealed = $3, seen_at = $4 WHERE org_id = $1 AND id = $2`
	if s.shelvedAt.Load() == 0 {
		statement = `INSERT INTO host_sessions (org_id, id, sealed, seen_at) VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO NOTHING`
	}
	_, err = tx.ExecContext(ctx, statement, s.orgID, s.host.ID, g.Vault.Seal(plain, sealContext(s.host.ID, s.keyID, s.scope)...), db.Time{Time: now})
	return err
}

// tendShelf renews the rows of the sessions that are in use.
func (g *Gateway) tendShelf() {
	if !g.Node.Shared() {
		return
	}
	for _, s := range g.sessions.matching(func(s *session) bool {
		at := s.seat.Load()
		return at != nil && !at.HasEnded() && time.Since(time.UnixMicro(s.shelvedAt.Load()))-s.host.IdleFor() > g.IdleTimeout/4
	}) {
		g.shelf.note(s, false)
	}
}

// abandonedBefore is the age of a row at which its session has certainly expired, given how seldom rows are renewed.
func (g *Gateway) abandonedBefore(now time.Time) db.Time {
	return db.Time{Time: now.Add(-g.IdleTimeout * 3 / 2)}
}

// PurgeSessions deletes the rows of sessions that outlived their replica, and that no host came back to.
func (g *Gateway) PurgeSessions(ctx context.Context, now time.Time) error {
	return g.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM host_sessions WHERE seen_at < $1`, g.abandonedBefore(now))
		return err
	})
}
