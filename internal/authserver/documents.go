package authserver

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jackfield-mcp/jackfield/internal/egress"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	documentTimeout  = 5 * time.Second
	maxDocumentBytes = 64 << 10
	maxDocumentAge   = time.Hour
	maxDocuments     = 256
)

// documents caches the client ID metadata documents that were valid.
type documents struct {
	mu    sync.Mutex
	byURL map[string]document
}

type document struct {
	*client
	staleAt time.Time
}

func (all *documents) get(id string) *client {
	all.mu.Lock()
	defer all.mu.Unlock()
	if d := all.byURL[id]; time.Now().Before(d.staleAt) {
		return d.client
	}
	return nil
}

func (all *documents) put(c *client, freshFor time.Duration) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byURL == nil || len(all.byURL) >= maxDocuments {
		all.byURL = map[string]document{}
	}
	all.byURL[c.ID] = document{c, time.Now().Add(freshFor)}
}

// freshness is how long a response may be kept. With no max-age, that is not at all.
func freshness(header http.Header) time.Duration {
	seconds := 0
	for directive := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values("Cache-Control"), ",")), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); name {
		case "no-store", "no-cache":
			return 0
		case "max-age":
			seconds, _ = strconv.Atoi(strings.Trim(value, `"`))
		}
	}
	age, _ := strconv.Atoi(header.Get("Age"))
	return time.Duration(min(max(max(seconds, 0)-max(age, 0), 0), int(maxDocumentAge.Seconds()))) * time.Second
}

func (s *Server) publishedClient(ctx context.Context, id string) (*client, error) {
	u, err := url.Parse(id)
	isDots := func(segment string) bool { return segment == "." || segment == ".." }
	switch {
	case s.Documents == nil:
		return nil, refuse(invalidClient, "this Jackfield does not fetch client metadata documents; the app must register")
	case err != nil || !isPlainURL(id) || !hasPlainHost(u) || u.User != nil || u.Path == "" || slices.ContainsFunc(strings.Split(u.Path, "/"), isDots):
		return nil, refuse(invalidClient, "a client_id that is a URL must have a path, and no dot segment, fragment or user name")
	}
	if c := s.documents.get(id); c != nil {
		return c, nil
	}
	content, freshFor, err := s.fetch(ctx, id)
	var c *client
	if err == nil {
		c, err = readDocument(id, content)
	}
	if err != nil {
		return nil, refuse(invalidClient, "the app's metadata document at %s cannot be used: %s", u.Host, err)
	}
	s.documents.put(c, freshFor)
	return c, nil
}

// fetch follows no redirect, and its errors hold none of the other side's words.
func (s *Server) fetch(ctx context.Context, address string) (content []byte, freshFor time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, documentTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, 0, errors.New("its address is malformed")
	}
	req.Header.Set("Accept", wire.JSONType)
	resp, err := s.Documents.RoundTrip(req)
	if err != nil {
		why := "it cannot be reached"
		if blocked, ok := errors.AsType[*egress.Refusal](err); ok {
			why = blocked.Message
		}
		return nil, 0, errors.New(why + " (with --client-documents=false, the operator has apps register instead)")
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return nil, 0, errors.New("the answer was HTTP " + strconv.Itoa(resp.StatusCode))
	}
	if content, err = io.ReadAll(io.LimitReader(resp.Body, maxDocumentBytes+1)); err != nil {
		return nil, 0, errors.New("it was cut short")
	} else if len(content) > maxDocumentBytes {
		return nil, 0, errors.New("it is larger than 64 KiB")
	}
	return content, freshness(resp.Header), nil
}

func readDocument(id string, content []byte) (*client, error) {
	var d struct {
		description
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
		// ChatGPT prefers a signed assertion, and lists here what else it can do.
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	err := json.Unmarshal(content, &d)
	isPublic := d.AuthMethod == "" || d.AuthMethod == noAuthentication || d.AuthMethod == "private_key_jwt" && slices.Contains(d.AuthMethods, noAuthentication)
	switch {
	case err != nil:
		return nil, errors.New("it is not client metadata in JSON")
	case d.ID != id:
		return nil, errors.New("its client_id is not its own address")
	case d.Name == "":
		return nil, errors.New("it has no client_name")
	case d.Secret != "" || !isPublic:
		return nil, errors.New("its token_endpoint_auth_method must be none")
	}
	return d.client(id)
}
