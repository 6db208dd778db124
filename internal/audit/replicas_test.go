package audit_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

type replica struct {
	fixture
	// fallSilent has the others take it for dead, while its log stays open.
	fallSilent func()
}

func sharedLocation(t *testing.T) db.Location {
	at := dbtest.Migrated(t)
	if at.URL == "" {
		t.Skip("replicas need JACKFIELD_TEST_POSTGRES")
	}
	return at
}

func join(t *testing.T, at db.Location) replica {
	t.Helper()
	d, v, logger := dbtest.Open(t, at), newVault(t, 0), slog.New(slog.DiscardHandler)
	unlock, err := d.Serve(t.Context())
	must(t, err)
	node, err := cluster.Join(t.Context(), cluster.Options{DB: d, Vault: v, Logger: logger, Listen: "127.0.0.1:0"})
	must(t, err)
	log, err := audit.Open(t.Context(), d, v, node, logger)
	must(t, err)
	node.Serve(http.NotFoundHandler())
	r := replica{fallSilent: sync.OnceFunc(func() { _ = node.Close() })}
	r.fixture = fixture{log, d, sync.OnceFunc(func() {
		if err := log.Close(); err != nil {
			t.Error(err)
		}
		r.fallSilent()
		_ = unlock()
	})}
	t.Cleanup(r.close)
	return r
}

func TestEveryReplicaListsAndCountsTheCallsOfAll(t *testing.T) {
	audit.ShrinkBlocks(t, 20)
	at := sharedLocation(t)
	replicas := []replica{join(t, at), join(t, at), join(t, at)}
	m := &model{Rand: rand.New(rand.NewPCG(5, 6)), now: time.Unix(1_700_000_000, 0)}
	takeTurns := func() {
		for range 20 {
			r := replicas[m.IntN(len(replicas))]
			m.makeCalls(t, r.fixture, 1+m.IntN(10))
			must(t, r.Flush())
		}
	}
	takeTurns()
	m.check(t, replicas[0].fixture, "on the first")
	takeTurns()
	m.check(t, replicas[0].fixture, "on the first again")

	for _, c := range m.calls {
		if c.writer == replicas[1].Log {
			c.outcome = cmp.Or(c.outcome, audit.Unknown)
		}
	}
	replicas[1].close()
	replicas[1] = join(t, at)
	takeTurns()
	m.check(t, replicas[1].fixture, "on one that has restarted")
	m.check(t, replicas[2].fixture, "on one that has never searched")
	if rows := replicas[0].wantIntact(t, org, "").Calls.Rows; rows != len(m.selected(audit.Filter{OrgID: org})) {
		t.Errorf("the chain has %d calls", rows)
	}
}

func TestCallsOfOneInstantOnSeveralReplicasAreAllKept(t *testing.T) {
	const each = 30
	at, instant := sharedLocation(t), time.Now()
	replicas := []replica{join(t, at), join(t, at), join(t, at)}
	var work sync.WaitGroup
	for _, r := range replicas {
		work.Go(func() {
			for i := range each {
				c := newCall("a")
				c.Started = instant
				if err := r.Begin(c, i%3 == 0); err != nil {
					t.Error(err)
				}
				r.End(c, audit.OK, 0, 0)
			}
		})
	}
	work.Wait()
	for _, r := range replicas {
		r.wantCounted(t, each*len(replicas))
	}
	if v := replicas[0].wantIntact(t, org, ""); v.Calls.Rows != each*len(replicas) {
		t.Errorf("got %+v", v)
	}
}

func TestCallsThatAreCommittedOutOfTurnAreListedByTime(t *testing.T) {
	at := sharedLocation(t)
	a, b := join(t, at), join(t, at)
	first, second := newCall("first"), newCall("second")
	second.Started = first.Started.Add(time.Millisecond)
	must(t, b.Begin(second, true))
	must(t, a.Begin(first, true))
	a.wantListed(t, page, "second:running first:running")
}

func TestOnlyADeadReplicasCallsAreUnknownAndALateOutcomeCounts(t *testing.T) {
	audit.ShrinkBlocks(t, 2)
	at := sharedLocation(t)
	silent, live := join(t, at), join(t, at)
	lost, running := newCall("lost"), newCall("running")
	lost.Started = lost.Started.Add(-time.Minute)
	must(t, silent.Begin(lost, true))
	live.finished(t, newCall("done"))
	must(t, live.Begin(running, true))
	newcomer := join(t, at)
	newcomer.wantListed(t, audit.Filter{Outcome: "unknown"}, "")

	silent.fallSilent()
	eventually(t, "the block is stored without the outcome", func() bool {
		listing, err := newcomer.List(t.Context(), audit.Filter{OrgID: org, Outcome: "unknown"})
		return err == nil && len(listing.Items) == 1 && live.rows(t, "call_blocks") == 1
	})
	for _, r := range []replica{live, newcomer} {
		r.wantListed(t, audit.Filter{Outcome: "unknown"}, "lost:unknown")
		r.wantListed(t, audit.Filter{Outcome: "running"}, "running:running")
	}

	silent.End(lost, audit.ToolError, time.Minute, 0)
	must(t, silent.Flush())
	for _, r := range []replica{live, newcomer} {
		r.wantListed(t, audit.Filter{Outcome: "tool_error"}, "lost:tool_error")
		r.wantListed(t, audit.Filter{Outcome: "unknown"}, "")
	}
}

func TestRetentionOnOneReplicaHoldsOnTheOthers(t *testing.T) {
	audit.ShrinkBlocks(t, 4)
	at := sharedLocation(t)
	pruner, other := join(t, at), join(t, at)
	for i := range 10 {
		[]replica{pruner, other}[i%2].finished(t, newCall("old"))
	}
	other.wantCounted(t, 10)
	cut := other.moment(t)
	other.finished(t, newCall("kept"))
	other.wantCounted(t, 11)

	pruner.pruneUpTo(t, cut)
	other.finished(t, newCall("new"))
	for _, r := range []replica{other, pruner} {
		r.wantListed(t, page, "new:ok kept:ok")
		r.wantCounted(t, 2)
		r.wantIntact(t, org, "")
	}
}

// cutter stands before PostgreSQL, and breaks connections at a commit.
type cutter struct {
	before, after atomic.Int32 // how many commits are yet to be cut off unsent, and unanswered
}

func (c *cutter) start(t *testing.T, at db.Location) db.Location {
	address, err := url.Parse(at.URL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	config, err := pgconn.ParseConfig(at.URL)
	must(t, err)
	network, postgres := pgconn.NetworkAddress(config.Host, config.Port)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go c.pass(client, network, postgres)
		}
	}()
	query := address.Query()
	query.Del("host")
	query.Del("port")
	query.Set("sslmode", "disable")
	address.Host, address.RawQuery = listener.Addr().String(), query.Encode()
	return db.Location{URL: address.String()}
}

func (c *cutter) pass(client net.Conn, network, postgres string) {
	defer client.Close()
	server, err := net.Dial(network, postgres)
	if err != nil {
		return
	}
	defer server.Close()
	go func() { _, _ = io.Copy(client, server) }()
	for buffer := make([]byte, 1<<16); ; {
		n, err := client.Read(buffer)
		isCommit := bytes.HasSuffix(buffer[:n], []byte("commit\x00"))
		if err != nil || isCommit && c.before.Add(-1) >= 0 {
			return
		}
		if isCommit && c.after.Add(-1) >= 0 {
			_ = client.Close()
		}
		_, _ = server.Write(buffer[:n])
	}
}

func TestCommitThatIsCutOffLosesAndDoublesNothing(t *testing.T) {
	at, c := sharedLocation(t), new(cutter)
	troubled, other := join(t, c.start(t, at)), join(t, at)
	want := ""
	for i, cuts := range []struct{ before, after int32 }{{0, 1}, {1, 0}, {1, 1}, {0, 3}, {3, 0}} {
		c.before.Store(cuts.before)
		c.after.Store(cuts.after)
		call, outcome := newCall(fmt.Sprint(i)), audit.OK
		if err := troubled.Begin(call, true); err != nil {
			if outcome = audit.Refused; cuts.before+cuts.after == 1 {
				t.Errorf("one broken connection refused a call: %v", err)
			}
		}
		other.finished(t, newCall("other"))
		must(t, other.Flush())
		troubled.End(call, outcome, 0, 0)
		eventually(t, "the log recovers", func() bool { return troubled.Flush() == nil })
		if c.before.Load() > 0 || c.after.Load() > 0 {
			t.Fatalf("%+v: too few commits were cut off", cuts)
		}
		want = fmt.Sprintf("%d:%s %s", i, outcome, want)
	}
	for _, r := range []replica{troubled, other} {
		listing, err := r.List(t.Context(), audit.Filter{OrgID: org})
		must(t, err)
		got := ""
		for _, record := range listing.Items {
			if record.RequestID != "other" {
				got += record.RequestID + ":" + record.Outcome + " "
			}
		}
		if rows := r.wantIntact(t, org, "").Calls.Rows; got != want || rows != 10 || len(listing.Items) != rows {
			t.Errorf("%d calls are chained and %d listed: %q, want %q", rows, len(listing.Items), got, want)
		}
	}
}
