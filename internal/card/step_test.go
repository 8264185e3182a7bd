package card

import (
	"image"
	"slices"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestOnlyAPlainClickIntoTheSameFieldIsFoldedIntoItsTyping(t *testing.T) {
	box := image.Rect(0, 0, 90, 20)
	click := tool.Target{Action: "Click textbox 'A'", Gesture: tool.Click, Role: "textbox", Name: "A", Box: box}
	typing := tool.Target{Action: "Type 'x' into textbox 'A'", Gesture: tool.Type, Name: "A", Box: box}
	with := func(t tool.Target, change func(*tool.Target)) tool.Target {
		change(&t)
		return t
	}
	tools := map[string]string{click.Action: "browser_left_click", "Triple-click textbox 'A'": "browser_triple_click", typing.Action: "browser_type"}
	for name, c := range map[string]struct {
		targets []tool.Target
		rows    int
	}{
		"two fields":     {[]tool.Target{click, typing, click, typing}, 2},
		"one field":      {[]tool.Target{click, typing}, 2},
		"typing twice":   {[]tool.Target{click, typing, typing}, 2},
		"a triple click": {[]tool.Target{with(click, func(t *tool.Target) { t.Action = "Triple-click textbox 'A'" }), typing, click}, 3},
		"a warning":      {[]tool.Target{with(click, func(t *tool.Target) { t.Warnings = []string{"!"} }), typing, click}, 3},
		"a namesake":     {[]tool.Target{with(click, func(t *tool.Target) { t.Box = box.Add(box.Max) }), typing, click}, 3},
	} {
		var steps []agent.Step
		for _, target := range c.targets {
			steps = append(steps, agent.Step{Call: tool.Call{Name: tools[target.Action]}, Target: target})
		}
		rows := Of(agent.Request{Kind: agent.AskCalls, Steps: steps}).Compact().Steps
		if len(rows) != c.rows || !slices.ContainsFunc(rows, func(s Step) bool { return s.Of.Target.Action == typing.Action }) {
			t.Errorf("%s: %d rows, want %d", name, len(rows), c.rows)
		}
	}
}

func TestSeveralStepsCarryTheFirstClaimThatTheAgentMakes(t *testing.T) {
	c := Of(agent.Request{Kind: agent.AskCalls, Steps: []agent.Step{{}, {Intent: "Fill in the form"}, {Intent: "Send it"}}})
	if len(c.Facts) != 1 || c.Facts[0].Kind != Claim || c.Facts[0].Text != "Fill in the form" {
		t.Errorf("the facts are %+v", c.Facts)
	}
}

func TestOnlyAClickOnATickedBoxSaysThatTheTickGoes(t *testing.T) {
	for _, c := range []struct {
		call         string
		ticked, says bool
	}{{"browser_left_click", true, true}, {"computer_left_click", false, false}, {"browser_form_input", true, false}} {
		box := tool.Target{Gesture: tool.Click, Role: "checkbox", Context: tool.Context{Fields: []tool.Field{{Name: "Private", Own: true, Ticked: c.ticked}}}}
		facts := factsOf(agent.Step{Call: tool.Call{Name: c.call}, Target: box})
		if slices.ContainsFunc(facts, func(f Fact) bool { return f.Kind == Warning }) != c.says {
			t.Errorf("%+v: %+v", c, facts)
		}
	}
}
