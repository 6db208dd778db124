package identity

import (
	"context"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/password"
)

const passwordLinkLife = 24 * time.Hour

// Page is the path of a console page that a one-time link opens.
type Page string

// The pages.
const (
	SetupPage      Page = "/setup"
	ResetPage      Page = "/reset"
	InvitationPage Page = "/join"
)

// Link returns a one-time link. Its token is in the fragment, which browsers send neither to proxies nor in Referer.
func (p Page) Link(publicURL, token string) string { return publicURL + string(p) + "#" + token }

// tokenDigest returns what is stored of a token, given alone or in its link.
func tokenDigest(token string) string {
	return digestOf(strings.TrimSpace(token[strings.LastIndexByte(token, '#')+1:])).String()
}

// PasswordLink lets whoever opens it choose a person's password, once.
type PasswordLink struct {
	URL       string  `json:"url" doc:"Shown only now. Give it to the person."`
	ExpiresAt db.Time `json:"expires_at"`
}

// LinkHolder is the person whose password a link sets.
type LinkHolder struct {
	Name, Email string // The first owner has no address until the link gives them one.
	// ByAdmin says that using the link removes the person's own accounts, and the keys that act as them.
	ByAdmin bool
}

// NewPassword spends a link.
type NewPassword struct {
	Token, Password string
	Profile
}

type passwordLink struct {
	LinkHolder
	OrgID, PersonID, MemberID, Role, MadeBy string
}

// storeLink makes a member a link, in place of any that their person had.
func storeLink(ctx context.Context, tx *sqlx.Tx, page Page, member *Actor, madeBy string) (token string, expiresAt db.Time, err error) {
	token, expiresAt = newSecret("jfp"), db.Time{Time: db.Now().Add(passwordLinkLife)}
	if _, err = tx.ExecContext(ctx, `DELETE FROM password_links WHERE person_id = $1`, member.PersonID); err == nil {
		_, err = tx.ExecContext(ctx, `INSERT INTO password_links (person_id, member_id, page, digest, made_by, expires_at) VALUES ($1, $2, $3, $4, $5, $6)`,
			member.PersonID, member.MemberID, page, tokenDigest(token), madeBy, expiresAt)
	}
	return token, expiresAt, err
}

// setupToken ends earlier starts' links, and makes another unless the first owner has a password or signs in at a provider.
func (d *Directory) setupToken(ctx context.Context) (token string, err error) {
	owner, err := d.memberOrFirstOwner(ctx, "")
	if err != nil {
		return "", err
	}
	err = d.db.Transact(ctx, func(tx *sqlx.Tx) error {
		// A link that a running replica may have printed stays good.
		printed, err := db.Any(ctx, tx, `SELECT 1 FROM password_links, replicas WHERE page = $1 AND expires_at > $2 AND id <> $3`, SetupPage, db.Now(), d.node.ID)
		if err != nil || printed {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM password_links WHERE page = $1`, SetupPage); err != nil {
			return err
		}
		hasWayIn, err := db.Any(ctx, tx,
			`SELECT 1 FROM passwords WHERE person_id = $1 UNION ALL SELECT 1 FROM provider_links WHERE member_id = $2`, owner.PersonID, owner.MemberID)
		if err == nil && !hasWayIn {
			token, _, err = storeLink(ctx, tx, SetupPage, owner, "")
		}
		return err
	})
	return token, err
}

// NeedsSetup reports whether nobody at all has a password yet.
func (d *Directory) NeedsSetup(ctx context.Context) (bool, error) {
	found, err := db.Any(ctx, d.db.Read, `SELECT 1 FROM passwords`)
	return !found, err
}

// ResetPassword makes a link for a member who cannot sign in. Their password works until it is used.
func (d *Directory) ResetPassword(ctx context.Context, actor *Actor, memberID string) (link PasswordLink, err error) {
	if err := actor.Require(ManageMembers); err != nil {
		return PasswordLink{}, err
	}
	if err := actor.requireSelf(); err != nil {
		return PasswordLink{}, err
	}
	err = d.Change(ctx, actor, func(tx *Tx) error {
		member, err := memberByID(ctx, tx, actor.OrgID, memberID)
		if err != nil {
			return err
		}
		if err := requireResettable(ctx, tx, actor, member.PersonID, member.Role); err != nil {
			return err
		}
		link = d.resetLink(tx, &Actor{PersonID: member.PersonID, MemberID: member.ID})
		return nil
	})
	return link, err
}

// RecoverPassword is ResetPassword for the operator, who may reset anyone: whoever can open the
// database is the operator. who is a member's id or an address or, if empty, the first owner.
func (d *Directory) RecoverPassword(ctx context.Context, who string) (link PasswordLink, err error) {
	member, err := d.memberOrFirstOwner(ctx, who)
	if err != nil {
		return PasswordLink{}, err
	}
	err = d.Change(ctx, &Actor{OrgID: member.OrgID}, func(tx *Tx) error {
		link = d.resetLink(tx, member)
		return nil
	})
	return link, err
}

func (d *Directory) resetLink(tx *Tx, member *Actor) PasswordLink {
	token, expiresAt, err := storeLink(tx.Ctx, tx.Tx, ResetPage, member, tx.Actor.MemberID)
	tx.Check(err)
	tx.AffectsOnly("")
	tx.Record("password.link", member.MemberID, nil)
	return PasswordLink{URL: ResetPage.Link(d.PublicURL, token), ExpiresAt: expiresAt}
}

// requireResettable refuses a link that would give the admin, who can open it too, more than they have.
func requireResettable(ctx context.Context, q db.Querier, admin *Actor, personID, roleName string) error {
	if personID == admin.PersonID {
		return fault.New(fault.Forbidden, "you cannot reset your own password: change it, or ask another admin or the operator")
	}
	role, err := roleNamed(ctx, q, admin.OrgID, roleName)
	if err != nil {
		return err
	}
	if err := admin.requireAtLeast(role); err != nil {
		return err
	}
	elsewhere, err := IsElsewhere(ctx, q, personID, admin.OrgID)
	if elsewhere {
		return fault.New(fault.Forbidden, "this person is in another organization too, so only the operator can reset their password: jackfield members recover")
	}
	return err
}

var errDeadLink = fault.NoSuch("link; it may have expired, been used or been replaced")

// findLink returns a link that can be used now. An admin's holds only while they could make it again.
func findLink(ctx context.Context, q db.Querier, token string) (passwordLink, error) {
	link, err := db.One[passwordLink](ctx, q, "link", `
		SELECT m.org_id, l.person_id, l.member_id, m.role, l.made_by, l.made_by <> '' AS by_admin, p.name, COALESCE(p.email, '') AS email
		FROM password_links l JOIN members m ON m.id = l.member_id JOIN people p ON p.id = l.person_id
		WHERE l.digest = $1 AND l.expires_at > $2 AND m.removed_at IS NULL`, tokenDigest(token), db.Now())
	if err == nil && link.ByAdmin {
		err = checkLinkMaker(ctx, q, link)
	}
	if fault.KindOf(err) != "" {
		return passwordLink{}, errDeadLink
	}
	return link, err
}

func checkLinkMaker(ctx context.Context, q db.Querier, link passwordLink) error {
	maker, err := memberByID(ctx, q, link.OrgID, link.MadeBy)
	if err != nil {
		return err
	}
	role, err := roleNamed(ctx, q, link.OrgID, maker.Role)
	if err != nil {
		return err
	}
	admin := &Actor{OrgID: link.OrgID, PersonID: maker.PersonID, Role: maker.Role, reaches: role.Permissions}
	if err := admin.Require(ManageMembers); err != nil {
		return err
	}
	return requireResettable(ctx, q, admin, link.PersonID, link.Role)
}

// OpenLink says whose password a setup or reset link sets, without spending it.
func (d *Directory) OpenLink(ctx context.Context, token string) (LinkHolder, error) {
	link, err := findLink(ctx, d.db.Read, token)
	return link.LinkHolder, err
}

// SetPassword spends a setup or reset link, and signs its person in.
func (d *Directory) SetPassword(ctx context.Context, in NewPassword, clientAddress string) (session Session, err error) {
	if _, err := findLink(ctx, d.db.Read, in.Token); err != nil { // Strangers' guesses must cost no hash.
		return Session{}, err
	}
	hash, err := password.Hash(ctx, "password", in.Password)
	if err != nil {
		return Session{}, err
	}
	err = d.Change(ctx, nil, func(tx *Tx) error {
		link, err := findLink(ctx, tx, in.Token)
		if err != nil {
			return err
		}
		if link.Email == "" && in.Email == nil {
			return fault.Field("email", "email is required: it is what you sign in with")
		}
		tx.Actor = &Actor{OrgID: link.OrgID, PersonID: link.PersonID, MemberID: link.MemberID, Role: link.Role}
		if in.Profile != (Profile{}) {
			tx.Check(updateProfile(tx, in.Profile))
		}
		if link.ByAdmin {
			tx.Check(d.dropWhatIsPersonal(tx))
			tx.unlinkAfterReset()
		}
		tx.setPassword(hash)
		tx.Record("password.set", link.MemberID, audit.Details{"link_made_by": link.MadeBy})
		session = tx.signInFrom(clientAddress)
		return nil
	})
	return session, err
}

// dropWhatIsPersonal removes the person's own accounts, and the keys that would reach those that
// they add later: it may be the admin who is using the link, or who used the one before.
func (d *Directory) dropWhatIsPersonal(tx *Tx) error {
	ids, err := db.All[string](tx.Ctx, tx, `SELECT id FROM api_keys WHERE member_id = $1 AND act_as_me AND revoked_at IS NULL`, tx.Actor.MemberID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		tx.RevokeKeys("id", id)
	}
	return d.Leaving(tx, tx.Actor.PersonID, true)
}
