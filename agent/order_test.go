package agent_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// A player works a run's controls, and notes what they said yes to.
type player struct {
	run      *agent.Run
	turns    []*agent.Turn
	previous string
	// approved holds the steps that a yes covered, as "field=text".
	approved map[string]bool
}

func (p *player) answer(request agent.Request, a agent.Answer) {
	if a.ID = request.ID; !p.run.Answer(a) {
		return
	}
	p.previous = request.ID
	for i, step := range request.Steps {
		switch {
		case a.Choice != agent.Yes || i > 0 && (a.OnlyFirst || a.Edited != nil):
		case a.Edited != nil:
			p.approved[step.Target.Name+"=edited"] = true
		default:
			p.approved[step.Target.Name+"="+step.Target.Text] = true
		}
	}
}

func (p *player) play(t *testing.T, i int, move string) {
	t.Helper()
	request, open := p.run.Pending()
	switch move {
	case "submit":
		p.turns = append(p.turns, p.run.Submit(context.Background(), fills(fmt.Sprint("a", i), fmt.Sprint("pay", i), fmt.Sprint("b", i))...))
	case "approve":
		p.answer(request, agent.Answer{Choice: agent.Yes})
	case "first":
		p.answer(request, agent.Answer{Choice: agent.Yes, OnlyFirst: true})
	case "edit":
		if open {
			p.answer(request, agent.Answer{Choice: agent.Yes, Edited: new(fill(request.Steps[0].Target.Name, "edited"))})
		}
	case "singly":
		p.answer(request, agent.Answer{Choice: agent.Revise})
	case "decline":
		p.answer(request, agent.Answer{Choice: agent.No})
	case "stale":
		want(t, "a stale answer counts", p.run.Approve(p.previous), false)
	case "pause":
		p.run.Pause()
	case "resume":
		p.run.Resume()
	case "take":
		p.run.TakeOver()
	case "steer":
		_ = p.run.ForwardInput(context.Background(), tool.Input{}) // it is refused unless taken over
	case "tell":
		p.run.Tell("more")
	case "cancel":
		if len(p.turns) > 0 {
			p.turns[i%len(p.turns)].Cancel()
		}
	case "minute":
		time.Sleep(time.Minute)
	case "abort":
		p.run.Abort("")
	}
}

// synctest fails a test that hangs, or that leaves a goroutine behind.
func TestNoCallRunsWithoutItsOwnYesInAnyOrderOfControls(t *testing.T) {
	moves := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("approve submit approve submit approve resume first edit singly "+
		"decline stale pause resume take steer tell cancel minute minute abort")), 20, 80)
	ran, ends := 0, map[agent.Cause]int{}
	for seed := range 500 {
		synctest.Test(t, func(t *testing.T) {
			defer func() {
				if t.Failed() {
					t.Logf("seed %d", seed)
				}
			}()
			f := &form{}
			p := &player{run: f.start(t, agent.Config{Timeout: 2 * time.Minute}), approved: map[string]bool{}}
			for i, move := range moves.Example(seed) {
				if i%3 > 0 { // otherwise the move races with the run
					synctest.Wait()
				}
				p.play(t, i, move)
			}
			_ = p.run.Close()
			for _, turn := range p.turns {
				results, _ := turn.Wait()
				want(t, "a turn's results", len(results), 3)
			}
			for _, typed := range f.typed {
				want(t, typed+" has a yes that is not used up", p.approved[typed], true)
				delete(p.approved, typed)
			}
			want(t, "calls that ran", len(slices.Compact(slices.Sorted(slices.Values(f.acted)))), len(f.acted))
			wantOrder(t, f)
			ran += len(f.typed)
			ends[f.recorded(agent.EntryEnd)[0].Cause]++
		})
	}
	if ran < 500 || ends[agent.Silence] == 0 || ends[agent.Aborted] == 0 {
		t.Errorf("the orders try too little: %d calls ran, and the runs ended by %v", ran, ends)
	}
}

// wantOrder checks that each action follows its own verdict, and that the agent
// and the user never have the surface at once.
func wantOrder(t *testing.T, f *form) {
	t.Helper()
	allowed := 0
	for _, e := range f.entries {
		if e.Kind == agent.EntryVerdict && e.Fate == agent.Allowed {
			allowed = e.Step
		} else if e.Kind == agent.EntryStart {
			want(t, "the step that starts", e.Step, allowed)
			allowed = 0
		}
	}
	lent := false
	for i, event := range f.log {
		switch event {
		case "LEND", "RETURN":
			lent = event == "LEND"
		case "INPUT ":
			want(t, "lent at the user's input", lent, true)
		case "ACT":
			want(t, "what precedes an action", f.log[i-1], "start")
			fallthrough
		case "INSPECT":
			want(t, "lent at "+event, lent, false)
		}
	}
	want(t, "lent at the end", lent, false)
}
