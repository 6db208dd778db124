package telegram

import (
	"encoding/json"
	"testing"
)

var helper = user{ID: 9, Username: "Helper_bot"}

const (
	inGroup  = `"chat":{"id":-1001,"type":"supergroup"},`
	inDirect = `"chat":{"id":5,"type":"private"},`
	toHelper = `"reply_to_message":{"from":{"id":9}},`
	ignored  = "(ignored)"
)

var messageCases = map[string]string{
	inGroup + `"text":"😀 @helper_BOT ask @ann","entities":[{"type":"mention","offset":3,"length":11},{"type":"mention","offset":19,"length":4}]`: "😀  ask @ann",

	inGroup + `"caption":"@helper_bot look","photo":[],"caption_entities":[{"type":"mention","offset":0,"length":11}]`: "look",
	inGroup + `"text":"/link@helper_bot AB","entities":[{"type":"bot_command","offset":0,"length":16}]`:                "/link AB",
	inGroup + `"text":"/link AB","entities":[{"type":"bot_command","offset":0,"length":5}]`:                            "/link AB",
	inGroup + `"text":"/start","entities":[{"type":"bot_command","offset":0,"length":6}]`:                              ignored,
	inGroup + toHelper + `"text":"/link@other_bot AB","entities":[{"type":"bot_command","offset":0,"length":15}]`:      ignored,
	inGroup + `"text":"@helper_bot2 hi","entities":[{"type":"mention","offset":0,"length":12}]`:                        ignored,
	inGroup + `"text":"@helper_bot","entities":[{"type":"code","offset":0,"length":11}]`:                               ignored,
	inGroup + `"text":"hi","entities":[{"type":"mention","offset":1,"length":99},{"type":"mention","offset":-1}]`:      ignored,
	inGroup + `"forward_origin":{},"text":"@helper_bot hi","entities":[{"type":"mention","offset":0,"length":11}]`:     ignored,
	inDirect + `"forward_origin":{},"text":"/link AB","entities":[{"type":"bot_command","offset":0,"length":5}]`:       "Forwarded message:\n/link AB",
	inGroup + `"reply_to_message":{"from":{"id":9},"forum_topic_created":{}},"is_topic_message":true,"text":"Lunch?"`:  ignored,

	inGroup + toHelper + `"text":"And?"`:                                  "And?",
	inGroup + toHelper + `"text":"And?","sender_chat":{"id":-1001}`:       ignored,
	inGroup + toHelper + `"text":"And?","from":{"id":6,"is_bot":true}`:    ignored,
	inGroup + `"reply_to_message":{"from":{"id":6}},"text":"Not for you"`: ignored,
	inDirect + `"voice":{}`:                                               "",
	inDirect + `"pinned_message":{}`:                                      ignored,
}

func eventIn(fields string) (text string, err error) {
	var m message
	err = json.Unmarshal([]byte(`{"message_id":3,"from":{"id":5},`+fields+`}`), &m)
	if e, isForUs := eventOf(helper, &m); isForUs {
		return e.Text, err
	}
	return ignored, err
}

func TestOnlyWhatAPersonAddressesToTheBotIsTaken(t *testing.T) {
	for fields, want := range messageCases {
		if got, err := eventIn(fields); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", fields, got, err, want)
		}
	}
}

func FuzzAMessageGivesNoMoreThanItHas(f *testing.F) {
	for fields := range messageCases {
		f.Add(fields)
	}
	f.Fuzz(func(t *testing.T, fields string) {
		if got, _ := eventIn(fields); len(got) > 3*len(fields)+len(ignored) { // A broken byte becomes three.
			t.Errorf("%s gave %q", fields, got)
		}
	})
}
