package agent_test

import (
	"context"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func fills(fields ...string) (calls []tool.Call) {
	for _, field := range fields {
		calls = append(calls, fill(field, "x"))
	}
	return calls
}

func TestOneYesCoversARunOfStepsAndARiskyOneAsksByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		run.Submit(t.Context(), fills("a", "b", "pay", "c")...)
		run.Approve(card(t, run, "a", "b", "c").ID)
		risky := card(t, run, "pay")
		f.wantActed(t, "a", "b")
		run.Approve(risky.ID)
		f.wantActed(t, "a", "b", "pay", "c")

		verdicts := f.recorded(agent.EntryVerdict)
		want(t, "verdicts", len(verdicts), 4)
		want(t, "the second verdict", verdicts[1].By+": "+verdicts[1].Text, "user: approved together with step 1")
		want(t, "inspections", len(f.recorded(agent.EntryTarget)), 4)
		want(t, "forecasts", len(f.recorded(agent.EntryForecast)), 2)
	})
}

func TestRunOfStepsEndsAtWhatCannotBeShown(t *testing.T) {
	for name, third := range map[string]tool.Call{
		"refused": fill("no", "x"), "unplaced": fill("missing", "x"), "a look": call("look", "l"),
		"invalid": {Name: "fill"}, "unknown": call("nonsense", "n"),
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				run := (&form{}).start(t, agent.Config{})
				run.Submit(t.Context(), fill("a", "x"), fill("b", "x"), third, fill("c", "x"))
				card(t, run, "a", "b")
			})
		})
	}
}

func TestStepThatTurnsOutOtherwiseVoidsTheYesForTheRest(t *testing.T) {
	second := func(_ context.Context, step agent.Step) (agent.Verdict, error) {
		if step.Target.Name == "b" {
			return agent.Verdict{Decision: agent.Pause, Concern: agent.Unknown}, nil
		}
		return agent.Verdict{Decision: agent.Continue}, nil
	}
	for name, c := range map[string]struct {
		moved map[string]bool
		hooks []agent.Hook
	}{
		"its target":  {moved: map[string]bool{"b": true}},
		"its verdict": {hooks: []agent.Hook{{Name: "unforeseen", BeforeToolCall: second}}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := &form{moved: c.moved}
				run := f.start(t, agent.Config{Hooks: c.hooks})
				run.Submit(t.Context(), fills("a", "b", "c")...)
				run.Approve(card(t, run, "a", "b", "c").ID)
				run.Answer(agent.Answer{ID: card(t, run, "b", "c").ID, Choice: agent.Yes, OnlyFirst: true})
				card(t, run, "c")
				f.wantActed(t, "a", "b")
			})
		})
	}
}

func TestRunOfStepsCanBeTakenOneAtATimeOrDeclinedWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		run.Submit(t.Context(), fills("a", "b", "c")...)
		run.Answer(agent.Answer{ID: card(t, run, "a", "b", "c").ID, Choice: agent.Revise})
		run.Approve(card(t, run, "a").ID)
		run.Decline(card(t, run, "b").ID, "")

		run.Submit(t.Context(), fills("d", "e")...)
		run.Decline(card(t, run, "d", "e").ID, "")
		f.wantActed(t, "a")
	})
}

func TestYesToARunOfStepsEndsWithItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		turn := run.Submit(t.Context(), fills("a", "pay", "b")...)
		run.Approve(card(t, run, "a", "b").ID)
		card(t, run, "pay")
		turn.Cancel()
		run.Submit(t.Context(), fills("b")...)
		card(t, run, "b")
		f.wantActed(t, "a")
	})
}
