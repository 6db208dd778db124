package cluster

import (
	"context"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	settleMessage = "cluster.settle"
	signalsKept   = 10_000
)

// signals are changes of state that every replica must hear of. They are rows, so a lost message only delays them until the next poll.
type signals struct {
	mu      sync.Mutex // held while hearing
	last    signal
	hearers map[string][]func([]byte)
}

type signal struct {
	ID      int64
	Sender  string
	Topic   string
	Payload []byte
}

// On has hear called with the other replicas' signals on a topic, in the order of their commits, and with nil
// when some may have been lost. Requests wait while it runs, so it must be quick, and must not write.
func (n *Node) On(topic string, hear func(payload []byte)) {
	n.signals.mu.Lock()
	defer n.signals.mu.Unlock()
	if n.signals.hearers == nil {
		n.signals.hearers = map[string][]func([]byte){}
	}
	n.signals.hearers[topic] = append(n.signals.hearers[topic], hear)
}

// SignalIn adds a signal to a write transaction. Settle, after the commit, has it heard at once.
func (n *Node) SignalIn(ctx context.Context, tx *sqlx.Tx, topic string, payload []byte) error {
	if !n.Shared() {
		return nil
	}
	_, err := tx.ExecContext(ctx, `
		WITH next AS (SELECT COALESCE(MAX(id), 0) + 1 AS id FROM signals), old AS (DELETE FROM signals WHERE id = (SELECT id FROM next) - $4)
		INSERT INTO signals (id, sender, topic, payload) SELECT id, $1, $2, $3 FROM next`, n.ID, topic, append([]byte{}, payload...), signalsKept)
	return err
}

// Signal commits a signal of its own, and settles.
func (n *Node) Signal(ctx context.Context, topic string, payload []byte) error {
	if !n.Shared() {
		return nil
	}
	err := n.db.Transact(ctx, func(tx *sqlx.Tx) error { return n.SignalIn(ctx, tx, topic, payload) })
	if err == nil {
		n.Settle(ctx)
	}
	return err
}

// Settle returns once the others have heard every signal committed so far. It
// waits at most a second, after which one that has not trusts none of its caches.
func (n *Node) Settle(ctx context.Context) { n.AskOthers(ctx, settleMessage, nil) }

// skipSignals passes over what happened before anything was cached.
func (n *Node) skipSignals(ctx context.Context) error {
	latest, err := db.All[signal](ctx, n.db.Aside, `SELECT * FROM signals ORDER BY id DESC LIMIT 1`)
	if len(latest) > 0 {
		n.signals.last = latest[0]
	}
	return err
}

func (n *Node) catchUp(ctx context.Context) error {
	// A cancelled query would cost the connection, which all of the node's work shares.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), outagePatience)
	defer cancel()
	called, s := time.Since(n.started), &n.signals
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Duration(n.heardAt.Load()) > called {
		return nil
	}
	asOf := time.Since(n.started)
	found, err := db.All[signal](ctx, n.db.Aside, `SELECT * FROM signals WHERE id >= $1 ORDER BY id`, s.last.ID)
	if err != nil {
		return err
	}
	switch known := len(found) > 0 && found[0].ID == s.last.ID && found[0].Sender == s.last.Sender; {
	case known:
		found = found[1:]
	case s.last.ID > 0 || len(found) > 0 && found[0].ID > 1: // They were pruned, or the database went back to a standby's state.
		s.last, found = signal{}, nil
		if err := n.skipSignals(ctx); err != nil {
			s.last.ID = 1 // No signal has this sender, so the next try comes here again.
			return err
		}
		for topic := range s.hearers {
			s.hear(topic, nil)
		}
	}
	for _, next := range found {
		if s.last = next; next.Sender != n.ID {
			s.hear(next.Topic, append([]byte{}, next.Payload...))
		}
	}
	n.heardAt.Store(int64(asOf))
	n.heard.Ring()
	return nil
}

func (s *signals) hear(topic string, payload []byte) {
	for _, hear := range s.hearers[topic] {
		hear(payload)
	}
}
