package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestNothingHappensBeforeConsent(t *testing.T) {
	for _, choice := range []agent.Choice{agent.No, "", "maybe"} {
		synctest.Test(t, func(t *testing.T) {
			d, m := &desk{surface: tool.Host}, says(asks(call("look", "a")))
			run := d.start(t, agent.Config{Model: m, Hooks: allowAll, Consent: &agent.Terms{}})
			turn := run.Submit(t.Context(), call("look", "b"))
			run.Answer(agent.Answer{ID: pending(t, run, agent.AskConsent).ID, Choice: choice})
			wantStop(t, run, agent.NoConsent)
			if results, err := turn.Wait(); err == nil || !results[0].IsError {
				t.Errorf("the queued turn gave %v, %v", results, err)
			}
			if got := strings.Join(d.log, " "); got != "run answer end" || len(m.requests) > 0 {
				t.Errorf("without consent: %q and %d requests to the model", got, len(m.requests))
			}
		})
	}
}

func TestHostToolsDoNotStartWithoutTerms(t *testing.T) {
	_, err := agent.Start(t.Context(), agent.Config{Tools: []tool.Set{&desk{surface: tool.Host}}})
	if err == nil || !strings.Contains(err.Error(), "Consent") {
		t.Fatalf("got %v", err)
	}
}

func TestRunClosedAtTheConsentLeavesNoRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{Consent: &agent.Terms{}})
		pending(t, run, agent.AskConsent)
		if err := run.Close(); err != nil || len(d.log) > 0 {
			t.Fatalf("Close: %v, log: %v", err, d.log)
		}
	})
}

func TestVerdictIsRecordedBeforeTheAction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{})
		turn := run.Submit(t.Context(), tool.Call{Name: "press", ID: "a", Args: []byte(`{"x":"412"}`)})
		request := pending(t, run, agent.AskCalls)
		d.wantActed(t)
		run.Approve(request.ID)
		results, _ := turn.Wait()
		if got, want := strings.Join(d.log, " "), "run call INSPECT target verdict start ACT result"; got != want {
			t.Errorf("order: %s\nwant:  %s", got, want)
		}
		if v := d.recorded(agent.EntryVerdict)[0]; v.Fate != agent.Allowed || v.By != agent.ByUser {
			t.Errorf("verdict: %+v", v)
		}
		if results[0].Text != `Did {"x":412}` {
			t.Errorf("the tool got %q, want the normalised call", results[0].Text)
		}
	})
}

func TestFailingRecordStopsTheRunBeforeTheAction(t *testing.T) {
	for _, kind := range []agent.EntryKind{agent.EntryRun, agent.EntryCall, agent.EntryTarget, agent.EntryVerdict, agent.EntryStart} {
		synctest.Test(t, func(t *testing.T) {
			d := &desk{failOn: kind}
			_, err := d.start(t, agent.Config{Model: says(asks(call("press", "a"))), Hooks: allowAll}).Wait()
			if _, stopped := errors.AsType[*agent.StopError](err); err == nil || stopped || !strings.Contains(err.Error(), "no space left") {
				t.Errorf("failing at %s ended with %v", kind, err)
			}
			d.wantActed(t)
		})
	}
}

func TestStrictestHookWinsAndAllRun(t *testing.T) {
	decisions := []agent.Decision{agent.Continue, agent.Pause, agent.Skip, agent.Abort}
	fates := map[agent.Decision]agent.Fate{agent.Continue: agent.Allowed, agent.Pause: agent.Declined, agent.Skip: agent.Skipped, agent.Abort: agent.Stopped}
	for _, first := range decisions {
		for _, second := range decisions {
			synctest.Test(t, func(t *testing.T) {
				d, seen := &desk{}, 0
				counter := agent.Hook{BeforeToolCall: func(context.Context, agent.Step) (agent.Verdict, error) {
					seen++
					return agent.Verdict{Decision: agent.Continue}, nil
				}}
				run := d.start(t, agent.Config{Hooks: []agent.Hook{always(first, "why"), always(second, "why"), counter}})
				turn := run.Submit(t.Context(), call("press", "a"))
				strictest := max(first, second)
				if strictest == agent.Pause {
					run.Decline(pending(t, run, agent.AskCalls).ID, "why")
				}
				results, _ := turn.Wait()
				if got := d.recorded(agent.EntryVerdict)[0].Fate; got != fates[strictest] || seen != 1 {
					t.Fatalf("%d and %d gave %s, and the last hook ran %d times", first, second, got, seen)
				}
				if strictest == agent.Continue {
					d.wantActed(t, "a")
					return
				}
				d.wantActed(t)
				if !results[0].IsError || !strings.Contains(results[0].Text, "why") {
					t.Errorf("result: %+v", results[0])
				}
				if strictest == agent.Abort && wantStop(t, run, agent.ByHook) != "why" {
					t.Error("the stop lost the hook's reason")
				}
			})
		}
	}
}

func TestBrokenHookNeverMeansYes(t *testing.T) {
	yes := agent.Verdict{Decision: agent.Continue}
	for name, hook := range map[string]func(context.Context, agent.Step) (agent.Verdict, error){
		"fails":     func(context.Context, agent.Step) (agent.Verdict, error) { return yes, errors.New("oops") },
		"panics":    func(context.Context, agent.Step) (agent.Verdict, error) { panic("oops") },
		"undecided": func(context.Context, agent.Step) (agent.Verdict, error) { return agent.Verdict{}, nil },
	} {
		synctest.Test(t, func(t *testing.T) {
			d := &desk{}
			run := d.start(t, agent.Config{
				Hooks:    []agent.Hook{allowAll[0], {Name: name, BeforeToolCall: hook}},
				Standing: func(agent.Request) (agent.Answer, bool) { return agent.Answer{Choice: agent.Yes}, true },
			})
			results, _ := run.Submit(t.Context(), call("press", "a")).Wait()
			d.wantActed(t)
			if !strings.Contains(results[0].Text, name) {
				t.Errorf("result: %q", results[0].Text)
			}
		})
	}
}

func TestResultHookSeesEveryCallAndCannotEndTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		var lines []string
		hook := agent.Hook{ToolCallResult: func(_ context.Context, _ agent.Step, r tool.Result) error {
			lines = append(lines, r.AuditLine())
			panic("oops")
		}}
		outcome, err := d.start(t, agent.Config{Model: says(asks(call("look", "a"), call("nope", "b"))), Hooks: []agent.Hook{hook}}).Wait()
		if err != nil || outcome.Answer != "done" || len(lines) != 2 || len(d.recorded(agent.EntryNote)) != 2 {
			t.Fatalf("%v, %q, audit lines %q", err, outcome.Answer, lines)
		}
	})
}

func TestBadCallsAreToldToTheModelAndTheRunGoesOn(t *testing.T) {
	for want, bad := range map[string]tool.Call{
		"no such tool":       call("format_disk", "a"),
		"not a JSON object":  {Name: "press", Args: []byte(`{"x": 4`)},
		"must be a number":   {Name: "press", Args: []byte(`{"x":"left"}`)},
		"it came malformed":  {Name: "press", Fault: "it came malformed"},
		"panic: broken tool": call("crash", "a"),
	} {
		synctest.Test(t, func(t *testing.T) {
			d, m := &desk{}, says(asks(bad))
			if _, err := d.start(t, agent.Config{Model: m, Hooks: allowAll}).Wait(); err != nil {
				t.Fatal(err)
			}
			if result := m.lastSent().Results[0]; !result.IsError || !strings.Contains(result.Text, want) {
				t.Errorf("result %q, want %q in it", result.Text, want)
			}
			if bad.Name != "crash" {
				d.wantActed(t)
			}
		})
	}
}

func TestDeclineSkipsTheRestOfTheTurnAndAllGetAResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, m := &desk{}, says(asks(call("press", "a"), call("press", "b"), call("look", "c")))
		run := d.start(t, agent.Config{Model: m})
		first := pending(t, run, agent.AskCalls)
		if step := first.Steps[0]; step.Intent != "because" || step.Target.Action != "Do a" {
			t.Errorf("step: %+v", step)
		}
		run.Approve(first.ID)
		run.Decline(pending(t, run, agent.AskCalls).ID, "wrong file")
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		d.wantActed(t, "a")
		r := m.lastSent().Results
		if len(r) != 3 || r[0].IsError || !strings.Contains(r[1].Text, "wrong file") || r[1].NotReached || !r[2].NotReached || !r[2].IsError {
			t.Errorf("results: %+v", r)
		}
	})
}

func TestEachStepOfAScriptTakesThePath(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{})
		turn := run.Submit(t.Context(), tool.Call{Name: "script", ID: "s", Args: []byte(
			`{"steps": [{"tool": "look"}, {"tool": "press"}, {"tool": "press"}, {"tool": "look"}]}`)})
		run.Approve(pending(t, run, agent.AskCalls).ID)
		run.Decline(pending(t, run, agent.AskCalls).ID, "")
		results, _ := turn.Wait()
		d.wantActed(t, "s.1", "s.2")
		if r := results[0]; !r.IsError || r.AuditLine() != "Ran 2 of 4 steps." || r.Frame == nil || len(d.recorded(agent.EntryVerdict)) != 5 {
			t.Errorf("result: %+v", r)
		}

		nested := `{"steps": [{"tool": "script", "args": {"steps": [{"tool": "look"}]}}]}`
		results, _ = run.Submit(t.Context(), tool.Call{Name: "script", Args: []byte(nested)}).Wait()
		if d.wantActed(t, "s.1", "s.2"); !strings.Contains(results[0].Text, "cannot hold another") {
			t.Errorf("result: %q", results[0].Text)
		}
	})
}

func TestLocatorBecomesARefButNotWhilePaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{Hooks: allowAll})
		run.Pause()
		turn := run.Submit(t.Context(),
			tool.Call{Name: "press", ID: "a", Args: []byte(`{"x": 1}`), Find: &tool.Locator{Name: "Send"}},
			tool.Call{Name: "press", ID: "b", Find: &tool.Locator{Name: "Other"}})
		if d.wantActed(t); strings.Contains(strings.Join(d.log, " "), "FIND") {
			t.Fatal("a paused run looked for the element")
		}
		run.Resume()
		results, _ := turn.Wait()
		d.wantActed(t, "a")
		if results[0].Text != `Did {"ref":"ref_7","x":1}` || !strings.Contains(results[1].Text, "nothing has that name") {
			t.Errorf("results: %+v", results)
		}
	})
}

func TestInspectsContextLastsAsLongAsTheCard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{})
		run.Submit(t.Context(), call("press", "a"), call("press", "b"))
		request := pending(t, run, agent.AskCalls)
		first := d.inspecting
		waiting := first.Err()
		run.Approve(request.ID)
		if pending(t, run, agent.AskCalls); waiting != nil || first.Err() == nil {
			t.Errorf("while the card waited: %v; after the result: %v", waiting, first.Err())
		}
	})
}

func TestNoFrameReachesAClientWithoutItsEntry(t *testing.T) {
	for _, failOn := range []agent.EntryKind{"", agent.EntrySent} {
		synctest.Test(t, func(t *testing.T) {
			d := &desk{failOn: failOn}
			results, _ := d.start(t, agent.Config{Client: "Editor"}).Submit(t.Context(), call("look", "a")).Wait()
			sent := d.recorded(agent.EntrySent)
			if recorded := len(sent) == 1 && sent[0].To == "Editor"; recorded != (failOn == "") || recorded != (results[0].Frame != nil) {
				t.Errorf("entries %+v, frame %v", sent, results[0].Frame != nil)
			}
		})
	}
}
