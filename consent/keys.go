package consent

import (
	"fmt"
	"slices"

	"chaperone/agent/tool"
)

// refuseKeys says why a call's keys may not be pressed, or returns "".
func (p Policy) refuseKeys(surface tool.Surface, target tool.Target) string {
	refused := p.refusedKeys(surface)
	for _, chord := range target.Keys {
		if slices.ContainsFunc(p.ControlKeys, chord.Holds) {
			return fmt.Sprintf("%s operates Chaperone, so only the user may press it", chord)
		}
		for _, pressed := range strokes(chord) {
			switch {
			case !slices.ContainsFunc(refused, pressed.Equal):
			case !(tool.Chord{"shift", "delete"}).Holds(pressed) || !slices.Contains(pressed, "delete"):
				return fmt.Sprintf("%s can close or delete things, and the user's settings refuse it (computer.refused_keys); "+
					"if the task needs it, ask the user to press it", pressed)
			case !target.DeletesText:
				return fmt.Sprintf("%s could delete a file here, and the user's settings refuse it (computer.refused_keys); "+
					"to delete text, click in it and press the key in a call of its own, or use BackSpace; "+
					"for anything else, ask the user to press it", pressed)
			}
		}
	}
	return ""
}

func (p Policy) refusedKeys(surface tool.Surface) []tool.Chord {
	switch {
	case surface.IsBrowser():
		return nil // a key sent to a page reaches no window and no file
	case p.RefusedKeys == nil:
		return tool.DefaultRefusedKeys()
	}
	return p.RefusedKeys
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
