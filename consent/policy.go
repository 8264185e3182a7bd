// Package consent decides who may do what: the default policy, the answers
// given when nobody is asked, and the text that the user agrees to. Its
// decisions are pure functions.
package consent

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/browser/guard"
)

// A Policy is the default policy with the user's settings. The zero Policy
// asks before every action in a browser or on the user's screen.
type Policy struct {
	// OnlyRisky lets routine steps run unasked everywhere, as a grant of [Work] does in one place.
	OnlyRisky bool
	// RiskyWords make an element risky, besides the built-in ones.
	RiskyWords []string
	// AskOnVirtual treats the separate desktop like the user's screen.
	AskOnVirtual bool
	// RefusedKeys are never pressed on a desktop, but for Delete and Shift+Delete
	// in text. Nil means tool.DefaultRefusedKeys, and an empty list refuses none.
	RefusedKeys []tool.Chord
	// ControlKeys operate Chaperone, so no chord that holds one is pressed.
	ControlKeys []tool.Chord
	// OwnFiles are the paths of the settings and the like, whose folders a step on a desktop is asked about.
	OwnFiles []string
	// URLs are the browser's rules. Left nil, only the browser itself applies them.
	URLs *guard.Guard
	// Secrets are the run's. Left nil, a placeholder is text like any other.
	// The Hook follows agent.Run.SetSecrets.
	Secrets *Secrets
}

// Hook returns the hook that applies the policy to one run, which starts with
// the given memory.
func (p Policy) Hook(memory Memory) agent.Hook {
	p.RefusedKeys, p.ControlKeys, p.RiskyWords = slices.Clone(p.RefusedKeys), slices.Clone(p.ControlKeys), slices.Clone(p.RiskyWords)
	p.OwnFiles = slices.Clone(p.OwnFiles)
	return Following(func() Policy { return p }, memory)
}

// Following is [Policy.Hook] for a policy that can change in mid-run.
func Following(current func() Policy, start Memory) agent.Hook {
	var memory atomic.Pointer[Memory] // a request may be judged at any time
	memory.Store(&start)
	var secrets *Secrets
	judge := func(step agent.Step) agent.Verdict {
		p := current()
		p.Secrets = cmp.Or(secrets, p.Secrets)
		return p.Judge(step, *memory.Load())
	}
	return agent.Hook{
		Name: "policy",
		BeforeToolCall: func(ctx context.Context, step agent.Step) (agent.Verdict, error) {
			if run := agent.RunOf(ctx); run != nil {
				if now, ok := run.Secrets().(*Secrets); ok && run.Config().Secrets != agent.Secrets(now) {
					secrets = now
				}
			}
			return judge(step), nil
		},
		BeforeWrite: func(_ context.Context, step agent.Step) (agent.Verdict, error) {
			return current().judgeWrite(step.Target, *memory.Load()), nil
		},
		Forecast: judge,
		ToolCallResult: func(_ context.Context, step agent.Step, result tool.Result) error {
			memory.Store(new(memory.Load().After(step.Target, result)))
			return nil
		},
		StepEnd: func(_ context.Context, report agent.Report) error {
			memory.Store(new(memory.Load().afterAnswer(report)))
			return nil
		},
	}
}

// Judge returns the policy's verdict on an inspected call: refusals first, then
// risky calls, then the rule for its kind.
func (p Policy) Judge(step agent.Step, memory Memory) agent.Verdict {
	surface, target := step.Spec.Surface, step.Target
	if reason := p.refusal(step); reason != "" {
		return agent.Verdict{Decision: agent.Skip, Reason: reason}
	}
	if step.Call.Flag != "" {
		return ask(agent.Risky, p.flagged(step))
	}
	if target.Effect == tool.SwitchTab && target.Foreign {
		return ask(agent.Unknown, "that tab is the user's own")
	}
	if target.Discards {
		return ask(agent.Risky, discardsWork)
	}
	if step.Spec.LookOnly {
		return allow("it only looks")
	}
	if p.Secrets != nil && placeholder.MatchString(target.Text) {
		return ask(agent.Risky, "it enters a secret")
	}
	unasked := surface == tool.Virtual && !p.AskOnVirtual && !step.Spec.Unconfined
	if unasked {
		target.Shell = false // the user chose a desktop where commands run unasked
	}
	if reason := p.risk(target); reason != "" {
		return ask(agent.Risky, reason)
	}
	if (surface == tool.Host || step.Spec.Unconfined) && p.reachesOwnFiles(target) {
		return ask(agent.Risky, changesSettings)
	}
	if memory.wasDeclined(target) {
		return ask(agent.Risky, declinedBefore)
	}
	if verdict, decided := p.judgeVisit(target, memory); decided {
		return verdict
	}
	concern := agent.Routine
	if target.Shell || target.Name == "" && (surface.NeedsConsent() || step.Spec.Unconfined) {
		concern = agent.Unknown
	}
	switch doubt := doubtAbout(surface, target); {
	case unasked:
		return allow("it acts on the separate desktop")
	case surface != tool.Host && surface != tool.Virtual && !surface.IsBrowser():
		return ask(agent.Unknown, "no rule covers this tool")
	case doubt != "":
		return ask(concern, doubt)
	case p.OnlyRisky && !p.listsSites() && memory.typesInNewSite(target):
		return ask(concern, newSite(target.Site))
	case p.OnlyRisky:
		return allow("it does not look risky")
	case concern == agent.Unknown:
		return ask(concern, "its target could not be named")
	default:
		return ask(concern, "every action asks")
	}
}

func allow(reason string) agent.Verdict {
	return agent.Verdict{Decision: agent.Continue, Reason: reason}
}

func ask(concern agent.Concern, reason string) agent.Verdict {
	return agent.Verdict{Decision: agent.Pause, Concern: concern, Reason: reason}
}

func (p Policy) refusal(step agent.Step) string {
	surface, target := step.Spec.Surface, step.Target
	if p.Secrets != nil {
		text := target.Text
		if target.Effect == tool.Open {
			text = placeholdersIn(step.Call.Args) // the Destination may have them from scrubbing
		}
		if _, err := p.Secrets.Reveal(step, text); err != nil {
			return err.Error()
		}
	}
	if target.Effect == tool.CloseTab && target.Foreign {
		return "that tab is the user's own, so leave it open"
	}
	if err := p.refuseURL(target); err != nil {
		return err.Error()
	}
	return p.refuseKeys(surface, target)
}
