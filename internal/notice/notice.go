// Package notice tells members of what needs them: in the console, by mail and by signed webhook.
package notice

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/throttle"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// Options configure Notices.
type Options struct {
	DB        *db.DB
	Vault     *vault.Vault
	Directory *identity.Directory
	Node      *cluster.Node
	Logger    *slog.Logger
	PublicURL string

	Mailer     *Mailer // nil if the operator has named no mail server
	Guard      *egress.Guard
	HTTP       *egress.Client // the guarded one
	FirstRetry time.Duration  // after a delivery has failed once
}

// Notices holds the operations on notices, and delivers them.
type Notices struct {
	Options
	tests *throttle.Limiter

	wake chan struct{} // asks for a look at the deliveries
	stop context.CancelFunc
	work sync.WaitGroup
}

// New starts delivering the notices in a database.
func New(o Options) *Notices {
	ctx, stop := context.WithCancel(context.Background())
	s := &Notices{Options: o, tests: throttle.NewShared(o.Node, "test notices", 5, time.Minute), wake: make(chan struct{}, 1), stop: stop}
	s.work.Go(func() { s.keepDelivering(ctx) })
	s.work.Go(func() { s.keepPurging(ctx) })
	return s
}

// Close stops delivering. What is left goes out after the next start.
func (s *Notices) Close() error {
	s.stop()
	s.work.Wait()
	return nil
}

// Message is something to tell.
type Message struct {
	To   []string // members' ids; those who have left are skipped
	Kind Kind
	// Key names the occasion. A member who has a notice of this kind and key gets no other.
	Key   string
	Facts Facts
	Path  string // of the console's page where it is dealt with
}

// reader is a member, and how to reach them.
type reader struct {
	OrgID, MemberID, Organization, Email, Language, WebhookHost string
	Choices                                                     Choices
}

const selectReaders = `
	SELECT m.org_id, m.id AS member_id, o.name AS organization, COALESCE(m.email, p.email, '') AS email, p.language,
		COALESCE(s.webhook_host, '') AS webhook_host, s.choices
	FROM members m JOIN people p ON p.id = m.person_id JOIN organizations o ON o.id = m.org_id LEFT JOIN notice_settings s ON s.member_id = m.id
	WHERE m.removed_at IS NULL`

func readerOf(ctx context.Context, q db.Querier, memberID string) (reader, error) {
	return db.One[reader](ctx, q, "member", selectReaders+` AND m.id = $1`, memberID)
}

// waysTo returns the channels, beside the app, that can reach a member for a kind of notice and that they want.
func (s *Notices) waysTo(r reader, kind Kind) (ways []Channel) {
	if s.Mailer != nil && r.Email != "" && r.Choices.wants(kind, Email) {
		ways = append(ways, Email)
	}
	if r.WebhookHost != "" && r.Choices.wants(kind, Webhook) {
		ways = append(ways, Webhook)
	}
	return ways
}

// Post stores a message's notices in the caller's transaction, so that they exist only if their cause does.
func (s *Notices) Post(ctx context.Context, tx *sqlx.Tx, m Message) error {
	const atOnce = 25
	for memberIDs := range slices.Chunk(m.To, atOnce) {
		list, args := db.Among(memberIDs)
		readers, err := db.All[reader](ctx, tx, selectReaders+` AND m.id IN `+list, args...)
		if err == nil && len(readers) > 0 {
			err = s.postTo(ctx, tx, readers, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Notices) postTo(ctx context.Context, tx *sqlx.Tx, readers []reader, m Message) error {
	now, byNotice := db.Now(), map[string]reader{}
	rows, args := []string{}, []any{m.Kind, m.Key, m.Facts.tamed(), m.Path, now}
	for _, r := range readers {
		id, n := db.NewID("ntc"), len(args)
		byNotice[id], args = r, append(args, id, r.OrgID, r.MemberID, r.Choices.wants(m.Kind, App))
		rows = append(rows, fmt.Sprintf("($1, $2, $3, $4, $5, $%d, $%d, $%d, $%d)", n+1, n+2, n+3, n+4))
	}
	added, err := db.All[string](ctx, tx, `INSERT INTO notices (kind, once_key, facts, path, created_at, id, org_id, member_id, in_app)
		VALUES `+strings.Join(rows, ", ")+` ON CONFLICT DO NOTHING RETURNING id`, args...)
	for i := 0; i < len(added) && err == nil; i++ {
		err = s.schedule(ctx, tx, added[i], byNotice[added[i]], m.Kind, now)
	}
	return err
}

func (s *Notices) schedule(ctx context.Context, tx *sqlx.Tx, id string, r reader, kind Kind, now db.Time) error {
	for _, channel := range s.waysTo(r, kind) {
		_, err := tx.ExecContext(ctx, `
			INSERT INTO notice_deliveries (notice_id, channel, org_id, member_id, attempts, due_at, problem) VALUES ($1, $2, $3, $4, 0, $5, '')`,
			id, channel, r.OrgID, r.MemberID, now)
		if err != nil {
			return err
		}
		s.rouse() // The look queues behind this transaction, so it sees the row.
	}
	return nil
}

// Settle marks an occasion's notices as read, because someone has dealt with it, and withdraws those that have yet to go out.
func Settle(ctx context.Context, tx *sqlx.Tx, orgID string, kind Kind, key string) error {
	const ofOccasion = `org_id = $1 AND kind = $2 AND once_key = $3`
	_, err := tx.ExecContext(ctx, `UPDATE notices SET read_at = $4 WHERE read_at IS NULL AND `+ofOccasion, orgID, kind, key, db.Now())
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM notice_deliveries WHERE due_at IS NOT NULL AND notice_id IN (SELECT id FROM notices WHERE `+ofOccasion+`)`, orgID, kind, key)
	}
	return err
}
