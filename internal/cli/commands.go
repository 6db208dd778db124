package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/api"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

// operation is a REST operation as one command offers it.
type operation struct {
	*huma.Operation
	usage
	arguments, flags []input
	sendsFields      bool // whether its body is a JSON object of inputs
}

// describeFor returns the part of the API that a command line can reach. All of it takes longer to describe than most commands take to run.
func describeFor(args []string) *huma.OpenAPI {
	if len(args) > 2 && args[0] == cobra.ShellCompRequestCmd {
		args = args[1:]
	}
	if len(args) > 0 {
		words := []string{args[0]}
		if args[0] == "accounts" || args[0] == "servers" {
			words = append(words, "connections")
		}
		if part := api.Describe(words...); len(part.Paths) > 0 || args[0] == "--version" && len(args) == 1 {
			return part
		}
	}
	return api.Describe()
}

// refinements add what the API's description cannot say to the commands below a word.
var refinements = map[string]func(*cobra.Command){"registry": addRegistryFile, "catalog": addCatalogFiles, "audit": verifyOfflineToo}

// addOperations gives every operation of a description its command.
func addOperations(root *cobra.Command, description *huma.OpenAPI) {
	// In order, so that a command such as calls is there before those below it.
	for _, path := range slices.Sorted(maps.Keys(description.Paths)) {
		item := description.Paths[path]
		for _, o := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if o == nil {
				continue
			}
			name, _ := o.Extensions[api.CommandExtension].(string)
			u := usages[name]
			if u.ownCommand != nil {
				root.AddCommand(u.ownCommand())
				continue
			}
			add(root, name, newOperation(name, o, u, description.Components.Schemas))
			if verb, ok := strings.CutPrefix(name, "connections "); ok && u.forAccountsToo {
				u.example = ""
				add(root, "accounts "+verb, newOperation("accounts "+verb, o, u, description.Components.Schemas))
			}
			if name == "connections list" {
				add(root, "servers", newOperation("servers", o, usages["servers"], description.Components.Schemas))
			}
		}
	}
	for _, cmd := range root.Commands() {
		if refine := refinements[cmd.Name()]; refine != nil {
			refine(cmd)
		}
	}
}

func newOperation(name string, described *huma.Operation, u usage, schemas huma.Registry) *operation {
	o := &operation{Operation: described, usage: u}
	var fields []input
	for _, p := range o.Parameters {
		if p.In == inQuery && !slices.Contains(strings.Fields(u.without), p.Name) {
			fields = append(fields, inputsOf(name, field{p.Name, inQuery, p.Schema, p.Required})...)
		}
	}
	if o.RequestBody != nil && o.content == nil {
		if media := o.RequestBody.Content[wire.JSONType]; media != nil {
			body := cmp.Or(schemas.SchemaFromRef(media.Schema.Ref), media.Schema)
			o.sendsFields = true
			for _, property := range slices.Sorted(maps.Keys(body.Properties)) {
				schema := cmp.Or(schemas.SchemaFromRef(body.Properties[property].Ref), body.Properties[property])
				fields = append(fields, inputsOf(name, field{property, inBody, schema, slices.Contains(body.Required, property)})...)
			}
		}
	}

	for _, in := range pathInputs(name, o.Path) {
		if in.name == "slug" && u.agentIsFlag {
			in.flag, in.preset, in.help = "agent", defaultAgent, "The agent whose tools are meant."
			o.flags = append(o.flags, in)
		} else {
			o.arguments = append(o.arguments, in)
		}
	}
	for _, positional := range strings.Fields(u.positional) {
		i := slices.IndexFunc(fields, func(in input) bool { return in.name == positional })
		argument := fields[i]
		argument.flag = ""
		o.arguments, fields = append(o.arguments, argument), slices.Delete(fields, i, i+1)
	}
	if u.content != nil {
		o.arguments = append(o.arguments, *u.content)
	}
	o.flags = append(o.flags, fields...)
	return o
}

func (o *operation) needsKey() bool { return o.Security == nil }

func (o *operation) isPaged() bool {
	return slices.ContainsFunc(o.flags, func(in input) bool { return in.name == "cursor" || in.name == "page" })
}

func (o *operation) repliesWithJSON() bool {
	return slices.ContainsFunc([]string{"200", "201"}, func(status string) bool {
		return o.Responses[status] != nil && o.Responses[status].Content[wire.JSONType] != nil
	})
}

// add puts an operation's command below root, at a name such as "connections create".
func add(root *cobra.Command, name string, o *operation) {
	words := strings.Fields(name)
	parent := root
	for _, word := range words[:len(words)-1] {
		parent = group(parent, word)
	}
	cmd := &cobra.Command{
		Use: words[len(words)-1], Short: cmp.Or(o.summary, o.Summary), Args: o.checkArguments, RunE: o.run, ValidArgsFunction: o.completeArgument,
	}
	cmd.Long = strings.TrimSpace(cmd.Short + ". " + o.more)
	if o.example != "" {
		cmd.Example = "  jackfield " + name + " " + o.example
	}
	var argumentHelp string
	for _, in := range o.arguments {
		if in.required {
			cmd.Use += " " + in.placeholder
		} else {
			cmd.Use += " [" + in.placeholder + "]"
		}
		if help := in.explanation(); help != "" {
			argumentHelp += fmt.Sprintf("\n  %-12s %s", in.placeholder, help)
		}
	}
	if argumentHelp != "" {
		cmd.Long += "\n\nArguments:" + argumentHelp
	}
	for _, in := range o.flags {
		in.addFlagTo(cmd)
		_ = cmd.RegisterFlagCompletionFunc(in.flag, in.complete) // It fails only for a flag that is not there.
	}
	if o.repliesWithJSON() {
		cmd.Flags().Bool("json", false, "Print the API's JSON, for scripts.")
	}
	if o.isPaged() {
		cmd.Flags().Bool("all", false, "Get every page.")
	}
	if o.confirm != nil {
		cmd.Flags().BoolP("yes", "y", false, "Agree without being asked.")
	}
	if o.Method == http.MethodGet && cmd.Name() == "list" {
		cmd.Aliases = []string{"ls"}
	}
	parent.AddCommand(cmd)
}

// group returns the command that holds others under a word, adding it if need be.
func group(parent *cobra.Command, word string) *cobra.Command {
	for _, cmd := range parent.Commands() {
		if cmd.Name() == word {
			return cmd
		}
	}
	cmd := &cobra.Command{
		Use: word, Short: cmp.Or(groupSummaries[word], "Manage "+word), ValidArgsFunction: cobra.NoFileCompletions,
		// Left to itself, cobra answers a mistyped command with help and status 0.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return fmt.Errorf("%s has no command %q; it has %s", word, args[0], strings.Join(names, ", "))
		},
	}
	parent.AddCommand(cmd)
	return cmd
}

// checkArguments never repeats an argument, which may be a misplaced secret.
func (o *operation) checkArguments(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 0 && len(args) > len(o.arguments) && slices.Contains([]string{"true", "false"}, args[len(args)-1]):
		return fmt.Errorf("too many arguments; a switch takes its value as --flag=false\nUsage: %s", cmd.UseLine())
	case len(args) > len(o.arguments):
		return fmt.Errorf("too many arguments\nUsage: %s", cmd.UseLine())
	case len(args) < len(o.arguments) && o.arguments[len(args)].required:
		return fmt.Errorf("%s is missing\nUsage: %s", o.arguments[len(args)].placeholder, cmd.UseLine())
	}
	return nil
}
