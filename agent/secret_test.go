package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/tool"
)

const canary, standIn = "c4nary-value", "{{secret:pin}}"

// pin is one secret, for the field named pin.
type pin struct{}

func (pin) Guide() string            { return "There is " + standIn + "." }
func (pin) Scrub(text string) string { return strings.ReplaceAll(text, canary, standIn) }

func (pin) Reveal(step agent.Step, text string) (string, error) {
	if step.Target.Name != "pin" && strings.Contains(text, standIn) {
		return "", errors.New("not there")
	}
	return strings.ReplaceAll(text, standIn, canary), nil
}

func TestSecretReachesItsFieldAndNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen strings.Builder
		watcher := agent.Hook{ToolCallResult: func(_ context.Context, step agent.Step, result tool.Result) error {
			fmt.Fprint(&seen, step, result)
			return nil
		}}
		f, m := &form{}, says(asks(fill("pin", standIn), fill("other", standIn)), asks(fill("last", "x")))
		run := f.start(t, agent.Config{Model: m, Task: "My PIN is " + canary, Secrets: pin{}, Hooks: []agent.Hook{watcher}})
		run.Approve(card(t, run, "pin", "other").ID)
		last := card(t, run, "last")
		run.Tell("It was " + canary)
		run.Decline(last.ID, "not "+canary)
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		want(t, "typed", f.typed, []string{"pin=" + canary})
		record, _ := json.Marshal(f.entries)
		sent := m.requests[len(m.requests)-1]
		wantIn(t, sent.System, pin{}.Guide())
		for where, text := range map[string]string{"record": string(record), "request": fmt.Sprint(sent.Messages), "hook": seen.String()} {
			wantIn(t, text, "The field shows "+standIn)
			if strings.Contains(text, canary) {
				t.Errorf("the value is in the %s: %s", where, text)
			}
		}
	})
}
