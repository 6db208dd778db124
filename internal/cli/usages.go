package cli

import (
	"github.com/spf13/cobra"

	"github.com/jackfield-mcp/jackfield/internal/api"
	"github.com/jackfield-mcp/jackfield/internal/identity"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

const defaultAgent = identity.DefaultAgent

// usage is what the API's description cannot say about a command. The zero value makes a working one.
type usage struct {
	positional     string // fields that are arguments, after the path's
	content        *input // the argument that is the whole body
	without        string // query parameters that get no flag
	agentIsFlag    bool
	forAccountsToo bool
	ownCommand     func() *cobra.Command // for one that does much of its work on this machine

	summary, more, example string

	// confirm runs before anything secret is read, and may add to the request.
	confirm func(*invocation) error
	table   table
	print   func(*invocation, wire.Object) error
	// remark runs after the reply is printed, with --json too. Its error is the command's.
	remark func(*invocation, wire.Object) error
}

var (
	callsTable   = table{"calls", "time connection=SERVER tool outcome duration_ms=TOOK key client id"}
	trialsTable  = table{"dry runs", "server tool would calls last_at rule"}
	membersTable = table{"members", "name email role id"}

	toolArguments = &input{
		field: field{place: wire.JSONType}, placeholder: "ARGS", preset: "{}", help: "A JSON object; - reads one from standard input.",
		parse: readToolArguments,
	}
)

var usages = map[string]usage{
	"org create": {positional: "name", print: printWelcomeKey},
	"org list":   {table: table{"organizations", "name hosts created_at id"}},

	"members list":     {positional: "q", table: membersTable},
	"members set-role": {positional: "role", example: "builder@example.com admin"},

	"members reset-password": {print: printResetLink},
	"me password":            {more: "It asks for the current password, if you have one, and then the new. From a pipe, it reads a line for each.", confirm: askCurrentPassword},

	"invitations create": {positional: "email", example: "builder@example.com --role builder", print: printInvitation},
	"invitations list":   {table: table{"invitations", "email role expires_at id"}},
	"invitations accept": {positional: "token", more: "It needs no key, unless you are in another organization here already.", print: printWelcomeKey},

	"limits list":   {table: limitsTable},
	"limits create": {positional: "calls period", example: "100 day --connection github --tool create_issue", print: printLimit},
	"limits update": {positional: "calls", print: printLimit},

	"connections validation":     {forAccountsToo: true},
	"connections set-validation": {forAccountsToo: true, example: "docs --enabled=false"},

	"routines list":    {table: routinesTable},
	"routines create":  {positional: "agent cron prompt", example: `support '0 9 * * 1-5' 'Sum up the open tickets.'`, print: printRoutine},
	"routines update":  {example: "'Morning summary' --enabled=false", print: printRoutine},
	"routines run":     {print: printOccurrence},
	"routines history": {table: occurrencesTable},

	"widgets list":   {table: widgetsTable},
	"widgets create": {positional: "agent", example: "support --origins https://www.example.com", print: printWidgetTag},
	"widgets update": {example: "Support --monthly-usd 25", print: printWidget},

	"channels list":           {table: channelsTable},
	"channels create":         {positional: "service agent", more: "From a pipe, Slack's tokens take a line each, the app-level one first.", example: "slack support --app-token - --bot-token -", print: printChannel},
	"channels update":         {example: "jackfield --audience members", print: printChannel},
	"channels slack-manifest": {print: printManifest},
	"chat-accounts list":      {table: table{"chat accounts", "name service workspace created_at id"}},
	"chat-accounts link":      {print: printLinkCode},

	"triggers list":               {table: triggersTable},
	"triggers create-webhook":     {positional: "agent prompt", example: "triage 'Label this issue.' --name issues --events issues.opened", print: printTriggerSecret},
	"triggers create-mailbox":     {positional: "agent prompt", example: "support 'Draft a reply.' --host imap.example.com --username help --password -", print: printTrigger, remark: remarkTrigger},
	"triggers update":             {example: "issues --enabled=false", print: printTrigger, remark: remarkTrigger},
	"triggers deliveries":         {table: deliveriesTable},
	"triggers rotate-secret":      {print: printTriggerSecret, remark: remarkTrigger},
	"triggers register":           {positional: "connection_id repository", example: "issues github example/shop", print: printTrigger, remark: remarkTrigger},
	"triggers github-connections": {table: table{"GitHub connections", "name label scope api id"}},
	"triggers repositories":       {table: table{"repositories", "name is_private may_register"}},
	"triggers set-mailbox":        {example: "help --password -", print: printTrigger, remark: remarkTrigger},
	"triggers check":              {more: "The status is 1 if it fails.", print: printTrigger, remark: failUnlessMailboxWasRead},
	"triggers sign-in":            {example: "help --client-id ID --client-secret -", print: printMailboxConsent},
	"triggers complete":           {positional: "callback_url", print: printTrigger, remark: remarkTrigger},

	"sandboxes list":         {table: table{"sandbox connections", "name runtimes sessions available reason"}},
	"sandboxes runtimes":     {table: table{"runtimes", "name own_root network timeout_seconds memory_mib disk_mib processes output_kib"}},
	"conversations files":    {table: table{"files", "path size updated_at"}},
	"conversations download": {positional: "path", example: "CONVERSATION report.csv > report.csv"},

	"groups create":  {positional: "name"},
	"groups rename":  {positional: "name"},
	"groups list":    {table: table{"groups", "name member_count=MEMBERS id"}},
	"groups members": {table: membersTable},

	"sso set":           {example: "--issuer https://login.example.com --client-id jackfield --client-secret -"},
	"sso map":           {positional: "provider_group", example: "engineering --role builder --group Engineers"},
	"sso mappings":      {table: table{"mappings", "provider_group role group id"}},
	"scim create-token": {print: printSCIMToken},

	"roles create": {positional: "name", example: "runner --permissions agents:view=all,agents:run=all"},
	"roles list":   {print: printRoles},

	"keys create": {positional: "name", example: "ci --agent support --expires 90d", print: printKey},
	"keys list":   {table: table{"keys", "name agent member act_as_me expires_at last_used_at id"}},

	"apps list":  {table: table{"apps", "name origin member resource access last_used_at id"}},
	"apps allow": {positional: "url", more: "Allow only an address that your own app has just given you: whoever made it gets your access."},

	"connections create":      {positional: "name url", example: "docs https://mcp.example.com/mcp --auth-token -", remark: remarkSaved},
	"connections list":        {table: table{"connections", "name label scope last_status=STATUS tools used_by url"}},
	"connections get":         {forAccountsToo: true},
	"connections update":      {forAccountsToo: true, example: "docs --allowed-tools search,read --is-enabled=false", remark: remarkSaved},
	"connections delete":      {forAccountsToo: true},
	"connections test":        {forAccountsToo: true, more: "The status is 1 if it fails.", remark: failUnlessHealthy},
	"connections calls":       {forAccountsToo: true, table: callsTable},
	"connections capture":     {forAccountsToo: true},
	"connections set-capture": {forAccountsToo: true, example: "docs --enabled"},
	"connections tool":        {forAccountsToo: true, print: printDefinition},
	"connections call":        {forAccountsToo: true, content: toolArguments, print: printResult, remark: failIfToolDid},
	"connections share":       {example: "docs --visibility restricted --grant support=use"},
	"connections changes":     {forAccountsToo: true, print: printReview},
	"connections accept":      {forAccountsToo: true, example: "docs --ids rev_0123456789abcdef0123456789abcdef"},
	"connections history":     {forAccountsToo: true, print: printPastChanges},
	"connections scan":        {forAccountsToo: true, print: printFlagged},
	"connections probe":       {positional: "url", forAccountsToo: true},
	"connections sign-in":     {positional: "name url", example: "docs https://mcp.example.com/mcp", more: consentHelp, print: awaitConsent},
	"connections authorize":   {forAccountsToo: true, example: "docs --client-id ID --client-secret -", more: consentHelp, print: awaitConsent},
	"connections complete":    {forAccountsToo: true, positional: "callback_url"},
	"connections sign-out":    {forAccountsToo: true},
	"accounts sign-in":        {positional: "name url", example: "--catalog-key notion", more: consentHelp, print: awaitConsent},
	"accounts create":         {positional: "name url", example: "--catalog-key github --auth-token -", remark: remarkSaved},
	"accounts list":           {table: table{"accounts", "name label catalog_key=SERVICE is_main last_status=STATUS tools url"}},
	"servers": {
		summary: "List the servers and their health", remark: remarkServersWords,
		table: table{"servers", "name=SERVER last_status=STATUS transport revision last_status_reason=REASON"},
	},
	"catalog":          {positional: "q", print: printCatalog},
	"catalog check":    {example: "--source catalog --report report.md", print: printNothing, remark: awaitCheck},
	"catalog results":  {table: resultsTable},
	"catalog load":     {content: uploadedFile, more: "This deployment's own results win."},
	"registry sync":    {more: "It reads only what has changed, and goes on where a failed one stopped.", print: printNothing, remark: awaitSync},
	"registry import":  {content: uploadedFile, print: printNothing, remark: awaitSync},
	"approved list":    {table: requestsTable},
	"approved request": {positional: "catalog_key", example: "notion --reason 'Our wiki is there'", print: printRequest},
	"approved approve": {print: printRequest},
	"approved decline": {print: printRequest},

	"connections discover": {positional: "domain", example: "example.com", forAccountsToo: true, print: printDiscovery},

	"apis preview":    {example: "--document openapi.yaml", print: printOperations},
	"apis create":     {positional: "name url", example: "pets --document openapi.yaml --operations listPets,tag:store --auth-token -", remark: remarkOperations},
	"apis operations": {more: "A star marks the chosen ones.", print: printOperations},
	"apis update":     {example: "pets --operations '*' --read-only", remark: remarkOperations},

	"secrets list": {table: table{"secrets", "name filled filled_at uses"}},
	"secrets fill": {more: "It shows where the value will go, and asks.", example: "docs:X-Api-Key --send-to docs < value.txt", confirm: confirmReceivers},

	"agents create":       {positional: "slug", example: "support --name Support --bind docs:search,read --bind-personal github", remark: remarkUnpublished},
	"agents update":       {more: "--bind, --bind-personal and --bind-platform together replace all of its bindings. Those that stay keep their approval and rules.", confirm: keepPolicies, remark: remarkUnpublished},
	"agents capabilities": {table: table{"capabilities", "id title only_in_runs tools"}},
	"agents templates":    {table: table{"templates", "slug name description"}},
	"models list":         {table: modelsTable},
	"models create":       {positional: "name provider model", example: "main anthropic claude-sonnet-5-5 --api-key -", print: printModel},
	"models update":       {example: "main --prices input=0.5,output=2", print: printModel},
	"models test":         {more: "The status is 1 if it fails.", print: printModelTest, remark: failUnlessModelAnswered},
	"models embedding":    {table: table{"models", "name provider model"}},
	"agents list":         {table: table{"agents", "slug name version has_unpublished_changes=UNPUBLISHED mcp_servers=SERVERS"}},
	"agents versions":     {table: table{"versions", "version published_at spec.name spec.mcp_servers=SERVERS"}},
	"agents setup":        {example: "support --host claude-code", print: printSetups},
	"agents rollback":     {positional: "version"},
	"agents share":        {example: "support --visibility restricted --grant builder@example.com=edit"},
	"agents apply": {
		content: &input{
			field: field{place: api.YAMLType, required: true}, placeholder: "FILE", help: "As agents export writes it; - is standard input.",
			parse: readFile, takesFile: true,
		},
		example: "support.yaml --publish", remark: remarkUnpublished,
	},

	"knowledge create":    {positional: "name", example: "handbook --description 'Leave, expenses and equipment'"},
	"knowledge list":      {table: table{"knowledge bases", "name documents waiting passages embedding_model visibility id"}},
	"knowledge share":     {example: "handbook --visibility everyone"},
	"knowledge add":       {content: documentFile, example: "handbook leave.pdf --replace", more: awaitHelp, print: awaitIndexed},
	"knowledge retry":     {more: awaitHelp, print: awaitIndexed},
	"knowledge documents": {table: documentsTable},
	"knowledge read":      {print: printPassages},
	"knowledge search":    {positional: "q", example: "handbook 'How many days of leave do I get?'", print: printPassages},

	"skills create": {positional: "name", example: "refunds --description 'Use when a customer wants money back.' --content - < refunds.md"},
	"skills list":   {table: table{"skills", "name description visibility id"}},
	"skills import": {content: skillFile, example: "refunds/SKILL.md --replace"},
	"skills export": {example: "refunds > refunds/SKILL.md"},
	"skills share":  {example: "refunds --visibility everyone"},

	"import": {ownCommand: importCommand},
	"doctor": {ownCommand: doctorCommand},
	"export": {example: "> organization.yaml"},
	"plan":   {content: organizationFile, example: "organization.yaml --prune", print: printPlan},
	"apply":  {content: organizationFile, more: "It shows the plan, and asks.", example: "organization.yaml", confirm: confirmApply, print: printApplied},

	"kits list":            {table: table{"kits", "name installed description"}},
	"kits preview":         {content: kitFile, print: printPlan},
	"kits install":         {content: kitFile, more: "It shows the plan, and asks.", example: "github-triage", confirm: confirmInstall, print: printApplied},
	"kits preview-removal": {print: printPlan},
	"kits remove":          {more: "It shows the plan, and asks.", confirm: confirmRemoval, print: printApplied},

	"tools": {agentIsFlag: true, print: printTools},
	"call": {
		agentIsFlag: true, more: "The status is 1 if the tool fails.", example: `runbooks_search '{"query": "disk full"}'`,
		content: toolArguments, print: printResult, remark: failIfToolDid,
	},

	"runs start": {
		positional: "input", without: streamingFields, more: "The status is 1 if it fails. `jackfield chat` streams the reply.", example: "support 'Which tickets are open?'",
		print: decoded(printRun), remark: failIfRunDid,
	},
	"runs list":              {print: decoded(printRuns)},
	"runs get":               {without: streamingFields, print: decoded(printRun)},
	"runs answer":            {positional: "action", without: streamingFields, example: `RUN accept --content '{"name": "Ada"}'`, print: decoded(printRun), remark: failIfRunDid},
	"runs cancel":            {print: decoded(printRun)},
	"agents accounts":        {table: table{"personal services", "service label state url"}},
	"conversations list":     {table: table{"conversations", "updated_at agent title id"}},
	"conversations messages": {print: decoded(printMessages)},
	"spend":                  {example: "--by person --from 2030-01-01", print: decoded(printSpend)},
	"budget show":            {print: decoded(printBudget)},
	"budget set":             {positional: "monthly_usd", example: "500", print: decoded(printBudget)},
	"projects list":          {table: table{"projects", "name description default_agent visibility id"}},
	"projects create":        {positional: "name", example: "Launch --instructions - < brief.md"},
	"projects share":         {example: "Launch --visibility restricted --grant marketing=use"},

	"approvals list":           {table: table{"approvals", "id status connection=SERVER tool member created_at"}},
	"approvals get":            {print: printApproval},
	"approvals approve":        {print: printApproval},
	"approvals deny":           {print: printApproval},
	"connections filters":      {forAccountsToo: true},
	"connections set-filters":  {forAccountsToo: true, example: "crm --redact-results email,phone --block-arguments token,private_key"},
	"connections labels":       {forAccountsToo: true, print: printLabels},
	"connections set-labels":   {forAccountsToo: true, print: printLabels, example: "mail --reads private_data,untrusted_content --changes way_out --tool archive="},
	"connections reset-labels": {forAccountsToo: true},
	"agents set-guard":         {example: "support --enabled=false --reason 'Test data only'"},

	"connections rules":     {forAccountsToo: true, print: printRules},
	"connections set-rules": {forAccountsToo: true, example: `payments --rule 'tool: refund, action: ask, when: "arguments.amount > 100"'`, print: printRules},
	"connections dry-runs":  {forAccountsToo: true, table: trialsTable},
	"agents dry-runs":       {table: trialsTable},

	"notices list":        {table: table{"notices", "created_at title read_at id"}},
	"notices choose":      {example: `--outages app,email --own-approvals ""`, more: `The channels are app, email and webhook; "" is none.`},
	"notices set-webhook": {positional: "url", print: printWebhookSecret},
	"notices test":        {more: "The status is 1 if one fails.", table: table{"attempts", "channel tried_at problem"}, remark: failUnlessDelivered},

	"calls":            {table: callsTable},
	"calls stats":      {example: "--period 7d --connection github", more: "--json adds the figures of each step of the period.", print: printStats},
	"calls export":     {example: "--format csv --since 30d > calls.csv"},
	"calls reveal":     {print: printContent},
	"audit verify":     {more: "The status is 1 if anything was.", example: `--checkpoint "$(cat checkpoint.txt)"`, print: printVerification, remark: failUnlessIntact},
	"audit checkpoint": {example: "> checkpoint.txt", print: printCheckpoint},
	"audit export":     {example: "--since 90d > events.jsonl"},
	"audit events":     {table: table{"events", "time member action target details"}},
}

var groupSummaries = map[string]string{
	"accounts":      "Connect servers with your own accounts",
	"agents":        "Make, publish and share agents",
	"apis":          "Connect REST APIs by their OpenAPI documents",
	"apps":          "Manage the hosts and other apps that have signed in",
	"approvals":     "Decide the calls that wait for a person",
	"approved":      "Request and approve servers, and serve them as a registry",
	"registry":      "Mirror an MCP registry into the catalogue",
	"audit":         "Read, export and verify the record of changes and calls",
	"budget":        "Show and set the organization's monthly budget",
	"channels":      "Have Slack and Telegram bots answer as agents",
	"chat-accounts": "Link your Slack and Telegram accounts",
	"conversations": "Read, rename and delete conversations",
	"projects":      "Share instructions and conversations",
	"runs":          "Start, answer and cancel agents' runs",
	"connections":   "Connect servers for the organization",
	"keys":          "Manage API keys",
	"knowledge":     "Keep documents that agents can search",
	"kits":          "Install a server with its rules and skills in one step",
	"master-key":    "Manage the key that seals secrets",
	"me":            "Change your profile or password",
	"notices":       "Read your notices, and choose how they reach you",
	"org":           "Manage the organization",
	"routines":      "Run agents on a schedule",
	"widgets":       "Put agents on sites, as chat bubbles",
	"triggers":      "Run agents on webhooks' deliveries and on new mail",
	"sandboxes":     "Show where agents' commands may run",
	"scim":          "Let your identity provider add and remove members",
	"skills":        "Write, import and share instructions that agents load when they need them",
	"sso":           "Sign in through your identity provider",
	"secrets":       "Fill the secrets that connections name",
}
