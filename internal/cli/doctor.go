package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/doctor"
)

func doctorCommand() *cobra.Command {
	s := app.Defaults()
	defaults := s
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the install, and say what to do about whatever is wrong", Args: cobra.NoArgs, PreRunE: flagsFromEnvironment,
		Long: "Check the install, and say what to do about whatever is wrong. Its status is 1 if a check fails.\n\n" +
			"On Jackfield's machine, give it the flags and environment of serve; Jackfield need not be running.\n" +
			"Elsewhere, set JACKFIELD_URL. Servers, models and replicas are checked with an operator's key or sign-in.",
	}
	addServeFlags(cmd.Flags(), &s)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = !slices.Contains([]string{"config", "listen", "data", "database-url", "public-url", "ca-file"}, flag.Name)
	})
	cmd.Flags().Bool("json", false, "Print the findings as JSON, for scripts.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		secretsFromEnvironment(&s)
		namesInstall := s.Database() != defaults.Database() || s.Listen != defaults.Listen || s.Config != ""
		c, err := clientTrusting(s.CAFile)
		switch {
		case err != nil:
			found, _ := app.Examine(cmd.Context(), s) // It finds the same fault.
			return printDiagnosis(cmd, found)
		case !namesInstall && c.base != "http://"+defaults.Listen:
			return printDiagnosis(cmd, examineFromAfar(cmd.Context(), c))
		}
		found, address := app.Examine(cmd.Context(), s)
		if address == "" {
			return printDiagnosis(cmd, append(found, notAsked.Of("", "Jackfield does not answer")))
		}
		if os.Getenv("JACKFIELD_URL") == "" {
			c.base = address
		}
		return printDiagnosis(cmd, merged(found, askDoctor(cmd.Context(), c)))
	}
	return cmd
}

var notAsked = doctor.Ailment{Check: doctor.Server, Status: doctor.Skipped, Problem: "servers, models and replicas were not checked: %s",
	Advice: "They need a running Jackfield, and the key or sign-in of an owner or admin of its first organization."}

// examineFromAfar adds the way from here to what Jackfield finds itself: the two may pass different proxies.
func examineFromAfar(ctx context.Context, c *client) []doctor.Finding {
	way, _ := doctor.Way(ctx, c.http, c.base, nil)
	return merged(askDoctor(ctx, c), way)
}

func askDoctor(ctx context.Context, c *client) []doctor.Finding {
	var diagnosis doctor.Diagnosis
	err := c.useSignIn(true)
	if err == nil {
		var reply []byte
		if reply, err = c.send(ctx, request{method: http.MethodPost, path: "/doctor"}); err == nil {
			err = json.Unmarshal(reply, &diagnosis)
		}
	}
	if err == nil {
		return diagnosis.Findings
	}
	skipped := notAsked.Of("", err.Error())
	if c.key != "" || c.account != nil { // Whoever gave credentials counts on these checks.
		skipped.Status = doctor.Failed
	}
	return []doctor.Finding{skipped}
}

// merged adds the findings that say something new, and drops each that another finding contradicts with worse news.
func merged(found, more []doctor.Finding) []doctor.Finding {
	for _, f := range more {
		same := func(g doctor.Finding) bool { return g.Check == f.Check && g.Subject == f.Subject }
		i := slices.IndexFunc(found, same)
		switch {
		case i < 0:
			found = append(found, f)
		case found[i].Status == doctor.OK:
			found[i] = f
		case f.Status != doctor.OK && !slices.ContainsFunc(found, func(g doctor.Finding) bool { return same(g) && g.Advice == f.Advice }):
			found = slices.Insert(found, i+1, f)
		}
	}
	return found
}

func printDiagnosis(cmd *cobra.Command, found []doctor.Finding) (verdict error) {
	diagnosis := doctor.Diagnose(found)
	if !diagnosis.OK {
		verdict = errReported
	}
	if isOn(cmd, "json") {
		encoded, err := json.Marshal(diagnosis)
		if err != nil {
			return err
		}
		return cmp.Or(printJSON(cmd, encoded), verdict)
	}
	var text strings.Builder
	aligned, counts := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), map[doctor.Status]int{}
	for _, f := range found {
		counts[f.Status]++
		lines := slices.DeleteFunc([]string{oneLine(f.Subject), oneLine(f.Problem), f.Advice}, func(line string) bool { return line == "" })
		_, _ = fmt.Fprintf(aligned, "%s\t%s\t%s\n", f.Status, strings.ReplaceAll(string(f.Check), "_", " "), strings.Join(lines, "\n\t\t"))
	}
	_ = aligned.Flush()
	_, _ = fmt.Fprintf(&text, "\nFailed: %d. Warnings: %d.", counts[doctor.Failed], counts[doctor.Warning])
	return cmp.Or(printText(cmd, text.String()), verdict)
}
