package cli

import "github.com/jackfield-mcp/jackfield/internal/wire"

var (
	widgets      = kind{"widget", []list{{"/widgets", "id", "name", "agent"}}}
	widgetsTable = table{"widgets", "name agent origins enabled messages spent_usd=SPENT monthly_usd=BUDGET problem id"}
)

func printWidgetTag(v *invocation, reply wire.Object) error {
	printNote(v.cmd, "Put this tag in the site's pages.")
	return printText(v.cmd, reply.Text("tag"))
}

func printWidget(v *invocation, reply wire.Object) error {
	return widgetsTable.print(v.cmd, []wire.Object{reply})
}
