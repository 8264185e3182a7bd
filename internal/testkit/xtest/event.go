package xtest

import (
	"image"
	"strings"
	"unicode"

	"github.com/jezek/xgb/xproto"
)

// A Kind is a kind of input event.
type Kind string

// The kinds.
const (
	ButtonDown Kind = "button down"
	ButtonUp   Kind = "button up"
	Motion     Kind = "motion"
	KeyDown    Kind = "key down"
	KeyUp      Kind = "key up"
)

// An Event is input that a Probe received.
type Event struct {
	Kind Kind
	// At is where the pointer was, in the desktop's coordinates.
	At image.Point
	// Button is 1 to 3 for left, middle and right, and 4 to 7 for the wheel's
	// up, down, left and right.
	Button int
	Keysym xproto.Keysym
	// Time is a key event's time stamp.
	Time xproto.Timestamp
	// Text is the character that the key enters, if any.
	Text string
	// Modifiers are those held before the event, as in "ctrl+shift".
	Modifiers string
}

func modifierNames(state uint16) string {
	var names []string
	for _, m := range []struct {
		name string
		mask uint16
	}{{"ctrl", xproto.ModMaskControl}, {"alt", xproto.ModMask1}, {"shift", xproto.ModMaskShift}, {"super", xproto.ModMask4}} {
		if state&m.mask != 0 {
			names = append(names, m.name)
		}
	}
	return strings.Join(names, "+")
}

// decode knows the first layout's two levels. A real application is the judge
// of anything more.
func decode(syms []xproto.Keysym, state uint16) (xproto.Keysym, string) {
	sym := syms[0]
	if state&xproto.ModMaskShift != 0 && syms[1] != 0 {
		sym = syms[1]
	}
	var r rune
	switch {
	case sym == 0 || state&(xproto.ModMaskControl|xproto.ModMask1|xproto.ModMask4) != 0:
		return sym, ""
	case sym == 0xff0d:
		r = '\n'
	case sym == 0xff09:
		r = '\t'
	case sym < 0x100 || sym>>24 == 1:
		r = rune(sym & 0xffffff)
	default:
		return sym, ""
	}
	if state&xproto.ModMaskLock != 0 {
		r = unicode.ToUpper(r)
	}
	return sym, string(r)
}
