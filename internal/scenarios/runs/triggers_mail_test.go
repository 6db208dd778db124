package runs

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/jackfield-mcp/jackfield/internal/app"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

// mailWorld has a Dovecot, and a second address for it at which a test can spoil what it says.
type mailWorld struct {
	triggerWorld
	dovecot *kit.Dovecot
	relay   *mailRelay
}

type mailRelay struct {
	address     string
	connections atomic.Int32
	// spoil, if set, gets each piece that the server sends, and returns what to send instead and whether to hang up then.
	spoil atomic.Pointer[func([]byte) ([]byte, bool)]
}

func startMailRelay(t *testing.T, d *kit.Dovecot) *mailRelay {
	listener, err := tls.Listen("tcp", "127.0.0.1:0", d.Config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	r := &mailRelay{address: listener.Addr().String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			r.connections.Add(1)
			go r.serve(client, d)
		}
	}()
	return r
}

func (r *mailRelay) serve(client net.Conn, d *kit.Dovecot) {
	defer client.Close()
	server, err := tls.Dial("tcp", d.TLS, d.Config)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	buffer := make([]byte, 64<<10)
	for hangsUp := false; !hangsUp && err == nil; {
		var n int
		n, err = server.Read(buffer)
		piece := buffer[:n]
		if spoil := r.spoil.Load(); spoil != nil {
			piece, hangsUp = (*spoil)(piece)
		}
		_, _ = client.Write(piece)
	}
}

func newMailWorld(t *testing.T, mechanisms string) mailWorld {
	t.Helper()
	d := kit.StartDovecot(t, mechanisms)
	relay := startMailRelay(t, d)
	return mailWorld{newTriggerWorld(t, d.Trusted, func(s *app.Settings) { s.AllowedHosts = append(s.AllowedHosts, relay.address) }), d, relay}
}

var mailPassword = triggerFields{"password": kit.DovecotPassword}

// mailbox makes a trigger that is polled only when the test says so.
func (w mailWorld) mailbox(address, username string, fields ...triggerFields) trigger.Trigger {
	w.t.Helper()
	return w.trigger("POST /mailbox-triggers", triggerBody(append(fields, kit.MailboxAt(address, username), triggerFields{"poll_seconds": 86400})...))
}

// check polls a mailbox, and wants a problem with these words, or with "" none.
func (w mailWorld) check(tr trigger.Trigger, problem string) {
	w.t.Helper()
	if got := w.trigger("POST /mailbox-triggers/"+tr.ID+"/check", "").Mailbox.Problem; !strings.Contains(got, problem) || problem == "" && got != "" {
		w.t.Fatalf("got the problem %q, want %q", got, problem)
	}
}

func (w mailWorld) makeDue(triggers ...trigger.Trigger) {
	for _, tr := range triggers {
		w.SQL(`UPDATE mailboxes SET due_at = 1 WHERE trigger_id = $1`, tr.ID)
	}
}

func mailAbout(subject string) string {
	return "From: customer@example.com\nSubject: " + subject + "\n\nThe text of " + subject + ".\n"
}

func mailRuns(n int) []run.Status { return slices.Repeat([]run.Status{run.Completed}, n) }

func TestNewMailStartsOneRunEach(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, "plain")
	w.dovecot.Deliver("help", "INBOX", mailAbout("the backlog"))
	tr := w.mailbox(w.dovecot.TLS, "help", mailPassword)
	if m := tr.Mailbox; m.Problem != "" || m.CheckedAt.IsZero() || m.Credential != trigger.Password {
		t.Fatalf("got %+v", m)
	}
	w.check(tr, "")
	w.deliveries(tr)

	const multipart = "Subject: =?ISO-8859-2?Q?Za=BF=F3=B3=E6?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=windows-1252\n\n<p>5 \x80</p>\n" +
		"--b\nContent-Type: application/pdf; name=scan.pdf\nContent-Transfer-Encoding: base64\n\n"
	large := multipart + strings.Repeat(strings.Repeat("A", 76)+"\n", 140_000) + "--b--\n"
	w.dovecot.Deliver("help", "INBOX", mailAbout("a refund"), large, "Auto-Submitted: auto-replied\n"+mailAbout("my holiday"), "no header at all\n")
	w.makeDue(tr)
	statuses := []run.Status{run.Completed, run.Completed, trigger.Filtered, routine.NotStarted}
	found := w.deliveries(tr, statuses...)
	payload, _ := w.heard(found[0])
	platformWants(t, "the first", payload, "From: customer@example.com\nSubject: a refund\n\nThe text of a refund.")
	payload, warning := w.heard(found[1])
	platformWants(t, "the second", payload, "Subject: Zażółć\nAttachment, not included: scan.pdf (application/pdf)\n\n5 €")
	platformSays(t, warning, "An email", "left out")
	platformWants(t, "surface", w.api("GET /runs/"+found[0].RunID, "").text("surface"), "mailbox")
	w.dovecot.As("help", func(client *imapclient.Client) error {
		status, err := client.Status("INBOX", &imap.StatusOptions{NumUnseen: true}).Wait()
		if err == nil {
			platformWants(t, "unread", *status.NumUnseen, 5)
		}
		return err
	})

	w.Stop()
	var flood []string
	for i := range 23 {
		flood = append(flood, mailAbout(fmt.Sprint("order ", i)))
	}
	w.dovecot.Deliver("help", "INBOX", flood...)
	w.Restart()
	w.check(tr, "")
	statuses = append(statuses, mailRuns(23)...)
	platformWants(t, "the last", w.deliveries(tr, statuses...)[26].Subject, "order 22")

	w.api("PATCH /triggers/"+tr.ID, `{"enabled":false}`)
	w.dovecot.Deliver("help", "INBOX", mailAbout("the pause"))
	w.api("PATCH /triggers/"+tr.ID, `{"enabled":true}`)
	w.dovecot.Deliver("help", "INBOX", mailAbout("the time after"))
	w.check(tr, "")
	platformWants(t, "after a pause", w.deliveries(tr, append(statuses, run.Completed)...)[27].Subject, "the time after")
	platformOmits(t, w.Logs()+string(w.api("GET /triggers", ""))+string(w.api("GET /audit-events", "")), "pä55")
}

func TestAMailboxsServerAndCredential(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, "plain")
	const folder = "Zgłoszenia"
	w.dovecot.As("help", func(client *imapclient.Client) error { return client.Create(folder, nil).Wait() })
	tr := w.mailbox(w.dovecot.StartTLS, "help", mailPassword, triggerFields{"security": "starttls", "folder": folder})
	w.dovecot.Deliver("help", folder, mailAbout("before"))
	w.check(tr, "")

	// A folder that is made anew has another UIDVALIDITY, and its numbers begin again.
	w.dovecot.As("help", func(client *imapclient.Client) error {
		return errors.Join(client.Delete(folder).Wait(), client.Create(folder, nil).Wait())
	})
	w.dovecot.Deliver("help", folder, mailAbout("restored 1"), mailAbout("restored 2"))
	w.check(tr, "")
	w.dovecot.Deliver("help", folder, mailAbout("after"))
	w.check(tr, "")
	found := w.deliveries(tr, run.Completed, routine.NotStarted, run.Completed)
	platformSays(t, found[1].Problem+found[2].Subject, "renumbered", "after")

	route := "PATCH /mailbox-triggers/" + tr.ID
	for _, c := range []struct{ change, problem string }{
		{`{"folder":"Missing"}`, "no such folder"}, {`{"security":"tls"}`, "did not begin TLS"}, {`{"security":"starttls","password":"wrong"}`, "refused the sign-in"},
	} {
		platformSays(t, w.trigger(route, c.change).Mailbox.Problem, c.problem)
	}
	w.answers(w.OwnerKey, route, `{"security":"none"}`, http.StatusUnprocessableEntity, "body.security")
	w.answers(w.OwnerKey, route, `{"host":"imaps://mail.example.com:993"}`, http.StatusBadRequest, "no scheme or port")
	w.answers(w.OwnerKey, route, `{"poll_seconds":1}`, http.StatusBadRequest, "body.poll_seconds")
	unlisted := new(kit.Server).Start(t)
	w.answers(w.OwnerKey, route, kit.JSON(kit.MailboxAt(strings.Split(unlisted.URL(), "/")[2], "help")), http.StatusBadRequest, "--allowed-hosts")

	tr = w.mailbox(w.dovecot.TLS, "sales", mailPassword)
	moved := w.trigger("PATCH /mailbox-triggers/"+tr.ID, kit.JSON(kit.MailboxAt(w.relay.address, "sales")))
	w.answers(w.OwnerKey, "POST /mailbox-triggers/"+tr.ID+"/check", "", http.StatusConflict, "has no credential")
	tr = w.mailbox(w.dovecot.TLS, "sales", mailPassword)
	w.SQL(`UPDATE mailboxes SET port = $1 WHERE trigger_id = $2`, moved.Mailbox.Port, tr.ID)
	w.check(tr, "has no credential")
	platformWants(t, "at another address", [2]any{moved.Mailbox.Credential, w.relay.connections.Load()}, [2]any{trigger.NoCredential, int32(0)})

	tr = w.mailbox(w.dovecot.TLS, "sales", mailPassword)
	w.Settings.CAFile = ""
	w.Restart()
	w.check(tr, "certificate is not trusted")
	w.Settings.AllowedHosts = nil
	w.Restart()
	w.check(tr, "may not be reached")
}

func TestABadReplyRollsBackThatMailboxOnly(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, "plain")
	spoilt, sound := w.mailbox(w.relay.address, "help", mailPassword), w.mailbox(w.dovecot.TLS, "sales", mailPassword)
	w.dovecot.Deliver("help", "INBOX", mailAbout("one"), mailAbout("two"), mailAbout("two"))
	for i, spoil := range []func(piece []byte, at int) ([]byte, bool){
		func(piece []byte, at int) ([]byte, bool) { return piece[:at], true },
		func([]byte, int) ([]byte, bool) {
			return []byte("* 2 FETCH (UID nonsense " + kit.DovecotPassword + "\r\n"), false
		},
		func(piece []byte, _ int) ([]byte, bool) {
			return bytes.Replace(piece, []byte("BODY["), []byte("BINARY["), 1), true
		},
	} {
		w.relay.spoil.Store(new(func(piece []byte) ([]byte, bool) {
			if at := bytes.Index(piece, []byte("text of two")); at >= 0 {
				return spoil(piece, at)
			}
			return piece, false
		}))
		platformOmits(t, w.api("GET /me/notices", ""), "mailbox.failing")
		w.check(spoilt, "malformed, refused or cut short")
		w.dovecot.Deliver("sales", "INBOX", mailAbout(fmt.Sprint("lead ", i)))
		w.check(sound, "")
	}
	w.deliveries(spoilt)
	w.deliveries(sound, mailRuns(3)...)
	w.relay.spoil.Store(nil)

	// The database refuses first the last of the mail, and then the position, which the other mailbox has already.
	for _, columns := range []string{"trigger_deliveries (subject)", "mailboxes (last_uid)"} {
		w.SQL(`CREATE UNIQUE INDEX obstacle ON ` + columns)
		w.check(spoilt, "Jackfield failed")
		w.deliveries(spoilt)
		w.SQL(`DROP INDEX obstacle`)
	}
	w.check(spoilt, "")
	w.check(spoilt, "")
	w.deliveries(spoilt, mailRuns(3)...)
	platformOmits(t, w.Logs(), "pä55")
	notices := w.api("GET /me/notices", "")
	platformSays(t, notices, "A mailbox of helper cannot be read", spoilt.ID)
	platformWants(t, "notices of five failures", strings.Count(string(notices), "mailbox.failing"), 1)
}

func TestASilentMailServerHoldsUpOnlyItsAccount(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, "plain")
	first, second := w.mailbox(w.relay.address, "help", mailPassword), w.mailbox(w.relay.address, "Help", mailPassword)
	other := w.mailbox(w.dovecot.TLS, "sales", mailPassword)
	w.dovecot.Deliver("help", "INBOX", mailAbout("waiting"))
	w.dovecot.Deliver("sales", "INBOX", mailAbout("a lead"))
	speaks := make(chan struct{})
	w.relay.spoil.Store(new(func(piece []byte) ([]byte, bool) {
		<-speaks
		return piece, false
	}))
	w.makeDue(first)
	kit.Eventually(t, "the poll", func() bool { return w.relay.connections.Load() == 3 })
	w.makeDue(second, other)
	w.deliveries(other, run.Completed)
	for _, path := range []string{"/healthz", "/readyz"} {
		platformWants(t, path, w.HTTP("", http.MethodGet, path, "").Status, http.StatusOK)
	}
	docs := w.api("GET /mcp-connections", "").text("items", 0, "id")
	platformWants(t, "a server's check", w.api("POST /mcp-connections/"+docs+"/test", "").text("last_status"), "ok")
	platformWants(t, "connections to the account", w.relay.connections.Load(), 3)

	w.Stop() // It does not wait for the server, and gives the lock back.
	close(speaks)
	w.Restart()
	w.deliveries(first, run.Completed)
	w.deliveries(second, run.Completed)
}

func TestAMailboxSignsInWithATokenForItsHost(t *testing.T) {
	t.Parallel()
	for _, mechanism := range []string{"oauthbearer", "xoauth2"} {
		t.Run(mechanism, func(t *testing.T) {
			t.Parallel()
			w := newMailWorld(t, "plain "+mechanism)
			provider := w.dovecot.Provider
			provider.AddClient("mail-client", "its-own-secret")
			tr := w.mailbox(w.dovecot.TLS, "help")
			route := "POST /mailbox-triggers/" + tr.ID + "/oauth"
			consent := func() string {
				page := w.api(route, kit.JSON(trigger.MailSignIn{Issuer: provider.Issuer(), ClientID: "mail-client", ClientSecret: "its-own-secret"})).text("authorization_url")
				platformSays(t, page, "resource="+url.QueryEscape("imap://"+w.dovecot.TLS))
				return kit.JSON(triggerFields{"callback_url": provider.Consent(page, "help")})
			}
			answer := consent()
			w.answers(w.Join("ada", "admin").Key, route+"/complete", answer, http.StatusBadRequest, "begun by someone else")
			if m := w.trigger(route+"/complete", answer).Mailbox; m.Credential != trigger.OAuth || m.Problem != "" {
				t.Fatalf("got %+v", m)
			}
			w.answers(w.OwnerKey, route+"/complete", answer, http.StatusBadRequest, "has been used")
			w.dovecot.Deliver("help", "INBOX", mailAbout("one"))
			w.check(tr, "")
			platformWants(t, "refreshes", len(provider.Got("refresh_token")), 0)

			// Each refresh token works once, so the second refresh shows that the first was stored, though its poll failed.
			provider.EndAccess()
			platformSays(t, w.trigger("PATCH /mailbox-triggers/"+tr.ID, `{"folder":"Missing"}`).Mailbox.Problem, "no such folder")
			provider.EndAccess()
			provider.Script(func(s *kit.ProviderScript) {
				s.Reply = func(token map[string]any) any { token["expires_in"] = 1; return token }
			})
			w.api("PATCH /mailbox-triggers/"+tr.ID, `{"folder":"INBOX"}`)
			w.dovecot.Deliver("help", "INBOX", mailAbout("two"))
			kit.Eventually(t, "a refresh ahead of expiry", func() bool { w.check(tr, ""); return len(provider.Got("refresh_token")) > 2 })
			w.deliveries(tr, mailRuns(2)...)
			platformOmits(t, w.Logs()+string(w.api("GET /triggers", ""))+string(w.api("GET /audit-events", "")), append(provider.Tokens(), "its-own-secret")...)
			provider.EndGrants()
			w.check(tr, "sign in again")

			answer = consent()
			moved := w.trigger("PATCH /mailbox-triggers/"+tr.ID, kit.JSON(kit.MailboxAt(w.relay.address, "help")))
			w.answers(w.OwnerKey, route+"/complete", answer, http.StatusBadRequest, "start it again")
			if moved.Mailbox.Credential != trigger.NoCredential || w.relay.connections.Load() != 0 || len(provider.Got("revoke")) == 0 {
				t.Errorf("after moving: %+v, with %d connections and %d revocations", moved.Mailbox, w.relay.connections.Load(), len(provider.Got("revoke")))
			}
		})
	}
}
