package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func with(hooks ...agent.Hook) []agent.Hook { return append(slices.Clone(allowAll), hooks...) }

func TestStepHooksSurroundACallAndReadTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, reply := &desk{}, asks(call("look", "a"), call("press", "b"))
		reply.Message.Thinking = "hm"
		var seen []string
		hook := agent.Hook{
			StepStart: func(context.Context, agent.Step) error { d.note("START"); return nil },
			StepEnd: func(ctx context.Context, r agent.Report) error {
				run := agent.RunOf(ctx)
				d.note("END")
				seen = append(seen, fmt.Sprint(run.Task(), run.Config().Model.Info().Name, len(run.History()), r.Thinking, r.Output, len(r.Actions), r.Result.Text))
				return nil
			},
		}
		run := d.start(t, agent.Config{Model: says(reply), Hooks: with(hook)})
		orPanic(run.Wait())
		if log := strings.Join(d.log, " "); !strings.Contains(log, "call START INSPECT target verdict start ACT result END call") {
			t.Errorf("order: %s", log)
		}
		if want := []string{"the taskm1hmbecause2Looked.", "the taskm2hmbecause2Did {}"}; !slices.Equal(seen, want) {
			t.Errorf("the hook saw %q", seen)
		}
		if run.History()[0].Result.Frame != nil {
			t.Error("the history keeps frames")
		}
	})
}

func TestHookOfASubmittedCallHasTheValuesOfStartsContext(t *testing.T) {
	type key struct{}
	var got string
	run := orPanic(agent.Start(context.WithValue(t.Context(), key{}, "mine"), agent.Config{
		Tools: []tool.Set{&desk{}},
		Hooks: []agent.Hook{{StepStart: func(ctx context.Context, _ agent.Step) error {
			got, _ = ctx.Value(key{}).(string)
			return nil
		}}},
	}))
	defer run.Close()
	if orPanic(run.Submit(context.Background(), call("look", "a")).Wait()); got != "mine" {
		t.Errorf("the value is %q", got)
	}
}

func TestFailingStepStartBlocksAndFailingStepEndIsOnlyNoted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		hook := agent.Hook{
			Name: "mine",
			StepStart: func(_ context.Context, step agent.Step) error {
				if step.Call.ID == "b" {
					panic("oops")
				}
				return map[string]error{"a": errors.New("no")}[step.Call.ID]
			},
			StepEnd: func(context.Context, agent.Report) error { panic("oops") },
		}
		run := d.start(t, agent.Config{Model: says(asks(call("press", "a")), asks(call("press", "b")), asks(call("press", "c"))), Hooks: with(hook)})
		orPanic(run.Wait())
		d.wantActed(t, "c")
		if verdict := d.recorded(agent.EntryVerdict)[1]; verdict.Fate != agent.Skipped || verdict.By != "mine" || len(d.recorded(agent.EntryNote)) != 3 {
			t.Errorf("verdict %+v, notes %+v", verdict, d.recorded(agent.EntryNote))
		}
	})
}

func TestHookPausesTheRunAndQueuesATask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, m := &desk{}, says(asks(call("press", "a")))
		run := d.start(t, agent.Config{Model: m, Hooks: with(agent.Hook{StepStart: func(ctx context.Context, _ agent.Step) error {
			agent.RunOf(ctx).Pause()
			agent.RunOf(ctx).Queue("another")
			return nil
		}})})
		d.wantActed(t)
		run.Resume()
		orPanic(run.Wait())
		d.wantActed(t, "a")
		if len(m.requests) != 3 || m.lastSent().Text != "another" || run.Task() != "another" || d.recorded(agent.EntryInstruction)[0].Text != "another" {
			t.Errorf("after %d requests the model was told %q", len(m.requests), m.lastSent().Text)
		}
		if run.Queue("late") {
			t.Error("a run that has ended took a task")
		}
	})
}

func TestHooksOwnCallIsJudgedAndRecordedAndGoesOneLevelDeep(t *testing.T) {
	for _, at := range []string{"start", "before", "end"} {
		synctest.Test(t, func(t *testing.T) {
			d := &desk{}
			var tooDeep error
			submit := func(ctx context.Context, now string, step agent.Step) (err error) {
				if now == at {
					if _, err = agent.RunOf(ctx).Submit(ctx, call("press", "inner")).Wait(); step.Hook != "" {
						tooDeep, err = err, nil
					}
				}
				return err
			}
			run := d.start(t, agent.Config{Model: says(asks(call("look", "outer"))), Hooks: []agent.Hook{{
				Name:      "mine",
				StepStart: func(ctx context.Context, step agent.Step) error { return submit(ctx, "start", step) },
				StepEnd:   func(ctx context.Context, r agent.Report) error { return submit(ctx, "end", r.Step) },
				BeforeToolCall: func(ctx context.Context, step agent.Step) (agent.Verdict, error) {
					return consent.Policy{}.Judge(step, consent.Memory{}), submit(ctx, "before", step)
				},
			}}})
			request := pending(t, run, agent.AskCalls)
			if slices.Contains(d.acted, "inner") || request.Steps[0].Hook != "mine" {
				t.Fatalf("%s: ran %q, and asks about %+v", at, d.acted, request.Steps[0])
			}
			run.Approve(request.ID)
			orPanic(run.Wait())
			if calls := d.recorded(agent.EntryCall); len(d.acted) != 2 || len(calls) != 2 || calls[1].By != "mine" || tooDeep == nil {
				t.Errorf("%s: ran %q, recorded %+v; a level deeper: %v", at, d.acted, calls, tooDeep)
			}
		})
	}
}

func TestHooksOwnCallVoidsTheYesToLaterSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{Hooks: []agent.Hook{{StepEnd: func(ctx context.Context, r agent.Report) error {
			if r.Number == 1 {
				agent.RunOf(ctx).Submit(ctx, fill("b", "x"))
			}
			return nil
		}}}})
		run.Submit(t.Context(), fills("a", "b", "c")...)
		run.Approve(card(t, run, "a", "b", "c").ID)
		run.Decline(card(t, run, "b").ID, "")
		card(t, run, "b")
		f.wantActed(t, "a")
	})
}

func TestStopEndsAHooksCallWhateverItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{Model: says(asks(call("press", "outer"))), Hooks: with(agent.Hook{
			StepStart: func(ctx context.Context, step agent.Step) error {
				if step.Hook == "" {
					agent.RunOf(ctx).Submit(context.WithoutCancel(ctx), call("hold", "inner"))
				}
				return nil
			},
		})})
		d.wantActed(t, "inner")
		run.Abort("")
		wantStop(t, run, agent.Aborted)
		d.wantActed(t, "inner")
	})
}

// typist echoes what it is given to type.
type typist struct {
	desk
	typed []string
	scrub func(string) string
}

func (t *typist) HideSecrets(scrub func(string) string) { t.scrub = scrub }

func (*typist) Inspect(_ context.Context, call tool.Call) (tool.Target, error) {
	return tool.Target{Gesture: tool.Type, App: "Notes", Text: call.ID}, nil
}

func (t *typist) Act(_ context.Context, call tool.Call, _ tool.Target, reveal tool.Reveal) (tool.Result, error) {
	text, err := reveal(call.ID)
	t.typed = append(t.typed, text)
	return tool.Result{Text: strings.Join(t.typed, " ")}, err
}

func TestChangedSecretsReachPolicyToolsAndModelAndTheOldStayHidden(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := &typist{}
		m := says(asks(call("press", "{{secret:old}}")), asks(call("press", "{{secret:new}}")), asks(call("press", "{{secret:old}}")))
		secrets := map[int]consent.Secret{1: {Name: "old", Value: "sesame-street"}, 2: {Name: "new", Value: "sesame"}}
		run := set.startWith(t, set, agent.Config{Model: m, Standing: consent.Off.Answer, Hooks: []agent.Hook{
			consent.Policy{}.Hook(consent.Memory{}),
			{StepStart: func(ctx context.Context, step agent.Step) error {
				if secret, ok := secrets[step.Number]; ok {
					secret.Apps = []string{"Notes"}
					agent.RunOf(ctx).SetSecrets(consent.NewSecrets([]consent.Secret{secret}))
				}
				return nil
			}},
		}})
		orPanic(run.Wait())
		steps, hidden := run.History(), "{{secret:old}} {{secret:new}}"
		if !slices.Equal(set.typed, []string{"sesame-street", "sesame"}) || steps[1].Result.Text != hidden || set.scrub("sesame-street sesame") != hidden {
			t.Errorf("typed %q, which came back as %q", set.typed, steps[1].Result.Text)
		}
		if steps[1].Verdict.Concern != agent.Risky || steps[2].Fate != agent.Skipped || steps[2].By != "policy" {
			t.Errorf("the policy does not know the new secrets: %+v", steps[1:])
		}
		if told := m.requests[2].Messages; !strings.Contains(told[len(told)-1].Text, "{{secret:new}}: Notes") {
			t.Errorf("the model was told %+v", told[len(told)-1])
		}
	})
}

func TestEventHasAPreviewAndTheWholeResult(t *testing.T) {
	var preview, whole string
	run := new(desk).start(t, agent.Config{
		Model: says(asks(use("press", `{"ref": %q}`, strings.Repeat("é", 500)))), Hooks: allowAll,
		Observe: func(e agent.Event) {
			if result, ok := e.Result(); ok {
				preview, whole = e.Preview, result.Text
			}
		},
	})
	if orPanic(run.Wait()); len(whole) < 1000 || preview != string([]rune(whole)[:200])+"…" {
		t.Errorf("the preview of %d bytes is %q", len(whole), preview)
	}
}
