package cli_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

func masterKey(letter string) string {
	return base64.StdEncoding.EncodeToString([]byte(strings.Repeat(letter, 32)))
}

func TestTheMasterKeyIsRotated(t *testing.T) {
	j, server := startTeam(t)
	t.Setenv("JACKFIELD_DATA", j.Settings.Data)
	t.Setenv("JACKFIELD_DATABASE_URL", j.Settings.DatabaseURL)
	t.Setenv("JACKFIELD_LISTEN", "127.0.0.1:0")
	do(t, "connections create docs --auth-token s3cret", server.URL()).expect(t, 0, ``)
	do(t, "agents create helper --name Helper --bind docs").expect(t, 0, ``)
	do(t, "agents publish helper").expect(t, 0, ``)
	expectTokenOpens := func() {
		j.Restart()
		do(t, "call docs_read --agent helper").expect(t, 0, ``)
		expectHeader(t, server, "Authorization", "Bearer s3cret")
		j.Stop()
	}
	do(t, "master-key rotate").expect(t, 1, `stop it first`)
	j.Stop()

	file := filepath.Join(j.Settings.Data, "master.key")
	old, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	do(t, "master-key rotate").expect(t, 0, `key: [1-9].*Back up the new master.key`)
	expectTokenOpens()

	t.Setenv("JACKFIELD_NEW_MASTER_KEY", "short")
	do(t, "master-key rotate").expect(t, 1, `JACKFIELD_NEW_MASTER_KEY must hold 32 bytes`)
	t.Setenv("JACKFIELD_NEW_MASTER_KEY", masterKey("n"))
	do(t, "master-key rotate").expect(t, 0, `Set JACKFIELD_MASTER_KEY`).lacks(t, masterKey("n"))

	if err := os.RemoveAll(file); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"": `needs its master key`, string(old): `is not the one`} {
		t.Setenv("JACKFIELD_MASTER_KEY", key)
		do(t, "master-key rotate").expect(t, 1, want)
		do(t, "serve").expect(t, 1, want)
	}
	j.Settings.MasterKey = masterKey("n")
	expectTokenOpens()
}

func TestAMembersKeyIsRecovered(t *testing.T) {
	j, _ := startTeam(t)
	t.Setenv("JACKFIELD_DATA", j.Settings.Data)
	t.Setenv("JACKFIELD_DATABASE_URL", j.Settings.DatabaseURL)
	member := j.Join("viewer", "viewer").Member
	do(t, "keys recover mem_unknown").expect(t, 1, `member`)
	t.Setenv("JACKFIELD_KEY", secretOf(t, do(t, "keys recover "+member.ID)))
	do(t, "whoami").expect(t, 0, `viewer@example.com`)
}

func TestCommandsOnTheMachineDoNotMigrateAnEarlierReleasesDatabase(t *testing.T) {
	j, _ := startTeam(t)
	t.Setenv("JACKFIELD_DATA", j.Settings.Data)
	t.Setenv("JACKFIELD_DATABASE_URL", j.Settings.DatabaseURL)
	j.SQL(`DELETE FROM goose_db_version WHERE version_id = $1`, db.Format())
	for _, command := range []string{"audit verify --offline", "keys recover", "members recover", "master-key rotate"} {
		do(t, command).expect(t, 1, `an earlier Jackfield wrote this database.*upgrade first`)
	}
}
