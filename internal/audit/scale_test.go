package audit_test

import (
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/cluster"
	"github.com/jackfield-mcp/jackfield/internal/db/dbtest"
)

// BenchmarkMillionCalls gives the manual's figures. Run it with -benchtime 1x.
func BenchmarkMillionCalls(b *testing.B) {
	const calls, perCommit = 1_000_000, 100
	ctx, d := b.Context(), dbtest.Open(b, dbtest.Location(b))
	log, err := audit.Open(ctx, d, newVault(b, 0), cluster.Alone(), slog.New(slog.DiscardHandler))
	must(b, err)
	defer func() { must(b, log.Close()) }()
	for i := range calls {
		c := newCall(fmt.Sprint("req_", i))
		c.MemberID, c.Tool, c.ArgumentHash = fmt.Sprint("mem_", i%50), fmt.Sprint("tool", i%199), make([]byte, 32)
		must(b, log.Begin(c, false))
		if log.End(c, audit.OK, time.Millisecond, 100); i%perCommit == perCommit-1 {
			must(b, log.Flush())
		}
	}
	measure(b, "verify", func(b *testing.B) {
		v, err := log.Verify(ctx, org, "")
		if must(b, err); !v.Intact || v.Calls.Rows != calls {
			b.Fatalf("got %+v", v)
		}
	})
	for _, format := range []audit.Format{audit.JSONLines, audit.CSV} {
		measure(b, string(format), func(b *testing.B) {
			export, err := log.Export(ctx, audit.Filter{OrgID: org}, format)
			must(b, err)
			must(b, export.Write(ctx, io.Discard))
		})
	}
	measure(b, "prune", func(b *testing.B) { must(b, log.Prune(ctx, audit.Retention{Calls: 1}, time.Now().AddDate(0, 0, 3))) })
}

// measure also reports by how much the live heap grew at most.
func measure(b *testing.B, name string, work func(*testing.B)) {
	live := func() int64 {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	b.Run(name, func(b *testing.B) {
		runtime.GC()
		before, done, peak := live(), make(chan struct{}), make(chan int64)
		go func() {
			for most := before; ; {
				select {
				case <-time.After(10 * time.Millisecond):
					most = max(most, live())
				case <-done:
					peak <- most
					return
				}
			}
		}()
		for b.Loop() {
			work(b)
		}
		close(done)
		b.ReportMetric(float64(<-peak-before)/(1<<20), "MiB-live")
	})
}
