package cli

import (
	"fmt"

	"github.com/jackfield-mcp/jackfield/internal/wire"
)

var (
	channels     = kind{"channel", []list{{"/channels", "id", "bot", "service agent"}}}
	chatAccounts = kind{"chat account", []list{{"/me/chat-accounts", "id", "name", "service workspace"}}}

	channelsTable = table{"channels", "bot service workspace agent audience status last_error id"}
)

func printChannel(v *invocation, reply wire.Object) error {
	return channelsTable.print(v.cmd, []wire.Object{reply})
}

func printManifest(v *invocation, reply wire.Object) error {
	_, err := fmt.Fprintf(v.cmd.OutOrStdout(), "%s\n", reply.Raw())
	return err
}

func printLinkCode(v *invocation, reply wire.Object) error {
	_, err := fmt.Fprintf(v.cmd.OutOrStdout(), "Send this to the bot within ten minutes, and give it to nobody else:\n%s\n", reply.Text("command"))
	return err
}
