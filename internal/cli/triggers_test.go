package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/app"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

func TestTriggersFromTheCommandLine(t *testing.T) {
	github, provider := kit.StartGitHub(t), new(kit.Provider).Start(t)
	j := kit.Start(t, nil, github.Allowed, func(s *app.Settings) { s.AllowedHosts = append(s.AllowedHosts, provider.Host()) })
	t.Setenv("JACKFIELD_URL", j.URL)
	t.Setenv("JACKFIELD_KEY", j.OwnerKey)
	kit.API[any](j, http.MethodPost, "/models", `{"name":"main","provider":"openai-compatible","model":"m","base_url":"`+provider.URL+`"}`)
	kit.API[any](j, http.MethodPost, "/rest-apis", kit.JSON(github.Connection("github")))
	do(t, "agents create helper --name Helper --model main").expect(t, 0, ``)
	do(t, "agents publish helper").expect(t, 0, ``)

	do(t, "triggers create-webhook helper Label. --name issues --events issues.opened,push").expect(t, 0, `whsec_`)
	do(t, "triggers github-connections").expect(t, 0, `github .*/api/v3`)
	do(t, "triggers repositories github --all").expect(t, 0, `example/repo-119 +yes +yes`)
	do(t, "triggers register issues github example/repo-000").expect(t, 0, `issues +webhook +helper`)
	secret := strings.TrimSpace(do(t, "triggers rotate-secret issues").out)
	if hooks := github.HooksTo(find(do(t, "triggers get issues").out, `(http\S+/hooks/\w+)`)); len(hooks) != 1 || hooks[0].Config["secret"] != secret {
		t.Errorf("GitHub has %+v, want the secret %s", hooks, secret)
	}
	do(t, "triggers deliveries issues").expect(t, 0, `ping +filtered`)
	do(t, "triggers update issues --enabled=false").expect(t, 0, `helper +no `)
	do(t, "triggers unregister issues").expect(t, 0, ``)
	do(t, "triggers delete issues").expect(t, 0, ``)

	at := kit.MailboxAt(github.Host, "help") // It speaks no IMAP.
	do(t, fmt.Sprintf("triggers create-mailbox helper Reply. --name help --host %s --port %d --username help", at["host"], at["port"])).expect(t, 0, `help +mailbox`)
	provider.AddClient("mail", "")
	page := strings.TrimSpace(do(t, "triggers sign-in help --client-id mail --issuer "+provider.Issuer()).out)
	do(t, "triggers complete help", provider.Consent(page, "help")).expect(t, 0, `help +mailbox`)
	run(t, "a password\n", "triggers", "set-mailbox", "help", "--password", "-").expect(t, 0, `help +mailbox`)
	do(t, "triggers check help").expect(t, 1, `did not begin TLS`)
}
