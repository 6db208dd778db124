package vault

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

const (
	keyFile = "master.key"
	// nextKeyFile holds the new key while a rotation is under way.
	nextKeyFile = "master.key.next"
	keyVariable = "JACKFIELD_MASTER_KEY"
)

// digestKeyItem also proves, by opening, that a master key is the right one.
var digestKeyItem = Item{OwnerID: "deployment", Subject: "digest key"}

var errWrongKey = errors.New("is not the one that this database was made with")

// Load returns the vault of the supplied master key or, if that is empty, of the
// key file in dir, which it creates for a new database. A key other than the one
// that the database was made with is refused, and nothing is changed.
func Load(ctx context.Context, d *db.DB, dir, supplied string) (v *Vault, err error) {
	if used, err := db.Any(ctx, d.Read, anySealed); err != nil || used {
		return load(ctx, d.Read, dir, supplied)
	}
	err = d.Transact(ctx, func(tx *sqlx.Tx) (err error) { // Of replicas that start together, one comes first.
		v, err = load(ctx, tx, dir, supplied)
		return err
	})
	return v, err
}

const anySealed = `SELECT 1 FROM sealed`

func load(ctx context.Context, d sqlx.ExtContext, dir, supplied string) (*Vault, error) {
	used, err := db.Any(ctx, d, anySealed)
	if err != nil {
		return nil, err
	}
	if supplied != "" {
		return unlock(ctx, d, keyVariable, supplied, used)
	}

	path, next := filepath.Join(dir, keyFile), filepath.Join(dir, nextKeyFile)
	if encoded, err := os.ReadFile(next); err == nil && used {
		if v, err := unlock(ctx, d, next, string(encoded), used); err == nil { // A rotation stopped just short of its last step.
			return v, os.Rename(next, path)
		}
	}
	content, err := os.ReadFile(path)
	encoded := string(content)
	if errors.Is(err, fs.ErrNotExist) {
		if used {
			return nil, missingKey(path)
		}
		encoded, err = createKeyFile(path)
	}
	if err != nil {
		return nil, err
	}
	return unlock(ctx, d, path, encoded, used)
}

func decode(source, encoded string) (*Vault, error) {
	master, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil || len(master) != keyBytes {
		return nil, fmt.Errorf("%s must hold %d bytes in base64; `openssl rand -base64 32` makes such a key", source, keyBytes)
	}
	return New(master)
}

func unlock(ctx context.Context, d sqlx.ExtContext, source, encoded string, used bool) (*Vault, error) {
	if used {
		proof, err := ProofOf(ctx, d)
		if err != nil {
			return nil, err
		}
		return proof.unlockWith(source, encoded)
	}
	v, err := decode(source, encoded)
	if err != nil {
		return nil, err
	}
	return v, v.Put(ctx, d, digestKeyItem, v.digestKey)
}

func createKeyFile(path string) (encoded string, err error) {
	master := make([]byte, keyBytes)
	rand.Read(master)
	encoded = base64.StdEncoding.EncodeToString(master)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(encoded + "\n")
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil { // The name must outlast a power cut too, where it can.
		_, _ = dir.Sync(), dir.Close()
	}
	return encoded, nil
}

// Rotate seals every secret again, all or none, under the supplied key or, if
// that is empty, under a new key file in dir. also runs in the same transaction.
// Secrets that did not open before are left as they are. It returns how many it sealed.
func (v *Vault) Rotate(ctx context.Context, d *db.DB, dir, supplied string, also func(*sqlx.Tx) error) (count int, err error) {
	encoded, next := supplied, filepath.Join(dir, nextKeyFile)
	if supplied == "" {
		_ = os.Remove(next) // It is from a rotation that never committed, or Load would have taken it.
		if encoded, err = createKeyFile(next); err != nil {
			return 0, err
		}
	}
	rotated, err := decode("JACKFIELD_NEW_MASTER_KEY", encoded)
	if err != nil {
		return 0, err
	}

	err = d.Transact(ctx, func(tx *sqlx.Tx) error {
		items, err := db.All[Item](ctx, tx, `SELECT owner_id, subject FROM sealed`)
		for _, item := range items {
			value, err := v.Get(ctx, tx, item)
			if errors.Is(err, ErrBroken) {
				continue
			}
			if err = errors.Join(err, rotated.Put(ctx, tx, item, value)); err != nil {
				return err
			}
			count++
		}
		return errors.Join(err, also(tx))
	})
	if err != nil || supplied != "" {
		return count, err
	}
	return count, os.Rename(next, filepath.Join(dir, keyFile))
}
