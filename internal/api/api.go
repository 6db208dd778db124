// Package api is the REST API: thin handlers over the operations of the other
// packages, which check permissions and record changes themselves.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/jackfield-mcp/jackfield/internal/authserver"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/core"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	// Prefix begins the path of every operation.
	Prefix = authserver.APIResource
	// CommandExtension is the field of an OpenAPI operation that names its CLI command.
	CommandExtension = "x-command"
)

// Options configure the API.
type Options struct {
	core.Services
	Logger    *slog.Logger
	Limits    wire.Limits
	MaxBody   int64
	PublicURL string
	Version   string
}

type server struct {
	Options
	huma  huma.API
	areas []string // the tags of the operations to add; none is all
}

// Mount adds the API to mux. Its operations are built at its first request, which most hosts never make.
func Mount(mux *http.ServeMux, o Options) {
	routes := sync.OnceValue(func() http.Handler {
		own := http.NewServeMux()
		build(own, o, nil)
		return own
	})
	mux.HandleFunc(Prefix+"/", func(w http.ResponseWriter, r *http.Request) { routes().ServeHTTP(w, r) })
}

// Describe returns the API's description, without a server behind it. Given words, it has only the operations whose commands begin with one.
func Describe(words ...string) *huma.OpenAPI { return build(http.NewServeMux(), Options{}, words) }

func build(mux *http.ServeMux, o Options, areas []string) *huma.OpenAPI {
	config := huma.DefaultConfig("Jackfield", o.Version)
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil // The docs page would load from a CDN.
	config.Transformers = []huma.Transformer{withoutEchoes}
	config.Servers = []*huma.Server{{URL: o.PublicURL + Prefix}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"key": {}}}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaNamer())
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[connection.ToolList](), reflect.TypeFor[[]string]())

	s := &server{Options: o, huma: humago.NewWithPrefix(mux, Prefix, config), areas: areas}
	s.huma.UseMiddleware(s.authenticate)
	s.addOrganizations()
	s.addMembers()
	s.addPasswords()
	s.addCompany()
	s.addGroups()
	s.addRoles()
	s.addKeys()
	s.addApps()
	s.addConnections()
	s.addDiscovery()
	s.addRESTAPIs()
	s.addCatalog()
	s.addApproved()
	s.addServerSignIn()
	s.addDefinitions()
	s.addSecrets()
	s.addAgents()
	s.addPlatform()
	s.addSkills()
	s.addKnowledge()
	s.addTools()
	s.addRuns()
	s.addSpend()
	s.addProjects()
	s.addModels()
	s.addApprovals()
	s.addNotices()
	s.addGuards()
	s.addLimits()
	s.addSandboxes()
	s.addRoutines()
	s.addTriggers()
	s.addWidgets()
	s.addChannels()
	s.addHostSetup()
	s.addMovingIn()
	s.addBlueprints()
	s.addLogs()
	s.addAudit()
	s.addDoctor()
	return s.huma.OpenAPI()
}

type actorKey struct{}

func (s *server) authenticate(ctx huma.Context, next func(huma.Context)) {
	ctx.SetHeader("Cache-Control", "no-store")
	authorization := ctx.Header("Authorization")
	var actor *identity.Actor
	if isOpen := ctx.Operation().Security != nil; authorization != "" || !isOpen {
		var err error
		if actor, err = s.Directory.AuthenticateFor(ctx.Context(), authorization, Prefix); err != nil {
			problem := s.problemOf(err, "")
			if problem.Status == http.StatusUnauthorized { // An outage says nothing of the token.
				ctx.SetHeader("WWW-Authenticate", authserver.BearerChallenge(authorization, problem.Status))
			}
			_ = huma.WriteErr(s.huma, ctx, problem.Status, problem.Detail)
			return
		}
		if o := ctx.Operation(); actor.ReadOnly && o.Method != http.MethodGet && o.Metadata[checksAccessItself] == nil {
			ctx.SetHeader("WWW-Authenticate", authserver.BearerChallenge(authorization, http.StatusForbidden))
			_ = huma.WriteErr(s.huma, ctx, http.StatusForbidden, identity.ErrReadOnly.Error())
			return
		}
	}
	next(huma.WithValue(ctx, actorKey{}, actor))
}

// op describes an operation by its method and path, its CLI command, and what it does.
func op(route, command, summary string, options ...func(*huma.Operation)) huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	group, _, _ := strings.Cut(command, " ")
	o := huma.Operation{
		Method: method, Path: path, Summary: summary, OperationID: strings.ReplaceAll(command, " ", "-"), Tags: []string{group},
		Extensions: map[string]any{CommandExtension: command},
	}
	for _, option := range options {
		option(&o)
	}
	return o
}

func created(o *huma.Operation) { o.DefaultStatus = http.StatusCreated }

// takesDocument gives an operation's body the room and the time that a file needs.
func takesDocument(o *huma.Operation) { o.MaxBodyBytes, o.BodyReadTimeout = 50<<20, 5*time.Minute }

// checksAccessItself is the metadata of an operation that is no GET, and yet may be open to an app with read access.
const checksAccessItself = "checks access itself"

// keyOptional lets a request without a key through, with a nil actor.
func keyOptional(o *huma.Operation) { o.Security = []map[string][]string{{}, {"key": {}}} }

type handler[In, Out any] = func(context.Context, *identity.Actor, *In) (Out, error)

// register adds an operation, giving its handler the actor and mapping its faults.
func register[In, Out any](s *server, o huma.Operation, handle handler[In, *Out]) {
	if len(s.areas) > 0 && !slices.Contains(s.areas, o.Tags[0]) {
		return
	}
	o.MaxBodyBytes = max(o.MaxBodyBytes, s.MaxBody)
	fieldsIn := "body."
	if o.Method == http.MethodGet {
		fieldsIn = "query."
	}
	huma.Register(s.huma, o, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, ctx.Value(actorKey{}).(*identity.Actor), in)
		if err != nil {
			return nil, s.problemOf(err, fieldsIn)
		}
		return out, nil
	})
}

type body[T any] struct{ Body T }

// reply adds an operation that answers with JSON.
func reply[In, Out any](s *server, o huma.Operation, handle handler[In, Out]) {
	register(s, o, func(ctx context.Context, actor *identity.Actor, in *In) (*body[Out], error) {
		out, err := handle(ctx, actor, in)
		return &body[Out]{out}, err
	})
}

// act adds an operation that answers with nothing.
func act[In any](s *server, o huma.Operation, handle func(context.Context, *identity.Actor, *In) error) {
	register(s, o, func(ctx context.Context, actor *identity.Actor, in *In) (*struct{}, error) {
		return nil, handle(ctx, actor, in)
	})
}
