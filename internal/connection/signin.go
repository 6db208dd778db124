package connection

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/oauth"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// need is why a person must sign in. It completes "the server is unavailable: …".
type need string

const (
	needsGrant   need = "nobody has signed in to it yet"
	needsRenewal need = "its sign-in has expired or was revoked"
	needsOther   need = "it refuses the token of its sign-in"
	needsScope   need = "it asks for more permissions than were granted"
)

// signIn is all that is stored of a connection's OAuth sign-in. It is sealed as
// one with its address, so no change to the database can send its tokens elsewhere.
type signIn struct {
	URL     string        `json:"url"`
	Options oauth.Options `json:"options"`
	Listed  string        `json:"listed"` // the provider for which the options were given
	// LendsClient says that an admin entered the client, so members' own connections may use it.
	LendsClient bool `json:"lends_client"`

	Grant     *oauth.Grant `json:"grant"`
	GrantID   string       `json:"grant_id"` // outlasts refreshes
	GrantedBy string       `json:"granted_by"`
	GrantedAt time.Time    `json:"granted_at"`

	Need      need            `json:"need"`
	Challenge oauth.Challenge `json:"challenge"` // the last that a host's request met
}

func (r Row) signInItem() vault.Item {
	return vault.Item{OwnerID: r.OwnerID, Subject: "sign-in " + r.ID}
}

// readSealed leaves into alone if the item is missing or does not open: signing in again mends either.
func (r *Registry) readSealed(ctx context.Context, q db.Querier, item vault.Item, into any) error {
	plain, err := r.vault.Get(ctx, q, item)
	if errors.Is(err, vault.ErrBroken) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

func (r *Registry) writeSealed(ctx context.Context, tx *sqlx.Tx, item vault.Item, value any) error {
	plain, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return r.vault.Put(ctx, tx, item, plain)
}

func (r *Registry) signInOf(ctx context.Context, q db.Querier, row Row) (s signIn, err error) {
	err = r.readSealed(ctx, q, row.signInItem(), &s)
	return s, err
}

// at returns the sign-in if it is for the address, and otherwise an empty one.
func (s signIn) at(address string) signIn {
	if s.URL != address {
		return signIn{}
	}
	return s
}

// editSignIn stores what edit makes of a sign-in, unless it returns false. The
// first statement keeps other processes' edits out until the transaction ends.
func (r *Registry) editSignIn(ctx context.Context, tx *sqlx.Tx, row Row, edit func(*signIn) bool) (signIn, error) {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO sign_ins (connection_id, owner_id, locked_by, locked_until)
		SELECT id, owner_id, '', 0 FROM connections WHERE owner_id = $1 AND id = $2
		ON CONFLICT (connection_id) DO UPDATE SET owner_id = excluded.owner_id`, row.OwnerID, row.ID)
	if err != nil {
		return signIn{}, err
	}
	if exists, err := db.Any(ctx, tx, `SELECT 1 FROM sign_ins WHERE owner_id = $1 AND connection_id = $2`, row.OwnerID, row.ID); !exists {
		return signIn{}, err
	}
	s, err := r.signInOf(ctx, tx, row)
	if err != nil || !edit(&s) {
		return s, err
	}
	return s, r.writeSealed(ctx, tx, row.signInItem(), s)
}

// endSignIn drops a connection's tokens, scopes and pending flows, and returns what it had.
// The options stay only if keep is set.
func (r *Registry) endSignIn(ctx context.Context, tx *sqlx.Tx, row Row, keep bool) (ended signIn, err error) {
	_, err = r.editSignIn(ctx, tx, row, func(s *signIn) bool {
		ended = *s
		*s = signIn{URL: s.URL, Options: s.Options, Listed: s.Listed, LendsClient: s.LendsClient, Challenge: oauth.Challenge{Metadata: s.Challenge.Metadata}}
		if ended.Grant != nil {
			s.Need = needsGrant
		}
		return keep && s.URL != ""
	})
	if err == nil && (!keep || ended.URL == "") {
		if err = vault.Delete(ctx, tx, row.signInItem()); err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE owner_id = $1 AND connection_id = $2`, row.OwnerID, row.ID)
		}
	}
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM sign_in_flows WHERE connection_id = $1`, row.ID)
	}
	return ended, err
}

// signOut is endSignIn within a change, after which the provider is told. It returns a wait for that.
func (r *Registry) signOut(tx *identity.Tx, row Row, keep bool, beforeRevoking ...func()) (await func()) {
	ended, err := r.endSignIn(tx.Ctx, tx.Tx, row, keep)
	tx.Check(err)
	var told <-chan struct{}
	tx.Then(func() { told = r.revokeLater(row, ended, beforeRevoking...) })
	return func() {
		const patience = 2 * time.Second
		if told == nil { // The change is part of a batch that is still open.
			return
		}
		select {
		case <-told:
		case <-time.After(patience):
		}
	}
}

// revokeLater revokes in the background, once each of first has returned. The channel is closed when that has ended.
func (r *Registry) revokeLater(row Row, s signIn, first ...func()) <-chan struct{} {
	done := make(chan struct{})
	r.changing.Lock()
	defer r.changing.Unlock()
	if s.Grant == nil || r.life.Err() != nil {
		close(done)
		return done
	}
	r.work.Go(func() {
		defer close(done)
		for _, f := range first {
			f()
		}
		r.revoke(row, s.URL, *s.Grant)
	})
	return done
}

// revoke does its best: Jackfield has forgotten the tokens whatever the provider says.
func (r *Registry) revoke(row Row, address string, grant oauth.Grant) {
	ctx := context.WithoutCancel(r.life)
	network, err := r.networkOf(ctx, row, address)
	if err == nil {
		err = network.Revoke(ctx, grant)
	}
	if err != nil {
		r.env.logger.Warn("a provider did not revoke a sign-in", "connection", row.Name, "id", row.ID, "reason", err.Error())
	}
}

func (r *Registry) networkOf(ctx context.Context, row Row, address string) (*oauth.Network, error) {
	return oauth.NetworkOf(ctx, r.env.guarded.HTTP, address, row.Scope == Deployment)
}

// standing returns why a person must sign in, or "".
func (s *signIn) standing() need {
	if g := s.Grant; g != nil && !g.CanRenew() && !g.Token.ExpiresAt.IsZero() && time.Now().After(g.Token.ExpiresAt) {
		return needsRenewal
	}
	return s.Need
}

// SignInView is a connection's OAuth sign-in, without its secrets.
type SignInView struct {
	GrantType oauth.GrantType `json:"grant_type"`
	Issuer    string          `json:"issuer"`
	Client    oauth.Source    `json:"client,omitempty" enum:"by_hand,document,registration"`
	Scopes    []string        `json:"scopes" nullable:"false" doc:"As granted."`
	Wanted    []string        `json:"wanted_scopes,omitempty" doc:"What the server has since asked for."`
	Renews    bool            `json:"renews" doc:"Whether Jackfield can get new tokens by itself."`
	GrantedBy string          `json:"granted_by,omitempty" doc:"A member's id."`
	GrantedAt db.Time         `json:"granted_at,omitzero" doc:"Absent until someone has signed in."`
	ExpiresAt db.Time         `json:"expires_at,omitzero" doc:"Of the current access token."`
	Options   SignInOptions   `json:"options,omitzero" doc:"For the next sign-in; shown to those who manage it."`
}

// addSignIn completes a view. A token may have run out while nothing used it.
func (r *Registry) addSignIn(ctx context.Context, v *View, row Row) error {
	s, err := r.signInOf(ctx, r.db.Read, row)
	if err != nil || s.Listed == "" {
		return err
	}
	v.SignIn = &SignInView{GrantType: s.Options.Type(), Issuer: s.Listed, Scopes: []string{}}
	if v.MayManage {
		v.SignIn.Options = shownOptions(s.Options)
	}
	g := s.Grant
	if g == nil {
		return nil
	}
	in := v.SignIn
	in.GrantType, in.Issuer, in.Client, in.Renews = g.Options.Type(), g.Provider.Issuer, g.Client.Source, g.CanRenew()
	in.GrantedBy, in.GrantedAt, in.ExpiresAt = s.GrantedBy, db.Time{Time: s.GrantedAt}, db.Time{Time: g.Token.ExpiresAt}
	if in.Scopes = append(in.Scopes, oauth.Union(strings.Fields(g.Token.Scope))...); len(in.Scopes) == 0 {
		in.Scopes = append(in.Scopes, g.Scopes...)
	}
	if s.Need == needsScope {
		in.Wanted = s.Challenge.Scopes
	}
	if why := s.standing(); why != "" && v.LastStatus != Failing {
		v.LastStatus, v.Reason = NeedsAuthorization, string(why)
	}
	return nil
}
