package vault

import (
	"context"
	"fmt"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Item names a stored secret. Its value is sealed to both parts, so a copy put in another row does not open.
type Item struct {
	OwnerID string // an organization or a person
	Subject string
}

// Put stores a secret.
func (v *Vault) Put(ctx context.Context, tx sqlx.ExecerContext, item Item, value []byte) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO sealed (owner_id, subject, value) VALUES ($1, $2, $3)
		ON CONFLICT (owner_id, subject) DO UPDATE SET value = excluded.value`,
		item.OwnerID, item.Subject, v.Seal(value, "stored", item.OwnerID, item.Subject))
	return err
}

// Get returns a stored secret.
func (v *Vault) Get(ctx context.Context, q db.Querier, item Item) ([]byte, error) {
	sealed, err := sealedValues.Get(ctx, q, item.Subject, item.OwnerID)
	if err != nil {
		return nil, err
	}
	if len(sealed) == 0 {
		return nil, fmt.Errorf("%w: it is missing", ErrBroken)
	}
	return v.Open(sealed[0].Value, "stored", item.OwnerID, item.Subject)
}

type sealedValue struct{ Subject, Value string }

var sealedValues = &db.Lookup[sealedValue]{
	Query: `SELECT subject, value FROM sealed WHERE owner_id = $1 AND subject IN`, KeyOf: func(v sealedValue) string { return v.Subject },
}

// ReadAhead returns a context under which Get needs no query for these secrets of one owner.
func ReadAhead(ctx context.Context, q db.Querier, ownerID string, subjects []string) context.Context {
	return sealedValues.Ahead(ctx, q, subjects, ownerID)
}

// Delete removes a stored secret.
func Delete(ctx context.Context, tx sqlx.ExecerContext, item Item) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM sealed WHERE owner_id = $1 AND subject = $2`, item.OwnerID, item.Subject)
	return err
}
