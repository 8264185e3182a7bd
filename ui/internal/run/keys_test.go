package run

import (
	"testing"

	"chaperone/agent/tool"
)

func TestEachKeyOfTheWindowIsTheKeyOfItsChord(t *testing.T) {
	for key, want := range map[string]string{
		"f9": "F9", "a": "A", "escape": "Escape", "enter": "Return", "pageup": "Prior", "pagedown": "Next", "backspace": "BackSpace",
	} {
		chord := tool.Chord{"ctrl", "super", key}
		if got := shortcutOf(chord); string(got.KeyName) != want || !chordOf(got.Modifier, got.KeyName).Equal(chord) {
			t.Errorf("%s is %+v, want %s", chord, got, want)
		}
	}
}
