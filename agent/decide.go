package agent

import (
	"cmp"
	"context"
	"strings"

	"chaperone/agent/tool"
)

// activeStep is a Step with what only its Set may see.
type activeStep struct {
	Step
	// measured is the Target before it was scrubbed.
	measured tool.Target
	// recorded says that the record has the call.
	recorded bool
	// corrected says that the call is no longer the caller's own.
	corrected bool
	// unreadAtAnswer is how many unread instructions there were when the user answered.
	unreadAtAnswer int
}

func (w activeStep) what() string { return strings.TrimSpace(w.Target.Action + " " + w.Target.Place()) }

// decide inspects the call, has it judged, and gets an answer if a hook asks for one.
func (r *Run) decide(ctx context.Context, w *activeStep, turn *turnState) ruling {
	if r.proceed(ctx) == nil && w.Hook == "" && r.unread() > 0 {
		return skipped(byAgent, w.Call.Name, unreadInstruction)
	}
	by, refusal := r.inspectAndJudge(ctx, w, turn)
	if refusal != nil {
		return *refusal
	}
	answer, given := turn.answerFor(*w)
	if w.Verdict.Decision == Continue {
		return ruling{fate: Allowed, by: by, reason: w.Verdict.Reason}
	}
	if !given {
		answer, given = r.standingAnswer(Request{Kind: AskCalls, Steps: []Step{w.Step}})
	}
	if given {
		return rulingFor(*w, answer)
	}
	return r.askAbout(ctx, w, turn)
}

// inspectAndJudge inspects and judges a call. The ruling is set if it must not run.
func (r *Run) inspectAndJudge(ctx context.Context, w *activeStep, turn *turnState) (by string, refusal *ruling) {
	name := w.Call.Name
	r.awaitWrites(ctx)
	if err := r.proceed(ctx); err != nil {
		return "", new(stopped(name, err))
	}
	r.noteSurface(r.tools[name])
	target, err := catchPanic(func() (tool.Target, error) { return r.tools[name].set.Inspect(ctx, w.Call) })
	r.endIfLost(err)
	if cause := r.interrupted(ctx); cause != nil {
		return "", new(stopped(name, cause))
	} else if err != nil {
		return "", new(skipped(byAgent, name, r.scrub(err.Error())))
	}
	target.Action = cmp.Or(target.Action, "Use "+name)
	w.measured, w.Target, w.Verdict = target, scrubbed(r, target), Verdict{}
	r.recordCall(w)
	r.setUnmeasured(turn.later)
	_ = r.record(Entry{Kind: EntryTarget, Step: w.Number, Target: new(w.Target)})

	w.Verdict, by = r.judge(ctx, w.Step, turn)
	return by, r.ruleOut(ctx, w.what(), w.Verdict, by)
}

// ruleOut returns the ruling for what must not run, whatever the user would say, or nil.
func (r *Run) ruleOut(ctx context.Context, what string, verdict Verdict, by string) *ruling {
	if cause := r.interrupted(ctx); cause != nil {
		return new(stopped(what, cause))
	}
	switch verdict.Decision {
	case Continue, Pause:
		return nil
	case Abort:
		stop := &StopError{Cause: ByHook, By: by, Reason: cmp.Or(verdict.Reason, by+" stopped the run")}
		r.cancel(stop)
		return new(stopped(what, stop))
	default:
		return new(skipped(by, what, cmp.Or(verdict.Reason, "a rule forbids it")))
	}
}

// askAbout puts a step to the user, with those that can go with it, until they
// approve or decline what they are shown.
func (r *Run) askAbout(ctx context.Context, w *activeStep, turn *turnState) ruling {
	var ahead []forecast
	if !turn.oneAtATime {
		ahead = r.forecastLater(ctx, *w, turn)
	}
	for problem := ""; ; ahead = nil {
		request := Request{Kind: AskCalls, Steps: []Step{w.Step}, Text: problem}
		for _, f := range ahead {
			request.Steps = append(request.Steps, f.step)
		}
		answer, err := r.askUser(ctx, request)
		w.unreadAtAnswer = r.unread()
		switch {
		case err != nil:
			return stopped(w.what(), err)
		case answer.Choice == Revise && answer.Edited == nil:
			turn.oneAtATime = true
			continue
		case answer.Choice == Yes && answer.Edited == nil:
			r.approveAhead(turn, w.Step, ahead, answer)
			return rulingFor(*w, answer)
		case answer.Choice != Yes && answer.Choice != Revise:
			return rulingFor(*w, answer)
		}

		shown := *w
		turn.covered = nil // they were forecast after another call
		refusal := r.correct(ctx, w, turn, answer)
		switch {
		case refusal == nil && answer.Choice == Yes && onlyTextDiffers(ctx, shown, *w):
			return rulingFor(*w, answer)
		case refusal == nil:
			problem = ""
		case refusal.fate != Skipped:
			return *refusal
		default: // a slip of the user's must not cost them the call
			*w, problem = shown, refusal.reason
			_ = r.record(Entry{Kind: EntryCorrection, Step: w.Number, By: byAgent, Text: "undone, as " + problem, Call: new(r.Recorded(w.Step).Call)})
			if _, refusal := r.inspectAndJudge(ctx, w, turn); refusal != nil {
				return *refusal
			}
		}
	}
}

// correct gives a step the arguments of the user's edit, and examines it again.
func (r *Run) correct(ctx context.Context, w *activeStep, turn *turnState, answer Answer) (refusal *ruling) {
	edited := r.passwords.Typing(*answer.Edited, &w.Target)
	_ = r.record(Entry{Kind: EntryCorrection, Step: w.Number, By: answer.By, Call: &edited}) // a failure stops the run
	if answer.Edited.Name != w.Call.Name {
		return new(skipped(byAgent, w.Call.Name, "a correction cannot change the tool"))
	}
	args, err := w.Spec.Normalize(answer.Edited.Args)
	if err != nil {
		return new(skipped(byAgent, w.Call.Name, err.Error()))
	}
	w.Call.Args, w.Call.Find, w.Call.FindStart, w.Call.Picked, w.corrected = args, nil, nil, answer.Edited.Picked, answer.Edited.Picked == nil
	_, refusal = r.inspectAndJudge(ctx, w, turn)
	return refusal
}

// onlyTextDiffers reports whether the user has seen all of a corrected step:
// they wrote its text or picked its files, and the rest is as it was on the card.
func onlyTextDiffers(ctx context.Context, shown, now activeStep) bool {
	a, b := shown.Target, now.Target
	theirs := a.Gesture == tool.Type && b.Gesture == tool.Type || b.Effect == tool.Upload && now.Call.Picked != nil
	same := theirs && shown.Verdict == now.Verdict && tool.Compare(a, b).Only(tool.OtherInput)
	if !same || a.Evidence == nil {
		return same
	}
	return catchPanicErr(func() error { return a.Evidence.Check(ctx) }) == nil
}

func rulingFor(w activeStep, answer Answer) ruling {
	switch {
	case answer.Choice == Yes:
		return ruling{fate: Allowed, by: answer.By, reason: answer.Text}
	case answer.By != ByUser:
		return skipped(answer.By, w.what(), cmp.Or(answer.Text, "it was not approved"))
	}
	text := "Declined by the user: " + oneLine(w.what()) + "."
	if reason := strings.TrimSpace(answer.Text); reason != "" {
		text += "\nThe user says: " + reason
	}
	text += "\nIt was not done. Do not try to get the same effect another way; go on without it, or stop and say what you need."
	return ruling{Declined, answer.By, answer.Text, tool.Result{Text: text, IsError: true}}
}
