package agent

import (
	"context"
	"fmt"
	"slices"

	"chaperone/agent/internal/password"
	"chaperone/agent/tool"
)

// A Report is a step that has ended, with no secret or password. Whoever is
// given one must not change what it refers to.
type Report struct {
	Step
	// Address is the page that the browser showed afterwards. It is empty for
	// a tool that works elsewhere.
	Address string
	// Thinking, Output and Actions are the reasoning, the text and all the calls
	// of the reply that the step came from. A Submit has only Actions. The text
	// of a call is withheld until its field has been measured.
	Thinking, Output string
	Actions          []tool.Call
	// Fate says whether the call ran, By who decided, and Reason why.
	Fate   Fate
	By     string `scrub:"-"`
	Reason string
	// Result holds what was extracted, in its Text.
	Result tool.Result
}

// History returns the steps that have ended, in the order in which they did.
// They have no frames, which a long run could not keep in memory.
func (r *Run) History() []Report {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.history)
}

// startStep runs the StepStart hooks. The ruling is set if the call must not run.
func (r *Run) startStep(ctx context.Context, step Step, turn *turnState) *ruling {
	for i, hook := range r.cfg.Hooks {
		if hook.StepStart == nil {
			continue
		}
		if err := r.proceed(ctx); err != nil {
			return new(stopped(step.Call.Name, err))
		}
		name := hookName(hook, i)
		err := r.callHook(ctx, &hookCall{hook: name, step: step, turn: turn}, func(ctx context.Context) error { return hook.StepStart(ctx, step) })
		if cause := r.interrupted(ctx); cause != nil {
			return new(stopped(step.Call.Name, cause))
		} else if err != nil {
			return new(skipped(name, step.Call.Name, fmt.Sprintf("the check %q failed: %v", name, err)))
		}
	}
	return nil
}

// endStep adds a step to the history, and shows it to the hooks that only observe.
func (r *Run) endStep(ctx context.Context, step Step, turn *turnState, ruled ruling, result tool.Result) {
	recorded := r.Recorded(step)
	if now := len(turn.reported) - len(turn.later) - 1; password.Types(step.Call) {
		turn.reported[now].Args = recorded.Call.Args
	}
	report := scrubbed(r, password.Hide(r.passwords, Report{
		Step: recorded, Thinking: r.HidePasswords(turn.thinking), Output: r.HidePasswords(turn.output), Actions: slices.Clone(turn.reported),
		Fate: ruled.fate, By: ruled.by, Reason: ruled.reason, Result: result,
	}))
	for i, call := range report.Actions {
		report.Actions[i] = recordable(call)
	}
	r.keep(&report)

	observe := func(name string, f func(context.Context) error) {
		if err := r.callHook(ctx, &hookCall{hook: name, step: step, shown: result.Frame, turn: turn}, f); err != nil {
			_ = r.record(Entry{Kind: EntryNote, Step: step.Number, By: name, Text: err.Error()}) // a failure stops the run
		}
	}
	for i, hook := range r.cfg.Hooks {
		if hook.ToolCallResult != nil {
			observe(hookName(hook, i), func(ctx context.Context) error { return hook.ToolCallResult(ctx, step, result) })
		}
	}
	for i, hook := range r.cfg.Hooks {
		if hook.StepEnd != nil {
			observe(hookName(hook, i), func(ctx context.Context) error { return hook.StepEnd(ctx, report) })
		}
	}
}

// keep gives a report its address, and adds it to the history.
func (r *Run) keep(report *Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if report.Spec.Surface.IsBrowser() {
		for _, frame := range []*tool.Frame{report.Target.Frame, report.Result.Frame} {
			if frame != nil && frame.URL != "" {
				r.address = frame.URL
			}
		}
		for _, tab := range report.Result.Tabs {
			if tab.Active {
				r.address = tab.URL
			}
		}
		report.Address = r.address
	}
	if r.cfg.NoHistory {
		return
	}
	kept := *report
	kept.Target.Frame, kept.Target.Detail, kept.Target.Evidence, kept.Result.Frame = nil, nil, nil, nil
	r.history = append(r.history, kept)
}

func (r *Run) endRun() {
	for i, hook := range r.cfg.Hooks {
		if hook.RunEnd == nil {
			continue
		}
		name := hookName(hook, i)
		if err := r.callHook(context.WithoutCancel(r.ctx), &hookCall{hook: name}, hook.RunEnd); err != nil {
			_ = r.record(Entry{Kind: EntryNote, By: name, Text: err.Error()}) // the last entry fails too
		}
	}
}
