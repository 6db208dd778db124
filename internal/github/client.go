package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	version = "2022-11-28"
	// timeout outlasts the ten seconds after which GitHub gives a request up.
	timeout  = 15 * time.Second
	maxReply = 8 << 20
	perPage  = "per_page=100"
)

// Client makes one credential's requests, one after another.
type Client struct {
	API
	HTTP      *egress.Client
	Authorize func(*http.Request) error
	Redact    func(string) string
	// QuietUntil is the Unix time before which GitHub wants no request with this credential. It should outlive the client.
	QuietUntil *atomic.Int64

	isConfirmed bool
}

var (
	errNotGitHub = fault.New(fault.Conflict, "the connection's address does not answer as GitHub does")
	errNotFound  = fault.New(fault.Conflict, "GitHub has no such repository, or the connection's token may not manage its webhooks")
	errNoToken   = fault.New(fault.Conflict, "GitHub does not accept the connection's token; replace it, or sign in again")
)

// invalid is GitHub's 422, in its own words.
type invalid struct{ error }

func (e invalid) Unwrap() error { return e.error }

// do decodes the reply into out unless that is nil, and returns the address of the next page, if any.
func (c *Client) do(ctx context.Context, method, address string, in, out any) (next *url.URL, err error) {
	if c.isSelfHosted && !c.isConfirmed {
		resp, _, err := c.send(ctx, http.MethodGet, c.URL+"/meta", nil)
		if err != nil {
			return nil, err
		} else if resp.Header.Get("X-Github-Enterprise-Version") == "" {
			return nil, errNotGitHub
		}
		c.isConfirmed = true
	}
	resp, body, err := c.send(ctx, method, address, in)
	switch {
	case err != nil:
		return nil, err
	case resp.StatusCode/100 != 2:
		return nil, c.refusal(resp, body)
	case out != nil && json.Unmarshal(body, out) != nil:
		return nil, errNotGitHub
	}
	return nextPage(resp.Header, c.URL)
}

// reply is what is left of a response once its body is read.
type reply struct {
	StatusCode int
	Header     http.Header
}

func (c *Client) send(ctx context.Context, method, address string, in any) (reply, []byte, error) {
	if until := c.QuietUntil.Load(); time.Now().Unix() < until {
		return reply{}, nil, errRateLimited(until)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var body []byte
	header := http.Header{"Accept": {"application/vnd.github+json"}, "X-Github-Api-Version": {version}, "User-Agent": {"Jackfield"}}
	if in != nil {
		body, _ = json.Marshal(in) // Strings always encode.
		header.Set("Content-Type", "application/json")
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return reply{}, nil, err
	}
	if req.Header = header; c.Authorize(req) != nil || header.Get("Authorization") == "" {
		return reply{}, nil, errNoToken
	}
	resp, err := c.HTTP.Do(req) // It follows a renamed repository's redirects, within the origin.
	if err == nil {
		defer resp.Body.Close()
		body, err = wire.ReadAll(nil, resp.Body, resp.ContentLength, maxReply)
	}
	if refused, ok := errors.AsType[*egress.Refusal](err); ok {
		return reply{}, nil, fault.New(fault.Conflict, "GitHub's API may not be reached: %s", refused)
	} else if err != nil {
		return reply{}, nil, fault.New(fault.Unavailable, "GitHub did not answer")
	}
	return reply{resp.StatusCode, resp.Header}, body, nil
}

func errRateLimited(until int64) error {
	return fault.New(fault.RateLimited, "GitHub's rate limit is reached; try again after %s", time.Unix(until, 0).UTC().Format("15:04:05 MST"))
}

func (c *Client) refusal(resp reply, body []byte) error {
	var said struct {
		Message string
		Errors  []struct{ Message string }
	}
	_ = json.Unmarshal(body, &said) // The status is enough.
	if until, isLimited := limitedUntil(resp, said.Message); isLimited {
		c.QuietUntil.Store(until)
		return errRateLimited(until)
	}
	for _, detail := range said.Errors {
		said.Message += ": " + detail.Message
	}
	words := c.Redact(strings.Join(strings.Fields(said.Message), " "))
	switch resp.StatusCode {
	case http.StatusUnauthorized:
		return errNoToken
	case http.StatusNotFound: // It says that for a missing permission too.
		return errNotFound
	case http.StatusForbidden:
		return fault.New(fault.Conflict, "GitHub refused: %.300q", words)
	case http.StatusUnprocessableEntity:
		return invalid{fault.New(fault.Conflict, "GitHub refused: %.300q", words)}
	}
	return fault.New(fault.Unavailable, "GitHub answered HTTP %d", resp.StatusCode)
}

// limitedUntil reads the signs of a rate limit, in the order that GitHub prescribes.
func limitedUntil(resp reply, message string) (until int64, isLimited bool) {
	const usual, longest = 60, 3600 // seconds
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	now := time.Now().Unix()
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		return now + min(seconds, longest) + 1, true
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && resp.Header.Get("X-Ratelimit-Remaining") == "0" {
		return min(reset, now+longest) + 1, true
	}
	return now + usual, resp.StatusCode == http.StatusTooManyRequests || strings.Contains(message, "rate limit")
}

var nextLink = regexp.MustCompile(`<([^>]*)>\s*;\s*rel="next"`)

// nextPage refuses a link that would take the credential elsewhere.
func nextPage(header http.Header, api string) (*url.URL, error) {
	found := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
	if found == nil {
		return nil, nil
	}
	base, baseErr := url.Parse(api)
	next, err := url.Parse(found[1])
	if baseErr != nil || err != nil || !egress.SameOrigin(base, next) {
		return nil, errNotGitHub
	}
	return next, nil
}
