package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/audit"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/hostsetup"
)

// The places of a field. One that is a whole body has its media type for a place.
const (
	inPath  = "path"
	inQuery = "query"
	inBody  = "body"
)

// field is a parameter, or a member of a body, as the API describes it.
type field struct {
	name, place string
	schema      *huma.Schema
	required    bool
}

// input is one way to type a field: a flag or, if flag is empty, an argument.
type input struct {
	field
	flag, placeholder, help, preset string

	// parse turns the text of a value, or of one item of a list, into what is sent.
	parse func(*invocation, string) (any, error)
	// offer completes the same text.
	offer       offer
	takesFile   bool
	keepsCommas bool // a list's items are given by repeating the flag only
	sendsNull   bool // a switch that sets the field to null
	isSecret    bool // - reads it from standard input, without echo
}

// typings says how a field is typed where its schema does not, by "GROUP FIELD" or else by "FIELD".
var typings = map[string][]input{
	"allowed_tools": {
		{placeholder: "TOOL", help: `Allow only these, by the server's own names; "" is none.`, offer: offerConnectionsTools},
		{flag: "all-tools", help: "Allow every tool, later ones too.", sendsNull: true},
	},
	"mcp_servers": {
		{
			flag: "bind", placeholder: "CONNECTION[:TOOL,...]", help: `Bind one of the organization's connections; "" binds none.`,
			keepsCommas: true, parse: parseBinding, offer: offerBindings,
		},
		{
			flag: "bind-personal", placeholder: "KEY[:TOOL,...]", help: "Bind each caller's own account with a service in the catalogue.",
			keepsCommas: true, parse: parsePersonalBinding, offer: offerCatalogKeys,
		},
		{
			flag: "bind-platform", placeholder: "LEVEL[:TOOL,...]", help: "Bind Jackfield's own tools, with the approval writes or all.",
			keepsCommas: true, parse: parsePlatformBinding, offer: offerWords("writes", "all"),
		},
	},
	"capabilities":          {capabilityFlag("capability", `One of the agent's capabilities; "" is none.`)},
	"add_capabilities":      {capabilityFlag("add-capability", "Add a capability, or replace its config.")},
	"remove_capabilities":   {{flag: "remove-capability", placeholder: "ID", help: "Take a capability away."}},
	"models prices":         {pricesInput},
	"agents model_settings": {{placeholder: "NAME=VALUE", help: "All of temperature, top_p, max_output_tokens and reasoning_effort that are to be sent. Anthropic gets neither of the first two.", parse: parseScalar}},
	"agents budget":         {{placeholder: "monthly_usd=AMOUNT", help: "The most that its runs may cost in a UTC month; 0 is no cap.", parse: parseScalar}},
	"me profile":            {{placeholder: "TEXT", help: "What every agent that you run is told about you; - reads it from standard input.", parse: readText}},
	"rules":                 {{flag: "rule", placeholder: "RULE", help: `One rule, as the inside of a YAML mapping; repeat it for more. "" is none.`, keepsCommas: true, parse: parseRule}},
	"connections tools":     {{flag: "tool", placeholder: "TOOL=LABEL,...", help: "One tool's own labels; repeat it for more.", keepsCommas: true, parse: parseToolLabels}},
	"apis document":         {{placeholder: "FILE", help: "An OpenAPI 3 document, in JSON or YAML; - is standard input.", parse: readDocument, takesFile: true}},
	"apis operations":       {{placeholder: "OPERATION"}},
	"approval":              {{placeholder: "LEVEL", offer: offerWords("none", "writes", "all")}},
	"grants": {{
		flag: "grant", placeholder: "NAME=LEVEL", help: "Give a member or a group read, use or edit, whatever their role.",
		keepsCommas: true, parse: parseGrant, offer: offerPairs(grantees.offer, offerWords("read", "use", "edit")),
	}},
	"roles permissions": {{placeholder: "PERMISSION=REACH", offer: offerPairs(offerPermissions, offerWords("own", "shared", "all"))}},
	"permissions":       {{placeholder: "PERMISSION", offer: offerPermissions}},
	"expires_at": {{
		flag: "expires", placeholder: "WHEN", help: "After a time such as 12h or 90d, or on a date such as 2030-01-31. Default: when the key that makes it does.",
		parse: parseExpiry,
	}},
	"send_to": {{
		placeholder: "CONNECTION", help: `All the connections that are to get it; the others lose it, and "" is none.`,
		parse: parseReceiver, offer: offerReceivers,
	}},
	"instructions":           {{placeholder: "TEXT", help: "Given to its model, and to the hosts that use it; - reads them from standard input.", parse: readText}},
	"skills content":         {{placeholder: "TEXT", help: "The instructions, in Markdown; - reads them from standard input.", parse: readText}},
	"triggers prompt":        {{placeholder: "PROMPT", help: "What the agent is told with each event; - reads it from standard input.", parse: readText}},
	"triggers events":        {{placeholder: "EVENT", help: `Only these start a run: such as push, or issues.opened for one action. "" is all.`}},
	"triggers connection_id": {connections.input("CONNECTION", "Its name or id.")},
	"routines prompt":        {{placeholder: "PROMPT", help: "What the agent is told each time; - reads it from standard input.", parse: readText}},
	"q":                      {{flag: "search", placeholder: "TEXT"}},
	"authorize_params":       {{placeholder: "NAME=VALUE", keepsCommas: true}},
	"token":                  {{isSecret: true}},
	"url":                    {{isSecret: true}}, // Its query may hold a key.
	"is_enabled":             {{help: "With =false, it hands out nothing."}},
	"credentials":            {{placeholder: "SECRET", offer: secrets.offer}},
	"hosts":                  {{placeholder: "PATTERN", help: `Patterns such as mcp.example.com or *.example.com; "" is any host.`}},
	"catalog_key":            {{placeholder: "KEY", offer: offerCatalogKeys}},
	"inputs":                 {{flag: "input", placeholder: "FIELD=VALUE", help: "One of a mirrored entry's fields; repeat it for more. - as a value reads it from standard input.", keepsCommas: true, parse: parseFieldValue}},
	"category":               {{offer: offerWords(catalog.Categories()...)}},
	"default_role":           {{offer: roles.offer}},
	"sso group_id":           {groupFlag()},
	"role":                   {{offer: roles.offer}},
	"agent":                  {{offer: agents.offer}},
	"version":                {{offer: offerVersions}},
	"notices outages":        channelList,
	"notices definitions":    channelList,
	"notices approvals":      channelList,
	"notices own_approvals":  channelList,
	"calls connection":       {{placeholder: "NAME", offer: offerConnectionNames}},
	"projects instructions":  {{placeholder: "TEXT", help: "They follow the agent's; - reads them from standard input.", parse: readText}},
	"default_agent":          {{offer: agents.offer}},
	"project_id":             {{flag: "project", placeholder: "PROJECT", parse: parseProject, offer: projects.offer}},
	"runs input":             {{placeholder: "MESSAGE", help: "- reads it from standard input.", parse: readText}},
	"runs conversation_id":   {{flag: "conversation"}},
	"runs wait_id":           {{flag: "wait"}},
	"runs member_id":         {members.input("MEMBER", "Only this member's, by email, name or id.").asFlag("member")},
	"calls outcome": {{
		help: "Only one of " + strings.Join(audit.Outcomes, ", ") + "; or failed, for any error.", offer: offerWords(append([]string{audit.Failed}, audit.Outcomes...)...),
	}},
	"calls member_id":      {members.input("MEMBER", "Only this member's, by email, name or id.").asFlag("member")},
	"limits member_id":     {members.input("MEMBER", "Cover only this member's calls, by email, name or id.").asFlag("member")},
	"limits connection_id": {connections.input("CONNECTION", "Only for this connection, by name or id.").asFlag("connection")},
	"since":                {{placeholder: "WHEN", help: "From a time ago such as 15m or 7d, or a date such as 2030-01-31.", parse: parsePast}},
	"until":                {{placeholder: "WHEN", help: "Up to such a time.", parse: parsePast}},
	"agents host":          {{help: "Only one of " + strings.Join(hostsetup.Hosts(), ", ") + ".", offer: offerWords(hostsetup.Hosts()...)}},
}

// pathTypings says how a path parameter is typed, by "GROUP SEGMENT" or else by the SEGMENT before it.
var pathTypings = map[string]input{
	"mcp-connections":          connections.input("CONNECTION", "Its name or id."),
	"accounts mcp-connections": accounts.input("ACCOUNT", "Its name or id."),
	"rest-apis":                connections.input("CONNECTION", "Its name or id."),
	"members":                  members.input("MEMBER", "Their email, name or id."),
	"groups":                   groups.input("GROUP", "Its name or id."),
	"models":                   models.input("MODEL", "Its name or id."),
	"mappings":                 mappings.input("MAPPING", "The provider's group, or the id."),
	"limits":                   limits.input("LIMIT", "Its id."),
	"skills":                   skills.input("SKILL", "Its name or id."),
	"collections":              knowledgeBases.input("BASE", "Its name or id."),
	"documents":                {placeholder: "DOCUMENT", help: "Its name or id."},
	"triggers":                 triggerInput,
	"webhook-triggers":         triggerInput,
	"mailbox-triggers":         triggerInput,
	"github-connections":       connections.input("CONNECTION", "Its name or id."),
	"routines":                 routines.input("ROUTINE", "Its name or id."),
	"widgets":                  widgets.input("WIDGET", "Its name or id."),
	"channels":                 channels.input("CHANNEL", "Its bot's name, or its id."),
	"chat-accounts":            chatAccounts.input("ACCOUNT", "Its name or id."),
	"server-requests":          serverRequests.input("REQUEST", "Its name or id."),
	"api-keys":                 keys.input("KEY", "Its name or id."),
	"projects":                 projects.input("PROJECT", "Its name or id."),
	"runs":                     {placeholder: "RUN"},
	"conversations":            {placeholder: "CONVERSATION"},
	"invitations":              invitations.input("INVITATION", "Its email or id."),
	"roles":                    {placeholder: "ROLE", offer: roles.offer},
	"secrets":                  {placeholder: "NAME", help: "As service:Header.", offer: secrets.offer},
	"agents":                   {placeholder: "SLUG", offer: agents.offer},
	"tools":                    {offer: offerAgentsTools},
}

// lookUp prefers a table's entry for the command's group to its general one.
func lookUp[T any](table map[string]T, command, key string) T {
	if entry, ok := table[strings.Fields(command)[0]+" "+key]; ok {
		return entry
	}
	return table[key]
}

func pathInputs(command, path string) (inputs []input) {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if name := strings.Trim(segment, "{}"); name != segment {
			in := lookUp(pathTypings, command, segments[i-1])
			in.field, in.placeholder = field{name: name, place: inPath, required: true}, cmp.Or(in.placeholder, strings.ToUpper(name))
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func inputsOf(command string, f field) []input {
	inputs := append([]input{}, lookUp(typings, command, f.name)...)
	if len(inputs) == 0 {
		inputs = []input{{}}
	}
	for i := range inputs {
		in := &inputs[i]
		in.field, in.help, in.isSecret = f, cmp.Or(in.help, f.schema.Description), in.isSecret || f.schema.WriteOnly
		in.flag = cmp.Or(in.flag, strings.ReplaceAll(f.name, "_", "-"))
		in.placeholder = cmp.Or(in.placeholder, strings.ToUpper(f.name[strings.LastIndex(f.name, "_")+1:]))
		if in.offer == nil {
			in.offer = offerWords(in.choices()...)
		}
	}
	return inputs
}

func (in input) asFlag(flag string) input {
	in.flag = flag
	return in
}

func (in input) is(kind string) bool { return in.schema != nil && in.schema.Type == kind }

func (in input) isSwitch() bool { return in.sendsNull || in.is(huma.TypeBoolean) }

func (in input) takesMany() bool {
	return !in.sendsNull && (in.is(huma.TypeArray) || in.is(huma.TypeObject))
}

func (in input) choices() (words []string) {
	if in.schema != nil {
		for _, choice := range in.schema.Enum {
			words = append(words, fmt.Sprint(choice))
		}
	}
	return words
}

// label is what a message calls the input.
func (in input) label() string {
	if in.flag == "" {
		return in.placeholder
	}
	return "--" + in.flag
}

func (in input) explanation() string {
	text := in.help
	if choices := in.choices(); choices != nil {
		text = "One of " + strings.Join(choices, ", ") + ". " + text
	}
	if in.schema != nil && in.schema.Default != nil {
		text += fmt.Sprintf(" Default: %v.", in.schema.Default)
	}
	switch {
	case in.isSecret && in.required && in.flag != "":
		text += " Without this flag, it is asked for or read from standard input."
	case in.isSecret:
		text += " With -, it is asked for or read from standard input."
	case in.required && in.flag != "" && in.preset == "":
		text += " Required."
	case in.takesMany():
		text += " Repeatable."
	}
	return strings.TrimSpace(text)
}
