// Package scim speaks SCIM 2.0 (RFC 7643 and RFC 7644) over the provisioning operations of package company.
//
// Providers stray from the RFCs and send attributes that Jackfield has no use for. Refusing such a
// request could leave a leaver active, so users and groups are read here, leniently, and the
// library, which validates strictly, only describes the service.
package scim

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	library "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
	"github.com/elimity-com/scim/optional"
	"github.com/elimity-com/scim/schema"

	"github.com/jackfield-mcp/jackfield/internal/company"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const (
	mediaType    = "application/scim+json"
	defaultCount = 100
	maxCount     = 1000
)

// Options configure the endpoint.
type Options struct {
	Company *company.Service
	Logger  *slog.Logger
	MaxBody int64
}

// request is one authenticated request.
type request struct {
	*http.Request
	w       http.ResponseWriter
	company company.Provisioner
	baseURL string
	query   url.Values
}

// Mount adds the endpoint to mux.
func Mount(mux *http.ServeMux, o Options) {
	handle := func(route string, serve func(request) error) {
		method, path, _ := strings.Cut(route, " ")
		mux.HandleFunc(strings.TrimSpace(method+" "+company.SCIMPath+path), func(w http.ResponseWriter, r *http.Request) {
			if err := o.serve(w, r, serve); err != nil {
				o.refuse(w, err)
			}
		})
	}
	handle("GET /Users", listUsers)
	handle("POST /Users", createUser)
	handle("GET /Users/{id}", getUser)
	handle("PUT /Users/{id}", updateUser)
	handle("PATCH /Users/{id}", updateUser)
	handle("DELETE /Users/{id}", func(r request) error { return r.done(r.company.DeleteUser(r.Context(), r.PathValue("id"))) })
	handle("GET /Groups", listGroups)
	handle("POST /Groups", createGroup)
	handle("GET /Groups/{id}", getGroup)
	handle("PUT /Groups/{id}", updateGroup)
	handle("PATCH /Groups/{id}", updateGroup)
	handle("DELETE /Groups/{id}", func(r request) error { return r.done(r.company.DeleteGroup(r.Context(), r.PathValue("id"))) })
	for _, path := range []string{"/ServiceProviderConfig", "/ResourceTypes", "/ResourceTypes/{name}", "/Schemas", "/Schemas/{id}"} {
		handle("GET "+path, describe)
	}
	handle(" /", func(request) error { return fault.NoSuch("endpoint") })
}

func (o Options) serve(w http.ResponseWriter, r *http.Request, serve func(request) error) error {
	w.Header().Set("Cache-Control", "no-store")
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return fault.New(fault.Unauthenticated, "send the header Authorization: Bearer TOKEN")
	}
	provisioner, err := o.Company.Provisioner(r.Context(), strings.TrimSpace(token))
	if err != nil {
		return err
	}
	r.Body = http.MaxBytesReader(w, r.Body, o.MaxBody)
	return serve(request{r, w, provisioner, o.Company.PublicURL + company.SCIMPath, r.URL.Query()})
}

func invalid(kind scimerrors.ScimType, detail string) error {
	return scimerrors.ScimError{Status: http.StatusBadRequest, ScimType: kind, Detail: detail}
}

func (o Options) refuse(w http.ResponseWriter, err error) {
	problem := scimerrors.ScimError{Status: fault.HTTPStatus(db.Outage(err)), Detail: err.Error()}
	f, isFault := errors.AsType[*fault.Error](err)
	switch {
	case errors.As(err, &problem):
	case !isFault:
		o.Logger.Error("a SCIM request failed", "error", err)
		problem.Detail = "Jackfield failed; its log says why"
	case f.Kind == fault.Unauthenticated:
		w.Header().Set("Www-Authenticate", identity.Challenge)
	case f.Kind == fault.Conflict:
		problem.ScimType = scimerrors.ScimTypeUniqueness
	case f.Field == "filter":
		problem.ScimType = scimerrors.ScimTypeInvalidFilter
	case f.Kind == fault.Invalid:
		problem.ScimType = scimerrors.ScimTypeInvalidValue
	}
	write(w, problem.Status, problem)
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client has gone.
}

// done answers a request that has no reply but its success.
func (r request) done(err error) error {
	if err == nil {
		r.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// edits reads the request's body.
func (r request) edits() ([]edit, error) {
	body, err := io.ReadAll(r.Body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, scimerrors.ScimError{Status: http.StatusRequestEntityTooLarge, Detail: "the body is larger than the operator's --max-body-bytes"}
	} else if err != nil {
		return nil, errSyntax
	}
	if r.Method == http.MethodPatch {
		return parsePatch(body)
	}
	return parseResource(body)
}

// describe serves the three discovery endpoints.
func describe(r request) error {
	user := schema.CoreUserSchema()
	user.Attributes = slices.DeleteFunc(user.Attributes, func(a schema.CoreAttribute) bool {
		return !slices.Contains([]string{"userName", "displayName", "name", "emails", "active"}, a.Name())
	})
	server, err := library.NewServer(&library.ServerArgs{
		ServiceProviderConfig: &library.ServiceProviderConfig{
			MaxResults: maxCount, SupportFiltering: true, SupportPatch: true,
			AuthenticationSchemes: []library.AuthenticationScheme{{
				Type: library.AuthenticationTypeOauthBearerToken, Name: "Bearer token", Description: "The organization's SCIM token.", Primary: true,
			}},
		},
		ResourceTypes: []library.ResourceType{
			{ID: optional.NewString("User"), Name: "User", Endpoint: "/Users", Schema: user},
			{ID: optional.NewString("Group"), Name: "Group", Endpoint: "/Groups", Schema: schema.CoreGroupSchema()},
		},
	})
	if err == nil {
		r.URL.RawQuery = "" // RFC 7644, section 4: these endpoints have no filters or pages.
		http.StripPrefix(company.SCIMPath, server).ServeHTTP(r.w, r.Request)
	}
	return err
}
