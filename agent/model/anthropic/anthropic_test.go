package anthropic_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	"chaperone/agent/tool"
	api "chaperone/internal/testkit/anthropictest"
)

func TestReplyIsStreamedWithItsThinkingAndUsage(t *testing.T) {
	const text = "Grüße, 日本語 <b>and</b> more."
	c := newTalk(t, api.Reply{Thinking: "It is saved already.", Text: text})
	reply := c.next()
	if m := reply.Message; reply.Stop != model.Done || m.Text != text || m.Thinking != "It is saved already." {
		t.Errorf("got %+v", reply)
	}
	if len(c.pieces) < 2 || strings.Join(c.pieces, "") != text {
		t.Errorf("the pieces are %q", c.pieces)
	}
	want := model.Usage{Input: api.InputTokens, CacheWrite: api.CacheWriteTokens, CacheRead: api.CacheReadTokens, Output: api.OutputTokens}
	if reply.Usage != want {
		t.Errorf("the usage is %+v, want %+v", reply.Usage, want)
	}
	if sent := c.sent(); sent.System != "Be careful." || !bytes.Contains(sent.Body, []byte(`"display":"summarized"`)) {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestLongConversationKeepsItsThinkingAndItsCacheMarks(t *testing.T) {
	const turns = 6
	thoughtful := api.Reply{Thinking: "a < b & ü\u2028", Redacted: true, Text: "Looking.", Calls: []api.Call{screenshot}}
	c := newTalk(t, slices.Repeat([]api.Reply{thoughtful}, turns)...)
	for range turns {
		c.next()
		c.answer(result("Took a screenshot.", frame(t, 64, 48), false))
	}
	for marker, want := range map[string]int{`"type":"thinking"`: turns - 1, `"redacted_thinking"`: turns - 1, `"cache_control"`: 3} {
		if got := bytes.Count(c.sent().Body, []byte(marker)); got != want {
			t.Errorf("%s was sent %d times, want %d", marker, got, want)
		}
	}
	var body struct {
		Messages []struct{ Content json.RawMessage }
	}
	if err := json.Unmarshal(c.sent().Body, &body); err != nil {
		t.Fatal(err)
	}
	if last := body.Messages[len(body.Messages)-1].Content; !bytes.Contains(last, []byte("cache_control")) {
		t.Errorf("the newest message is not cached: %s", last)
	}
}

func TestResultsTakeTheFormThatTheAPIWants(t *testing.T) {
	note := api.Tool("ask_user", "{}")
	c := newTalk(t, calls(screenshot, note, note, screenshot, screenshot, note), done)
	c.next()
	small, large := frame(t, 64, 48), frame(t, 1366, 800)
	c.say("Also close it.")
	c.answer(result("Seen.", large, false), result("", small, false), result("", nil, true), result("It moved.", small, true),
		model.Result{NotReached: true}, model.Result{NotReached: true})
	c.next()

	images := func(f *tool.Frame) []api.Image { return []api.Image{{Size: f.Size, Data: f.JPEG}} }
	want := []api.Result{
		{Toolset: "computer", Text: "Seen.", Images: images(large)},
		{Images: images(small)},
		{IsError: true, Text: "The call failed."},
		{Toolset: "computer", IsError: true, Text: "It moved."},
		{Toolset: "computer", IsError: true, Text: "Not executed: an earlier computer action in this turn failed."},
		{IsError: true, Text: "Not executed: an earlier action in this turn failed."},
	}
	last := c.sent().Last()
	if !reflect.DeepEqual(last.Results, want) {
		t.Errorf("got %.40v\nwant %.40v", last.Results, want)
	}
	if !reflect.DeepEqual(last.Images, images(small)) || !strings.Contains(last.Text, "Also close it.") {
		t.Errorf("the failed call's frame or the user's text is missing: %q, %d images", last.Text, len(last.Images))
	}
	if got := bytes.Count(c.sent().Body, []byte(`"oversized_image":"error"`)); got != 2 {
		t.Errorf("%d images refuse scaling, want the 2 outside toolset results", got)
	}
}

func TestEveryStopLeavesAConversationThatCanGoOn(t *testing.T) {
	cut := []api.Call{screenshot, api.Computer("left_click", `{"coordinate": [4`)}
	for name, tc := range map[string]struct {
		reply  api.Reply
		want   model.Stop
		faults int
	}{
		"stop sequence":     {api.Reply{Text: "a", Stop: "stop_sequence"}, model.Done, 0},
		"empty":             {api.Reply{}, model.Done, 0},
		"only spaces":       {api.Reply{Text: "\n\n"}, model.Done, 0},
		"only thinking":     {api.Reply{Thinking: "Hmm."}, model.Done, 0},
		"no promised call":  {api.Reply{Text: "a", Stop: "tool_use"}, model.Done, 0},
		"cut in the text":   {api.Reply{Text: "a", Stop: "max_tokens"}, model.CutOff, 0},
		"cut in thinking":   {api.Reply{Thinking: "Hm", Stop: "max_tokens"}, model.CutOff, 0},
		"cut in a call":     {api.Reply{Thinking: "Hmm.", Calls: cut, Stop: "max_tokens"}, model.CutOff, 2},
		"cut before inputs": {api.Reply{Calls: []api.Call{api.Computer("left_click", "")}, Stop: "max_tokens"}, model.CutOff, 1},
		"paused":            {api.Reply{Thinking: "Hmm.", Text: "a", Stop: "pause_turn"}, model.Unfinished, 0},
		"refused":           {api.Reply{Calls: cut, Stop: "refusal", Explanation: "Policy."}, model.Refused, 0},
		"context full":      {api.Reply{Text: "a", Calls: cut, Stop: "model_context_window_exceeded"}, model.ContextFull, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := newTalk(t, tc.reply, api.Reply{Thinking: "Again.", Text: "b"}, done)
			reply := c.next()
			if reply.Stop != tc.want || reply.Explanation != tc.reply.Explanation || len(reply.Message.Calls) != tc.faults {
				t.Fatalf("got %+v", reply)
			}
			var results []model.Result
			for _, call := range reply.Message.Calls {
				if _, err := json.Marshal(call); err != nil || !strings.Contains(call.Fault, "cut off") {
					t.Errorf("%+v could run, or cannot be recorded: %v", call, err)
				}
				results = append(results, result(call.Fault, nil, true))
			}
			if reply.Stop != model.Unfinished {
				c.answer(results...)
				c.say("Go on.")
			}
			c.next()
			c.say("And then?")
			c.next()
		})
	}
}

func TestAnotherModelsConversationCanBeCarriedOn(t *testing.T) {
	c := newTalk(t, done)
	c.request.Messages = append(c.request.Messages, model.Message{Role: model.Assistant, Text: "Clicking.", Calls: []tool.Call{
		{ID: "a", Name: "computer_left_click", Args: json.RawMessage(`{"x":1}`)}, {ID: "b", Name: "ask_user"},
	}})
	c.answer(result("Clicked.", nil, false), result("Yes.", nil, false))
	c.next()
	want := []api.Call{api.Tool("computer_left_click", `{"x":1}`), api.Tool("ask_user", "{}")}
	if got := c.sent().Messages[1]; got.Text != "Clicking." || !slices.Equal(got.Calls, want) {
		t.Errorf("got %+v", got)
	}
}

func TestEnvironmentChangesNothing(t *testing.T) {
	other := api.New(t)
	t.Setenv("ANTHROPIC_BASE_URL", other.URL)
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "token")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: 1")
	c := newTalk(t, done)
	c.next()
	if got := c.sent().Header.Get("X-Extra"); got != "" {
		t.Errorf("a header came from the environment: %q", got)
	}
	if got := anthropic.New(anthropic.Options{Name: sonnet}).Info(); got != (model.Info{Name: sonnet, Recipient: "api.anthropic.com"}) {
		t.Errorf("got %+v", got)
	}
}

func TestBaseURLMayEndInV1AndNamesTheRecipient(t *testing.T) {
	c := newTalk(t, done)
	c.use(anthropic.Options{Name: sonnet, APIKey: api.Key + "\n", BaseURL: c.server.URL + "/v1/"})
	c.next()
	if got := c.model.Info().Recipient; "http://"+got != c.server.URL {
		t.Errorf("the recipient is %q", got)
	}
}
