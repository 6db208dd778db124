package upstream

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// flood repeats a text until its context ends, and counts how often.
type flood struct {
	ctx   context.Context //nolint:containedctx // Read takes none.
	text  string
	given int
}

func (f *flood) Read(p []byte) (int, error) {
	const tooMuch = 200 << 20 // Unpaced, no time would pass.
	if f.ctx.Err() != nil || f.given > tooMuch {
		return 0, io.EOF
	}
	n := copy(p, f.text[f.given%len(f.text):])
	f.given += n
	return n, nil
}

func (*flood) Close() error { return nil }

// In a bubble time passes only while everything sleeps, so these count what is read in a second, and measure nothing.
func TestAFloodIsReadAtABoundedRate(t *testing.T) {
	const notice = `{"jsonrpc":"2.0","method":"notifications/progress","params":{}}`
	overHTTP := func(s *Session, from *flood) {
		_, _ = (&streamable{session: s}).readEvents(s.life, nil, from, &position{})
	}
	overStdio := func(s *Session, from *flood) {
		exited := make(chan struct{})
		close(exited)
		p := &process{session: s, exited: exited, output: &outputLog{logger: s.options.Logger, redact: strings.TrimSpace}}
		p.readMessages(&duplex{session: s}, from)
	}
	onStderr := func(s *Session, from *flood) {
		(&outputLog{logger: s.options.Logger, redact: strings.TrimSpace}).readFrom(s.life, from)
	}
	for _, tc := range []struct {
		name, text  string
		read        func(*Session, *flood)
		least, most int // times
	}{
		{"events", "data: " + notice + "\n\n", overHTTP, 3000, 6000},
		{"events of another name", "event: other\ndata: x\n\n", overHTTP, 3000, 6000},
		{"comments", ": " + strings.Repeat("x", 1000) + "\n", overHTTP, 3000, 6000},
		{"notifications", notice + "\n", overStdio, 3000, 6000},
		{"answers to nothing", `{"jsonrpc":"2.0","id":7,"result":{}}` + "\n", overStdio, 3000, 6000},
		{"garbage", "garbage\n", overStdio, 3000, 6000},
		{"an endless line", strings.Repeat("x", 1<<20), overStdio, 20, 50},
		{"stderr", "oops\n", onStderr, 15_000, 30_000},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &Session{dialer: &Dialer{Limits: wire.Limits{Bytes: 1 << 20, Depth: 9}}, options: Options{Logger: slog.New(slog.DiscardHandler)}}
				s.life, s.end = context.WithCancelCause(t.Context())
				time.AfterFunc(time.Second, func() { s.end(nil) })
				from := &flood{ctx: s.life, text: tc.text}
				tc.read(s, from)
				if times := from.given / len(tc.text); times < tc.least || times > tc.most {
					t.Errorf("read %d times in a second, want %d to %d", times, tc.least, tc.most)
				}
			})
		})
	}
}

func TestAnswersPayForTheirProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pace
		began := time.Now()
		for range 10_000 {
			for range 10 {
				p.spend(t.Context(), noticeCost, 100)
			}
			p.earn()
		}
		if !time.Now().Equal(began) {
			t.Error("a busy server was held up")
		}
	})
}

func TestLargeAnswersArePacedOnlyForAWhileAfterAnOverlongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pace
		const limit = 32 << 20
		before := p.freeBytes(limit)
		p.overran()
		during := p.freeBytes(limit)
		time.Sleep(waryFor)
		if after := p.freeBytes(limit); before != limit || during != waryBytes || after != limit {
			t.Errorf("free bytes: %d, then %d, then %d", before, during, after)
		}
	})
}
