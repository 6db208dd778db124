package run

import (
	"context"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/model"
)

const (
	// pollEvery is how soon a follower learns of what another replica stores, if its message was lost.
	pollEvery    = time.Second
	pollsPerPing = 15
)

// Event is one of: a piece of the reply that is being written, a stored message, or the run's status.
// An empty one keeps a proxy from closing a quiet stream. The deltas before an assistant's message add up to its text.
type Event struct {
	Delta   *Delta
	Message *Message
	Run     *Run
}

// Delta is a piece of a reply.
type Delta struct {
	Kind model.Kind `json:"kind" enum:"text,reasoning"`
	Text string     `json:"text"`
}

// follower is one reader's place in a run.
type follower struct {
	*Runs
	actor *identity.Actor
	id    string
	news  *feed
	emit  func(Event) error // nil if only the end matters

	seq  int64
	sent [len(streamed)]int // bytes of the reply that follows seq
}

// Await returns a run once it has ended or waits; or as it is, if Jackfield stops.
func (s *Runs) Await(ctx context.Context, actor *identity.Actor, id string) (Run, error) {
	return s.Follow(ctx, actor, id, Following{}, nil)
}

// Following says what to follow.
type Following struct {
	After        int64 `query:"after" doc:"Only the messages after this seq."`
	ThroughWaits bool  `query:"through_waits" doc:"Stays open while the run waits, until it ends."`
}

// Follow is Await that gives emit the run, its messages and deltas as they come, and the run again whenever its status or waits change.
func (s *Runs) Follow(ctx context.Context, actor *identity.Actor, id string, o Following, emit func(Event) error) (run Run, err error) {
	news, leave := s.joinFeed(id)
	defer leave()
	f, polls := &follower{Runs: s, actor: actor, id: id, news: news, emit: emit, seq: o.After}, time.NewTicker(pollEvery)
	defer polls.Stop()
	for seen, ticks := -1, 0; ; {
		news.mu.Lock()
		changed, stored, after, reply := news.changed.Next(), news.stored, news.after, news.reply
		news.mu.Unlock()
		if stored != seen {
			switch now, err := f.catchUp(ctx, run); {
			case db.IsAway(err) && run.ID != "": // The run goes on, and a caller who got an error would start it again.
			case err != nil, now.Status.Ended(), now.Status == Waiting && !o.ThroughWaits:
				return now, err
			default:
				run, seen = now, stored
			}
		}
		if emit != nil && run.MayRead && after == f.seq {
			if err := f.sendRest(reply); err != nil {
				return run, err
			}
		}
		select {
		case <-changed:
		case <-polls.C:
			if s.workerOn(id) == nil {
				if seen = -1; emit == nil && s.isDraining() && !s.Seats.HasHeir() { // It is left for the next process, and the stop may be waiting for this caller's own run.
					return f.catchUp(ctx, run)
				}
			}
			if ticks++; emit != nil && ticks%pollsPerPing == 0 {
				if err := emit(Event{}); err != nil {
					return run, err
				}
			}
		case <-f.actor.Outdated():
			if f.actor, err = s.Directory.Current(ctx, f.actor); err != nil {
				return run, err
			}
			seen = -1
		case <-s.stopped.Done():
			return f.catchUp(ctx, run)
		case <-ctx.Done():
			return run, ctx.Err()
		}
	}
}

// catchUp reads the run before its messages, so that an ended run has all of them.
func (f *follower) catchUp(ctx context.Context, before Run) (Run, error) {
	r, err := find(ctx, f.DB.Read, f.actor, f.id)
	if err != nil {
		return before, err
	}
	run := r.view(f.actor)
	if r.Status != Running {
		if run, err = f.complete(ctx, f.actor, r); err != nil {
			return before, err
		}
	}
	if f.emit == nil {
		return run, nil
	}
	if run.MayRead {
		f.mirror(f.news, r)
	}
	isNews := run.Status != before.Status || waitIDs(run) != waitIDs(before)
	if isNews && run.Status == Running {
		err = f.emit(Event{Run: &run})
	}
	if err == nil && run.MayRead {
		err = f.sendMessages(ctx)
	}
	if err == nil && isNews && run.Status != Running {
		err = f.emit(Event{Run: &run})
	}
	return run, err
}

func waitIDs(r Run) (ids string) {
	for _, w := range r.Waits {
		ids += w.ID
	}
	return ids
}

func (f *follower) sendMessages(ctx context.Context) error {
	entries, err := db.All[authored](ctx, f.DB.Read, selectMessages+` AND e.run_id = $2 AND e.seq > $3 ORDER BY e.seq`, f.actor.OrgID, f.id, f.seq)
	for i := 0; i < len(entries) && err == nil; i++ {
		e := entries[i]
		if e.Role == model.Assistant {
			var whole [len(streamed)][]byte
			for k, kind := range streamed {
				for _, part := range e.Body.Parts {
					if part.Kind == kind {
						whole[k] = append(whole[k], part.Text...)
					}
				}
			}
			err = f.sendRest(whole)
		}
		if f.seq, f.sent = e.Seq, [len(streamed)]int{}; err == nil {
			err = f.emit(Event{Message: new(e.view(f.actor))})
		}
	}
	return err
}

// sendRest sends what the follower lacks of a reply.
func (f *follower) sendRest(reply [len(streamed)][]byte) error {
	for i, kind := range streamed {
		if len(reply[i]) > f.sent[i] {
			rest := strings.ToValidUTF8(string(reply[i][f.sent[i]:]), "")
			f.sent[i] = len(reply[i])
			if err := f.emit(Event{Delta: &Delta{kind, rest}}); err != nil {
				return err
			}
		}
	}
	return nil
}
