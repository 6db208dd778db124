package channel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/jackfield-mcp/jackfield/internal/approval"
	"github.com/jackfield-mcp/jackfield/internal/catalog"
	"github.com/jackfield-mcp/jackfield/internal/db"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/guard"
	"github.com/jackfield-mcp/jackfield/internal/scan"
)

// A button's value is one of these, a space and the approval's id.
const approve, deny = "approve", "deny"

// card words an approval as it stands now.
func (l *line) card(ctx context.Context, id, language string) (Message, error) {
	t := wordsIn(language)
	a, err := l.Approvals.Shown(ctx, l.orgID, id)
	if fault.KindOf(err) == fault.NotFound {
		return Message{Text: t("This call no longer waits.")}, nil
	} else if err != nil {
		return Message{}, err
	}
	act, err := l.actOf(ctx, t, a)
	m := Message{Verbatim: exactly(a.Arguments, l.service.Limits.Verbatim)}
	switch a.Status {
	case approval.Pending:
		m.Text, m.Link = t("Approval needed: %s", act), l.Approvals.Link(id)
		// The other reasons only say that there is a rule.
		if slices.ContainsFunc(a.Reasons, func(r approval.Reason) bool { return r.Text == guard.HoldReason }) {
			m.Text += "\n" + t(guard.HoldReason)
		}
		if m.Buttons = []Button{{Label: t("Deny"), Value: deny + " " + id}}; m.Verbatim == "" {
			m.Text += "\n" + t("Its arguments are too long to show here. Read them, and approve, in the console.")
		} else {
			m.Buttons = append([]Button{{Label: t("Approve"), Value: approve + " " + id, IsPrimary: true}}, m.Buttons...)
		}
	case approval.Expired:
		m.Text = t("No longer waiting: %s", act)
	case approval.Denied:
		m.Text = t("Denied by %s: %s", oneLine(a.Decider), act)
	default:
		m.Text = t("Approved by %s: %s", oneLine(a.Decider), act)
	}
	return m, err
}

// actOf says what would be done, where and as whom: send in Gmail as Work.
func (l *line) actOf(ctx context.Context, t words, a approval.Approval) (string, error) {
	keys, err := db.All[string](ctx, l.DB.Read, `SELECT catalog_key FROM connections WHERE id = $1`, a.ConnectionID)
	service, _ := catalog.Lookup(cmp.Or(keys...))
	tool, where := oneLine(a.Tool), oneLine(cmp.Or(service.Name, a.Connection))
	switch {
	case a.Account != "":
		return t("%s in %s as %s", tool, where, oneLine(a.Account)), err
	case a.IsPersonal:
		return t("%s in %s as %s", tool, where, oneLine(a.Member)), err
	}
	return t("%s in %s", tool, where), err
}

// exactly returns JSON that has the value of the arguments and hides nothing, laid out if there is room; or "" if there is none.
func exactly(arguments []byte, room int) string {
	const mostBytesPerUnit = 3
	var compact, indented bytes.Buffer
	if json.Compact(&compact, arguments) != nil || compact.Len() > room*mostBytesPerUnit {
		return ""
	}
	_ = json.Indent(&indented, compact.Bytes(), "", "  ") // It is valid.
	for _, text := range []string{indented.String(), compact.String()} {
		var shown strings.Builder
		for _, r := range text {
			if !scan.IsInvisible(r) {
				shown.WriteRune(r)
				continue
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&shown, `\u%04x`, unit)
			}
		}
		if text = shown.String(); prefix(text, room) == text {
			return text
		}
	}
	return ""
}

// press decides an approval as the member who pressed, whose right to do so the operation checks.
func (l *line) press(ctx context.Context, from sender, value string) (Message, error) {
	t := wordsIn(from.language())
	if from.actor == nil {
		return Message{Text: "Only a linked member can decide this. Send me /link first."}, nil
	}
	// A client may send any value, so it must be one that a card of this channel offers.
	action, id, _ := strings.Cut(value, " ")
	isPosted, err := db.Any(ctx, l.DB.Read, `SELECT 1 FROM channel_posts WHERE approval_id = $1 AND approval_id <> '' AND channel_id = $2`, id, l.id)
	var card Message
	if isPosted {
		card, err = l.card(ctx, id, "")
	}
	if err != nil {
		return Message{}, err
	} else if !slices.ContainsFunc(card.Buttons, func(b Button) bool { return b.Value == value }) {
		return Message{Text: t("This call cannot be decided here, or no longer.")}, nil
	}

	if action == approve {
		_, err = l.Approvals.Approve(ctx, from.actor, id)
	} else {
		_, err = l.Approvals.Deny(ctx, from.actor, id, "")
	}
	switch l.postsDue.ring(); fault.KindOf(err) {
	case "":
		return Message{}, err
	case fault.NotFound:
		return Message{Text: t("You may not decide this call.")}, nil
	}
	return Message{Text: t("You cannot decide this call: %s.", t.refusal(err))}, nil
}
