package agent

import (
	"cmp"
	"context"
	"fmt"

	"chaperone/agent/tool"
)

// A Hook takes part in every call. Any of its functions may be nil. They are called
// for one call at a time, and must return once their context is done. That
// context has the values of Start's, and gives the run to RunOf.
type Hook struct {
	// Name stands in the record beside the hook's verdicts.
	Name string
	// StepStart sees a valid call before it is inspected, so its Target is
	// empty. If it fails or panics, the call is skipped.
	StepStart func(context.Context, Step) error
	// BeforeToolCall judges an inspected call. If it fails, panics or decides
	// nothing, the call is skipped.
	BeforeToolCall func(context.Context, Step) (Verdict, error)
	// BeforeWrite judges a request that a step has set off, if the user did not approve
	// that step themselves. The Step's Target is the request. It may be called at any
	// time, also beside the other functions. If no hook has it, no request is held.
	BeforeWrite func(context.Context, Step) (Verdict, error)
	// Forecast says what BeforeToolCall would, of a step that is only forecast.
	// It decides what shares a request, and approves nothing: at its turn the
	// step is judged, and asks by itself if the verdict is another.
	Forecast func(Step) Verdict
	// ToolCallResult sees the result of every call whose turn came, also of one
	// that did not run. Its failure is recorded, and the run goes on.
	ToolCallResult func(context.Context, Step, tool.Result) error
	// StepEnd follows every ToolCallResult, and fails as harmlessly.
	StepEnd func(context.Context, Report) error
	// RunEnd is called before the record's last entry, however the run ended.
	// Its context is never done, so it must set its own limit.
	RunEnd func(context.Context) error
}

// A Step is a call on its way along the path. Hooks must not change what it refers to.
type Step struct {
	// Number counts the run's calls from 1.
	Number int
	Call   tool.Call
	Spec   tool.Spec `scrub:"-"`
	Target tool.Target
	// Intent is what the model says that the call is for.
	Intent string
	// Verdict is the hooks' joint verdict, once they have given it.
	Verdict Verdict
	// Hook names the hook that made the call, if one did.
	Hook string `scrub:"-"`
}

// A Verdict is a hook's judgement of a call.
type Verdict struct {
	Decision Decision
	// Reason is shown to the user on a Pause and told to the model on a Skip.
	Reason  string
	Concern Concern
}

// Risk returns the Reason if that says why the call looks risky, and otherwise "".
func (v Verdict) Risk() string {
	if v.Concern != Risky {
		return ""
	}
	return v.Reason
}

func (v Verdict) stricter(than Verdict) bool {
	return cmp.Or(cmp.Compare(v.Decision, than.Decision), cmp.Compare(v.Concern, than.Concern)) > 0
}

// A Decision is what happens to a call.
type Decision int

// The decisions, from the most lenient to the strictest.
const (
	Continue Decision = iota + 1 // run the call
	Pause                        // ask first
	Skip                         // do not run it, and tell the model why
	Abort                        // stop the run
)

// A Concern says how much a Pause needs a person to answer it.
type Concern int

// The concerns, from the least to the greatest.
const (
	Routine Concern = iota
	Unknown         // nothing shows that the call is harmless
	Risky           // it looks hard to undo
)

type judgeFunc func(context.Context, Step) (Verdict, error)

// judge returns the hooks' verdict on a call, and who gave it.
func (r *Run) judge(ctx context.Context, step Step, turn *turnState) (joint Verdict, by string) {
	switch joint, by = r.askHooks(ctx, step, turn, func(hook Hook) judgeFunc { return hook.BeforeToolCall }); {
	case joint.Decision != 0:
		return joint, by
	case step.Spec.LookOnly:
		return Verdict{Decision: Continue, Reason: "it only looks"}, byAgent
	default:
		return Verdict{Decision: Pause, Concern: Unknown, Reason: "no rule covers it"}, byAgent
	}
}

// askHooks calls one function of every hook that has it, and returns the strictest verdict.
func (r *Run) askHooks(ctx context.Context, step Step, turn *turnState, function func(Hook) judgeFunc) (joint Verdict, by string) {
	for i, hook := range r.cfg.Hooks {
		if function(hook) == nil {
			continue
		}
		name := hookName(hook, i)
		var v Verdict
		err := r.callHook(ctx, &hookCall{hook: name, step: step, turn: turn}, func(ctx context.Context) (err error) {
			v, err = function(hook)(ctx, step)
			return err
		})
		if err != nil {
			v = Verdict{Decision: Skip, Reason: fmt.Sprintf("the check %q failed: %v", name, err)}
		} else if v.Decision < Continue || v.Decision > Abort {
			v = Verdict{Decision: Skip, Reason: fmt.Sprintf("the check %q gave no decision", name)}
		}
		if v.stricter(joint) {
			joint, by = v, name
		}
	}
	return joint, by
}

func hookName(hook Hook, index int) string {
	return cmp.Or(hook.Name, fmt.Sprintf("hook %d", index+1))
}
