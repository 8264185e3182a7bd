package xtest

import (
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"chaperone/agent/tool"
	"chaperone/computer/screen/xconn"
)

// A User works the keyboard and the mouse from a connection of their own. Each
// method returns once the server has taken the input.
type User struct {
	desktop *Desktop
	conn    *xconn.Conn
	// clicked says that the window manager may still hold a click back.
	clicked bool
	// mouse is the device that the user works, or 0 for XTEST's own.
	mouse byte
	// deviceEvents is the number of XInput's first event.
	deviceEvents byte
}

// User returns a new user of the desktop.
func (d *Desktop) User() *User {
	d.t.Helper()
	conn := d.dial()
	if _, ok := conn.Extension("XTEST"); !ok {
		d.t.Fatal("the display has no XTEST extension")
	}
	return &User{desktop: d, conn: conn}
}

// UseMouse has the buttons and [User.Slide] come from Xvfb's mouse from now on, as a person's come from a
// device. Otherwise they come from XTEST's, as do the agent's and those of a remote desktop.
func (u *User) UseMouse() {
	u.desktop.t.Helper()
	const name, xvfbMouse = "XInputExtension", 6 // It follows the two core devices and XTEST's two.
	extension, err := xproto.QueryExtension(u.conn.X, uint16(len(name)), name).Reply()
	Must(u.desktop.t, err)
	u.mouse, u.deviceEvents = xvfbMouse, extension.FirstEvent
}

// Slide moves the mouse of [User.UseMouse] by a distance.
func (u *User) Slide(by image.Point) {
	u.desktop.t.Helper()
	// The axes follow in an event of their own, for which xgb's request has no room.
	const fakeInput, deviceMotion, relative, axes = 2, 5, 1, 2
	request := make([]byte, 4+2*32)
	request[0], _ = u.conn.Extension("XTEST")
	request[1], request[2] = fakeInput, byte(len(request)/4)
	motion, valuators := request[4:36], request[36:]
	motion[0], motion[1], motion[31] = u.deviceEvents+deviceMotion, relative, u.mouse
	valuators[0], valuators[1], valuators[6] = u.deviceEvents, u.mouse, axes
	xgb.Put32(valuators[8:], uint32(by.X))
	xgb.Put32(valuators[12:], uint32(by.Y))
	cookie := u.conn.X.NewCookie(true, false)
	u.conn.X.NewRequest(request, cookie)
	Must(u.desktop.t, cookie.Check())
}

func (u *User) send(kind, detail byte, p image.Point) {
	u.desktop.t.Helper()
	var device byte
	if u.mouse != 0 && (kind == xproto.ButtonPress || kind == xproto.ButtonRelease) {
		kind, device = u.deviceEvents+kind-1, u.mouse // XInput's events are in the core's order, from 1.
	}
	Must(u.desktop.t, xtest.FakeInputChecked(u.conn.X, kind, detail, 0, u.conn.Root, int16(p.X), int16(p.Y), device).Check())
}

// Move moves the pointer.
func (u *User) Move(p image.Point) { u.send(xproto.MotionNotify, 0, p) }

// Click moves the pointer and clicks the left button. It does not jump away from
// a click that the window manager still holds back, which can lose both.
func (u *User) Click(p image.Point) {
	u.desktop.t.Helper()
	if p != u.desktop.Pointer() {
		u.desktop.Sync()
	}
	u.Move(p)
	u.HoldButton(1)()
	u.clicked = true
}

// HoldButton presses a button, 1 being the left, until release is called.
func (u *User) HoldButton(button byte) (release func()) {
	u.send(xproto.ButtonPress, button, image.Point{})
	return func() { u.send(xproto.ButtonRelease, button, image.Point{}) }
}

// Press presses and releases chords, written as in "ctrl+super+F9 Return".
func (u *User) Press(chords string) {
	u.desktop.t.Helper()
	sequence, err := tool.ParseChords(chords)
	Must(u.desktop.t, err)
	for _, chord := range sequence {
		u.hold(xconn.ChordKeysyms(chord)...)()
	}
}

// Hold presses a chord until release is called. The server repeats its last key.
func (u *User) Hold(chord string) (release func()) {
	u.desktop.t.Helper()
	keys, err := tool.ParseChord(chord)
	Must(u.desktop.t, err)
	return u.hold(xconn.ChordKeysyms(keys)...)
}

// Type types text whose characters are all on the keyboard.
func (u *User) Type(text string) {
	u.desktop.t.Helper()
	for _, r := range text {
		u.hold(xconn.RuneKeysym(r))()
	}
}

func (u *User) hold(syms ...xproto.Keysym) (release func()) {
	u.desktop.t.Helper()
	if u.clicked { // Keys are not held back, and would overtake the click that is to focus their field.
		u.desktop.Sync()
		u.clicked = false
	}
	keymap, err := u.conn.Keymap()
	Must(u.desktop.t, err)
	var codes []xproto.Keycode
	for _, sym := range syms {
		code, shift, ok := keymap.Find(sym)
		if !ok {
			u.desktop.t.Fatalf("the keyboard has no key for the keysym %#x", sym)
		}
		if shift {
			codes = append(codes, keymap.Keys("shift")[0])
		}
		codes = append(codes, code)
	}
	time.Sleep(time.Millisecond) // No hand presses a key twice within one time stamp, and GLFW drops the second.
	for _, code := range codes {
		u.send(xproto.KeyPress, byte(code), image.Point{})
	}
	return func() {
		for _, code := range slices.Backward(codes) {
			u.send(xproto.KeyRelease, byte(code), image.Point{})
		}
	}
}
