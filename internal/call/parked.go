package call

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// maxParked bounds the calls that wait for one member's answers, so that forgotten ones leave room for other calls.
const maxParked = 1000

// parked is a call to an older server on behalf of a stateless host. When the
// server asks something, the host's request is answered with input_required
// while the call lives on, to be picked up by the host's next request. Running
// the tool again instead would repeat what it has already done.
type parked struct {
	relay *relay
	done  chan *wire.Message
	asked chan struct{}
	// expiry is guarded by parking.mu.
	expiry *time.Timer

	mu        sync.Mutex
	attending *job // the request that the host has open, if any
	open      []*openQuestion
	count     int
}

type openQuestion struct {
	key      string
	question wire.Raw
	answer   chan wire.Object
}

func (j *job) runParked(ctx context.Context) *wire.Message {
	p := &parked{done: make(chan *wire.Message, 1), asked: make(chan struct{}, 1), attending: j}
	p.relay = j.newRelay(context.Background(), p) //nolint:contextcheck // It outlives the request.
	member, weight := j.caller.Actor.MemberID, j.weight
	j.weight = 0 // The call counts until it ends, and not only during this request.
	release := j.path.Seats.Hold(member)
	go func() {
		defer release()
		response := p.relay.run()
		j.path.open.leave(member, weight)
		p.done <- response
	}()
	return p.attend(ctx, j)
}

// resume gives a parked call the host's answers.
func (j *job) resume(ctx context.Context) *wire.Message {
	p := j.path.parking.take(j.state.Handle)
	if p == nil {
		j.refuse()
		return invalid("The call that this requestState continues has ended, or was already continued.")
	}
	answers := j.asked.Object("inputResponses")
	p.mu.Lock()
	p.attending = j
	p.open = slices.DeleteFunc(p.open, func(q *openQuestion) bool {
		answer := answers.Get(q.key)
		if answer != nil {
			q.answer <- wire.ObjectOf(answer)
		}
		return answer != nil
	})
	p.mu.Unlock()
	p.wake() // Whatever is still unanswered is asked again.
	return p.attend(ctx, j)
}

// attend waits, for one request of the host's, until the call ends or has questions.
func (p *parked) attend(ctx context.Context, j *job) *wire.Message {
	for {
		select {
		case response := <-p.done:
			return response
		case <-ctx.Done():
			p.relay.cancel(nil)
			return <-p.done
		case <-p.asked:
		}

		var questions wire.Object
		p.mu.Lock()
		for _, q := range p.open {
			questions, p.attending = append(questions, wire.Member{Name: q.key, Value: q.question}), nil
		}
		p.mu.Unlock()
		if questions == nil {
			continue
		}
		handle := j.path.parking.put(p)
		if handle == "" {
			p.relay.cancel(nil)
			return j.failure("More than %d of your calls are waiting for answers, so this one was cancelled.", maxParked)
		}
		return &wire.Message{Body: inputRequired(questions, j.sealState(requestState{Handle: handle}))}
	}
}

func (p *parked) wake() {
	select {
	case p.asked <- struct{}{}:
	default:
	}
}

// Notify reaches the host only while it has a request open, and under that request's token.
func (p *parked) Notify(m *wire.Message) {
	p.mu.Lock()
	j := p.attending
	p.mu.Unlock()
	if j == nil {
		return
	}
	if m.Method == wire.Progress {
		token := j.asked.Object("_meta").Get("progressToken")
		if token == nil {
			return
		}
		m.Body = m.Body.With("progressToken", token)
	}
	j.caller.Peer.Notify(m)
}

// Ask waits for the host to come back with the answer.
func (p *parked) Ask(ctx context.Context, method string, params wire.Object) (wire.Object, *wire.Error) {
	p.mu.Lock()
	p.count++
	q := &openQuestion{"q" + strconv.Itoa(p.count), question(method, params), make(chan wire.Object, 1)}
	p.open = append(p.open, q)
	p.mu.Unlock()
	p.wake()

	select {
	case answer := <-q.answer:
		return answer, nil
	case <-ctx.Done():
	case <-p.relay.ctx.Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = slices.DeleteFunc(p.open, func(other *openQuestion) bool { return other == q })
	return nil, wire.NewError(wire.CodeInternal, "The call ended before the host answered.")
}

// parking holds the calls whose hosts are away getting answers.
type parking struct {
	mu       sync.Mutex
	byHandle map[string]*parked
	byMember map[string]int
}

// put returns a handle that can be taken once, or "" if the member has too many.
func (k *parking) put(p *parked) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	member, handle := p.relay.caller.Actor.MemberID, rand.Text()
	if k.byMember[member] == maxParked {
		return ""
	}
	k.byMember[member]++
	k.byHandle[handle] = p
	p.expiry = time.AfterFunc(min(p.relay.inputTimeout(), max(p.relay.path.TotalTimeout, p.relay.path.InputTimeout)), func() {
		if k.take(handle) != nil {
			p.relay.cancel(nil)
		}
	})
	return handle
}

func (k *parking) take(handle string) *parked {
	k.mu.Lock()
	defer k.mu.Unlock()
	p := k.byHandle[handle]
	if p != nil {
		p.expiry.Stop()
		delete(k.byHandle, handle)
		k.byMember[p.relay.caller.Actor.MemberID]--
	}
	return p
}
