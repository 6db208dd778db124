package app

import (
	"time"

	"github.com/jackfield-mcp/jackfield/internal/limit"
	"github.com/jackfield-mcp/jackfield/internal/validation"
)

func (a *App) startLimits() {
	a.Validation = &validation.Validation{DB: a.db, Directory: a.Directory, Connections: a.Connections}
	a.CallLimits = &limit.Limits{DB: a.db, Directory: a.Directory, Connections: a.Connections, Agents: a.Agents, Node: a.node}
	a.CallLimits.Begin()
	a.undo = append(a.undo, a.CallLimits.Close)
	a.every(5*time.Second, "the use of limits could not be stored", a.CallLimits.Save)
}
