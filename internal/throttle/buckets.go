// Package throttle limits how often strangers may try something, and says which address a request is from.
package throttle

import (
	"hash/maphash"
	"sync"
	"time"
)

const (
	maxKeys        = 20_000
	evictionSample = 16
)

// buckets are the tries that one replica counts.
type buckets struct {
	burst    int
	interval time.Duration
	seed     maphash.Seed

	mu     sync.Mutex
	fullAt map[uint64]time.Time // when the key has its whole burst again
}

func newBuckets(burst int, interval time.Duration) *buckets {
	return &buckets{burst: burst, interval: interval, seed: maphash.MakeSeed(), fullAt: map[uint64]time.Time{}}
}

func (b *buckets) take(key []byte) (wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	id, now := maphash.Bytes(b.seed, key), time.Now()
	fullAt, known := b.fullAt[id]
	if fullAt.Before(now) {
		fullAt = now
	}
	if wait := fullAt.Sub(now) - time.Duration(b.burst-1)*b.interval; wait > 0 {
		return wait
	}
	if !known && len(b.fullAt) >= maxKeys {
		b.evict()
	}
	b.fullAt[id] = fullAt.Add(b.interval)
	return 0
}

func (b *buckets) giveBack(key []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	id := maphash.Bytes(b.seed, key)
	if fullAt := b.fullAt[id].Add(-b.interval); fullAt.After(time.Now()) {
		b.fullAt[id] = fullAt
	} else {
		delete(b.fullAt, id)
	}
}

// evict forgets the least used of a few keys, so that a flood of new ones does not free a key that is held up.
func (b *buckets) evict() {
	var least uint64
	seen := 0
	for id, fullAt := range b.fullAt {
		if seen == 0 || fullAt.Before(b.fullAt[least]) {
			least = id
		}
		if seen++; seen == evictionSample {
			break
		}
	}
	delete(b.fullAt, least)
}
