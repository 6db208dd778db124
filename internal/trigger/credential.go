package trigger

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/mailbox"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// CredentialKind says what a mailbox signs in with.
type CredentialKind string

// The kinds of credential.
const (
	NoCredential CredentialKind = "none"
	Password     CredentialKind = "password"
	OAuth        CredentialKind = "oauth"
)

// credential is sealed together with its account, so no change to the database can send it somewhere else.
type credential struct {
	Account  mailbox.Account `json:"account"`
	Password string          `json:"password,omitempty"`
	Grant    *oauth.Grant    `json:"grant,omitempty"`
}

var (
	errNoCredential = fault.New(fault.Conflict, "the mailbox has no credential; give a password, or sign in with OAuth")
	errSignInEnded  = fault.New(fault.Conflict, "the provider has ended the mailbox's OAuth sign-in; sign in again")
)

func (m Mailbox) credentialItem() vault.Item {
	return vault.Item{OwnerID: m.OrgID, Subject: "mailbox " + m.TriggerID}
}

func (s *Triggers) seal(ctx context.Context, tx *sqlx.Tx, item vault.Item, value any) error {
	plain, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Vault.Put(ctx, tx, item, plain)
}

// unseal leaves into alone if the item is missing or does not open: entering it again mends either.
func (s *Triggers) unseal(ctx context.Context, q db.Querier, item vault.Item, into any) error {
	plain, err := s.Vault.Get(ctx, q, item)
	if errors.Is(err, vault.ErrBroken) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

func (s *Triggers) storeCredential(tx *identity.Tx, m *Mailbox, c credential) {
	if c.Account, m.Credential = m.Account, Password; c.Grant != nil {
		m.Credential = OAuth
	}
	tx.Check(s.seal(tx.Ctx, tx.Tx, m.credentialItem(), c))
}

func (s *Triggers) credentialOf(ctx context.Context, q db.Querier, m Mailbox) (c credential, err error) {
	if err = s.unseal(ctx, q, m.credentialItem(), &c); err == nil && c.Account != m.Account {
		return credential{}, errNoCredential
	}
	return c, err
}

// dropCredential erases a mailbox's credential and any sign-in under way, and then revokes its grant. That is left out
// while another trigger has a grant for the account: some providers end all that a person has given a client at once.
func (s *Triggers) dropCredential(tx *identity.Tx, m Mailbox) {
	var c credential
	ctx := tx.Ctx
	tx.Check(errors.Join(s.unseal(ctx, tx, m.credentialItem(), &c), vault.Delete(ctx, tx, m.credentialItem()), vault.Delete(ctx, tx, m.flowItem())))
	if c.Grant == nil || tx.Any(`SELECT 1 FROM mailboxes WHERE account_key = $1 AND credential = $2 AND trigger_id <> $3`, m.AccountKey, OAuth, m.TriggerID) {
		return
	}
	tx.Then(func() {
		network, err := oauth.NetworkOf(ctx, s.HTTP, c.Grant.Listed, false)
		if err == nil {
			err = network.Revoke(ctx, *c.Grant)
		}
		if err != nil {
			s.Logger.Warn("a mailbox's sign-in was not revoked", "trigger", m.TriggerID, "reason", err)
		}
	})
}

// open signs in to a mailbox's server. It needs the account's lock, which also keeps two from using one refresh token.
func (s *Triggers) open(ctx context.Context, m Mailbox) (*mailbox.Session, error) {
	if err := s.checkListed(ctx, m.OrgID, "https://"+m.Address()); err != nil {
		return nil, err
	}
	c, err := s.credentialOf(ctx, s.DB.Read, m)
	if err != nil {
		return nil, err
	}
	login := mailbox.Login{Account: c.Account, Security: m.Security, Password: c.Password}
	if c.Grant == nil {
		return mailbox.Open(ctx, s.HTTP, login)
	}
	if renewAt := c.Grant.Token.RenewAt(); renewAt.IsZero() || time.Now().Before(renewAt) {
		login.Token = c.Grant.Token.Access
		if session, err := mailbox.Open(ctx, s.HTTP, login); !errors.Is(err, mailbox.ErrRefused) {
			return session, err
		}
	}
	if login.Token, err = s.renew(ctx, m, c); err != nil {
		return nil, err
	}
	return mailbox.Open(ctx, s.HTTP, login)
}

// renew stores a new token before it is used, and apart from the poll: the refresh token that bought it may be used up.
func (s *Triggers) renew(ctx context.Context, m Mailbox, c credential) (token string, err error) {
	ctx = context.WithoutCancel(ctx)
	network, err := oauth.NetworkOf(ctx, s.HTTP, c.Grant.Listed, false)
	if err != nil {
		return "", err
	}
	grant, err := network.Renew(ctx, *c.Grant)
	if oauth.Final(err) {
		return "", errSignInEnded
	} else if err != nil {
		return "", fault.New(fault.Unavailable, "the mailbox's token was not refreshed: %s", err)
	}
	return grant.Token.Access, s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		stored, err := s.credentialOf(ctx, tx, m)
		if err != nil || stored.Grant == nil || stored.Grant.Token.Access != c.Grant.Token.Access {
			return cmp.Or(err, errOvertaken)
		}
		stored.Grant = &grant
		return s.seal(ctx, tx, m.credentialItem(), stored)
	})
}
