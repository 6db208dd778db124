package authserver

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// Mount adds every endpoint but the consent page.
func (s *Server) Mount(mux *http.ServeMux) {
	open := func(method, path string, handler http.HandlerFunc) {
		mux.HandleFunc(method+" "+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			handler(w, r)
		})
		mux.HandleFunc("OPTIONS "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.Header().Set("Access-Control-Allow-Methods", method)
			w.Header().Set("Access-Control-Allow-Headers", "Authorization, *") // The wildcard does not cover that one.
			w.WriteHeader(http.StatusNoContent)
		})
	}
	for path, document := range map[string]object{MetadataPath: s.metadata(), openIDMetadataPath: s.openIDMetadata()} {
		open(http.MethodGet, path, s.serveMetadata(path, document))
		open(http.MethodGet, path+"/", s.serveMetadata(path, document))
	}
	open(http.MethodGet, resourceMetadataPath, http.NotFound)
	open(http.MethodGet, resourceMetadataPath+"/", s.serveResourceMetadata)
	open(http.MethodGet, keysPath, s.serveMetadata(keysPath, object{"keys": []object{}}))
	open(http.MethodPost, RegisterPath, s.answer(http.StatusCreated, s.register))
	open(http.MethodPost, TokenPath, s.answer(http.StatusOK, s.fromClient(s.token)))
	open(http.MethodPost, RevokePath, s.answer(http.StatusOK, s.fromClient(s.revoke)))
}

// IsOpenToAnyOrigin reports whether a path is one of Mount's. None of them reads a cookie.
func (s *Server) IsOpenToAnyOrigin(path string) bool {
	if below, ok := strings.CutPrefix(path, s.PublicURL.Path+"/"); ok {
		path = "/" + below
	}
	return strings.HasPrefix(path, "/.well-known/") || path == RegisterPath || path == TokenPath || path == RevokePath || path == keysPath
}

func (s *Server) answer(status int, handle func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxDocumentBytes)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Pragma", "no-cache") // RFC 6749 wants both.
		reply, err := handle(r)
		refused, isRefusal := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			writeJSON(w, status, reply)
		case !isRefusal:
			s.Logger.Error("a request failed", "error", err)
			writeJSON(w, http.StatusInternalServerError, refusal{"server_error", "Jackfield failed; its log says why"})
		case refused.Code == invalidClient:
			w.Header().Set("Www-Authenticate", `Basic realm="jackfield"`)
			writeJSON(w, http.StatusUnauthorized, refused)
		case refused.Code == tooManyRequests:
			w.Header().Set("Retry-After", strconv.Itoa(int(registrationInterval.Seconds())))
			writeJSON(w, http.StatusTooManyRequests, refused)
		default:
			writeJSON(w, http.StatusBadRequest, refused)
		}
	}
}

// fromClient reads the form, and authenticates the client that sent it.
func (s *Server) fromClient(handle func(r *http.Request, clientID string) (any, error)) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		if r.ParseForm() != nil || len(r.PostForm) == 0 {
			return nil, refuse(invalidRequest, "the body must be application/x-www-form-urlencoded, of at most 64 KiB")
		}
		if err := refuseRepeats(r.PostForm); err != nil {
			return nil, err
		}
		clientID, err := s.authenticateClient(r)
		if err != nil {
			return nil, err
		}
		return handle(r, clientID)
	}
}

// singleParameters are those that we read, but for resource, which has an error of its own. Any other must be ignored.
var singleParameters = strings.Fields(`client_id client_secret response_type redirect_uri scope state code_challenge code_challenge_method
	grant_type code code_verifier refresh_token token`)

func refuseRepeats(params url.Values) error {
	for _, name := range singleParameters {
		if len(params[name]) > 1 {
			return refuse(invalidRequest, "the parameter %s is repeated", name)
		}
	}
	return nil
}

func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", wire.JSONType)
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, v, json.Deterministic(true)) // Only a client that has left makes this fail.
}
