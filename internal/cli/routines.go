package cli

import "github.com/jackfield-mcp/jackfield/internal/wire"

var routines = kind{"routine", []list{{"/routines", "id", "name", "agent cron"}}}

var (
	routinesTable    = table{"routines", "name agent cron enabled next_run_at=NEXT last_status=LAST id"}
	occurrencesTable = table{"runs", "created_at requester=ASKED-BY status reason problem run_id=RUN"}
)

func printRoutine(v *invocation, reply wire.Object) error {
	return routinesTable.print(v.cmd, []wire.Object{reply})
}

func printOccurrence(v *invocation, reply wire.Object) error {
	return occurrencesTable.print(v.cmd, []wire.Object{reply})
}
