package call

import (
	"math"
	"sync"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// A request is held in memory while it lasts, so it counts once more for each so many bytes.
const bytesPerCall = 128 << 10

// openCalls keeps any one member from filling the process with requests that do not end.
type openCalls struct {
	mu       sync.Mutex
	byMember map[string]int
}

// enter admits a member's only request whatever its weight.
func (o *openCalls) enter(member string, weight, limit int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	open := o.byMember[member]
	if open > 0 && open+weight > limit {
		return false
	}
	o.byMember[member] = open + weight
	return true
}

func (o *openCalls) leave(member string, weight int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byMember[member] -= weight; o.byMember[member] == 0 {
		delete(o.byMember, member)
	}
}

// enter counts the job among its member's open calls, if there is room.
func (j *job) enter() bool {
	weight, limit := 1+j.asked.Size()/bytesPerCall, j.path.MaxOpenCalls
	if j.awaited != nil { // It was let in before it waited.
		limit = math.MaxInt
	}
	if !j.path.open.enter(j.caller.Actor.MemberID, weight, limit) {
		return false
	}
	j.weight = weight
	return true
}

// leave ends that, unless it has ended or been passed on.
func (j *job) leave() {
	if j.weight > 0 {
		j.path.open.leave(j.caller.Actor.MemberID, j.weight)
		j.weight = 0
	}
}

func (j *job) tooManyOpen() *wire.Message {
	j.refuse()
	return j.failure("The call did not run. Too many of this person's calls are under way: the limit is %d, and a large one counts as several. Retry when some have ended.",
		j.path.MaxOpenCalls)
}
