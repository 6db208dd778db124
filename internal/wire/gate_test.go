package wire_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

func TestAGateLetsTwoLargeMessagesGrowAndAnySmallOnePass(t *testing.T) {
	const limit = 32 << 20
	large := make([]byte, 9<<20)
	synctest.Test(t, func(t *testing.T) {
		var gate wire.Gate
		results := make(chan error, 4)
		// Each message stalls after its large beginning, until its pipe is closed.
		begin := func(ctx context.Context) (*bytes.Reader, io.Closer) {
			beginning := bytes.NewReader(large)
			rest, end := io.Pipe()
			go func() {
				_, err := gate.ReadAll(ctx, nil, io.MultiReader(beginning, rest), -1, limit)
				results <- err
			}()
			synctest.Wait()
			return beginning, end
		}
		impatient, giveUp := context.WithCancel(t.Context())
		first, endFirst := begin(t.Context())
		second, endSecond := begin(t.Context())
		third, endThird := begin(t.Context())
		begin(impatient)
		if first.Len() > 0 || second.Len() > 0 || third.Len() == 0 {
			t.Fatalf("unread: %d, %d and %d bytes; want some only of the third", first.Len(), second.Len(), third.Len())
		}
		if got, err := gate.ReadAll(t.Context(), nil, strings.NewReader("small"), -1, limit); string(got) != "small" || err != nil {
			t.Errorf("a small message gave %q, %v", got, err)
		}
		if giveUp(); !errors.Is(<-results, context.Canceled) {
			t.Error("a message that waits did not end with its context")
		}
		endFirst.Close()
		if synctest.Wait(); third.Len() > 0 {
			t.Error("the third was not read once the first had ended")
		}
		endSecond.Close()
		endThird.Close()
		if err := errors.Join(<-results, <-results, <-results); err != nil {
			t.Error(err)
		}
	})
}

func TestAMessageOverTheLimitTakesNoMoreMemoryThanTheLimit(t *testing.T) {
	const limit, slack = 1 << 20, 8 << 10
	endless := strings.Repeat("x", 3*limit)
	all, allErr := wire.ReadAll(nil, strings.NewReader(endless), -1, limit)
	line, lineErr := wire.ReadLine(bufio.NewReader(strings.NewReader(endless)), limit)
	if !errors.Is(allErr, wire.ErrTooLarge) || !errors.Is(lineErr, wire.ErrTooLarge) || max(cap(all), cap(line)) > limit+slack {
		t.Errorf("a body took %d bytes (%v), and a line %d (%v)", cap(all), allErr, cap(line), lineErr)
	}
}
