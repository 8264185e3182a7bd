package computer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	// clipLimit is how long the clipboard's owner may take to hand it over.
	clipLimit = 500 * time.Millisecond
	// maxClipboard is how many of its characters the user is shown.
	maxClipboard = 2000
)

// pasteWords begin the name of a control that pastes, in lower case.
var pasteWords = []string{
	"paste", "einfügen", "coller", "pegar", "colar", "incolla", "plakken", "klistra in", "wklej", "vložit", "yapıştır",
	"вставить", "вставити", "貼り付け", "粘贴", "貼上", "붙여넣기", "붙여 넣기", "لصق",
}

func namesPaste(name string) bool {
	return slices.ContainsFunc(pasteWords, func(word string) bool { return strings.HasPrefix(strings.ToLower(name), word) })
}

// pasteSource returns the selection that a plan would paste from, if any.
func pasteSource(p plan, seen *scene) (screen.Selection, bool) {
	element := seen.spots[0].element
	if thisSystem.primary && p.clicks(screen.Middle) && !seen.inMenu() {
		takes := element.TakesText() || slices.Contains([]string{"", screen.RoleCell, screen.RoleTerminal}, element.Role)
		return screen.Primary, takes
	}
	if i := slices.IndexFunc(p.chords, thisSystem.pastes); i >= 0 {
		if thisSystem.primary && seen.shell() && p.chords[i].Equal(tool.Chord{"shift", "insert"}) {
			return screen.Primary, true
		}
		return screen.Clipboard, true
	}
	names := []string{seen.keyEffects.presses.Name}
	if seen.inMenu() {
		names = append(names, seen.keyEffects.maybe...)
	}
	activates := p.target.Gesture == tool.Click || slices.ContainsFunc(p.keys(), func(chord tool.Chord) bool {
		return slices.Contains(chord, "enter") || slices.Contains(chord, "space")
	})
	if activates && (element.Role == screen.RoleMenuItem || element.Role == screen.RoleButton) {
		names = append(names, element.Name)
	}
	return screen.Clipboard, slices.ContainsFunc(names, namesPaste)
}

// mayPaste reports whether a plan could work an item of a menu that does not name it.
func mayPaste(p plan, seen *scene) bool {
	works := p.target.Gesture == tool.Click || p.target.Gesture == tool.Drag || slices.ContainsFunc(p.keys(), func(chord tool.Chord) bool {
		return !slices.Contains([]string{"up", "down", "left", "right", "escape"}, chord[len(chord)-1])
	}) || p.target.Gesture == tool.Type
	inMenu := seen.spots[0].window.Menu || seen.menu.Menu && !p.usesPointer()
	return works && inMenu && !seen.spots[0].window.List && !seen.menu.List && seen.spots[0].element.Name == "" && seen.keyEffects.presses.Name == ""
}

// findPaste reads what a plan would paste. It refuses what the agent may not
// see, since the next frame would show it.
func (s *Set) findPaste(ctx context.Context, p plan, seen *scene) error {
	from, pastes := pasteSource(p, seen)
	if !pastes && !mayPaste(p, seen) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, clipLimit)
	defer cancel()
	clip, what := s.driver.Clip(ctx, from), "that menu item has no name, and could paste "
	if pastes {
		seen.pastes, seen.clip, what = true, clip, "that would paste "
	}
	switch {
	case clip.Private:
		return fmt.Errorf("%swhat was copied in a hidden application: %w", what, screen.ErrPrivate)
	case s.secrets.holdsOne(clip.Text):
		return errors.New(what + "a secret; type its placeholder instead")
	}
	return nil
}

func pasteWarnings(p plan, seen *scene) (warnings []string) {
	if seen.clip.Opaque {
		warnings = append(warnings, "What would be pasted is not text, or could not be read.")
	}
	if slices.IndexFunc(p.chords, thisSystem.pastes) > 0 {
		warnings = append(warnings, "The keys before the paste may change what is pasted.")
	}
	return warnings
}
