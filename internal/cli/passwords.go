package cli

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// askCurrentPassword asks someone who has a password for it. From a pipe, it is the line before the new one.
func askCurrentPassword(v *invocation) error {
	if v.cmd.Flags().Changed("current-password") {
		return nil
	}
	var me identity.Me
	if err := v.client.get(v.cmd.Context(), "/me", &me); err != nil || !me.HasPassword {
		return err
	}
	if isTerminal(v.cmd.InOrStdin()) {
		text, err := readSecret(v.cmd, "current password")
		v.body["current_password"] = text
		return err
	}
	lines := bufio.NewReader(v.cmd.InOrStdin())
	line, err := lines.ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	v.body["current_password"] = strings.TrimSpace(line)
	v.cmd.SetIn(lines)
	return nil
}

func printResetLink(v *invocation, link wire.Object) error {
	printNote(v.cmd, "Give them this link; it is shown only now, and works once until %s.\n"+
		"Using it removes their own accounts, and the keys that act as them.", phrase("expires_at", link.Get("expires_at")))
	return printText(v.cmd, link.Text("url"))
}

func recoverPasswordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "recover [MEMBER]", Short: "Make a password link straight in the database", Args: cobra.MaximumNArgs(1),
		Long: "Make a link with which a member, named by email or id, or else the first owner, chooses a new password.\n" +
			"Run it on Jackfield's machine; Jackfield may be running.",
	}
	publicURL := cmd.Flags().String("public-url", defaultURL(), "address that people see")
	return onMachine(cmd, func(s app.Settings, args []string) error {
		s.PublicURL = *publicURL
		link, err := app.RecoverPassword(cmd.Context(), s, strings.Join(args, ""))
		if err != nil {
			return err
		}
		printNote(cmd, "The link is shown only now, and works once within a day.")
		return printText(cmd, link)
	})
}
