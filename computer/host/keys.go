package host

import (
	"runtime"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
)

// A Key is a chord that works whichever window has the focus.
type Key struct {
	Chord tool.Chord
	// Everywhere has each Chaperone that is running heed the key. Otherwise only
	// one does, so that one press answers one card.
	Everywhere bool
	Pressed    func()
}

// WatchKeys calls each key's function on one goroutine, until stop is called.
// They must not call stop.
func WatchKeys(keys ...Key) (stop func(), err error) {
	var chords []tool.Chord
	for _, key := range keys {
		chords = append(chords, key.Chord)
	}
	var watch native.Keys
	started := make(chan struct{})
	defer close(started)
	watch, err = native.WatchKeys(chords, func(i int) {
		if <-started; keys[i].Everywhere || watch.Owns(i) {
			keys[i].Pressed()
		}
	})
	if err != nil {
		return nil, err
	}
	return watch.Close, nil
}

// KeyName writes a chord with the names on this system's keyboards.
func KeyName(chord tool.Chord) string {
	name, ok := map[string]string{"windows": "Win", "darwin": "⌘"}[runtime.GOOS]
	if !ok || !slices.Contains(chord, "super") {
		return chord.String()
	}
	return strings.Replace(chord.String(), "Super", name, 1)
}

// StopName says how the user stops a run. During secure input a Mac may hide the chord's last key.
func StopName(chord tool.Chord) string {
	if runtime.GOOS == "darwin" {
		return KeyName(chord) + " (in a password field, holding Ctrl+Option+⌘)"
	}
	return KeyName(chord)
}
