package run

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// addRunKeys makes the run's keys work inside the window, for desktops where
// they cannot be global. It returns the function that removes them.
func (ctl *controller) addRunKeys() (remove func()) {
	keys, canvas := ctl.session.Settings().Keys, ctl.screen.Main.Canvas()
	var added []fyne.Shortcut
	add := func(chord tool.Chord, action func()) {
		added = append(added, shortcutOf(chord))
		canvas.AddShortcut(shortcutOf(chord), func(fyne.Shortcut) { action() })
	}
	// A held key repeats here, and nothing tells a repeat from a press, so the
	// approve key only moves the focus to its button.
	add(keys.Approve, func() {
		if ctl.question != nil {
			canvas.Focus(ctl.question.yes)
		}
	})
	add(keys.Decline, func() { ctl.question.answerByKey(agent.No) })
	add(keys.TakeOver, ctl.toggleTakeOver)
	add(keys.Stop, ctl.stop)
	return func() {
		for _, shortcut := range added {
			canvas.RemoveShortcut(shortcut)
		}
	}
}

var modifiers = map[string]fyne.KeyModifier{
	"ctrl": fyne.KeyModifierControl, "alt": fyne.KeyModifierAlt, "shift": fyne.KeyModifierShift, "super": fyne.KeyModifierSuper,
}

func modifiersOf(held fyne.KeyModifier) (chord tool.Chord) {
	for _, name := range []string{"ctrl", "alt", "shift", "super"} {
		if held&modifiers[name] != 0 {
			chord = append(chord, name)
		}
	}
	return chord
}

// chordOf returns nil for a key that the tools have no name for.
func chordOf(held fyne.KeyModifier, key fyne.KeyName) tool.Chord {
	chords, err := tool.ParseChords(strings.ToLower(string(key)))
	if err != nil || len(chords) != 1 {
		return nil
	}
	return append(modifiersOf(held), chords[0]...)
}

var otherNames = map[string]fyne.KeyName{
	"enter": fyne.KeyReturn, "pageup": fyne.KeyPageUp, "pagedown": fyne.KeyPageDown, "backspace": fyne.KeyBackspace,
}

func shortcutOf(chord tool.Chord) *desktop.CustomShortcut {
	shortcut := &desktop.CustomShortcut{}
	for _, key := range chord {
		if shortcut.Modifier |= modifiers[key]; !tool.IsModifier(key) {
			shortcut.KeyName = cmp.Or(otherNames[key], fyne.KeyName(strings.ToUpper(key[:1])+key[1:]))
		}
	}
	return shortcut
}
