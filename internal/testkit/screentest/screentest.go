// Package screentest is the conformance suite that every screen.Driver passes.
// A system supplies a Fixture with real windows, and the cases judge the driver
// by what those windows received.
package screentest

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"chaperone/computer/screen"
)

// A Fixture is one system's desktop, of at least 800×600 pixels. The cases run
// one after another on it. Functions that only skipped cases need may be nil.
type Fixture struct {
	// Open returns a new driver. The suite closes it.
	Open func(t *testing.T) screen.Driver
	// Monitors and Scale are what the desktop was set up with.
	Monitors []image.Rectangle
	Scale    float64

	// Show opens a window on top and with the focus, until the case ends.
	Show func(t *testing.T, spec Spec) Target
	// Form opens a window with the focus, until the case ends. It has the fields
	// "Name" and "Password" and the buttons "Back" and "Pay", of which Enter
	// presses Pay. Form returns a point of each, by these names.
	Form func(t *testing.T, title string) map[string]image.Point
	// Copy puts text on the clipboard, as an application would.
	Copy func(t *testing.T, text string)
	// Hold presses a chord such as "ctrl+shift+f9" as the user, until release is called.
	Hold func(t *testing.T, chord string) (release func())
	// Held lists the keys and buttons that the system has down. If it is nil,
	// only the window's events tell.
	Held func(t *testing.T) []string

	// Skip gives the reason for each case that this system cannot pass.
	Skip map[string]string
}

// A Spec describes a window of one colour that logs its input.
type Spec struct {
	Title string
	// Area is where its inside is wanted. A system may put it elsewhere, except
	// in the cases that lay one window over another: WindowUnderPoint and OwnWindow.
	Area   image.Rectangle
	Colour color.RGBA
	// Owner is what the driver is to take it for: an application's, this
	// process's Chaperone window, or another Chaperone's.
	Owner screen.Owner
}

// A Target is a window that Show opened.
type Target struct {
	// Area is the window's inside, in the driver's coordinates.
	Area image.Rectangle
	// App is a name by which Driver.Hide knows its application.
	App string
	// Events returns all that it has received so far. It may lag behind the input.
	Events func() []Event
}

// A Kind is a kind of Event.
type Kind string

// The kinds. A notch of the wheel is one ButtonDown, with or without a ButtonUp.
const (
	Motion     Kind = "motion"
	ButtonDown Kind = "button down"
	ButtonUp   Kind = "button up"
	KeyDown    Kind = "key down"
	KeyUp      Kind = "key up"
	// Text is for systems that deliver text apart from keys.
	Text Kind = "text"
)

// An Event is input that a Target received.
type Event struct {
	Kind Kind
	// At is where the pointer was, in the driver's coordinates.
	At     image.Point
	Button screen.Button
	// Key is the name that a tool.Chord has for it. The suite needs the letters,
	// the modifiers, "enter", "left", "f5" and "f9"; any other may be "".
	Key string
	// Text is what a KeyDown or a Text event enters. Enter is "\n".
	Text string
	// Modifiers are those held, in a Chord's order, as in "ctrl+shift".
	Modifiers string
}

type testCase struct {
	name string
	run  func(*rig)
}

var cases = []testCase{
	{"Monitors", monitors},
	{"Scale", scale},
	{"Capture", capture},
	{"WindowUnderPoint", windowUnderPoint},
	{"Move", move},
	{"Click", click},
	{"ClickWithModifiers", clickWithModifiers},
	{"LongPress", longPress},
	{"Wheel", wheel},
	{"Drag", drag},
	{"CoveredClick", coveredClick},
	{"Type", typeText},
	{"Unicode", typeUnicode},
	{"Chords", chords},
	{"HoldKey", holdKey},
	{"ForwardInput", forwardInput},
	{"Focus", focus},
	{"FocusReturn", focusReturn},
	{"OwnWindow", ownWindow},
	{"OwnWindowLeftOut", ownWindowLeftOut},
	{"GuardedWindow", guardedWindow},
	{"PrivateWindow", privateWindow},
	{"ElementNames", elementNames},
	{"Outline", outline},
	{"Activate", activate},
	{"Marks", marks},
	{"Clipboard", clipboard},
	{"GlobalKeys", globalKeys},
	{"UserWatch", userWatch},
	{"WaitsForUser", waitsForUser},
	{"StopReleasesKeys", stopReleasesKeys},
	{"StopReleasesButton", stopReleasesButton},
	{"StopEndsTyping", stopEndsTyping},
}

// Run runs each case as a subtest of that name.
func Run(t *testing.T, f Fixture) {
	for name, reason := range f.Skip {
		if reason == "" || !slices.ContainsFunc(cases, func(c testCase) bool { return c.name == name }) {
			t.Errorf("%q is skipped, but is no case or has no reason", name)
		}
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if reason, skipped := f.Skip[c.name]; skipped {
				t.Skip(reason)
			}
			r := &rig{T: t, system: f, driver: f.Open(t)}
			defer r.driver.Close()
			c.run(r)
		})
	}
}
