package agent_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
)

func TestOnlyTheFirstAnswerToTheOpenRequestCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{})
		run.Submit(t.Context(), call("press", "a"), call("press", "b"))
		first := pending(t, run, agent.AskCalls)
		if run.Approve("") || !run.Approve(first.ID) || run.Decline(first.ID, "") {
			t.Fatal("exactly the first answer with the right ID should count")
		}
		pending(t, run, agent.AskCalls)
		if run.Approve(first.ID) {
			t.Fatal("a repeated answer approved the next request")
		}
		d.wantActed(t, "a")
	})
}

func TestSilenceStopsTheRunButNotWhilePausedOrExtended(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{Model: says(asks(call("press", "a"))), Timeout: 5 * time.Minute})
		request := pending(t, run, agent.AskCalls)
		time.Sleep(4 * time.Minute)
		run.Extend(request.ID)
		time.Sleep(4 * time.Minute)
		run.Pause()
		time.Sleep(time.Hour)
		run.Resume()
		resumed := time.Now()
		reason := wantStop(t, run, agent.Silence)
		if waited := time.Since(resumed); waited != 5*time.Minute || !strings.Contains(reason, "5 minutes") {
			t.Errorf("stopped after %v with %q", waited, reason)
		}
		if run.Approve(request.ID) {
			t.Error("a late answer counted")
		}
		d.wantActed(t)
		if v := d.recorded(agent.EntryVerdict)[0]; v.Fate != agent.Stopped || v.By != "timeout" {
			t.Errorf("verdict: %+v", v)
		}
	})
}

func TestTimeoutDoesNotRunDuringAnActionAndAbortEndsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{Model: says(asks(call("hold", "a"), call("press", "b"))), Timeout: time.Minute})
		run.Approve(pending(t, run, agent.AskCalls).ID)
		time.Sleep(time.Hour)
		run.Abort("enough")
		if reason := wantStop(t, run, agent.Aborted); reason != "enough" {
			t.Errorf("reason: %q", reason)
		}
		d.wantActed(t, "a")
		outcome, _ := run.Wait()
		if results := outcome.Conversation.Messages[2].Results; len(results) != 2 || !strings.Contains(results[0].Text, "in part") {
			t.Errorf("the conversation was left with %+v", results)
		}
	})
}

func TestPauseHoldsLooksAndApprovedActions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{})
		run.Pause()
		run.Submit(t.Context(), call("look", "a"), call("press", "b"))
		d.wantActed(t)
		if slices.Contains(d.log, "INSPECT") {
			t.Fatal("a paused run looked at the screen")
		}
		run.Resume()
		request := pending(t, run, agent.AskCalls)
		run.Pause()
		run.Approve(request.ID)
		d.wantActed(t, "a")
		run.Resume()
		d.wantActed(t, "a", "b")
	})
}

func TestCloseReleasesEverythingWhilePaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // the bubble fails if a goroutine is left
		d := &desk{}
		run := d.start(t, agent.Config{Model: says(asks(call("press", "a"))), Observe: func(agent.Event) {}})
		request := pending(t, run, agent.AskCalls)
		run.Pause()
		run.Approve(request.ID)
		if err := run.Close(); err != nil || !d.closed {
			t.Fatalf("Close: %v, tools closed: %v", err, d.closed)
		}
		wantStop(t, run, agent.Aborted)
		if _, err := run.Submit(t.Context(), call("look", "b")).Wait(); err == nil {
			t.Error("a closed run took a call")
		}
		d.wantActed(t)
	})
}

func TestCancelledTurnWithdrawsItsRequestAndTheRunGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		run := d.start(t, agent.Config{})
		turn := run.Submit(t.Context(), call("press", "a"))
		run.Submit(t.Context(), call("press", "b"))
		first := pending(t, run, agent.AskCalls)
		queued := run.Submit(t.Context(), call("look", "c"))
		run.Submit(t.Context(), call("press", "d"))
		queued.Cancel()
		if _, err := queued.Wait(); err == nil || pending(t, run, agent.AskCalls).ID != first.ID {
			t.Fatalf("a turn cancelled in the queue gave %v", err)
		}
		turn.Cancel()
		second := pending(t, run, agent.AskCalls)
		if run.Approve(first.ID) || !run.Approve(second.ID) {
			t.Fatal("only the open request should take an answer")
		}
		d.wantActed(t, "b")
	})
}

func TestSlowObserverSeesEverythingInOrderAndHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, release := &desk{}, make(chan struct{})
		var seen []string
		run := d.start(t, agent.Config{Model: says(asks(call("look", "a"))), Observe: func(e agent.Event) {
			<-release
			if e.Entry != nil {
				seen = append(seen, string(e.Entry.Kind))
			} else if e.Piece != "" {
				seen = append(seen, "piece")
			}
		}})
		d.wantActed(t, "a")
		close(release)
		if _, err := run.Wait(); err != nil {
			t.Fatal(err)
		}
		if got, want := strings.Join(seen, " "), "run reply call target verdict start result sent piece reply end"; got != want {
			t.Errorf("events: %s\nwant:   %s", got, want)
		}
	})
}

func TestLostSurfaceFailsTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{}
		_, err := d.start(t, agent.Config{Model: says(asks(call("vanish", "a")), asks(call("look", "b"))), Hooks: allowAll}).Wait()
		if !errors.Is(err, tool.ErrLost) || d.recorded(agent.EntryEnd)[0].Fate != agent.Failed {
			t.Errorf("the run ended with %v", err)
		}
		d.wantActed(t, "a")
	})
}

func TestTwoToolsMayNotShareAName(t *testing.T) {
	if _, err := agent.Start(t.Context(), agent.Config{Tools: []tool.Set{&desk{}, &desk{}}}); err == nil {
		t.Fatal("the run started")
	}
}
