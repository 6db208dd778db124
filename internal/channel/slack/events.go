package slack

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/jackfield-mcp/jackfield/internal/channel"
)

// slackbot is Slack's own, whose messages look like a person's.
const slackbot = "USLACKBOT"

// eventOf returns what an envelope says that a person did, if it is meant for the bot.
func eventOf(e envelope, bot channel.Bot) (event channel.Event, ok bool) {
	switch e.Type {
	case "events_api":
		event, ok = messageOf(e.Payload, bot)
	case "slash_commands":
		event, ok = commandOf(e.Payload)
	case "interactive":
		event, ok = pressOf(e.Payload)
	}
	return event, ok && event.SenderID != ""
}

func messageOf(payload []byte, bot channel.Bot) (channel.Event, bool) {
	var callback struct {
		Event struct {
			Type, Subtype, User, Channel, Text, TS string
			BotID                                  string `json:"bot_id"`
			ChannelType                            string `json:"channel_type"`
			ThreadTS                               string `json:"thread_ts"`
		}
	}
	err := json.Unmarshal(payload, &callback)
	m := callback.Event
	isDirect := m.Type == "message" && m.ChannelType == "im"
	// The other subtypes are edits, deletions and the like.
	isWritten := slices.Contains([]string{"", "file_share", "thread_broadcast"}, m.Subtype) && m.BotID == "" && m.User != bot.ID && m.User != slackbot
	return channel.Event{
		// Not the event's id: a mention that is edited comes again under another.
		Kind: channel.Said, ID: m.Channel + " " + m.TS, SenderID: m.User, IsDirect: isDirect, Text: plainText(m.Text, bot.ID),
		Place: channel.Place{Chat: m.Channel, Thread: cmp.Or(m.ThreadTS, m.TS)},
	}, err == nil && isWritten && m.Channel != "" && m.TS != "" && (isDirect || m.Type == "app_mention")
}

func commandOf(payload []byte) (channel.Event, bool) {
	var c struct {
		Text      string
		UserID    string `json:"user_id"`
		UserName  string `json:"user_name"`
		ChannelID string `json:"channel_id"`
	}
	err := json.Unmarshal(payload, &c)
	// The app has one command, which a workspace that has a /link already may have renamed.
	return channel.Event{Kind: channel.Commanded, SenderID: c.UserID, Sender: c.UserName, Text: "/link " + c.Text, Place: channel.Place{Chat: c.ChannelID}}, err == nil
}

func pressOf(payload []byte) (channel.Event, bool) {
	var p struct {
		Type          string
		User, Channel struct{ ID string }
		Message       struct {
			ThreadTS string `json:"thread_ts"`
		}
		Actions []struct{ Value string }
	}
	if json.Unmarshal(payload, &p) != nil || p.Type != "block_actions" || len(p.Actions) != 1 {
		return channel.Event{}, false
	}
	return channel.Event{Kind: channel.Pressed, SenderID: p.User.ID, Text: p.Actions[0].Value, Place: channel.Place{Chat: p.Channel.ID, Thread: p.Message.ThreadTS}}, true
}

var (
	reference = regexp.MustCompile(`<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>`)
	unescaper = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
)

// plainText spells out a message's mentions and links, but for the bot's own mention.
func plainText(text, botID string) string {
	return unescaper.Replace(reference.ReplaceAllStringFunc(text, func(whole string) string {
		parts := reference.FindStringSubmatch(whole)
		switch sigil, target, label := parts[1], parts[2], parts[3]; {
		case sigil == "@" && target == botID:
			return ""
		case sigil == "!":
			return cmp.Or(label, "@"+target)
		case sigil != "":
			return sigil + cmp.Or(label, target)
		case label == "" || strings.HasSuffix(target, label): // Slack has made a link of what was typed.
			return cmp.Or(label, target)
		default:
			return label + " (" + target + ")"
		}
	}))
}
