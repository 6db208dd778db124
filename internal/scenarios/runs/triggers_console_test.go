package runs

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

func (w triggerWorld) newest() trigger.Trigger {
	all := kit.API[db.Page[trigger.Trigger]](w.Jackfield, http.MethodGet, "/triggers", "").Items
	return all[len(all)-1]
}

func TestAWebhookInTheConsole(t *testing.T) {
	t.Parallel()
	w := newGitHubWorld(t)
	v := w.SetUp()
	made := v.Post(trigger.PagePath, "kind", "webhook", "agent", "helper", "prompt", triggerPrompt, "events", "push, issues.opened")
	tr := w.newest()
	page := trigger.PagePath + "/" + tr.ID
	tr.Secret = regexp.MustCompile(`whsec_\w+`).FindString(made.Body)
	w.accepts(tr, "filtered", "{}", "X-GitHub-Event", "<img src=x>")

	platformSays(t, v.Get(page+"/github").Body, w.connection)
	suggested := v.Get(trigger.PagePath + "/repositories?connection_id=" + w.connection).Body
	platformSays(t, suggested, "example/repo-119")
	platformOmits(t, suggested, "other/theirs")
	v.Post(page+"/github", "connection_id", w.connection, "repository", "example/repo-007")
	platformSays(t, v.Post(page+"/secret").Body, w.hook(tr).Config["secret"], "has the new secret already")
	v.Post(page + "/switch")
	shown := v.Get(page).Body
	platformSays(t, shown, tr.URL, "example/repo-007", "&lt;img src=x&gt;", "Paused", "issues.opened, push")
	platformOmits(t, shown, "whsec_")
	v.Post(page + "/delete")
	platformWants(t, "hooks", len(w.github.HooksTo(tr.URL)), 0)
}

func TestAMailboxInTheConsole(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, "plain oauthbearer")
	v, provider, at := w.SetUp(), w.dovecot.Provider, kit.MailboxAt(w.dovecot.TLS, "help")
	where := []string{"host", fmt.Sprint(at["host"]), "port", fmt.Sprint(at["port"]), "username", "help", "security", "tls"}
	v.Post(trigger.PagePath, append(where, "kind", "mailbox", "agent", "helper", "prompt", triggerPrompt, "password", "a wrong one")...)
	tr := w.newest()
	page := trigger.PagePath + "/" + tr.ID
	platformSays(t, v.Get(page).Body, "refused the sign-in", w.URL+trigger.CallbackPath)

	provider.AddClient("mail-client", "its-own-secret")
	begun := v.Post(page+"/oauth", "issuer", provider.Issuer(), "client_id", "mail-client", "client_secret", "its-own-secret")
	back := provider.Consent(begun.Header.Get("Location")+begun.Header.Get("Hx-Redirect"), "help")
	w.answers(w.OwnerKey, "POST /mailbox-triggers/"+tr.ID+"/oauth/complete", kit.JSON(triggerFields{"callback_url": back}), http.StatusBadRequest, "another browser")
	platformWants(t, "back at", v.Get(strings.TrimPrefix(back, w.URL)).Header.Get("Location"), page)
	v.Post(page+"/mailbox", append(where, "poll_seconds", "300")...)
	w.dovecot.Deliver("help", "INBOX", mailAbout("<b>a refund</b>"))
	v.Post(page + "/check")
	w.deliveries(tr, run.Completed)
	shown := v.Get(page).Body
	platformSays(t, shown, "&lt;b&gt;a refund", "Listening", `value="300"`)
	platformOmits(t, shown, "a wrong one", "its-own-secret", "refused the sign-in")
}
