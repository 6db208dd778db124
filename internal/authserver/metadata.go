package authserver

import (
	"net/http"
	"strings"
)

// The well-known addresses.
const (
	MetadataPath         = "/.well-known/oauth-authorization-server"
	openIDMetadataPath   = "/.well-known/openid-configuration"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	keysPath             = "/oauth/jwks"
)

type object = map[string]any

// metadata is RFC 8414's.
func (s *Server) metadata() object {
	return object{
		"issuer":                                         s.issuer,
		"authorization_endpoint":                         s.issuer + AuthorizePath,
		"token_endpoint":                                 s.issuer + TokenPath,
		"revocation_endpoint":                            s.issuer + RevokePath,
		"registration_endpoint":                          s.issuer + RegisterPath,
		"scopes_supported":                               []Access{Read, Write},
		"response_types_supported":                       []string{"code"},
		"response_modes_supported":                       []string{"query"},
		"grant_types_supported":                          grantTypes,
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          authMethods,
		"revocation_endpoint_auth_methods_supported":     authMethods,
		"client_id_metadata_document_supported":          s.Documents != nil,
		"authorization_response_iss_parameter_supported": true,
	}
}

// openIDMetadata is at the only address below the public URL that hosts try.
// They insist on OpenID's required fields there, and OpenID on RS256, although we sign nothing.
func (s *Server) openIDMetadata() object {
	m := s.metadata()
	m["jwks_uri"], m["subject_types_supported"], m["id_token_signing_alg_values_supported"] = s.issuer+keysPath, []string{"public"}, []string{"RS256"}
	return m
}

// serveMetadata answers at a well-known address, whether the public URL's path came before it or comes after.
func (s *Server) serveMetadata(wellKnown string, document object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if rest := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, wellKnown), "/"); rest != "" && rest != s.PublicURL.Path {
			http.NotFound(w, r)
			return
		}
		writeJSON(w, http.StatusOK, document)
	}
}

// serveResourceMetadata is RFC 9728's. It answers for any well-formed endpoint, so it tells nobody which exist.
func (s *Server) serveResourceMetadata(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, resourceMetadataPath)
	resource := s.resourceAt(path)
	if resource == "" {
		resource = s.resourceAt(s.PublicURL.Path + path)
	}
	if resource == "" {
		http.NotFound(w, r)
		return
	}
	writeJSON(w, http.StatusOK, object{
		"resource": s.publicURLFor(r) + resource, "resource_name": "Jackfield", "authorization_servers": []string{s.issuer},
		"scopes_supported": []Access{Read, Write}, "bearer_methods_supported": []string{"header"},
	})
}
