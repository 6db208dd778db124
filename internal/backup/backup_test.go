package backup_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jackfield-mcp/jackfield/internal/backup"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

var masterKey = base64.StdEncoding.EncodeToString(bytes.Repeat([]byte("k"), 32))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// filled returns an install with a row in every table. All texts are alike, and all numbers, so each reference holds.
func filled(t testing.TB, at db.Location) *db.DB {
	d := dbtest.Open(t, at)
	must(vault.Load(t.Context(), d, at.Dir, masterKey))
	samples := map[string]any{"TEXT": "zażółć", "BIGINT": int64(-1 << 62), "INTEGER": int64(-1 << 62), "BOOLEAN": true, "BLOB": []byte{0, 0xff, '\\'}}
	for _, table := range must(db.Tables(t.Context(), db.Format())) {
		var places []string
		var values []any
		for i, c := range table.Columns {
			if samples[c.Type] == nil {
				t.Fatalf("%s.%s has the type %s, which no test copies", table.Name, c.Name, c.Type)
			}
			places, values = append(places, fmt.Sprint("$", i+1)), append(values, samples[c.Type])
		}
		must(d.Exec(t.Context(), `INSERT INTO `+table.Name+` VALUES (`+strings.Join(places, ", ")+`)`, values...))
	}
	return d
}

// contents has each table's rows as text that is the same for both databases.
func contents(t *testing.T, at db.Location) map[string][]string {
	snapshot := must(db.TakeSnapshot(t.Context(), at))
	defer snapshot.Close()
	all := map[string][]string{}
	for _, table := range must(db.Tables(t.Context(), snapshot.Format)) {
		err := snapshot.Read(t.Context(), table, func(next db.NextRow) error {
			for {
				row, err := next()
				if err != nil {
					return err
				}
				text := strings.NewReplacer("true", "1", "false", "0", "(nil)", "{}").Replace(fmt.Sprintf("%#v", row))
				all[table.Name] = append(all[table.Name], text)
			}
		})
		if !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		slices.Sort(all[table.Name])
	}
	return all
}

func written(t testing.TB, at db.Location) []byte {
	var file bytes.Buffer
	must(backup.Write(t.Context(), at, &file))
	return file.Bytes()
}

func expectNothingAt(t *testing.T, at db.Location) {
	t.Helper()
	if _, err := db.TakeSnapshot(t.Context(), at); !errors.Is(err, db.ErrNoInstall) {
		t.Fatalf("something was left: %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(at.Dir, "jackfield*")); left != nil {
		t.Fatal("files were left:", left)
	}
}

func TestEveryTableGoesThereAndBack(t *testing.T) {
	t.Parallel()
	first, second, third := db.Location{Dir: t.TempDir()}, dbtest.Location(t), db.Location{Dir: t.TempDir()}
	d := filled(t, first)
	must(d.Exec(t.Context(), `UPDATE calls SET argument_hash = $1, outcome = NULL, request_id = ''`, []byte{}))
	must(d.Exec(t.Context(), `DELETE FROM catalog_jobs WHERE name = 'check'`)) // A migration's own row must not come back.
	want := contents(t, first)
	for _, living := range []string{"replicas", "duties", "signals", "seats", "host_sessions"} {
		delete(want, living)
	}

	must(backup.Copy(t.Context(), first, second, masterKey))
	must(backup.Copy(t.Context(), second, third, masterKey))
	for _, at := range []db.Location{second, third} {
		dbtest.Open(t, at) // It finds nothing left to migrate.
		if diff := cmp.Diff(want, contents(t, at)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatPostgreSQLRefusesIsMendedAndNamed(t *testing.T) {
	t.Parallel()
	from, to := db.Location{Dir: t.TempDir()}, dbtest.Location(t)
	if to.URL == "" {
		t.Skip("it needs JACKFIELD_TEST_POSTGRES")
	}
	d := filled(t, from)
	must(d.Write.Exec(`UPDATE skills SET content = $1, description = $2`, "a\x00b\xffc", []byte("bytes")))
	must(d.Write.Exec(`UPDATE probes SET detail = 'text'`))
	must(d.Write.Exec(`UPDATE runs SET steps = 'many'`))
	if _, err := backup.Copy(t.Context(), from, to, masterKey); err == nil || !strings.Contains(err.Error(), "the table runs") {
		t.Fatal("a text as a number gave", err)
	}
	expectNothingAt(t, to)

	must(d.Write.Exec(`UPDATE runs SET steps = 1`))
	summary := must(backup.Copy(t.Context(), from, to, masterKey))
	got := must(db.One[string](t.Context(), dbtest.Open(t, to).Read, "", `SELECT content || description || convert_from(detail, 'UTF8') FROM skills, probes`))
	if got != "a\ufffdb\ufffdcbytestext" || !cmp.Equal(summary.Mended, map[string]int{"skills.content": 1}) {
		t.Errorf("got %q and %v", got, summary.Mended)
	}
}

func TestADamagedFileChangesNothing(t *testing.T) {
	t.Parallel()
	from, to := db.Location{Dir: t.TempDir()}, dbtest.Location(t)
	filled(t, from)
	file := written(t, from)
	flipped := func(at int) []byte {
		changed := slices.Clone(file)
		changed[at] ^= 0x10
		return changed
	}
	end := len(file)
	for i, damaged := range [][]byte{
		nil, file[:10], file[:end/2], file[:end-100], file[:end-1], flipped(100), flipped(end - 60), flipped(end - 6), append(slices.Clone(file), '\n'),
	} {
		if _, err := backup.Restore(t.Context(), bytes.NewReader(damaged), to, masterKey); !errors.Is(err, backup.ErrDamaged) {
			t.Errorf("damage %d gave %v", i, err)
		}
		expectNothingAt(t, to)
	}
	for _, other := range [][]byte{must(os.ReadFile(filepath.Join(from.Dir, "jackfield.db"))), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))} {
		if _, err := backup.Restore(t.Context(), bytes.NewReader(other), to, masterKey); err == nil || !strings.Contains(err.Error(), "is not a file that") {
			t.Error("another kind of file gave", err)
		}
	}
	must(backup.Restore(t.Context(), bytes.NewReader(file), to, masterKey))
}

func TestABackupNeitherMigratesNorGuessesAtANewerFormat(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	d := filled(t, at)
	must(d.Exec(t.Context(), `DELETE FROM goose_db_version WHERE version_id > 21`))
	if summary := must(backup.Write(t.Context(), at, io.Discard)); summary.Format != 21 {
		t.Error("the format is", summary.Format)
	}
	must(d.Exec(t.Context(), `UPDATE goose_db_version SET version_id = 99999 WHERE version_id = 21`))
	if _, err := backup.Write(t.Context(), at, io.Discard); err == nil || !strings.Contains(err.Error(), "a newer Jackfield") {
		t.Error(err)
	}
}

func FuzzRestore(f *testing.F) {
	at := db.Location{Dir: f.TempDir()}
	filled(f, at)
	f.Add(written(f, at))
	f.Fuzz(func(t *testing.T, file []byte) {
		to := db.Location{Dir: t.TempDir()}
		if _, err := backup.Restore(t.Context(), bytes.NewReader(file), to, masterKey); err != nil {
			expectNothingAt(t, to)
		}
	})
}
