package tool

import (
	"hash/maphash"
	"slices"
)

// Changes is a set of the ways in which one [Target] differs from another.
type Changes uint

// The ways to differ, with the fields that each covers.
const (
	OtherElement   Changes = 1 << iota // Identity
	Renamed                            // Role, Name
	OtherTraits                        // Traits
	OtherState                         // State
	Moved                              // Path, Box
	OtherPlace                         // App, Program, Site
	OtherTitle                         // Window
	OtherEffect                        // Effect, Destination, Submit, Write
	OtherInput                         // what is sent, and the words for it
	OtherContext                       // the words, the selected rows and the address in Context or Drop
	OtherValues                        // their Fields
	OtherSelection                     // their selected text and caret, and Replaces
	NewHazard                          // a warning, or a flag such as Password, that was not shown
)

// Compare says how a Target differs from the one that was shown. It is the one
// comparison behind "what you approved is what runs": a caller names the changes
// that it can overlook, so a new field counts everywhere until it is excused.
// Pictures and Evidence are not compared.
func Compare(shown, now Target) (changes Changes) {
	note := func(change Changes, differs bool) {
		if differs {
			changes |= change
		}
	}
	note(OtherElement, shown.Identity != now.Identity)
	note(Renamed, shown.Role != now.Role || !sameWords(shown.Name, now.Name, shown.Context.elapsed(now.Context)))
	note(OtherTraits, shown.Traits != now.Traits)
	note(OtherState, shown.State != now.State)
	note(Moved, shown.Box != now.Box || !slices.Equal(shown.Path, now.Path))
	note(OtherPlace, shown.App != now.App || shown.Program != now.Program || shown.Site != now.Site)
	note(OtherTitle, shown.Window != now.Window)
	note(OtherEffect, shown.Effect != now.Effect || shown.Destination != now.Destination || shown.Submit != now.Submit || shown.Write != now.Write)
	note(OtherInput, shown.Action != now.Action || shown.Gesture != now.Gesture || shown.Direction != now.Direction ||
		shown.Text != now.Text || shown.Icon != now.Icon || shown.Clipboard != now.Clipboard || shown.DeletesText != now.DeletesText || shown.Dismisses != now.Dismisses ||
		shown.NeedsFile != now.NeedsFile || shown.DropOn != now.DropOn ||
		!slices.EqualFunc(shown.Keys, now.Keys, Chord.Equal) || !slices.Equal(shown.Labels, now.Labels) ||
		!slices.Equal(shown.MayPress, now.MayPress) || !slices.Equal(shown.Distant, now.Distant))
	note(NewHazard, now.Password && !shown.Password || now.Insecure && !shown.Insecure || now.Shell && !shown.Shell ||
		now.Pastes && !shown.Pastes || now.Private && !shown.Private || now.Foreign && !shown.Foreign || now.Discards && !shown.Discards ||
		slices.ContainsFunc(now.Warnings, func(warning string) bool { return !slices.Contains(shown.Warnings, warning) }))
	note(OtherSelection, shown.Replaces != now.Replaces)
	return changes | shown.Context.changesTo(now.Context) | shown.Drop.changesTo(now.Drop)
}

// Has reports whether any of the given changes is in the set.
func (c Changes) Has(changes Changes) bool { return c&changes != 0 }

// Only reports whether the set has no changes but the given ones.
func (c Changes) Only(changes Changes) bool { return c&^changes == 0 }

// A Fingerprint stands for facts that are compared and never shown. It means
// nothing outside the process that made it.
type Fingerprint uint64

var fingerprintSeed = maphash.MakeSeed()

// FingerprintOf returns the same Fingerprint for equal facts.
func FingerprintOf[Facts comparable](facts Facts) Fingerprint {
	return Fingerprint(maphash.Comparable(fingerprintSeed, facts))
}
