// Package consent decides who may do what: the default policy, the answers
// given when nobody is asked, and the text that the user agrees to. Its
// decisions are pure functions.
package consent

import (
	"context"
	"fmt"
	"slices"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// A Policy is the default policy with the user's settings. The zero Policy
// asks before every action on the user's screen and refuses no key.
type Policy struct {
	// OnlyRisky lets an action run unasked when its target is named and does not look risky.
	OnlyRisky bool
	// AskOnVirtual treats the separate desktop like the user's screen.
	AskOnVirtual bool
	// RefusedKeys are never pressed.
	RefusedKeys []tool.Chord
	// ControlKeys operate Chaperone, so no chord that holds one is pressed.
	ControlKeys []tool.Chord
}

// Hook returns the hook that applies the policy.
func (p Policy) Hook() agent.Hook {
	p.RefusedKeys, p.ControlKeys = slices.Clone(p.RefusedKeys), slices.Clone(p.ControlKeys)
	return agent.Hook{
		Name: "policy",
		BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) {
			return p.Judge(step), nil
		},
	}
}

// Judge returns the policy's verdict on an inspected call.
func (p Policy) Judge(step agent.Step) agent.Verdict {
	if reason := p.refuseKeys(step.Target.Keys); reason != "" {
		return agent.Verdict{Decision: agent.Skip, Reason: reason}
	}
	surface := step.Spec.Surface
	switch {
	case step.Spec.LookOnly:
		return agent.Verdict{Decision: agent.Continue, Reason: "it only looks"}
	case surface == tool.Virtual && !p.AskOnVirtual:
		return agent.Verdict{Decision: agent.Continue, Reason: "it acts on the separate desktop"}
	case surface != tool.Host && surface != tool.Virtual:
		return agent.Verdict{Decision: agent.Pause, Concern: agent.Unknown, Reason: "no rule covers this tool"}
	case surface == tool.Host && step.Target.Name == "":
		return agent.Verdict{Decision: agent.Pause, Concern: agent.Unknown, Reason: "its target could not be named"}
	case p.OnlyRisky:
		return agent.Verdict{Decision: agent.Continue, Reason: "it does not look risky"}
	default:
		return agent.Verdict{Decision: agent.Pause, Reason: "every action asks"}
	}
}

func (p Policy) refuseKeys(chords []tool.Chord) string {
	for _, chord := range chords {
		if slices.ContainsFunc(p.ControlKeys, chord.Holds) {
			return fmt.Sprintf("%s operates Chaperone, so only the user may press it", chord)
		}
		for _, pressed := range strokes(chord) {
			if slices.ContainsFunc(p.RefusedKeys, pressed.Equal) {
				return fmt.Sprintf("%s can close or delete things, and the user's settings refuse it (computer.refused_keys); "+
					"if the task needs it, ask the user to press it", pressed)
			}
		}
	}
	return ""
}

// strokes returns a chord and what an application sees of it: each key with
// the modifiers. So ctrl+w+a is caught as ctrl+w.
func strokes(chord tool.Chord) []tool.Chord {
	held := slices.DeleteFunc(slices.Clone(chord), func(key string) bool { return !tool.IsModifier(key) })
	all := []tool.Chord{chord}
	for _, key := range chord {
		if !tool.IsModifier(key) {
			all = append(all, append(slices.Clip(held), key))
		}
	}
	return all
}
