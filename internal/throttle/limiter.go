package throttle

import (
	"context"
	"crypto/sha256"
	"strconv"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
)

// Limiter allows each key a burst of tries, and then one in each interval, on all replicas together: the key's
// Home counts them. Its memory is bounded, whatever the keys. Its methods may ask another replica, so no transaction should wait for them.
type Limiter struct {
	node          *cluster.Node
	taking, freed string // the names of its messages
}

// NewShared returns a limiter that has seen no key. Its name must be the only one of its kind on the node.
func NewShared(node *cluster.Node, name string, burst int, interval time.Duration) *Limiter {
	l, tries := &Limiter{node, "throttle.take " + name, "throttle.return " + name}, newBuckets(burst, interval)
	node.Handle(l.taking, func(_ context.Context, key []byte) ([]byte, error) {
		return strconv.AppendInt(nil, int64(tries.take(key)), 10), nil
	})
	node.Handle(l.freed, func(_ context.Context, key []byte) ([]byte, error) {
		tries.giveBack(key)
		return nil, nil
	})
	return l
}

// Take uses one of the key's tries and returns 0. If it has none, Take returns the time until it has one.
func (l *Limiter) Take(key string) (wait time.Duration) {
	nanoseconds, _ := strconv.ParseInt(string(l.ask(l.taking, key)), 10, 64)
	return time.Duration(nanoseconds)
}

// Return gives back a try that should not count.
func (l *Limiter) Return(key string) { l.ask(l.freed, key) }

// ask sends a digest, since a stranger chooses the key and its length.
func (l *Limiter) ask(message, key string) []byte {
	digest := sha256.Sum256([]byte(key))
	answer, _ := l.node.AskHome(context.Background(), string(digest[:]), message, digest[:]) // This replica answers if no other does, and cannot fail.
	return answer
}
