package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"chaperone/agent/tool"
)

// byAgent stands in the record for what the path itself decides.
const byAgent = "chaperone"

// A ruling is the last word on a call, and for one that does not run, its result.
type ruling struct {
	fate       Fate
	by, reason string
	result     tool.Result
}

// perform takes a call along the one path. A failure to record cancels the
// run, which is checked before anything is done.
func (r *Run) perform(ctx context.Context, call tool.Call, said string, reached bool) tool.Result {
	ctx, cancel := context.WithCancel(ctx) // tells the tool set when the call is over
	defer cancel()
	var refusal error
	if reached {
		if refusal = r.checkSteps(ctx); refusal == nil && call.Find != nil {
			call, refusal = r.resolve(ctx, call)
		}
	}
	step, invalid := r.admit(call, said)
	_ = r.record(Entry{Kind: EntryCall, Step: step.Number, Call: recordable(step.Call)})

	var ruled ruling
	switch {
	case !reached:
		ruled = skipped(byAgent, call.Name, "an earlier call in this turn did not succeed")
	case refusal != nil:
		ruled = stopped(call.Name, refusal)
	case invalid != nil:
		ruled = skipped(byAgent, call.Name, invalid.Error())
	case batchParam(step.Spec) != "":
		ruled = ruling{fate: Allowed, by: byAgent, reason: "each of its steps is judged by itself"}
	default:
		ruled = r.decide(ctx, &step)
	}
	_ = r.record(Entry{Kind: EntryVerdict, Step: step.Number, Fate: ruled.fate, By: ruled.by, Text: ruled.reason})

	result := ruled.result
	if ruled.fate == Allowed && batchParam(step.Spec) != "" {
		result = r.expand(ctx, step)
	} else if ruled.fate == Allowed {
		result = r.act(ctx, step)
	}
	_ = r.record(Entry{Kind: EntryResult, Step: step.Number, Result: &result})
	r.announce(ctx, step, result)
	return result
}

// resolve turns a call's Locator into a ref. If it cannot, the call has a Fault.
func (r *Run) resolve(ctx context.Context, call tool.Call) (tool.Call, error) {
	if err := r.proceed(ctx); err != nil {
		return call, err
	}
	finder, ok := r.tools[call.Name].set.(tool.Finder)
	args := map[string]json.RawMessage{}
	isObject := len(call.Args) == 0 || json.Unmarshal(call.Args, &args) == nil && args != nil
	if !ok || !isObject {
		call.Fault = cmp.Or(call.Fault, `"find" goes only with a browser tool whose arguments are an object`)
		return call, nil
	}
	ref, err := guarded(func() (string, error) { return finder.Find(ctx, call) })
	if err != nil {
		call.Fault = err.Error()
	} else {
		args["ref"], _ = json.Marshal(ref) // a string always encodes,
		call.Args, _ = json.Marshal(args)  // and so does what was just decoded
	}
	return call, r.interrupted(ctx)
}

// admit numbers, validates and normalises a call.
func (r *Run) admit(call tool.Call, said string) (Step, error) {
	known, ok := r.tools[call.Name]
	step := Step{Call: call, Spec: known.spec, Intent: cmp.Or(call.Intent(), said)}
	r.update(func() {
		r.status.Steps++
		step.Number = r.status.Steps
	})
	if call.Fault != "" {
		return step, errors.New(call.Fault)
	}
	if !ok {
		return step, errors.New("there is no such tool; use one of those that you were given")
	}
	args, err := known.spec.Normalize(call.Args)
	if err == nil {
		step.Call.Args = args
	}
	return step, err
}

// decide inspects the call, has it judged, and asks if a hook says so.
func (r *Run) decide(ctx context.Context, step *Step) ruling {
	name := step.Call.Name
	if err := r.proceed(ctx); err != nil {
		return stopped(name, err)
	}
	target, err := guarded(func() (tool.Target, error) { return r.tools[name].set.Inspect(ctx, step.Call) })
	r.endIfLost(err)
	if cause := r.interrupted(ctx); cause != nil {
		return stopped(name, cause)
	} else if err != nil {
		return skipped(byAgent, name, err.Error())
	}
	target.Action = cmp.Or(target.Action, "Use "+name)
	step.Target = target
	_ = r.record(Entry{Kind: EntryTarget, Step: step.Number, Target: &target})

	verdict, by := r.judge(ctx, *step)
	step.Verdict = verdict
	what := strings.TrimSpace(target.Action + " " + target.Place())
	if cause := r.interrupted(ctx); cause != nil {
		return stopped(what, cause)
	}
	switch verdict.Decision {
	case Continue:
		return ruling{fate: Allowed, by: by, reason: verdict.Reason}
	case Pause:
		return r.askAbout(ctx, *step, what)
	case Abort:
		stop := &StopError{Cause: ByHook, By: by, Reason: cmp.Or(verdict.Reason, by+" stopped the run")}
		r.cancel(stop)
		return stopped(what, stop)
	default:
		return skipped(by, what, cmp.Or(verdict.Reason, "a rule forbids it"))
	}
}

func (r *Run) askAbout(ctx context.Context, step Step, what string) ruling {
	answer, err := r.ask(ctx, Request{Kind: AskCalls, Steps: []Step{step}})
	switch {
	case err != nil:
		return stopped(what, err)
	case answer.Choice == Yes:
		return ruling{fate: Allowed, by: answer.By, reason: answer.Text}
	case answer.By != ByUser:
		return skipped(answer.By, what, cmp.Or(answer.Text, "it was not approved"))
	}
	text := "Declined by the user: " + oneLine(what) + "."
	if reason := strings.TrimSpace(answer.Text); reason != "" {
		text += "\nThe user says: " + reason
	}
	text += "\nIt was not done. Do not try to get the same effect another way; go on without it, or stop and say what you need."
	return ruling{Declined, answer.By, answer.Text, tool.Result{Text: text, IsError: true}}
}

func (r *Run) act(ctx context.Context, step Step) tool.Result {
	what := step.Target.Action
	if err := r.proceed(ctx); err != nil {
		return notRun(what, err)
	}
	if err := r.record(Entry{Kind: EntryStart, Step: step.Number}); err != nil {
		return notRun(what, err)
	}
	if err := r.interrupted(ctx); err != nil { // flushing the record takes time
		return notRun(what, err)
	}
	asIs := func(text string) (string, error) { return text, nil }
	result, err := guarded(func() (tool.Result, error) {
		return r.tools[step.Call.Name].set.Act(ctx, step.Call, step.Target, asIs)
	})
	if err == nil {
		result.Text = cmp.Or(result.Text, "Done: "+oneLine(what)+".")
		return result
	}
	r.endIfLost(err)
	if cause := r.interrupted(ctx); cause != nil {
		return failed("Interrupted", what, reasonOf(cause)+"; it may have been done in part")
	}
	failure := failed("Failed", what, err.Error())
	failure.Frame, failure.Untrusted, failure.Refused, failure.Files = result.Frame, result.Untrusted, result.Refused, result.Files
	if result.Text != "" {
		failure.Text += "\n" + result.Text
	}
	return failure
}

func (r *Run) endIfLost(err error) {
	if errors.Is(err, tool.ErrLost) {
		r.cancel(&fatalError{err})
	}
}

func skipped(by, what, reason string) ruling {
	return ruling{Skipped, by, reason, failed("Skipped", what, reason)}
}

func stopped(what string, cause error) ruling {
	by := byAgent
	if stop, ok := errors.AsType[*StopError](cause); ok {
		by = stop.By
	}
	return ruling{Stopped, by, reasonOf(cause), notRun(what, cause)}
}

func notRun(what string, cause error) tool.Result { return failed("Not done", what, reasonOf(cause)) }

func failed(how, what, reason string) tool.Result {
	return tool.Result{Text: oneLine(fmt.Sprintf("%s: %.200s: %s.", how, what, strings.TrimSuffix(reason, "."))), IsError: true}
}

// oneLine keeps text from a model or a window from breaking the audit line.
func oneLine(s string) string { return strings.ReplaceAll(s, "\n", " ") }

// recordable returns the call with arguments that can be written as JSON.
func recordable(call tool.Call) *tool.Call {
	if len(call.Args) > 0 && !json.Valid(call.Args) {
		call.Args, _ = json.Marshal(string(call.Args)) // a string always encodes
	}
	return &call
}
