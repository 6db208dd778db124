package runs

import (
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	kit "github.com/jackfield-mcp/jackfield/internal/testkit"
)

// telegramWorld is a botWorld whose workspace is the forum CTEAM.
type telegramWorld struct {
	*botWorld
	bot *kit.TelegramBot
}

func newTelegramWorld(t *testing.T) *telegramWorld {
	t.Helper()
	telegram := new(kit.Telegram).Start(t)
	bot := telegram.NewBot("helper_bot")
	channel := bot.Channel("support")
	channel["group_id"] = telegramID("CTEAM")
	return &telegramWorld{newBotWorld(t, &telegramUsers{t: t, bot: bot, linking: map[string]int{}}, channel, telegram.Use), bot}
}

// telegramID gives each of chatUsers' names a number.
func telegramID(name string) string {
	id := fmt.Sprint(crc32.ChecksumIEEE([]byte(strings.TrimPrefix(name, "D"))))
	if strings.HasPrefix(name, "C") {
		return "-100" + id
	}
	return id
}

// telegramUsers begin a topic where Slack's would begin a thread.
type telegramUsers struct {
	t       *testing.T
	bot     *kit.TelegramBot
	topics  int
	linking map[string]int // how many of a private chat's messages came before its latest link
}

func (u *telegramUsers) Say(user, chat, thread, text string) string {
	u.t.Helper()
	if user != "UOUT" {
		u.bot.SetStatus(telegramID("CTEAM"), telegramID(user), map[bool]string{true: "restricted", false: "member"}[user == "UGUEST"])
	}
	if strings.HasPrefix(chat, "D") {
		thread = ""
	} else if text = "@" + u.bot.Name + " " + text; thread == "" {
		u.topics++
		thread = fmt.Sprint(u.topics)
	}
	u.bot.Say(telegramID(user), telegramID(chat), thread, text)
	u.bot.AwaitConfirmation()
	return thread
}

func (u *telegramUsers) Link(user, text string) string {
	u.t.Helper()
	id := telegramID(user)
	before := len(u.bot.Messages(id))
	u.bot.Say(id, id, "", "/link "+text)
	kit.Eventually(u.t, "the answer to /link", func() bool { return len(u.bot.Messages(id)) > before })
	u.linking[id] = before + 1
	return u.bot.Messages(id)[before].Text
}

func (*telegramUsers) Account(user string) []string {
	return []string{`"user_id":"` + telegramID(user) + `"`, `"service":"telegram"`}
}

func (u *telegramUsers) Press(user string, _ botMessage, value string) {
	u.t.Helper()
	platformWants(u.t, "the answer to a press", u.bot.Press(telegramID(user), value), "")
}

func (u *telegramUsers) PressIsRefused(user string, _ botMessage, value, why string) {
	u.t.Helper()
	platformSays(u.t, u.bot.Press(telegramID(user), value), why)
}

func (u *telegramUsers) Await(chat, text string) botMessage {
	u.t.Helper()
	return fromTelegram(chat, u.bot.Await(telegramID(chat), text))
}

func (u *telegramUsers) Messages(chat string) (messages []botMessage) {
	for _, m := range u.bot.Messages(telegramID(chat))[u.linking[telegramID(chat)]:] {
		messages = append(messages, fromTelegram(chat, m))
	}
	return messages
}

func fromTelegram(chat string, m kit.TelegramMessage) botMessage {
	return botMessage{Chat: chat, Thread: m.Thread, TS: m.ID, Text: m.Text, Code: m.Code, Buttons: m.Buttons, Notifies: m.Notifies, Unfurls: m.Unfurls}
}
