package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/backup"
	"github.com/jackfield-mcp/jackfield/internal/vault"
)

func addDatabaseCommands(root *cobra.Command) {
	parent := group(root, "db")
	parent.Short = "Back up, restore and move the database"
	parent.AddCommand(backupCommand(), restoreCommand(), copyCommand())
}

// interruptible lets a command that is interrupted remove what it has half made.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, release := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, release) // A second signal ends the process.
	return ctx, release
}

func backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Write the whole database to one file, while Jackfield runs", Args: cobra.ExactArgs(1),
		Long:    "Write the database, as it stands at one moment, to a new file; - is standard output.\nThe master key is not in it.",
		Example: "  jackfield db backup jackfield-$(date +%F).backup",
	}
	return onDatabase(cmd, func(s app.Settings, args []string) error {
		ctx, release := interruptible(cmd)
		defer release()
		if args[0] != "-" {
			summary, err := app.BackupToFile(ctx, s, args[0])
			if err != nil {
				return err
			}
			printNote(cmd, "The master key is not in the backup, and a restore needs it. Keep a copy of %s elsewhere.", vault.KeySource(s.Data, s.MasterKey))
			return printSummary(cmd, summary, "Wrote %d rows of %d tables to %s.", summary.Rows, summary.Tables, args[0])
		}
		if isTerminal(cmd.OutOrStdout()) {
			return errors.New("a backup is not text; name a file, or pipe it to a command")
		}
		summary, err := app.Backup(ctx, s, cmd.OutOrStdout())
		if err == nil {
			printNote(cmd, "Wrote %d rows of %d tables, without the master key. Keep a copy of %s elsewhere.", summary.Rows, summary.Tables, vault.KeySource(s.Data, s.MasterKey))
		}
		return err
	})
}

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Make a new database of a backup", Args: cobra.ExactArgs(1),
		Long: "Make a database of a backup; - is standard input. It overwrites nothing: --data must hold no database, or --database-url be empty.\n" +
			"It needs the backup's master key: JACKFIELD_MASTER_KEY, or else master.key in --data.",
	}
	return onDatabase(cmd, func(s app.Settings, args []string) error {
		ctx, release := interruptible(cmd)
		defer release()
		from := cmd.InOrStdin()
		if args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			from = file
		}
		summary, err := backup.Restore(ctx, from, s.Database(), s.MasterKey)
		if err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		printNote(cmd, "Keys, members and sign-ins that were ended after the backup are in force again.")
		return printSummary(cmd, summary, "Restored %d rows of %d tables, as they were at %s.", summary.Rows, summary.Tables, timeOrNone(summary.TakenAt))
	})
}

func copyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "copy", Short: "Move an install from SQLite to PostgreSQL", Args: cobra.NoArgs,
		Long:    "Copy the SQLite database in --data to the empty PostgreSQL database at --database-url, all or nothing. Stop Jackfield first.",
		Example: "  jackfield db copy --database-url postgres://jackfield@db.internal/jackfield",
	}
	onDatabase(cmd, func(s app.Settings, _ []string) error {
		ctx, release := interruptible(cmd)
		defer release()
		summary, err := app.CopyToPostgres(ctx, s)
		if err != nil {
			return fmt.Errorf("nothing was copied: %w", err)
		}
		printNote(cmd, "Now start Jackfield with the same --database-url. Every replica needs the master key, which is still in %s.\n"+
			"The SQLite database is unchanged; delete jackfield.db* once you no longer need it.", vault.KeySource(s.Data, s.MasterKey))
		return printSummary(cmd, summary, "Copied %d rows of %d tables.", summary.Rows, summary.Tables)
	})
	cmd.Flag("database-url").Usage = "the empty PostgreSQL database to copy to"
	return cmd
}

func onDatabase(cmd *cobra.Command, run func(s app.Settings, args []string) error) *cobra.Command {
	cmd.Flags().Bool("json", false, "Print a summary as JSON, for scripts.")
	onMachine(cmd, run).ValidArgsFunction = nil // The argument is a file.
	return cmd
}

func printSummary(cmd *cobra.Command, summary backup.Summary, format string, args ...any) error {
	for _, column := range slices.Sorted(maps.Keys(summary.Mended)) {
		printNote(cmd, "PostgreSQL stores neither NUL nor invalid UTF-8, so such bytes became U+FFFD in %s. Values changed: %d.", column, summary.Mended[column])
	}
	if !isOn(cmd, "json") {
		return printText(cmd, fmt.Sprintf(format, args...))
	}
	encoded, err := json.Marshal(summary)
	if err != nil {
		return err
	}
	return printJSON(cmd, encoded)
}
