package console

import (
	"context"

	"github.com/jackfield-mcp/jackfield/internal/identity"
)

// channelPages are the tabs of Channels.
var channelPages = []place{
	{Path: "/channels/chat", Label: "Slack and Telegram", Needs: identity.ManageChannels},
	{Path: widgetsPath, Label: "Widgets", Needs: identity.ManageChannels},
	{Path: triggersPath, Label: "Triggers", Needs: identity.ManageChannels},
	{Path: "/channels/accounts", Label: "Your chat accounts"},
}

func showFirstChannels(ctx context.Context, v *visit) error {
	return v.redirect(offered(ctx, channelPages)[0].Path, "")
}
