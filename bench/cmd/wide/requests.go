package main

import "regexp"

// The inputs of the API's operations, as templates for site.expand.

// things names the largest thing of each kind, by the path parameter that takes it.
var things = map[string]string{
	"agents/{slug}": "widest", "tools/{tool}": "server_0_lookup", "tools/{name}": "lookup", "mcp-connections/{id}": "$connection",
	"groups/{id}": "$group", "members/{id}": "$member", "members/{member_id}": "$member", "roles/{name}": "auditor",
	"secrets/{name}": "secret-0:X-Key", "limits/{id}": "$limit", "skills/{id}": "$skill", "models/{id}": "$model",
	"collections/{id}": "$meaning", "documents/{document_id}": "$meaning_document", "projects/{id}": "$project", "routines/{id}": "$routine",
	"runs/{id}": "$run", "conversations/{id}": "$conversation", "approvals/{id}": "$approval", "calls/{id}": "$call", "notices/{id}": "$notice",
	"kits/{name}": "$kit", "rest-apis/{id}": "${new rest-apis}", "server-requests/{id}": "${new server-requests}",
	"widgets/{id}": "$widget", "triggers/{id}": "$trigger", "webhook-triggers/{id}": "$trigger",
}

// paths has the routes that things do not settle.
var paths = map[string]string{
	"GET /agents/{slug}/versions":                      "GET /agents/agent-0/versions",
	"GET /agents/{slug}/accounts":                      "GET /agents/personal/accounts",
	"GET /collections/{id}/search":                     "GET /collections/$meaning/search?q=$query",
	"GET /calls/export":                                "GET /calls/export?agent=agent-7",
	"POST /agents/{slug}/runs":                         "POST /agents/agent-0/runs",
	"POST /agents/{slug}/publish":                      "POST /agents/$edited/publish",
	"POST /approvals/{id}/approve":                     "POST /approvals/$held/approve",
	"POST /approvals/{id}/deny":                        "POST /approvals/$held/deny",
	"POST /collections/{id}/documents":                 "POST /collections/$words/documents?name=$n.md",
	"POST /routines/{id}/run":                          "POST /routines/${new routines}/run",
	"DELETE /agent-drafts/{slug}":                      "DELETE /agent-drafts/${new agents}",
	"DELETE /collections/{id}/documents/{document_id}": "DELETE /collections/$meaning/documents/$upload",
	"DELETE /conversations/{id}":                       "DELETE /conversations/$chat",
	"DELETE /groups/{id}/members/{member_id}":          "DELETE /groups/$group/members/$joined",
	"DELETE /kits/{name}":                              "DELETE /kits/$kit",
	"DELETE /members/{id}":                             "DELETE /members/$newcomer",
	"DELETE /triggers/{id}":                            "DELETE /triggers/${new webhook-triggers}",
	"DELETE /secrets/{name}":                           "DELETE /secrets/$secret",
}

const (
	newAgent  = `{"slug":"a-$n","name":"$query","instructions":"$text","model":"chat","mcp_servers":[{"account":"organization","connection":"server-0"}]}`
	newRemote = `{"name":"s-$n","url":"$peers/mcp/1","auth_token":"a-token-to-send"}`
	sharing   = `{"visibility":"everyone","grants":[{"subject_id":"$group","level":"use"},{"subject_id":"$member","level":"use"}]}`
	kitFile   = "kit: {name: kit-$n}\nskills: [{name: kit-$n, description: A skill, content: Text}]"
	apiFile   = `"document":"{\"openapi\":\"3.1.0\",\"paths\":{\"/\":{\"get\":{}}}}"`
	arguments = `{"query":"$query"}`
)

var bodies = map[string]string{
	"POST /agents":                                 newAgent,
	"PUT /agents":                                  "slug: a-$n\nname: $query\n",
	"PATCH /agents/{slug}":                         `{"instructions":"$text"}`,
	"PUT /agents/{slug}/guard":                     `{"enabled":true}`,
	"POST /agents/{slug}/rollback":                 `{"version":1}`,
	"POST /agents/{slug}/runs":                     `{"input":"$query"}`,
	"PUT /agents/{slug}/sharing":                   sharing,
	"POST /agents/{slug}/tools/{tool}/call":        arguments,
	"POST /api-keys":                               `{"name":"$n"}`,
	"POST /approvals/{id}/deny":                    `{"reason":"$query"}`,
	"POST /apps":                                   `{"url":"?client_id=jackfield-cli&response_type=code&code_challenge_method=S256&code_challenge=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}`,
	"PUT /budget":                                  `{"monthly_usd":100000}`,
	"POST /collections":                            `{"name":"c-$n"}`,
	"PATCH /collections/{id}":                      `{"description":"$query"}`,
	"POST /collections/{id}/documents":             "$text\n\n$text",
	"PUT /collections/{id}/sharing":                sharing,
	"PATCH /conversations/{id}":                    `{"title":"$query"}`,
	"POST /groups":                                 `{"name":"g-$n"}`,
	"PATCH /groups/{id}":                           `{"name":"group-0"}`,
	"POST /imports":                                `{"file":"{\"mcpServers\":{\"i-$n\":{\"url\":\"$peers/mcp/1?$n\"}}}"}`,
	"POST /invitations":                            `{"email":"$n@example.com"}`,
	"POST /invitations/accept":                     `{"token":"$invitation"}`,
	"POST /kits":                                   kitFile,
	"POST /kits/preview":                           kitFile,
	"POST /limits":                                 `{"calls":1000000,"period":"day","member_id":"$member","connection_id":"$connection","tool":"t-$n"}`,
	"PATCH /limits/{id}":                           `{"calls":2000000}`,
	"POST /mcp-catalog/snapshot":                   `{"results":[]}`,
	"POST /mcp-connections":                        newRemote,
	"PATCH /mcp-connections/{id}":                  `{"label":"$query"}`,
	"PUT /mcp-connections/{id}/capture":            `{"enabled":false}`,
	"PUT /mcp-connections/{id}/filters":            `{"redact_results":["email"]}`,
	"PUT /mcp-connections/{id}/labels":             `{"reads":["private_data"]}`,
	"PUT /mcp-connections/{id}/rules":              `{"rules":[{"tool":"record","action":"deny","when":"has(arguments.$word)"}]}`,
	"PUT /mcp-connections/{id}/sharing":            sharing,
	"POST /mcp-connections/{id}/tools/{name}/call": arguments,
	"PUT /mcp-connections/{id}/validation":         `{"enabled":true}`,
	"POST /mcp-registry/file":                      "$records",
	"PATCH /me":                                    `{"profile":"$query"}`,
	"PUT /me/password":                             `{"current_password":"$password","new_password":"$password"}`,
	"POST /me/mcp-connections":                     newRemote,
	"POST /me/mcp-connections/probe":               `{"url":"$peers/mcp/1"}`,
	"PATCH /me/notice-settings":                    `{"outages":["app"]}`,
	"PATCH /members/{id}":                          `{"role":"operator"}`,
	"POST /models":                                 `{"name":"m-$n","provider":"openai-compatible","model":"m","base_url":"$peers/v1"}`,
	"PATCH /models/{id}":                           `{"takes_images":false}`,
	"PATCH /organization":                          `{"name":"$query"}`,
	"POST /organization/apply":                     "groups: [{name: g-$n}]",
	"POST /organization/plan":                      "groups: [{name: g-$n}]",
	"PATCH /organization/registry":                 `{"open":true}`,
	"POST /organizations":                          `{"name":"$query"}`,
	"POST /projects":                               `{"name":"p-$n"}`,
	"PATCH /projects/{id}":                         `{"instructions":"$text"}`,
	"PUT /projects/{id}/sharing":                   sharing,
	"POST /rest-apis":                              `{"name":"r-$n","url":"$peers","operations":["*"],` + apiFile + `}`,
	"POST /rest-apis/preview":                      `{` + apiFile + `}`,
	"PATCH /rest-apis/{id}":                        `{"operations":["get"]}`,
	"POST /roles":                                  `{"name":"r-$n","permissions":{}}`,
	"PUT /roles/{name}":                            `{"permissions":{"audit:read":"all"}}`,
	"POST /routines":                               `{"agent":"agent-0","cron":"0 0 29 2 *","prompt":"$query"}`,
	"PATCH /routines/{id}":                         `{"prompt":"$text"}`,
	"PUT /secrets/{name}":                          `{"value":"$query"}`,
	"POST /server-requests":                        `{"url":"$peers/mcp/$n","title":"r-$n"}`,
	"POST /server-requests/{id}/approve":           `{}`,
	"POST /server-requests/{id}/decline":           `{}`,
	"POST /skills":                                 `{"name":"s-$n","description":"$query","content":"$text"}`,
	"PUT /skills":                                  "---\nname: s-$n\ndescription: $query\n---\n$text",
	"PATCH /skills/{id}":                           `{"content":"$text"}`,
	"POST /webhook-triggers":                       `{"agent":"agent-0","prompt":"$text"}`,
	"PATCH /triggers/{id}":                         `{"prompt":"$text"}`,
	"POST /widgets":                                `{"agent":"agent-0","origins":["` + widgetOrigin + `"]}`,
	"PATCH /widgets/{id}":                          `{"greeting":"$query"}`,
	"PUT /skills/{id}/sharing":                     sharing,
}

// hardReads are searches, filters that match little or nothing, and the longest pages.
var hardReads = []string{
	"GET /agents/searching/tools?query=$query", "GET /collections/$words/search?q=$query", "GET /collections/$meaning/documents?status=failed",
	"GET /mcp-catalog?q=$word", "GET /members?q=$word", "GET /members?limit=1000", "GET /mcp-connections?limit=1000", "GET /api-keys?limit=1000",
	"GET /calls?outcome=task", "GET /calls?member_id=$member&limit=1000", "GET /calls/stats?period=30d", "GET /approvals?status=pending",
	"GET /runs?status=failed", "GET /conversations?project_id=$project", "GET /conversations/$conversation/messages?newest_first=true",
	"GET /spend?by=person", "GET /me/notices?unread=true",
}

// hardChanges are a route and a body, by what they do.
var hardChanges = map[string][2]string{
	"POST /agents/{slug}/runs, in the longest conversation": {"POST /agents/agent-0/runs", `{"input":"$query","conversation_id":"$conversation"}`},
	"POST /agents/{slug}/tools/{tool}/call, held":           {"POST /agents/careful/tools/server_0_record/call", `{"query":"$n"}`},
}

// inFlows matches the operations that walkFlows times.
var inFlows = regexp.MustCompile(`/oauth|/authorization$|^[^G]\w+ /(sso|scim|channels)|/(channels|chat-accounts)/\{id\}$|/mailbox-triggers|` +
	`/(github|repositories|reveal|changes/accept|answer|\{id\}/file|notice-webhook)$`)

// asksOutside are left out: they would ask servers outside this machine.
var asksOutside = []string{"POST /mcp-catalog/check", "POST /mcp-registry/sync", "POST /mcp-connections/discover"}
