package catalog

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/serverjson"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
)

const (
	pageTimeout  = time.Minute
	maxPageBytes = 16 << 20
	pageAttempts = 4
	maxRetryWait = time.Minute
)

// listSuffix matches what people copy along with a registry's URL.
var listSuffix = regexp.MustCompile(`(/v0(\.1)?(/servers)?)?/*$`)

// checkRegistry returns a registry's URL without the API's own path, and its host.
func (c *Catalog) checkRegistry(ctx context.Context, rawURL string) (base, host string, err error) {
	u, err := c.HTTP.Check(ctx, rawURL)
	if err != nil {
		return "", "", fault.Field("url", "%s", err)
	} else if u.RawQuery != "" {
		return "", "", fault.Field("url", "a registry's url cannot have a query")
	}
	return listSuffix.ReplaceAllString(u.String(), ""), u.Host, nil
}

// answer is a registry's.
type answer struct {
	status int
	header http.Header
	body   []byte
}

// get asks a registry, and again after a failure that may pass. A 404 is an answer.
// A Conflict says that asking the same again will not help.
func (c *Catalog) get(ctx context.Context, address string) (answer, error) {
	for attempt := 1; ; attempt++ {
		a, err := c.getOnce(ctx, address)
		switch {
		case err != nil:
			err = fault.New(fault.Unavailable, "the registry failed: %s", upstream.FailureOf(err).Reason)
		case len(a.body) > maxPageBytes:
			return a, fault.New(fault.Unavailable, "a page of the registry is larger than %d MiB", maxPageBytes>>20)
		case a.status == http.StatusOK, a.status == http.StatusNotFound:
			return a, nil
		case a.status != http.StatusTooManyRequests && a.status < http.StatusInternalServerError:
			return a, fault.New(fault.Conflict, "the registry answered HTTP %d", a.status)
		default:
			err = fault.New(fault.Unavailable, "the registry answered HTTP %d", a.status)
		}
		wait := time.Second << (attempt - 1)
		if seconds, unset := strconv.ParseUint(a.header.Get("Retry-After"), 10, 31); unset == nil {
			wait = time.Duration(seconds) * time.Second
		}
		if attempt == pageAttempts || wait > maxRetryWait || !timing.Sleep(ctx, wait) {
			return a, err
		}
	}
}

func (c *Catalog) getOnce(ctx context.Context, address string) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return answer{}, err
	}
	req.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"jackfield"}}
	resp, err := c.HTTP.Do(req)
	if err != nil {
		return answer{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxPageBytes+1))
	return answer{resp.StatusCode, resp.Header, body}, err
}

// latestOf returns a server's current version or, if it has none, a record with nothing to offer.
func (c *Catalog) latestOf(ctx context.Context, registry, name string) (serverjson.Record, error) {
	a, err := c.get(ctx, strings.Join([]string{registry + serverjson.Path, url.PathEscape(name), "versions/latest"}, "/"))
	if r, ok := serverjson.Parse(a.body); ok && a.status == http.StatusOK && r.Server.Name == name {
		return r, err
	}
	return serverjson.Record{Server: serverjson.Server{Name: name}}, err
}
