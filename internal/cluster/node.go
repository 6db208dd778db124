// Package cluster makes the processes that share one PostgreSQL database act as one: it knows
// who is there, tells them of changes, carries messages and requests between them, and gives
// each duty to one of them. On SQLite a node is alone, and all of this costs nothing.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	pollInterval = 250 * time.Millisecond
	beatInterval = time.Second
	// trustedFor is how long what is cached holds without word from the database.
	trustedFor = time.Second
	// outagePatience is how long a request waits for the database, and a duty goes on without it.
	outagePatience = 5 * time.Second
	// deadAfter is the silence after which the others take over from a replica, which has by then given up its duties.
	deadAfter = 10 * time.Second
)

// Options configure a Node.
type Options struct {
	DB     *db.DB // being served
	Vault  *vault.Vault
	Logger *slog.Logger
	Listen string // for other replicas
}

// Node is this process among the replicas.
type Node struct {
	// ID is new at each start. It has only lower-case letters and digits.
	ID string

	db      *db.DB // nil if alone
	logger  *slog.Logger
	started time.Time
	life    context.Context //nolint:containedctx // It is the node's lifetime.
	end     context.CancelFunc
	work    sync.WaitGroup

	roster  roster
	signals signals
	link    link
	duties  duties

	beatenAt atomic.Int64 // since started, when its row was last written

	leaving atomic.Bool
	heardAt atomic.Int64 // since started, as of when all signals have been heard
	heard   timing.Bell
}

// Alone returns the node of a process that has its database to itself.
func Alone() *Node {
	const idLength = 8
	n := &Node{ID: strings.ToLower(rand.Text()[:idLength]), started: time.Now()}
	n.life, n.end = context.WithCancel(context.Background())
	n.roster.others.Store(new([]*peer))
	n.duties.held = map[string]bool{}
	n.duties.term, n.duties.endTerm = context.WithCancel(context.Background())
	return n
}

// Join returns this process's node. It is alive and hears signals from now on, and takes work from Serve on.
func Join(ctx context.Context, o Options) (*Node, error) {
	n := Alone()
	if o.DB.Aside == nil {
		return n, nil
	}
	n.db, n.logger = o.DB, o.Logger
	if err := n.listen(ctx, o.Listen, o.Vault); err != nil {
		return nil, err
	}
	n.Handle(settleMessage, func(ctx context.Context, _ []byte) ([]byte, error) { return nil, n.catchUp(ctx) })
	n.Handle(rosterMessage, func(ctx context.Context, _ []byte) ([]byte, error) { return nil, n.readRoster(ctx) })
	n.Handle(waitMessage, keepWaiting)
	n.Handle(dutyMessage, func(context.Context, []byte) ([]byte, error) {
		n.duties.freed.Ring()
		return nil, nil
	})
	if err := errors.Join(n.skipSignals(ctx), n.beat(ctx)); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	n.AskOthers(ctx, rosterMessage, nil)
	n.work.Go(n.keepInTouch)
	n.work.Go(func() { timing.Every(n.life, beatInterval, nil, n.watchTerm) })
	return n, nil
}

// Shared reports whether there may be other replicas.
func (n *Node) Shared() bool { return n.db != nil }

// Serve says that this replica is ready: it may become a Home, and relayed requests go to the handler.
func (n *Node) Serve(handler http.Handler) {
	n.link.handler.Store(&handler)
	n.announce(n.life)
}

// Leave makes this replica nobody's Home, and ends its duties. It goes on answering until Close.
func (n *Node) Leave(ctx context.Context) {
	n.leaving.Store(true)
	n.duties.resign()
	n.announce(ctx)
}

// announce has the others see this replica as it is now. Should that fail, they do at its next beat.
func (n *Node) announce(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, outagePatience)
	defer cancel()
	if n.Shared() && n.beat(ctx) == nil {
		n.AskOthers(ctx, rosterMessage, nil)
	}
}

// Close ends the node. The others take over at once.
func (n *Node) Close() error {
	n.leaving.Store(true)
	n.duties.resign()
	n.end()
	if !n.Shared() {
		return nil
	}
	n.work.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), trustedFor)
	defer cancel()
	if _, err := n.db.Aside.ExecContext(ctx, `DELETE FROM replicas WHERE id = $1`, n.ID); err == nil { // Or else it falls silent.
		n.AskOthers(ctx, rosterMessage, nil)
	}
	n.link.close()
	return nil
}

// keepInTouch polls for the signals that nobody told of, and shows that this replica lives.
func (n *Node) keepInTouch() {
	var beaten time.Time
	inTouchSince := time.Now()
	timing.Every(n.life, pollInterval, nil, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, outagePatience)
		defer cancel()
		err := n.catchUp(ctx)
		if err == nil && time.Since(beaten) >= beatInterval {
			if !inTouchSince.IsZero() && time.Since(inTouchSince) > deadAfter { // After an outage, all get time to come back.
				err = n.buryDead(ctx)
			}
			err, beaten = errors.Join(err, n.beat(ctx), n.releaseDuties(ctx)), time.Now()
		}
		switch {
		case err != nil && !inTouchSince.IsZero() && n.life.Err() == nil:
			n.logger.Error("the database cannot be reached", "error", err)
			inTouchSince = time.Time{}
		case err == nil && inTouchSince.IsZero():
			n.logger.Info("the database is back")
			inTouchSince = time.Now()
		}
	})
}

func (n *Node) unheardFor() time.Duration {
	return time.Since(n.started) - time.Duration(n.heardAt.Load())
}

// Current returns once what is cached is no more than a second behind the database. Unless there is an outage, that is at once.
func (n *Node) Current(ctx context.Context) error {
	if !n.Shared() || n.unheardFor() < trustedFor {
		return nil
	}
	asked := time.Since(n.started)
	ctx, cancel := context.WithTimeout(ctx, outagePatience)
	defer cancel()
	for {
		heard := n.heard.Next()
		if time.Duration(n.heardAt.Load()) > asked-trustedFor {
			return nil
		}
		select {
		case <-heard:
		case <-ctx.Done():
			return db.ErrUnreached
		}
	}
}
