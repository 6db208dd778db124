package upstream

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// outputLog logs what a child prints besides messages, and keeps the end of its stderr.
type outputLog struct {
	logger *slog.Logger
	redact func(string) string

	mu     sync.Mutex
	last   []string
	second time.Time
	logged int
}

const (
	tailLines      = 20
	maxLineBytes   = 64 << 10
	linesPerSecond = 100
)

func (o *outputLog) readFrom(ctx context.Context, stderr io.ReadCloser) {
	source := &pacedReader{ReadCloser: stderr, ctx: ctx, pace: new(pace)} // Its own, so that a server's logging delays no answer that it has written.
	lines := bufio.NewReader(source)
	for {
		source.free = maxLineBytes
		line, err := wire.ReadLine(lines, maxLineBytes)
		if err != nil && !errors.Is(err, wire.ErrTooLarge) {
			return
		}
		if len(line) > 0 {
			o.record("stderr", line)
		}
		source.pace.spend(ctx, stderrCost, len(line))
	}
}

func (o *outputLog) noise(line []byte) { o.record("stdout", line) }

func (o *outputLog) record(stream string, line []byte) {
	text := clip(o.redact(string(line[:min(len(line), maxLineBytes)])))
	o.mu.Lock()
	if stream == "stderr" {
		o.last = append(o.last[max(0, len(o.last)-tailLines+1):], text)
	}
	if time.Since(o.second) > time.Second {
		o.second, o.logged = time.Now(), 0
	}
	o.logged++
	logged := o.logged
	o.mu.Unlock()

	if logged <= linesPerSecond {
		o.logger.Info("server output", "stream", stream, "line", text)
	} else if logged == linesPerSecond+1 {
		o.logger.Info("server output is too fast; skipping some")
	}
}

func (o *outputLog) tail() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return strings.Join(o.last, "\n")
}
