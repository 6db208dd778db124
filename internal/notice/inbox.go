package notice

import (
	"cmp"
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/timing"
)

// What a member keeps. Deliveries go with their notices, so this bounds them too.
const (
	keptFor = 90 * 24 * time.Hour
	maxKept = 2000
)

// Notice is one thing that a member was told.
type Notice struct {
	ID        string  `json:"id"`
	Kind      Kind    `json:"kind" enum:"server.down,server.recovered,definitions.changed,call.held,own_call.held,server.requested,server.approved,server.declined,routine.off,trigger.off,mailbox.failing,test"`
	Title     string  `json:"title"`
	Message   string  `json:"message"`
	URL       string  `json:"url" doc:"The console's page where it is dealt with."`
	Facts     Facts   `json:"facts"`
	CreatedAt db.Time `json:"created_at"`
	ReadAt    db.Time `json:"read_at,omitzero"`

	Path string `json:"-"`
}

const selectNotices = `SELECT id, kind, facts, path, created_at, read_at FROM notices WHERE org_id = $1 AND member_id = $2`

func (s *Notices) complete(n *Notice, language string) {
	n.Title, n.Message = word(locale.For(language), n.Kind, n.Facts)
	n.URL = s.PublicURL + n.Path
}

// requireReader refuses a key that is less than its person: notices tell of all that the person may know.
func requireReader(actor *identity.Actor) error {
	if err := actor.RequirePerson(); err != nil || actor.KeyPermissions == nil {
		return err
	}
	return fault.New(fault.Forbidden, "notices are not for a key that is limited to some permissions")
}

// Filter selects notices.
type Filter struct {
	Unread   bool   `query:"unread" doc:"Only those that have not been read."`
	Language string `query:"language" enum:"en,pl,de" doc:"By default, your own."`
	db.Paging
}

// List returns a page of the actor's notices, newest first.
func (s *Notices) List(ctx context.Context, actor *identity.Actor, f Filter) (db.Page[Notice], error) {
	if err := requireReader(actor); err != nil {
		return db.Page[Notice]{}, err
	}
	const afterEveryID = "o"
	found, err := db.All[Notice](ctx, s.DB.Read, selectNotices+` AND in_app AND id < $3 AND (read_at IS NULL OR NOT $4) ORDER BY id DESC LIMIT $5`,
		actor.OrgID, actor.MemberID, cmp.Or(f.Cursor, afterEveryID), f.Unread, f.Limit+1)
	for i := range found {
		s.complete(&found[i], cmp.Or(f.Language, actor.Language))
	}
	return db.Cut(found, f.Paging, func(n Notice) string { return n.ID }), err
}

// Unread counts, up to a limit, the actor's unread notices.
func (s *Notices) Unread(ctx context.Context, actor *identity.Actor, limit int) (int, error) {
	if err := requireReader(actor); err != nil {
		return 0, err
	}
	return db.One[int](ctx, s.DB.Read, "", `
		SELECT COUNT(*) FROM (SELECT 1 FROM notices WHERE org_id = $1 AND member_id = $2 AND in_app AND read_at IS NULL LIMIT $3) unread`,
		actor.OrgID, actor.MemberID, limit)
}

// Read marks one of the actor's notices as read, and returns it. That changes no one's rights, so it is not audited.
func (s *Notices) Read(ctx context.Context, actor *identity.Actor, id string) (Notice, error) {
	if err := requireReader(actor); err != nil {
		return Notice{}, err
	}
	read, err := db.Returning[Notice](ctx, s.DB, `
		UPDATE notices SET read_at = COALESCE(read_at, $4) WHERE org_id = $1 AND member_id = $2 AND id = $3
		RETURNING id, kind, facts, path, created_at, read_at`, actor.OrgID, actor.MemberID, id, db.Now())
	if len(read) == 0 {
		return Notice{}, cmp.Or(err, fault.NoSuch("notice"))
	}
	s.complete(&read[0], actor.Language)
	return read[0], nil
}

// ReadAll marks all of the actor's notices as read.
func (s *Notices) ReadAll(ctx context.Context, actor *identity.Actor) error {
	if err := requireReader(actor); err != nil {
		return err
	}
	_, err := s.DB.Exec(ctx, `UPDATE notices SET read_at = $3 WHERE org_id = $1 AND member_id = $2 AND read_at IS NULL`,
		actor.OrgID, actor.MemberID, db.Now())
	return err
}

func (s *Notices) keepPurging(ctx context.Context) {
	timing.AfterEach(ctx, time.Hour, func(ctx context.Context) {
		if err := s.Purge(ctx); err != nil && ctx.Err() == nil {
			s.Logger.Warn("old notices could not be removed", "error", err)
		}
	})
}

// Purge removes the notices that are too old, and each member's oldest beyond what is kept.
func (s *Notices) Purge(ctx context.Context) error {
	_, err := s.DB.Exec(ctx, `
		DELETE FROM notices WHERE created_at < $1 OR id IN (
			SELECT id FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY member_id ORDER BY id DESC) AS place FROM notices) placed WHERE place > $2)`,
		db.Time{Time: time.Now().Add(-keptFor)}, maxKept)
	return err
}
