// Package cli is the command line. Most commands are made from the REST API's
// description; usages and typings hold what that cannot say.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jackfield-mcp/jackfield/internal/app"
)

// errReported ends a command with status 1 when its output has already said why.
var errReported = errors.New("failed")

// Run runs a command line, and returns its exit status. adjust adds to the settings that serve starts from.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer, adjust ...func(*app.Settings)) int {
	root := &cobra.Command{
		Use: "jackfield", Short: "Connect MCP servers once, and give their tools to every agent.",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(serveCommand(adjust), connectCommand(), evalCommand(), loginCommand(), logoutCommand(), chatCommand(), installCommand())
	group(root, "keys").AddCommand(recoverKeyCommand())
	group(root, "members").AddCommand(recoverPasswordCommand())
	group(root, "master-key").AddCommand(rotateMasterKeyCommand())
	addDatabaseCommands(root)
	if found, _, _ := root.Find(args); found.HasSubCommands() { // Those above start without waiting for the description.
		addOperations(root, describeFor(args))
	}
	root.SetArgs(args)
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		_, _ = fmt.Fprintln(errOut, "jackfield:", printable(err.Error()))
	}
	return 1
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}

// flagsFromEnvironment gives each flag that was not set the value of JACKFIELD_<NAME>.
func flagsFromEnvironment(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		name := "JACKFIELD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed && flag.Value.Set(value) != nil {
			err = errors.Join(err, fmt.Errorf("%s is not a valid %s", name, flag.Value.Type()))
		}
	})
	return err
}
