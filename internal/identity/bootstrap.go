package identity

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// DefaultAgent is the first organization's agent that binds every server in the operator's file.
const DefaultAgent = "default"

const minOwnerKeyLength = 32

// Install describes the first organization.
type Install struct {
	OrgID string
	// The keys that Bootstrap has just generated, to be shown once. A supplied key is never here.
	OwnerKey, AgentKey string
	// SetupToken sets the first owner's password, once. Each start has a new one, until they have a password.
	SetupToken string
}

// FirstOrganization returns the id of the organization that has the operator's servers.
func FirstOrganization(ctx context.Context, q db.Querier) (string, error) {
	return db.One[string](ctx, q, "organization", `SELECT id FROM organizations WHERE is_first`)
}

// Bootstrap gives an empty database its organization, its owner, the owner's key
// (the supplied one, if any), and a key for the default agent, which addAgent stores.
func (d *Directory) Bootstrap(ctx context.Context, suppliedOwnerKey string, addAgent func(*Tx)) (install Install, err error) {
	if install, err = d.install(ctx, suppliedOwnerKey, addAgent); err == nil {
		install.SetupToken, err = d.setupToken(ctx)
	}
	return install, err
}

func (d *Directory) install(ctx context.Context, suppliedOwnerKey string, addAgent func(*Tx)) (install Install, err error) {
	if install.OrgID, err = FirstOrganization(ctx, d.db.Read); fault.KindOf(err) != fault.NotFound {
		return install, err
	}
	supplied := strings.TrimSpace(suppliedOwnerKey)
	if suppliedOwnerKey != "" && utf8.RuneCountInString(supplied) < minOwnerKeyLength {
		return Install{}, fmt.Errorf("JACKFIELD_OWNER_KEY must have at least %d characters", minOwnerKeyLength)
	}
	err = d.Change(ctx, new(Actor), func(tx *Tx) error {
		if tx.Any(`SELECT 1 FROM organizations WHERE is_first`) {
			return errInstalled
		}
		personID := db.NewID("per")
		tx.Do(`INSERT INTO people (id, name) VALUES ($1, 'Owner')`, personID)
		found(tx, Organization{ID: db.NewID("org"), Name: "Default", IsFirst: true}, personID)
		welcome, err := welcomeWithKey(tx, supplied)
		if install.OrgID = welcome.Organization.ID; supplied == "" {
			install.OwnerKey = welcome.Key
		}
		addAgent(tx)
		install.AgentKey = insertKey(tx, Key{Name: "default agent", Agent: DefaultAgent, Permissions: db.List[Permission]{RunAgents}}).Secret
		return err
	})
	if errors.Is(err, errInstalled) {
		install.OrgID, err = FirstOrganization(ctx, d.db.Read)
	}
	return install, err
}

var errInstalled = errors.New("another replica came first")

// RecoverKey makes a member a key like the one that they got on joining; with no
// id, the first organization's longest-standing owner. It takes no actor: whoever
// can open the database is the operator.
func (d *Directory) RecoverKey(ctx context.Context, memberID string) (key Key, err error) {
	member, err := d.memberOrFirstOwner(ctx, memberID)
	if err != nil {
		return Key{}, err
	}
	err = d.Change(ctx, member, func(tx *Tx) error {
		key = insertKey(tx, Key{Name: "recovered", ActAsMe: true})
		return nil
	})
	return key, err
}

// memberOrFirstOwner returns the member with an id or an address or, given "", the first organization's longest-standing owner.
func (d *Directory) memberOrFirstOwner(ctx context.Context, who string) (*Actor, error) {
	actors, err := db.All[*Actor](ctx, d.db.Read, `
		SELECT m.org_id, m.person_id, m.id AS member_id FROM members m JOIN organizations o ON o.id = m.org_id JOIN people p ON p.id = m.person_id
		WHERE m.removed_at IS NULL AND ($1 IN (m.id, p.email, m.email) OR $1 = '' AND o.is_first AND m.role = $2)
		ORDER BY CASE WHEN m.email = $1 AND COALESCE(p.email, '') <> $1 THEN 1 ELSE 0 END, m.id LIMIT 1`,
		strings.ToLower(who), Owner)
	if err != nil {
		return nil, err
	} else if len(actors) == 0 {
		return nil, fault.NoSuch("member")
	}
	return actors[0], nil
}
