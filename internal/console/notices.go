package console

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/notice"
)

func (c *console) addNotices() {
	c.handle("GET /notices", func(ctx context.Context, v *visit) error {
		page, err := v.Notices.List(ctx, v.actor, notice.Filter{Language: v.speaker.Code, Paging: v.paging()})
		if err != nil {
			return err
		}
		return v.show(t(ctx, "Notices"), noticesPage(page))
	})
	c.handle("POST /notices/{id}/open", func(ctx context.Context, v *visit) error {
		n, err := v.Notices.Read(ctx, v.actor, v.param("id"))
		if err != nil {
			return err
		}
		return v.redirect(localPath(n.Path), "")
	})
	c.handle("POST /notices/read", func(ctx context.Context, v *visit) error { return v.reloadUnless(v.Notices.ReadAll(ctx, v.actor), "") })

	c.handle("GET "+notice.SettingsPath, func(ctx context.Context, v *visit) error {
		settings, err := v.Notices.Preferences(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.show(t(ctx, "Notices"), noticeSettingsPage(settings))
	})
	c.handle("POST "+notice.SettingsPath, chooseNotices)
	c.handle("POST "+notice.SettingsPath+"/test", func(ctx context.Context, v *visit) error {
		attempts, err := v.Notices.SendTest(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.showPart(testedDialog(attempts))
	})
	c.handle("POST "+notice.SettingsPath+"/webhook", func(ctx context.Context, v *visit) error {
		webhook, err := v.Notices.SetWebhook(ctx, v.actor, notice.NewWebhook{URL: v.form("url")})
		if err != nil {
			return err
		}
		return v.showPart(shownOnce(t(ctx, "Signing secret"), t(ctx, "Give this to the receiver at %s now. It is not shown again.", webhook.Host), webhook.Secret))
	})
	c.handle("POST "+notice.SettingsPath+"/webhook/remove", func(ctx context.Context, v *visit) error {
		return v.reloadUnless(v.Notices.RemoveWebhook(ctx, v.actor), "The webhook is removed.")
	})
}

// noticeTopic is a row of the table of choices.
type noticeTopic struct {
	Name        string
	Label, Hint phrase
	Chosen      *[]notice.Channel
}

func noticeTopics(c *notice.Choices) []noticeTopic {
	return []noticeTopic{
		{"outages", "Outages", "For admins, and the owners of agents that use the server.", &c.Outages},
		{"definitions", "Changed definitions", "For those who manage the server.", &c.Definitions},
		{"approvals", "Calls of others", "When you may approve them.", &c.Approvals},
		{"own_approvals", "Your own calls", "When they wait for your approval.", &c.OwnApprovals},
	}
}

func chooseNotices(ctx context.Context, v *visit) error {
	var choices notice.Choices
	for _, topic := range noticeTopics(&choices) {
		*topic.Chosen = []notice.Channel{}
		for _, channel := range v.r.PostForm[topic.Name] {
			*topic.Chosen = append(*topic.Chosen, notice.Channel(channel))
		}
	}
	_, err := v.Notices.Choose(ctx, v.actor, choices)
	return v.reloadUnless(err, "Saved.")
}

var channelLabels = map[notice.Channel]phrase{notice.App: "In the app", notice.Email: "By email", notice.Webhook: "By webhook"}

var noticeLooks = map[notice.Kind]struct{ Icon, Tone string }{
	notice.ServerRequested:    {"plug", "info"},
	notice.ServerApproved:     {"circle-check", "good"},
	notice.ServerDeclined:     {"x", "warn"},
	notice.ServerDown:         {"circle-alert", "bad"},
	notice.ServerRecovered:    {"circle-check", "good"},
	notice.DefinitionsChanged: {"file-text", "warn"},
	notice.CallHeld:           {"shield-check", "info"},
	notice.OwnCallHeld:        {"shield-check", "info"},
	notice.RoutineOff:         {"clock", "warn"},
	notice.TriggerOff:         {"zap", "warn"},
	notice.MailboxFailing:     {"zap", "warn"},
	notice.Test:               {"bell", ""},
}
