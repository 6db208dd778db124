package wire

import (
	"context"
	"io"
	"sync"
)

const (
	// largeBytes is where a message needs a place at its sender's gate.
	largeBytes = 4 << 20
	gatePlaces = 2
)

// Gate bounds the memory that one sender's unfinished messages take. Each may grow to the limit
// before it can be refused, so only two at a time are read past 4 MiB. The zero value is ready.
type Gate struct {
	made   sync.Once
	places chan struct{}
}

// IsSmall reports whether a message of this announced size, which is -1 if there is none, needs no gate.
func IsSmall(size int64) bool { return size >= 0 && size <= largeBytes }

// ReadAll is the package's ReadAll, through the gate.
func (g *Gate) ReadAll(ctx context.Context, dst []byte, r io.Reader, size int64, limit int) ([]byte, error) {
	if IsSmall(size) {
		return ReadAll(dst, r, size, limit)
	}
	gated := g.Reader(ctx, r)
	defer gated.EndMessage()
	return ReadAll(dst, gated, size, limit)
}

// Reader returns r behind the gate. A read that waits for a place ends with ctx.
func (g *Gate) Reader(ctx context.Context, r io.Reader) *GatedReader {
	return &GatedReader{gate: g, ctx: ctx, r: r}
}

// GatedReader reads messages one after another. EndMessage must follow each, whole or not.
type GatedReader struct {
	gate   *Gate
	ctx    context.Context //nolint:containedctx // Read takes none.
	r      io.Reader
	read   int
	placed bool
}

func (g *GatedReader) Read(p []byte) (int, error) {
	if g.read > largeBytes && !g.placed {
		g.gate.made.Do(func() { g.gate.places = make(chan struct{}, gatePlaces) })
		select {
		case g.gate.places <- struct{}{}:
			g.placed = true
		case <-g.ctx.Done():
			return 0, g.ctx.Err()
		}
	}
	n, err := g.r.Read(p)
	g.read += n
	return n, err
}

// EndMessage gives up the message's place, if it has one.
func (g *GatedReader) EndMessage() {
	if g.placed {
		<-g.gate.places
	}
	g.read, g.placed = 0, false
}
