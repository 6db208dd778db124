package trigger

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/mailbox"
)

const (
	tlsPort, startTLSPort = 993, 143

	defaultPollSeconds, minPollSeconds, maxPollSeconds = 60, 10, 86400

	maxPasswordBytes = 1 << 10
)

// Mailbox is the folder that a trigger reads.
type Mailbox struct {
	mailbox.Account
	Security    mailbox.Security `json:"security" enum:"tls,starttls"`
	Folder      string           `json:"folder"`
	PollSeconds int              `json:"poll_seconds"`
	Credential  CredentialKind   `json:"credential" enum:"none,password,oauth"`
	CheckedAt   db.Time          `json:"checked_at,omitzero" doc:"When it was last asked."`
	Problem     string           `json:"problem,omitempty" doc:"Why that failed."`

	mailbox.Position `json:"-"`
	TriggerID        string  `json:"-"`
	OrgID            string  `json:"-"`
	AccountKey       string  `json:"-"` // the same for all of an account's folders and ports
	DueAt            db.Time `json:"-"`
	Failures         int     `json:"-"` // in a row
}

// MailboxOptions are the fields of a mailbox that have defaults.
type MailboxOptions struct {
	Port        *int              `json:"port,omitempty" doc:"Default: 993, or 143 for starttls."`
	Security    *mailbox.Security `json:"security,omitempty" enum:"tls,starttls" doc:"Default: tls."`
	Folder      *string           `json:"folder,omitempty" doc:"Default: INBOX."`
	PollSeconds *int              `json:"poll_seconds,omitempty" doc:"Default: 60."`
	Password    *string           `json:"password,omitempty" writeOnly:"true" doc:"Leave it out to sign in with OAuth afterwards; empty drops the credential."`
}

// NewMailbox asks for a trigger that reads mail.
type NewMailbox struct {
	Basics
	Host     string `json:"host" doc:"The IMAP server, such as imap.example.com."`
	Username string `json:"username"`
	MailboxOptions
}

// MailboxChanges are the fields of a mailbox to replace.
type MailboxChanges struct {
	Host     *string `json:"host,omitempty" doc:"Another host, port or username drops the credential."`
	Username *string `json:"username,omitempty"`
	MailboxOptions
}

// edited returns a mailbox with changes, which it checks. It stores nothing.
func (s *Triggers) edited(ctx context.Context, m Mailbox, in MailboxChanges) (Mailbox, error) {
	before := m.Account
	m.Security, m.PollSeconds = *cmp.Or(in.Security, &m.Security), *cmp.Or(in.PollSeconds, &m.PollSeconds)
	if m.Port = *cmp.Or(in.Port, &m.Port); m.Port == 0 {
		m.Port = map[mailbox.Security]int{mailbox.TLS: tlsPort, mailbox.StartTLS: startTLSPort}[m.Security]
	}
	m.Host = strings.Trim(*cmp.Or(in.Host, &m.Host), " \t\r\n[]")
	var usernameErr, folderErr, pollErr, passwordErr, addressErr error
	m.Username, usernameErr = identity.Name("username", *cmp.Or(in.Username, &m.Username))
	if m.Folder, folderErr = identity.Line("folder", *cmp.Or(in.Folder, &m.Folder)); m.Folder == "" || strings.EqualFold(m.Folder, "INBOX") {
		m.Folder = "INBOX"
	}
	if m.PollSeconds < minPollSeconds || m.PollSeconds > maxPollSeconds {
		pollErr = fault.Field("poll_seconds", "a mailbox is asked every %d to %d seconds", minPollSeconds, maxPollSeconds)
	}
	if password := *cmp.Or(in.Password, new("")); len(password) > maxPasswordBytes || strings.ContainsAny(password, "\x00\r\n") {
		passwordErr = fault.Field("password", "a mailbox's password is one line of up to %d bytes", maxPasswordBytes)
	}
	switch {
	case m.Security != mailbox.TLS && m.Security != mailbox.StartTLS:
		addressErr = fault.Field("security", "security must be tls or starttls; mail is never read without encryption")
	case m.Port < 1 || m.Port > math.MaxUint16:
		addressErr = fault.Field("port", "a port is a number from 1 to 65535")
	case m.Host != before.Host || m.Port != before.Port:
		m.Host, addressErr = s.checkHost(ctx, m)
	}
	m.AccountKey = strings.ToLower(m.Host + " " + m.Username)
	return m, errors.Join(addressErr, usernameErr, passwordErr, folderErr, pollErr)
}

// checkHost applies the guard and the organization's list, and returns the host as it will be dialled.
func (s *Triggers) checkHost(ctx context.Context, m Mailbox) (string, error) {
	malformed := fault.Field("host", "write only the mail server's name, such as imap.example.com, with no scheme or port")
	if _, err := netip.ParseAddr(m.Host); m.Host == "" || err != nil && strings.ContainsAny(m.Host, ":/?#@\\ ") {
		return "", malformed
	}
	u, err := s.HTTP.Check(ctx, "https://"+m.Address())
	if refused, ok := errors.AsType[*egress.Refusal](err); ok && refused.Malformed() {
		return "", malformed
	} else if err != nil {
		return "", fault.Field("host", "%s", err)
	}
	if err = s.checkListed(ctx, m.OrgID, u.String()); fault.KindOf(err) != "" {
		err = fault.Field("host", "%s", err)
	}
	return u.Hostname(), err
}

// checkListed applies the organization's list of hosts.
func (s *Triggers) checkListed(ctx context.Context, orgID, address string) error {
	org, err := identity.OrganizationByID(ctx, s.DB.Read, orgID)
	if err != nil {
		return err
	}
	return connection.CheckHost(org, address)
}

// startAfresh has reading begin with the mail that comes after the next poll.
func (m *Mailbox) startAfresh() { m.Position = mailbox.Position{} }

// store also makes the mailbox due, since whatever kept it from working may have been mended. Whoever changed it has the first try.
func (m *Mailbox) store(tx *identity.Tx) {
	m.DueAt, m.Failures, m.Problem = db.Time{Time: time.Now().Add(minPollSeconds * time.Second)}, 0, ""
	tx.DoNamed(`DELETE FROM mailboxes WHERE org_id = :org_id AND trigger_id = :trigger_id`, m)
	tx.DoNamed(`
		INSERT INTO mailboxes (trigger_id, org_id, host, port, security, username, folder, poll_seconds, credential, account_key,
			uid_validity, last_uid, due_at, checked_at, failures, problem)
		VALUES (:trigger_id, :org_id, :host, :port, :security, :username, :folder, :poll_seconds, :credential, :account_key,
			:uid_validity, :last_uid, :due_at, :checked_at, :failures, :problem)`, m)
}

// CreateMailbox stores a trigger and, given a password, asks its server at once. One whose server fails is kept, with the reason.
func (s *Triggers) CreateMailbox(ctx context.Context, actor *identity.Actor, in NewMailbox) (Trigger, error) {
	r, err := s.newRow(ctx, actor, Mail, in.Basics, nil)
	if r.ID == "" {
		return Trigger{}, err
	}
	m, mailboxErr := s.edited(ctx, Mailbox{TriggerID: r.ID, OrgID: r.OrgID, Security: mailbox.TLS, PollSeconds: defaultPollSeconds, Credential: NoCredential},
		MailboxChanges{&in.Host, &in.Username, in.MailboxOptions})
	if err = errors.Join(err, mailboxErr); err != nil {
		return Trigger{}, err
	}
	r.Mailbox = &m
	if err := s.create(ctx, actor, r, func(tx *identity.Tx) {
		if password := *cmp.Or(in.Password, new("")); password != "" {
			s.storeCredential(tx, &m, credential{Password: password})
		}
		m.store(tx)
	}); err != nil {
		return Trigger{}, err
	}
	return s.checked(ctx, actor, r)
}

// UpdateMailbox changes where and how a trigger reads mail, and asks the server.
func (s *Triggers) UpdateMailbox(ctx context.Context, actor *identity.Actor, id string, in MailboxChanges) (Trigger, error) {
	before, err := s.steerable(ctx, actor, id, Mail)
	if err != nil {
		return Trigger{}, err
	}
	m, err := s.edited(ctx, *before.Mailbox, in)
	if err != nil {
		return Trigger{}, err
	}
	r, err := s.change(ctx, actor, id, "trigger.update", func(tx *identity.Tx, r *row, details audit.Details) error {
		old := *r.Mailbox
		if r.Revision != before.Revision {
			return errOvertaken
		}
		if m.Position = old.Position; m.AccountKey != old.AccountKey || m.Folder != old.Folder {
			m.startAfresh()
		}
		if m.Account != old.Account || in.Password != nil { // A credential belongs to its destination.
			m.Credential = NoCredential
			s.dropCredential(tx, old)
		}
		if password := *cmp.Or(in.Password, new("")); password != "" {
			s.storeCredential(tx, &m, credential{Password: password})
		}
		r.Mailbox, details["password_set"] = &m, in.Password != nil
		m.store(tx)
		return nil
	})
	if err != nil {
		return Trigger{}, err
	}
	return s.checked(ctx, actor, r)
}
