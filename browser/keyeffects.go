package browser

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

func has(chord tool.Chord, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(chord, key) })
}

func isCharacter(chord tool.Chord) bool { return utf8.RuneCountInString(chord[len(chord)-1]) == 1 }

// sameFocus counts the first chords that surely all go to one element: those up
// to and including the first that may move the focus.
func sameFocus(facts page.Facts, chords []tool.Chord) int {
	field := facts.Kind == page.TextField || facts.Kind == page.ValueField || facts.Kind == page.Select
	for i, chord := range chords {
		if !field || has(chord, "tab", "escape", "f6", "alt") || has(chord, "enter") && (!facts.Multiline || len(chord) > 1) {
			return i + 1
		}
	}
	return len(chords)
}

// A keyEffect is what keys set going, besides entering text.
type keyEffect struct {
	effect      tool.Effect
	destination string
	// button is the name of what they press, or stand for.
	button string
	// password says that they reach a password field.
	password bool
}

// keyEffectOf says what chords do that all go to one element.
func keyEffectOf(facts page.Facts, chords []tool.Chord) (o keyEffect) {
	for _, chord := range chords {
		o.password = o.password || facts.Password && !has(chord, "tab")
		enter, field := has(chord, "enter"), facts.Kind != "" && facts.Kind != page.FileField
		submits := facts.Submits || enter && (!facts.Multiline || has(chord, "ctrl", "super"))
		switch {
		case facts.Kind == page.Select && facts.Expanded && len(chords) == 1: // it only closes the list
		case !enter && (field || !has(chord, "space")):
		case facts.Form != "" && submits:
			o.effect, o.destination, o.button = tool.SubmitForm, facts.Form, facts.Submit
		case facts.Submit != "" && submits: // a dialog's form, which goes nowhere
			o.button = facts.Submit
		case field:
		case facts.Link != "" && enter:
			o.effect, o.destination, o.button = tool.FollowLink, facts.Link, facts.Name
		default:
			o.button = facts.Name
		}
	}
	return o
}

// The keyEffects are what a sequence of keys is expected to do, and so all that it may do.
type keyEffects struct {
	effects []keyEffect
	// unmeasured says that some keys come after the focus may have moved.
	unmeasured bool
}

// follow follows keys from an element along the page's tab order.
func follow(ctx context.Context, from page.Spot, chords []tool.Chord) (keyEffects, error) {
	first := sameFocus(from.Facts, chords)
	f := keyEffects{[]keyEffect{keyEffectOf(from.Facts, chords[:first])}, first < len(chords)}
	if !f.unmeasured {
		// Alt with a character is an access key, which may press anything on the page.
		f.unmeasured = slices.ContainsFunc(chords, func(c tool.Chord) bool { return has(c, "alt") && isCharacter(c) })
		return f, nil
	}
	// Each run of keys ends with a Tab, and goes to the element so many steps on.
	steps, runs := []int{0}, [][]tool.Chord{nil}
	for i, chord := range chords {
		last := len(runs) - 1
		if i >= first {
			runs[last] = append(runs[last], chord)
		}
		if has(chord, "tab") {
			steps, runs = append(steps, steps[last]+tabStep(chord)), append(runs, nil)
		}
	}
	stops, err := from.Element.TabStops(ctx, steps)
	for i, stop := range stops {
		if i == 0 {
			stop = from
		}
		f.effects = append(f.effects, keyEffectOf(stop.Facts, runs[i]))
	}
	if err != nil || f.password() || !leavesTabOrder(from, chords, stops) {
		return f, err
	}
	// A password that is taken for plain text would stand in the record.
	reading, err := from.Element.Doc.Tab().Read(ctx, page.Element{}, page.Whole)
	f.effects = append(f.effects, keyEffect{password: slices.ContainsFunc(reading.Lines, func(l page.Line) bool { return l.Password })})
	return f, err
}

// leavesTabOrder reports whether a character goes where the tab order cannot tell. That
// order is of one document, and knows nothing of the stops within a frame or a
// date, nor of where a page sends the focus on Enter.
func leavesTabOrder(from page.Spot, chords []tool.Chord, stops []page.Spot) bool {
	at, tabs, lost := from, 0, false
	for _, chord := range chords {
		switch {
		case has(chord, "tab"):
			lost = lost || from.Element.Doc.InFrame() || at.Frame || at.Facts.Kind == page.ValueField
			tabs++
			at = stops[tabs]
		case has(chord, "enter") && !at.Facts.Multiline:
			lost = true
		case isCharacter(chord) && (lost || tabs > 0 && at.Facts.Kind == ""):
			return true
		}
	}
	return false
}

// tabStep says which way a chord with Tab moves the focus.
func tabStep(chord tool.Chord) int {
	if has(chord, "shift") {
		return -1
	}
	return 1
}

// covers reports whether an effect was expected. The Target names only the
// first destination, so no other may be reached.
func (f keyEffects) covers(o keyEffect) bool {
	pressed := o.button == "" || slices.ContainsFunc(f.effects, func(other keyEffect) bool { return other.button == o.button })
	return pressed && (!o.password || f.password()) && (o.effect == "" || o.destination == f.leading().destination)
}

func (f keyEffects) password() bool {
	return slices.ContainsFunc(f.effects, func(o keyEffect) bool { return o.password })
}

// leading returns the first effect that leads somewhere.
func (f keyEffects) leading() keyEffect {
	if i := slices.IndexFunc(f.effects, func(o keyEffect) bool { return o.effect != "" }); i >= 0 {
		return f.effects[i]
	}
	return keyEffect{}
}

// buttons names all that the keys press.
func (f keyEffects) buttons() string {
	var names []string
	for _, o := range f.effects {
		if o.button != "" && !slices.Contains(names, o.button) {
			names = append(names, o.button)
		}
	}
	return strings.Join(names, ", ")
}
