package win32

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"chaperone/agent/tool"
)

// A key is a virtual-key code.
type key uint8

const (
	keyTab, keyEnter          key = 0x09, 0x0d
	keyShift, keyCtrl, keyAlt key = 0x10, 0x11, 0x12
	keySuper, keyRightSuper   key = 0x5b, 0x5c
	keyF1                     key = 0x70
)

// namedKeys are the same on every layout.
var namedKeys = map[string]key{
	"shift": keyShift, "ctrl": keyCtrl, "alt": keyAlt, "super": keySuper,
	"backspace": 0x08, "tab": keyTab, "enter": keyEnter, "pause": 0x13, "capslock": 0x14, "escape": 0x1b, "space": 0x20,
	"pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28,
	"print": 0x2c, "insert": 0x2d, "delete": 0x2e, "menu": 0x5d, "numlock": 0x90, "scrolllock": 0x91,
	"kp0": 0x60, "kp1": 0x61, "kp2": 0x62, "kp3": 0x63, "kp4": 0x64, "kp5": 0x65, "kp6": 0x66, "kp7": 0x67, "kp8": 0x68, "kp9": 0x69,
	"kp*": 0x6a, "kp+": 0x6b, "kp-": 0x6d, "kp.": 0x6e, "kp/": 0x6f,
}

func (k key) within(first, last key) bool { return k >= first && k <= last }

// extended tells, among others, the arrows from their twins on the number pad.
func (k key) extended() bool {
	return k.within(0x21, 0x28) || k.within(0x2c, 0x2e) || k.within(keySuper, 0x5d) || k == namedKeys["numlock"] || k == namedKeys["kp/"]
}

// isModifier includes the codes for the left and the right key, which hooks report.
func (k key) isModifier() bool {
	return k.within(keyShift, keyAlt) || k.within(keySuper, keyRightSuper) || k.within(0xa0, 0xa5)
}

// isHeldByHand includes the mouse buttons. It leaves out the locks and the keys
// of input methods, which some keyboards report as down for as long as they are on.
func (k key) isHeldByHand() bool {
	return k.within(0x01, keyAlt) || k == 0x1b || k.within(0x20, 0x87) || k.within(0xba, 0xe2)
}

// A layout answers as VkKeyScanEx does: with a character's key in the low byte
// and its modifiers in the high one, or with -1.
type layout func(rune) int16

// A keystroke is the modifiers that are held, and the keys pressed meanwhile.
type keystroke struct{ held, keys []key }

func (k keystroke) all() []key { return slices.Concat(k.held, k.keys) }

func (l layout) keystroke(chord tool.Chord) (k keystroke, err error) {
	for _, name := range chord {
		if tool.IsModifier(name) {
			k.held = append(k.held, namedKeys[name])
			continue
		}
		code, needs, ok := l.find(name)
		// Ctrl+Ц is Ctrl+W to a program, and must not pass for another chord than that.
		disguised := code.within('A', 'Z') && !strings.EqualFold(name, string(rune(code))) && len(k.held) > 0
		if !ok || disguised {
			return keystroke{}, fmt.Errorf("this keyboard has no key for %s; type it as text, or name the key by its Latin letter", tool.Chord{name})
		}
		for bit, modifier := range []key{keyShift, keyCtrl, keyAlt} {
			if needs>>bit&1 == 1 && !slices.Contains(k.held, modifier) {
				k.held = append(k.held, modifier)
			}
		}
		k.keys = append(k.keys, code)
	}
	return k, nil
}

func (l layout) find(name string) (code key, needs uint8, ok bool) {
	if code, ok := namedKeys[strings.Replace(name, "kpenter", "enter", 1)]; ok { // Both have one code.
		return code, 0, true
	}
	r, size := utf8.DecodeRuneInString(name)
	switch n, err := strconv.Atoi(name[size:]); {
	case r == 'f' && err == nil:
		return keyF1 + key(n-1), 0, n >= 1 && n <= 24
	case size != len(name) || r > 0xffff:
		return 0, 0, false
	case r >= 'a' && r <= 'z': // Their codes follow the layout, and other scripts have them too.
		return key(r - 'a' + 'A'), 0, true
	}
	found := uint16(l(r))
	return key(found), uint8(found >> 8), found>>8 < 8
}

// matching returns which of some chords a key completes, or -1. Of several
// whose modifiers are all down, that is the one with the most.
func matching(chords []keystroke, pressed key, isDown func(key) bool) int {
	best := -1
	for i, k := range chords {
		all := k.all()
		last := len(all) - 1
		if all[last] != pressed || slices.ContainsFunc(all[:last], func(other key) bool { return !isDown(other) }) {
			continue
		}
		if best < 0 || len(all) > len(chords[best].all()) {
			best = i
		}
	}
	return best
}
