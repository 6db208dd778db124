package notice

import (
	"database/sql/driver"
	"strings"
	"unicode"

	"github.com/jackfield-mcp/jackfield/internal/console/locale"
	"github.com/jackfield-mcp/jackfield/internal/db"
)

// Kind says what has happened.
type Kind string

// The kinds.
const (
	ServerDown         Kind = "server.down"
	ServerRecovered    Kind = "server.recovered"
	DefinitionsChanged Kind = "definitions.changed"
	CallHeld           Kind = "call.held"
	OwnCallHeld        Kind = "own_call.held"
	ServerRequested    Kind = "server.requested"
	ServerApproved     Kind = "server.approved"
	ServerDeclined     Kind = "server.declined"
	RoutineOff         Kind = "routine.off"
	TriggerOff         Kind = "trigger.off"
	MailboxFailing     Kind = "mailbox.failing"
	Test               Kind = "test"
)

// Facts are what a notice says. They leave by mail and webhook, so none may be a secret or a call's arguments.
type Facts struct {
	ConnectionID string  `json:"connection_id,omitempty"`
	Connection   string  `json:"connection,omitempty"`
	Reason       string  `json:"reason,omitempty" doc:"Why a server is unavailable."`
	Since        db.Time `json:"since,omitzero" doc:"When its outage was first seen."`
	Changes      int     `json:"changes,omitempty" doc:"How many changed definitions wait."`
	ApprovalID   string  `json:"approval_id,omitempty"`
	Tool         string  `json:"tool,omitempty"`
	Account      string  `json:"account,omitempty" doc:"Which account would act, if it has a label or siblings."`
	Caller       string  `json:"caller,omitempty"`
	RoutineID    string  `json:"routine_id,omitempty"`
	TriggerID    string  `json:"trigger_id,omitempty"`
	Agent        string  `json:"agent,omitempty"`
}

// Value implements driver.Valuer.
func (f Facts) Value() (driver.Value, error) { return db.JSON(f) }

// Scan implements sql.Scanner.
func (f *Facts) Scan(src any) error { return db.ScanJSON(src, f) }

// tamed makes each text that a person or a server chose one short line, with nothing hidden in it.
func (f Facts) tamed() Facts {
	for _, text := range []*string{&f.Connection, &f.Reason, &f.Tool, &f.Account, &f.Caller} {
		*text = oneLine(*text)
	}
	return f
}

func oneLine(text string) string {
	const longest = 200
	var line []rune
	for _, r := range text {
		switch {
		case len(line) == longest:
			return string(line[:longest-1]) + "…"
		case unicode.IsSpace(r):
			r = ' '
		case !unicode.IsGraphic(r):
			r = unicode.ReplacementChar
		}
		line = append(line, r)
	}
	return string(line)
}

// phrase is an English printf format that has translations.
type phrase string

// word returns a notice's title and text in one language.
func word(speaker locale.Speaker, kind Kind, f Facts) (title, text string) {
	t := func(p phrase, args ...any) string { return speaker.Sprintf(string(p), args...) }
	var sentences []string
	say := func(p phrase, args ...any) { sentences = append(sentences, t(p, args...)) }
	const moment = "2006-01-02 15:04 MST"
	switch kind {
	case ServerDown:
		title = t("%s is unavailable", f.Connection)
		if locale.Knows(f.Reason) {
			f.Reason = t(phrase(f.Reason))
		}
		say("It has been failing since %s: %s.", f.Since.UTC().Format(moment), f.Reason)
		say("You will be told when it is back.")
	case ServerRecovered:
		title = t("%s is back", f.Connection)
		say("It answers again, after failing since %s.", f.Since.UTC().Format(moment))
	case DefinitionsChanged:
		title = t("%s has changed what it offers", f.Connection)
		say("%d changes wait for review, and reach no model until they are accepted.", f.Changes)
	case CallHeld, OwnCallHeld:
		title = t("%s on %s waits for approval", f.Tool, f.Connection)
		if kind == OwnCallHeld {
			say("The call was made in your name.")
		} else {
			say("The call was made in the name of %s.", f.Caller)
		}
		if f.Account != "" {
			say("It would act as %s.", f.Account)
		}
	case ServerRequested:
		title = t("%s waits to be approved", f.Connection)
		say("%s has asked for it.", f.Caller)
	case ServerApproved, ServerDeclined:
		if title = t("%s is approved", f.Connection); kind == ServerDeclined {
			title = t("%s is not approved", f.Connection)
		}
		if say("An admin has decided your request."); f.Reason != "" {
			say("Their note: %s", f.Reason)
		}
	case RoutineOff:
		title = t("A routine of %s was switched off", f.Agent)
		say("It ran with the rights of %s, who can no longer run that agent.", f.Caller)
	case TriggerOff:
		title = t("A trigger of %s was paused", f.Agent)
		say("It was paused because %s can no longer manage triggers or run the agent.", f.Caller)
	case MailboxFailing:
		title = t("A mailbox of %s cannot be read", f.Agent)
		say("Several tries in a row have failed, and the trigger's page says why. New mail waits on the server.")
	case Test:
		title = t("A test from Jackfield")
		say("Notices can reach you this way.")
	}
	return title, strings.Join(sentences, " ")
}
