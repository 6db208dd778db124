package identity

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// Organization is a tenant.
type Organization struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Hosts     db.List[string] `json:"hosts" nullable:"false" doc:"Patterns outside which its members' connections may not point; empty is any."`
	IsFirst   bool            `json:"is_first" doc:"The first organization has the operator's servers."`
	CreatedAt db.Time         `json:"created_at"`
}

// OrganizationChange holds the fields to change.
type OrganizationChange struct {
	Name  *string   `json:"name,omitempty"`
	Hosts *[]string `json:"hosts,omitempty" doc:"Patterns such as mcp.example.com or *.example.com; none is any host."`
}

// Welcome is what a person gets on joining an organization.
type Welcome struct {
	Organization Organization `json:"organization"`
	Member       Member       `json:"member"`
	Key          string       `json:"key" doc:"The member's own key, shown only now."`
}

// OrganizationByID returns an organization, with no check of who asks.
func OrganizationByID(ctx context.Context, q db.Querier, id string) (Organization, error) {
	return db.One[Organization](ctx, q, "organization", `SELECT * FROM organizations WHERE id = $1`, id)
}

// Organization returns the actor's organization.
func (d *Directory) Organization(ctx context.Context, actor *Actor) (Organization, error) {
	if err := actor.RequireUnscoped(); err != nil {
		return Organization{}, err
	}
	return OrganizationByID(ctx, d.db.Read, actor.OrgID)
}

// Organizations lists those that the actor's person is in.
func (d *Directory) Organizations(ctx context.Context, actor *Actor) ([]Organization, error) {
	if err := actor.RequirePerson(); err != nil {
		return nil, err
	}
	return db.All[Organization](ctx, d.db.Read, `
		SELECT o.* FROM organizations o JOIN members m ON m.org_id = o.id WHERE m.person_id = $1 AND m.removed_at IS NULL ORDER BY o.id`,
		actor.PersonID)
}

// CreateOrganization makes another organization, with the actor's person as its owner. A session gets no key for it: it can switch.
func (d *Directory) CreateOrganization(ctx context.Context, actor *Actor, name string) (welcome Welcome, err error) {
	if err := actor.RequireOperator(OrgSettings); err != nil {
		return Welcome{}, err
	}
	if err := actor.requireSelf(); err != nil {
		return Welcome{}, err
	}
	if name, err = Name("name", name); err != nil {
		return Welcome{}, err
	}
	err = d.Change(ctx, actor, func(tx *Tx) error {
		org := Organization{ID: db.NewID("org"), Name: name}
		tx.Record("organization.create", org.ID, audit.Details{"name": name})
		if found(tx, org, actor.PersonID); actor.IsSession() {
			welcome, err = welcomeOf(tx)
		} else {
			welcome, err = welcomeWithKey(tx, "")
		}
		return err
	})
	return welcome, err
}

// found stores an organization with its first owner.
func found(tx *Tx, org Organization, personID string) {
	org.Hosts, org.CreatedAt = db.List[string]{}, db.Now()
	tx.DoNamed(`INSERT INTO organizations (id, name, hosts, is_first, created_at) VALUES (:id, :name, :hosts, :is_first, :created_at)`, org)
	join(tx, org.ID, personID, Owner)
}

// join adds a member, who is the transaction's actor from then on.
func join(tx *Tx, orgID, personID, role string) {
	tx.unlink(personID)
	tx.Actor = &Actor{OrgID: orgID, PersonID: personID, MemberID: db.NewID("mem"), Role: role}
	tx.AffectsOnly(personID)
	tx.Do(`INSERT INTO members (id, org_id, person_id, role, created_at) VALUES ($1, $2, $3, $4, $5)`,
		tx.Actor.MemberID, orgID, personID, role, db.Now())
	tx.Record("member.join", tx.Actor.MemberID, audit.Details{"role": role})
}

// welcomeWithKey gives the member who has just joined their own key, generating its secret unless there is one.
func welcomeWithKey(tx *Tx, secret string) (Welcome, error) {
	name := "personal"
	if tx.Actor.Role == Owner {
		name = Owner
	}
	key := insertKey(tx, Key{Name: name, ActAsMe: true, Secret: secret})
	welcome, err := welcomeOf(tx)
	welcome.Key = key.Secret
	return welcome, err
}

func welcomeOf(tx *Tx) (welcome Welcome, err error) {
	if welcome.Organization, err = OrganizationByID(tx.Ctx, tx, tx.Actor.OrgID); err == nil {
		welcome.Member, err = memberByID(tx.Ctx, tx, tx.Actor.OrgID, tx.Actor.MemberID)
	}
	return welcome, err
}

// UpdateOrganization changes the actor's organization. narrowed joins a change to its list of hosts.
func (d *Directory) UpdateOrganization(ctx context.Context, actor *Actor, in OrganizationChange, narrowed func(*Tx, Organization)) (org Organization, err error) {
	if err := actor.Require(OrgSettings); err != nil {
		return Organization{}, err
	}
	err = d.Change(ctx, actor, func(tx *Tx) error {
		if org, err = OrganizationByID(ctx, tx, actor.OrgID); err != nil {
			return err
		}
		if in.Name != nil {
			if org.Name, err = Name("name", *in.Name); err != nil {
				return err
			}
		}
		if in.Hosts != nil {
			if _, err := egress.ParseHostList(*in.Hosts); err != nil {
				return fault.Field("hosts", "%s", err)
			}
			org.Hosts = append(db.List[string]{}, *in.Hosts...)
			narrowed(tx, org)
		}
		tx.DoNamed(`UPDATE organizations SET name = :name, hosts = :hosts WHERE id = :id`, org)
		tx.Record("organization.update", org.ID, audit.Details{"name": org.Name, "hosts": org.Hosts})
		return nil
	})
	return org, err
}
