package anthropic_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	"chaperone/agent/tool"
	api "chaperone/internal/testkit/anthropictest"
)

func TestToolsetIsDeclaredOnlyWhereItIsAccepted(t *testing.T) {
	const toolset, desktop = "computer_toolset_20260801", "computer_screenshot computer_launch ask_user"
	for _, tc := range []struct{ model, offered, want string }{
		{sonnet, desktop, toolset + " computer_launch ask_user"},
		{"claude-opus-5", desktop, toolset + " computer_launch ask_user"},
		{"claude-opus-4-8", desktop, toolset + " computer_launch ask_user"},
		{"claude-opus-4-7", desktop, desktop},
		{"claude-haiku-4-5-20251001", desktop, desktop},
		{sonnet, "ask_user", "ask_user"},
		{sonnet, "computer_zoom computer", "computer_zoom computer"},
		{sonnet, "", ""},
	} {
		c := newTalk(t, done)
		c.use(anthropic.Options{Name: tc.model, APIKey: api.Key})
		c.request.Tools = specs(tc.offered)
		c.next()
		if got := strings.Join(c.sent().Tools, " "); got != tc.want {
			t.Errorf("%s with %q declared %q, want %q", tc.model, tc.offered, got, tc.want)
		}
	}
}

func TestMembersNotOnOfferAreDisabledAndOtherToolsKeepTheirSchema(t *testing.T) {
	c := newTalk(t, done)
	c.next()
	body := c.sent().Body
	if bytes.Count(body, []byte(`{"enabled":false}`)) != 15 || bytes.Contains(body, []byte(`"left_click":`)) {
		t.Errorf("want all members but two disabled: %s", body)
	}
	if !bytes.Contains(body, c.request.Tools[2].Schema()) {
		t.Errorf("the schema of ask_user is missing: %s", body)
	}
}

func callFor(t *testing.T, sent api.Call) tool.Call {
	t.Helper()
	reply := newTalk(t, calls(sent)).next()
	if reply.Stop != model.ToolUse || len(reply.Message.Calls) != 1 {
		t.Fatalf("got %+v", reply)
	}
	return reply.Message.Calls[0]
}

func TestNativeArgumentsBecomeFlatOnes(t *testing.T) {
	for _, tc := range []struct{ member, input, want string }{
		{"screenshot", "", `{}`},
		{"left_click", `{"coordinate": [412, 230], "text": "ctrl"}`, `{"modifiers":"ctrl","x":412,"y":230}`},
		{"triple_click", `{"coordinate": null, "text": ""}`, `{}`},
		{"mouse_move", `{"coordinate": "[-5, 2]"}`, `{"x":-5,"y":2}`},
		{
			"left_click_drag", `{"start_coordinate": [1, 2], "coordinate": [3, 4], "text": "shift"}`,
			`{"modifiers":"shift","start_x":1,"start_y":2,"x":3,"y":4}`,
		},
		{
			"scroll", `{"coordinate": [1, 2], "scroll_direction": "up", "scroll_amount": 3, "text": "ctrl"}`,
			`{"amount":3,"direction":"up","modifiers":"ctrl","x":1,"y":2}`,
		},
		{"type", `{"text": "Grüße 日本語"}`, `{"text":"Grüße 日本語"}`},
		{"key", `{"text": "ctrl+s", "repeat": 2}`, `{"repeat":2,"text":"ctrl+s"}`},
		{"zoom", `{"region": [1, 2, 3, 4]}`, `{"region":[1,2,3,4]}`},
		// What a member does not have is kept, for the agent to refuse.
		{"type", `{"text": "a", "coordinate": [1, 2]}`, `{"coordinate":[1,2],"text":"a"}`},
	} {
		got := callFor(t, api.Computer(tc.member, tc.input))
		if got.Name != "computer_"+tc.member || string(got.Args) != tc.want || got.Fault != "" {
			t.Errorf("%s %s became %s %s %s", tc.member, tc.input, got.Name, got.Args, got.Fault)
		}
	}
	if got := callFor(t, api.Tool("scroll", `{"text":"a"}`)); got.Name != "scroll" || string(got.Args) != `{"text":"a"}` {
		t.Errorf("an ordinary tool with a member's name became %s %s", got.Name, got.Args)
	}
}

func TestMalformedCallHasAFaultInTheModelsOwnTerms(t *testing.T) {
	for sent, want := range map[api.Call]string{
		api.Computer("left_click", `{"coordinate": [1]}`):            `"coordinate" of left_click must be [x, y]`,
		api.Computer("left_click", `{"coordinate": [1, 2, 3]}`):      "must be [x, y]",
		api.Computer("left_click", `{"coordinate": [null, null]}`):   "must be [x, y]",
		api.Computer("left_click", `{"coordinate": ""}`):             "must be [x, y]",
		api.Computer("left_click", `{"coordinate": [1, 2], "x": 3}`): `conflicts with "x"`,
		api.Computer("left_click_drag", `{"coordinate": [1, 2]}`):    `"start_coordinate" of left_click_drag is missing`,
		api.Computer("left_click", `{coordinate: [1, 2]}`):           "not a JSON object",
		api.Computer("left_click", `null`):                           "not a JSON object",
		api.Tool("ask_user", `[1]`):                                  "not a JSON object",
		api.Computer("teleport", `{}`):                               `no tool "teleport"`,
		{Toolset: "tablet", Name: "left_click"}:                      `no tool "left_click" in a toolset "tablet"`,
	} {
		if got := callFor(t, sent); !strings.Contains(got.Fault, want) {
			t.Errorf("%+v has the fault %q, want %q", sent, got.Fault, want)
		}
	}
}

// desk is a tool set that notes the arguments of what it performs.
type desk struct{ acted []string }

func (*desk) Specs() []tool.Spec                                      { return specs("computer_left_click") }
func (*desk) Inspect(context.Context, tool.Call) (tool.Target, error) { return tool.Target{}, nil }
func (*desk) Close() error                                            { return nil }

func (d *desk) Act(_ context.Context, call tool.Call, _ tool.Target, _ tool.Reveal) (tool.Result, error) {
	d.acted = append(d.acted, string(call.Args))
	return tool.Result{Text: "Clicked."}, nil
}

// supervise runs the real agent to its answer, declining any click at x = 2.
func supervise(t *testing.T, c *talk) (acted []string) {
	t.Helper()
	d := new(desk)
	run, err := agent.Start(t.Context(), agent.Config{
		Model: c.model, Task: "Click.", Tools: []tool.Set{d},
		Standing: func(r agent.Request) (agent.Answer, bool) {
			if r.Kind != agent.AskCalls || bytes.Contains(r.Steps[0].Call.Args, []byte(`"x":2`)) {
				return agent.Answer{Choice: agent.No, By: "test", Text: "not there"}, true
			}
			return agent.Answer{Choice: agent.Yes, By: "test"}, true
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	if outcome, err := run.Wait(); err != nil || outcome.Answer != done.Text {
		t.Fatalf("the run ended with %q, %v; rejected: %q", outcome.Answer, err, c.server.Rejections())
	}
	return d.acted
}

func click(x string) api.Call { return api.Computer("left_click", `{"coordinate": [`+x+`, 9]}`) }

func TestUnusableCallsRunNothingAndTheRunGoesOn(t *testing.T) {
	c := newTalk(t, calls(api.Computer("left_click", "{oops")), calls(api.Tool("format_disk", "{}")),
		api.Reply{Thinking: "Hmm.", Calls: []api.Call{api.Computer("left_click", `{"coordinate": [1`)}, Stop: "max_tokens"}, done)
	if acted := supervise(t, c); len(acted) > 0 {
		t.Errorf("%q ran", acted)
	}
	for i, want := range []string{"not a JSON object", "format_disk", "cut off"} {
		if got := c.server.Requests()[i+1].Last().Results[0]; !got.IsError || !strings.Contains(got.Text, want) {
			t.Errorf("the model was told %+v, want %q", got, want)
		}
	}
}

func TestCallAfterADeclinedOneDoesNotRunAndAllGetAResult(t *testing.T) {
	c := newTalk(t, calls(click("1"), click("2"), click("3")), done)
	if acted := supervise(t, c); !slices.Equal(acted, []string{`{"x":1,"y":9}`}) {
		t.Errorf("%q ran", acted)
	}
	got := c.sent().Last().Results
	if len(got) != 3 || got[0].IsError || !strings.Contains(got[1].Text, "not there") || !strings.HasPrefix(got[2].Text, "Not executed") {
		t.Errorf("got %+v", got)
	}
}
