package cli

import (
	"fmt"

	"github.com/jackfield-mcp/jackfield/internal/routine"
	"github.com/jackfield-mcp/jackfield/internal/trigger"
	"github.com/jackfield-mcp/jackfield/internal/wire"
)

var triggers = kind{"trigger", []list{{"/triggers", "id", "name", "kind agent"}}}

var triggerInput = triggers.input("TRIGGER", "Its name or id.")

// isUnattended holds the surfaces of the conversations that no person began.
var isUnattended = map[string]bool{routine.Surface: true, string(trigger.Webhook): true, string(trigger.Mail): true}

var (
	triggersTable   = table{"triggers", "name kind agent enabled queued last_delivery_at=LAST id"}
	deliveriesTable = table{"deliveries", "created_at subject status repeats reason problem run_id=RUN"}
)

func printTrigger(v *invocation, reply wire.Object) error {
	return triggersTable.print(v.cmd, []wire.Object{reply})
}

func printTriggerSecret(v *invocation, reply wire.Object) error {
	printNote(v.cmd, "Post to %s, and sign with this secret. It is shown only now.", reply.Text("url"))
	return printText(v.cmd, reply.Text("secret"))
}

func printMailboxConsent(v *invocation, reply wire.Object) error {
	printNote(v.cmd, "Open this in a browser. If it does not end on the trigger's page, give the address where it ends to `jackfield triggers complete`.")
	return printText(v.cmd, reply.Text("authorization_url"))
}

// remarkTrigger says what keeps a trigger that was saved from working.
func remarkTrigger(v *invocation, reply wire.Object) error {
	mailbox := reply.Object("mailbox")
	if problem := reply.Object("github").Text("problem"); problem != "" {
		printNote(v.cmd, "It is saved, but its GitHub hook is out of date: %s. `jackfield triggers register` tries again.", oneLine(problem))
	} else if problem := mailbox.Text("problem"); problem != "" {
		printNote(v.cmd, "It is saved, but %s.", oneLine(problem))
	} else if mailbox.Text("credential") == "none" {
		printNote(v.cmd, "It reads no mail until it has a credential: see `jackfield triggers set-mailbox --password -` and `jackfield triggers sign-in`.")
	}
	return nil
}

func failUnlessMailboxWasRead(_ *invocation, reply wire.Object) error {
	if problem := reply.Object("mailbox").Text("problem"); problem != "" {
		return fmt.Errorf("the mailbox was not read: %s", oneLine(problem))
	}
	return nil
}
