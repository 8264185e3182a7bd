package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"chaperone/agent/internal/password"
	"chaperone/agent/model"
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
func (r *Run) perform(ctx context.Context, call tool.Call, turn *turnState) model.Result {
	answer := model.Result{Call: call, NotReached: turn.failed}
	ctx, cancel := context.WithCancel(ctx) // tells the tool set when the call is over
	defer cancel()
	var refusal error
	if !turn.failed {
		if refusal = r.checkSteps(ctx); refusal == nil {
			call, refusal = r.fillPasswords(ctx, call)
		}
		if refusal == nil {
			call, refusal = r.resolve(ctx, call)
		}
	}
	step, invalid := r.validate(call, turn.origin)
	if invalid != nil {
		call = r.abridged(call)
		step.Call = call
	}
	w := activeStep{Step: step}
	r.update(func() {
		r.status.Steps++
		w.Number = r.status.Steps
	})
	if !password.Types(w.Call) { // otherwise its field decides what may be recorded
		r.recordCall(&w)
	}
	var blocked *ruling
	if !turn.failed && refusal == nil && invalid == nil {
		blocked = r.startStep(ctx, w.Step, turn)
	}

	var ruled ruling
	switch {
	case turn.failed:
		ruled = skipped(byAgent, call.Name, "an earlier call in this turn did not succeed")
	case refusal != nil:
		ruled = stopped(call.Name, refusal)
	case invalid != nil:
		ruled = skipped(byAgent, call.Name, invalid.Error())
	case blocked != nil:
		ruled = *blocked
	case batchParam(w.Spec) != "":
		ruled = ruling{fate: Allowed, by: byAgent, reason: "each of its steps is judged by itself"}
	default:
		ruled = r.decide(ctx, &w, turn)
	}
	r.recordCall(&w)
	var unmeasured []tool.Call // an error about such a call may quote its text
	if measured(w.Step) == nil {
		unmeasured = append(unmeasured, call)
	}
	ruled.reason = password.Withhold(ruled.reason, unmeasured, nil)
	_ = r.record(Entry{Kind: EntryVerdict, Step: w.Number, Fate: ruled.fate, By: ruled.by, Text: ruled.reason, Risk: w.Verdict.Risk()})

	result := ruled.result
	if ruled.fate == Allowed && batchParam(w.Spec) != "" {
		result = r.expand(ctx, w.Step, turn.origin)
	} else if ruled.fate == Allowed {
		supervised, acted := r.supervise(ctx, w.Step, ruled)
		result = r.act(supervised, w)
		acted()
	}
	if w.corrected {
		result.Text += "\nThe user corrected this call before they answered. Its arguments became: " + string(w.Call.Args)
		result.Corrections = append(result.Corrections, w.Call.Args)
	}
	if line := result.AuditLine(); w.Call.Flag != "" { // so the user gets it even if nobody was asked
		result.Text = line + " The model's provider flagged this call: " + w.Call.Flag + result.Text[len(line):]
	}
	result.Points = append(result.Points, w.Target.Path...)
	result = scrubbed(r, result)
	r.remember(w, ruled, result)
	kept := result
	kept.Text = password.Withhold(kept.Text, unmeasured, nil)
	_ = r.record(Entry{Kind: EntryResult, Step: w.Number, Result: &kept})
	r.endStep(ctx, w.Step, turn, ruled, kept)
	if answer.Result = result; ruled.fate == Skipped && unmeasured != nil {
		answer.NoTarget = r.scrub(oneLine(ruled.reason))
	}
	return answer
}

// recordCall writes a step's first entry, unless it has one.
func (r *Run) recordCall(w *activeStep) {
	if !w.recorded {
		w.recorded = true
		_ = r.record(Entry{Kind: EntryCall, Step: w.Number, By: w.Hook, Surface: w.Spec.Surface, Call: new(r.passwords.Typing(w.Call, measured(w.Step)))})
	}
}

// resolve turns a call's Locators into refs. If it cannot, the call has a Fault.
func (r *Run) resolve(ctx context.Context, call tool.Call) (_ tool.Call, err error) {
	if call.FindStart != nil {
		call, err = r.resolveOne(ctx, call, call.FindStart, "start_ref")
	}
	if call.Find != nil && call.Fault == "" && err == nil {
		call, err = r.resolveOne(ctx, call, call.Find, "ref")
	}
	return call, err
}

func (r *Run) resolveOne(ctx context.Context, call tool.Call, wanted *tool.Locator, argument string) (tool.Call, error) {
	if err := r.proceed(ctx); err != nil {
		return call, err
	}
	finder, ok := r.tools[call.Name].set.(tool.Finder)
	args := map[string]json.RawMessage{}
	isObject := len(call.Args) == 0 || json.Unmarshal(call.Args, &args) == nil && args != nil
	if !ok || !isObject {
		call.Fault = cmp.Or(call.Fault, `"find" goes only with a browser or desktop tool whose arguments are an object`)
		return call, nil
	}
	ref, err := catchPanic(func() (string, error) {
		return finder.Find(ctx, tool.Call{Name: call.Name, Args: call.Args, Find: wanted})
	})
	if err != nil {
		call.Fault = err.Error()
	} else {
		args[argument], _ = json.Marshal(ref) // a string always encodes,
		call.Args, _ = json.Marshal(args)     // and so does what was just decoded
	}
	return call, r.interrupted(ctx)
}

// validate checks and normalises a call.
func (r *Run) validate(call tool.Call, from origin) (Step, error) {
	known, ok := r.tools[call.Name]
	step := Step{Call: call, Spec: known.spec, Intent: r.scrub(cmp.Or(call.Intent(), from.said)), Hook: from.hook}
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

func (r *Run) act(ctx context.Context, w activeStep) tool.Result {
	what, set := w.Target.Action, r.tools[w.Call.Name].set
	if err := r.proceed(ctx); err != nil {
		return notRun(what, err)
	}
	if w.Hook == "" && r.unread() > w.unreadAtAnswer {
		return failed("Not done", what, unreadInstruction)
	}
	if err := r.record(Entry{Kind: EntryStart, Step: w.Number}); err != nil {
		return notRun(what, err)
	}
	if err := r.interrupted(ctx); err != nil { // flushing the record takes time
		return notRun(what, err)
	}
	result, err := catchPanic(func() (tool.Result, error) {
		if restorer, ok := set.(tool.MenuRestorer); ok {
			// If it fails, Act finds the Target gone, and shows how things stand.
			_ = restorer.Restore(ctx, w.measured, func(what string) error {
				return cmp.Or(r.record(Entry{Kind: EntryRestore, Step: w.Number, Text: what}), r.interrupted(ctx))
			})
			if err := r.interrupted(ctx); err != nil {
				return tool.Result{}, err
			}
		}
		return set.Act(ctx, w.Call, w.measured, r.revealFor(w.Step))
	})
	if err == nil {
		result.Text = cmp.Or(result.Text, "Done: "+oneLine(what)+".")
		return result
	}
	r.endIfLost(err)
	if cause := r.interrupted(ctx); cause != nil {
		return failed("Interrupted", what, reasonOf(cause)+"; it may have been done in part")
	}
	result.Text = strings.TrimSuffix(failed("Failed", what, err.Error()).Text+"\n"+result.Text, "\n")
	result.IsError, result.Changed = true, errors.Is(err, tool.ErrChanged)
	return result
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
func recordable(call tool.Call) tool.Call {
	if len(call.Args) > 0 && !json.Valid(call.Args) {
		call.Args, _ = json.Marshal(string(call.Args)) // a string always encodes
	}
	return call
}
