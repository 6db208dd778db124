package cluster

import (
	"context"
	"sync"
)

// homePatience leaves a Home the time to ask the others in its turn.
const homePatience = 2 * trustedFor

// AskOthers asks every other replica at once, and returns the answers that came within a second.
func (n *Node) AskOthers(ctx context.Context, name string, payload []byte) (answers [][]byte) {
	others := n.peers()
	if len(others) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, trustedFor)
	defer cancel()
	var asking sync.WaitGroup
	var mu sync.Mutex
	for _, p := range others {
		asking.Go(func() {
			if answer, err := n.Ask(ctx, p.ID, name, payload); err == nil {
				mu.Lock()
				defer mu.Unlock()
				answers = append(answers, answer)
			}
		})
	}
	asking.Wait()
	return answers
}

// AskHome asks a key's Home or, when that does not answer, the replica that would follow it, and at last this one.
// So a message may be acted on twice.
func (n *Node) AskHome(ctx context.Context, key, name string, payload []byte) ([]byte, error) {
	// A replica that has died costs one try to find its connection broken, and one to be refused another.
	for range 2 * len(n.peers()) {
		home := n.peer(n.Home(key))
		if home == nil {
			break
		}
		patience, cancel := context.WithTimeout(ctx, homePatience)
		answer, err := n.Ask(patience, home.ID, name, payload)
		isSilent := patience.Err() != nil
		if cancel(); err == nil || ctx.Err() != nil {
			return answer, err
		}
		if isSilent {
			home.unreachable.Store(true)
		}
	}
	return n.answer(ctx, name, payload)
}
