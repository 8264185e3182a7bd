// Package native gives the rest of Chaperone this system's window system. This
// file states the API, and a file for each system fills it in.
package native

import (
	"context"
	"image"
	"runtime"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/atspi"
)

// Open returns the driver of a desktop, or says why it cannot be controlled.
func Open(opts screen.Options) (screen.Driver, error) { return open(opts) }

// Monitors lists a display's monitors, as its Driver would. Empty means the user's.
// Under Wayland, where the user will pick one, it gives the place for a Panel, or an empty area.
func Monitors(display string) ([]image.Rectangle, error) { return monitors(display) }

// Keys are chords that work whichever window has the focus.
type Keys interface {
	// Owns reports whether this process, and so no other, holds a chord. One
	// that is taken is asked for again several times a second.
	Owns(index int) bool
	// Close waits for a call of fire that is under way, so fire must not call it.
	Close()
}

// WatchKeys calls fire(i) once for each press of chords[i] on the user's
// display, whether or not it Owns the chord. Repeats of a held key and this
// process's own input do not count. All calls come on one goroutine.
func WatchKeys(chords []tool.Chord, fire func(index int)) (Keys, error) {
	return watchKeys(chords, fire)
}

// A Panel is a window that is on every workspace and takes clicks without taking
// the focus, even the user's click that closes another program's menu. Its
// methods may be called from any goroutine. Dock and Close wait for the window
// manager.
type Panel interface {
	// Dock moves the panel to the top right of a monitor's work area, or to the top left.
	Dock(monitor image.Rectangle, left bool)
	// TakeFocus gives the panel the keyboard, for typing into it.
	TakeFocus()
	// ReturnFocus gives the keyboard back to the user's application.
	ReturnFocus()
	// Close makes the window an ordinary one again.
	Close()
}

// A MouseHolder is a Panel that can keep the user's mouse from every window while the agent's input goes on.
type MouseHolder interface {
	// HoldMouse takes the mouse that made the last click, and calls held. It gives the mouse back
	// and returns once that has had no press for the quiet time, or has moved away. If it cannot
	// take the mouse, it returns without calling held. Close waits for it.
	HoldMouse(quiet time.Duration, held func())
}

// NewPanel makes a Panel of a window, given its native id just after it is first
// shown, and gives the focus back to the user's application.
func NewPanel(window uintptr) (Panel, error) { return newPanel(window) }

// Visible reports whether a window is on the user's screen, and not minimised.
// It is false when that cannot be told.
func Visible(window uintptr) bool { return visible(window) }

// WatchUser calls active when the user presses a key or a button, turns the
// wheel or moves the pointer on their display. Modifiers alone, the chords of
// WatchKeys, this process's own input and input on Chaperone's windows do not
// count. All calls come on one goroutine, and stop waits for one that is under
// way, so active must not call it.
func WatchUser(active func()) (stop func(), err error) { return watchUser(active) }

// NamesAreOff reports whether the user's desktop has to be asked before its
// applications name their controls; see [screen.Switcher]. It changes nothing.
func NamesAreOff(ctx context.Context) bool { return runtime.GOOS == "linux" && atspi.IsOff(ctx) }
