package notice

import (
	"context"
	"slices"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// Preferences say how a member is told of things.
type Preferences struct {
	Choices
	SendsMail   bool      `json:"sends_mail" doc:"Whether the operator has named a mail server."`
	Email       string    `json:"email"`
	WebhookHost string    `json:"webhook_host" doc:"Empty if there is no webhook. The rest of its address may hold a key, and is not shown."`
	Latest      []Attempt `json:"latest_attempts" nullable:"false" doc:"How the latest attempt by mail and by webhook went."`
}

// Attempt is one try at a delivery.
type Attempt struct {
	Channel Channel `json:"channel" enum:"app,email,webhook"`
	TriedAt db.Time `json:"tried_at"`
	Problem string  `json:"problem,omitempty" doc:"Why it failed, if it did."`
	DueAt   db.Time `json:"retry_at,omitzero"`
}

// Preferences returns the actor's own.
func (s *Notices) Preferences(ctx context.Context, actor *identity.Actor) (Preferences, error) {
	if err := requireReader(actor); err != nil {
		return Preferences{}, err
	}
	r, err := readerOf(ctx, s.DB.Read, actor.MemberID)
	settings := Preferences{Choices: r.Choices.over(defaults), SendsMail: s.Mailer != nil, Email: r.Email, WebhookHost: r.WebhookHost, Latest: []Attempt{}}
	for _, channel := range s.waysTo(r, Test) {
		latest, err := db.All[Attempt](ctx, s.DB.Read, `
			SELECT d.channel, d.tried_at, d.problem, d.due_at FROM notices n JOIN notice_deliveries d ON d.notice_id = n.id
			WHERE n.org_id = $1 AND n.member_id = $2 AND d.channel = $3 AND d.tried_at IS NOT NULL ORDER BY d.tried_at DESC LIMIT 1`, r.OrgID, r.MemberID, channel)
		if err != nil {
			return Preferences{}, err
		}
		settings.Latest = append(settings.Latest, latest...)
	}
	return settings, err
}

// Choose changes the actor's channels for the topics that are given.
func (s *Notices) Choose(ctx context.Context, actor *identity.Actor, in Choices) (Preferences, error) {
	if err := requireReader(actor); err != nil {
		return Preferences{}, err
	}
	for _, topic := range in.topics() {
		if slices.ContainsFunc(*topic, func(c Channel) bool { return !slices.Contains(Channels, c) }) {
			return Preferences{}, fault.New(fault.Invalid, "a channel is app, email or webhook")
		} else if given := *topic; given != nil {
			*topic = slices.DeleteFunc(slices.Clone(Channels), func(c Channel) bool { return !slices.Contains(given, c) })
		}
	}
	err := s.change(ctx, actor, func(tx *identity.Tx, r *reader) error {
		r.Choices = in.over(r.Choices)
		tx.Record("notices.choose", r.MemberID, audit.Details{"choices": in})
		return nil
	})
	if err != nil {
		return Preferences{}, err
	}
	return s.Preferences(ctx, actor)
}

// change stores what f makes of the actor's settings.
func (s *Notices) change(ctx context.Context, actor *identity.Actor, f func(*identity.Tx, *reader) error) error {
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		r, err := readerOf(tx.Ctx, tx, actor.MemberID)
		if err == nil {
			err = f(tx, &r)
		}
		if err != nil {
			return err
		}
		tx.AffectsOnly("")
		tx.DoNamed(`
			INSERT INTO notice_settings (member_id, org_id, choices, webhook_host) VALUES (:member_id, :org_id, :choices, :webhook_host)
			ON CONFLICT (member_id) DO UPDATE SET choices = excluded.choices, webhook_host = excluded.webhook_host`, r)
		return nil
	})
}

// SendTest sends the actor a notice now, in every way that can reach them, and says how each went. None is tried again.
func (s *Notices) SendTest(ctx context.Context, actor *identity.Actor) ([]Attempt, error) {
	if err := requireReader(actor); err != nil {
		return nil, err
	}
	if wait := s.tests.Take(actor.MemberID); wait > 0 {
		return nil, fault.New(fault.RateLimited, "you have sent many tests; try again in %s", wait.Round(time.Second))
	}
	n := Notice{ID: db.NewID("ntc"), Kind: Test, Path: SettingsPath, CreatedAt: db.Now()}
	var r reader
	err := s.change(ctx, actor, func(tx *identity.Tx, current *reader) error {
		r = *current
		tx.Do(`INSERT INTO notices (id, org_id, member_id, kind, once_key, facts, path, in_app, created_at) VALUES ($1, $2, $3, $4, $1, $5, $6, TRUE, $7)`,
			n.ID, r.OrgID, r.MemberID, n.Kind, n.Facts, n.Path, n.CreatedAt)
		tx.Record("notices.test", r.MemberID, nil)
		return nil
	})
	if err != nil {
		return nil, err
	}
	attempts := []Attempt{{Channel: App, TriedAt: n.CreatedAt}}
	for _, channel := range s.waysTo(r, Test) {
		attempt := Attempt{Channel: channel, TriedAt: db.Now(), Problem: s.send(ctx, r, channel, n).problem}
		attempts = append(attempts, attempt)
		_, err := s.DB.Exec(ctx, `
			INSERT INTO notice_deliveries (notice_id, channel, org_id, member_id, attempts, tried_at, problem) VALUES ($1, $2, $3, $4, 1, $5, $6)`,
			n.ID, channel, r.OrgID, r.MemberID, attempt.TriedAt, attempt.Problem)
		if err != nil {
			return nil, err
		}
	}
	return attempts, nil
}

// SettingsPath is the console's page for a member's settings.
const SettingsPath = "/you/notices"
