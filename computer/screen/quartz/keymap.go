package quartz

import (
	"fmt"
	"slices"
	"unicode/utf16"

	"chaperone/agent/tool"
)

// A modifier is a key, and its bit in an event's flags.
type modifier struct {
	code uint16
	flag uint64
}

var modifiers = map[string]modifier{"shift": {56, 1 << 17}, "ctrl": {59, 1 << 18}, "alt": {58, 1 << 19}, "super": {55, 1 << 20}}

const modifierFlags = 0xf << 17

// namedKeys are in the same place on every layout.
var namedKeys = map[string]uint16{
	"enter": 36, "tab": 48, "space": 49, "backspace": 51, "escape": 53, "delete": 117, "menu": 110,
	"home": 115, "end": 119, "pageup": 116, "pagedown": 121, "left": 123, "right": 124, "down": 125, "up": 126,
	"f1": 122, "f2": 120, "f3": 99, "f4": 118, "f5": 96, "f6": 97, "f7": 98, "f8": 100, "f9": 101, "f10": 109,
	"f11": 103, "f12": 111, "f13": 105, "f14": 107, "f15": 113, "f16": 106, "f17": 64, "f18": 79, "f19": 80, "f20": 90,
	"kp0": 82, "kp1": 83, "kp2": 84, "kp3": 85, "kp4": 86, "kp5": 87, "kp6": 88, "kp7": 89, "kp8": 91, "kp9": 92,
	"kp.": 65, "kp*": 67, "kp+": 69, "kp/": 75, "kpenter": 76, "kp-": 78,
}

// characterKeys bounds the codes of the keys that have characters.
const characterKeys = 51

// A keycap is what a key gives alone, with Shift and with Command. The last
// differs on Russian, and on Dvorak with QWERTY shortcuts.
type keycap struct{ plain, shifted, command string }

// A layout has the keycap of each code. Going by a key's place instead would
// turn Command-A into Command-Q on a French keyboard.
type layout [characterKeys]keycap

// ownFlags returns the flags that a keyboard adds to a key by itself. The
// system's shortcuts, such as Control-Left, do not work without them.
func ownFlags(code uint16) uint64 {
	const numericPad, function = 1 << 21, 1 << 23
	switch {
	case code >= namedKeys["left"]:
		return numericPad | function
	case code >= namedKeys["kp."] && code <= namedKeys["kp9"] && !slices.Contains([]uint16{namedKeys["f18"], namedKeys["f19"], namedKeys["f20"]}, code):
		return numericPad
	case code >= namedKeys["f17"] && code != namedKeys["menu"]:
		return function
	}
	return 0
}

// A keystroke is the keys that go down in order, and the flags that result.
type keystroke struct {
	held  []modifier
	codes []uint16
}

func (k keystroke) flags() (flags uint64) {
	for _, m := range k.held {
		flags |= m.flag
	}
	return flags
}

func (l layout) keystroke(chord tool.Chord) (k keystroke, err error) {
	for _, key := range chord {
		if m, ok := modifiers[key]; ok {
			k.held = append(k.held, m)
			continue
		}
		code, shifted, ok := l.find(key, slices.Contains(chord, "super"))
		if !ok {
			return keystroke{}, fmt.Errorf("this keyboard has no key for %s; type it as text, or use a menu", tool.Chord{key})
		}
		if shift := modifiers["shift"]; shifted && !slices.Contains(k.held, shift) {
			k.held = append(k.held, shift)
		}
		k.codes = append(k.codes, code)
	}
	return k, nil
}

func (l layout) find(key string, command bool) (code uint16, shifted, ok bool) {
	if code, ok := namedKeys[key]; ok {
		return code, false, true
	}
	if i := slices.IndexFunc(l[:], func(k keycap) bool { return command && k.command == key || !command && k.plain == key }); i >= 0 {
		return uint16(i), false, true
	}
	// A key that Command changes would make another shortcut.
	i := slices.IndexFunc(l[:], func(k keycap) bool { return k.shifted == key && (!command || k.command == k.plain) })
	return uint16(max(i, 0)), true, i >= 0
}

// typing returns the keys that enter a character. Where the layout has none it is
// the key with code 0, and only the event's text says what is meant.
func (l layout) typing(r rune) (k keystroke, text []uint16) {
	if code, named := namedKeys[map[rune]string{'\n': "enter", '\t': "tab", ' ': "space"}[r]]; named {
		return keystroke{codes: []uint16{code}}, nil
	}
	code, shifted, ok := l.find(string(r), false)
	if k.codes = []uint16{code}; ok && shifted {
		k.held = []modifier{modifiers["shift"]}
	}
	return k, utf16.AppendRune(nil, r)
}

// carbonModifiers returns the modifiers as a hot key has them.
func (k keystroke) carbonModifiers() (bits uint32) {
	for name, bit := range map[string]uint32{"super": 1 << 8, "shift": 1 << 9, "alt": 1 << 11, "ctrl": 1 << 12} {
		if slices.Contains(k.held, modifiers[name]) {
			bits |= bit
		}
	}
	return bits
}

// pressed returns which of some chords a key with these flags is. Of several
// whose modifiers are all down, that is the one with the most.
func pressed(chords []keystroke, code uint16, flags uint64) int {
	best := -1
	for i, k := range chords {
		if slices.Equal(k.codes, []uint16{code}) && flags&k.flags() == k.flags() && (best < 0 || len(k.held) > len(chords[best].held)) {
			best = i
		}
	}
	return best
}
