package cluster

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

const dutyMessage = "cluster.duty"

// duties are the work that one replica does for all. A claim lasts as long as its replica's row.
type duties struct {
	freed timing.Bell

	claiming   sync.Mutex // held across the statements, so that a release never deletes a later claim
	held       map[string]bool
	unreleased bool

	mu      sync.Mutex
	term    context.Context //nolint:containedctx // It lasts while this replica is sure of its claims.
	endTerm context.CancelFunc
}

// Hold runs f on one replica at a time, waiting while another has that name. If this replica
// loses touch with the database or leaves, f's context ends, and Hold waits to run f again.
// It returns when ctx has ended, or f has returned of its own accord.
func (n *Node) Hold(ctx context.Context, name string, f func(context.Context)) {
	for ctx.Err() == nil {
		freed, term := n.duties.freed.Next(), n.duties.currentTerm()
		if term.Err() == nil && n.claim(ctx, name) {
			if n.perform(ctx, term, name, f); term.Err() == nil {
				return
			}
			continue
		}
		select {
		case <-freed:
		case <-time.After(outagePatience):
		case <-ctx.Done():
		}
	}
}

func (n *Node) perform(ctx, term context.Context, name string, f func(context.Context)) {
	defer n.release(name)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(term, cancel)()
	f(ctx)
}

func (n *Node) claim(ctx context.Context, name string) bool {
	d := &n.duties
	d.claiming.Lock()
	defer d.claiming.Unlock()
	if d.held[name] {
		return false
	}
	if n.Shared() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), outagePatience)
		defer cancel()
		holders, err := db.All[string](ctx, n.db.Aside, `
			WITH claimed AS (INSERT INTO duties (name, holder) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING holder)
			SELECT holder FROM claimed UNION SELECT holder FROM duties WHERE name = $1`, name, n.ID)
		if d.unreleased = d.unreleased || err != nil; !slices.Contains(holders, n.ID) {
			return false
		}
	}
	d.held[name] = true
	return true
}

func (n *Node) release(name string) {
	d := &n.duties
	d.claiming.Lock()
	delete(d.held, name)
	d.unreleased = n.Shared()
	d.claiming.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), outagePatience)
	defer cancel()
	_ = n.releaseDuties(ctx) // The next beat tries again.
	d.freed.Ring()
}

// releaseDuties deletes this replica's claims on what it is not doing.
func (n *Node) releaseDuties(ctx context.Context) error {
	d := &n.duties
	d.claiming.Lock()
	defer d.claiming.Unlock()
	if !d.unreleased {
		return nil
	}
	held := slices.AppendSeq([]string{}, maps.Keys(d.held))
	if _, err := n.db.Aside.ExecContext(ctx, `DELETE FROM duties WHERE holder = $1 AND name <> ALL ($2)`, n.ID, held); err != nil {
		return err
	}
	d.unreleased = false
	n.Tell(dutyMessage, nil)
	return nil
}

func (d *duties) currentTerm() context.Context {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.term
}

func (d *duties) resign() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.endTerm()
}

// watchTerm ends the duties before the others can think this replica dead, and lets them begin again when it is back in touch.
func (n *Node) watchTerm(context.Context) {
	d := &n.duties
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(n.started)-time.Duration(n.beatenAt.Load()) > outagePatience {
		d.endTerm()
	} else if d.term.Err() != nil && !n.leaving.Load() {
		d.term, d.endTerm = context.WithCancel(context.Background())
		d.freed.Ring()
	}
}
