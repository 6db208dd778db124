package audit

import (
	"bytes"
	"slices"
	"sync"
)

// blockSize is the most calls, and the most words, in a block: their positions fit 16 bits.
const blockSize = 1 << 16

const wordsOfACall = 2*len(triple{}) + 1

// blockCalls is lowered by tests.
var blockCalls = blockSize

// The fields of a caller, and of a target.
const (
	orgField, memberField                         = 0, 1
	connectionIDField, connectionField, toolField = 0, 1, 2
)

// triple is a caller or a target, as positions in a block's words. A caller's last is the empty word.
type triple = [3]uint16

// block holds what can be filtered or counted of consecutive calls, a column for each field.
type block struct {
	words            []string
	callers, targets []triple

	ids, started   []int64
	caller, target []uint16
	agent          []uint16 // a word; as part of the caller, it would multiply those
	outcome        []uint8
	latency        []latencyBin

	earliest, latest int64 // of started
}

// draft is a block that can still change.
type draft struct {
	block
	running            int
	wordAt             map[string]uint16
	callerAt, targetAt map[[3]string]uint16
}

func newDraft() *draft {
	return &draft{wordAt: map[string]uint16{}, callerAt: map[[3]string]uint16{}, targetAt: map[[3]string]uint16{}}
}

func (d *draft) full() bool {
	return len(d.ids) == blockCalls || len(d.words) > blockSize-wordsOfACall
}

func (d *draft) add(id, started int64, r *Route, e ending) {
	if len(d.ids) == 0 {
		d.earliest, d.latest = started, started
	}
	d.earliest, d.latest = min(d.earliest, started), max(d.latest, started)
	d.ids, d.started = append(d.ids, id), append(d.started, started)
	d.caller = append(d.caller, d.intern(&d.callers, d.callerAt, [3]string{r.OrgID, r.MemberID}))
	d.agent = append(d.agent, d.internWord(r.Agent))
	d.target = append(d.target, d.intern(&d.targets, d.targetAt, [3]string{r.ConnectionID, r.Connection, r.Tool}))
	d.outcome, d.latency = append(d.outcome, uint8(e.outcome)), append(d.latency, binOf(e.duration))
	if e.outcome == Running {
		d.running++
	}
}

func (d *draft) intern(triples *[]triple, known map[[3]string]uint16, words [3]string) uint16 {
	if at, ok := known[words]; ok {
		return at
	}
	var t triple
	for i, word := range words {
		t[i] = d.internWord(word)
	}
	known[words], *triples = uint16(len(*triples)), append(*triples, t)
	return known[words]
}

func (d *draft) internWord(word string) uint16 {
	at, ok := d.wordAt[word]
	if !ok {
		at = uint16(len(d.words))
		d.wordAt[word], d.words = at, append(d.words, word)
	}
	return at
}

func (d *draft) setEnding(id int64, e ending) {
	i, found := slices.BinarySearch(d.ids, id)
	if !found {
		return
	}
	if Outcome(d.outcome[i]) == Running {
		d.running--
	}
	if e.outcome == Running {
		d.running++
	}
	d.outcome[i], d.latency[i] = uint8(e.outcome), binOf(e.duration)
}

// abandon ends the running calls whose outcome will never be written.
func (d *draft) abandon(isLost func(id int64) bool) {
	for i, outcome := range d.outcome {
		if Outcome(outcome) == Running && isLost(d.ids[i]) {
			d.setEnding(d.ids[i], ending{outcome: Unknown})
		}
	}
}

// snapshot returns a block that later changes leave alone. The other columns only grow.
func (d *draft) snapshot() *block {
	b := d.block
	b.outcome, b.latency = slices.Clone(b.outcome), slices.Clone(b.latency)
	return &b
}

var everyPosition = sync.OnceValue(func() []uint16 {
	positions := make([]uint16, blockSize)
	for i := range positions {
		positions[i] = uint16(i)
	}
	return positions
})

// matching returns the positions of the calls that q selects, reusing the memory of earlier ones.
func (b *block) matching(q *selection, positions []uint16) []uint16 {
	callers, agents, targets := b.having(b.callers, q.caller), b.being(q.agent), b.having(b.targets, q.target)
	if callers == nil || agents == nil || targets == nil {
		return positions[:0]
	}
	end, _ := slices.BinarySearch(b.ids, q.beforeID)
	if q.outcomes == anyOutcome && b.earliest >= q.since && b.latest < q.until && bytes.IndexByte(slices.Concat(callers, agents, targets), 0) < 0 {
		return append(positions[:0], everyPosition()[:end]...)
	}
	positions = slices.Grow(positions[:0], end)[:end]
	caller, agent, target, outcome := b.caller[:end], b.agent[:end], b.target[:end], b.outcome[:end]
	outcomes, since, until, found := q.outcomes, q.since, q.until, 0
	for i, started := range b.started[:end] {
		// Only the time is predictable enough for a branch.
		if started >= since && started < until {
			positions[found] = uint16(i)
			found += int(uint16(callers[caller[i]]&agents[agent[i]]&targets[target[i]]) & outcomes.bit(outcome[i]))
		}
	}
	return positions[:found]
}

// being gives 1 for the wanted word, or for all if it is empty. It returns nil if it is not there.
func (b *block) being(wanted string) []uint8 {
	if wanted == "" {
		return bytes.Repeat([]byte{1}, len(b.words))
	}
	at := slices.Index(b.words, wanted)
	if at < 0 {
		return nil
	}
	marks := make([]uint8, len(b.words))
	marks[at] = 1
	return marks
}

// having gives 1 for each triple with the wanted words, where an empty one is any. It returns nil if there are none.
func (b *block) having(triples []triple, wanted [3]string) []uint8 {
	marks := bytes.Repeat([]byte{1}, len(triples))
	for field, word := range wanted {
		if word == "" {
			continue
		}
		at := slices.Index(b.words, word)
		if at < 0 {
			return nil
		}
		for i := range triples {
			if int(triples[i][field]) != at {
				marks[i] = 0
			}
		}
	}
	if !slices.Contains(marks, 1) {
		return nil
	}
	return marks
}
