package agent

import (
	"bytes"
	"context"
	"fmt"

	"chaperone/agent/tool"
)

// maxTogether bounds the steps on one card, to what a person will still read.
const maxTogether = 24

// A sequence is a turn as it is played.
type sequence struct {
	origin
	// reported are the turn's calls as a Report may have them.
	reported []tool.Call
	// later are the calls after the current one.
	later []tool.Call
	// broken says that an earlier call did not succeed.
	broken bool
	// singly says that the user wants a card for each of them.
	singly bool
	// covered holds, by step number, what an earlier yes of this turn covers.
	covered map[int]forecast
}

// A forecast is a later step as the user is shown it.
type forecast struct {
	step   Step
	holds  func(now tool.Target) bool
	answer Answer
}

// travelsAlone reports whether a step needs a card of its own.
func travelsAlone(step Step) bool {
	t := step.Target
	return step.Verdict.Concern == Risky || t.Effect != "" || t.Pastes || t.Frame == nil
}

// foresee returns the later steps that the answer to this one can cover.
func (r *Run) foresee(ctx context.Context, first work, seq *sequence) (ahead []forecast) {
	set := r.tools[first.Call.Name].set
	foreseer, ok := set.(tool.Foreseer)
	if !ok || !r.cfg.Together || travelsAlone(first.Step) {
		return nil
	}
	var steps []Step
	var calls []tool.Call
	for i, call := range seq.later[:min(len(seq.later), maxTogether-1)] {
		if known := r.tools[call.Name]; known.set != set || known.spec.LookOnly || batchParam(known.spec) != "" {
			break
		}
		if call.Find != nil {
			call, _ = r.resolve(ctx, call) // an interruption shows when the user is asked
		}
		step, err := r.validate(call, seq.origin)
		if err != nil {
			break
		}
		step.Number = first.Number + i + 1
		steps, calls = append(steps, step), append(calls, step.Call)
	}
	if len(calls) == 0 || r.interrupted(ctx) != nil {
		return nil
	}
	forecasts, _ := guarded(func() ([]tool.Forecast, error) { return foreseer.Foresee(ctx, first.measured, calls), nil })
	for i, f := range forecasts[:min(len(forecasts), len(steps))] {
		step := steps[i]
		step.Target = r.scrubTarget(f.Target)
		r.passwords.Typing(step.Call, &step.Target) // the first step's card may quote a later password
		step.Verdict = r.preview(step)
		switch {
		case step.Verdict.Decision > Pause || f.Holds == nil:
			return ahead
		case !travelsAlone(step):
			ahead = append(ahead, forecast{step: step, holds: f.Holds})
		case step.Target.Gesture != tool.Type || step.Target.Effect != "":
			return ahead // only typing, as of a password, leaves the rest where it was
		}
	}
	return ahead
}

// preview returns the strictest verdict that the hooks foresee.
func (r *Run) preview(step Step) Verdict {
	var joint Verdict
	for _, hook := range r.cfg.Hooks {
		if hook.Foresee == nil {
			continue
		}
		v, err := guarded(func() (Verdict, error) { return hook.Foresee(step), nil })
		if err != nil {
			v.Decision = Skip
		}
		if v.stricter(joint) {
			joint = v
		}
	}
	if joint.Decision == 0 {
		joint.Decision = Skip
	}
	return joint
}

// cover notes that a yes to the first step was also one to those ahead.
func (r *Run) cover(seq *sequence, first Step, ahead []forecast, yes Answer) {
	if len(ahead) == 0 || yes.OnlyFirst {
		return
	}
	seq.covered = map[int]forecast{}
	for _, f := range ahead {
		f.answer = Answer{Choice: Yes, By: yes.By, Text: fmt.Sprintf("approved together with step %d", first.Number)}
		seq.covered[f.step.Number] = f
		_ = r.record(Entry{Kind: EntryForecast, Step: f.step.Number, Target: &f.step.Target}) // a failure stops the run
	}
}

// answerFor returns the earlier yes that covers a step, if the step has turned
// out as it was shown. One that has not voids the yes for all after it too.
func (seq *sequence) answerFor(now work) (Answer, bool) {
	f, shown := seq.covered[now.Number]
	if !shown {
		return Answer{}, false
	}
	holds, _ := guarded(func() (bool, error) { return f.holds(now.measured), nil })
	asShown := now.Verdict == f.step.Verdict || now.Verdict.Decision == Continue
	if !holds || !asShown || travelsAlone(now.Step) || !bytes.Equal(now.Call.Args, f.step.Call.Args) {
		seq.covered = nil
		return Answer{}, false
	}
	return f.answer, true
}
