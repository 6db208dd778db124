package guard

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	// hostMemory is how long an outside host's model is taken to have what it read.
	hostMemory = 30 * time.Minute
	// conversationMemory runs from a conversation's last reading.
	conversationMemory = 10 * 365 * 24 * time.Hour
	// slack is added to what is stored, so that a busy reader costs one write in that time, and a restart forgets nothing early.
	slack      = time.Minute
	sweepEvery = 10 * time.Minute
	// readingSignal names a member who has begun to have a label.
	readingSignal = "guard.reading"
)

// reader is a conversation or else a member: one host may have a key for each endpoint, and a session for each request.
type reader struct {
	orgID, id string
	lasts     time.Duration
}

func readerOf(actor *identity.Actor, conversation string) reader {
	if conversation != "" {
		return reader{actor.OrgID, conversation, conversationMemory}
	}
	return reader{actor.OrgID, actor.MemberID, hostMemory}
}

// memory is one reader's latest reading under each of readLabels. The database always has at least as much.
//
// Among replicas, a member's memory is loaded again when another has signalled a label, and before one is
// taken to have run out. So only the first of a run of readings needs a signal.
type memory struct {
	sync.Mutex
	isShared bool
	isLoaded atomic.Bool // cleared without the lock, whose holder may be waiting for the replica that signals
	readings [len(readLabels)]reading
}

type reading struct {
	source string
	until  time.Time
	stored time.Time // in a shared memory, by this replica, which has seen to it that the others know
}

// Begin hears of the other replicas' readings from now on.
func (g *Guards) Begin() {
	g.Node.On(readingSignal, func(memberID []byte) {
		if m, ok := g.memories.Load(string(memberID)); ok {
			m.(*memory).isLoaded.Store(false)
		} else if memberID == nil {
			for _, m := range g.memories.Range {
				m.(*memory).isLoaded.Store(false)
			}
		}
	})
}

// memoryOf keeps only members' memories. Conversations are without number, and a run may go on in another process.
func (g *Guards) memoryOf(r reader) *memory {
	if r.lasts == conversationMemory {
		return new(memory)
	}
	known, ok := g.memories.Load(r.id)
	if !ok {
		known, _ = g.memories.LoadOrStore(r.id, &memory{isShared: g.Node.Shared()})
	}
	return known.(*memory)
}

// withMemory runs f with the reader's memory loaded and locked.
func (g *Guards) withMemory(ctx context.Context, r reader, f func(*memory) error) error {
	if err := g.Node.Current(ctx); err != nil {
		return err
	}
	m := g.memoryOf(r)
	m.Lock()
	defer m.Unlock()
	if !m.isLoaded.Swap(true) || m.isShared && slices.ContainsFunc(m.readings[:], reading.hasRunOut) {
		if err := g.load(ctx, r, m); err != nil {
			m.isLoaded.Store(false)
			return err
		}
	}
	return f(m)
}

func (r reading) hasRunOut() bool { return r.source != "" && !time.Now().Before(r.until) }

func (g *Guards) load(ctx context.Context, r reader, m *memory) error {
	rows, err := db.All[struct {
		Label     Label
		Source    string
		ExpiresAt db.Time
	}](ctx, g.DB.Read, `SELECT label, source, expires_at FROM readings WHERE org_id = $1 AND reader = $2 AND expires_at > $3`, r.orgID, r.id, db.Now())
	if err != nil {
		return err
	}
	for i := range m.readings {
		m.readings[i].source = ""
	}
	for _, row := range rows {
		reading := &m.readings[slices.Index(readLabels[:], row.Label)]
		if reading.source, reading.until = row.Source, row.ExpiresAt.Time; !m.isShared {
			reading.stored = reading.until
		}
	}
	return nil
}

// recall returns where the reader got each of readLabels, or "" for one that it has not read.
func (g *Guards) recall(ctx context.Context, r reader) (sources [len(readLabels)]string, err error) {
	err = g.withMemory(ctx, r, func(m *memory) error {
		for i, reading := range m.readings {
			if m.isShared || !reading.hasRunOut() { // A shared one may have been renewed since it was loaded.
				sources[i] = reading.source
			}
		}
		return nil
	})
	return sources, err
}

func (g *Guards) remember(ctx context.Context, r reader, label int, source string) error {
	return g.withMemory(ctx, r, func(m *memory) error {
		now := time.Now()
		reading, until := &m.readings[label], now.Add(r.lasts)
		if until.After(reading.stored) {
			isNews := m.isShared && reading.stored.Before(now.Add(slack)) // The others' clocks may be a little ahead.
			if err := g.store(ctx, r, readLabels[label], source, until.Add(slack), isNews); err != nil {
				return err
			}
			if isNews {
				g.Node.Settle(context.WithoutCancel(ctx))
			}
			reading.stored = until.Add(slack)
		}
		reading.source, reading.until = source, until
		return nil
	})
}

func (g *Guards) store(ctx context.Context, r reader, label Label, source string, until time.Time, isNews bool) error {
	return g.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		if err := g.sweep(ctx, tx); err != nil {
			return err
		}
		if isNews {
			if err := g.Node.SignalIn(ctx, tx, readingSignal, []byte(r.id)); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `
			INSERT INTO readings (org_id, reader, label, source, expires_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (org_id, reader, label) DO UPDATE SET source = excluded.source, expires_at = excluded.expires_at
			WHERE readings.expires_at < excluded.expires_at`,
			r.orgID, r.id, string(label), source, until.UnixMicro())
		return err
	})
}

// sweep now and then deletes what has expired.
func (g *Guards) sweep(ctx context.Context, tx *sqlx.Tx) error {
	now := time.Now()
	if now.Unix() < g.nextSweep.Load() {
		return nil
	}
	g.nextSweep.Store(now.Add(sweepEvery).Unix())
	_, err := tx.ExecContext(ctx, `DELETE FROM readings WHERE expires_at < $1`, now.UnixMicro())
	return err
}
