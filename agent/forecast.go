package agent

import (
	"bytes"
	"context"
	"fmt"

	"chaperone/agent/tool"
)

// maxTogether bounds the steps on one card, to what a person will still read.
const maxTogether = 24

// A forecast is a later step as the user is shown it.
type forecast struct {
	step Step
	tool.Forecast
	answer Answer
}

// needsOwnCard reports whether a step needs a card of its own.
func needsOwnCard(step Step) bool {
	t := step.Target
	return step.Verdict.Concern == Risky || t.Effect != "" || t.Pastes || t.Frame == nil
}

// forecastLater returns the later steps that the answer to this one can cover.
func (r *Run) forecastLater(ctx context.Context, first activeStep, turn *turnState) (ahead []forecast) {
	set := r.tools[first.Call.Name].set
	forecaster, ok := set.(tool.Forecaster)
	if !ok || !r.cfg.Together || needsOwnCard(first.Step) {
		return nil
	}
	var steps []Step
	var calls []tool.Call
	for i, call := range turn.later[:min(len(turn.later), maxTogether-1)] {
		if known := r.tools[call.Name]; known.set != set || known.spec.LookOnly || batchParam(known.spec) != "" {
			break
		}
		call, _ = r.resolve(ctx, call) // an interruption shows when the user is asked
		step, err := r.validate(call, turn.origin)
		if err != nil {
			break
		}
		step.Number = first.Number + i + 1
		steps, calls = append(steps, step), append(calls, step.Call)
	}
	if len(calls) == 0 || r.interrupted(ctx) != nil {
		return nil
	}
	forecasts, _ := catchPanic(func() ([]tool.Forecast, error) { return forecaster.Forecast(ctx, first.measured, calls), nil })
	for i, f := range forecasts[:min(len(forecasts), len(steps))] {
		step := steps[i]
		step.Target = scrubbed(r, f.Target)
		r.passwords.Typing(step.Call, &step.Target) // the first step's card may quote a later password
		step.Verdict = r.preview(step)
		switch {
		case step.Verdict.Decision > Pause:
			return ahead
		case !needsOwnCard(step):
			ahead = append(ahead, forecast{step: step, Forecast: f})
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
		if hook.Forecast == nil {
			continue
		}
		v, err := catchPanic(func() (Verdict, error) { return hook.Forecast(step), nil })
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

// approveAhead notes that a yes to the first step was also one to those ahead.
func (r *Run) approveAhead(turn *turnState, first Step, ahead []forecast, yes Answer) {
	if len(ahead) == 0 || yes.OnlyFirst {
		return
	}
	turn.covered = map[int]forecast{}
	for _, f := range ahead {
		f.answer = Answer{Choice: Yes, By: yes.By, Text: fmt.Sprintf("approved together with step %d", first.Number)}
		turn.covered[f.step.Number] = f
		_ = r.record(Entry{Kind: EntryForecast, Step: f.step.Number, Target: &f.step.Target}) // a failure stops the run
	}
}

// answerFor returns the earlier yes that covers a step, if the step has turned
// out as it was shown. One that has not voids the yes for all after it too.
func (turn *turnState) answerFor(now activeStep) (Answer, bool) {
	f, shown := turn.covered[now.Number]
	if !shown {
		return Answer{}, false
	}
	holds, _ := catchPanic(func() (bool, error) { return f.Fits(now.measured), nil })
	asShown := now.Verdict == f.step.Verdict || now.Verdict.Decision == Continue
	if !holds || !asShown || needsOwnCard(now.Step) || !bytes.Equal(now.Call.Args, f.step.Call.Args) {
		turn.covered = nil
		return Answer{}, false
	}
	return f.answer, true
}
