package app

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

// This file holds what the operator does on the machine, with the master key and no API key.

func withVault(ctx context.Context, s Settings, f func(*db.DB, *vault.Vault) error) error {
	return withDatabase(ctx, s, func(d *db.DB) error {
		v, err := vault.Load(ctx, d, s.Data, s.MasterKey)
		if err != nil {
			return err
		}
		return f(d, v)
	})
}

func withDatabase(ctx context.Context, s Settings, f func(*db.DB) error) error {
	if err := requireDatabase(s); err != nil {
		return err
	}
	if err := requireMigrated(ctx, s.Database()); err != nil {
		return fmt.Errorf("%s: %w", s.Database(), err)
	}
	d, err := db.Open(ctx, s.Database())
	if err != nil {
		return err
	}
	return errors.Join(f(d), d.Close())
}

// requireMigrated keeps opening from changing a database. In an empty one it would make tables, in which a
// verification finds nothing wrong; an older one may still be served by the release that wrote it.
func requireMigrated(ctx context.Context, at db.Location) error {
	snapshot, err := db.TakeSnapshot(ctx, at)
	if err != nil {
		return err
	}
	_ = snapshot.Close() // It wrote nothing.
	if snapshot.Format < db.Format() {
		return fmt.Errorf("an earlier Jackfield wrote this database (format %d; this one has %d), and only `jackfield serve` migrates it: "+
			"run this command with the earlier release, or upgrade first", snapshot.Format, db.Format())
	}
	return nil
}

// RecoverKey makes a member, or else the first owner, a new key. Jackfield may be running.
func RecoverKey(ctx context.Context, s Settings, memberID string) (secret string, err error) {
	err = withVault(ctx, s, func(d *db.DB, v *vault.Vault) error {
		key, err := identity.NewDirectory(d, v).RecoverKey(ctx, memberID)
		secret = key.Secret
		return err
	})
	return secret, err
}

// RecoverPassword returns a link that sets a member's password, or else the first owner's. Jackfield may be running.
func RecoverPassword(ctx context.Context, s Settings, who string) (url string, err error) {
	publicURL, err := s.publicURL(new(net.TCPAddr), nil)
	if err != nil {
		return "", err
	}
	err = withVault(ctx, s, func(d *db.DB, v *vault.Vault) error {
		directory := identity.NewDirectory(d, v)
		directory.PublicURL = publicURL.String()
		link, err := directory.RecoverPassword(ctx, who)
		url = link.URL
		return err
	})
	return url, err
}

// RotateMasterKey seals every secret under a new master key: the supplied one,
// or else a new key file. Jackfield must be stopped. It returns how many it sealed.
func RotateMasterKey(ctx context.Context, s Settings, supplied string) (count int, err error) {
	if s.MasterKey != "" && supplied == "" {
		return 0, errors.New("the master key is from JACKFIELD_MASTER_KEY, so put the new one in JACKFIELD_NEW_MASTER_KEY")
	}
	err = withDatabase(ctx, s, func(d *db.DB) error {
		unlock, err := d.Lock(ctx)
		if err != nil {
			return fmt.Errorf("%w; stop it first", err)
		}
		defer func() { _ = unlock() }() // It ends with this process anyway.
		orgID, err := identity.FirstOrganization(ctx, d.Read)
		if err != nil {
			return err
		}
		v, err := vault.Load(ctx, d, s.Data, s.MasterKey)
		if err != nil {
			return err
		}
		count, err = v.Rotate(ctx, d, s.Data, supplied, func(tx *sqlx.Tx) error {
			return audit.NewChain(v).Append(ctx, tx, audit.Event{OrgID: orgID, Action: "master_key.rotate"})
		})
		return err
	})
	return count, err
}
