package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

type replica struct {
	*cluster.Node
	db *db.DB
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func shared(t *testing.T) db.Location {
	t.Parallel()
	at := dbtest.Migrated(t)
	if at.URL == "" {
		t.Skip("replicas need JACKFIELD_TEST_POSTGRES")
	}
	return at
}

// join starts a replica that answers a relayed request with what it got.
func join(t *testing.T, at db.Location, masterKey string) replica {
	d := dbtest.Open(t, at)
	unlock := must(d.Serve(t.Context()))
	n := must(cluster.Join(t.Context(), cluster.Options{
		DB: d, Vault: must(vault.New([]byte(strings.Repeat(masterKey, 32)))), Logger: slog.New(slog.DiscardHandler), Listen: "127.0.0.1:0",
	}))
	t.Cleanup(func() { _, _ = n.Close(), unlock() })
	n.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, cluster.Relayed(r), " ", r.RemoteAddr, " ", r.Host, r.URL.Path, " ", string(must(io.ReadAll(r.Body))))
	}))
	return replica{n, d}
}

func TestWritesOfReplicasFollowOneAnother(t *testing.T) {
	at := shared(t)
	var writing sync.WaitGroup
	replicas := []replica{join(t, at, "k"), join(t, at, "k"), join(t, at, "k")}
	var heard []string
	replicas[0].On("count", func(payload []byte) { heard = append(heard, string(payload)) })
	for _, r := range replicas[1:] {
		writing.Go(func() {
			for range 20 {
				err := r.db.Transact(t.Context(), func(tx *sqlx.Tx) error {
					return r.SignalIn(t.Context(), tx, "count", []byte(must(db.One[string](t.Context(), tx, "count", `SELECT COUNT(*) FROM signals`))))
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	writing.Wait()
	done := make(chan struct{})
	replicas[0].On("done", func([]byte) { close(done) })
	if err := replicas[1].Signal(t.Context(), "done", nil); err != nil {
		t.Fatal(err)
	}
	<-done
	for i := range 40 {
		if i >= len(heard) || heard[i] != fmt.Sprint(i) {
			t.Fatalf("heard %v", heard)
		}
	}
}

func TestOnlyReplicasWithTheMasterKeyReachEachOther(t *testing.T) {
	at := shared(t)
	a, b, stranger := join(t, at, "k"), join(t, at, "k"), join(t, at, "x")
	relay := func(way relayFunc, from, to replica) (string, error) {
		w := httptest.NewRecorder()
		r := httptest.NewRequest(http.MethodPost, "http://public.example/mcp", nil)
		r.Header = http.Header{"Connection": {"Upgrade, HTTP2-Settings"}, "Upgrade": {"h2c"}, "Expect": {"100-continue"}, "Jackfield-Client": {"192.0.2.9:1"}}
		err := way(from.Node, w, r, to.ID, []byte("body"))
		return w.Body.String(), err
	}
	ways := []relayFunc{(*cluster.Node).Relay, (*cluster.Node).RelayCall}
	for _, way := range ways {
		if got, err := relay(way, a, b); err != nil || got != "true 192.0.2.1:1234 public.example/mcp body" {
			t.Errorf("relayed %q, %v", got, err)
		}
		if got, err := relay(way, stranger, b); got != "" || !errors.Is(err, cluster.ErrUnreachable) {
			t.Errorf("with another key: %q, %v", got, err)
		}
	}
	_ = b.Close()
	for _, way := range ways {
		if _, err := relay(way, a, b); !errors.Is(err, cluster.ErrUnreachable) {
			t.Errorf("to one that has stopped: %v", err)
		}
	}
}

type relayFunc func(*cluster.Node, http.ResponseWriter, *http.Request, string, []byte) error

func TestABurstOfRelayedCallsSharesConnections(t *testing.T) {
	const burst = 600
	at := shared(t)
	a, b := join(t, at, "k"), join(t, at, "k")
	var arrivals, calls sync.WaitGroup
	var alone atomic.Int32
	arrivals.Add(burst)
	b.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor == 1 {
			alone.Add(1)
		}
		body, _ := io.ReadAll(r.Body)
		arrivals.Done()
		arrivals.Wait()
		_, _ = w.Write(body)
	}))
	for i := range burst {
		calls.Go(func() {
			w, body := httptest.NewRecorder(), strconv.Itoa(i)
			if err := a.RelayCall(w, httptest.NewRequest(http.MethodPost, "/mcp", nil), b.ID, []byte(body)); err != nil {
				t.Error(err)
				arrivals.Done()
			} else if w.Body.String() != body {
				t.Errorf("call %s got %q", body, w.Body)
			}
		})
	}
	calls.Wait()
	if n := alone.Load(); n > burst/2 {
		t.Errorf("%d of %d calls had a connection each", n, burst)
	}
}

func TestARelayedCallOutlastsASlowReplicaButNotAFrozenOne(t *testing.T) {
	at := shared(t)
	a, slow, frozen := join(t, at, "k"), join(t, at, "k"), join(t, at, "k")
	answer, arrived := make(chan struct{}), make(chan struct{}, 2)
	waiting := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		arrived <- struct{}{}
		<-answer
		fmt.Fprint(w, "answer")
	})

	// Once the call has arrived, nothing more passes to the frozen replica, and nothing is refused either.
	var isFrozen atomic.Bool
	front := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer front.Close()
	address := must(db.One[string](t.Context(), a.db.Read, "replica", `SELECT address FROM replicas WHERE id = $1`, frozen.ID))
	go func() {
		for near, err := front.Accept(); err == nil; near, err = front.Accept() {
			far := must(new(net.Dialer).DialContext(t.Context(), "tcp", address))
			context.AfterFunc(t.Context(), func() { _, _ = near.Close(), far.Close() })
			go func() { _, _ = io.Copy(near, far) }()
			go func() { _, _ = io.Copy(gated{far, &isFrozen}, near) }()
		}
	}()
	must(a.db.Exec(t.Context(), `UPDATE replicas SET address = $1 WHERE id = $2`, front.Addr().String(), frozen.ID))
	slow.Serve(waiting)
	frozen.Serve(waiting)
	a.Serve(waiting) // It reads the addresses again.

	call := func(to replica) (string, error) {
		w := httptest.NewRecorder()
		err := a.RelayCall(w, httptest.NewRequest(http.MethodPost, "/mcp", nil), to.ID, nil)
		return w.Body.String(), err
	}
	var calls sync.WaitGroup
	calls.Go(func() {
		if got, err := call(slow); got != "answer" || err != nil {
			t.Errorf("from the slow replica: %q, %v", got, err)
		}
	})
	calls.Go(func() {
		defer close(answer)
		if got, err := call(frozen); got != "" || err == nil || errors.Is(err, cluster.ErrUnreachable) {
			t.Errorf("from the frozen replica: %q, %v", got, err)
		}
	})
	<-arrived
	<-arrived
	isFrozen.Store(true)
	calls.Wait()
}

// gated drops what is written while it is shut.
type gated struct {
	io.Writer
	isShut *atomic.Bool
}

func (g gated) Write(p []byte) (int, error) {
	if g.isShut.Load() {
		return len(p), nil
	}
	return g.Writer.Write(p)
}

func TestReplicasAgreeOnHomesAndOnlyALeaversMove(t *testing.T) {
	at := shared(t)
	a, b, c := join(t, at, "k"), join(t, at, "k"), join(t, at, "k")
	homes, shares := map[string]string{}, map[string]int{}
	for i := range 3000 {
		key := fmt.Sprint("member ", i)
		if homes[key] = a.Home(key); b.Home(key) != homes[key] || c.Home(key) != homes[key] {
			t.Fatalf("%s has several homes", key)
		}
		shares[homes[key]]++
	}
	if min(shares[a.ID], shares[b.ID], shares[c.ID]) < 800 {
		t.Errorf("shares: %v", shares)
	}
	c.Leave(t.Context())
	for key, before := range homes {
		if now := a.Home(key); now == c.ID || now != c.Home(key) || before != c.ID && now != before {
			t.Fatalf("%s went from %s to %s", key, before, now)
		}
	}
}

func TestADutyPassesOnWhenItsHolderLeavesOrLosesTheDatabase(t *testing.T) {
	at := shared(t)
	events := make(chan string, 10)
	var holding sync.WaitGroup
	t.Cleanup(holding.Wait)
	replicas := map[string]replica{}
	for range 3 {
		r := join(t, at, "k")
		replicas[r.ID] = r
		holding.Go(func() {
			r.Hold(t.Context(), "poll", func(ctx context.Context) {
				events <- r.ID
				<-ctx.Done()
				events <- "ended"
			})
		})
	}
	next := func() replica {
		t.Helper()
		select {
		case event := <-events:
			return replicas[event]
		case <-time.After(time.Minute):
			t.Fatal("nothing happened")
			return replica{}
		}
	}
	handOver := func(from replica) replica {
		t.Helper()
		if next().Node != nil {
			t.Fatal("two replicas held the duty")
		}
		to := next()
		if to.Node == nil || to == from {
			t.Fatal("no other replica took the duty")
		}
		return to
	}
	first := next()
	first.Leave(t.Context())
	second := handOver(first)
	_ = second.db.Aside.Close()
	handOver(second)
	if second.Current(t.Context()) == nil {
		t.Error("a replica without its database went on trusting its caches")
	}
}

func TestAReplicaThatWasTakenForDeadGivesUpItsDutiesAndClaimsThemAnew(t *testing.T) {
	r := join(t, shared(t), "k")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	terms := 0
	r.Hold(ctx, "poll", func(term context.Context) {
		if terms++; terms == 1 {
			must(r.db.Exec(ctx, `DELETE FROM replicas`))
			<-term.Done()
		}
	})
	if terms < 2 {
		t.Error("it went on with a duty that any other replica could claim")
	}
}
