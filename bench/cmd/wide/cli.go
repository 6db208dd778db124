package main

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/jackfield-mcp/jackfield/bench/internal/child"
)

// commands are those that do more than one request, such as finding a name, and a few that show what any command costs.
var commands = []string{
	"--version", "--help", "whoami", "members list", "connections list", "connections get server-7", "agents list", "agents get widest",
	"agents sharing widest", "groups add group-1 member-7@example.com", "members set-role member-7@example.com member", "keys list",
	"tools --agent widest", "call server_0_lookup --agent widest", "calls", "calls --member member-7@example.com", "audit events", "limits list",
	"approvals list", "runs list", "runs start agent-0 $word", "knowledge search meaning $word", "catalog $word",
}

func (s *site) walkCLI() {
	for _, command := range commands {
		s.time("jackfield "+command, func() action {
			cmd := exec.CommandContext(s.ctx, s.binary, strings.Fields(s.expand(command))...)
			cmd.Env = append(child.Environment(), "JACKFIELD_URL="+s.url, "JACKFIELD_KEY="+s.OwnerKey, "HOME="+s.home, "XDG_CONFIG_HOME="+s.home)
			return func() []byte {
				output, err := cmd.CombinedOutput()
				if err != nil {
					must(fmt.Errorf("%w: %.300s", err, output))
				}
				s.commandsCPU += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				return output
			}
		})
	}
}
