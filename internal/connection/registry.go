package connection

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Options configure a Registry.
type Options struct {
	DB        *db.DB
	Vault     *vault.Vault
	Directory *identity.Directory
	Node      *cluster.Node
	Notices   *notice.Notices
	Guard     *egress.Guard
	Logger    *slog.Logger
	// Trusting dials the operator's servers, and Guarded those that members chose.
	Trusting, Guarded *upstream.Dialer

	PublicURL         string
	ClientDocumentURL string // where providers find our client ID metadata document, if not below the public URL

	IdleTimeout  time.Duration // after which a session that no present host has used is closed
	CallTimeout  time.Duration // the longest that a server may be silent
	MaxEntries   int           // in one list
	MaxListBytes int           // in all of one server's lists
}

// environment is what all servers share.
type environment struct {
	trusting, guarded        *upstream.Dialer
	logger                   *slog.Logger
	changes                  Changes
	idleTimeout, callTimeout time.Duration
	maxEntries, maxListBytes int
}

// Registry holds the connections. A stored one comes to life when it is first needed.
type Registry struct {
	// Approved refuses an address that an organization's members may not use with their own accounts.
	Approved func(ctx context.Context, orgID, address string) error

	// Deleting returns what is to be done with a connection before it is deleted. It dials nothing itself.
	Deleting func(ctx context.Context, id string) (lastUse func(context.Context), err error)

	// ListedAt returns the catalogue's entries at a domain.
	ListedAt func(ctx context.Context, actor *identity.Actor, domain string) ([]catalog.Entry, error)

	env          environment
	db           *db.DB
	vault        *vault.Vault
	directory    *identity.Directory
	node         *cluster.Node
	notices      *notice.Notices
	guard        *egress.Guard
	fingerprints *vault.Digester
	self         oauth.Self

	life context.Context //nolint:containedctx // It is the registry's lifetime.
	end  context.CancelFunc
	work sync.WaitGroup

	deployed atomic.Pointer[[]*Connection]
	// changing is held while a connection is brought to life or ended.
	changing sync.Mutex
	live     sync.Map // by id
	visitors sync.Map // the connections that exist only for a CheckUp, by id
}

// NewRegistry returns a registry with none of the operator's servers.
func NewRegistry(o Options) *Registry {
	r := &Registry{
		env: environment{
			trusting: o.Trusting, guarded: o.Guarded, logger: o.Logger, idleTimeout: o.IdleTimeout, callTimeout: o.CallTimeout,
			maxEntries: o.MaxEntries, maxListBytes: o.MaxListBytes,
		},
		db: o.DB, vault: o.Vault, directory: o.Directory, node: o.Node, notices: o.Notices, guard: o.Guard,
		fingerprints: o.Vault.Digester("connection"), self: selfOf(o),
	}
	r.deployed.Store(new([]*Connection))
	r.life, r.end = context.WithCancel(context.Background())
	r.followReplicas()
	r.work.Go(func() {
		for timing.Sleep(r.life, min(o.IdleTimeout/4, 15*time.Second)) {
			for _, c := range r.Living() {
				c.Server.retireIdle()
			}
		}
	})
	return r
}

// Living returns the connections that have come to life, in no order.
func (r *Registry) Living() (all []*Connection) {
	for _, c := range r.live.Range {
		all = append(all, c.(*Connection))
	}
	return all
}

func (r *Registry) living(id string) *Connection {
	value, _ := r.live.Load(id)
	c, _ := value.(*Connection)
	return c
}

// Changes tells when what servers offer may have changed.
func (r *Registry) Changes() *Changes { return &r.env.changes }

var errDisabled = fault.New(fault.Conflict, "it is disabled")

// enliven returns a connection, at least as new as its row. A fault says why it cannot be used.
func (r *Registry) enliven(ctx context.Context, row Row) (*Connection, error) {
	switch c := r.living(row.ID); {
	case c != nil && c.Revision >= row.Revision:
		return c, nil
	case row.Scope == Deployment:
		return nil, fault.New(fault.NotFound, "it is no longer in the operator's file")
	}
	return r.reload(ctx, row)
}

// reload makes a stored connection's living form match the database.
func (r *Registry) reload(ctx context.Context, row Row) (*Connection, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	c, access, err := r.load(ctx, row)
	if err == nil && r.life.Err() != nil {
		err = fault.New(fault.Unavailable, "Jackfield is stopping")
	}
	if err == nil {
		return r.install(ctx, c, access)
	}
	if fault.KindOf(err) != "" {
		r.retire(row.ID)
	}
	return nil, err
}

// install makes c the living connection, on its predecessor's sessions if it
// is reached in the same way. It needs r.changing.
func (r *Registry) install(ctx context.Context, c *Connection, access Access) (*Connection, error) {
	signedIn, err := r.signInFor(ctx, c.Row, &access)
	if err != nil {
		return nil, err
	}
	if old := r.living(c.ID); old != nil && old.Server.sameAs(access) {
		old.Server.keeper.hold(signedIn)
		old.Server.setHolding(c.OnChange == Hold)
		if c.Server = old.Server; reflect.DeepEqual(old.Row, c.Row) && slices.Equal(old.blockedTools, c.blockedTools) {
			return old, nil
		}
	} else if c.Server, err = r.startServer(ctx, c.Row, access, signedIn); err != nil {
		return nil, err
	}
	r.live.Store(c.ID, c)
	return c, nil
}

// signInFor returns the sign-in that goes with a way of reaching a server, and makes it part of that.
func (r *Registry) signInFor(ctx context.Context, row Row, access *Access) (signIn, error) {
	signedIn, err := r.signInOf(ctx, r.db.Read, row)
	signedIn = signedIn.at(access.Endpoint.URL)
	access.grantID = signedIn.GrantID
	return signedIn, err
}

// startServer ends any server that a connection has, and returns a new one. It needs r.changing.
func (r *Registry) startServer(ctx context.Context, row Row, access Access, signedIn signIn) (*Server, error) {
	fingerprint := r.fingerprint(row.Scope, access)
	stored, err := loadProbe(ctx, r.db.Read, row, fingerprint)
	if err != nil {
		return nil, err
	}
	if access.Endpoint.Local, err = r.localFor(ctx, row, access.Endpoint); err != nil {
		return nil, err
	}
	r.retire(row.ID)
	p, err := r.pinningOf(ctx, row)
	if err != nil {
		return nil, err
	}
	k := &keeper{registry: r, row: row}
	k.hold(signedIn)
	return newServer(&r.env, row, access, stored, k, p, func(s *Server) { r.saveProbe(row, fingerprint, s) }), nil
}

// handOver lets a call that found its connection just before a change still reach the server.
const handOver = 2 * time.Second

// retire ends a connection once its calls have. It needs r.changing.
func (r *Registry) retire(id string) {
	r.dismissVisitor(id)
	if c := r.living(id); c != nil {
		r.live.Delete(id)
		c.Server.replaced.Store(true)
		r.work.Go(func() {
			timing.Sleep(r.life, handOver)
			c.Server.close(r.life)
		})
	}
}

func (r *Registry) narrow(org identity.Organization) {
	r.changing.Lock()
	defer r.changing.Unlock()
	for _, c := range r.Living() {
		if c.OrgID == org.ID && c.Scope != Deployment && checkHosts(org, c.ShownURL) != nil {
			r.retire(c.ID)
		}
	}
	r.directory.Outdate() // A personal one may be in use in another organization.
}

// Close ends every session, and returns when every process is gone.
func (r *Registry) Close() {
	r.changing.Lock()
	r.end()
	for _, c := range r.Living() {
		r.work.Go(func() { c.Server.close(r.life) })
	}
	r.changing.Unlock()
	r.work.Wait()
}
