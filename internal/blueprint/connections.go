package blueprint

import (
	"cmp"
	"errors"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/capture"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/guard"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/redact"
	"github.com/jackfield-mcp/jackfield/internal/rule"
	"github.com/jackfield-mcp/jackfield/internal/validation"
)

type connectionEntry struct {
	Name         string      `yaml:"name"`
	Label        string      `yaml:"label,omitempty"`
	URL          string      `yaml:"url,omitempty"`
	CatalogKey   string      `yaml:"catalog_key,omitempty"`
	Credentials  []string    `yaml:"credentials,omitempty"`
	AllowedTools *[]string   `yaml:"allowed_tools,omitempty"`
	Approval     rule.Level  `yaml:"approval,omitempty"`
	Rules        []rule.Rule `yaml:"rules,omitempty"`
	OnChange     string      `yaml:"on_change,omitempty"`

	IsEnabled           *bool `yaml:"is_enabled,omitempty"`
	IncludeInstructions bool  `yaml:"include_instructions,omitempty"`
	Sampling            *bool `yaml:"sampling,omitempty"`
	Elicitation         *bool `yaml:"elicitation,omitempty"`
	Validation          *bool `yaml:"validation,omitempty"`
	Capture             bool  `yaml:"capture,omitempty"`

	Filters filters  `yaml:"filters,omitempty"`
	Labels  *labels  `yaml:"labels,omitempty"`
	Sharing sharing  `yaml:",inline"`
	OpenAPI *restAPI `yaml:"openapi,omitempty"`
}

// filters and labels are package guard's, with the names that the API gives their fields.
type (
	filters struct {
		RedactArguments redact.Kinds `yaml:"redact_arguments,omitempty"`
		BlockArguments  redact.Kinds `yaml:"block_arguments,omitempty"`
		RedactResults   redact.Kinds `yaml:"redact_results,omitempty"`
		BlockResults    redact.Kinds `yaml:"block_results,omitempty"`
	}
	labels struct {
		Reads   []guard.Label      `yaml:"reads,omitempty"`
		Changes []guard.Label      `yaml:"changes,omitempty"`
		Tools   []guard.ToolLabels `yaml:"tools,omitempty"`
	}
)

func (e connectionEntry) key() string { return e.Name }

func (e connectionEntry) address() string {
	listed, _ := catalog.Lookup(e.CatalogKey)
	return cmp.Or(e.URL, listed.URL)
}

func connectionKind() kind[connectionEntry] {
	return kind[connectionEntry]{
		name: "connections", seenWith: identity.ManageServers, inKits: true, of: func(d *document) *list[connectionEntry] { return &d.Connections },
		read: func(s *session, wanted filter) ([]held[connectionEntry], error) {
			found, err := s.Connections.Visible(s.ctx, s.actor)
			if err != nil {
				return nil, err
			}
			found = slices.DeleteFunc(found, func(f connection.Found) bool { return f.Scope != connection.Organization })
			reader := *s // Each of a connection's settings would find it again.
			reader.ctx = connection.Recalling(s.ctx, s.actor, found)
			return readEach(found, wanted, func(f connection.Found) (string, string) { return f.Name, f.ID }, reader.readConnection)
		},
		write:    (*session).writeConnection,
		remove:   func(s *session, id string, _ *Change) error { return s.Connections.Delete(s.ctx, s.actor, id) },
		isRelied: (*session).isInAnAgent,
	}
}

func (s *session) isInAnAgent(id string) (bool, error) {
	return agent.AnyRefersTo(s.ctx, s.DB.Read, s.actor.OrgID, id)
}

func (s *session) readConnection(f connection.Found) (connectionEntry, error) {
	credentials, err1 := s.Connections.Credentials(s.ctx, s.actor, f.ID)
	rules, err2 := s.Approvals.Rules(s.ctx, s.actor, f.ID)
	checked, err3 := s.Validation.Get(s.ctx, s.actor, f.ID)
	kept, err4 := s.Capture.Get(s.ctx, s.actor, f.ID)
	filtered, err5 := s.Guards.Filters(s.ctx, s.actor, f.ID)
	labelled, err6 := s.Guards.Labels(s.ctx, s.actor, f.ID)
	shared, err7 := s.sharingOf(f.ID)
	api, err8 := s.readAPI(f)
	e := connectionEntry{
		Name: f.Name, Label: f.Label, URL: withoutKeys(f.ShownURL), CatalogKey: f.CatalogKey, Approval: f.Approval, Rules: rules.Rules,
		IsEnabled: ifOff(f.IsEnabled), IncludeInstructions: f.IncludeInstructions, Sampling: ifOff(f.Sampling),
		Elicitation: ifOff(f.Elicitation), Validation: ifOff(checked.Enabled), Capture: kept.Enabled, Filters: filters(filtered), Sharing: shared, OpenAPI: api,
	}
	for _, credential := range credentials {
		e.Credentials = append(e.Credentials, credential.Name)
	}
	if f.AllowedTools != nil {
		e.AllowedTools = new([]string(f.AllowedTools))
	}
	if f.OnChange != connection.Hold {
		e.OnChange = f.OnChange
	}
	if !labelled.IsDefault {
		e.Labels = new(labels(labelled.Labels))
	}
	return e, errors.Join(err1, err2, err3, err4, err5, err6, err7, err8)
}

// withoutKeys hides the parts of a path that may be a key, as a connection's shown address does its query.
func withoutKeys(shown string) string {
	address, query, hasQuery := strings.Cut(shown, "?")
	const afterHost = 3
	parts := strings.Split(address, "/")
	for i := afterHost; i < len(parts); i++ {
		if redact.MayHoldKey(parts[i]) {
			parts[i] = connection.Mask
		}
	}
	if address = strings.Join(parts, "/"); hasQuery {
		address += "?" + query
	}
	return address
}

func (s *session) writeConnection(before held[connectionEntry], want connectionEntry, c *Change) (id string, err error) {
	view, err := s.saveConnection(before, want, c)
	if err != nil {
		return "", err
	}
	id, was := view.ID, before.entry
	address, _ := url.Parse(view.URL) // The guard has passed it.
	for _, credential := range view.Credentials {
		c.Secrets = append(c.Secrets, SecretSent{credential.Name, address.Host, credential.Filled})
	}
	return id, inOrder(
		when(!slices.Equal(want.Rules, was.Rules), func() error {
			return errorOf(s.Approvals.SetRules(s.ctx, s.actor, id, approval.Rules{Rules: want.Rules}))
		}),
		when(isOn(want.Validation) != isOn(was.Validation), func() error {
			return errorOf(s.Validation.Set(s.ctx, s.actor, id, validation.ArgumentCheck{Enabled: isOn(want.Validation)}))
		}),
		when(want.Capture != was.Capture, func() error {
			return errorOf(s.Capture.Set(s.ctx, s.actor, id, capture.CaptureChoice{Enabled: want.Capture}))
		}),
		when(!reflect.DeepEqual(want.Filters, was.Filters), func() error { return errorOf(s.Guards.SetFilters(s.ctx, s.actor, id, guard.Filters(want.Filters))) }),
		when(!reflect.DeepEqual(want.Labels, was.Labels), func() error {
			if want.Labels == nil {
				return s.Guards.ResetLabels(s.ctx, s.actor, id)
			}
			return errorOf(s.Guards.SetLabels(s.ctx, s.actor, id, guard.Labels(*want.Labels)))
		}),
		func() error {
			return s.share(id, want.Sharing, identity.Everyone, func(next identity.Sharing) (identity.Sharing, error) {
				return s.Connections.Share(s.ctx, s.actor, id, next)
			})
		},
	)
}

func (s *session) saveConnection(before held[connectionEntry], want connectionEntry, c *Change) (connection.View, error) {
	fields := connection.Fields{
		Name: &want.Name, Label: &want.Label, Credentials: &want.Credentials, AllowedTools: connection.ToolList{Set: true},
		Approval: &want.Approval, OnChange: cmp.Or(want.OnChange, connection.Hold), IncludeInstructions: &want.IncludeInstructions,
		IsEnabled: new(isOn(want.IsEnabled)), Sampling: new(isOn(want.Sampling)), Elicitation: new(isOn(want.Elicitation)),
	}
	if want.AllowedTools != nil {
		fields.AllowedTools.Names = append([]string{}, *want.AllowedTools...)
	}
	if want.CatalogKey != "" {
		fields.CatalogKey = &want.CatalogKey
	}
	if address := want.address(); address != "" && address != before.entry.URL {
		fields.URL = &address
		if err := requireWhole(address); err != nil {
			return connection.View{}, err
		}
	}
	id, err := s.saveAPI(before, want)
	if err != nil {
		return connection.View{}, err
	} else if id == "" {
		return s.Connections.Create(s.ctx, s.actor, false, fields)
	}
	if fields.URL != nil {
		if stays, err := s.Connections.IsAt(s.ctx, s.actor, id, *fields.URL); err != nil {
			return connection.View{}, err
		} else if !stays {
			c.Effects = append(c.Effects, DropsCredentials)
		}
	}
	return s.Connections.Update(s.ctx, s.actor, id, fields)
}

// requireWhole also refuses a bare domain: asking it for its server would hold up the transaction, and might give another tomorrow.
func requireWhole(address string) error {
	if strings.Contains(address, connection.Mask) {
		return fault.Field("url", "the url has %s where a value was hidden; write the value", connection.Mask)
	} else if address != "" && !strings.Contains(address, "://") {
		return fault.Field("url", "its address does not start with http:// or https://")
	}
	return nil
}
