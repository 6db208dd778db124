package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

const (
	fileName = "jackfield.db"
	reading  = "&_pragma=query_only(1)"
)

// Exists reports whether there may be a database to open, rather than one to create.
func (at Location) Exists() bool {
	_, err := os.Stat(filepath.Join(at.Dir, fileName))
	return at.URL != "" || err == nil
}

func openSQLite(ctx context.Context, dir string) (*DB, error) {
	path, err := filepath.Abs(filepath.Join(dir, fileName))
	if err != nil {
		return nil, err
	}
	// Making or migrating the database needs the directory: a restore may be under way there, or an earlier release serving.
	if migrated, _ := isMigrated(ctx, Location{Dir: dir}); !migrated { // If it cannot be read, opening it says why.
		unlock, err := lockDirectory(dir)
		if err != nil {
			return nil, err
		}
		defer func() { _ = unlock() }()
	}
	// SQLite would create the file readable by everyone. Closing a descriptor
	// drops the process's locks on a file, so an existing one is left alone.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	d := &DB{lock: func(context.Context) (func() error, error) { return lockDirectory(dir) }}
	d.serve = d.lock
	// FULL syncs each commit: a call recorded before it is sent must survive a power cut.
	const writing = "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(1)&_txlock=immediate"
	if d.Write, err = sqlitePool(path, writing); err != nil {
		return nil, err
	}
	if d.Read, err = sqlitePool(path, reading); err != nil {
		return nil, errors.Join(err, d.Write.Close())
	}
	d.configure()
	if err := migrate(ctx, d, goose.DialectSQLite3, strings.NewReplacer()); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), d.Close())
	}
	return d, nil
}

func lockDirectory(dir string) (unlock func() error, err error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another Jackfield is using %s", dir)
	}
	return lock.Unlock, err
}
