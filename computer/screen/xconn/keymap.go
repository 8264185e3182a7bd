package xconn

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
)

const (
	keysymF1      = 0xffbe
	keysymUnicode = 0x01000000
	// A key of the keypad has this keysym plus its character.
	keysymKeypad = 0xff80
)

// IsOnKeypad reports whether a keysym is one of the keypad's.
func IsOnKeypad(sym xproto.Keysym) bool { return sym >= keysymKeypad && sym < keysymF1 }

// namedKeys gives the keysyms of each key name of a tool.Chord, the usual first.
var namedKeys = map[string][]xproto.Keysym{
	"shift": {0xffe1, 0xffe2}, "ctrl": {0xffe3, 0xffe4}, "alt": {0xffe9, 0xffea}, "super": {0xffeb, 0xffec},
	"enter": {0xff0d}, "tab": {0xff09}, "space": {' '}, "escape": {0xff1b},
	"backspace": {0xff08}, "delete": {0xffff}, "insert": {0xff63},
	"home": {0xff50}, "end": {0xff57}, "pageup": {0xff55}, "pagedown": {0xff56},
	"left": {0xff51}, "up": {0xff52}, "right": {0xff53}, "down": {0xff54},
	"capslock": {0xffe5}, "numlock": {0xff7f}, "scrolllock": {0xff14},
	"menu": {0xff67}, "print": {0xff61}, "pause": {0xff13},
}

// Keysyms returns the keysyms that a key name of a tool.Chord stands for, the
// usual one first.
func Keysyms(name string) []xproto.Keysym {
	if syms, ok := namedKeys[name]; ok {
		return syms
	}
	if key, ok := strings.CutPrefix(name, tool.Keypad); ok {
		return []xproto.Keysym{keysymKeypad + Keysyms(key)[0]&0x7f}
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "f")); err == nil && name[0] == 'f' {
		return []xproto.Keysym{keysymF1 + xproto.Keysym(n-1)}
	}
	r, _ := utf8.DecodeRuneInString(name)
	return []xproto.Keysym{RuneKeysym(r)}
}

// ChordKeysyms returns the usual keysym of each key of a chord.
func ChordKeysyms(chord tool.Chord) (syms []xproto.Keysym) {
	for _, name := range chord {
		syms = append(syms, Keysyms(name)[0])
	}
	return syms
}

// RuneKeysym returns the keysym that enters a character.
func RuneKeysym(r rune) xproto.Keysym {
	switch {
	case r == '\n':
		return namedKeys["enter"][0]
	case r == '\t':
		return namedKeys["tab"][0]
	case r < 0x100:
		return xproto.Keysym(r)
	}
	return keysymUnicode + xproto.Keysym(r)
}

// A Keymap lists each key's keysyms. The first two are those of the first
// layout, without and with Shift.
type Keymap [256][]xproto.Keysym

// Keymap reads the keyboard's current mapping.
func (c *Conn) Keymap() (*Keymap, error) {
	first := c.Setup.MinKeycode
	reply, err := xproto.GetKeyboardMapping(c.X, first, byte(c.Setup.MaxKeycode-first+1)).Reply()
	if err != nil {
		return nil, Lost(err)
	}
	var keymap Keymap
	code := int(first)
	for syms := range slices.Chunk(reply.Keysyms, max(1, int(reply.KeysymsPerKeycode))) {
		keymap[code] = append(syms, 0) // Every key then has a second keysym.
		code++
	}
	return &keymap, nil
}

// Find returns the key that gives a keysym, and whether it needs Shift.
func (m *Keymap) Find(sym xproto.Keysym) (code xproto.Keycode, shift, ok bool) {
	for level := range 2 {
		for code, syms := range m {
			if len(syms) > 0 && syms[level] == sym {
				return xproto.Keycode(code), level == 1, true
			}
		}
	}
	return 0, false, false
}

// Keys returns every key that bears a key name of a tool.Chord, in any layout.
func (m *Keymap) Keys(name string) []xproto.Keycode {
	var codes []xproto.Keycode
	for _, sym := range Keysyms(name) {
		for code, syms := range m {
			if slices.Contains(syms, sym) {
				codes = append(codes, xproto.Keycode(code))
			}
		}
	}
	return codes
}

// Held returns the keys, and the buttons from 1 to 5, that are down.
func (c *Conn) Held() (keys []xproto.Keycode, buttons []int, err error) {
	askKeys, askPointer := xproto.QueryKeymap(c.X), xproto.QueryPointer(c.X, c.Root)
	keyboard, err := askKeys.Reply()
	if err != nil {
		return nil, nil, Lost(err)
	}
	pointer, err := askPointer.Reply()
	if err != nil {
		return nil, nil, Lost(err)
	}
	for code := range 256 {
		if keyboard.Keys[code/8]&(1<<(code%8)) != 0 {
			keys = append(keys, xproto.Keycode(code))
		}
	}
	for i := range 5 {
		if pointer.Mask&(xproto.KeyButMaskButton1<<i) != 0 {
			buttons = append(buttons, i+1)
		}
	}
	return keys, buttons, nil
}
