package identity

import (
	"database/sql/driver"
	"maps"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Permission names something that a role or a key may do. None implies another.
type Permission string

// The permissions that an operation checks.
const (
	ViewAgents      Permission = "agents:view"
	EditAgents      Permission = "agents:edit"
	PublishAgents   Permission = "agents:publish"
	RunAgents       Permission = "agents:run"
	ViewCollections Permission = "collections:view"
	EditCollections Permission = "collections:edit"
	ViewSkills      Permission = "skills:view"
	EditSkills      Permission = "skills:edit"
	ViewProjects    Permission = "projects:view"
	EditProjects    Permission = "projects:edit"
	ManageBudgets   Permission = "budgets:manage"
	ManageChannels  Permission = "channels:manage"
	UseServers      Permission = "mcp:use"
	ManageServers   Permission = "mcp:manage"
	PersonalServers Permission = "mcp:personal"
	EditSecrets     Permission = "secrets:edit"
	CreateKeys      Permission = "api_keys:create"
	ManageKeys      Permission = "api_keys:manage"
	ViewRuns        Permission = "runs:view"
	DecideApprovals Permission = "approvals:decide"
	ViewMembers     Permission = "members:view"
	ManageMembers   Permission = "members:manage"
	ManageRoles     Permission = "roles:manage"
	OrgSettings     Permission = "org:settings"
	ReadAudit       Permission = "audit:read"
	ReadContent     Permission = "content:read"
)

// Reach says how far a permission goes.
type Reach string

// The reaches, narrowest first.
const (
	Own    Reach = "own"    // what the member made
	Shared Reach = "shared" // and what is visible to everyone
	All    Reach = "all"
)

func (r Reach) rank() int { return slices.Index([]Reach{Own, Shared, All}, r) + 1 }

// Reaches is a role's permissions.
type Reaches map[Permission]Reach

// Value implements driver.Valuer.
func (r Reaches) Value() (driver.Value, error) { return db.JSON(map[Permission]Reach(r)) }

// Scan implements sql.Scanner.
func (r *Reaches) Scan(src any) error { return db.ScanJSON(src, (*map[Permission]Reach)(r)) }

// The two roles that have everything. Only an owner makes or unmakes another.
const (
	Owner = "owner"
	Admin = "admin"
)

var builtinNames = []string{Owner, Admin, "builder", "operator", "member", "viewer"}

var builtinRoles = func() map[string]Reaches {
	roles := map[string]Reaches{}
	for _, name := range builtinNames {
		roles[name] = Reaches{}
	}
	for permissions, reaches := range map[string][4]Reach{ // builder, operator, member, viewer
		"agents:view collections:view skills:view": {All, All, Shared, Shared},
		"agents:edit collections:edit skills:edit": {Shared, "", Own, ""},
		"agents:publish mcp:use":                   {Shared, "", "", ""},
		"agents:run":                               {Shared, All, Shared, ""},
		"projects:view":                            {Shared, Shared, Shared, Shared},
		"projects:edit":                            {Shared, Own, Own, ""},
		"mcp:manage secrets:edit":                  {Own, "", "", ""},
		"mcp:personal api_keys:create":             {All, All, All, ""},
		"connections:view":                         {All, All, "", ""},
		"runs:view":                                {All, All, Own, ""},
		"approvals:decide":                         {Own, All, Own, ""},
		"members:view":                             {All, All, All, All},
		"members:manage roles:manage org:settings budgets:manage models:manage channels:manage api_keys:manage audit:read content:read": {},
	} {
		for permission := range strings.FieldsSeq(permissions) {
			for i, reach := range append([]Reach{All, All}, reaches[:]...) {
				if reach != "" {
					roles[builtinNames[i]][Permission(permission)] = reach
				}
			}
		}
	}
	return roles
}()

// Permissions lists every permission.
func Permissions() []Permission { return slices.Sorted(maps.Keys(builtinRoles[Owner])) }

// Reaches lists those that a role can give the permission.
func (p Permission) Reaches() []Reach {
	if isYesOrNo(p) {
		return []Reach{All}
	}
	return []Reach{Own, Shared, All}
}

// isYesOrNo reports whether a permission has no reach short of all.
func isYesOrNo(p Permission) bool {
	for _, role := range builtinRoles {
		if role[p] == Own || role[p] == Shared {
			return false
		}
	}
	return true
}
