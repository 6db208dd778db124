package catalog

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/plaintext"
	"github.com/jackfield-mcp/jackfield/internal/serverjson"
)

// MaxFileBytes bounds a registry's dump or a snapshot, unpacked.
const MaxFileBytes = 512 << 20

// readUpload gives read a file's text, unpacked if it is gzip.
func readUpload(file io.Reader, read func(io.Reader) error) (err error) {
	buffered := bufio.NewReader(file)
	if file = buffered; hasPrefix(buffered, "\x1f\x8b") {
		file, err = gzip.NewReader(buffered)
	}
	if err == nil {
		limited := http.MaxBytesReader(nil, io.NopCloser(file), MaxFileBytes)
		err = read(plaintext.Reader(limited))
	}
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return fault.Field("file", "the file is larger than %d MiB", MaxFileBytes>>20)
	} else if err != nil && fault.KindOf(err) == "" {
		return fault.Field("file", "the file is damaged, or did not arrive whole")
	}
	return err
}

func hasPrefix(r *bufio.Reader, prefix string) bool {
	start, _ := r.Peek(len(prefix)) // A shorter file does not have it.
	return string(start) == prefix
}

// Import makes a file of a registry's records the mirror, and returns when that is done. Nothing changes unless all of the file can be read.
func (c *Catalog) Import(ctx context.Context, actor *identity.Actor, file io.Reader) (MirrorStatus, error) {
	if err := RequireOperator(actor); err != nil {
		return MirrorStatus{}, err
	}
	found, records, unusable := changes{}, 0, 0
	take := func(raw []byte) error {
		if records++; records > maxRecords {
			return fault.Field("file", "the file has more than %d records", maxRecords)
		}
		if r, ok := serverjson.Parse(raw); !ok {
			unusable++
		} else if r.IsCurrent() {
			found.add(r)
		}
		return nil
	}
	if err := readUpload(file, func(text io.Reader) error { return serverjson.ReadFile(text, take) }); err != nil {
		return MirrorStatus{}, err
	} else if len(found) == 0 {
		return MirrorStatus{}, fault.Field("file", `the file has no current server; it must be a JSON array of the registry's records, each with "server" and "_meta"`)
	}

	s := c.newSync()
	s.total = len(found)
	if err := s.claimFor(ctx, actor, "registry.import", audit.Details{"records": records}); err != nil {
		return MirrorStatus{}, err
	}
	err := <-s.start(func(ctx context.Context) error {
		s.state = syncState{Reading: s.holder, Unusable: unusable}
		if err := c.stock(ctx); err != nil {
			return err
		}
		if err := s.store(ctx, found, true); err != nil {
			return err
		}
		clear(found)
		return s.complete(ctx)
	})
	if err != nil {
		return MirrorStatus{}, err
	}
	return c.Mirror(ctx, actor)
}
