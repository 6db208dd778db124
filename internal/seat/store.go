package seat

import (
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	topicMoved = "seat"
	// patience is how long a request waits for the database to say where its member is.
	patience = 5 * time.Second
)

// find returns the replica that has a seat, and gives the seat to one if none can.
func (all *Seats) find(ctx context.Context, s *Seat) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience) // Other requests wait for this one's answer.
	defer cancel()
	if replica, err := stored(ctx, all.DB.Read, s); err == nil && all.canSeat(replica, s.unreachable) {
		return replica
	}
	return all.give(ctx, s, all.choose(s.memberID, s.unreachable))
}

// confirm tries again, in the background, to store a seat that is only a guess. Other replicas may go by a row that differs.
func (all *Seats) confirm(ctx context.Context, s *Seat) {
	if at := s.retryAt.Load(); at == nil || time.Now().Before(*at) || !s.retryAt.CompareAndSwap(at, nil) {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		if all.give(ctx, s, s.Replica) != s.Replica {
			all.forget(s)
		}
	}()
}

// give stores a seat at the chosen replica, unless another has it, and returns the one that does.
func (all *Seats) give(ctx context.Context, s *Seat, chosen string) string {
	err := all.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		replica, err := stored(ctx, tx, s)
		if err != nil {
			return err
		} else if all.canSeat(replica, s.unreachable) {
			chosen = replica
			return nil
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO seats (member_id, org_id, replica_id) VALUES ($1, $2, $3)
			ON CONFLICT (member_id) DO UPDATE SET replica_id = excluded.replica_id`, s.memberID, s.orgID, chosen)
		if err != nil {
			return err
		}
		return all.Node.SignalIn(ctx, tx, topicMoved, []byte(s.memberID+" "+chosen))
	})
	if err != nil { // The other replicas will choose the same, unless one comes or goes.
		all.Logger.Warn("a member's replica could not be stored", "error", err)
		s.retryAt.Store(new(time.Now().Add(time.Second)))
	}
	return chosen
}

func stored(ctx context.Context, q db.Querier, s *Seat) (replica string, err error) {
	return db.One[string](ctx, q, "seat", `SELECT COALESCE(MAX(replica_id), '') FROM seats WHERE org_id = $1 AND member_id = $2`, s.orgID, s.memberID)
}

func (all *Seats) choose(memberID, unreachable string) string {
	for _, replica := range append([]string{all.Node.Home(memberID), all.Node.ID}, all.Node.Others()...) {
		if all.canSeat(replica, unreachable) {
			return replica
		}
	}
	return all.Node.ID
}

// Lapse gives up the seats that nobody uses, so that members spread over the replicas that have joined since.
func (all *Seats) Lapse(ctx context.Context, _ time.Time) error {
	const perTransaction = 200
	for unused := range slices.Chunk(all.matching(func(s *Seat) bool { return s.unusedFor() > all.Life }), perTransaction) {
		err := all.DB.Transact(ctx, func(tx *sqlx.Tx) error {
			for _, s := range unused {
				_, err := tx.ExecContext(ctx, `DELETE FROM seats WHERE org_id = $1 AND member_id = $2 AND replica_id = $3`, s.orgID, s.memberID, all.Node.ID)
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, s := range unused {
			all.forget(s)
		}
	}
	return nil
}

// Leave gives up this replica's seats, after the node has left. It returns once the others know.
func (all *Seats) Leave(ctx context.Context) {
	if !all.Node.Shared() {
		return
	}
	all.leaving.Store(true)
	if !all.HasHeir() {
		return
	}
	vacated := []byte(" " + all.Node.ID)
	err := all.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM seats WHERE replica_id = $1`, all.Node.ID); err != nil {
			return err
		}
		return all.Node.SignalIn(ctx, tx, topicMoved, vacated)
	})
	if err != nil {
		all.Logger.Warn("members could not be handed to other replicas", "error", err)
	}
	all.hear(vacated)
	all.Node.Settle(ctx)
}
