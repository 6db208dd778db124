package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var parameter = regexp.MustCompile(`[^/]+/\{[^}]+\}`)

// walkREST times every operation of the OpenAPI document: reads first, as the owner and as others, then changes.
func (s *site) walkREST() {
	s.Things["call"] = s.api("GET /calls?limit=1", "").Items[0].ID
	document := decode[struct {
		Paths map[string]map[string]struct{ RequestBody json.RawMessage }
	}](s.rest(s.OwnerKey, "GET /openapi.json", ""))
	var changes []string
	for _, path := range slices.Sorted(maps.Keys(document.Paths)) {
		for _, method := range slices.Sorted(maps.Keys(document.Paths[path])) {
			route := strings.ToUpper(method) + " " + path
			_, hasBody := bodies[route]
			switch {
			case inFlows.MatchString(route):
			case slices.Contains(asksOutside, route):
				s.skip(route, "It would ask servers outside this machine")
			case parameter.MatchString(aim(route)), !hasBody && document.Paths[path][method].RequestBody != nil:
				s.skip(route, "The benchmark has no input for it")
			case method == "get":
				s.timeRead(route, aim(route))
			default:
				changes = append(changes, route)
			}
		}
	}
	for _, route := range hardReads {
		s.timeRead(route, route)
	}
	for _, route := range changes {
		s.timeRequest(route, aim(route), bodies[route])
	}
	for _, name := range slices.Sorted(maps.Keys(hardChanges)) {
		s.timeRequest(name, hardChanges[name][0], hardChanges[name][1])
	}
	s.time("POST /organization/plan, of the whole export", func() action {
		export := s.rest(s.OwnerKey, "GET /organization/export", "")
		return func() []byte { return s.rest(s.OwnerKey, "POST /organization/plan", string(export)) }
	})
}

// aim returns the template of a route's request. What is deleted is made for the purpose.
func aim(route string) string {
	if template, isSpecial := paths[route]; isSpecial {
		return template
	}
	method, path, _ := strings.Cut(route, " ")
	return method + " " + parameter.ReplaceAllStringFunc(path, func(kind string) string {
		collection, _, _ := strings.Cut(kind, "/")
		if _, canMake := bodies["POST /"+collection]; canMake && route == "DELETE /"+kind {
			return collection + "/${new " + collection + "}"
		} else if thing, exists := things[kind]; exists {
			return collection + "/" + thing
		}
		return kind
	})
}

func (s *site) request(key, template, body string) func() action {
	return func() action {
		method, path, _ := strings.Cut(s.expand(template), " ")
		route, text := method+" "+strings.ReplaceAll(path, " ", "+"), s.expand(body)
		return func() []byte { return s.rest(key, route, text) }
	}
}

func (s *site) timeRequest(name, template, body string) {
	key := s.OwnerKey
	if template == "POST /invitations/accept" {
		key = ""
	}
	s.time(name, s.request(key, template, body))
}

// timeRead also asks as a builder, whose reach depends on what is shared.
func (s *site) timeRead(name, template string) {
	s.timeRequest(name, template, "")
	name += ", as a builder"
	if err := s.try(name, s.request(s.Members[builder].Key, template, "")); !isHidden(err) {
		s.noteFailure(name, err)
	}
}

// fresh makes something that one request uses up.
func (s *site) fresh(name string, d dice) string {
	if collection, isNew := strings.CutPrefix(name, "new "); isNew {
		made := decode[reply](s.request(s.OwnerKey, "POST /"+collection, bodies["POST /"+collection])()())
		if collection == "roles" {
			return made.Name
		}
		return cmp.Or(made.Slug, made.ID)
	}
	n := s.expand("$n")
	switch name {
	case "password":
		return s.OwnerKey
	case "newcomer":
		return s.join(n+"@example.com", d.words(2), "member").ID
	case "invitation":
		return s.api("POST /invitations", `{"email":"%s@example.com"}`, n).Token
	case "held":
		s.hold(s.someone(d).Key, d)
		return s.api("GET /approvals?status=pending&limit=1", "").Items[0].ID
	case "notice":
		return s.api("GET /me/notices?limit=1", "").Items[0].ID
	case "chat":
		return s.say(s.OwnerKey, "agent-0", "", d).ConversationID
	case "upload":
		defer s.awaitIndexing()
		return s.api("POST /collections/"+s.Things["meaning"]+"/documents?name="+n+".md", "%s", d.markdown(10)).ID
	case "secret":
		s.api("PUT /secrets/"+n+":X-Key", `{"value":"a value"}`)
		return n + ":X-Key"
	case "kit":
		s.rest(s.OwnerKey, "POST /kits", strings.ReplaceAll(kitFile, "$n", n))
		return "kit-" + n
	case "joined":
		s.api("PUT /groups/"+s.Things["group"]+"/members/"+s.Things["member"], "")
		return s.Things["member"]
	case "edited":
		s.api("PATCH /agents/widest", `{"instructions":%q}`, d.words(100))
		return "widest"
	case "records":
		return registryFile(s.count(entries)+s.draws*100, 100)
	}
	panic(fmt.Sprintf("a template names $%s", name))
}
