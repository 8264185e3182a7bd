package agent_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestEditedTextRunsOnOneYesAndAllLearnOfIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		turn := run.Submit(t.Context(), fill("city", "Pariss"))
		run.Answer(agent.Answer{ID: card(t, run, "city").ID, Choice: agent.Yes, Edited: new(fill("city", "Paris"))})
		results, _ := turn.Wait()
		want(t, "typed", f.typed, []string{"city=Paris"})
		wantIn(t, results[0].Text, `The user corrected this call before they answered. Its arguments became: {"field":"city","text":"Paris"}`)
		wantIn(t, strings.Join(f.log, " "), "target correction INSPECT target verdict start ACT")
		wantIn(t, string(f.recorded(agent.EntryCorrection)[0].Call.Args), `"Paris"`)
	})
}

func TestCorrectionThatShowsSomethingNewIsAskedAbout(t *testing.T) {
	for name, edit := range map[string]tool.Call{"another element": fill("street", "x"), "another verdict": fill("city", "risky")} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := &form{}
				run := f.start(t, agent.Config{})
				run.Submit(t.Context(), fill("city", "x"))
				run.Answer(agent.Answer{ID: card(t, run, "city").ID, Choice: agent.Yes, Edited: &edit})
				again := card(t, run, edit.ID)
				f.wantActed(t)
				want(t, "the call", string(again.Steps[0].Call.Args), string(edit.Args))
				run.Approve(again.ID)
				f.wantActed(t, "city")
			})
		})
	}
}

func TestRefusedCorrectionIsUndoneAndTheCardSaysWhy(t *testing.T) {
	for why, edit := range map[string]tool.Call{
		"it is forbidden": fill("city", "forbidden"), "no such field": fill("missing", "x"),
		"cannot change the tool": call("press", "p"), "field": {Name: "fill", Args: []byte(`{}`)},
	} {
		t.Run(why, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := &form{}
				run := f.start(t, agent.Config{})
				turn := run.Submit(t.Context(), fill("city", "x"))
				run.Answer(agent.Answer{ID: card(t, run, "city").ID, Choice: agent.Yes, Edited: &edit})
				again := card(t, run, "city")
				f.wantActed(t)
				wantIn(t, again.Text, why)
				run.Approve(again.ID)
				results, _ := turn.Wait()
				want(t, "typed", f.typed, []string{"city=x"})
				want(t, "the result", results[0].Text, "The field shows x.")
			})
		})
	}
}

func TestCorrectionVoidsTheYesForTheStepsAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		run.Submit(t.Context(), fills("a", "b")...)
		run.Answer(agent.Answer{ID: card(t, run, "a", "b").ID, Choice: agent.Yes, Edited: new(fill("a", "y"))})
		card(t, run, "b")
		want(t, "typed", f.typed, []string{"a=y"})
	})
}

func TestRestoreIsRecordedFirstAndNeedsItsEntry(t *testing.T) {
	for _, failOn := range []agent.EntryKind{"", agent.EntryRestore} {
		synctest.Test(t, func(t *testing.T) {
			f := &form{menuClosed: true}
			f.failOn = failOn
			run := f.start(t, agent.Config{})
			turn := run.Submit(t.Context(), fill("a", "x"))
			run.Approve(card(t, run, "a").ID)
			_, _ = turn.Wait()
			synctest.Wait() // a run that failed is still writing its last entry
			if failOn == "" {
				wantIn(t, strings.Join(f.log, " "), "verdict start restore REOPEN ACT")
			} else if slices.Contains(f.log, "REOPEN") || slices.Contains(f.log, "ACT") {
				t.Errorf("input was sent without its entry: %q", f.log)
			}
		})
	}
}
