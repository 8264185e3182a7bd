package consent

import (
	"fmt"
	"slices"

	"chaperone/agent/tool"
)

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
