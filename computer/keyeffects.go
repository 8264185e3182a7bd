package computer

import (
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/toolarg"
)

// The keyEffects are what keys would work besides the focused element.
type keyEffects struct {
	// beyond says that the focused element does not tell what the keys do.
	beyond bool
	// presses is the control that Enter or an underlined letter stands for.
	presses screen.Element
	// maybe names the controls of which the keys might press any, and mayPress those that are not private.
	maybe, mayPress []string
	// distant is that of a tool.Target.
	distant []string
	// password says that text might go on into a password field.
	password bool
}

func (k keyEffects) reachSame(other keyEffects) bool {
	return k.presses.Name == other.presses.Name && slices.Equal(k.maybe, other.maybe) && slices.Equal(k.distant, other.distant)
}

// beside is how far from a field its own button stands, in logical pixels.
const beside = 80

var (
	cursorKeys = []string{"up", "down", "left", "right", "home", "end", "pageup", "pagedown"}
	// editKeys, with the system's command key, work on the focused field alone.
	editKeys = append([]string{"a", "c", "v", "x", "y", "z", "backspace", "delete", "insert"}, cursorKeys[:6]...)
)

// keyOf returns a chord's last key, and whether at most Shift is held with it.
func keyOf(chord tool.Chord) (key string, bare bool) {
	last := len(chord) - 1
	return chord[last], last == 0 || last == 1 && chord[0] == "shift"
}

func isCharacter(key string) bool { return utf8.RuneCountInString(key) == 1 }

func isFunctionKey(key string) bool {
	return key[0] == 'f' && len(key) > 1 && unicode.IsDigit(rune(key[1]))
}

// keys returns the chords of a plan, or those that its text amounts to.
func (p plan) keys() []tool.Chord {
	if p.chords != nil {
		return p.chords
	}
	return toolarg.Chords(p.target.Text)
}

// A keyRoute is what becomes of keys, as far as the focused element tells.
type keyRoute struct {
	// left says that the focus may have moved on, and beyond that a key was
	// pressed after that or is a shortcut.
	left, beyond bool
	// submits and mnemonic say how a key finds another control.
	submits  bool
	mnemonic string
	// activates and writes say what the keys do once the focus has moved on.
	activates, writes bool
}

func keyRouteOf(keys []tool.Chord, focus screen.Element, inMenu bool) (r keyRoute) {
	page := focus.Multiline || focus.Role == screen.RoleTerminal
	edits := page || focus.TakesText() || focus.Role == screen.RoleCell
	for _, chord := range keys {
		key, bare := keyOf(chord)
		switch underlined := isCharacter(key) && (bare && inMenu || chord.Equal(tool.Chord{"alt", key})); {
		case r.left:
			r.beyond = true
			r.activates = r.activates || key == "enter" || key == "space" || underlined
			r.writes = r.writes || bare && isCharacter(key)
		case underlined:
			r.left, r.beyond, r.mnemonic = true, true, key
		case !bare && edits && thisSystem.edits(chord):
		case !bare || isFunctionKey(key):
			r.left, r.beyond, r.activates = true, true, key == "enter"
		case page:
		case key == "enter":
			r.submits = !inMenu && focus.Role != screen.RoleButton && !focus.Opens
			r.left = focus.Role != screen.RoleCell
		case key == "tab":
			r.left = focus.Role != screen.RoleCell
		case !edits:
			r.left = key == "space" || slices.Contains(cursorKeys, key)
		}
	}
	return r
}

func (s *Set) keyEffectsOf(ctx context.Context, p plan, seen *scene) keyEffects {
	at := seen.spots[0]
	keyRoute := keyRouteOf(p.keys(), at.element, seen.menu.Menu)
	found := keyEffects{beyond: keyRoute.beyond}
	if at.unread {
		return found
	}
	if keyRoute.submits {
		button, err := s.driver.DefaultIn(ctx, at.window)
		found.presses, found.beyond = button, found.beyond || err != nil
		// With no default button, as beside a chat's field, it could be any.
		keyRoute.activates = keyRoute.activates || button.ID == "" && at.element.Role != screen.RoleCell
	}
	if keyRoute.mnemonic == "" && !keyRoute.activates && !keyRoute.writes {
		return found
	}
	window := at.window
	if seen.menu.Menu {
		window = seen.menu
	}
	controls, err := s.driver.ControlsIn(ctx, window)
	found.beyond = found.beyond || err != nil
	for _, control := range controls {
		underlined := keyRoute.mnemonic != "" && control.Mnemonic == keyRoute.mnemonic
		works := control.Role == screen.RoleButton || control.Role == screen.RoleMenuItem
		if works && !underlined && keyRoute.submits && !keyRoute.beyond && s.standApart(at.element, control) {
			found.distant = append(found.distant, control.Name)
			continue
		}
		if underlined && found.presses.ID == "" {
			found.presses = control
		} else if underlined || keyRoute.activates && works {
			if found.maybe = append(found.maybe, control.Name); !seen.isPrivate(control.Box) {
				found.mayPress = append(found.mayPress, control.Name)
			}
		}
		found.password = found.password || keyRoute.writes && control.Password
	}
	return found
}

// standApart reports whether a tool bar parts a button from the field that has the focus, or from a focus that is unknown.
func (s *Set) standApart(field, button screen.Element) bool {
	if field.ID == "" {
		return button.InBar
	}
	return field.TakesText() && (field.InBar || button.InBar) && !field.Box.Empty() && !button.Box.Overlaps(field.Box.Inset(-beside*s.scale()))
}
