// Package control makes the requests that set a measurement up and read its results.
package control

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

// Client keeps no connections, which would count as a gateway's memory, and follows no redirect.
var Client = &http.Client{
	Transport: &http.Transport{DisableKeepAlives: true}, Timeout: child.Patience,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Fetch makes a request that is not part of the load. key and jsonBody may be empty.
func Fetch(ctx context.Context, method, url, key, jsonBody string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(jsonBody))
	if err != nil {
		return nil, err
	}
	if key != "" {
		req.Header = Bearer(key)
	}
	if jsonBody != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := Client.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode/100 != 2 {
		err = fmt.Errorf("%s %s: HTTP %d: %.300s", method, req.URL.Path, resp.StatusCode, body)
	}
	return body, err
}

// FetchJSON is Fetch, with the reply decoded.
func FetchJSON(ctx context.Context, method, url, key, jsonBody string, reply any) error {
	body, err := Fetch(ctx, method, url, key, jsonBody)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, reply)
}

// Bearer returns the header that presents a key.
func Bearer(key string) http.Header {
	return http.Header{"Authorization": {"Bearer " + key}}
}
