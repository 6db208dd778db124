package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/jackfield-mcp/jackfield/bench/internal/control"
)

const (
	// logDelay covers the 200 ms within which Jackfield writes a call's record.
	// Waiting it out charges that work to the round that caused it.
	logDelay = 250 * time.Millisecond

	callsMetric = "jackfield_calls_total"
	logPageSize = 1000
)

// checkCallLog fails unless the metrics and the log each hold exactly that many calls.
func (j *jackfield) checkCallLog(ctx context.Context, calls int) error {
	counted := 0
	for _, replica := range j.replicas() {
		some, err := replica.metric(ctx, callsMetric)
		if err != nil {
			return err
		}
		counted += some
	}
	if counted != calls {
		return fmt.Errorf("clients made %d calls, but %s is %d", calls, callsMetric, counted)
	}

	pages, want := calls/logPageSize+2, calls // A page to spare shows any surplus.
	if j.profilePath != "" {
		// Reading the whole log would show in the profile.
		pages, want = 1, min(calls, logPageSize)
	}
	logged, err := j.countLoggedCalls(ctx, pages)
	if err != nil {
		return err
	}
	if logged != want {
		return fmt.Errorf("read %d calls from the log, want %d", logged, want)
	}
	return nil
}

// countLoggedCalls counts the distinct calls in the log's first pages.
func (j *jackfield) countLoggedCalls(ctx context.Context, pages int) (int, error) {
	ids := map[string]bool{}
	query := url.Values{"limit": {strconv.Itoa(logPageSize)}}
	for range pages {
		var page struct {
			Items      []struct{ ID json.RawMessage }
			NextCursor string `json:"next_cursor"`
		}
		if err := control.FetchJSON(ctx, http.MethodGet, j.url("/api/v1/calls?"+query.Encode()), j.ownerKey, "", &page); err != nil {
			return 0, err
		}
		for _, call := range page.Items {
			ids[string(call.ID)] = true
		}
		if page.NextCursor == "" {
			break
		}
		query.Set("cursor", page.NextCursor)
	}
	return len(ids), nil
}
