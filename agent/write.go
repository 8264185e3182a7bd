package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"chaperone/agent/tool"
)

// A writeJudge takes the requests that one step sets off along the path. They can
// come after the step has ended. Its fields need the run's writeSlot.
type writeJudge struct {
	run  *Run
	ctx  context.Context
	step Step
	// allowed is the ruling on the step itself.
	allowed ruling
	holds   bool

	// approved are the requests that the user has said yes to.
	approved []tool.Target
	// refusal, once set, answers all that follow.
	refusal error
}

// supervise returns the context for a step's Act, and what to call when that has returned.
func (r *Run) supervise(ctx context.Context, step Step, allowed ruling) (_ context.Context, acted func()) {
	r.mu.Lock()
	lasting := r.untilTakeOver
	r.mu.Unlock()
	judging, cancel := context.WithCancelCause(context.WithoutCancel(lasting))
	unlink := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	j := &writeJudge{run: r, ctx: judging, step: step, allowed: allowed}
	j.holds = allowed.by != ByUser && slices.ContainsFunc(r.cfg.Hooks, func(hook Hook) bool { return hook.BeforeWrite != nil })
	admit := func(write tool.Target) error {
		defer context.AfterFunc(lasting, func() { cancel(context.Cause(lasting)) })()
		return j.admit(write)
	}
	return tool.Supervised(ctx, tool.Supervisor{HoldsWrites: j.holds, Admit: admit, Ask: r.askForTool}), func() { unlink() }
}

// awaitWrites returns once no request waits for its verdict.
func (r *Run) awaitWrites(ctx context.Context) {
	select {
	case r.writeSlot <- struct{}{}:
		<-r.writeSlot
	case <-ctx.Done():
	}
}

func (j *writeJudge) admit(write tool.Target) error {
	r := j.run
	select {
	case r.writeSlot <- struct{}{}:
		defer func() { <-r.writeSlot }()
	case <-r.ctx.Done(): // the record may be closed
		if !j.holds {
			return nil
		}
		return errors.New(reasonOf(causeOf(r.ctx)))
	}
	step := j.step
	write.Write.After, write.Frame = step.Target.Action, step.Target.Frame
	if c := step.Target.Context; c.Kind == tool.InRow || c.Kind == tool.InDialog {
		write.Context = tool.Context{Kind: c.Kind, Title: c.Title, Words: c.Words}
	}
	step.Target = scrubbed(r, write)
	ruled := ruling{fate: Allowed, by: j.allowed.by, reason: "it goes with its step"}
	if j.holds {
		ruled = j.decide(&step)
	} else {
		step.Verdict, step.Target.Write.Fields = Verdict{}, nil // nobody is shown them
	}
	step.Target.Frame = nil
	failure := r.record(Entry{Kind: EntryWrite, Step: step.Number, Target: &step.Target, Fate: ruled.fate, By: ruled.by, Text: ruled.reason, Risk: step.Verdict.Risk()})
	switch {
	case !j.holds:
	case ruled.fate == Declined:
		j.refusal = errors.New("the user declined it" + says(ruled.reason))
		r.essentials.keep("Declined by the user: " + step.Target.Action + says(ruled.reason))
	case ruled.fate != Allowed:
		j.refusal = errors.New(ruled.reason)
	default:
		j.refusal = cmp.Or(failure, r.interrupted(j.ctx))
	}
	return j.refusal
}

func says(reason string) string {
	if reason = strings.TrimSpace(reason); reason != "" {
		return ", and says: " + reason
	}
	return ""
}

// decide gives a request its Verdict, and gets an answer if that asks for one.
func (j *writeJudge) decide(step *Step) ruling {
	r, write := j.run, step.Target
	if step.Verdict = (Verdict{}); j.refusal != nil {
		return skipped(byAgent, write.Action, "an earlier request of its step was not sent")
	}
	var by string
	step.Verdict, by = r.askHooks(j.ctx, *step, nil, func(hook Hook) judgeFunc { return hook.BeforeWrite })
	if ruled := r.ruleOut(j.ctx, write.Action, step.Verdict, by); ruled != nil {
		return *ruled
	} else if step.Verdict.Decision == Continue {
		return ruling{fate: Allowed, by: by, reason: step.Verdict.Reason}
	}
	// One action is often several requests. A yes covers the rest for that site, but for a risky one.
	if step.Verdict.Concern != Risky && slices.ContainsFunc(j.approved, func(earlier tool.Target) bool {
		return earlier.Effect != tool.Open && tool.SiteOf(earlier.Destination) == tool.SiteOf(write.Destination)
	}) {
		return ruling{fate: Allowed, by: ByUser, reason: "it follows a request that was approved"}
	}
	for {
		answer, err := r.ask(j.ctx, Request{Kind: AskCalls, Steps: []Step{*step}})
		if err != nil {
			return stopped(write.Action, err)
		} else if answer.Choice == Revise || answer.Edited != nil {
			continue // a request goes as it is, or not at all
		}
		if answer.Choice == Yes && answer.By == ByUser {
			j.approved = append(j.approved, write)
		}
		return rulingFor(activeStep{Step: *step}, answer)
	}
}
