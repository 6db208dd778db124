// Package core lists the holders of operations, over which every entrance is thin.
package core

import (
	"github.com/jackfield-mcp/jackfield/internal/agent"
	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/approved"
	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/authserver"
	"github.com/jackfield-mcp/jackfield/internal/blueprint"
	"github.com/jackfield-mcp/jackfield/internal/builtin"
	"github.com/jackfield-mcp/jackfield/internal/call"
	"github.com/jackfield-mcp/jackfield/internal/capture"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/company"
	"github.com/jackfield-mcp/jackfield/internal/connection"
	"github.com/jackfield-mcp/jackfield/internal/doctor"
	"github.com/jackfield-mcp/jackfield/internal/guard"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/knowledge"
	"github.com/jackfield-mcp/jackfield/internal/limit"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/movein"
	"github.com/jackfield-mcp/jackfield/internal/notice"
	"github.com/jackfield-mcp/jackfield/internal/project"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/sandbox"
	"github.com/jackfield-mcp/jackfield/internal/skill"
	"github.com/jackfield-mcp/jackfield/internal/spend"
	"github.com/jackfield-mcp/jackfield/internal/toolset"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
	"github.com/jackfield-mcp/jackfield/internal/validation"
	"github.com/jackfield-mcp/jackfield/internal/widget"
)

// Services are those of a running Jackfield.
type Services struct {
	Directory   *identity.Directory
	AuthServer  *authserver.Server
	Connections *connection.Registry
	Catalog     *catalog.Catalog
	Approved    *approved.Registry
	Agents      *agent.Agents
	Company     *company.Service
	Builtins    *builtin.Registry
	Toolsets    *toolset.Resolver
	Approvals   *approval.Approvals
	Notices     *notice.Notices
	Runs        *run.Runs
	Projects    *project.Projects
	Spend       *spend.Ledger
	Path        *call.Path
	Log         *audit.Log
	Validation  *validation.Validation
	CallLimits  *limit.Limits
	Capture     *capture.Capture
	Knowledge   *knowledge.Bases
	Skills      *skill.Skills
	Routines    *routine.Routines
	Channels    *channel.Channels
	Widgets     *widget.Widgets
	Triggers    *trigger.Triggers
	Sandboxes   *sandbox.Sandboxes
	Guards      *guard.Guards
	Models      *model.Models
	Blueprints  *blueprint.Blueprints
	Doctor      *doctor.Doctor
	Importer    *movein.Importer
}
