package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Proof is a sealed value that opens only under its database's master key.
type Proof string

// ProofOf returns a database's proof, or db.ErrNoInstall.
func ProofOf(ctx context.Context, q db.Querier) (Proof, error) {
	found, err := db.All[Proof](ctx, q, `SELECT value FROM sealed WHERE owner_id = $1 AND subject = $2`, digestKeyItem.OwnerID, digestKeyItem.Subject)
	if err != nil {
		return "", err
	} else if len(found) == 0 {
		return "", db.ErrNoInstall
	}
	return found[0], nil
}

// KeySource names the variable or the file that the master key is taken from.
func KeySource(dir, supplied string) string {
	if supplied != "" {
		return keyVariable
	}
	return filepath.Join(dir, keyFile)
}

// CheckSupplied refuses a supplied master key that is not of the right form.
func CheckSupplied(supplied string) (err error) {
	if supplied != "" {
		_, err = decode(keyVariable, supplied)
	}
	return err
}

// Unlock returns the vault that Load would for the proof's database, and writes nothing.
func (p Proof) Unlock(dir, supplied string) (*Vault, error) {
	source := KeySource(dir, supplied)
	if supplied != "" {
		return p.unlockWith(source, supplied)
	}
	if encoded, err := os.ReadFile(filepath.Join(dir, nextKeyFile)); err == nil {
		if v, err := p.unlockWith(nextKeyFile, string(encoded)); err == nil {
			return v, nil
		}
	}
	encoded, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, missingKey(source)
	} else if err != nil {
		return nil, err
	}
	return p.unlockWith(source, string(encoded))
}

func missingKey(path string) error {
	return fmt.Errorf("this database needs its master key: restore %s, or set %s", path, keyVariable)
}

func (p Proof) unlockWith(source, encoded string) (*Vault, error) {
	v, err := decode(source, encoded)
	if err != nil {
		return nil, err
	}
	if v.digestKey, err = v.Open(string(p), "stored", digestKeyItem.OwnerID, digestKeyItem.Subject); err != nil {
		return nil, fmt.Errorf("the master key in %s %w", source, errWrongKey)
	}
	return v, nil
}

// Broken returns the subjects of the secrets that do not open. It leaves out calls' content, which can be most of a database.
func (v *Vault) Broken(ctx context.Context, q db.Querier) (subjects []string, err error) {
	rows, err := q.QueryContext(ctx, `SELECT owner_id, subject, value FROM sealed WHERE subject NOT LIKE 'content of %'`)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var owner, subject, sealed string
		if err := rows.Scan(&owner, &subject, &sealed); err != nil {
			return nil, err
		}
		if _, err := v.Open(sealed, "stored", owner, subject); err != nil {
			subjects = append(subjects, subject)
		}
	}
	return subjects, rows.Err()
}
