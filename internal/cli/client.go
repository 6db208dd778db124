package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/api"
	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/login"
	"github.com/jackfield-mcp/jackfield/internal/upstream"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// client calls the Jackfield that the environment names, with its key or else as whoever has signed in.
type client struct {
	base, key string
	account   *login.Account // nil if there is a key
	http      *egress.Client
}

var errNoCredentials = errors.New("run `jackfield login`, or set JACKFIELD_KEY to your key; " +
	"if the owner's is lost, `jackfield keys recover` makes another")

func defaultURL() string { return "http://" + app.Defaults().Listen }

func newClient() (*client, error) { return clientTrusting(os.Getenv("JACKFIELD_CA_FILE")) }

func clientTrusting(caFile string) (*client, error) {
	options, err := app.Outbound(caFile)
	if err != nil {
		return nil, err
	}
	c := &client{base: os.Getenv("JACKFIELD_URL"), key: strings.TrimSpace(os.Getenv("JACKFIELD_KEY")), http: egress.New(options)}
	if c.base == "" && c.key == "" { // A key may be another Jackfield's.
		c.base = login.Latest()
	}
	c.base = strings.TrimRight(cmp.Or(c.base, defaultURL()), "/")
	return c, nil
}

// useSignIn finds the sign-in to use where there is no key.
func (c *client) useSignIn(required bool) error {
	if c.key != "" {
		return nil
	}
	if account, err := login.Open(c.base, c.http); err == nil && account.IsSignedIn() {
		c.account = account
	} else if required {
		return errNoCredentials
	}
	return nil
}

// request is one call of the REST API. Its path is below api.Prefix.
type request struct {
	method, path string
	query        url.Values
	contentType  string
	content      []byte
	// export takes the reply as it comes, if that is an export.
	export func(io.Reader) error
}

// send returns the reply's body. A refusal is a *huma.ErrorModel.
func (c *client) send(ctx context.Context, r request) (reply []byte, err error) {
	if c.account == nil {
		return c.sendAs(ctx, c.key, r)
	}
	token := ""
	for range 2 { // A 401 proves that nothing was done.
		if token, err = c.account.Token(ctx, token); errors.Is(err, login.ErrSignedOut) {
			return nil, fmt.Errorf("your sign-in to %s has ended; run `jackfield login`", c.base)
		} else if err != nil {
			return nil, err
		}
		if reply, err = c.sendAs(ctx, token, r); !hasStatus(err, http.StatusUnauthorized) {
			break
		}
	}
	return reply, err
}

func (c *client) sendAs(ctx context.Context, bearer string, r request) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, c.base+api.Prefix+r.path, bytes.NewReader(r.content))
	if err != nil || req.URL.Host == "" {
		return nil, errors.New("JACKFIELD_URL must look like http://127.0.0.1:7400")
	}
	req.URL.RawQuery = r.query.Encode()
	req.Header = http.Header{"Content-Type": {cmp.Or(r.contentType, wire.JSONType)}, "User-Agent": {"jackfield-cli " + version()}}
	if bearer != "" {
		req.Header.Set("Authorization", "Bearer "+bearer)
	}

	resp, err := c.http.Do(req)
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return nil, fmt.Errorf("the certificate of %s is from an unknown authority; name that root's PEM file in JACKFIELD_CA_FILE", req.URL.Host)
	} else if err != nil {
		return nil, fmt.Errorf("no answer from Jackfield at %s: %s (JACKFIELD_URL says where it is)", req.URL.Host, upstream.FailureOf(err).Reason)
	}
	defer func() { _ = resp.Body.Close() }()
	if r.export != nil && resp.StatusCode == http.StatusOK && isExport(resp.Header.Get("Content-Type")) {
		return nil, r.export(resp.Body)
	}
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		if len(reply) > 0 && !slices.Contains([]string{api.YAMLType, api.DiffType, api.MarkdownType}, resp.Header.Get("Content-Type")) && !json.Valid(reply) {
			return nil, fmt.Errorf("the answer from %s is not Jackfield's (JACKFIELD_URL says where it is)", req.URL.Host)
		}
		return reply, nil
	}
	var problem huma.ErrorModel
	if json.Unmarshal(reply, &problem) != nil || problem.Detail == "" {
		return nil, fmt.Errorf("%s answered %s: %.200s", req.URL.Host, resp.Status, bytes.TrimSpace(reply))
	}
	return nil, &problem
}

func (c *client) get(ctx context.Context, path string, into any) error {
	reply, err := c.send(ctx, request{method: http.MethodGet, path: path})
	if err != nil {
		return err
	}
	return json.Unmarshal(reply, into)
}

// all returns a list's items from r's page to the last.
func (c *client) all(ctx context.Context, r request) ([]wire.Raw, error) {
	query := url.Values{"limit": {"1000"}}
	maps.Copy(query, r.query)
	r.query = query
	items := []wire.Raw{}
	for {
		reply, err := c.send(ctx, r)
		if err != nil {
			return nil, err
		}
		page := wire.ObjectOf(reply)
		items = append(items, wire.ArrayOf(page.Get("items"))...)
		parameter, value := nextPage(query, page)
		if parameter == "" {
			return items, nil
		}
		query.Set(parameter, value)
	}
}

// nextPage returns the query parameter that asks for the page after this one, if there is one.
func nextPage(query url.Values, page wire.Object) (parameter, value string) {
	if cursor := page.Text("next_cursor"); cursor != "" {
		return "cursor", cursor
	}
	total, _ := strconv.Atoi(string(page.Get("total")))
	if number, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1")); number*catalog.PageSize < total {
		return "page", strconv.Itoa(number + 1)
	}
	return "", ""
}

func hasStatus(err error, status int) bool {
	problem, ok := errors.AsType[*huma.ErrorModel](err)
	return ok && problem.Status == status
}
