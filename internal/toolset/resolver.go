package toolset

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// maxViewers bounds the hosts of one key whose toolset is remembered.
const maxViewers = 4096

// Resolver finds callers' toolsets. It dials nothing, and reads the database only for an actor's first use of an endpoint.
type Resolver struct {
	DB          *db.DB
	Connections *connection.Registry
	Agents      *agent.Agents
	Builtins    *builtin.Registry
	NameBudget  int // the most characters in an exposed name
	PublicURL   string

	mu sync.Mutex
	// compiled holds the toolsets in use by what they were made from, so that callers share them.
	compiled map[source]weak.Pointer[Toolset]
}

type source [sha256.Size]byte

// endpoint is what one actor gets from one scope.
type endpoint struct {
	*plan
	views     atomic.Pointer[views]
	compiling sync.Mutex
}

// views holds an endpoint's toolsets for as long as none of its servers changes.
type views struct {
	versions uint64        // the sum of the servers'
	changes  atomic.Uint64 // the count of all changes when that was last checked
	byHost   bool

	mu       sync.RWMutex
	toolsets map[viewer]*Toolset
}

type viewer struct {
	host         string
	capabilities wire.Capabilities
}

// Changed returns what is closed when the offer of a shared server next changes, and of one of the actor's own.
func (r *Resolver) Changed(actor *identity.Actor) (shared, own <-chan struct{}) {
	return r.Connections.Changes().Next(actor.PersonID)
}

// For returns what the caller gets from an endpoint, if the actor may use it.
func (r *Resolver) For(ctx context.Context, actor *identity.Actor, scope Scope, caller connection.Caller) (*Toolset, error) {
	known, ok := actor.Memo.Load(scope)
	if !ok {
		if scope.Draft { // Editing a draft outdates nobody.
			p, err := r.makePlan(ctx, actor, scope)
			if err != nil {
				return nil, err
			}
			return r.shared(scope, p, caller), nil
		}
		var err error
		if known, err = r.remember(ctx, actor, scope); err != nil {
			return nil, err
		}
	}
	e := known.(*endpoint)
	views, key := e.current(r.Connections.Changes().Count()), viewer{capabilities: caller.Capabilities}
	if views.byHost {
		key.host = caller.Host.ID
	}
	if t := views.find(key); t != nil {
		return t, nil
	}
	e.compiling.Lock()
	defer e.compiling.Unlock()
	if t := views.find(key); t != nil {
		return t, nil
	}

	t := r.shared(scope, e.plan, caller)
	views.mu.Lock()
	defer views.mu.Unlock()
	if len(views.toolsets) == maxViewers {
		clear(views.toolsets)
	}
	views.toolsets[key] = t
	return t, nil
}

// planning is the key, in an actor's Memo, of the lock under which one of its endpoints is planned.
type planning Scope

// remember plans an endpoint once, however many of the actor's streams a change has woken.
func (r *Resolver) remember(ctx context.Context, actor *identity.Actor, scope Scope) (any, error) {
	turn, _ := actor.Memo.LoadOrStore(planning(scope), new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	defer actor.Memo.CompareAndDelete(planning(scope), turn)
	if known, ok := actor.Memo.Load(scope); ok {
		return known, nil
	}
	p, err := r.makePlan(ctx, actor, scope)
	if err != nil {
		return nil, err
	}
	known, _ := actor.Memo.LoadOrStore(scope, &endpoint{plan: p})
	return known, nil
}

func (v *views) find(key viewer) *Toolset {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.toolsets[key]
}

// current returns the views that hold now. Most changes are to other servers, and cost one look at each of ours.
func (e *endpoint) current(changes uint64) *views {
	v := e.views.Load()
	if v != nil && v.changes.Load() == changes {
		return v
	}
	next := &views{toolsets: map[viewer]*Toolset{}}
	for _, b := range e.bindings {
		next.versions += b.Server.Version()
		next.byHost = next.byHost || b.Server.DiffersByHost()
	}
	if v != nil && v.versions == next.versions {
		next = v
	}
	next.changes.Store(changes)
	if !e.views.CompareAndSwap(v, next) { // All who saw one change must share its views.
		return e.current(changes)
	}
	return next
}

// shared returns the toolset for a plan as its servers now are, compiling it only if nobody has it.
func (r *Resolver) shared(scope Scope, p *plan, caller connection.Caller) *Toolset {
	parts, remarks := p.parts(caller)
	h := sha256.New()
	_, _ = fmt.Fprintf(h, "%#v %s %v %q %q", scope, p.spec, p.use, p.instructions, remarks)
	for _, part := range parts {
		_, _ = fmt.Fprintf(h, " %#v", part.Policy)
		_, _ = fmt.Fprintf(h, " %s %s %#v %s %s %q %t", part.identity(), part.Name, part.allowedTools, part.Listing.Digest, part.Status.State, part.Status.Reason, part.readOnly)
	}
	key := source(h.Sum(nil))

	r.mu.Lock()
	defer r.mu.Unlock()
	if t := r.compiled[key].Value(); t != nil {
		return t
	}
	t := compile(scope, parts, r.NameBudget, r.Builtins.Reserves)
	t.instructions, t.remarks, t.unconnected = p.instructions, remarks, p.unconnected
	t.Use = p.use
	if r.compiled == nil {
		r.compiled = map[source]weak.Pointer[Toolset]{}
	}
	r.compiled[key] = weak.Make(t)
	runtime.AddCleanup(t, r.forget, key)
	return t
}

func (r *Resolver) forget(key source) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.compiled[key].Value() == nil {
		delete(r.compiled, key)
	}
}
