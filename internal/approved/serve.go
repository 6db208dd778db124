package approved

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/serverjson"
)

// Path is the registry's URL, below the public one.
const Path = "/registry"

const (
	// maxText is the longest title or description that server.json allows.
	maxText      = 100
	defaultLimit = 30
)

// Mount adds the reading part of the MCP Registry API to mux. A key says whose registry is meant, or else the link in the path does.
func (s *Registry) Mount(mux *http.ServeMux, logger *slog.Logger) {
	for _, base := range []string{Path + serverjson.Path, Path + "/{link}" + serverjson.Path} {
		for route, answer := range map[string]answer{"": listServers, "/{name}/versions": listVersions, "/{name}/versions/{version}": showVersion} {
			handler := s.handler(answer, logger)
			mux.Handle("GET "+base+route, handler)
			mux.Handle("OPTIONS "+base+route, handler)
		}
	}
}

// answer makes a reply from all of an organization's records, which are in order of name.
type answer func(r *http.Request, records []serverjson.Record) (any, error)

func (s *Registry) handler(answer answer, logger *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Editors ask from a web view. No cookie counts here, so any origin may.
		maps.Copy(w.Header(), http.Header{
			"Access-Control-Allow-Origin": {"*"}, "Access-Control-Allow-Methods": {"GET, OPTIONS"}, "Access-Control-Allow-Headers": {"Authorization, Content-Type"},
			"Cache-Control": {"no-store"}, "Content-Type": {"application/json"}, "X-Content-Type-Options": {"nosniff"},
		})
		if r.Method == http.MethodOptions {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		var reply any
		records, err := s.recordsFor(r)
		if err == nil {
			reply, err = answer(r, records)
		}
		if err != nil {
			reply = map[string]string{"error": err.Error()}
			switch fault.KindOf(err) {
			case "":
				logger.Error("a request failed", "error", err)
				reply = map[string]string{"error": "Jackfield failed; its log says why."}
			case fault.Unauthenticated:
				w.Header().Set("Www-Authenticate", identity.Challenge)
			}
			w.WriteHeader(fault.HTTPStatus(db.Outage(err)))
		}
		_ = json.MarshalWrite(w, reply, json.Deterministic(true)) // A host that has left needs no report.
	})
}

func (s *Registry) organizationFor(ctx context.Context, link, authorization string) (string, error) {
	if link != "" {
		return db.One[string](ctx, s.DB.Read, "registry", `SELECT org_id FROM registry_policies WHERE link = $1`, link)
	}
	actor, err := s.Directory.Authenticate(ctx, authorization)
	if err != nil {
		return "", err
	}
	return actor.OrgID, actor.RequireUnscoped()
}

func (s *Registry) recordsFor(r *http.Request) ([]serverjson.Record, error) {
	orgID, err := s.organizationFor(r.Context(), r.PathValue("link"), r.Header.Get("Authorization"))
	if err != nil {
		return nil, err
	}
	approved, err := s.find(r.Context(), s.DB.Read, orgID, `r.status = $2`, Approved)
	records, namespace := make([]serverjson.Record, len(approved)), s.namespace()
	for i, request := range approved {
		records[i] = request.record(namespace)
	}
	slices.SortFunc(records, func(a, b serverjson.Record) int { return strings.Compare(a.Server.Name, b.Server.Name) })
	return records, err
}

// namespace is the public URL's host in reverse, as the registry's own names are.
func (s *Registry) namespace() string {
	u, _ := url.Parse(s.PublicURL) // It was made from one.
	labels := strings.Split(u.Hostname(), ".")
	slices.Reverse(labels)
	for i, label := range labels {
		labels[i] = config.Name(label)
	}
	return strings.Join(labels, ".")
}

func (r ServerRequest) record(namespace string) (record serverjson.Record) {
	record.Server = serverjson.Server{
		Schema: serverjson.Schema, Name: namespace + "/" + r.Name, Title: catalog.Plain(r.Title, maxText),
		Description: catalog.Plain(cmp.Or(r.Description, r.Title), maxText), Version: fmt.Sprintf("%d.0.0", max(r.AgentVersion, 1)), Remotes: []serverjson.Remote{r.remote()},
	}
	record.Meta.Official = serverjson.Official{Status: serverjson.Active, PublishedAt: r.CreatedAt.Time, UpdatedAt: r.UpdatedAt.Time, IsLatest: new(true)}
	return record
}

func (r ServerRequest) remote() serverjson.Remote {
	variablesIn := func(template string) map[string]serverjson.Input {
		variables := map[string]serverjson.Input{}
		for _, f := range r.Form.Fields {
			if f.IsIn(template) {
				variables[f.Name] = serverjson.Input{
					Description: f.Description, Default: f.Default, Placeholder: f.Placeholder, Choices: f.Choices, IsRequired: f.IsRequired, IsSecret: f.IsSecret,
				}
			}
		}
		return variables
	}
	remote := serverjson.Remote{Type: serverjson.Streamable, URL: r.URL, Variables: variablesIn(r.URL)}
	if r.Form.IsSSE || strings.HasSuffix(r.URL, "/sse") { // Only a mirrored entry says which it is; for others, the custom must do.
		remote.Type = serverjson.SSE
	}
	for _, name := range slices.Sorted(maps.Keys(r.Form.Headers)) {
		value := r.Form.Headers[name]
		remote.Headers = append(remote.Headers, serverjson.Header{Name: name, Input: serverjson.Input{Value: value}, Variables: variablesIn(value)})
	}
	return remote
}

func listServers(r *http.Request, records []serverjson.Record) (any, error) {
	query := r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(defaultLimit)))
	if err != nil || limit < 1 {
		return nil, fault.Field("limit", "limit must be a positive whole number")
	}
	since, err := time.Parse(time.RFC3339, cmp.Or(query.Get("updated_since"), "0001-01-01T00:00:00Z"))
	if err != nil {
		return nil, fault.Field("updated_since", "updated_since must look like 2030-01-31T12:00:00Z")
	}
	search := strings.ToLower(query.Get("search"))
	records = slices.DeleteFunc(records, func(record serverjson.Record) bool {
		s := record.Server
		return s.Name <= query.Get("cursor") || !record.Meta.Official.UpdatedAt.After(since) || !hasVersion(record, cmp.Or(query.Get("version"), s.Version)) ||
			!strings.Contains(strings.ToLower(s.Name+"\n"+s.Title), search)
	})
	page := pageOf(records[:min(len(records), limit, serverjson.MaxLimit)])
	if page.Metadata.Count < len(records) {
		page.Metadata.NextCursor = records[page.Metadata.Count-1].Server.Name
	}
	return page, nil
}

func hasVersion(record serverjson.Record, version string) bool {
	return version == "latest" || version == record.Server.Version
}

func pageOf(records []serverjson.Record) (page serverjson.Page[serverjson.Record]) {
	page.Servers, page.Metadata.Count = records, len(records)
	return page
}

func named(r *http.Request, records []serverjson.Record) ([]serverjson.Record, error) {
	records = slices.DeleteFunc(records, func(record serverjson.Record) bool {
		return record.Server.Name != r.PathValue("name") || !hasVersion(record, cmp.Or(r.PathValue("version"), "latest"))
	})
	if len(records) == 0 {
		return nil, fault.NoSuch("server")
	}
	return records, nil
}

func listVersions(r *http.Request, records []serverjson.Record) (any, error) {
	records, err := named(r, records)
	return pageOf(records), err
}

func showVersion(r *http.Request, records []serverjson.Record) (any, error) {
	records, err := named(r, records)
	if err != nil {
		return nil, err
	}
	return records[0], nil
}
