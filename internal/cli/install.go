package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/config"
	"github.com/jackfield-mcp/jackfield/internal/hostsetup"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/movein"
)

// installing is one use of the install command.
type installing struct {
	hostsetup.Installation
	cmd    *cobra.Command
	client *client
	path   string
}

func installCommand() *cobra.Command {
	in := new(installing)
	in.cmd = &cobra.Command{
		Use: "install HOST", Short: "Point a host on this machine at Jackfield", Args: cobra.ExactArgs(1), ValidArgs: hostsetup.Hosts(), RunE: in.run,
		Long: "Point a host on this machine at Jackfield. It shows the change, and keeps a backup and all else in the file.\n" +
			"HOST is one of " + strings.Join(hostsetup.Hosts(), ", ") + ".",
		Example: "  jackfield install cursor\n  jackfield install codex --agent support --with-key",
	}
	flags := in.cmd.Flags()
	flags.StringVar(&in.Slug, "agent", defaultAgent, "The agent whose tools the host gets.")
	flags.Bool("with-key", false, "Make a key that can use only that agent, in place of having the host sign in.")
	flags.StringVar(&in.path, "file", "", "The file to change. Default: the host's own, for all your projects.")
	flags.Bool("dry-run", false, "Only show the change.")
	addYesFlag(in.cmd)
	return in.cmd
}

func (in *installing) run(cmd *cobra.Command, args []string) error {
	if err := in.prepare(args[0]); err != nil {
		return err
	}
	before, err := hostsetup.Contents(in.path)
	if err != nil {
		return fmt.Errorf("%s: %w", in.path, err)
	}
	after, err := in.Into(before)
	if err != nil {
		return fmt.Errorf("%s was not changed: %w", in.path, err)
	}
	old := in.entryIn(before)
	if in.Key == "" && bytes.Equal(before, after) || in.Key != "" && in.hasKey(old) {
		return printText(cmd, fmt.Sprintf("%s already points %s at %s.", in.path, in.Name(), in.Endpoint))
	}
	if err := printText(cmd, in.changeText(old)); err != nil || isOn(cmd, "dry-run") {
		return err
	}
	if err := confirmed(cmd, "Make this change?"); err != nil {
		return err
	}
	return in.write()
}

func (in *installing) prepare(host string) (err error) {
	if in.Host = host; hostsetup.NameOf(host) == "" {
		return fmt.Errorf("HOST must be one of %s", strings.Join(hostsetup.Hosts(), ", "))
	}
	machine, err := hostsetup.ThisMachine()
	if err = cmp.Or(identity.CheckSlug("--agent", in.Slug), err); err != nil {
		return err
	}
	in.path = cmp.Or(in.path, machine.UserFile(host))
	in.Program, _ = os.Executable() // Without it, the host searches its PATH.
	if roots := os.Getenv("JACKFIELD_CA_FILE"); roots != "" {
		in.CAFile, _ = filepath.Abs(roots)
	}
	if isOn(in.cmd, "with-key") {
		in.Key = hostsetup.KeyPlaceholder
	}
	if in.client, err = newClient(); err != nil {
		return err
	}
	in.Endpoint = in.client.base + "/agents/" + url.PathEscape(in.Slug) + "/mcp"
	if err := in.client.useSignIn(in.Key != ""); err != nil || in.client.key == "" && in.client.account == nil {
		return err
	}
	// Only the server knows its public address, which is the one that a sign-in fits.
	var found struct {
		Endpoint string `json:"mcp_url"`
	}
	if err := in.client.get(in.cmd.Context(), "/agents/"+in.Slug, &found); err != nil {
		return err
	}
	in.Endpoint = found.Endpoint
	return nil
}

// entryIn returns the entry that has the agent's name, if there is one.
func (in *installing) entryIn(file []byte) *config.HostEntry {
	for _, e := range movein.Pasted(file).Entries {
		if e.Key == in.Name() && e.Project == "" {
			return &e
		}
	}
	return nil
}

// hasKey keeps a second run from making a second key.
func (in *installing) hasKey(e *config.HostEntry) bool {
	isKey := func(text string) bool { return text != "" && !strings.HasSuffix(text, hostsetup.KeyPlaceholder) }
	return e != nil && (e.URL == in.Endpoint && isKey(e.Headers["Authorization"]) || len(e.Args) == 2 && e.Args[1] == in.Endpoint && isKey(e.Env["JACKFIELD_KEY"]))
}

// changeText is no diff of the file, whose other lines may hold secrets.
func (in *installing) changeText(old *config.HostEntry) string {
	text := in.path + " gets:\n\n+ " + strings.ReplaceAll(in.Text(), "\n", "\n+ ") + "\n"
	if old != nil {
		replaced := movein.TakeStock([]movein.Source{{Entries: []config.HostEntry{*old}}}, os.LookupEnv, in.client.base)[0]
		text += fmt.Sprintf("\nThat replaces its entry %s (%s).", in.Name(), cmp.Or(replaced.Target, "not valid"))
	}
	if in.Key != "" {
		text += "\n" + hostsetup.KeyPlaceholder + " will be a new key that can use only this agent."
	}
	return strings.TrimRight(text, "\n")
}

func (in *installing) write() error {
	var key identity.Key
	if in.Key != "" {
		var me identity.Me
		if err := in.client.get(in.cmd.Context(), "/me", &me); err != nil {
			return err
		}
		wanted := map[string]any{"name": hostsetup.NameOf(in.Host), "agent": in.Slug, "act_as_me": me.ActAsMe}
		if err := in.client.post(in.cmd.Context(), "/api-keys", wanted, &key); err != nil {
			return err
		}
		in.Key = key.Secret
	}
	backup, err := hostsetup.Rewrite(in.path, in.Into)
	if err != nil && key.ID != "" {
		return fmt.Errorf("%s was not changed: %w; end the unused key with `jackfield keys revoke %s`", in.path, err, key.ID)
	} else if err != nil {
		return fmt.Errorf("%s was not changed: %w", in.path, err)
	}
	if backup != "" {
		printNote(in.cmd, "The old file is kept as %s.", backup)
	}
	if info, err := os.Stat(in.path); err == nil && in.Key != "" && info.Mode()&0o044 != 0 && runtime.GOOS != "windows" {
		printNote(in.cmd, "Other users of this machine may be able to read the key: chmod 600 %s", shellWord(in.path))
	}
	if step := in.Afterwards(); step != "" && in.Key == "" {
		printNote(in.cmd, "Restart %s, and sign in with: %s", hostsetup.NameOf(in.Host), step)
	} else {
		printNote(in.cmd, "Restart %s to use it.", hostsetup.NameOf(in.Host))
	}
	return nil
}
