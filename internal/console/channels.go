package console

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/channel"
	"github.com/jackfield-mcp/jackfield/internal/fault"
	"github.com/jackfield-mcp/jackfield/internal/identity"
)

const botsPath = "/channels/chat"

func (c *console) addChannels() {
	c.handle("GET /channels", showFirstChannels)
	c.handle("GET "+botsPath, showBots)
	c.handle("GET "+botsPath+"/new", showNewBot)
	c.handle("POST "+botsPath, createBot)
	c.handle("GET "+botsPath+"/{id}", showBot)
	c.handle("POST "+botsPath+"/{id}", changeBot(func(v *visit) channel.Changes {
		return channel.Changes{Audience: new(channel.Audience(v.form("audience"))), GroupID: new(v.form("group_id")), PublicAnswers: new(v.checked("public_answers"))}
	}))
	c.handle("POST "+botsPath+"/{id}/tokens", changeBot(func(v *visit) channel.Changes {
		return channel.Changes{BotToken: v.form("bot_token"), AppToken: v.form("app_token")}
	}))
	c.handle("POST "+botsPath+"/{id}/switch", changeBot(func(v *visit) channel.Changes { return channel.Changes{Enabled: new(v.checked("enabled"))} }))
	c.handle("POST "+botsPath+"/{id}/delete", func(ctx context.Context, v *visit) error {
		if err := v.Channels.Delete(ctx, v.actor, v.param("id")); err != nil {
			return err
		}
		return v.redirect(botsPath, "The channel is deleted.")
	})

	c.handle("GET "+channel.AccountsPath, func(ctx context.Context, v *visit) error {
		accounts, err := v.Channels.Accounts(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.show(t(ctx, "Your chat accounts"), linkedAccountsPage(accounts.Items))
	})
	c.handle("POST "+channel.AccountsPath, func(ctx context.Context, v *visit) error {
		code, err := v.Channels.NewCode(ctx, v.actor)
		if err != nil {
			return err
		}
		return v.showPart(linkCodeDialog(code))
	})
	c.handle("POST "+channel.AccountsPath+"/{id}/delete", func(ctx context.Context, v *visit) error {
		return v.reloadUnless(v.Channels.Unlink(ctx, v.actor, v.param("id")), "The account is unlinked.")
	})
}

func showBots(ctx context.Context, v *visit) error {
	bots, err := v.Channels.List(ctx, v.actor, v.paging())
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Slack and Telegram"), botsPage(bots))
}

func showNewBot(ctx context.Context, v *visit) error {
	service := v.Channels.Service(v.query("service"))
	if err := v.actor.Require(identity.ManageChannels); err != nil {
		return err
	} else if service.Name == "" {
		return fault.NoSuch("channel")
	}
	agents, err := runnableAgents(ctx, v)
	if err != nil {
		return err
	}
	return v.show(t(ctx, "Connect %s", service.Name), newBotPage(service, agents))
}

func createBot(ctx context.Context, v *visit) error {
	c, err := v.Channels.Create(ctx, v.actor, channel.NewChannel{
		Service: v.form("service"), Agent: v.form("agent"), BotToken: v.form("bot_token"), AppToken: v.form("app_token"),
		Audience: channel.Audience(v.form("audience")), GroupID: v.form("group_id"), PublicAnswers: v.checked("public_answers"),
	})
	if err != nil {
		return err
	}
	return v.redirect(botPath(c), "")
}

func showBot(ctx context.Context, v *visit) error {
	c, err := v.Channels.Get(ctx, v.actor, v.param("id"))
	if err != nil {
		return err
	}
	return v.show(c.Bot, botPage(c, v.Channels.Service(c.Service)))
}

func changeBot(changes func(*visit) channel.Changes) handler {
	return func(ctx context.Context, v *visit) error {
		_, err := v.Channels.Update(ctx, v.actor, v.param("id"), changes(v))
		return v.reloadUnless(err, "Saved.")
	}
}

func botPath(c channel.Channel) string { return botsPath + "/" + c.ID }

// chatPlace names a service, and the workspace in it if there is one.
func chatPlace(ctx context.Context, service, workspace string) string {
	name := visitOf(ctx).Channels.Service(service).Name
	if workspace == "" {
		return name
	}
	return name + " · " + workspace
}

var audienceNames = map[channel.Audience]phrase{channel.Members: "Linked members only", channel.Visitors: "Members and visitors", channel.Workspace: "The whole workspace"}
