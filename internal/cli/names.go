package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// list is where the API lists a kind of thing, and which fields tell its items apart.
type list struct {
	path  string // and query
	id    string // the field that the API takes
	names string // the fields that a person may type instead, the best first
	about string // the fields that describe it
}

// kind is a kind of thing that people name.
type kind struct {
	noun  string
	lists []list
}

// entry is one thing of a kind.
type entry struct {
	id, about string
	names     []string
}

var (
	connectionList = list{"/mcp-connections?brief=true", "id", "name", "scope label"}
	accountList    = list{"/me/mcp-connections?brief=true", "id", "name", "scope label"}
	memberList     = list{"/members", "id", "email name", "name role"}
	groupList      = list{"/groups", "id", "name", ""}

	connections = kind{"connection", []list{connectionList, accountList}}
	bindable    = kind{"connection of the organization", []list{connectionList}}
	accounts    = kind{"account of yours", []list{accountList}}
	members     = kind{"member", []list{memberList}}
	groups      = kind{"group", []list{groupList}}
	grantees    = kind{"member or group", []list{memberList, groupList}}
	keys        = kind{"key", []list{{"/api-keys", "id", "name", "member agent created_at"}}}
	invitations = kind{"invitation", []list{{"/invitations", "id", "email", "role"}}}
	roles       = kind{"role", []list{{"/roles", "name", "", ""}}}
	secrets     = kind{"secret", []list{{"/secrets", "name", "", ""}}}
	agents      = kind{"agent", []list{{"/agents", "slug", "", "name"}}}
)

var (
	idPattern    = regexp.MustCompile(`^[a-z]{3}_[a-z0-9]{21}$`)
	plainName    = regexp.MustCompile(`^[a-z0-9-]{1,100}$`)
	plainAddress = regexp.MustCompile(`^[!-~]{1,64}@[!-~]{1,100}$`)
)

func (l list) entryOf(item wire.Object) entry {
	texts := func(fields string) (found []string) {
		for name := range strings.FieldsSeq(fields) {
			if text := item.Text(name); text != "" {
				found = append(found, text)
			}
		}
		return found
	}
	return entry{id: item.Text(l.id), names: texts(l.names), about: strings.Join(texts(l.about), ", ")}
}

// entries returns those that the key may see. It is refused only if it may see none of the lists.
func (k kind) entries(v *invocation) (all []entry, err error) {
	refused := 0
	for _, l := range k.lists {
		if _, ok := v.listed[l.path]; !ok {
			address, _ := url.Parse(l.path) // It is ours, and escaped.
			items, err := v.client.all(v.cmd.Context(), request{method: http.MethodGet, path: address.Path, query: address.Query()})
			if hasStatus(err, http.StatusForbidden) && refused < len(k.lists)-1 {
				refused++
				continue
			} else if err != nil {
				return nil, err
			}
			entries := make([]entry, len(items))
			for i, item := range items {
				entries[i] = l.entryOf(wire.ObjectOf(item))
			}
			v.listed[l.path] = entries
		}
		all = append(all, v.listed[l.path]...)
	}
	return all, nil
}

// idOf returns the id of what a person named. An id needs no right to list.
func (k kind) idOf(v *invocation, text string) (string, error) {
	if idPattern.MatchString(text) {
		return text, nil
	}
	k.lists = slices.Clone(k.lists)
	// There may be very many members, so the server finds an address. Only here is a name compared without regard to case beyond ASCII.
	if i := slices.Index(k.lists, memberList); i >= 0 && plainAddress.MatchString(text) {
		k.lists[i].path += "?q=" + url.QueryEscape(text)
	}
	for i, l := range k.lists {
		if (l == connectionList || l == accountList) && plainName.MatchString(text) {
			k.lists[i].path += "&name=" + text
		}
	}
	entries, err := k.entries(v)
	if err != nil {
		return "", err
	}
	return pick(entries, k.noun, text)
}

func pick(entries []entry, noun, text string) (id string, err error) {
	var lines []string
	for _, e := range entries {
		if e.id == text || slices.ContainsFunc(e.names, func(name string) bool { return strings.EqualFold(name, text) }) {
			id, lines = e.id, append(lines, cell(strings.Join(slices.Concat([]string{e.id}, e.names[:1], []string{e.about}), " ")))
		}
	}
	switch len(lines) {
	case 0:
		if strings.HasPrefix(text, "jf_") { // Someone pasted a key itself.
			return "", fmt.Errorf("give the %s's name or id, not a secret", noun)
		}
		return "", fmt.Errorf("no %s is named %q", noun, text)
	case 1:
		return id, nil
	}
	return "", fmt.Errorf("%q is the name of more than one %s; give one of these ids:\n  %s", text, noun, strings.Join(lines, "\n  "))
}

// input is an argument that takes a name or an id.
func (k kind) input(placeholder, help string) input {
	return input{placeholder: placeholder, help: help, offer: k.offer, parse: func(v *invocation, text string) (any, error) { return k.idOf(v, text) }}
}

// nameOf returns an id as people know it, or as it is if the key cannot find out.
func nameOf(v *invocation, id string) string {
	prefix, _, _ := strings.Cut(id, "_")
	entries, _ := map[string]kind{"con": bindable, "mem": members, "grp": groups}[prefix].entries(v)
	for _, e := range entries {
		if e.id == id {
			return cmp.Or(append(slices.Clone(e.names), id)...)
		}
	}
	return id
}
