package agent_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestDesktopStepsOfFormat1LoseTheirPasswords(t *testing.T) {
	var entries []agent.Entry
	step := func(name, args string, target tool.Target, result string) {
		n := len(entries)/3 + 1
		entries = append(entries,
			agent.Entry{Kind: agent.EntryCall, Step: n, Call: &tool.Call{Name: name, Args: json.RawMessage(args)}},
			agent.Entry{Kind: agent.EntryTarget, Step: n, Target: &target},
			agent.Entry{Kind: agent.EntryResult, Step: n, Result: &tool.Result{Text: result}})
	}
	long := strings.Repeat("plover-", 12)
	step("computer_type", `{"text":"Ada"}`, tool.Target{Action: "Type 'Ada' into text 'Name'", Gesture: tool.Type, Text: "Ada"}, "Typed 'Ada' into text 'Name'.")
	step("computer_type", `{"text":"`+long+`"}`,
		tool.Target{Action: "Type '" + long[:59] + "…' into password text", Gesture: tool.Type, Text: long, Password: true}, "Typed '"+long[:59]+"…' into password text.")
	step("computer_key", `{"text":"q 7"}`,
		tool.Target{Action: "Press q, then 7 on password text", Gesture: tool.Press, Keys: []tool.Chord{{"q"}, {"7"}}, Password: true}, "Pressed q, then 7 on password text.")
	before, _ := json.Marshal(entries)

	hidden, err := json.Marshal(agent.WithoutPasswords(entries))
	if err != nil {
		t.Fatal(err)
	}
	for _, left := range []string{"plover", "q 7", "then 7", `"q"`} {
		if strings.Contains(string(hidden), left) {
			t.Errorf("%s is left in %s", left, hidden)
		}
	}
	for _, kept := range []string{"Typed 'Ada' into text 'Name'.", "Typed a password into password text.", "Press a password on password text"} {
		if !strings.Contains(string(hidden), kept) {
			t.Errorf("%s is not in %s", kept, hidden)
		}
	}
	if after, _ := json.Marshal(entries); string(after) != string(before) {
		t.Error("the given entries were changed")
	}
}

func TestTextInAListOfStepsIsNotRecordedUnlessItsFieldWasMeasured(t *testing.T) {
	const steps = `[{"tool": "gone"}, {"tool": "browser_type", "args": {"text": "linnet-42"}}]`
	for _, list := range []string{steps, strconv.Quote(steps)} {
		d := &desk{}
		run := d.startWith(t, agent.RunSteps(), agent.Config{})
		if _, err := run.Submit(t.Context(), tool.Call{Name: agent.RunStepsTool, Args: []byte(`{"steps": ` + list + `}`)}).Wait(); err != nil {
			t.Fatal(err)
		}
		record, _ := json.Marshal(d.entries)
		reports, _ := json.Marshal(run.History())
		if kept := string(record) + string(reports); strings.Contains(kept, "linnet") {
			t.Errorf("a password may be in %s", kept)
		}
	}
}
