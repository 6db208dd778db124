package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jackfield-mcp/jackfield/internal/backup"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Backup writes the database as it stands. Jackfield may be running.
func Backup(ctx context.Context, s Settings, to io.Writer) (backup.Summary, error) {
	if err := requireDatabase(s); err != nil {
		return backup.Summary{}, err
	}
	return backup.Write(ctx, s.Database(), to)
}

// BackupToFile is Backup to a new file that only its owner can read, and that has its name only once it is whole.
func BackupToFile(ctx context.Context, s Settings, path string) (summary backup.Summary, err error) {
	if _, err := os.Lstat(path); err == nil {
		return summary, fmt.Errorf("%s exists; name a new file", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".partial")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return summary, fmt.Errorf("%s cannot be written: %w", path, cause.Err)
	} else if err != nil {
		return summary, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	summary, err = Backup(ctx, s, file)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return summary, err
	}
	return summary, os.Rename(file.Name(), path)
}

// CopyToPostgres copies the SQLite database in the data directory to the empty one at the settings' URL. Jackfield must be stopped.
func CopyToPostgres(ctx context.Context, s Settings) (backup.Summary, error) {
	to := s.Database()
	if s.DatabaseURL = ""; to.URL == "" {
		return backup.Summary{}, errors.New("name the empty PostgreSQL database with --database-url")
	} else if err := requireDatabase(s); err != nil {
		return backup.Summary{}, err
	}
	release, err := db.Reserve(s.Data)
	if err != nil {
		return backup.Summary{}, fmt.Errorf("%w; stop it first, or the copy would lack what it writes", err)
	}
	defer func() { _ = release() }()
	return backup.Copy(ctx, s.Database(), to, s.MasterKey)
}

func requireDatabase(s Settings) error {
	if !s.Database().Exists() {
		return fmt.Errorf("there is no database in %s (name its directory with --data)", s.Data)
	}
	return nil
}
