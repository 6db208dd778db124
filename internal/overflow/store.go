package overflow

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"
)

// What is kept. The oldest goes first, and a member's own before anyone else's.
const (
	Life = 15 * time.Minute

	maxRestBytes   = 8 << 20
	maxMemberBytes = 16 << 20
	maxTotalBytes  = 64 << 20
	minCharge      = 16 << 10 // so that the bytes also bound the count
)

// Reader is the one caller who may read a rest.
type Reader struct{ MemberID, KeyID, Agent, Conversation string }

// Rest is the part of a result that was cut off.
type Rest struct {
	Reader
	ConnectionID, Tool string // where it came from
	Text               string
	Lost               int // the bytes after Text that were too many to keep
}

// Page returns at most limit bytes of the text from the character at offset, and the offset after them.
func (r Rest) Page(offset, limit int) (page string, next int) {
	offset = runeStart(r.Text, offset)
	page = Head(r.Text[offset:], limit)
	return page, offset + len(page)
}

// Store holds rests in memory only. Its zero value is ready.
type Store struct {
	mu   sync.Mutex
	kept []*kept // oldest first
}

// Kept is a rest as one store hands it to another.
type Kept struct {
	Rest
	ID   string
	Left time.Duration // of its life
}

type kept struct {
	Rest
	id     string
	until  time.Time
	expiry *time.Timer
}

func (k *kept) charge() int { return max(len(k.Text), minCharge) }

// Keep returns the id under which the rest can be read.
func (s *Store) Keep(r Rest) (id string) {
	text := strings.Clone(Head(r.Text, maxRestBytes)) // A substring would hold on to the whole.
	r.Text, r.Lost = text, len(r.Text)-len(text)
	id = "res_" + strings.ToLower(rand.Text()[:12])
	s.Put(Kept{r, id, Life})
	return id
}

// All returns the rests, oldest first.
func (s *Store) All() (all []Kept) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, k := range s.kept {
		all = append(all, Kept{k.Rest, k.id, time.Until(k.until)})
	}
	return all
}

// Put keeps a rest that already has its id.
func (s *Store) Put(r Kept) {
	k := &kept{Rest: r.Rest, id: r.ID, until: time.Now().Add(r.Left)}
	s.mu.Lock()
	defer s.mu.Unlock()
	k.expiry = time.AfterFunc(r.Left, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.kept = slices.DeleteFunc(s.kept, func(other *kept) bool { return other == k })
	})
	s.kept = append(s.kept, k)
	s.trim(maxMemberBytes, func(other *kept) bool { return other.MemberID == r.MemberID })
	s.trim(maxTotalBytes, func(*kept) bool { return true })
}

// trim drops the oldest of the rests that count, until they are within the limit.
func (s *Store) trim(limit int, counts func(*kept) bool) {
	excess := -limit
	for _, k := range s.kept {
		if counts(k) {
			excess += k.charge()
		}
	}
	s.kept = slices.DeleteFunc(s.kept, func(k *kept) bool {
		drop := excess > 0 && counts(k)
		if drop {
			excess -= k.charge()
			k.expiry.Stop()
		}
		return drop
	})
}

// Get returns a rest, if it is still there and is that reader's.
func (s *Store) Get(reader Reader, id string) (Rest, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, k := range s.kept {
		if k.id == id && k.Reader == reader {
			return k.Rest, true
		}
	}
	return Rest{}, false
}
