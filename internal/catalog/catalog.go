// Package catalog lists the MCP servers that can be connected: curated ones, which
// are built in, and a mirror of a registry. Only a sync or a check dials anything.
package catalog

import (
	_ "embed"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/jackfield-mcp/jackfield/internal/egress"
)

// The sources of entries.
const (
	Curated  = "curated"
	Mirrored = "registry"
)

// Entry is one server. All the text of a mirrored one is a stranger's.
type Entry struct {
	Key         string `json:"key" doc:"Also a valid connection name."`
	Name        string `json:"name"`
	Category    string `json:"category"`
	SignIn      string `json:"sign_in" enum:"none,token,oauth,unknown" doc:"What the check found or, without one, what the entry says."`
	URL         string `json:"url" doc:"Empty when each customer has their own. It may name {fields}."`
	Description string `json:"description"`
	TokenHelp   string `json:"token_help" doc:"Where to get the token."`
	Source      string `json:"source" enum:"curated,registry"`
	Note        string `json:"note,omitempty" doc:"What to know before connecting it."`
	NeedsClient bool   `json:"needs_client,omitzero" doc:"Its provider needs an OAuth client that you register there."`

	RegistryName string `json:"registry_name,omitempty"`
	Namespace    string `json:"namespace,omitempty" doc:"Its publisher's, in the registry."`
	Version      string `json:"version,omitempty"`
	Form

	Check       *CheckResult `json:"check,omitempty"`
	IsChecked   bool         `json:"is_checked,omitzero" doc:"It answered a check, and in the way that it promises."`
	IsWithdrawn bool         `json:"-"` // it is no longer offered, and only Find returns it
	Promised    string       `json:"-"` // SignIn, before any check

	// What its OAuth provider is reported to need.
	OmitResource    bool              `json:"omit_resource,omitempty"`
	AssumePKCE      bool              `json:"assume_pkce,omitempty"`
	AuthorizeParams map[string]string `json:"authorize_params,omitempty"`
}

//go:embed curated.json
var curatedJSON []byte

// curated returns the entries in order of name. Callers must not change them.
var curated = sync.OnceValue(func() []Entry {
	var entries []Entry
	if err := json.Unmarshal(curatedJSON, &entries, json.RejectUnknownMembers(true)); err != nil {
		panic("catalog: curated.json: " + err.Error())
	}
	for i := range entries {
		entries[i].Source = Curated
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return entries
})

// BuiltIn returns the curated entries.
func BuiltIn() []Entry { return slices.Clone(curated()) }

// Lookup returns the curated entry with exactly this key. Find also knows the mirror.
func Lookup(key string) (Entry, bool) {
	for _, entry := range curated() {
		if entry.Key == key {
			return entry, true
		}
	}
	return Entry{}, false
}

// ByURL returns the curated entry with u's origin and path, ignoring a final slash and
// the query. It reports false if there is none, or more than one.
func ByURL(u *url.URL) (Entry, bool) { return byURL(curated(), u) }

func byURL(entries []Entry, u *url.URL) (Entry, bool) {
	var found []Entry
	host := strings.ToLower(u.Hostname())
	for _, entry := range entries {
		if !strings.Contains(strings.ToLower(entry.URL), host) { // Parsing them all would be most of the work.
			continue
		}
		listed, err := url.Parse(entry.URL)
		if entry.URL != "" && err == nil && pathOf(listed) == pathOf(u) && egress.SameOrigin(listed, u) {
			found = append(found, entry)
		}
	}
	if len(found) != 1 {
		return Entry{}, false
	}
	return found[0], true
}

func pathOf(u *url.URL) string { return strings.TrimSuffix(u.EscapedPath(), "/") }

// Categories returns the categories in use, sorted.
func Categories() []string {
	var categories []string
	for _, entry := range curated() {
		categories = append(categories, entry.Category)
	}
	slices.Sort(categories)
	return slices.Compact(categories)
}
