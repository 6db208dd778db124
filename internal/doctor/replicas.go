package doctor

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"
)

const (
	pingMessage = "doctor.ping"
	viewMessage = "doctor.view"
	pingTimeout = 5 * time.Second
)

// view is what a replica says of itself.
type view struct {
	Version, PublicURL string
	Unreached          map[string]string // why, by replica
}

func (d *Doctor) answerReplicas() {
	d.Node.Handle(pingMessage, func(context.Context, []byte) ([]byte, error) { return nil, nil })
	d.Node.Handle(viewMessage, func(ctx context.Context, _ []byte) ([]byte, error) {
		_, unreached := d.ask(ctx, d.Node.Others(), pingMessage, pingTimeout)
		return json.Marshal(view{d.Version, d.PublicURL, unreached})
	})
}

func (d *Doctor) ask(ctx context.Context, ids []string, message string, within time.Duration) (answers map[string][]byte, failures map[string]string) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	var (
		asking sync.WaitGroup
		mu     sync.Mutex
	)
	answers, failures = map[string][]byte{}, map[string]string{}
	for _, id := range ids {
		asking.Go(func() {
			answer, err := d.Node.Ask(ctx, id, message, nil)
			mu.Lock()
			defer mu.Unlock()
			if answers[id] = answer; err != nil {
				failures[id] = err.Error()
			}
		})
	}
	asking.Wait()
	return answers, failures
}

// replicas has each replica try every other, since a firewall may let one through and not the next.
func (d *Doctor) replicas(ctx context.Context) (all []Finding) {
	if !d.Node.Shared() {
		return nil
	}
	ids := slices.Sorted(slices.Values(append(d.Node.Others(), d.Node.ID)))
	answers, failures := d.ask(ctx, ids, viewMessage, 2*pingTimeout)
	views := map[string]view{}
	for id, answer := range answers {
		if v := (view{}); json.Unmarshal(answer, &v) == nil {
			views[id] = v
		}
	}
	for _, id := range ids {
		var found []Finding
		switch v, answered := views[id]; {
		case !answered:
			found = append(found, replicaUnreached.Of(id, d.Node.ID, failures[id]))
		case v.PublicURL != d.PublicURL:
			found = append(found, replicaDiffers.Of(id, v.PublicURL))
		case v.Version != d.Version:
			found = append(found, replicaVersion.Of(id, v.Version))
		}
		for _, other := range ids {
			if why, failed := views[other].Unreached[id]; failed && (other != d.Node.ID || failures[id] == "") {
				found = append(found, replicaUnreached.Of(id, other, why))
			}
		}
		all = append(all, Replica.orWell(id, found)...)
	}
	return all
}
