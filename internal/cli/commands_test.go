package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/jackfield-mcp/jackfield/internal/api"
)

func TestEveryOperationHasACommand(t *testing.T) {
	seen := map[string]bool{}
	for path, item := range api.Describe().Paths {
		for _, o := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete, item.Head, item.Options, item.Trace} {
			if o == nil {
				continue
			}
			name, _ := o.Extensions[api.CommandExtension].(string)
			if name == "" || seen[name] {
				t.Errorf("%s %s has no command of its own: %q", o.Method, path, name)
			}
			seen[name] = true
			do(t, name+" --help").expect(t, 0, `^`+regexp.QuoteMeta(o.Summary)+`.*Usage:\n  jackfield `+name+` `)
		}
	}
}

func TestEachWordOfTheHelpLeadsToItsCommands(t *testing.T) {
	words := regexp.MustCompile(`(?m)^  ([a-z-]+) {2,}[A-Z]`).FindAllStringSubmatch(do(t, "--help").out, -1)
	if len(words) < 40 {
		t.Fatalf("the help lists %d words", len(words))
	}
	for _, word := range words {
		// The first is built from the whole description, and the second from its part.
		if whole, part := do(t, "help "+word[1]).out, do(t, word[1]+" --help").out; whole != part {
			t.Errorf("%s has two helps:\n%s\n%s", word[1], whole, part)
		}
	}
}

func TestMistakesAreNamedAsTheyWereTyped(t *testing.T) {
	_, server := startTeam(t)
	do(t, "connections create docs", server.URL()).expect(t, 0, `status: +ok`)
	for line, want := range map[string]string{
		"connections crate docs --label x":                              `no command "crate"; it has .*calls, .*create`,
		"connections get":                                               `CONNECTION is missing\nUsage: `,
		"connections get nothing":                                       `no connection is named "nothing"`,
		"connections create Docs " + server.URL():                       `jackfield: NAME: `,
		"connections update docs":                                       `nothing to change`,
		"connections update docs --is-enabled false":                    `--flag=false`,
		"connections update docs --credentials plain":                   `--credentials`,
		"connections update docs --allowed-tools read --all-tools":      `--allowed-tools and --all-tools contradict`,
		"connections update docs --auth-token -":                        `standard input has no auth token`,
		"connections share docs":                                        `--visibility is required`,
		"connections share docs --visibility all":                       `--visibility: .*everyone, restricted`,
		"connections share docs --visibility everyone --grant owner":    `--grant: write "owner" as`,
		"connections share docs --visibility everyone --grant owner=ok": `--grant owner=ok: .*read, use, edit`,
		"agents create support":                                         `--name is required`,
		"agents create support --name S --bind nothing":                 `--bind: no connection of the organization is named`,
		"agents rollback default first":                                 `VERSION: "first" is not a whole number`,
		"agents delete ..":                                              `SLUG must be a name`,
		"agents apply -":                                                `standard input is empty`,
		"agents apply absent.yaml":                                      `absent.yaml`,
		"roles create runner --permissions agents:run":                  `--permissions: write "agents:run" as PERMISSION=REACH`,
		"keys create ci --expires soon":                                 `--expires: .*90d`,
		"keys create ci --expires 2001-01-01":                           `--expires: .*future`,
		"keys revoke jf_pasted":                                         `not a secret\n$`,
	} {
		do(t, line).expect(t, 1, want)
	}
}

func TestListsSayWhenThereAreMore(t *testing.T) {
	startTeam(t)
	for _, name := range []string{"a", "b", "c"} {
		do(t, "groups create "+name).expect(t, 0, `name: +`+name)
	}
	first := do(t, "groups list --limit 2").expect(t, 0, `\na .*\nb .*There are more: add --all`)
	do(t, "groups list --cursor "+find(first.err, `--cursor (\S+)`)).expect(t, 0, `^NAME[^\n]*\nc [^\n]*\n$`)
	do(t, "groups list --limit 1 --all").expect(t, 0, `\na .*\nb .*\nc `).lacks(t, "more")
	do(t, "groups list --limit 1 --all --json").expect(t, 0, `^\{"items":\[.*"a".*"b".*"c".*\],"next_cursor":null\}\n$`)

	do(t, "catalog github").expect(t, 0, `^key: +github\n.*token help: `)
	page := do(t, "catalog").expect(t, 0, `--page 2`)
	if all := do(t, "catalog --all").lacks(t, "--page"); strings.Count(all.out, "\n") <= strings.Count(page.out, "\n") {
		t.Errorf("--all gave one page:\n%s", all.out)
	}
}

func TestCompletionOffersWhatIsThere(t *testing.T) {
	j, server := startTeam(t)
	j.Join("builder", "builder")
	for _, line := range []string{
		"connections create docs " + server.URL() + " --label Handbook --credentials docs:X-Key", "connections create wiki " + server.URL(),
		"accounts create wiki " + server.URL(), "connections create notes " + server.URL(), "groups create support",
		"agents create helper --name Helper --bind notes", "agents publish helper", "invitations create viewer@example.com",
	} {
		do(t, line).expect(t, 0, ``)
	}
	for line, want := range map[string]string{
		"connections get d":    `^docs\torganization, Handbook\n:4\n`,
		"connections get con_": `^con_\w+\twiki, organization\ncon_\w+\twiki, personal\n:4`,
		"accounts test ":       `^wiki\tpersonal\n:4`,
		"connections update notes --allowed-tools read,w": `^read,write\n`,
		"connections create --catalog-key githu":          `^github\t`,
		"connections share docs --visibility ":            `^everyone\nrestricted\n`,
		"connections share docs --grant a=use --grant s":  `^support=\n:6`,
		"connections share docs --grant support=":         `^support=read\nsupport=use\nsupport=edit\n:4`,
		"groups add support b":                            `^builder@example.com\t`,
		"members set-role builder o":                      `^owner\noperator\n`,
		"invitations revoke ":                             `^viewer@example.com\t`,
		"keys revoke o":                                   `^owner\t`,
		"keys create ci --permissions agents:r":           `^agents:run\n`,
		"roles create r --permissions agents:run=a":       `^agents:run=all\n`,
		"secrets fill ":                                   `^docs:X-Key\n`,
		"secrets fill docs:X-Key --send-to ":              `^docs\t127.0.0.1`,
		"agents update helper --bind notes:r":             `^notes:read\n`,
		"agents publish h":                                `^helper\tHelper\n`,
		"agents rollback helper ":                         `^1\t`,
		"agents apply ":                                   `^:0`,
		"call --agent helper ":                            `^notes_read\nnotes_write\n`,
		"calls --outcome tool":                            `^tool_error\n`,
		"con":                                             `^connect\t.*\nconnections\t`,
	} {
		do(t, "__complete", strings.Split(line, " ")...).expect(t, 0, want)
	}
	j.Stop()
	do(t, "__complete connections get", "").expect(t, 0, `^:4\nCompletion ended[^\n]*\n$`)
}
