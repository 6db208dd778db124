package authserver

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// App is one sign-in of an app, by one member.
type App struct {
	ID         string  `json:"id" doc:"Also the key_id of its calls."`
	Name       string  `json:"name" doc:"As the app gives it."`
	Origin     string  `json:"origin" doc:"Where its metadata is published, or else where its sign-in was sent."`
	MemberID   string  `json:"member_id"`
	Member     string  `json:"member"`
	Resource   string  `json:"resource" doc:"The one path that its tokens fit."`
	Access     Access  `json:"access" enum:"read,write"`
	CreatedAt  db.Time `json:"created_at"`
	LastUsedAt db.Time `json:"last_used_at,omitzero"`
}

// Apps lists the apps that the actor's member has connected or, for a manager of keys, everyone's.
func (s *Server) Apps(ctx context.Context, actor *identity.Actor, p db.Paging) (db.Page[App], error) {
	everyones := actor.Require(identity.ManageKeys) == nil
	if err := actor.RequirePerson(); err != nil && !everyones {
		return db.Page[App]{}, err
	}
	_ = s.Directory.SaveUse(ctx) // Older times are better than no list.
	apps, err := db.All[App](ctx, s.DB.Read, `
		SELECT k.id, k.name, g.origin, k.member_id, p.name AS member, k.resource, k.created_at, k.last_used_at,
			CASE WHEN k.read_only THEN 'read' ELSE 'write' END AS access
		FROM app_grants g JOIN api_keys k ON k.id = g.key_id JOIN members m ON m.id = k.member_id JOIN people p ON p.id = m.person_id
		WHERE k.org_id = $1 AND k.revoked_at IS NULL AND g.lapses_at > $2 AND `+db.Unless(everyones, `k.member_id`, `$3`)+`
		AND k.id > $4 ORDER BY k.id LIMIT $5`, actor.OrgID, db.Now(), actor.MemberID, p.Cursor, p.Limit+1)
	return db.Cut(apps, p, func(a App) string { return a.ID }), err
}
