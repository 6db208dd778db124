package trigger

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/url"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/mailbox"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// CallbackPath is where a mail service's provider sends the browser back to.
const CallbackPath = "/oauth/mailbox"

// MailSignIn says how to get a token for a mailbox.
type MailSignIn struct {
	ClientID     string   `json:"client_id" doc:"A client that you made at the provider, with the redirect address PUBLIC_URL/oauth/mailbox."`
	ClientSecret string   `json:"client_secret,omitempty" writeOnly:"true"`
	Issuer       string   `json:"issuer,omitempty" doc:"The provider's address. Gmail and Microsoft 365 have a default."`
	Scopes       []string `json:"scopes,omitempty" doc:"Gmail and Microsoft 365 have a default."`
	OmitResource bool     `json:"omit_resource,omitempty" doc:"Do not name the mail server to the provider."`
}

// Consent is a sign-in that has begun.
type Consent struct {
	AuthorizationURL string `json:"authorization_url" doc:"Open it in a browser."`
}

// flow is a sign-in that waits for its person to come back from the provider. A mailbox has one at a time.
type flow struct {
	oauth.Pending
	Account   mailbox.Account `json:"account"`
	State     string          `json:"state"`
	MemberID  string          `json:"member_id"`
	Browser   string          `json:"browser"` // the console session that began it, if one did
	ExpiresAt time.Time       `json:"expires_at"`
}

func (m Mailbox) flowItem() vault.Item {
	return vault.Item{OwnerID: m.OrgID, Subject: "mailbox sign-in " + m.TriggerID}
}

// SignIn begins to get a token for one mailbox's host. What the mailbox has works until the new one lands.
//
// No connection's token is ever borrowed for this: it was granted for another destination.
func (s *Triggers) SignIn(ctx context.Context, actor *identity.Actor, id string, in MailSignIn) (Consent, error) {
	r, err := s.steerable(ctx, actor, id, Mail)
	if err != nil {
		return Consent{}, err
	}
	f := flow{Account: r.Mailbox.Account, State: id + "." + rand.Text() + rand.Text(), MemberID: actor.MemberID, ExpiresAt: time.Now().Add(connection.FlowTime)}
	if actor.IsSession() {
		f.Browser = actor.KeyID
	}
	grant, page, err := s.findProvider(ctx, f.Account, in)
	if err != nil {
		return Consent{}, err
	}
	var consent Consent
	f.Pending, consent.AuthorizationURL = oauth.Ask(page, grant, s.PublicURL+CallbackPath, f.State)
	_, err = s.change(ctx, actor, id, "trigger.begin_sign_in", func(tx *identity.Tx, r *row, details audit.Details) error {
		details["issuer"] = grant.Listed
		return s.seal(tx.Ctx, tx.Tx, r.Mailbox.flowItem(), f)
	})
	return consent, err
}

// findProvider returns a grant that lacks only its token, and the page where a person consents to it.
func (s *Triggers) findProvider(ctx context.Context, account mailbox.Account, in MailSignIn) (grant oauth.Grant, page *url.URL, err error) {
	service, err := mailbox.ServiceOf(account.Host, strings.TrimSpace(in.Issuer))
	if err != nil {
		return grant, nil, err
	}
	options := service.Options
	options.Client = oauth.Client{ID: strings.TrimSpace(in.ClientID), Secret: strings.TrimSpace(in.ClientSecret)}
	if options.OmitResource = options.OmitResource || in.OmitResource; len(in.Scopes) > 0 {
		options.Scopes = in.Scopes
	}
	if options.Client.ID == "" {
		return grant, nil, fault.Field("client_id", "client_id is required")
	}
	network, err := oauth.NetworkOf(ctx, s.HTTP, service.Issuer, false)
	if err = cmp.Or(options.Check(), err); err != nil {
		return grant, nil, err
	}
	offer, err := network.OfferOf(ctx, service.Issuer, service.Claims, "imap://"+account.Address())
	if err == nil {
		page, err = network.CheckConsent(ctx, offer.Provider, options)
	}
	if err == nil {
		grant, err = oauth.NewGrant(offer, options.Client, options, nil)
	}
	return grant, page, err
}

// IDInAnswer returns the id of the trigger that a provider's answer says it is for.
func IDInAnswer(answer url.Values) string {
	id, _, _ := strings.Cut(answer.Get("state"), ".")
	return id
}

// CompleteSignIn takes a provider's answer from the member who began the sign-in: from the same browser if they began it in the console.
func (s *Triggers) CompleteSignIn(ctx context.Context, actor *identity.Actor, id string, answer url.Values) (Trigger, error) {
	ctx = context.WithoutCancel(ctx) // The code is good only once.
	r, err := s.steerable(ctx, actor, id, Mail)
	if err != nil {
		return Trigger{}, err
	}
	f, err := s.claimFlow(ctx, actor, *r.Mailbox, answer.Get("state"))
	if err != nil {
		return Trigger{}, err
	}
	network, err := oauth.NetworkOf(ctx, s.HTTP, f.Grant.Listed, false)
	if err != nil {
		return Trigger{}, err
	}
	grant, err := network.Redeem(ctx, f.Pending, answer)
	if err != nil {
		return Trigger{}, err
	}
	r, err = s.change(ctx, actor, id, "trigger.sign_in", func(tx *identity.Tx, r *row, details audit.Details) error {
		if r.Mailbox.Account != f.Account {
			return connection.ErrNoFlow
		}
		details["issuer"] = grant.Listed
		s.storeCredential(tx, r.Mailbox, credential{Grant: &grant})
		r.Mailbox.store(tx)
		return nil
	})
	if err != nil {
		return Trigger{}, err
	}
	return s.checked(ctx, actor, r)
}

// claimFlow takes a flow out of the database, if it is the actor's. Anyone else leaves it there.
func (s *Triggers) claimFlow(ctx context.Context, actor *identity.Actor, m Mailbox, state string) (f flow, err error) {
	err = s.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		if err := s.unseal(ctx, tx, m.flowItem(), &f); err != nil {
			return err
		}
		isOwn := f.MemberID == actor.MemberID && (f.Browser == "" || f.Browser == actor.KeyID)
		if !isOwn || subtle.ConstantTimeCompare([]byte(f.State), []byte(state)) != 1 || time.Now().After(f.ExpiresAt) {
			return connection.ErrNoFlow
		}
		return vault.Delete(ctx, tx, m.flowItem())
	})
	return f, err
}
