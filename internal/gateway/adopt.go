package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"math/rand/v2"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// adopt returns a session that another replica may have had until now, or nil if it has ended or is not the caller's.
func (x *exchange) adopt(id string) (*session, error) {
	adopted, err, _ := x.shelf.adopting.Do(x.actor.KeyID+" "+x.r.URL.Path+" "+id, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(x.r.Context()), shelfPatience)
		defer cancel()
		return x.takeFromShelf(ctx, id)
	})
	return adopted.(*session), err
}

func (x *exchange) takeFromShelf(ctx context.Context, id string) (*session, error) {
	s := x.sessions.get(id)
	if s != nil && (!s.seat.Load().HasEnded() || s.keyID != x.actor.KeyID || s.scope != x.scope) {
		return s, nil
	}
	if x.shelf.isPending(id) { // What we know is newer than the row.
		if s != nil {
			s.seat.Store(x.seat)
		}
		return s, nil
	}
	state, seenAt, err := x.readRow(ctx, id)
	if state == nil {
		if s != nil && err == nil {
			x.sessions.end(s)
		}
		return nil, err
	}

	isNew := s == nil
	if isNew {
		s = newSession(x.actor, x.scope)
		s.host.ID, s.greeting, s.lists = id, greeting{state.Revision, state.Capabilities, state.Client}, state.Lists
		// An answer to a question of the former holder's must not pass for one to ours.
		s.asked = 1<<20 + rand.IntN(1<<30) //nolint:gosec // It is no secret.
	}
	s.level.Store(state.Level)
	s.subscriptions.replace(x.Path, state.Followed, s.host.Peer.Notify)
	s.shelvedAt.Store(seenAt.UnixMicro())
	s.wasAdopted.Store(true)
	if s.seat.Store(x.seat); isNew {
		x.sessions.add(s)
	}
	return s, nil
}

func (x *exchange) readRow(ctx context.Context, id string) (state *shelved, seenAt db.Time, err error) {
	rows, err := db.All[struct {
		Sealed string
		SeenAt db.Time
	}](ctx, x.DB.Read, `SELECT sealed, seen_at FROM host_sessions WHERE org_id = $1 AND id = $2 AND seen_at >= $3`,
		x.actor.OrgID, id, x.abandonedBefore(time.Now()))
	if err != nil {
		return nil, seenAt, err
	}
	for _, row := range rows {
		if plain, err := x.Vault.Open(row.Sealed, sealContext(id, x.actor.KeyID, x.scope)...); err == nil {
			err = json.Unmarshal(plain, &state)
			return state, row.SeenAt, err
		}
	}
	return nil, seenAt, nil
}

// passOn gives an answer or a cancellation that has no use here, or else the session's end, to the other
// replicas: one that had the session before may still be finishing its calls, or one may just have adopted it.
func (x *exchange) passOn(s *session, m *wire.Message) {
	if !s.wasAdopted.Load() && !x.seat.HasEnded() {
		return
	}
	payload := []byte(s.host.ID + " ")
	if m != nil {
		payload = m.Append(payload)
	}
	x.askOthers(x.r.Context(), askPassOn, payload)
}

func (g *Gateway) takePassedOn(_ context.Context, payload []byte) ([]byte, error) {
	id, message, _ := bytes.Cut(payload, []byte(" "))
	s := g.sessions.get(string(id))
	if s == nil {
		return nil, nil
	} else if len(message) == 0 {
		g.sessions.end(s)
		return nil, nil
	}
	m, malformed := g.Limits.FromHost(message)
	switch {
	case malformed != nil:
		return nil, malformed
	case m.Method == wire.Cancelled:
		s.cancel(m.Body.Get("requestId"))
	default:
		s.answered(m)
	}
	return nil, nil
}
