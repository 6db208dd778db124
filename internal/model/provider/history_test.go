package provider_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jackfield-mcp/jackfield/internal/model"
	"github.com/jackfield-mcp/jackfield/internal/testkit/scripted"
)

func thoughtful(tool string) scripted.Reply {
	return scripted.Reply{Reasoning: "Hm.", Calls: []scripted.Call{{Tool: tool, Arguments: "{}"}}}
}

func signed(r scripted.Request) (all []bool) {
	for _, m := range r.Messages {
		if m.Role == "assistant" {
			all = append(all, m.Signed)
		}
	}
	return all
}

func TestAConversationMovesBetweenModelsInTheMiddleOfATurn(t *testing.T) {
	everyProvider(t, func(t *testing.T, first *talk) {
		first.offer("get", byID)
		first.step(scripted.Reply{Reasoning: "Secret thoughts.", Text: "Looking.", Calls: []scripted.Call{{Tool: "get", ID: "toolu_1"}, {Tool: "get"}}})
		first.answer(text("found"))
		for _, p := range model.Providers {
			next := talkTo(t, scripted.Start(t, p.Name))
			next.Request, next.endpoint.Model = first.Request, "another"
			next.Messages, next.Settings.ReasoningEffort = slices.Clone(first.Messages), "low"
			next.step(scripted.Say("Done."))
			equal(t, p.Name+": signed", signed(next.latest()), []bool{false})
			equal(t, p.Name+": results", next.latest().Results(), []string{"found", "found"})
			equal(t, p.Name+" saw the reasoning", strings.Contains(next.latest().Body, "Secret"), false)
		}
	})
}

func TestClaudeGetsBackOnlyThinkingWhosePrefixIsUnchanged(t *testing.T) {
	t.Parallel()
	c := talkTo(t, scripted.Start(t, model.Anthropic))
	step := func(want ...bool) {
		t.Helper()
		c.step(thoughtful("get"))
		c.answer(text("found"))
		equal(t, "signed", signed(c.latest()), want)
	}
	c.offer("get", byID)
	step()
	step(true)
	c.offer("get", byID, "connected", byID)
	step(false, false)
	step(false, false, true)
	c.System += " A server is down."
	step(false, false, false, false)
	step(false, false, false, false, true)
}

func TestThinkingWithoutTextGoesBackInItsOrder(t *testing.T) {
	t.Parallel()
	c := talkTo(t, scripted.Start(t, model.Anthropic))
	c.step(scripted.Reply{Conceals: true, Calls: []scripted.Call{{Tool: "get"}}})
	c.answer(text("found"))
	c.step(scripted.Say("Done."))
	has(t, c.latest().Body, `"content":[{"type":"redacted_thinking","data":"`, `"},{"type":"thinking","thinking":"","signature":"`)
}

func TestAConversationOutlivesItsSignatures(t *testing.T) {
	t.Parallel()
	for name, words := range map[string]string{
		model.Anthropic: "messages.1.content.0: Invalid `signature` in `thinking` block.",
		model.OpenAI:    "The encrypted content for item rs_1 could not be verified.",
		model.Gemini:    "Corrupted thought signature.",
	} {
		c, refusal := talkTo(t, scripted.Start(t, name)), scripted.Reply{Status: 400, Text: words}
		c.step(thoughtful("get"))
		c.answer(text("found"))
		_ = c.fails(words, refusal, refusal)
		c.step(refusal, scripted.Say("Done."))
		equal(t, name, signed(c.latest()), []bool{false})
	}
}

func TestAnOlderClaudeThinksByBudgetButNotFromTheMiddleOfATurn(t *testing.T) {
	t.Parallel()
	c := talkTo(t, scripted.Start(t, model.Anthropic))
	c.endpoint.Model, c.Settings = "claude-haiku-4-5", model.Settings{ReasoningEffort: "high", MaxOutputTokens: 4000, Temperature: new(0.5)}
	c.step(thoughtful("get"))
	has(t, c.latest().Body, `"budget_tokens":2000`)
	c.answer(text("found"))
	c.System = "Changed."
	c.step(scripted.Use("get", "{}"))
	equal(t, "signed", signed(c.latest()), []bool{true})

	c.answer(text("found"))
	c.endpoint.Model = "claude-opus-4-5"
	c.step(scripted.Say("Done."))
	equal(t, "thinking after a change of model", strings.Contains(c.latest().Body, "thinking"), false)
}

func TestSettingsAndCaching(t *testing.T) {
	everyProvider(t, func(t *testing.T, c *talk) {
		c.step(scripted.Say("Hi"))
		for _, unset := range []string{"temperature", "top_p", "effort", "tools", "prompt_cache_key"} {
			equal(t, unset+" was sent", strings.Contains(c.latest().Body, unset), false)
		}
		c.Settings, c.CacheKey = model.Settings{Temperature: new(0.0), TopP: new(0.9), MaxOutputTokens: 777}, strings.Repeat("key", 100)
		c.Messages = append(c.Messages, user("Again"))
		c.step(scripted.Say("Hi"))
		body := c.latest().Body
		switch has(t, body, `tokens":777`); c.Provider {
		case model.Anthropic:
			has(t, body, `"Be brief.","cache_control"`, `"Again","cache_control"`)
		case model.OpenAI:
			has(t, body, `"prompt_cache_key"`, `"store":false`)
			fallthrough
		default:
			has(t, body, `"temperature":0,`, `"top_p":0.9`)
		}
	})
}

func TestRepliesThatDidNotFinishLoseTheirCalls(t *testing.T) {
	everyProvider(t, func(t *testing.T, c *talk) {
		for _, stop := range []model.Stop{model.CutOff, model.Declined} {
			reply := c.step(scripted.Reply{Reasoning: "Hm.", Stop: stop, Calls: []scripted.Call{{Tool: "get", Arguments: `{"id":`}}})
			equal(t, "stop", reply.Stop, stop)
			equal(t, "calls", len(callsOf(reply.Message)), 0)
			c.Messages = append(c.Messages, user("Go on"))
		}
		equal(t, "an empty reply", c.step(scripted.Reply{}).Message.Text(), "")
		equal(t, "what the user said", c.latest().Last().Text, "Hello\n\nGo on\n\nGo on")
	})
}

func TestCallsWithRepeatedIDsBadArgumentsAndUnknownTools(t *testing.T) {
	everyProvider(t, func(t *testing.T, c *talk) {
		for range 2 {
			calls := callsOf(c.step(scripted.Reply{Calls: []scripted.Call{
				{ID: "same", Tool: "get", Arguments: `{"id":1}`}, {ID: "same", Tool: "get", Arguments: `{"id":2}`}, {Tool: "made up.tool", Arguments: `{"id":`},
			}}).Message)
			equal(t, "arguments", []string{calls[0].Arguments, calls[1].Arguments, calls[2].Arguments}, []string{`{"id":1}`, `{"id":2}`, `{"id":`})
			equal(t, "ids differ", calls[0].CallID != calls[1].CallID, true)
			c.answer()
		}
		c.step(scripted.Say("Done."))
		equal(t, "results", len(c.latest().Results()), 3)
	})
}

func TestACompatibleServerThatNumbersAndNamesNoCalls(t *testing.T) {
	t.Parallel()
	c := talkTo(t, scripted.Start(t, model.Compatible))
	c.endpoint.Key = ""
	reply := c.step(scripted.Reply{Status: 200, Body: `: comment

data: {"choices":[{"delta":{"reasoning":"Hm.","tool_calls":[{"function":{"name":"a","arguments":"{}"}},{"function":{"name":"a","arguments":"{\"n\":"}}]}}]}

data: {"choices":[{"delta":{"tool_calls":[{"function":{"name":"a","arguments":"{}}"}}]},"finish_reason":"stop"}]}

`})
	calls := callsOf(reply.Message)
	equal(t, "arguments", []string{calls[0].Arguments, calls[1].Arguments}, []string{`{}`, `{"n":{}}`})
	equal(t, "ids", calls[0].CallID != "" && calls[1].CallID != "" && calls[0].CallID != calls[1].CallID, true)
	equal(t, "reasoning", c.deltas[model.Reasoning], []string{"Hm."})
	equal(t, "a key", c.latest().Header.Values("Authorization"), nil)
}

func imagesIn(r scripted.Request) (n int) {
	for _, m := range r.Messages {
		n += m.Images
	}
	return n
}

// pictureHeader is a PNG that only claims a size, since encoding so many pixels is slow.
func pictureHeader(width, height uint32) model.Part {
	p := picture(1)
	data, _ := base64.StdEncoding.DecodeString(p.Data)
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	p.Data = base64.StdEncoding.EncodeToString(data)
	return p
}

func TestImagesReachAModelThatTakesThem(t *testing.T) {
	everyProvider(t, func(t *testing.T, c *talk) {
		c.step(scripted.Reply{Calls: []scripted.Call{{Tool: "shoot"}, {Tool: "shoot"}}})
		called := c.Messages
		sent := func(want int, note string, content ...model.Part) {
			t.Helper()
			c.Messages = slices.Clone(called)
			c.answer(content...)
			stored, _ := json.Marshal(c.Messages)
			c.step(scripted.Say("Seen."))
			equal(t, "images", imagesIn(c.latest()), want)
			has(t, c.latest().Body, note)
			after, _ := json.Marshal(c.Messages[:3])
			equal(t, "the stored conversation", string(after), string(stored))
		}
		good, mislabelled := picture(2), picture(3)
		mislabelled.MediaType, mislabelled.Data = "image/jpeg", mislabelled.Data[:8]+"\n"+mislabelled.Data[8:]
		sent(4, "caption", text("caption"), good, mislabelled)
		sent(0, "its format", model.Part{Kind: model.Image, MediaType: "image/svg+xml", Data: base64.StdEncoding.EncodeToString([]byte("<svg/>"))})
		gif := model.Part{Kind: model.Image, MediaType: "image/gif", Data: base64.StdEncoding.EncodeToString([]byte("GIF89a\x01\x00\x01\x00\x00\x00\x00;"))}
		if c.endpoint.Provider == model.Anthropic {
			sent(2, "image/gif", gif)
		} else {
			sent(0, "its format", gif)
		}
		sent(0, "cannot be read", model.Part{Kind: model.Image, MediaType: "image/png", Data: "%%%"})
		sent(0, "too large", picture(8001))
		sent(2, "image/png", pictureHeader(6400, 4800))
		if pastPatches := pictureHeader(6400, 4801); c.endpoint.Provider == model.OpenAI {
			sent(0, "too large", pastPatches)
		} else {
			sent(2, "image/png", pastPatches)
		}
		sent(20, "too many", slices.Repeat([]model.Part{good}, 11)...)
		c.endpoint.TakesImages = false
		sent(0, "takes no images", good)
	})
}

func TestAnyStoredConversationIsAccepted(t *testing.T) {
	everyProvider(t, func(_ *testing.T, c *talk) {
		words := rapid.SampledFrom([]string{"", " \n", "text", "\xff\x00"})
		ids := rapid.SampledFrom([]string{"", "a", "b", "call00001", "functions.get:0", strings.Repeat("x", 70)})
		content := rapid.OneOf(rapid.Map(words, text), rapid.Just(picture(1)))
		part := rapid.Custom(func(t *rapid.T) model.Part {
			p := content.Draw(t, "content")
			if kind := rapid.SampledFrom([]model.Kind{"", model.Reasoning, model.Call, model.Result}).Draw(t, "kind"); kind != "" {
				p = model.Part{
					Kind: kind, Text: p.Text, CallID: ids.Draw(t, "id"), Tool: ids.Draw(t, "tool"), Opaque: `{"signature":"theirs"}`,
					Arguments: rapid.SampledFrom([]string{"", "[]", "{", ` {"a":1}`, `{"a":"\ud800"}`}).Draw(t, "arguments"),
					Content:   rapid.SliceOfN(content, 0, 2).Draw(t, "result"), IsError: rapid.Bool().Draw(t, "failed"),
				}
			}
			return p
		})
		message := rapid.Custom(func(t *rapid.T) model.Message {
			return model.Message{Role: rapid.SampledFrom([]model.Role{model.User, model.Assistant, model.Tool}).Draw(t, "role"), Parts: rapid.SliceOfN(part, 0, 4).Draw(t, "parts")}
		})
		for seed := range 100 {
			c.Messages, c.System = rapid.SliceOfN(message, 0, 8).Example(seed), words.Example(seed)
			c.step(scripted.Say("Fine."))
		}
	})
}
