package agent

import (
	"cmp"
	"context"
	"fmt"

	"chaperone/agent/tool"
)

// A Hook takes part in every call. Any of its functions may be nil. They are called
// for one call at a time, and must return once their context is done.
type Hook struct {
	// Name stands in the record beside the hook's verdicts.
	Name string
	// BeforeToolCall judges an inspected call. If it fails, panics or decides
	// nothing, the call is skipped.
	BeforeToolCall func(context.Context, Step) (Verdict, error)
	// Foresee says what BeforeToolCall would, of a step that is only foreseen.
	// It decides what shares a request, and approves nothing: at its turn the
	// step is judged, and asks by itself if the verdict is another.
	Foresee func(Step) Verdict
	// ToolCallResult sees the result of every call whose turn came, also of one
	// that did not run. Its failure is recorded, and the run goes on.
	ToolCallResult func(context.Context, Step, tool.Result) error
}

// A Step is a call on its way along the path. Hooks must not change what it refers to.
type Step struct {
	// Number counts the run's calls from 1.
	Number int
	Call   tool.Call
	Spec   tool.Spec
	Target tool.Target
	// Intent is what the model says that the call is for.
	Intent string
	// Verdict is the hooks' joint verdict, once they have given it.
	Verdict Verdict
}

// A Verdict is a hook's judgement of a call.
type Verdict struct {
	Decision Decision
	// Reason is shown to the user on a Pause and told to the model on a Skip.
	Reason  string
	Concern Concern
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

// judge asks every hook, and returns the strictest verdict and who gave it.
func (r *Run) judge(ctx context.Context, step Step) (joint Verdict, by string) {
	for i, hook := range r.cfg.Hooks {
		if hook.BeforeToolCall == nil {
			continue
		}
		name := hookName(hook, i)
		v, err := guarded(func() (Verdict, error) { return hook.BeforeToolCall(ctx, step) })
		if err != nil {
			v = Verdict{Decision: Skip, Reason: fmt.Sprintf("the check %q failed: %v", name, err)}
		} else if v.Decision < Continue || v.Decision > Abort {
			v = Verdict{Decision: Skip, Reason: fmt.Sprintf("the check %q gave no decision", name)}
		}
		if v.stricter(joint) {
			joint, by = v, name
		}
	}
	switch {
	case joint.Decision != 0:
		return joint, by
	case step.Spec.LookOnly:
		return Verdict{Decision: Continue, Reason: "it only looks"}, byAgent
	default:
		return Verdict{Decision: Pause, Concern: Unknown, Reason: "no rule covers it"}, byAgent
	}
}

func (r *Run) announce(ctx context.Context, step Step, result tool.Result) {
	for i, hook := range r.cfg.Hooks {
		if hook.ToolCallResult == nil {
			continue
		}
		_, err := guarded(func() (struct{}, error) { return struct{}{}, hook.ToolCallResult(ctx, step, result) })
		if err != nil {
			_ = r.record(Entry{Kind: EntryNote, Step: step.Number, By: hookName(hook, i), Text: err.Error()}) // a failure stops the run
		}
	}
}

func hookName(hook Hook, index int) string {
	return cmp.Or(hook.Name, fmt.Sprintf("hook %d", index+1))
}
