package channel

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// AccountsPath is the console's page on which a member gets a code.
const AccountsPath = "/channels/accounts"

const (
	codeLife   = 10 * time.Minute
	maxGuesses = 5
	guessEvery = 2 * time.Minute
)

// ChatAccount is someone in a chat service who acts as a member.
type ChatAccount struct {
	ID        string  `json:"id"`
	Service   string  `json:"service" enum:"slack,telegram"`
	Workspace string  `json:"workspace,omitempty"`
	UserID    string  `json:"user_id" doc:"Its id in the service."`
	Name      string  `json:"name"`
	CreatedAt db.Time `json:"created_at"`
}

type accountRow struct {
	ChatAccount
	OrgID, MemberID, KeyID, WorkspaceID string
	Member                              string
}

const selectAccounts = `
	SELECT c.*, p.name AS member FROM chat_accounts c JOIN api_keys k ON k.id = c.key_id AND k.revoked_at IS NULL
	JOIN members m ON m.id = c.member_id JOIN people p ON p.id = m.person_id WHERE c.org_id = $1`

func (a accountRow) details() audit.Details {
	return audit.Details{"service": a.Service, "workspace": a.Workspace, "user_id": a.UserID, "name": a.Name}
}

// Accounts returns the chat accounts that are linked to the actor.
func (s *Channels) Accounts(ctx context.Context, actor *identity.Actor) (db.Page[ChatAccount], error) {
	if err := actor.RequirePerson(); err != nil {
		return db.Page[ChatAccount]{}, err
	}
	rows, err := db.All[accountRow](ctx, s.DB.Read, selectAccounts+` AND c.member_id = $2 ORDER BY c.id`, actor.OrgID, actor.MemberID)
	var accounts []ChatAccount
	for _, r := range rows {
		accounts = append(accounts, r.ChatAccount)
	}
	return db.Whole(accounts), err
}

// Unlink makes one of the actor's chat accounts a stranger again.
func (s *Channels) Unlink(ctx context.Context, actor *identity.Actor, id string) error {
	if err := actor.RequirePerson(); err != nil {
		return err
	}
	return s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		a, err := db.One[accountRow](tx.Ctx, tx, "chat account",
			`DELETE FROM chat_accounts WHERE org_id = $1 AND member_id = $2 AND id = $3 RETURNING *`, actor.OrgID, actor.MemberID, id)
		if err == nil {
			tx.AffectsOnly("")
			tx.Record("chat_account.unlink", id, a.details())
		}
		return err
	})
}

// LinkCode makes whoever sends it to a bot the member who asked for it.
type LinkCode struct {
	Code      string  `json:"code" doc:"Shown only now. It works once."`
	Command   string  `json:"command" doc:"What to send to the bot."`
	ExpiresAt db.Time `json:"expires_at"`
}

// digestOf ignores what people change when they type a code.
func (s *Channels) digestOf(code string) string {
	plain := strings.NewReplacer("-", "", " ", "", "`", "", "0", "O", "1", "I").Replace(strings.ToUpper(code))
	return hex.EncodeToString(s.codes.Sum([]byte(plain)))
}

// NewCode returns a code for the actor, in place of any other.
//
// The code goes from the member to the chat. The other way round, anyone could send a member a link that gave them away.
func (s *Channels) NewCode(ctx context.Context, actor *identity.Actor) (LinkCode, error) {
	if err := actor.RequireLasting(); err != nil {
		return LinkCode{}, err
	}
	standIn, err := s.Directory.StandIn(ctx, actor.OrgID, actor.MemberID, true)
	if err != nil {
		return LinkCode{}, err
	}
	random := rand.Text()
	code := random[:4] + "-" + random[4:8] + "-" + random[8:12]
	expires := db.Time{Time: db.Now().Add(codeLife)}
	err = s.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		tx.Do(`
			INSERT INTO chat_link_codes (member_id, org_id, key_id, digest, expires_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (member_id) DO UPDATE SET key_id = excluded.key_id, digest = excluded.digest, expires_at = excluded.expires_at`,
			actor.MemberID, actor.OrgID, standIn.KeyID, s.digestOf(code), expires)
		tx.AffectsOnly("")
		tx.Record("chat_account.code", actor.MemberID, nil)
		return nil
	})
	if err != nil {
		return LinkCode{}, err
	}
	return LinkCode{Code: code, Command: "/link " + code, ExpiresAt: expires}, nil
}

// sender is someone who writes to a bot, or presses its button.
type sender struct {
	actor  *identity.Actor // nil if they are not linked
	member string
}

func (s sender) language() string {
	if s.actor == nil {
		return ""
	}
	return s.actor.Language
}

func (l *line) senderOf(ctx context.Context, userID string) (sender, error) {
	a, err := db.One[accountRow](ctx, l.DB.Read, "chat account", selectAccounts+` AND c.service = $2 AND c.workspace_id = $3 AND c.user_id = $4`,
		l.orgID, l.service.Key, l.bot.WorkspaceID, userID)
	var actor *identity.Actor
	if err == nil {
		actor, err = l.Directory.Acting(ctx, l.orgID, a.KeyID)
	}
	if fault.KindOf(err) != "" {
		return sender{}, nil
	}
	return sender{actor, cmp.Or(a.Member, a.MemberID)}, err
}

// link answers /link, with or without a code.
func (l *line) link(ctx context.Context, e Event, from sender, code string) (Message, error) {
	t, page := wordsIn(from.language()), l.PublicURL+AccountsPath
	switch who := l.keyOf(e.SenderID); {
	case code == "" && from.actor != nil:
		return Message{Text: t("This account is linked to %s. You can unlink it here:", from.member), Link: page}, nil
	case code == "":
		return Message{Text: t("To link this account, get a code on this page, and send me /link and the code:"), Link: page}, nil
	case l.guesses.Take(who) > 0:
		return Message{Text: t("Too many codes were wrong. Try again in a few minutes.")}, nil
	}
	err := l.spend(ctx, e, l.digestOf(code))
	if fault.KindOf(err) != "" {
		return Message{Text: t("This code is wrong, used or expired. Get another here:"), Link: page}, nil
	}
	if l.guesses.Return(l.keyOf(e.SenderID)); err == nil {
		from, err = l.senderOf(ctx, e.SenderID)
	}
	t = wordsIn(from.language())
	return Message{Text: t("This account is now linked to %s.", from.member)}, err
}

// spend links an event's sender to the member whose code has a digest.
func (l *line) spend(ctx context.Context, e Event, digest string) error {
	const valid = ` FROM chat_link_codes WHERE org_id = $1 AND digest = $2 AND expires_at > $3`
	keyID, err := db.One[string](ctx, l.DB.Read, "code", `SELECT key_id`+valid, l.orgID, digest, db.Now())
	if err != nil {
		return err
	}
	actor, err := l.Directory.Acting(ctx, l.orgID, keyID)
	if err != nil {
		return err
	}
	a := accountRow{OrgID: l.orgID, MemberID: actor.MemberID, KeyID: keyID, WorkspaceID: l.bot.WorkspaceID, ChatAccount: ChatAccount{
		ID: db.NewID("cha"), Service: l.service.Key, Workspace: l.bot.Workspace, UserID: e.SenderID, Name: oneLine(cmp.Or(e.Sender, e.SenderID)), CreatedAt: db.Now(),
	}}
	return l.Directory.Change(ctx, actor, func(tx *identity.Tx) error {
		if _, err := db.One[string](tx.Ctx, tx, "code", `DELETE`+valid+` RETURNING key_id`, l.orgID, digest, db.Now()); err != nil {
			return err
		}
		tx.DoNamed(`DELETE FROM chat_accounts WHERE org_id = :org_id AND service = :service AND workspace_id = :workspace_id AND user_id = :user_id`, a)
		tx.DoNamed(`
			INSERT INTO chat_accounts (id, org_id, member_id, key_id, service, workspace_id, workspace, user_id, name, created_at)
			VALUES (:id, :org_id, :member_id, :key_id, :service, :workspace_id, :workspace, :user_id, :name, :created_at)`, a)
		tx.AffectsOnly("")
		tx.Record("chat_account.link", a.ID, a.details())
		return nil
	})
}
