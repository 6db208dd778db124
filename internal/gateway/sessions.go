package gateway

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// maxSessionsPerKey bounds the memory that one key can take. Past it, the key's idlest sessions end.
const maxSessionsPerKey = 20_000

// sessions holds the sessions of hosts that began with initialize.
type sessions struct {
	mu     sync.RWMutex
	byID   map[string]*session
	perKey map[string]int
	// ending, if set, is told of a session before it is forgotten.
	ending func(*session)
}

func (all *sessions) get(id string) *session {
	all.mu.RLock()
	defer all.mu.RUnlock()
	return all.byID[id]
}

func (all *sessions) count() int {
	all.mu.RLock()
	defer all.mu.RUnlock()
	return len(all.byID)
}

func (all *sessions) add(s *session) {
	all.mu.Lock()
	all.byID[s.host.ID] = s
	all.perKey[s.keyID]++
	full := all.perKey[s.keyID] > maxSessionsPerKey
	all.mu.Unlock()
	if !full {
		return
	}
	others := all.matching(func(other *session) bool { return other.keyID == s.keyID })
	slices.SortFunc(others, func(a, b *session) int { return cmp.Compare(b.host.IdleFor(), a.host.IdleFor()) })
	for _, idle := range others[:len(others)/10] {
		all.end(idle)
	}
}

func (all *sessions) end(s *session) {
	if all.ending != nil {
		all.ending(s)
	}
	all.mu.Lock()
	if all.byID[s.host.ID] == s {
		delete(all.byID, s.host.ID)
		if all.perKey[s.keyID]--; all.perKey[s.keyID] == 0 {
			delete(all.perKey, s.keyID)
		}
	}
	all.mu.Unlock()
	s.close()
}

func (all *sessions) expire(after time.Duration) {
	for _, s := range all.matching(func(s *session) bool { return s.host.IdleFor() > after }) {
		all.end(s)
	}
}

func (all *sessions) matching(test func(*session) bool) (found []*session) {
	all.mu.RLock()
	defer all.mu.RUnlock()
	for _, s := range all.byID {
		if test(s) {
			found = append(found, s)
		}
	}
	return found
}
