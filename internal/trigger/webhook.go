package trigger

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	// HookPath begins the path to which a webhook's sender posts.
	HookPath = "/hooks/"
	// PagePath is that of the console's list of triggers.
	PagePath = "/channels/triggers"

	maxEvents = 50
)

// NewWebhook asks for a trigger with an address.
type NewWebhook struct {
	Basics
	Events []string `json:"events,omitempty" doc:"Those that start a run: such as push, or issues.opened for one action. Default: all."`
}

func (s *Triggers) urlOf(id string) string { return s.PublicURL + HookPath + id }

func (r row) secretItem() vault.Item { return vault.Item{OwnerID: r.OrgID, Subject: "webhook " + r.ID} }

func (s *Triggers) newSecret(tx *identity.Tx, r row) string {
	secret := "whsec_" + rand.Text() + rand.Text()
	tx.Check(s.Vault.Put(tx.Ctx, tx, r.secretItem(), []byte(secret)))
	return secret
}

// CreateWebhook returns the new trigger with its secret.
func (s *Triggers) CreateWebhook(ctx context.Context, actor *identity.Actor, in NewWebhook) (Trigger, error) {
	r, err := s.newRow(ctx, actor, Webhook, in.Basics, in.Events)
	if err != nil {
		return Trigger{}, err
	}
	var secret string
	if err := s.create(ctx, actor, r, func(tx *identity.Tx) { secret = s.newSecret(tx, r) }); err != nil {
		return Trigger{}, err
	}
	return s.withSecret(ctx, actor, r.ID, secret)
}

// RotateSecret ends a webhook's secret at once, whether or not its GitHub hook can be told the new one.
func (s *Triggers) RotateSecret(ctx context.Context, actor *identity.Actor, id string) (Trigger, error) {
	if _, err := s.steerable(ctx, actor, id, Webhook); err != nil {
		return Trigger{}, err
	}
	var secret string
	r, err := s.change(ctx, actor, id, "trigger.rotate_secret", func(tx *identity.Tx, r *row, _ audit.Details) error {
		secret = s.newSecret(tx, *r)
		r.outdateHook(tx)
		return nil
	})
	if err != nil {
		return Trigger{}, err
	}
	s.refreshHook(ctx, actor, r)
	return s.withSecret(ctx, actor, id, secret)
}

func (s *Triggers) withSecret(ctx context.Context, actor *identity.Actor, id, secret string) (Trigger, error) {
	t, err := s.Get(ctx, actor, id)
	t.Secret = secret
	return t, err
}

var eventName = regexp.MustCompile(`^[A-Za-z0-9_:/-][A-Za-z0-9_:/.-]{0,99}$`)

func (r *row) setEvents(given []string) error {
	events := []string{}
	for _, event := range given {
		if event = strings.TrimSpace(event); event != "" {
			events = append(events, event)
		}
	}
	slices.Sort(events)
	switch r.Events = slices.Compact(events); {
	case r.Kind != Webhook && len(r.Events) > 0:
		return fault.Field("events", "only a webhook has events")
	case len(r.Events) > maxEvents || slices.ContainsFunc(r.Events, func(event string) bool { return !eventName.MatchString(event) }):
		return fault.Field("events", "events takes up to %d names, such as push or issues.opened", maxEvents)
	case r.GitHub != nil && len(r.Events) == 0:
		return errNeedsEvents
	}
	return nil
}

// wants reports whether an event passes the filter. A ping only tests the address.
func (r row) wants(event, action string) bool {
	return event != "ping" && (len(r.Events) == 0 || slices.Contains(r.Events, event) || slices.Contains(r.Events, event+"."+action))
}
