package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
)

// maxHookPages bounds the search for a hook. GitHub allows a repository 20 for each event.
const maxHookPages = 20

// Repository is one that a credential can see.
type Repository struct {
	Name        string `json:"name" doc:"As owner/name."`
	IsPrivate   bool   `json:"is_private"`
	MayRegister bool   `json:"may_register" doc:"The account is its admin, and it is not archived."`
}

// Repositories returns one of GitHub's pages, by name. A cursor is the query of the link to it.
func (c *Client) Repositories(ctx context.Context, cursor string) (db.Page[Repository], error) {
	query := perPage + "&sort=full_name"
	if cursor != "" {
		values, err := url.ParseQuery(cursor)
		if err != nil {
			return db.Page[Repository]{}, fault.Field("cursor", "this is not the next_cursor of a page")
		}
		query = values.Encode()
	}
	var listed []struct {
		FullName          string `json:"full_name"`
		Private, Archived bool
		Permissions       struct{ Admin bool }
	}
	next, err := c.do(ctx, http.MethodGet, c.URL+"/user/repos?"+query, nil, &listed)
	page := db.Page[Repository]{Items: make([]Repository, len(listed))}
	for i, r := range listed {
		page.Items[i] = Repository{r.FullName, r.Private, r.Permissions.Admin && !r.Archived}
	}
	if next != nil {
		page.NextCursor = &next.RawQuery
	}
	return page, err
}

var repositoryName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,100}/[A-Za-z0-9._-]{1,100}$`)

// CheckRepository returns a repository's name as it goes into an address.
func CheckRepository(name string) (string, error) {
	name = strings.TrimSuffix(strings.TrimSpace(name), ".git")
	if !repositoryName.MatchString(name) || strings.HasSuffix(name, "/.") || strings.HasSuffix(name, "/..") {
		return "", fault.Field("repository", "write a repository as owner/name")
	}
	return name, nil
}

// Hook is a repository's webhook.
type Hook struct {
	Repository  string
	ID          int64 // or 0 if none is known
	URL, Secret string
	Events      []string
}

func (c *Client) hooksOf(h Hook) string { return c.URL + "/repos/" + h.Repository + "/hooks" }

// Put makes the repository have the hook, once, and returns its id.
//
// It looks for the hook first: GitHub refuses a second one with the same address only if their events overlap.
func (c *Client) Put(ctx context.Context, h Hook) (id int64, err error) {
	if id, err = c.find(ctx, h); err != nil {
		return 0, err
	}
	made, err := c.write(ctx, h, id)
	if _, isInvalid := errors.AsType[invalid](err); isInvalid && id == 0 { // It may have been made meanwhile.
		if id, _ = c.find(ctx, h); id != 0 {
			return c.write(ctx, h, id)
		}
	}
	return made, err
}

func (c *Client) find(ctx context.Context, h Hook) (int64, error) {
	address := c.hooksOf(h) + "?" + perPage
	for range maxHookPages {
		var hooks []struct {
			ID     int64
			Config struct{ URL string }
		}
		next, err := c.do(ctx, http.MethodGet, address, nil, &hooks)
		for _, found := range hooks {
			if found.ID == h.ID || found.Config.URL == h.URL {
				return found.ID, nil
			}
		}
		if next == nil {
			return 0, err
		}
		address = next.String()
	}
	return 0, errNotGitHub
}

// write creates the hook, or replaces the one with that id. The secret goes each time, since an update without it removes it.
func (c *Client) write(ctx context.Context, h Hook, id int64) (int64, error) {
	method, address := http.MethodPatch, fmt.Sprintf("%s/%d", c.hooksOf(h), id)
	body := map[string]any{
		"active": true, "events": h.Events, "config": map[string]string{"url": h.URL, "secret": h.Secret, "content_type": "json", "insecure_ssl": "0"},
	}
	if id == 0 {
		method, address, body["name"] = http.MethodPost, c.hooksOf(h), "web"
	}
	var stored struct{ ID int64 }
	_, err := c.do(ctx, method, address, body, &stored)
	if err == nil && stored.ID == 0 {
		err = errNotGitHub
	}
	return stored.ID, err
}

// Delete removes a hook, unless it is gone already.
func (c *Client) Delete(ctx context.Context, h Hook) error {
	_, err := c.do(ctx, http.MethodDelete, fmt.Sprintf("%s/%d", c.hooksOf(h), h.ID), nil, nil)
	if errors.Is(err, errNotFound) { // Only if the hooks can be listed is it the hook that is missing, and not the right.
		if id, findErr := c.find(ctx, Hook{Repository: h.Repository, ID: h.ID, URL: h.URL}); findErr == nil && id != h.ID {
			return nil
		}
	}
	return err
}
