package run

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/seat"
)

// These messages only make things prompt: sweeps and followers also poll.
const (
	dueMessage    = "run.due"
	storedMessage = "run.stored" // the payload is the run's id
	replyMessage  = "run.reply"

	// replyGap gathers a fast model's deltas into fewer messages.
	replyGap = 20 * time.Millisecond
)

func (s *Runs) answerReplicas() {
	s.Node.Handle(dueMessage, func(context.Context, []byte) ([]byte, error) {
		s.kick()
		return nil, nil
	})
	s.Node.Handle(storedMessage, func(_ context.Context, id []byte) ([]byte, error) {
		s.mu.Lock()
		f := s.feeds[string(id)]
		s.mu.Unlock()
		if f != nil {
			f.noteStored()
		}
		return nil, nil
	})
	s.Node.Handle(replyMessage, s.serveReply)
	s.Node.OnChange(s.kick)
}

func (s *Runs) hasReplicas() bool { return len(s.Node.Others()) > 0 }

// isPlacedHere reports whether a run is this replica's to take: it has the member's sessions
// with servers, and their parked calls. One that has been left lying is anyone's.
func (s *Runs) isPlacedHere(ctx context.Context, r row) (isHere bool) {
	if !s.hasReplicas() || time.Since(r.DueAt.Time) > lease {
		return true
	}
	_ = s.Seats.Visit(ctx, r.OrgID, r.MemberID, func(at *seat.Seat) error {
		isHere = at.IsHere()
		return nil
	})
	return isHere
}

// kickAll is for a run that has fallen due, which any replica may be the one to take.
func (s *Runs) kickAll() {
	s.kick()
	s.Node.Tell(dueMessage, nil)
}

func (w *worker) noteStored() {
	w.feed.noteStored()
	w.Node.Tell(storedMessage, []byte(w.ID))
}

// newClaim begins with the replica's id, so that followers know whom to ask for the reply.
func (s *Runs) newClaim() string { return s.Node.ID + "." + rand.Text() }

// replyPlace is how much of a run's reply a replica has.
type replyPlace struct {
	RunID string
	After int64
	Have  [len(streamed)]int
}

// replyRest is what it lacks: all of the reply, if that follows another message than it thought.
type replyRest struct {
	After int64
	Rest  [len(streamed)][]byte
}

// serveReply answers once the model has written more.
func (s *Runs) serveReply(ctx context.Context, payload []byte) ([]byte, error) {
	var place replyPlace
	if err := json.Unmarshal(payload, &place); err != nil {
		return nil, err
	}
	f, leave := s.joinFeed(place.RunID)
	defer leave()
	for polls := time.Tick(pollEvery); ; {
		f.mu.Lock()
		changed, found, isNews := f.changed.Next(), replyRest{f.after, f.reply}, f.after != place.After
		f.mu.Unlock()
		for i, have := range place.Have {
			if found.After == place.After {
				found.Rest[i] = found.Rest[i][min(have, len(found.Rest[i])):]
			}
			isNews = isNews || len(found.Rest[i]) > 0
		}
		if isNews {
			return json.Marshal(found)
		}
		select {
		case <-changed:
		case <-polls:
			if s.workerOn(place.RunID) == nil {
				return nil, errors.New("the run is not worked on here")
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// mirror has a feed show the reply that another replica's worker is getting, for as long as it has users.
func (s *Runs) mirror(f *feed, r row) {
	replica, _, _ := strings.Cut(r.Claim, ".")
	if replica == s.Node.ID || !s.Node.Alive(replica) || f.mirrored.Swap(r.Claim) == r.Claim {
		return
	}
	go func() {
		defer f.mirrored.CompareAndSwap(r.Claim, "")
		var reply [len(streamed)][]byte
		for place := (replyPlace{RunID: r.ID}); ; time.Sleep(replyGap) {
			payload, _ := json.Marshal(place) // Strings and numbers always encode.
			answer, err := s.Node.Ask(f.life, replica, replyMessage, payload)
			var got replyRest
			if err != nil || json.Unmarshal(answer, &got) != nil || f.mirrored.Load() != r.Claim {
				return
			}
			if got.After != place.After {
				reply, place.After = [len(streamed)][]byte{}, got.After
			}
			for i := range reply {
				reply[i] = append(reply[i], got.Rest[i]...)
				place.Have[i] = len(reply[i])
			}
			if s.workerOn(r.ID) == nil {
				f.change(func() { f.after, f.reply = place.After, reply })
			}
		}
	}()
}
