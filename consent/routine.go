package consent

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/consent/internal/words"
)

// doubtAbout says why a step that does not look risky must ask all the same, or
// returns "" for a routine one. It is the one test behind approval.ask: risky, grants and plans.
func doubtAbout(surface tool.Surface, t tool.Target) string {
	// A text area often has no name, and nor has what scrolls. Keys are known by what their window holds.
	keys := (t.Gesture == tool.Press || t.Gesture == tool.Type) && !t.Context.Measured.IsZero()
	backsOut := t.Gesture == tool.Press && len(t.Keys) == 1 && t.Keys[0].Equal(tool.Chord{"escape"})
	switch {
	case t.Effect == tool.Launch:
		return "it starts an application"
	case t.Shell:
		return "it acts in a terminal or a run-command box"
	case t.Name == "" && !takesText(t) && t.Gesture != tool.Scroll && !keys && !backsOut:
		return "its target could not be named"
	case t.Pastes:
		return "it pastes what is on your clipboard"
	case placeholder.MatchString(t.Text):
		return "it may enter a secret"
	case surface.IsBrowser():
		return "" // what else it does has to leave as a request
	case Saves(t):
		return "it saves a file, perhaps over the old one"
	case t.Gesture == tool.Press && slices.ContainsFunc(t.Keys, func(chord tool.Chord) bool { return isShortcut(chord, t) }):
		return "nothing says what this shortcut does"
	case len(t.Keys) > 1 && slices.ContainsFunc(t.Keys[:len(t.Keys)-1], opensChoices):
		return "its later keys go to a menu or a dialog that is not open yet"
	}
	return ""
}

// commandKey is the modifier of an application's shortcuts.
var commandKey = map[bool]string{false: "ctrl", true: "super"}[runtime.GOOS == "darwin"]

// Saves reports whether a step on a desktop saves a file. 'Save As' only leads to a dialog.
func Saves(t tool.Target) bool {
	name := cmp.Or(t.Submit, t.Name)
	leadsOn := strings.HasSuffix(name, "…") || strings.HasSuffix(name, "...") || strings.EqualFold(name, "Save As")
	works := t.Submit != "" || (t.Role == "button" || t.Role == "menu item") && (t.Gesture == tool.Click || t.Gesture == tool.Press)
	return t.App != "" && (slices.ContainsFunc(t.Keys, tool.Chord{commandKey, "s"}.Equal) || works && !leadsOn && words.Of(name).Has(words.Save))
}

// plainCommands move, select, format, undo, or open something, with the command key in nearly every application.
var plainCommands = strings.Fields("a b c f g h i l n o s t u x y z + - = 0 tab backspace delete left right up down home end pageup pagedown")

// opensChoices reports whether a chord that is harmless by itself brings up the means to delete or to save.
func opensChoices(chord tool.Chord) bool {
	return slices.Contains(chord, "menu") || chord.Equal(tool.Chord{commandKey, "shift", "s"})
}

// isShortcut reports whether a chord may do more than its target tells.
func isShortcut(chord tool.Chord, t tool.Target) bool {
	key := chord[len(chord)-1]
	switch held := slices.DeleteFunc(slices.Clone(chord[:len(chord)-1]), func(k string) bool { return k == "shift" }); {
	case len(held) == 0:
		return key != "f2" && len(key) > 1 && key[0] == 'f' || key == "super" || key == "print"
	case held.Equal(tool.Chord{"alt"}):
		return t.Submit == "" || len(t.Keys) > 1 // an underlined letter is judged by its control
	default:
		return !held.Equal(tool.Chord{commandKey}) || !slices.Contains(plainCommands, key) || key == "tab" && commandKey == "super"
	}
}
