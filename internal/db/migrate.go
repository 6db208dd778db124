package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

func isMigrated(ctx context.Context, at Location) (bool, error) {
	s, err := TakeSnapshot(ctx, at)
	if errors.Is(err, ErrNoInstall) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return s.Format >= Format(), s.Close()
}

// migrate applies the migrations, which are written for SQLite, after translating their types.
func migrate(ctx context.Context, d *DB, dialect goose.Dialect, types *strings.Replacer) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	var steps []*goose.Migration
	for _, file := range files {
		version, err := goose.NumericComponent(file.Name())
		if err != nil {
			return err
		}
		steps = append(steps, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			script, err := migrations.ReadFile("migrations/" + file.Name())
			if err == nil {
				_, err = tx.ExecContext(ctx, types.Replace(string(script)))
			}
			return err
		}}, nil))
	}
	provider, err := goose.NewProvider(dialect, d.Write.DB, nil, goose.WithGoMigrations(steps...))
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		return fmt.Errorf("a newer Jackfield wrote this database (format %d; this one reads up to %d)", current, known)
	}
	return err
}
