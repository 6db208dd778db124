// Package gateway serves toolsets to outside hosts as MCP endpoints, in every
// revision: with a session after initialize, or stateless.
package gateway

import (
	"context"
	"errors"
	"log/slog"
	"mime"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/seat"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/vault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Options configure a Gateway.
type Options struct {
	Directory *identity.Directory
	Toolsets  *toolset.Resolver
	Path      *call.Path
	Node      *cluster.Node
	Seats     *seat.Seats
	DB        *db.DB
	Vault     *vault.Vault
	Logger    *slog.Logger
	Limits    wire.Limits
	Version   string
	BasePath  string // of the public URL
	// Challenge tells a host that got a 401, or a 403 for its access, where to sign in.
	Challenge func(r *http.Request, status int) string

	IdleTimeout time.Duration // after which a session with no request and no stream ends
	KeepAlive   time.Duration // between comments on a quiet stream
}

// Gateway is the handler of all MCP endpoints.
type Gateway struct {
	Options
	identity wire.Raw
	sessions sessions
	hosts    statelessHosts
	// rewatching is held by a stream that looks at its toolset again. One change can wake every stream of an organization,
	// and if they all read the database at once, the calls that must do so too would wait behind them.
	rewatching chan struct{}

	// These are idle unless there may be other replicas.
	shelf    shelf
	partings partings
	gets     atomic.Int32 // open streams, our own and those that we relay
	chores   sync.WaitGroup

	life context.Context //nolint:containedctx // It is the gateway's lifetime.
	end  context.CancelFunc
}

// New returns a gateway.
func New(o Options) *Gateway {
	g := &Gateway{
		Options:  o,
		identity: wire.Object{{Name: "name", Value: wire.String("jackfield")}, {Name: "version", Value: wire.String(o.Version)}}.Raw(),
		sessions: sessions{byID: map[string]*session{}, perKey: map[string]int{}},
	}
	g.rewatching = make(chan struct{}, 1)
	g.life, g.end = context.WithCancel(context.Background())
	g.chores.Go(g.expire)
	if o.Node.Shared() {
		g.joinReplicas()
	}
	return g
}

// Close ends the streams that would otherwise stay open.
func (g *Gateway) Close() {
	g.end()
	g.chores.Wait()
}

// Sessions returns the number of open sessions.
func (g *Gateway) Sessions() int { return g.sessions.count() }

func (g *Gateway) expire() {
	timing.AfterEach(g.life, min(g.IdleTimeout/4, 15*time.Second), func(context.Context) {
		g.sessions.expire(g.IdleTimeout)
		g.hosts.expire(g.IdleTimeout)
		g.tendShelf()
	})
}

// Serve answers one HTTP request to an endpoint.
func (g *Gateway) Serve(w http.ResponseWriter, r *http.Request, scope toolset.Scope) {
	x := &exchange{Gateway: g, r: r, scope: scope, out: stream{w: w, request: r, keepAlive: g.KeepAlive}}
	var err error
	if x.actor, err = g.Directory.AuthenticateFor(r.Context(), header(r, "Authorization"), r.URL.Path); err != nil {
		x.reject(nil, g.refusalOf(err))
		return
	}
	switch r.Method {
	case http.MethodPost:
		x.post()
	case http.MethodGet:
		x.gets.Add(1)
		defer x.gets.Add(-1)
		x.whereSessionIs(nil, x.get)
	case http.MethodDelete:
		x.whereSessionIs(nil, x.delete)
	default:
		x.reject(nil, errMethod)
	}
}

// exchange is one authenticated HTTP request and its response.
type exchange struct {
	*Gateway
	r         *http.Request
	out       stream
	actor     *identity.Actor
	scope     toolset.Scope
	requestID string
	body      []byte
	seat      *seat.Seat // the member's, if the request is served there
}

// header is Header.Get for a name that is already canonical.
func header(r *http.Request, name string) string {
	if values := r.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func (x *exchange) post() {
	x.requestID = x.Path.RequestID(header(x.r, call.HeaderRequestID))
	x.out.w.Header()[call.HeaderRequestID] = []string{x.requestID}
	accept := header(x.r, "Accept")
	x.out.jsonOnly = accept != "" && !strings.Contains(accept, wire.SSEType) && !strings.Contains(accept, "*/*")

	body, refused := x.readBody()
	if refused != nil {
		x.reject(nil, refused)
		return
	}
	x.body = body
	if batch := wire.Split(body); batch != nil {
		x.whereSessionIs(nil, func() { x.serveBatch(batch) })
		return
	}
	m, malformed := x.Limits.FromHost(body)
	switch {
	case malformed != nil:
		x.reject(m, &refusal{http.StatusBadRequest, malformed})
	case x.isStateless(m):
		x.serveStateless(m)
	default:
		x.whereSessionIs(m, func() { x.serveInSession(m) })
	}
}

func (x *exchange) readBody() ([]byte, *refusal) {
	if kind := header(x.r, "Content-Type"); kind != wire.JSONType {
		if kind, _, _ = mime.ParseMediaType(kind); kind != wire.JSONType {
			return nil, refuse(http.StatusUnsupportedMediaType, wire.CodeInvalidRequest, "Content-Type must be %s.", wire.JSONType)
		}
	}
	body, err := x.readMessage()
	switch {
	case errors.Is(err, wire.ErrTooLarge):
		return nil, refuse(http.StatusRequestEntityTooLarge, wire.CodeInvalidRequest, "The message is larger than the limit of %d bytes.", x.Limits.Bytes)
	case err != nil:
		return nil, refuse(http.StatusBadRequest, wire.CodeParse, "The message was cut short.")
	}
	return body, nil
}

// refusal is a JSON-RPC error that has an HTTP status of its own.
type refusal struct {
	status int
	*wire.Error
}

func refuse(status, code int, format string, args ...any) *refusal {
	return &refusal{status, wire.NewError(code, format, args...)}
}

var errMethod = refuse(http.StatusMethodNotAllowed, wire.CodeInvalidRequest, "This HTTP method is not allowed here.")

func (g *Gateway) refusalOf(err error) *refusal {
	if fault.KindOf(err) == "" {
		g.Logger.Error("a request failed", "error", err)
		err = db.Outage(err)
	}
	status := fault.HTTPStatus(err)
	if status == http.StatusInternalServerError {
		return refuse(status, wire.CodeInternal, "Jackfield failed; its log says why.")
	}
	return refuse(status, wire.CodeInvalidRequest, "%s", err)
}

// reject answers with a refusal. m is the message refused, if one was read.
func (x *exchange) reject(m *wire.Message, r *refusal) {
	switch {
	case r.status == http.StatusUnauthorized, r == errReadOnly:
		x.out.w.Header().Set("Www-Authenticate", x.Challenge(x.r, r.status))
	case r.status == http.StatusMethodNotAllowed:
		x.out.w.Header().Set("Allow", "GET, POST, DELETE")
	}
	response := &wire.Message{Error: r.Error}
	if m != nil && m.Method != "" {
		response.ID = m.ID
		x.recordRefusal(m)
	}
	x.out.finish(r.status, response)
}

func (x *exchange) recordRefusal(m *wire.Message) {
	caller := &call.Caller{Actor: x.actor, RequestID: x.requestID, Client: clientName(m.Body.Object("_meta").Get(wire.MetaClientInfo))}
	if s, _ := x.session(); s != nil {
		caller.Client = s.greeted().client
	}
	x.Path.Refuse(caller, x.scope, m.Method, m.Body)
}

// clientName reads an Implementation as "name version".
func clientName(info wire.Raw) string {
	o := wire.ObjectOf(info)
	return call.Label(strings.TrimSpace(o.Text("name") + " " + o.Text("version")))
}
