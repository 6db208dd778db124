package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

func serveCommand(adjust []func(*app.Settings)) *cobra.Command {
	s := app.Defaults()
	for _, f := range adjust {
		f(&s)
	}
	var logFormat, logLevel, cpuProfile string
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the gateway", Args: cobra.NoArgs, PreRunE: flagsFromEnvironment,
		Long: "Run the gateway. Each flag also reads JACKFIELD_<NAME>.\n" +
			"JACKFIELD_MASTER_KEY and JACKFIELD_OWNER_KEY are generated unless they are set.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			logger, err := newLogger(cmd.ErrOrStderr(), logFormat, logLevel)
			if err != nil {
				return err
			}
			stopProfile, err := profileCPU(cpuProfile)
			if err != nil {
				return err
			}
			secretsFromEnvironment(&s)
			return errors.Join(serve(cmd.Context(), s, logger, cmd.OutOrStdout()), stopProfile())
		},
	}
	f := cmd.Flags()
	addServeFlags(f, &s)
	f.StringVar(&logFormat, "log-format", "text", "text or json")
	f.StringVar(&logLevel, "log-level", "info", "debug, info, warn or error")
	f.StringVar(&cpuProfile, "cpu-profile", "", "write a CPU profile to this file at shutdown")
	return cmd
}

func secretsFromEnvironment(s *app.Settings) {
	s.MasterKey, s.OwnerKey = os.Getenv("JACKFIELD_MASTER_KEY"), os.Getenv("JACKFIELD_OWNER_KEY")
	s.Mail.Password = os.Getenv("JACKFIELD_SMTP_PASSWORD")
}

// addServeFlags adds the flags of the settings, which doctor takes too.
func addServeFlags(f *pflag.FlagSet, s *app.Settings) {
	f.SortFlags = false
	f.StringVar(&s.Config, "config", "", "file of servers, in the mcpServers format that hosts use")
	f.StringVar(&s.Listen, "listen", s.Listen, "address to serve on")
	f.StringVar(&s.Data, "data", s.Data, "directory of the database and the master key")
	f.StringVar(&s.PublicURL, "public-url", "", "address that people and clients see (default from --listen)")
	f.StringVar(&s.TLS.CertFile, "tls-cert", "", "PEM file of the certificate to serve TLS with, and its chain; it is reloaded when it changes")
	f.StringVar(&s.TLS.KeyFile, "tls-key", "", "PEM file of that certificate's key")
	f.BoolVar(&s.TLS.ACME, "acme", false, "serve TLS with a certificate for the host of --public-url from --acme-url, agreeing to its terms")
	f.StringVar(&s.TLS.ACMEURL, "acme-url", s.TLS.ACMEURL, "directory of the ACME authority")
	f.StringVar(&s.TLS.ACMEEmail, "acme-email", "", "address at which that authority may write to you")
	f.StringVar(&s.DatabaseURL, "database-url", "", "PostgreSQL to use instead of SQLite")
	f.StringSliceVar(&s.AllowedHosts, "allowed-hosts", nil, "internal host or host:port entries that members' connections may reach")
	f.StringSliceVar(&s.HostCeiling, "host-ceiling", nil, "host patterns outside which no connection may point")
	f.StringVar(&s.PeerListen, "peer-listen", "", "where other replicas on the same PostgreSQL reach this one (default: a free port on the host of --listen)")
	f.StringSliceVar(&s.TrustedProxies, "trusted-proxies", nil, "addresses or CIDR ranges of the proxies whose X-Forwarded-For is believed")
	f.StringVar(&s.ClientMetadataURL, "client-metadata-url", "", "where OAuth providers find Jackfield's client ID metadata document, or off (default below --public-url)")
	f.StringVar(&s.CAFile, "ca-file", "", "PEM file of roots to trust beside the system's")
	f.BoolVar(&s.ClientDocuments, "client-documents", s.ClientDocuments, "fetch the metadata of hosts whose client id is a URL; if false, hosts register")
	f.IntVar(&s.Retention.Calls, "call-retention-days", s.Retention.Calls, "days after which calls are deleted; 0 keeps them")
	f.IntVar(&s.Retention.Events, "event-retention-days", s.Retention.Events, "days after which audit events are deleted; 0 keeps them")
	f.IntVar(&s.Retention.Content, "content-retention-days", s.Retention.Content, "days after which captured content is deleted; 0 keeps it as long as its call")
	f.IntVar(&s.RunRetention, "run-retention-days", 0, "days of silence after which a conversation is deleted, with its runs and files; 0 keeps them")
	f.StringVar(&s.Mail.URL, "smtp-url", "", "mail server for notices: smtp://host (STARTTLS), smtps://host or smtp+plain://host")
	f.StringVar(&s.Mail.From, "smtp-from", "", "address that notices are mailed from")
	f.StringVar(&s.Mail.Username, "smtp-username", "", "login at the mail server; its password is JACKFIELD_SMTP_PASSWORD")
	f.IntVar(&s.NameBudget, "name-budget", s.NameBudget, "longest name of a tool on an agent's endpoint")
	f.IntVar(&s.Message.Bytes, "max-message-bytes", s.Message.Bytes, "largest MCP message")
	f.IntVar(&s.MaxOpenCalls, "max-open-calls", s.MaxOpenCalls, "most calls that one member may have under way")
	f.IntVar(&s.Message.Depth, "max-message-depth", s.Message.Depth, "deepest nesting in an MCP message")
	f.IntVar(&s.MaxBodyBytes, "max-body-bytes", s.MaxBodyBytes, "largest REST body")
	f.IntVar(&s.MaxDocumentBytes, "max-document-bytes", s.MaxDocumentBytes, "largest file for a knowledge base")
	f.IntVar(&s.MaxListEntries, "max-list-entries", s.MaxListEntries, "most entries in one of a server's lists")
	f.IntVar(&s.MaxListBytes, "max-list-bytes", s.MaxListBytes, "largest size of all of a server's lists")
	f.DurationVar(&s.ConnectTimeout, "connect-timeout", s.ConnectTimeout, "time to connect to a server")
	f.DurationVar(&s.ProbeTimeout, "probe-timeout", s.ProbeTimeout, "time for a server to greet and list")
	f.DurationVar(&s.StartTimeout, "start-timeout", s.StartTimeout, "time for a stdio server to start")
	f.DurationVar(&s.CallTimeout, "call-timeout", s.CallTimeout, "time that a call may go without progress")
	f.DurationVar(&s.MaxCallTime, "max-call-time", s.MaxCallTime, "time that a call may take in all")
	f.DurationVar(&s.InputTimeout, "input-timeout", s.InputTimeout, "time for a stateless host to return with answers")
	f.DurationVar(&s.ApprovalWait, "approval-wait", s.ApprovalWait, "time that a held call waits before it is answered with its link")
	f.DurationVar(&s.ApprovalLife, "approval-life", s.ApprovalLife, "time to decide a held call, and again to make an approved one")
	f.DurationVar(&s.HealthInterval, "health-interval", s.HealthInterval, "time between two probes of a server; 0 is no periodic probes")
	f.StringVar(&s.SlackURL, "slack-url", s.SlackURL, "the address of Slack's Web API")
	f.StringVar(&s.TelegramURL, "telegram-url", s.TelegramURL, "the address of Telegram's Bot API")
	f.StringVar(&s.RegistryURL, "registry-url", s.RegistryURL, "the MCP registry that a sync reads")
	f.DurationVar(&s.RegistryInterval, "registry-interval", s.RegistryInterval, "time between two scheduled syncs of the registry; 0 is none")
	f.DurationVar(&s.OutageGrace, "outage-grace", s.OutageGrace, "time that a server must stay down, or up again, before anyone is told")
	f.DurationVar(&s.NoticeRetry, "notice-retry", s.NoticeRetry, "time before a failed mail or webhook is tried again; it then grows fourfold")
	f.DurationVar(&s.IdleTimeout, "idle-timeout", s.IdleTimeout, "time after which unused sessions and processes end")
	f.DurationVar(&s.DrainDelay, "drain-delay", 0, "time between a signal, which fails /readyz, and the start of the shutdown")
	f.DurationVar(&s.DrainTimeout, "drain-timeout", s.DrainTimeout, "time that running calls get at shutdown")
	f.DurationVar(&s.KeepAlive, "keep-alive", s.KeepAlive, "time between comments on a quiet stream")
	f.DurationVar(&s.TokenLifetime, "token-lifetime", s.TokenLifetime, "time that an app's access token lasts")
	f.DurationVar(&s.RefreshGrace, "refresh-grace", s.RefreshGrace, "time for which a replaced refresh token still works")
}

func newLogger(to io.Writer, format, level string) (*slog.Logger, error) {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return nil, errors.New("--log-level must be debug, info, warn or error")
	}
	switch options := (&slog.HandlerOptions{Level: least}); format {
	case "text":
		return slog.New(slog.NewTextHandler(to, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(to, options)), nil
	}
	return nil, errors.New("--log-format must be text or json")
}

func serve(ctx context.Context, s app.Settings, logger *slog.Logger, out io.Writer) error {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
	running, release := signal.NotifyContext(ctx, signals...)
	defer release()
	a, err := app.Start(ctx, s, version(), logger)
	if err != nil {
		return err
	}
	go tuneMemory(running)
	printWelcome(out, a, s)

	select {
	case <-running.Done():
	case err = <-a.Failed:
	}
	logger.Info("stopping; running calls may finish")
	hurry, releaseHurry := signal.NotifyContext(context.WithoutCancel(ctx), signals...) // A second signal cuts that short.
	defer releaseHurry()
	return errors.Join(err, a.Stop(hurry))
}

func printWelcome(out io.Writer, a *app.App, s app.Settings) {
	endpoint, place := a.URL+"/agents/"+identity.DefaultAgent+"/mcp", s.Data
	if s.DatabaseURL != "" {
		place = s.Database().String()
	}
	text := fmt.Sprintf(`Jackfield is running. Its data is in %s

  MCP endpoint: %s

Add it to Claude Code:

  claude mcp add --transport http jackfield %s --header "Authorization: Bearer %s"

`, place, endpoint, endpoint, cmp.Or(a.Install.AgentKey, "KEY"))
	if a.Install.AgentKey != "" {
		text += "That key can only use the default agent, and is shown only now.\n"
	} else {
		text += "KEY was shown at the first start. For a new one: jackfield keys create NAME --agent default\n"
	}
	if a.Install.OwnerKey != "" {
		text += "The owner's key, for the command line and the API, is shown only now too:\n\n" +
			"  export JACKFIELD_KEY=" + a.Install.OwnerKey + "\n"
	}
	if a.URL != defaultURL() {
		text += "\nThe command line finds this Jackfield with:\n\n  export JACKFIELD_URL=" + a.URL + "\n"
	}
	if a.Install.SetupToken != "" {
		text += "\nOpen the console and choose the owner's password. This link works once:\n\n  " +
			identity.SetupPage.Link(a.URL, a.Install.SetupToken) + "\n"
	} else {
		text += "\nThe console is at " + a.URL + "/\n"
	}
	_, _ = fmt.Fprintln(out, text)
}
