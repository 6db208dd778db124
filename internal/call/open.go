package call

import (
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

func (j *job) weight() int { return 1 + j.asked.Size()/bytesPerCall }

func (j *job) tooManyOpen() *wire.Message {
	j.refuse()
	return j.failure("The call did not run. Too many of this person's calls are under way: the limit is %d, and a large one counts as several. Retry when some have ended.",
		j.path.MaxOpenCalls)
}
