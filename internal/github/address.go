// Package github is the part of GitHub's REST API that lists repositories and keeps their webhooks.
package github

import (
	"net/url"
	"regexp"
	"strings"
)

// API is where one GitHub's REST API is.
type API struct {
	URL string // without a final slash
	// site is the host that issues its OAuth tokens. It is empty if the connection is to the API itself, whose token is then the API's, whoever issued it.
	site string
	// isSelfHosted says that only its path suggests a GitHub.
	isSelfHosted bool
}

var (
	residentMCP = regexp.MustCompile(`^copilot-api\.([a-z0-9-]+\.ghe\.com)$`)
	residentAPI = regexp.MustCompile(`^api\.[a-z0-9-]+\.ghe\.com$`)
)

// APIOf returns the API to which a connection's credential may go, if the connection is GitHub's. Only its address decides:
// a name or a catalogue key is anyone's to choose, and says nothing of where the credential was meant to go.
func APIOf(address string, isREST bool) (_ API, ok bool) {
	u, err := url.Parse(address)
	if err != nil {
		return API{}, false
	}
	host, path := strings.TrimSuffix(strings.ToLower(u.Host), ":443"), strings.TrimSuffix(u.Path, "/")
	isMCP := !isREST && strings.HasPrefix(path+"/", "/mcp/")
	switch resident := residentMCP.FindStringSubmatch(host); {
	case isREST && path == "/api/v3":
		return API{URL: u.Scheme + "://" + u.Host + path, isSelfHosted: true}, true
	case u.Scheme != "https":
	case isREST && path == "" && (host == "api.github.com" || residentAPI.MatchString(host)):
		return API{URL: "https://" + host}, true
	case isMCP && host == "api.githubcopilot.com":
		return API{URL: "https://api.github.com", site: "github.com"}, true
	case isMCP && resident != nil:
		return API{URL: "https://api." + resident[1], site: resident[1]}, true
	}
	return API{}, false
}

// Takes reports whether the API may be sent a token from an OAuth issuer, or with "" one that was pasted.
func (a API) Takes(issuer string) bool {
	return issuer == "" || a.site == "" || strings.HasPrefix(issuer+"/", "https://"+a.site+"/")
}
