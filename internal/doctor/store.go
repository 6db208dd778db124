package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const (
	storeTimeout = 20 * time.Second
	leastFree    = 500 << 20
	mostSkew     = 2 * time.Second
)

// Store checks a database and its master key as the next start would find them, and changes neither.
// The vault is nil unless the key fits.
func Store(ctx context.Context, at db.Location, masterKey string) (found []Finding, v *vault.Vault) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	name := at.String()
	snapshot, err := db.TakeSnapshot(ctx, at)
	var proof vault.Proof
	if err == nil {
		defer func() { _ = snapshot.Close() }()
		proof, err = vault.ProofOf(ctx, snapshot)
	}
	switch {
	case errors.Is(err, db.ErrNoInstall):
		return beforeFirstStart(at, masterKey), nil
	case db.IsCorrupt(err):
		return []Finding{corrupt.Of(name, err.Error())}, nil
	case err != nil:
		return []Finding{unreadableDatabase.Of(name, err.Error())}, nil
	case snapshot.Format > db.Format():
		return []Finding{newerFormat.Of(name, snapshot.Format, db.Format())}, nil
	case snapshot.Format < db.Format():
		found = append(found, olderFormat.Of(name))
	}
	ofKey, v := key(ctx, snapshot, proof, at.Dir, masterKey)
	if at.URL == "" {
		found = append(found, sqlite(ctx, snapshot, at.Dir, name)...)
	} else {
		found = append(found, postgres(ctx, snapshot, name)...)
	}
	return append(Database.orWell(name, found), ofKey...), v
}

func beforeFirstStart(at db.Location, masterKey string) []Finding {
	found := []Finding{noInstall.Of(at.String())}
	dir, _ := filepath.Abs(at.Dir)
	err := tryWriting(dir)
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) { // The start makes the directory, if it may.
		dir = filepath.Dir(dir)
		err = tryWriting(dir)
	}
	if err != nil && (at.URL == "" || masterKey == "") {
		found = append(found, unwritable.Of(at.Dir, err.Error()))
	}
	if err := vault.CheckSupplied(masterKey); err != nil {
		found = append(found, keyMalformed.Of(vault.KeySource(at.Dir, masterKey), err.Error()))
	}
	return found
}

func sqlite(ctx context.Context, q db.Querier, dir, name string) (found []Finding) {
	if err := tryWriting(dir); err != nil {
		found = append(found, unwritable.Of(name, err.Error()))
	} else if free, known := FreeSpace(dir); known && free < leastFree {
		found = append(found, littleSpace.Of(name, free>>20))
	}
	// This reads every page, so a very large database is checked only as far as the time allows.
	verdict, err := db.One[string](ctx, q, "", `PRAGMA quick_check(1)`)
	if err != nil && ctx.Err() == nil {
		found = append(found, corrupt.Of(name, err.Error()))
	} else if err == nil && verdict != "ok" {
		found = append(found, corrupt.Of(name, verdict))
	}
	return found
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".doctor")
	if err != nil {
		return err
	}
	_, err = file.WriteString("ok")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func postgres(ctx context.Context, q db.Querier, name string) (found []Finding) {
	asked := time.Now()
	facts, err := db.One[struct {
		Frozen   bool
		Encoding string
		Clock    time.Time
	}](ctx, q, "", `SELECT pg_is_in_recovery() OR current_setting('default_transaction_read_only')::BOOLEAN AS frozen,
		current_setting('server_encoding') AS encoding, clock_timestamp() AS clock`)
	if err != nil {
		return []Finding{unreadableDatabase.Of(name, err.Error())}
	}
	if facts.Frozen {
		found = append(found, standby.Of(name))
	}
	if facts.Encoding != "UTF8" && facts.Encoding != "SQL_ASCII" { // The latter stores whatever bytes it is given.
		found = append(found, wrongEncoding.Of(name, facts.Encoding))
	}
	if skew := max(asked.Sub(facts.Clock), time.Until(facts.Clock)); skew > mostSkew {
		found = append(found, clocksDiffer.Of(name, skew.Round(time.Second).String()))
	}
	return found
}

func key(ctx context.Context, q db.Querier, proof vault.Proof, dir, supplied string) (found []Finding, v *vault.Vault) {
	source := vault.KeySource(dir, supplied)
	v, err := proof.Unlock(dir, supplied)
	if err != nil {
		return []Finding{keyUnusable.Of(source, err.Error())}, nil
	}
	if file, err := os.Stat(source); supplied == "" && err == nil && file.Mode()&0o044 != 0 && runtime.GOOS != "windows" {
		found = append(found, keyExposed.Of(source))
	}
	if broken, err := v.Broken(ctx, q); err != nil {
		found = append(found, unreadableDatabase.Of(source, err.Error()))
	} else if len(broken) > 0 {
		found = append(found, secretsBroken.Of(source, len(broken), strings.Join(broken[:min(len(broken), 3)], ", ")))
	}
	return MasterKey.orWell(source, found), v
}
