package identity

import (
	"math"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
)

// addressKept is how long an address stays familiar after a sign-in from it.
const addressKept = 90 * 24 * time.Hour

// attempts limits wrong guesses at passwords. One address uses up an account's
// tries more slowly than they return, so it alone cannot keep the person out.
type attempts struct{ byPair, byAddress, byAccount *throttle.Limiter }

func newAttempts(node *cluster.Node) attempts {
	return attempts{
		byPair:    throttle.NewShared(node, "passwords by pair", 5, 2*time.Minute),
		byAddress: throttle.NewShared(node, "passwords by address", 30, 10*time.Second),
		byAccount: throttle.NewShared(node, "passwords by account", 20, time.Minute),
	}
}

// begin counts an attempt before it is judged, so that many at once gain nothing; forgive takes that back.
// From a familiar address, the guesses that others have made at the account do not count.
func (a attempts) begin(account, address string, isFamiliar bool) (forgive func(), err error) {
	type try struct {
		limiter *throttle.Limiter
		key     string
	}
	tries := []try{{a.byAddress, address}, {a.byPair, address + " " + account}}
	if !isFamiliar {
		tries = append(tries, try{a.byAccount, account})
	}
	giveBack := func(taken []try) {
		for _, t := range taken {
			t.limiter.Return(t.key)
		}
	}
	for i, t := range tries {
		if wait := t.limiter.Take(t.key); wait > 0 {
			giveBack(tries[:i])
			return nil, fault.New(fault.RateLimited, "too many wrong passwords; try again in %.0f s", math.Ceil(wait.Seconds()))
		}
	}
	return func() { giveBack(tries) }, nil
}
