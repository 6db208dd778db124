package replicas

import (
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestAReplicaServesASeatThatItHasNotYetHeardIsItsOwn(t *testing.T) {
	t.Parallel()
	f := kit.Replicas(t, 3, kit.Servers{"up": new(kit.Server).Start(t).Entry()})
	callThrough := func(entry *kit.Jackfield) {
		t.Helper()
		if response := kit.Connect(t, "http://"+entry.App().Address+"/agents/default/mcp", f.OwnerKey, kit.Old).Call("up_read", `{}`); response.Error != nil || response.IsError() {
			t.Fatalf("the call failed: %+v", response)
		}
	}
	f.Each[0].SQL(`INSERT INTO seats (member_id, org_id, replica_id) SELECT id, org_id, $1 FROM members`, f.Each[0].App().Node().ID)
	callThrough(f.Each[1])
	f.Each[0].SQL(`UPDATE seats SET replica_id = $1`, f.Each[1].App().Node().ID) // Its signal is still on the way.
	callThrough(f.Each[2])
}
