package main

import (
	"bytes"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

const (
	console  = "Console"
	pageGoal = 100 * time.Millisecond
)

var (
	linkPattern = regexp.MustCompile(`<a [^>]*href="(/[^"#]*)`)
	// thingPattern matches the ids and the names of what the benchmark made, except the widest agent's.
	thingPattern = regexp.MustCompile(`\b[a-z]+_[a-z0-9]{10,}\b|\b[a-z]+-[0-9][0-9a-z]*\b|\b(a|r|kit)-\w{10}\b|\b(careful|personal|searching|default)\b`)
)

// shapeOf is the same for the pages of two things of one kind.
func shapeOf(path string) string {
	path, _, _ = strings.Cut(path, "?")
	return thingPattern.ReplaceAllString(path, "…")
}

// starts come first, so that a kind's page is that of its largest thing.
var starts = []string{
	"/agents/widest", "/agents/agent-0", "/chat/$conversation", "/runs/$run", "/projects/$project", "/knowledge/$meaning",
	"/settings/groups/$group", "/mcp-servers/$connection", "/activity", "/settings/clients",
}

// hardPages search, or make Activity go through all of the calls.
var hardPages = []string{
	"/activity?period=30d", "/activity?period=30d&outcome=failed", "/activity?period=30d&agent=agent-0", "/activity?period=30d&member_id=$member",
	"/activity?period=30d&tool=absent", "/knowledge/$meaning/search?q=$word", "/mcp-servers?q=$word", "/settings/members?q=$word",
	"/settings/groups/$group/candidates?q=$word", "/agents/widest/cards?from=10", "/agents/widest/context",
}

func (s *site) signIn(email string) (cookie string) {
	_, response := s.submit("/sign-in", url.Values{"email": {email}, "password": {s.OwnerKey}})
	return cookiesOf(response)
}

func cookiesOf(response *http.Response) (cookie string) {
	for _, c := range response.Cookies() {
		cookie += c.Name + "=" + c.Value + "; "
	}
	return cookie
}

func (s *site) walkConsole() {
	owner := s.signIn(ownerEmail)
	s.crawl(owner, "")
	s.crawl(s.signIn(emailOf(plainMember)), ", as a member")
	for _, template := range hardPages {
		s.time(template, func() action { return s.page(owner, s.expand(template)) })
	}
	s.time("POST /sign-in", func() action { return func() []byte { return []byte(s.signIn(ownerEmail)) } })
}

func (s *site) page(cookie, path string) action {
	return s.prepared("GET "+path, "", http.Header{"Cookie": {cookie}})
}

// crawl follows the console's links, and times one page of each shape.
func (s *site) crawl(cookie, asWhom string) {
	var queue []string
	for _, template := range starts {
		queue = append(queue, s.expand(template))
	}
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		path, shape := queue[0], shapeOf(queue[0])
		if seen[shape] || strings.Contains(path, "/export") { // Exports are timed as operations.
			continue
		}
		var page []byte
		get := func() []byte {
			page = s.page(cookie, path)()
			return page
		}
		err := s.try(shape+asWhom, func() action { return get })
		if err == nil && page == nil {
			err = attempt(func() { get() })
		}
		if asWhom != "" && isHidden(err) {
			continue
		}
		s.noteFailure(shape+asWhom, err)
		if seen[shape] = true; bytes.Contains(page, []byte("<main")) {
			for _, link := range linkPattern.FindAllSubmatch(page, -1) {
				queue = append(queue, html.UnescapeString(string(link[1])))
			}
		}
	}
}
