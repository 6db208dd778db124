package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/api"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/timing"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const (
	mirrorPath = "/mcp-registry"
	checkPath  = "/mcp-catalog/check"
)

var serverRequests = kind{"request", []list{{"/server-requests", "id", "name", "status title"}}}

var (
	requestsTable = table{"requests", "name status title url requester reason"}
	resultsTable  = table{"results", "key outcome tools read_only_tools=READ-ONLY checked_at=CHECKED problem"}

	uploadedFile = &input{
		field: field{place: api.BytesType, required: true}, placeholder: "FILE", help: "It may be gzip; - is standard input.", takesFile: true, parse: readFile,
	}
)

// offerCatalogKeys searches, since a mirror is too long to list.
func offerCatalogKeys(v *invocation, typed string) (suggestions []suggestion) {
	reply, _ := v.client.send(v.cmd.Context(), request{method: http.MethodGet, path: "/mcp-catalog", query: url.Values{"q": {typed}}})
	for _, entry := range objectsOf(wire.ObjectOf(reply).Get("items")) {
		suggestions = append(suggestions, suggestion{entry.Text("key"), entry.Text("name")})
	}
	return suggestions
}

// addRegistryFile and addCatalogFiles give the sync and the check the flags that name files on this machine.
func addRegistryFile(registry *cobra.Command) {
	sync, load := group(registry, "sync"), group(registry, "import")
	load.RunE = withImportProgress(load.RunE)
	fromRegistry, file := sync.RunE, sync.Flags().String("file", "", "Read a JSON array of a registry's records instead; it may be gzip.")
	sync.MarkFlagsMutuallyExclusive("file", "url")
	sync.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("file") {
			return fromRegistry(cmd, args)
		}
		return load.RunE(cmd, []string{*file})
	}
}

func addCatalogFiles(catalog *cobra.Command) {
	flags := group(catalog, "check").Flags()
	flags.String("report", "", "Write a Markdown table of the results to this file.")
	flags.String("snapshot", "", "Write the results to this file, for catalog load on another deployment.")
}

// withImportProgress follows an import from the side, since its own request answers only at the end.
func withImportProgress(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		v, err := newInvocation(cmd, nil, true)
		if err != nil {
			return err
		}
		ended := make(chan error, 1)
		go func() { ended <- run(cmd, args) }()
		for tick := time.Tick(time.Second); ; {
			select {
			case err := <-ended:
				return err
			case <-tick:
				var p catalog.JobProgress
				if v.client.get(cmd.Context(), mirrorPath, &p) == nil && p.IsRunning {
					printNote(cmd, "Stored %d of %d", p.Done, p.Total)
				}
			}
		}
	}
}

// follow shows a job's progress until it ends, and leaves its last status in into.
func follow(v *invocation, path, verb string, into any) error {
	shown, shownAt := 0, time.Now()
	for wait := 20 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		reply, err := v.client.send(v.cmd.Context(), request{method: http.MethodGet, path: path})
		var p catalog.JobProgress
		if err = cmp.Or(err, json.Unmarshal(reply, &p), json.Unmarshal(reply, into)); err != nil || !p.IsRunning {
			return err
		}
		if p.Done != shown && time.Since(shownAt) >= time.Second {
			shown, shownAt = p.Done, time.Now()
			printNote(v.cmd, "%s %s", verb, strings.TrimSuffix(fmt.Sprintf("%d of %d", p.Done, p.Total), " of 0"))
		}
		if !timing.Sleep(v.cmd.Context(), wait) {
			return errors.New("stopped watching; the work goes on in the server")
		}
	}
}

func awaitSync(v *invocation, _ wire.Object) error {
	var status catalog.MirrorStatus
	switch err := follow(v, mirrorPath, "Read", &status); {
	case err != nil:
		return err
	case status.Problem != "" && status.WillResume:
		return fmt.Errorf("%s; the mirror keeps what it had, and the next sync goes on from record %d", status.Problem, status.Done)
	case status.Problem != "":
		return fmt.Errorf("%s; the mirror keeps what it had", status.Problem)
	case isOn(v.cmd, "json"):
		return nil
	}
	text := fmt.Sprintf("Read %d. The mirror now offers %d.", status.Done, status.Offered)
	if status.Unusable > 0 {
		text += fmt.Sprintf(" Left out for breaking the format: %d.", status.Unusable)
	}
	return printText(v.cmd, text)
}

func printNothing(*invocation, wire.Object) error { return nil }

// awaitCheck runs with --json too, since the files are wanted either way.
func awaitCheck(v *invocation, _ wire.Object) error {
	var status catalog.CheckStatus
	if err := follow(v, checkPath, "Checked", &status); err != nil {
		return err
	} else if status.Problem != "" {
		return errors.New(status.Problem)
	}
	results, err := resultsSince(v, status.StartedAt.Time)
	if err != nil {
		return err
	}
	snapshot, err := json.MarshalIndent(catalog.Snapshot{Results: results}, "", "  ")
	if err != nil {
		return err
	}
	summary := summarize(results, status.Skipped)
	for flag, content := range map[string]string{"report": reportOn(results, summary), "snapshot": string(snapshot) + "\n"} {
		if path, _ := v.cmd.Flags().GetString(flag); path != "" {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	if isOn(v.cmd, "json") {
		return err
	}
	return errors.Join(printText(v.cmd, summary), err)
}

// resultsSince returns the deployment's own, the failures first.
func resultsSince(v *invocation, since time.Time) ([]catalog.CheckedServer, error) {
	items, err := v.client.all(v.cmd.Context(), request{method: http.MethodGet, path: "/mcp-catalog/results"})
	results := []catalog.CheckedServer{}
	for _, item := range items {
		var r catalog.CheckedServer
		if err = cmp.Or(err, json.Unmarshal(item, &r)); !r.FromSnapshot && !r.CheckedAt.Before(since) {
			results = append(results, r)
		}
	}
	slices.SortStableFunc(results, func(a, b catalog.CheckedServer) int {
		return slices.Index(catalog.Outcomes, b.Outcome) - slices.Index(catalog.Outcomes, a.Outcome)
	})
	return results, err
}

func wordOutcome(outcome catalog.CheckOutcome) string {
	return strings.ReplaceAll(string(outcome), "_", " ")
}

func summarize(results []catalog.CheckedServer, skipped int) string {
	counts := map[catalog.CheckOutcome]int{}
	for _, r := range results {
		counts[r.Outcome]++
	}
	var parts []string
	for _, outcome := range catalog.Outcomes {
		parts = append(parts, fmt.Sprint(counts[outcome], " ", wordOutcome(outcome)))
	}
	summary := fmt.Sprintf("Checked %d: %s.", len(results), strings.Join(parts, ", "))
	if skipped > 0 {
		summary += fmt.Sprintf(" Too busy to answer: %d.", skipped)
	}
	return summary
}

// asText keeps a stranger's words from being taken for Markdown.
var asText = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "`", "\\`", "*", `\*`)

func reportOn(results []catalog.CheckedServer, summary string) string {
	var report strings.Builder
	fmt.Fprintf(&report, "# Catalogue check\n\n%s\n\n| Key | Name | Address | Outcome | Tools | Read-only | Date | Problem |\n|%s\n", summary, strings.Repeat(" --- |", 8))
	for _, r := range results {
		if !r.IsChecked && r.Problem == "" {
			r.Problem = "it promises OAuth, and publishes no metadata"
		}
		fmt.Fprintf(&report, "| %s | %s | %s | %s | %d | %d | %s | %s |\n", r.Key, asText.Replace(r.Name), asText.Replace(r.URL), wordOutcome(r.Outcome),
			r.Tools, r.ReadOnlyTools, r.CheckedAt.Format(time.DateOnly), asText.Replace(r.Problem))
	}
	return report.String()
}

func printRequest(v *invocation, reply wire.Object) error {
	return requestsTable.print(v.cmd, []wire.Object{reply})
}

func parseFieldValue(v *invocation, text string) (any, error) {
	if text == "-" {
		return readSecret(v.cmd, "value")
	}
	return text, nil
}
