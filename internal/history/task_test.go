package history

import (
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/config"
)

func TestStepFollowsOnlyAWholeValueThatIsData(t *testing.T) {
	values := []config.TaskValue{{Key: "Qty", Text: "100"}, {Key: "Who", Text: "Bob"}, {Key: "Both", Text: "Bob Ray"}, {Key: "Note", Text: "Yes"}}
	for before, want := range map[tool.Locator]tool.Locator{
		{Role: "button", Name: "Pick", In: "1001 · 100 · Bobby"}: {Role: "button", Name: "Pick", In: "1001 · 100 · Bobby"},
		{Role: "button", Name: "Bob", In: "Bob Ray · Bob"}:       {Role: "button", Name: "Bob", In: "${Both} · ${Who}"},
		{Role: "radio", Name: "Yes"}:                             {Role: "radio", Name: "Yes"},
		{Role: "link", Name: "Bob", In: "${x}"}:                  {Role: "link", Name: "${Who}", In: "$${x}"},
	} {
		if got := *withKeys(config.TaskStep{Find: &before}, values).Find; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}

	open := withKeys(config.TaskStep{Args: map[string][]string{"url": {"https://a.test/Bob/Bobs?q=Bob%20Ray"}}}, values)
	task, _ := config.Task{Goal: goalWithKeys("Ask Bob, not Bobby", values), Values: values}.With([]string{"Who=a/b", "Both=c&d e"})
	if got := task.Filled(open).Args["url"][0]; got != "https://a.test/a%2Fb/Bobs?q=c%26d%20e" || task.Title() != "Ask a/b, not Bobby" {
		t.Errorf("got %s, for %q", got, task.Title())
	}
}

func TestTaskKeepsToItsRow(t *testing.T) {
	task := config.Task{Goal: "Use {{password:1}}", Values: []config.TaskValue{{Key: "Who", Text: "Bob"}}, Steps: []config.TaskStep{
		{Tool: "browser_left_click", Find: &tool.Locator{Name: "Delete"}, Expect: &config.Expectation{Name: "Delete", In: "${Who}"}},
	}}
	play := PlayTask("it", task, 0, "")
	if plan := string(play.script.Turns[0].Calls[0].Args); strings.Contains(plan, "{{") {
		t.Errorf("the plan would ask for a password: %s", plan)
	}
	for row, want := range map[string]agent.Decision{"Bob": agent.Continue, "Ada": agent.Skip} {
		step := agent.Step{Call: task.Steps[0].Call(), Target: tool.Target{Name: "Delete", Context: tool.Context{Words: []string{row}}}}
		if step.Call.ID = callID(1, 0); play.Hook().Forecast(step).Decision != want {
			t.Errorf("in the row of %s: %+v", row, play.Hook().Forecast(step))
		}
	}
	tools := []tool.Spec{{Name: "browser_left_click"}}
	if blank, _ := task.With([]string{"Who= "}); task.Check(tools) != nil || blank.Check(tools) == nil || task.Check(nil) == nil {
		t.Error("a blank value or an unknown tool is taken, or a good task is not")
	}
}
