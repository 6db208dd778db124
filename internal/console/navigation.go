package console

import (
	"context"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/doctor"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/sandbox"
)

// place is an entry of a menu.
type place struct {
	Path  string
	Label phrase
	Icon  string
	Needs identity.Permission // to be offered, if anything
}

var sections = []place{
	{"/chat", "Chat", "message-square", identity.RunAgents},
	{"/projects", "Projects", "folder", identity.ViewProjects},
	{"/mcp-servers", "MCP servers", "plug", ""},
	{"/agents", "Agents", "bot", identity.ViewAgents},
	{"/routines", "Routines", "clock", identity.ViewAgents},
	{"/channels", "Channels", "radio-tower", identity.RunAgents},
	{"/knowledge", "Knowledge", "book-open", identity.ViewCollections},
	{"/skills", "Skills", "graduation-cap", identity.ViewSkills},
	{"/approvals", "Approvals", "shield-check", identity.DecideApprovals},
	{"/notices", "Notices", "bell", ""},
	{"/runs", "Runs", "play", identity.ViewRuns},
	{"/activity", "Activity", "activity", identity.ViewRuns},
	{"/settings", "Settings", "settings", ""},
}

var settingsPages = []place{
	{Path: "/settings/members", Label: "Members", Needs: identity.ViewMembers},
	{Path: "/settings/groups", Label: "Groups", Needs: identity.ViewMembers},
	{Path: "/settings/roles", Label: "Roles", Needs: identity.ViewMembers},
	{Path: "/settings/keys", Label: "API keys", Needs: identity.CreateKeys},
	{Path: "/settings/secrets", Label: "Secrets", Needs: identity.EditSecrets},
	{Path: modelsPath, Label: "Models", Needs: identity.ViewAgents},
	{Path: "/settings/limits", Label: "Limits"},
	{Path: "/settings/sandboxes", Label: "Sandboxes", Needs: sandbox.ViewConnections},
	{Path: "/settings/approved", Label: "Approved servers"},
	{Path: "/settings/clients", Label: "MCP clients"},
	{Path: "/settings/sso", Label: "Single sign-on"},
	{Path: "/settings/organization", Label: "Organization", Needs: identity.OrgSettings},
	{Path: asCodePath, Label: "As code", Needs: identity.OrgSettings},
	{Path: "/settings/audit", Label: "Audit log", Needs: identity.ReadAudit},
	{Path: doctorPath, Label: "Doctor"},
}

var youPages = []place{{Path: "/you", Label: "Profile"}, {Path: "/you/accounts", Label: "Accounts"}, {Path: "/you/notices", Label: "Notices"}}

func offered(ctx context.Context, places []place) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool {
		return p.Needs != "" && !can(ctx, p.Needs) || p.Path == doctorPath && doctor.Permit(visitOf(ctx).actor) != nil
	})
}

// current returns the path of the innermost place that holds the page, or "".
func current(ctx context.Context, places []place) (path string) {
	for _, p := range places {
		if strings.HasPrefix(visitOf(ctx).r.URL.Path+"/", p.Path+"/") && len(p.Path) > len(path) {
			path = p.Path
		}
	}
	return path
}

func showFirstSettings(ctx context.Context, v *visit) error {
	return v.redirect(offered(ctx, settingsPages)[0].Path, "")
}
