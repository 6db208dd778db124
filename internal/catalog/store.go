package catalog

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// row is an entry as it is stored.
type row struct {
	Key, RegistryName, Address, Host, FixedURL string
	IsListed                                   bool
	Reading                                    string
	Shelf                                      int
	Name, Words, Category, SignIn, Entry       string
	sieve
}

// A shelf holds some of the entries of one source whose names have one length. Below secondAisle, shelves are
// numbered in the order of a search's results, so counting by shelf tells where a page lies. A name's checksum
// spreads the mirror evenly over the shelves of each length, and over two aisles that are counted side by side.
const (
	shelvesPerLength   = 16
	firstMirroredShelf = 256 * shelvesPerLength
	secondAisle        = 2 * firstMirroredShelf
)

func shelfOf(name string, isMirrored bool) int {
	shelf := min(utf8.RuneCountInString(name), 255) * shelvesPerLength
	if isMirrored {
		spread := int(crc32.ChecksumIEEE([]byte(name)) % shelvesPerLength)
		shelf += firstMirroredShelf + spread + spread%2*secondAisle
	}
	return shelf
}

// fold makes text comparable in the same way on both databases. Most publishers' namespaces
// begin with io.github, which must not make them all matches for GitHub.
func fold(text string) string {
	return strings.TrimPrefix(strings.ToLower(strings.Join(strings.Fields(text), " ")), "io.github.")
}

func rowOf(e Entry) row {
	encoded, _ := json.Marshal(e, json.Deterministic(true)) // Its texts are valid UTF-8.
	r := row{
		Key: e.Key, RegistryName: e.RegistryName, IsListed: true, Name: cmp.Or(fold(e.Name), e.Key),
		Category: e.Category, SignIn: e.SignIn, Entry: string(encoded),
	}
	r.Shelf = shelfOf(r.Name, e.Source == Mirrored)
	r.Words = r.Name + "\n" + fold(e.Description) + "\n" + strings.TrimSuffix(fold(cmp.Or(e.RegistryName, e.Key)), "/"+r.Name)
	r.sieve = sieveOf(r.Words)
	if r.Address, r.Host = addressOf(e.URL); e.IsSelfHosted() {
		r.Address, r.Host = e.Key, "" // It is nobody else's.
	} else if !variable.MatchString(e.URL) {
		r.FixedURL = e.URL
	}
	return r
}

// among returns "($1, $2, …)" for values, and them as arguments, after those given.
func among[T any](values []T, args ...any) (string, []any) {
	marks := make([]string, len(values))
	for i, value := range values {
		args = append(args, value)
		marks[i] = "$" + strconv.Itoa(len(args))
	}
	return "(" + strings.Join(marks, ", ") + ")", args
}

// replace makes rows the listed entries of the given registry names, and returns how many it had to refuse.
func replace(ctx context.Context, tx *sqlx.Tx, names []string, rows []row, reading string) (refused int, err error) {
	list, args := among(names)
	old, err := db.All[row](ctx, tx, `SELECT * FROM catalog_entries WHERE registry_name IN `+list, args...)
	if err != nil {
		return 0, err
	}
	leaving := map[string]row{}
	for _, r := range old {
		if r.IsListed {
			leaving[r.Key] = r
		}
	}

	var changed, unchanged []string
	for _, r := range rows {
		before := leaving[r.Key]
		if r.Reading = before.Reading; r == before {
			delete(leaving, r.Key)
			unchanged = append(unchanged, r.Key)
			continue
		}
		// A mirrored key stays with its first name and address, even if someone finds another pair with its digest.
		stored, err := db.All[string](ctx, tx, `
			INSERT INTO catalog_entries (key, registry_name, address, host, fixed_url, is_listed, reading, shelf, name, words, category, sign_in, entry,
				sieve0, sieve1, sieve2, sieve3)
			VALUES ($1, $2, $3, $4, $5, TRUE, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
			ON CONFLICT (key) DO UPDATE SET address = excluded.address, host = excluded.host, fixed_url = excluded.fixed_url, is_listed = TRUE,
				reading = excluded.reading, shelf = excluded.shelf, name = excluded.name, words = excluded.words, category = excluded.category,
				sign_in = excluded.sign_in, entry = excluded.entry,
				sieve0 = excluded.sieve0, sieve1 = excluded.sieve1, sieve2 = excluded.sieve2, sieve3 = excluded.sieve3
			WHERE catalog_entries.registry_name = excluded.registry_name AND (excluded.registry_name = '' OR catalog_entries.address = excluded.address)
			RETURNING key`,
			r.Key, r.RegistryName, r.Address, r.Host, r.FixedURL, reading, r.Shelf, r.Name, r.Words, r.Category, r.SignIn, r.Entry,
			r.Sieve0, r.Sieve1, r.Sieve2, r.Sieve3)
		if err != nil {
			return 0, err
		} else if len(stored) == 0 {
			refused++
			continue
		}
		delete(leaving, r.Key)
		changed = append(changed, r.Address, cmp.Or(before.Address, r.Address))
	}
	for _, r := range leaving {
		changed = append(changed, r.Address)
	}
	if len(leaving) > 0 {
		list, args := among(slices.Collect(maps.Keys(leaving)))
		if _, err := tx.ExecContext(ctx, `UPDATE catalog_entries SET is_listed = FALSE WHERE key IN `+list, args...); err != nil {
			return 0, err
		}
	}
	if len(unchanged) > 0 && reading != "" {
		list, args := among(unchanged, reading)
		if _, err := tx.ExecContext(ctx, `UPDATE catalog_entries SET reading = $1 WHERE key IN `+list, args...); err != nil {
			return 0, err
		}
	}
	return refused, reoffer(ctx, tx, changed)
}

// holdsAddress is true of the listed entry e that stays at its address: a curated one, or else the one with the shortest name.
const holdsAddress = `e.is_listed AND NOT EXISTS (
	SELECT 1 FROM catalog_entries rival WHERE rival.address = e.address AND rival.is_listed
	AND (length(rival.registry_name), rival.registry_name) < (length(e.registry_name), e.registry_name))`

// reoffer derives anew what is offered at some addresses.
func reoffer(ctx context.Context, tx *sqlx.Tx, addresses []string) error {
	if len(addresses) == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM catalog_tallies`); err != nil {
		return err
	}
	list, args := among(slices.Compact(slices.Sorted(slices.Values(addresses))))
	_, err := tx.ExecContext(ctx, `DELETE FROM catalog_offers WHERE key IN (SELECT key FROM catalog_entries WHERE address IN `+list+`)`, args...)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO catalog_offers (shelf, sieve0, sieve1, sieve2, sieve3, name, key, words, category, sign_in, is_mirrored)
		SELECT e.shelf, e.sieve0, e.sieve1, e.sieve2, e.sieve3, e.name, e.key, e.words, e.category, `+foundSignIn+`, e.registry_name <> ''
		FROM catalog_entries e LEFT JOIN catalog_checks c ON c.address = e.address
		WHERE e.address IN `+list+` AND `+holdsAddress+` AND (e.registry_name = '' OR c.outcome IS NULL OR c.outcome IN ('open', 'sign_in', 'token'))`, args...)
	return err
}

const foundSignIn = `CASE c.outcome WHEN 'open' THEN 'none' WHEN 'sign_in' THEN 'oauth' WHEN 'token' THEN 'token' ELSE e.sign_in END`

// stock puts this release's curated entries in the database, on first use so that a start need not wait for it.
func (c *Catalog) stock(ctx context.Context) error {
	c.stocking.Lock()
	defer c.stocking.Unlock()
	if c.isStocked {
		return nil
	}
	entries := c.Curated
	if entries == nil {
		entries = curated()
	}
	rows := make([]row, len(entries))
	for i, e := range entries {
		e.Source = Curated
		rows[i] = rowOf(e)
	}
	err := c.DB.Transact(ctx, func(tx *sqlx.Tx) error {
		_, err := replace(ctx, tx, []string{""}, rows, "")
		return err
	})
	c.isStocked = err == nil
	return err
}

// tidy does now what PostgreSQL would get to later: until then, it searches a new mirror by worse plans. It leaves the writer alone.
func (c *Catalog) tidy(ctx context.Context) error {
	if c.DB.Read.DriverName() != "pgx" {
		return nil
	}
	_, err := c.DB.Read.ExecContext(ctx, `VACUUM ANALYZE catalog_offers`)
	return err
}
