package replicas

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestReplicasThatStartTogetherMakeOneInstall(t *testing.T) {
	t.Parallel()
	at := dbtest.Location(t)
	if at.URL == "" {
		t.Skip("replicas need JACKFIELD_TEST_POSTGRES")
	}
	s := app.Defaults()
	s.Listen, s.Data, s.DatabaseURL, s.Config = "127.0.0.1:0", at.Dir, at.URL, filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(s.Config, []byte(`{"mcpServers": {"gone": {"url": "http://`+testkit.FreeAddress(t)+`"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	apps := make([]*app.App, 4)
	var starting sync.WaitGroup
	for i := range apps {
		starting.Go(func() {
			var err error
			if apps[i], err = app.Start(t.Context(), s, "test", slog.New(slog.DiscardHandler)); err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(func() { _ = apps[i].Stop(context.Background()) })
		})
	}
	if starting.Wait(); t.Failed() {
		return
	}
	keys, links := 0, 0
	for _, a := range apps {
		if a.Install.OrgID != apps[0].Install.OrgID || a.Connections.Deployed()[0].ID != apps[0].Connections.Deployed()[0].ID {
			t.Error("two replicas have different organizations or servers")
		}
		keys, links = keys+min(1, len(a.Install.OwnerKey)), links+min(1, len(a.Install.SetupToken))
	}
	if keys != 1 || links != 1 {
		t.Errorf("%d owner's keys and %d setup links would be printed", keys, links)
	}
	if _, err := app.RotateMasterKey(t.Context(), s, ""); err == nil {
		t.Error("the master key was rotated under running replicas")
	}
}

func TestARevokedKeyIsRefusedEverywhere(t *testing.T) {
	t.Parallel()
	f := testkit.Replicas(t, 3, nil)
	usedEverywhere := func() identity.Key {
		key := testkit.API[identity.Key](f.Jackfield, http.MethodPost, "/api-keys", `{"name": "ci"}`)
		for _, j := range f.Each {
			testkit.APIAs[any](j, key.Secret, http.MethodGet, "/agents", "")
		}
		return key
	}
	refuses := func(j *testkit.Jackfield, key identity.Key) bool {
		return j.HTTP(key.Secret, http.MethodGet, "/api/v1/agents", "").Status == http.StatusUnauthorized
	}

	key := usedEverywhere()
	testkit.API[any](f.Each[0], http.MethodDelete, "/api-keys/"+key.ID, "")
	for i, j := range f.Each {
		if !refuses(j, key) {
			t.Errorf("replica %d took the key after its revocation had returned", i)
		}
	}

	// Nobody is told of a change that is made from outside.
	key = usedEverywhere()
	f.SQL(`WITH revoked AS (UPDATE api_keys SET revoked_at = 1 WHERE id = $1)
		INSERT INTO signals SELECT MAX(id) + 1, 'outside', 'identity.outdate', $2 FROM signals`, key.ID, []byte(`{"affected": {"`+key.ID+`": true}}`))
	for _, j := range f.Each {
		testkit.Eventually(t, "the refusal, with no notification", func() bool { return refuses(j, key) })
	}

	key = usedEverywhere()
	f.SQL(`WITH revoked AS (UPDATE api_keys SET revoked_at = 1 WHERE id = $1) DELETE FROM signals`, key.ID)
	for _, j := range f.Each {
		testkit.Eventually(t, "the refusal, with the signal itself lost", func() bool { return refuses(j, key) })
	}
}
