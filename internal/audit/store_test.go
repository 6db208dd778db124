package audit

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

func TestCommitThatLandedUnseenIsNotChainedTwice(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	d := dbtest.Open(t, dbtest.Migrated(t))
	v, err := vault.New(make([]byte, 32))
	must(err)
	s, err := openStore(t.Context(), d, v, cluster.Alone())
	must(err)
	first, second := &Call{Route: Route{OrgID: "org"}}, &Call{Route: Route{OrgID: "org"}}
	_, err = s.write([]*Call{first}, []ending{{}}, nil)
	must(err)
	// This is what write leaves when the answer to its commit is lost.
	s.doubt, s.tails["org"].head = &doubt{"org", s.tails["org"].head, []*Call{first}, nil}, head{}
	clear(s.routes)

	first.ending = ending{OK, time.Second, 1}
	_, err = s.write([]*Call{first, second}, []ending{first.ending, {}}, []*Call{first})
	must(err)
	verification, err := s.chain.Verify(t.Context(), d, "org", "")
	if must(err); !verification.Intact || verification.Calls.Rows != 2 {
		t.Errorf("got %+v", verification)
	}
}

func TestLinkListsItsRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set rowSet
	var want []entry
	for range 1000 {
		k, values := kind(random.IntN(2)), []any{random.Int64() >> random.IntN(63), "text", nil}
		if random.IntN(3) == 0 {
			k, values[0] = eventRow, string(make([]byte, random.IntN(300)))
		}
		set.add(k, values, nil)
		want = append(want, entry{idOf(k, values[0]), checksumOf(appendValues(nil, values...))})
	}
	if !reflect.DeepEqual(entriesOf(&link{Entries: set.entries}), want) {
		t.Error("the entries differ")
	}
}

func FuzzCheckpoint(f *testing.F) {
	f.Add(heads{{Seq: 5, MAC: make([]byte, 32)}}.checkpoint("org_a").Checkpoint)
	f.Fuzz(func(t *testing.T, text string) {
		if orgID, h, err := parseCheckpoint(text); err == nil && h.checkpoint(orgID).Checkpoint != strings.TrimSpace(text) {
			t.Errorf("%q was read as %v", text, h)
		}
	})
}
