package replicas

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/model/provider"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

func triggerFleet(t *testing.T, adjust ...func(*app.Settings)) (*kit.Fleet, *scripted.Server) {
	m := scripted.Func(t, model.Compatible, func(scripted.Request) scripted.Reply { return scripted.Say("Done.") })
	f := kit.Replicas(t, 3, nil, append(adjust, func(s *app.Settings) { s.Drivers, s.AllowedHosts = provider.New, append(s.AllowedHosts, m.Host) })...)
	kit.API[any](f.Jackfield, http.MethodPost, "/models", kit.JSON(m.Model("main")))
	kit.API[any](f.Jackfield, http.MethodPost, "/agents", `{"slug": "helper", "name": "Helper", "model": "main"}`)
	kit.API[any](f.Jackfield, http.MethodPost, "/agents/helper/publish", "")
	return f, m
}

// triggerRan waits for a trigger's runs, and wants that many and no other delivery.
func triggerRan(t *testing.T, f *kit.Fleet, tr trigger.Trigger, want int) {
	t.Helper()
	var found []trigger.Delivery
	kit.Eventually(t, "the runs", func() bool {
		found = kit.API[db.Page[trigger.Delivery]](f.Jackfield, http.MethodGet, "/triggers/"+tr.ID+"/deliveries", "").Items
		return len(found) >= want && !slices.ContainsFunc(found, func(d trigger.Delivery) bool { return d.Status != run.Completed })
	})
	if len(found) != want {
		t.Errorf("got %+v, want %d", found, want)
	}
}

func TestADeliveryToEveryReplicaRunsOnce(t *testing.T) {
	t.Parallel()
	f, m := triggerFleet(t)
	tr := kit.API[trigger.Trigger](f.Jackfield, http.MethodPost, "/webhook-triggers", `{"agent": "helper", "prompt": "Look."}`)
	const events = 12
	var all sync.WaitGroup
	for i, j := range f.Each {
		all.Go(func() {
			for event := range events {
				body := fmt.Sprint(event)
				reply := j.HTTP("", http.MethodPost, trigger.HookPath+tr.ID, body, "X-Hub-Signature-256", kit.Sign(tr.Secret, body), "X-GitHub-Delivery", fmt.Sprint(i, event))
				if reply.Status != http.StatusAccepted {
					t.Errorf("got %+v", reply)
				}
			}
		})
	}
	all.Wait()
	if triggerRan(t, f, tr, events); len(m.Requests()) != events {
		t.Errorf("the model was asked %d times", len(m.Requests()))
	}
}

func TestOneReplicaAtATimeReadsAMailAccount(t *testing.T) {
	t.Parallel()
	d := kit.StartDovecot(t, "plain oauthbearer")
	f, m := triggerFleet(t, d.Trusted)
	body := kit.MailboxAt(d.TLS, "help")
	maps.Copy(body, map[string]any{"agent": "helper", "prompt": "Look."})
	tr := kit.API[trigger.Trigger](f.Jackfield, http.MethodPost, "/mailbox-triggers", kit.JSON(body))
	path := "/mailbox-triggers/" + tr.ID
	d.Provider.AddClient("mail", "")
	consent := kit.API[trigger.Consent](f.Each[0], http.MethodPost, path+"/oauth", kit.JSON(trigger.MailSignIn{ClientID: "mail", Issuer: d.Provider.Issuer()}))
	kit.API[any](f.Each[1], http.MethodPost, path+"/oauth/complete", kit.JSON(map[string]string{"callback_url": d.Provider.Consent(consent.AuthorizationURL, "help")}))

	// A refresh token works once, so two polls at once would end the sign-in.
	d.Provider.EndAccess()
	d.Deliver("help", "INBOX", "Subject: one\n\nText\n", "Subject: two\n\nText\n")
	var all sync.WaitGroup
	for _, j := range f.Each {
		all.Go(func() {
			if problem := kit.API[trigger.Trigger](j, http.MethodPost, path+"/check", "").Mailbox.Problem; problem != "" {
				t.Error(problem)
			}
		})
	}
	all.Wait()
	if triggerRan(t, f, tr, 2); len(d.Provider.Got("refresh_token")) != 1 {
		t.Errorf("the token was refreshed %d times", len(d.Provider.Got("refresh_token")))
	}

	// A replica has died with the lock.
	d.Deliver("help", "INBOX", "Subject: three\n\nText\n")
	f.Each[0].SQL(`INSERT INTO mailbox_locks SELECT org_id, account_key, 'dead', $1 FROM mailboxes`, db.Time{Time: time.Now().Add(time.Second)})
	f.Each[0].SQL(`UPDATE mailboxes SET due_at = 1`)
	if triggerRan(t, f, tr, 3); len(m.Requests()) != 3 {
		t.Errorf("the model was asked %d times", len(m.Requests()))
	}
}
