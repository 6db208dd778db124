package config

import (
	"context"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/timing"
)

const pollInterval = 250 * time.Millisecond

// Watch calls changed with what Load returns: once at first, and then whenever
// the file or an envFile that it names has changed. It blocks until ctx ends,
// and does not poll while changed runs.
//
// Content is reported once two polls in a row have found it, which skips the
// states that a file passes through while it is saved. Polling by path, unlike
// change notification, also follows renames, symlink swaps and network mounts.
func Watch(ctx context.Context, path string, lookup func(string) (string, bool), changed func(File, error)) {
	var reported snapshot
	for ctx.Err() == nil {
		found := snapshot{}
		file, err := load(path, lookup, found)
		if !stillCurrent(ctx, found) {
			continue
		}
		if reported == nil || !found.equal(reported) {
			changed(file, err)
		}
		reported = found
		for stillCurrent(ctx, found) {
			continue
		}
	}
}

// stillCurrent waits for the next poll. It is false once ctx has ended.
func stillCurrent(ctx context.Context, found snapshot) bool {
	return timing.Sleep(ctx, pollInterval) && !found.stale()
}
