package connection

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const maxCredentials = 16

func secretItem(orgID, name string) vault.Item {
	return vault.Item{OwnerID: orgID, Subject: "secret " + name}
}

func headerOf(name string) string {
	return http.CanonicalHeaderKey(name[strings.LastIndexByte(name, ':')+1:])
}

var (
	secretName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:-]{0,99}:[^:/]{1,100}$`)
	// ownHeader matches the headers that HTTP and MCP themselves need.
	ownHeader = regexp.MustCompile(`^(Host|Accept|Accept-Encoding|Connection|Expect|Keep-Alive|Last-Event-Id|Te|Trailer|Transfer-Encoding|Upgrade|(Content|Proxy)-.*|Mcp-(Session-Id|Protocol-Version|Method|Name|Param-.*))$`)
)

// checkSecretName quotes nothing, since a value may have been pasted in place of a name.
func checkSecretName(field, name string) error {
	switch {
	case !secretName.MatchString(name) || !httpguts.ValidHeaderFieldName(headerOf(name)):
		return fault.Field(field, "a secret's name is service:Header, such as github:Authorization; its value is filled in separately")
	case ownHeader.MatchString(headerOf(name)):
		return fault.Field(field, "a secret cannot be sent in the %s header", headerOf(name))
	}
	return nil
}

// use is one connection's naming of one secret.
type use struct {
	ID, OrgID, Name string
	ConnectionID    string
	ConfirmedBy     string // a member, or empty while it waits
}

var secretUses = &db.Lookup[use]{
	Query: `SELECT id, org_id, name, connection_id, confirmed_by FROM secret_uses WHERE connection_id IN`, KeyOf: func(u use) string { return u.ConnectionID },
}

func usesOf(ctx context.Context, q db.Querier, connectionID string) ([]use, error) {
	uses, err := secretUses.Get(ctx, q, connectionID)
	return slices.SortedFunc(slices.Values(uses), func(a, b use) int { return cmp.Compare(a.Name, b.Name) }), err
}

// nameSecrets sets the secrets that a connection names, unless wanted is nil, and returns them.
// Naming a filled one takes the right to edit it: a connection can send it anywhere.
func nameSecrets(tx *identity.Tx, row Row, wanted *[]string) (names []string, err error) {
	actor := tx.Actor
	before, err := usesOf(tx.Ctx, tx, row.ID)
	if err != nil {
		return nil, err
	}
	for _, u := range before {
		names = append(names, u.Name)
	}
	if set(&names, wanted); len(names) > maxCredentials {
		return nil, fault.Field("credentials", "a connection names at most %d secrets", maxCredentials)
	}
	headers := map[string]bool{"Authorization": row.HasToken}
	for _, name := range names {
		if err := checkSecretName("credentials", name); err != nil {
			return nil, err
		}
		if headers[headerOf(name)] {
			return nil, fault.Field("credentials", "two credentials would be sent in the %s header", headerOf(name))
		}
		headers[headerOf(name)] = true
	}
	if wanted == nil {
		return names, nil
	}

	tx.Do(`DELETE FROM secret_uses WHERE connection_id = $1`, row.ID)
	for _, name := range names {
		u, kept := use{ID: db.NewID("use"), OrgID: actor.OrgID, Name: name}, false
		if i := slices.IndexFunc(before, func(old use) bool { return old.Name == name && old.OrgID == actor.OrgID }); i >= 0 {
			u, kept = before[i], true
		}
		switch filledBy, err := db.All[string](tx.Ctx, tx, `SELECT filled_by FROM secrets WHERE org_id = $1 AND name = $2`, actor.OrgID, name); {
		case err != nil:
			return nil, err
		case len(filledBy) == 0 || u.ConfirmedBy != "":
		case mayEdit(actor, filledBy[0]):
			u.ConfirmedBy = actor.MemberID
		case !kept:
			return nil, &fault.Error{Kind: fault.Forbidden, Field: "credentials", Message: actor.Lacks(identity.EditSecrets, name).Error()}
		}
		tx.Do(`INSERT INTO secret_uses (id, org_id, name, connection_id, confirmed_by) VALUES ($1, $2, $3, $4, $5)`, u.ID, u.OrgID, name, row.ID, u.ConfirmedBy)
	}
	return names, nil
}
