package gateway

import (
	"context"
	"strconv"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// listDigests remembers the lists that a host was last told of.
type listDigests [len(wire.Lists)]string

func digestsOf(t *toolset.Toolset, caller *call.Caller) (d listDigests) {
	for list := range d {
		d[list] = t.List(wire.List(list), wire.LastSession).Digest
	}
	// Where a server is relayed whole, so is each of its announcements, even of no change.
	if t.Server != "" && t.Parts[0].AllowsAll() {
		for list, echoes := range t.Parts[0].Server.Echoes(caller.Caller) {
			if echoes > 0 {
				d[list] += strconv.Itoa(echoes)
			}
		}
	}
	return d
}

// watcher is a host with a stream open for changes.
type watcher struct {
	caller        func() *call.Caller
	subscriptions *subscriptions
	// swap takes the current lists, and returns those that the host knew.
	swap    func(listDigests) listDigests
	changed func(wire.ListSpec)
}

// watch tells a host of changes to its toolset, until the stream should end: also when it loses the right to it.
func (x *exchange) watch(ctx context.Context, w watcher) {
	defer w.caller().Host.Hold()()
	parting, actor := x.parting(), x.actor
	for last := (*toolset.Toolset)(nil); ; {
		shared, own := x.Toolsets.Changed(actor)
		caller := w.caller()
		t, err := x.currentToolset(ctx, caller, last != nil)
		if err != nil {
			return
		}
		if caller.Actor.PersonID != actor.PersonID { // Then own is another person's.
			actor = caller.Actor
			continue
		}
		var echoed <-chan struct{}
		if t.Server != "" {
			echoed = t.Parts[0].Server.Echoed()
		}
		current := digestsOf(t, caller)
		known := w.swap(current)
		for list, spec := range wire.Lists {
			// Resources and their templates share one notification.
			repeat := wire.List(list) == wire.Templates && current[wire.Resources] != known[wire.Resources]
			if current[list] != known[list] && !repeat {
				w.changed(spec)
			}
		}
		if t != last {
			last = t
			w.subscriptions.renew(ctx, caller, t)
		}

		select {
		case <-shared:
			continue
		case <-own:
			continue
		case <-echoed:
			continue
		case <-caller.Actor.Outdated():
			continue
		case <-ctx.Done():
		case <-x.actor.Life().Done():
		case <-x.life.Done():
		case <-x.seat.Ended():
		case <-parting:
		}
		return
	}
}

// currentToolset gives the caller their actor as it is now, and returns its toolset.
func (x *exchange) currentToolset(ctx context.Context, caller *call.Caller, again bool) (_ *toolset.Toolset, err error) {
	if again {
		select {
		case x.rewatching <- struct{}{}:
			defer func() { <-x.rewatching }()
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-x.actor.Life().Done():
			return nil, x.actor.Life().Err()
		}
	}
	if caller.Actor, err = x.Directory.Current(ctx, x.actor); err != nil {
		return nil, err
	}
	return x.Toolsets.For(ctx, caller.Actor, x.scope, caller.Caller)
}
