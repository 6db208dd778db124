package testkit

import (
	"strings"
	"testing"
)

// Contains fails the test for each part that the text does not have.
func Contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in: %.2000s", part, text)
		}
	}
}

// Lacks fails the test for each part that the text has.
func Lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("found %q in: %.600q", part, text[max(0, at-300):])
		}
	}
}

// InBothEras runs a test with the old revision and the new, in parallel.
func InBothEras(t *testing.T, test func(t *testing.T, revision string)) {
	t.Parallel()
	for _, revision := range []string{Old, New} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			test(t, revision)
		})
	}
}

// Closed is the condition that a channel has been closed, for Eventually.
func Closed(c <-chan struct{}) func() bool {
	return func() bool {
		select {
		case <-c:
			return true
		default:
			return false
		}
	}
}
