package audit_test

import (
	"cmp"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

const org = "org_a"

type fixture struct {
	*audit.Log
	db    *db.DB
	close func()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newVault(t testing.TB, seed byte) *vault.Vault {
	v, err := vault.New(append(make([]byte, 31), seed))
	must(t, err)
	return v
}

func open(t *testing.T, at db.Location) fixture {
	t.Helper()
	d, err := db.Open(t.Context(), at)
	must(t, err)
	log, err := audit.Open(t.Context(), d, newVault(t, 0), cluster.Alone(), slog.New(slog.DiscardHandler))
	must(t, err)
	f := fixture{log, d, sync.OnceFunc(func() {
		if err := errors.Join(log.Close(), d.Close()); err != nil {
			t.Error(err)
		}
	})}
	t.Cleanup(f.close)
	return f
}

func newCall(requestID string) *audit.Call {
	return &audit.Call{Route: audit.Route{OrgID: org, Tool: "t"}, Started: time.Now(), RequestID: requestID, ArgumentHash: []byte{1}}
}

// rows counts what is committed, without the flush that List makes.
func (f fixture) rows(t *testing.T, from string) (n int) {
	t.Helper()
	if err := f.db.Read.GetContext(t.Context(), &n, "SELECT COUNT(*) FROM "+from); err != nil {
		t.Error(err)
	}
	return n
}

func (f fixture) exec(t *testing.T, statement string) {
	t.Helper()
	_, err := f.db.Write.ExecContext(t.Context(), statement)
	must(t, err)
}

// wantListed compares one page, as "request id:outcome", and returns the next cursor.
func (f fixture) wantListed(t *testing.T, filter audit.Filter, want string) string {
	t.Helper()
	filter.OrgID = org
	listing, err := f.List(t.Context(), filter)
	must(t, err)
	var listed []string
	for _, r := range listing.Items {
		listed = append(listed, r.RequestID+":"+r.Outcome)
	}
	if got := strings.Join(listed, " "); got != want {
		t.Errorf("%+v lists %q, want %q", filter, got, want)
	}
	return *cmp.Or(listing.NextCursor, new(""))
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}
