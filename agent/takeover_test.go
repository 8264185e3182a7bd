package agent_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func askUser(args string) tool.Call { return tool.Call{Name: "ask_user", ID: "q", Args: []byte(args)} }

func TestTakeOverDropsWhatWaitsAndNothingRunsOrIsRecordedMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, m := &form{}, says(asks(fills("a", "b")...), asks(call("look", "look")))
		run := f.start(t, agent.Config{Model: m, Timeout: time.Minute})
		stale := card(t, run, "a", "b")
		input := tool.Input{Kind: tool.TextInput, Text: "hunter2"}
		if run.ForwardInput(t.Context(), input) == nil {
			t.Error("input was taken before the take-over")
		}
		run.TakeOver()
		synctest.Wait()
		want(t, "steerable", run.Status().TakesInput, true)
		want(t, "the dropped card counts", run.Approve(stale.ID), false)
		if err := run.ForwardInput(t.Context(), input); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour)
		want(t, "requests meanwhile", len(m.requests), 1)

		run.Resume()
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		wantIn(t, strings.Join(f.log, ","), "take_over,LEND,INPUT hunter2,RETURN,hand_back")
		f.wantActed(t, "look")
		told := m.requests[1].Messages
		wantIn(t, told[len(told)-1].Text, "has handed back")
		if run.ForwardInput(t.Context(), input) == nil {
			t.Error("input was taken after the take-over")
		}
	})
}

func TestTakeOverEndsTheActionUnderWayBeforeItLends(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		run.Submit(t.Context(), call("hold", "hold"))
		run.Approve(pending(t, run, agent.AskCalls).ID)
		f.wantActed(t, "hold")
		run.TakeOver()
		synctest.Wait()
		queued := run.Submit(t.Context(), call("look", "look"))
		f.wantActed(t, "hold")
		wantIn(t, strings.Join(f.log, " "), "ACT result take_over LEND")
		run.Resume()
		results, _ := queued.Wait()
		wantIn(t, results[0].Text, "has handed back")
	})
}

func TestStopDuringTakeOverReturnsTheControls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{})
		run.TakeOver()
		synctest.Wait()
		run.Abort("")
		wantStop(t, run, agent.Aborted)
		wantIn(t, strings.Join(f.log, " "), "LEND RETURN hand_back end")
	})
}

func TestAgentAsksAQuestion(t *testing.T) {
	for told, answer := range map[string]agent.Answer{
		"The user says: the blue one": {Choice: agent.Yes, Text: "the blue one"},
		"who declined":                {Choice: agent.No},
		"nobody is there":             {Choice: agent.No, By: "--confirm none"},
	} {
		synctest.Test(t, func(t *testing.T) {
			run := (&form{}).start(t, agent.Config{})
			turn := run.Submit(t.Context(), askUser(`{"question":"Which?"}`))
			request := pending(t, run, agent.AskQuestion)
			want(t, "the question", request.Text, "Which?")
			answer.ID = request.ID
			run.Answer(answer)
			results, _ := turn.Wait()
			wantIn(t, results[0].Text, told)
		})
	}
}

func TestAgentAsksForATakeOverAndItsLaterCallsAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &form{}
		run := f.start(t, agent.Config{Model: says(asks(askUser(`{"question":"Sign in.","take_over":true}`), call("look", "look")))})
		run.Approve(pending(t, run, agent.AskTakeOver).ID)
		synctest.Wait()
		want(t, "taken over", run.Status().TakenOver, true)
		run.Resume()
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		f.wantActed(t)
	})
}

func TestInstructionReachesTheModelAndTheRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, m := &form{}, says(asks(fill("a", "x")))
		run := f.start(t, agent.Config{Model: m})
		request := card(t, run, "a")
		want(t, "a blank instruction is taken", run.Tell(" "), false)
		want(t, "an instruction is taken", run.Tell("Use the work address."), true)
		run.Approve(request.ID)
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		want(t, "the last message", m.lastSent().Text, "The user adds: Use the work address.")
		want(t, "it is recorded", slices.Contains(f.log, "instruction"), true)
		want(t, "a late instruction is taken", run.Tell("More."), false)
	})
}

func TestInstructionStopsTheCallsThatWereWrittenWithoutIt(t *testing.T) {
	for _, first := range []string{"approve", "tell"} {
		synctest.Test(t, func(t *testing.T) {
			f := &form{}
			run := f.start(t, agent.Config{Model: says(asks(fills("a", "b", "c")...))})
			request, ran := card(t, run, "a", "b", "c"), []string{"a"}
			run.Pause()
			if first == "approve" {
				run.Approve(request.ID)
				synctest.Wait()
				ran = nil
			}
			run.Tell("Fill in nothing more.")
			run.Approve(request.ID)
			run.Resume()
			if _, err := run.Wait(); err != nil {
				t.Fatal(err)
			}
			f.wantActed(t, ran...)
		})
	}
}

// elsewhere is a form on another surface.
type elsewhere struct{ form }

func (*elsewhere) Specs() []tool.Spec {
	return []tool.Spec{{Name: "peek", Surface: tool.Virtual, LookOnly: true}}
}

func TestTakeOverLendsEverySurfaceUsedAndStaysWithTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, other := &form{}, &elsewhere{}
		run, err := agent.Start(t.Context(), agent.Config{Tools: []tool.Set{f, other}, Hooks: allowAll})
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		_, _ = run.Submit(t.Context(), fill("a", "x"), call("peek", "peek")).Wait()
		run.TakeOver()
		run.Submit(t.Context(), fill("b", "y"))
		synctest.Wait()
		want(t, "the surface", string(run.Status().Surface), string(tool.Virtual))
		want(t, "steering fails", run.ForwardInput(t.Context(), tool.Input{Text: "z"}) != nil, false)
		run.Resume()
		synctest.Wait()
		wantIn(t, strings.Join(f.log, ","), "LEND,RETURN")
		wantIn(t, strings.Join(other.log, ","), "LEND,INPUT z,RETURN")
		want(t, "the surface afterwards", string(run.Status().Surface), string(tool.Browser))
	})
}
