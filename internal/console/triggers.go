package console

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/mailbox"
	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/run"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
)

const (
	triggersPath = trigger.PagePath
	// maxRepositoryPages bounds the suggestions. Any other repository can be typed.
	maxRepositoryPages = 5
)

func (c *console) addTriggers() {
	const one = triggersPath + "/{id}"
	c.handle("GET "+triggersPath, showTriggers)
	c.handle("GET "+triggersPath+"/new", showNewTrigger)
	c.handle("POST "+triggersPath, createTrigger)
	c.handle("GET "+triggersPath+"/repositories", suggestRepositories)
	c.handle("GET "+one, showTrigger)
	c.handle("POST "+one, amendTrigger(func(v *visit) trigger.Amendment {
		return trigger.Amendment{Name: new(v.form("name")), Prompt: new(v.form("prompt")), Events: new(v.listed("events"))}
	}))
	c.handle("POST "+one+"/switch", amendTrigger(func(v *visit) trigger.Amendment {
		return trigger.Amendment{Enabled: new(v.checked("enabled")), TakeOver: v.checked("take_over")}
	}))
	c.handle("POST "+one+"/delete", func(ctx context.Context, v *visit) error {
		if err := v.Triggers.Delete(ctx, v.actor, v.param("id")); err != nil {
			return err
		}
		return v.redirect(triggersPath, "The trigger is deleted.")
	})

	c.handle("POST "+one+"/secret", func(ctx context.Context, v *visit) error {
		rotated, err := v.Triggers.RotateSecret(ctx, v.actor, v.param("id"))
		if err != nil {
			return err
		}
		return v.showPart(triggerSecretDialog(rotated))
	})
	c.handle("GET "+one+"/github", showHookDialog)
	c.handle("POST "+one+"/github", func(ctx context.Context, v *visit) error {
		_, err := v.Triggers.Register(ctx, v.actor, v.param("id"), trigger.HookTarget{ConnectionID: v.form("connection_id"), Repository: v.form("repository")})
		return v.reloadUnless(err, "The hook is registered.")
	})
	c.handle("POST "+one+"/github/delete", func(ctx context.Context, v *visit) error {
		return v.reloadUnless(v.Triggers.Unregister(ctx, v.actor, v.param("id")), "The hook is removed from GitHub.")
	})

	c.handle("POST "+one+"/mailbox", saveMailbox)
	c.handle("POST "+one+"/check", func(ctx context.Context, v *visit) error {
		checked, err := v.Triggers.Check(ctx, v.actor, v.param("id"))
		if err == nil && checked.Mailbox.Problem != "" {
			return v.reload("")
		}
		return v.reloadUnless(err, "The mailbox was read.")
	})
	c.handle("POST "+one+"/oauth", beginMailboxSignIn)
	c.handle("GET "+trigger.CallbackPath, completeMailboxSignIn)
}

func triggerPath(tr trigger.Trigger) string { return triggersPath + "/" + tr.ID }

// listed returns the words of a field, between commas or spaces.
func (v *visit) listed(name string) []string {
	return strings.FieldsFunc(v.form(name), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func showTriggers(ctx context.Context, v *visit) error {
	triggers, err := v.Triggers.List(ctx, v.actor, v.paging())
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Triggers"), triggersPage(triggers))
}

func showNewTrigger(ctx context.Context, v *visit) error {
	agents, err := runnableAgents(ctx, v)
	if err != nil {
		return err
	}
	return v.showPart(newTriggerDialog(agents))
}

func createTrigger(ctx context.Context, v *visit) error {
	basics := trigger.Basics{Agent: v.form("agent"), Prompt: v.form("prompt"), Name: v.form("name")}
	if trigger.Kind(v.form("kind")) != trigger.Mail {
		made, err := v.Triggers.CreateWebhook(ctx, v.actor, trigger.NewWebhook{Basics: basics, Events: v.listed("events")})
		if err != nil {
			return err
		}
		return v.showPart(triggerSecretDialog(made))
	}
	options, err := v.mailboxOptions()
	if err != nil {
		return err
	}
	made, err := v.Triggers.CreateMailbox(ctx, v.actor, trigger.NewMailbox{Basics: basics, Host: v.form("host"), Username: v.form("username"), MailboxOptions: options})
	if err != nil {
		return err
	}
	return v.redirect(triggerPath(made), "")
}

// mailboxOptions keeps the credential if no password is typed. An empty port is the usual one.
func (v *visit) mailboxOptions() (trigger.MailboxOptions, error) {
	port, portErr := strconv.Atoi(cmp.Or(strings.TrimSpace(v.form("port")), "0"))
	seconds, secondsErr := strconv.Atoi(strings.TrimSpace(v.form("poll_seconds")))
	if portErr != nil {
		return trigger.MailboxOptions{}, fault.Field("port", "a port is a number from 1 to 65535")
	}
	options := trigger.MailboxOptions{Port: &port, Security: new(mailbox.Security(v.form("security"))), Folder: new(v.form("folder"))}
	if secondsErr == nil {
		options.PollSeconds = &seconds
	}
	if password := v.form("password"); password != "" {
		options.Password = &password
	}
	return options, nil
}

func saveMailbox(ctx context.Context, v *visit) error {
	options, err := v.mailboxOptions()
	if err == nil {
		_, err = v.Triggers.UpdateMailbox(ctx, v.actor, v.param("id"), trigger.MailboxChanges{Host: new(v.form("host")), Username: new(v.form("username")), MailboxOptions: options})
	}
	return v.reloadUnless(err, "Saved.")
}

func amendTrigger(read func(*visit) trigger.Amendment) handler {
	return func(ctx context.Context, v *visit) error {
		_, err := v.Triggers.Update(ctx, v.actor, v.param("id"), read(v))
		return v.reloadUnless(err, "Saved.")
	}
}

func showTrigger(ctx context.Context, v *visit) error {
	tr, err := v.Triggers.Get(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	deliveries, err := v.Triggers.Deliveries(ctx, v.actor, tr.ID, v.paging())
	if err != nil {
		return err
	}
	signInProblem := v.cookie(signInProblemCookie)
	if signInProblem != "" {
		v.setCookie(signInProblemCookie, "", 0)
	}
	return v.show(tr.Name, triggerPage(tr, deliveries, signInProblem))
}

func showHookDialog(ctx context.Context, v *visit) error {
	tr, err := v.Triggers.Get(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	found, err := v.Triggers.GitHubConnections(ctx, v.actor)
	if err != nil {
		return err
	}
	var connections []option
	for _, c := range found {
		connections = append(connections, option{c.ID, cmp.Or(c.Label, c.Name) + " · " + hostOf(c.API)})
	}
	return v.showPart(hookDialog(tr, connections))
}

func suggestRepositories(ctx context.Context, v *visit) error {
	var names []string
	for cursor, pages := new(""), 0; cursor != nil && pages < maxRepositoryPages; pages++ {
		page, err := v.Triggers.Repositories(ctx, v.actor, v.query("connection_id"), *cursor)
		if err != nil {
			return v.showPart(repositorySuggestions(names, v.problemsOf(err)[0].Message))
		}
		for _, r := range page.Items {
			if r.MayRegister {
				names = append(names, r.Name)
			}
		}
		cursor = page.NextCursor
	}
	return v.showPart(repositorySuggestions(names, ""))
}

func beginMailboxSignIn(ctx context.Context, v *visit) error {
	consent, err := v.Triggers.SignIn(ctx, v.actor, v.param("id"), trigger.MailSignIn{
		ClientID: v.form("client_id"), ClientSecret: v.form("client_secret"), Issuer: v.form("issuer"), Scopes: v.listed("scopes"), OmitResource: v.checked("omit_resource"),
	})
	if err != nil {
		return worded(ctx, err)
	}
	return v.sendTo(consent.AuthorizationURL)
}

func completeMailboxSignIn(ctx context.Context, v *visit) error {
	v.w.Header().Set("Referrer-Policy", "no-referrer")
	answer := v.r.URL.Query()
	tr, err := v.Triggers.Get(ctx, v.actor, trigger.IDInAnswer(answer))
	if err != nil {
		return err
	}
	if _, err := v.Triggers.CompleteSignIn(ctx, v.actor, tr.ID, answer); err != nil {
		v.setCookie(signInProblemCookie, v.problemsOf(worded(ctx, err))[0].Message, time.Minute)
	}
	return v.redirect(triggerPath(tr), "")
}

// triggerState returns the tone and the word of a trigger's badge.
func triggerState(tr trigger.Trigger) (tone string, word phrase) {
	switch m := tr.Mailbox; {
	case tr.OffReason != "":
		return "warn", "Paused"
	case !tr.Enabled:
		return "", "Paused"
	case m != nil && m.Credential == trigger.NoCredential:
		return "warn", "Needs a credential"
	case m != nil && m.Problem != "", tr.GitHub != nil && tr.GitHub.Problem != "":
		return "bad", "Needs attention"
	}
	return "good", "Listening"
}

// triggerSource says in a few words what a trigger listens to.
func triggerSource(ctx context.Context, tr trigger.Trigger) string {
	if tr.Mailbox != nil {
		return tr.Mailbox.Username
	} else if tr.GitHub != nil {
		return tr.GitHub.Repository
	}
	return t(ctx, "Webhook")
}

// runlessDeliveries words the statuses that are no run's.
var runlessDeliveries = map[run.Status]struct {
	Tone string
	Word phrase
}{
	trigger.Queued: {"info", "Queued"}, trigger.Paused: {"", "Paused"}, trigger.Filtered: {"", "Filtered"}, trigger.Started: {"", "Started"},
	routine.NotStarted: {"bad", "Not started"},
}

var credentialNames = map[trigger.CredentialKind]phrase{trigger.NoCredential: "None yet", trigger.Password: "Password", trigger.OAuth: "OAuth"}
