package oauth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	maxScopes  = 200
	maxAddress = 2048

	maxChallengeItems = 100
)

// challengeItem is a scheme, or a parameter whose value is quoted or runs to the next comma. The SDK's parser
// gives up a whole header at things that HTTP allows: an empty value such as realm="", or a space before =.
var (
	challengeItem = regexp.MustCompile(`([^\s,="]+)(\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^,"]*)))?`)
	quotedPair    = regexp.MustCompile(`\\(.)`)
)

// Challenge is what a server said when it refused a request.
type Challenge struct {
	Metadata   string   `json:"metadata,omitempty"` // where its own is
	Scopes     []string `json:"scopes,omitempty"`
	LacksScope bool     `json:"lacks_scope,omitempty"`
	WantsDPoP  bool     `json:"wants_dpop,omitempty"` // it offers no bearer tokens
	WantsNonce bool     `json:"-"`
}

// ParseChallenge reads the values of WWW-Authenticate. It leaves out whatever is unusable.
func ParseChallenge(values []string) (c Challenge) {
	var bearer, dpop bool
	for _, value := range values {
		scheme := ""
		for _, item := range challengeItem.FindAllStringSubmatch(value, maxChallengeItems) {
			name, text := strings.ToLower(item[1]), quotedPair.ReplaceAllString(item[3], "$1")+strings.TrimSpace(item[4])
			switch {
			case item[2] == "":
				scheme, bearer, dpop = name, bearer || name == "bearer", dpop || name == "dpop"
			case scheme != "bearer" && scheme != "dpop":
			case name == "resource_metadata" && len(text) <= maxAddress:
				c.Metadata = cmp.Or(c.Metadata, text)
			case name == "scope":
				c.Scopes = Union(c.Scopes, strings.Fields(text))
			case name == "error":
				c.LacksScope, c.WantsNonce = c.LacksScope || text == "insufficient_scope", c.WantsNonce || text == useNonce
			}
		}
	}
	c.WantsDPoP = dpop && !bearer
	return c
}

// validScope is RFC 6749's scope-token, of a sane length.
var validScope = regexp.MustCompile(`^[!#-\[\]-~]{1,300}$`)

// Union returns the valid scopes of all the lists, once each and in order.
func Union(lists ...[]string) (union []string) {
	for _, scope := range slices.Concat(lists...) {
		if len(union) < maxScopes && validScope.MatchString(scope) && !slices.Contains(union, scope) {
			union = append(union, scope)
		}
	}
	return union
}
