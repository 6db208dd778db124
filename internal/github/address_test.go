package github_test

import (
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/github"
)

func TestOnlyGitHubsOwnAddressesLendTheirCredential(t *testing.T) {
	t.Parallel()
	const mcp, rest = false, true
	for _, c := range []struct {
		address string
		isREST  bool
		want    string
	}{
		{"https://api.githubcopilot.com/mcp/", mcp, "https://api.github.com"},
		{"https://API.githubcopilot.com:443/mcp/x/issues/readonly", mcp, "https://api.github.com"},
		{"https://copilot-api.octo.ghe.com/mcp", mcp, "https://api.octo.ghe.com"},
		{"https://api.github.com/", rest, "https://api.github.com"},
		{"https://api.octo.ghe.com", rest, "https://api.octo.ghe.com"},
		{"https://git.example.com:8443/api/v3/?key=***", rest, "https://git.example.com:8443/api/v3"},

		{"http://api.githubcopilot.com/mcp/", mcp, ""},
		{"https://api.githubcopilot.com:8443/mcp/", mcp, ""},
		{"https://api.githubcopilot.com/mcpx", mcp, ""},
		{"https://api.githubcopilot.com.example.com/mcp/", mcp, ""},
		{"https://api.githubcopilot.com@example.com/mcp/", mcp, ""},
		{"https://copilot-api.octo.ghe.com.example.com/mcp", mcp, ""},
		{"https://github-mcp.example.com/mcp", mcp, ""},
		{"https://git.example.com/api/v3", mcp, ""},
		{"https://example.com/api.github.com", rest, ""},
		{"", mcp, ""},
	} {
		if api, ok := github.APIOf(c.address, c.isREST); api.URL != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q, want %q", c.address, api.URL, c.want)
		}
	}
}

func TestATokenOfAnotherIssuerStaysWithTheMCPServer(t *testing.T) {
	t.Parallel()
	api, _ := github.APIOf("https://api.githubcopilot.com/mcp/", false)
	for issuer, want := range map[string]bool{
		"": true, "https://github.com/login/oauth": true, "https://github.com.example.com": false, "https://api.githubcopilot.com": false, "https://octo.ghe.com/login/oauth": false,
	} {
		if api.Takes(issuer) != want {
			t.Errorf("%q: want %v", issuer, want)
		}
	}
}
